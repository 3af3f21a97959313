import random

import numpy as np
import pytest
import torch

from eventcast.assets.events.headline import Headline
from eventcast.assets.events.tagger.examples import INVENTED, read_examples
from eventcast.assets.events.tagger.networks import Student
from eventcast.assets.events.tagger.pointers import decode, encode
from eventcast.assets.events.tagger.rebuild import export, read_lessons
from eventcast.assets.events.tagger.tagging import Tagger
from eventcast.assets.events.tagger.training import fit
from eventcast.errors import EventcastError


def logits(probabilities):
    return 20 * probabilities[None] - 10


def test_pointers_can_state_every_shipped_example():
    for headline, events in read_examples(INVENTED):
        starts, pointers = encode(events, len(headline.words))
        assert [spans for _, spans in decode(logits(starts), logits(pointers))] == events, headline.text


def test_an_actor_never_swallows_its_action():
    starts, pointers = encode([(range(2), range(2, 3), range(3, 4))], words=4)
    pointers[2, 1] = np.array([0, 0.3, 0, 0.7])  # the actor's likeliest last word is past the action
    [(_, (actor, _, _))] = decode(logits(starts), logits(pointers))
    assert actor == range(2)


def test_a_repeated_phrase_means_the_one_beside_the_action(tmp_path):
    path = tmp_path / "labels.tsv"
    path.write_text("Acme slips; Acme sues Borg\tAcme | sues | Borg\n")
    assert read_examples(path)[0][1] == [(range(3, 4), range(4, 5), range(5, 6))]


@pytest.mark.parametrize("event", ["Acme | sues", "Acme | buys | Borg", " | sues | Borg"])
def test_a_bad_label_is_refused_with_its_line(tmp_path, event):
    path = tmp_path / "labels.tsv"
    path.write_text(f"Market report\nAcme sues Borg\t{event}\n")
    with pytest.raises(EventcastError, match=r"labels\.tsv, line 2"):
        read_examples(path)


def test_a_student_learns_its_lessons_and_keeps_them_when_exported(tmp_path):
    random.seed(0)
    torch.manual_seed(0)
    path = tmp_path / "labels.tsv"
    path.write_text("Acme Corp sues Borg\tAcme Corp | sues | Borg\nNow Borg shares fall\tBorg shares | fall |\n" * 4)
    lessons = read_lessons(path)
    student = Student([lesson.headline for lesson in lessons], lambda words, width: torch.randn(len(words), width))
    fit(student, torch.optim.AdamW(student.parameters(), lr=4e-3), lessons, epochs=40, size=8)
    export(student, tmp_path / "tagger.onnx")

    headlines = [Headline.read("Acme Corp sues Borg"), Headline.read("Now Borg shares fall")]
    assert Tagger(tmp_path / "tagger.onnx").find_events(headlines) == [
        [("Acme Corp", "sues", "Borg")],
        [("Borg shares", "fall", "")],
    ]

"""Trains the tagger afresh: python -m eventcast.assets.events.tagger.rebuild HEADLINES OUT"""

import json
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import onnx
import torch
import typer
from torch.optim import AdamW

from eventcast.assets.events.headline import Headline
from eventcast.assets.events.tagger.examples import INVENTED, read_examples
from eventcast.assets.events.tagger.networks import Student, Teacher
from eventcast.assets.events.tagger.pointers import encode
from eventcast.assets.events.tagger.training import Lesson, fit, lessons_from
from eventcast.errors import EventcastError

MOST_BYTES = 500  # RoBERTa reads 512 pieces, and a piece is at least a byte


def rebuild(
    headlines: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="One headline a line.")],
    out: Annotated[Path, typer.Argument(dir_okay=False, help="The ONNX file to write.")],
    labels: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="More examples, laid out as examples.tsv.")
    ] = None,
) -> None:
    """Fine-tune the teacher on the examples, let it label the headlines, and train the tagger on both."""
    random.seed(0)
    torch.manual_seed(0)
    out.parent.mkdir(parents=True, exist_ok=True)
    lines = headlines.read_text(encoding="utf-8").splitlines()
    unlabelled = [Headline.read(line) for line in lines if len(line.encode()) <= MOST_BYTES]
    labelled = read_lessons(INVENTED) + (read_lessons(labels) if labels else [])
    teacher = train_teacher(labelled)
    export(train_student(teacher, labelled + lessons_from(teacher, unlabelled)), out)


def read_lessons(path: Path) -> list[Lesson]:
    return [
        Lesson(headline, *map(torch.from_numpy, encode(events, len(headline.words))))
        for headline, events in read_examples(path)
    ]


def train_teacher(lessons: Sequence[Lesson]) -> Teacher:
    teacher = Teacher()
    rates = [
        {"params": teacher.encoder.encoder.parameters(), "lr": 8e-5},
        {"params": teacher.head.parameters(), "lr": 1e-3},
    ]
    epochs = max(3, 2_000 // len(lessons))  # a few examples need more passes
    fit(teacher, AdamW(rates, fused=True), lessons, epochs, size=16)
    return teacher.bfloat16()


def train_student(teacher: Teacher, lessons: Sequence[Lesson]) -> Student:
    student = Student([lesson.headline for lesson in lessons], teacher.word_vectors)
    fit(student, AdamW(student.parameters(), lr=4e-3, fused=True), lessons, epochs=8, size=128)
    return student


def export(student: Student, out: Path) -> None:
    """One file holds the network and its vocabulary. Half-precision embeddings nearly halve it."""
    student.embedding.half()
    example = torch.zeros(1, 5, 4, dtype=torch.long)
    # The TorchScript exporter is the one that leaves an LSTM's length free.
    torch.onnx.export(
        student, (example,), out, input_names=["rows"], dynamic_axes={"rows": {0: "batch", 1: "words"}}, dynamo=False
    )
    model = onnx.load(out)
    onnx.helper.set_model_props(model, {"features": json.dumps(student.features)})
    onnx.save(model, out)


if __name__ == "__main__":
    try:
        typer.run(rebuild)
    except (EventcastError, UnicodeDecodeError) as error:
        sys.exit(str(error))

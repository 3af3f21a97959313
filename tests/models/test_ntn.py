from itertools import permutations

import numpy as np
import polars as pl
import pytest
import torch
from safetensors.numpy import load, save
from sklearn.linear_model import LogisticRegression

from eventcast.models import ntn
from eventcast.models.ntn import ROLES, TensorNetwork, embed, fit_ntn
from eventcast.models.settings import Ntn
from eventcast.models.words import WordVectors

SIZE = 24
FIRMS = [f"firm{i}" for i in range(12)]
ACTIONS = ["sues", "buys", "beats"]
VOCABULARY = [*FIRMS, *ACTIONS, *(f"word{i}" for i in range(300))]
WORDS = WordVectors(VOCABULARY, np.random.default_rng(7).normal(size=(len(VOCABULARY), SIZE)))


def frame(rows):
    return pl.DataFrame(rows, dict.fromkeys(ROLES, pl.String), orient="row")


EVENTS = frame([(one, action, other) for one, other in permutations(FIRMS, 2) for action in ACTIONS])


def fitted(settings=None, seed=0, **options):
    return fit_ntn(lambda: [EVENTS] * 8, WORDS, settings or Ntn(), seed, **options)


@pytest.fixture(scope="module")
def weights():
    return load(save(fitted()))


def literal_embedding(parameters, actor, action, object_):
    """One event, a slice of each tensor at a time."""

    def compose(layer, x, y):
        tensor, of_x, of_y, bias = (parameters[f"{layer}.{name}"] for name in ("tensor", "of_x", "of_y", "bias"))
        bilinear = torch.stack([y @ tensor[:, k] @ x for k in range(len(bias))])
        return torch.tanh(bilinear + torch.cat([of_x, of_y]).T @ torch.cat([x, y]) + bias)

    return compose("t3", compose("t2", action, object_), compose("t1", action, actor))


def test_embeddings_are_the_papers_equations_on_mean_word_vectors(weights):
    rows = [("Firm1 firm2", "sues", "firm3"), ("firm4", "buys", ""), ("firm5 unheard", "sues", None)]
    parameters = {name: torch.tensor(value) for name, value in weights.items()}
    vector = dict(zip(VOCABULARY, parameters["word_vectors"], strict=True))
    arguments = [
        ((vector["firm1"] + vector["firm2"]) / 2, vector["sues"], vector["firm3"]),
        (vector["firm4"], vector["buys"], torch.zeros(SIZE)),
        (vector["firm5"], vector["sues"], torch.zeros(SIZE)),
    ]
    expected = np.stack([literal_embedding(parameters, *event) for event in arguments])
    assert embed(weights, frame(rows)) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.bfloat16, 0.03)])
def test_the_fast_path_has_the_literal_loss_and_gradients(monkeypatch, dtype, tolerance):
    monkeypatch.setattr(ntn, "fastest_dtype", lambda: dtype)
    torch.manual_seed(0)
    network = TensorNetwork(5)
    network.score.weight.data *= 20  # so that many margins hold, and their rows are skipped
    parameters = dict(network.named_parameters())
    actors, actions, objects = torch.randn(120, 2, 5), torch.randn(120, 5), torch.randn(120, 5)

    def gap(both, *rest):
        true, corrupted = (network.score(literal_embedding(parameters, actor, *rest))[0] for actor in both)
        return 1 - true + corrupted

    gaps = torch.stack([gap(*event) for event in zip(actors, actions, objects, strict=True)])
    clear = gaps.abs() > 0.2  # rounding may put the others on either side of the margin
    assert 32 < (gaps[clear] < 0).sum() < clear.sum() - 32
    literal = gaps[clear].clamp(min=0)
    fast = network.margin_losses(actors[clear], actions[clear], objects[clear])
    ours, theirs = ([loss, *torch.autograd.grad(loss.sum(), list(parameters.values()))] for loss in (fast, literal))
    for found, expected in zip(ours, theirs, strict=True):
        assert (found - expected).norm() < tolerance * expected.norm()


def test_true_actors_come_to_outscore_random_words(weights):
    corrupted = EVENTS.with_columns(actor=pl.Series(VOCABULARY[15:] * 2)[: len(EVENTS)])
    true, false = (embed(weights, events) @ weights["score.weight"][0] for events in (EVENTS, corrupted))
    assert (true > false).mean() > 0.9
    assert weights["curve.train"][0] > 2 * weights["curve.train"][-1]


def test_an_event_is_dropped_once_its_margin_holds(monkeypatch):
    scored, missed, passes, margin_losses = [], [], [], TensorNetwork.margin_losses

    def counted(*arguments):
        losses = margin_losses(*arguments)
        scored.append(len(losses))
        missed.append(int((losses > 0).sum()))
        return losses

    monkeypatch.setattr(TensorNetwork, "margin_losses", counted)
    weights = fitted(Ntn(passes=500), on_pass=lambda: passes.append((sum(scored), sum(missed))))
    scored_in_pass, missed_in_pass = np.diff([(0, 0), *passes], axis=0).T
    assert scored_in_pass.tolist() == [8 * len(EVENTS), *missed_in_pass[:-1]]
    assert missed_in_pass[-1] == 0
    assert len(weights["curve.train"]) == len(passes) < 500


def test_embeddings_tell_who_sues_whom(weights):
    sues, sued = (
        embed(weights, frame([("firm0", "sues", other)[::order] for other in FIRMS[1:]])) for order in (1, -1)
    )
    probe = LogisticRegression().fit([*sues[:6], *sued[:6]], [1] * 6 + [0] * 6)
    assert probe.score([*sues[6:], *sued[6:]], [1] * 5 + [0] * 5) >= 0.9


@pytest.mark.parametrize("role", ROLES)
def test_embeddings_keep_each_role(weights, role):
    vectors, seen = embed(weights, EVENTS), np.random.default_rng(0).random(len(EVENTS)) < 0.7
    probe = LogisticRegression(C=100, max_iter=500).fit(vectors[seen], EVENTS[role].to_numpy()[seen])
    assert probe.score(vectors[~seen], EVENTS[role].to_numpy()[~seen]) > 0.7
    assert (np.abs(vectors) > 0.99).mean() < 0.01


def test_a_vector_does_not_depend_on_its_batch(weights):
    together = embed(weights, pl.concat([EVENTS] * 3))
    for row in (0, 200, 395):
        assert embed(weights, EVENTS[row])[0] == pytest.approx(together[len(EVENTS) + row], abs=1e-5)


def test_a_seed_gives_one_result(weights):
    np.testing.assert_equal(fitted(), weights)
    assert not np.allclose(fitted(seed=1)["t1.tensor"], weights["t1.tensor"])


def test_random_word_vectors_replace_the_trained_ones(weights):
    def likeness(fit):
        return np.corrcoef(fit["word_vectors"].ravel(), WORDS.vectors.ravel())[0, 1]

    assert likeness(weights) == pytest.approx(1)
    assert abs(likeness(fitted(Ntn(word_vectors="random")))) < 0.1


@pytest.mark.parametrize("words", [WORDS, WordVectors([], np.zeros((0, SIZE)))])
def test_an_encoder_without_events_still_embeds(words):
    weights = load(save(fit_ntn(list, words, Ntn(), seed=0)))
    assert np.isfinite(embed(weights, EVENTS)).all()
    assert embed(weights, EVENTS.clear()).shape == (0, SIZE)

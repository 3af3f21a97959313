from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from safetensors.numpy import load, save
from scipy.special import expit

from eventcast.models.bow_svm import BowSvm
from eventcast.models.ding import EbCnn, EbNn, ECnn, ENn, WbCnn, WbNn
from eventcast.models.panel import Panel, Rows
from eventcast.models.settings import Training
from eventcast.models.sparse_events import event_features
from eventcast.models.verb_classes import verb_class
from tests.models.ding_markets import DAYS, DEV, TRAIN, agreement, examples, fit, moves_after, news

NETWORKS = [ENn, ECnn, WbNn, WbCnn, EbNn, EbCnn]
MODELS = [*NETWORKS, BowSvm]
BRIEF = Training(epochs=1, hidden=8)


def literal_forecast(weights, days, convolves):
    """Section 3 of the paper, a number at a time. `days` is the past month, oldest first."""

    def pooled(span, name):
        filters = zip(weights[f"head.{name}.weight"], weights[f"head.{name}.bias"], strict=True)
        return [max((w.T * span[j : j + 3]).sum() + b for j in range(len(span) - 2)) for w, b in filters]

    features, layers = days[-1], "head.layers"
    if convolves:
        features = [*pooled(days, "month"), *pooled(days[-5:], "week"), *days[-1]]
        layers = "head.feed_forward.layers"
    hidden = expit(weights[f"{layers}.0.weight"] @ features + weights[f"{layers}.0.bias"])
    return expit(weights[f"{layers}.2.weight"] @ hidden + weights[f"{layers}.2.bias"]).item()


@pytest.mark.parametrize("kind", NETWORKS)
def test_a_network_computes_the_papers_equations(kind):
    panel, tone = news(0.5)
    model = kind(Training(epochs=1, hidden=8, learning_rate=0.05), seed=0)
    weights = fit(model, panel, moves_after(tone, 0.9))
    if kind in (ENn, ECnn):
        vectors, empty = (event_features(panel) @ weights["reader.map.weight"]).reshape(DAYS, 4, -1), 0
    else:
        raw = panel.tensors[kind.kind]
        mean, deviation = raw[:TRAIN].mean((0, 1)), raw[:TRAIN].std((0, 1))
        vectors, empty = (raw - mean) / deviation, -mean / deviation
    padded = np.concatenate([np.zeros_like(vectors[:20]) + empty, vectors])
    rows = Rows(np.array([0, 3, 20, 400, DAYS - 1]), np.array([1, 0, 3, 2, 3]))

    expected = [
        literal_forecast(weights, padded[day : day + 21, stock], kind in (ECnn, WbCnn, EbCnn))
        for day, stock in zip(rows.day, rows.stock, strict=True)
    ]
    assert model.predict(weights, panel, rows) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("kind", MODELS)
def test_a_model_learns_an_event_that_is_right_seven_times_in_ten(kind):
    assert agreement(kind(Training(), seed=0), *news(0.5), odds=0.7) > 0.9


@pytest.mark.parametrize(("feed_forward", "convolutional"), [(ENn, ECnn), (WbNn, WbCnn), (EbNn, EbCnn)])
def test_only_the_convolutional_head_finds_an_event_from_earlier_in_the_week(feed_forward, convolutional):
    panel, tone = news(0.2)
    delayed = np.pad(tone, ((4, 0), (0, 0)))[:DAYS]
    assert agreement(convolutional(Training(), seed=0), panel, delayed, odds=1) > 0.75
    assert agreement(feed_forward(Training(), seed=0), panel, delayed, odds=1) < 0.62


@pytest.mark.parametrize("kind", MODELS)
def test_a_fit_repeats_and_ignores_the_days_after_dev(kind):
    panel, tone = news(0.5)
    moves = moves_after(tone, 0.7)
    tensors = {name: np.concatenate([cells[:DEV], cells[DEV:] + 9]) for name, cells in panel.tensors.items()}
    changed = replace(panel, tensors=tensors, texts=panel.between(0, DEV).texts)
    np.testing.assert_equal(*(fit(kind(BRIEF, seed=3), seen, moves) for seen in (panel, changed)))


@pytest.mark.parametrize("kind", MODELS)
def test_a_saved_model_forecasts_from_the_past_month_alone(kind):
    panel, tone = news(0.5)
    model = kind(BRIEF, seed=0)
    weights = fit(model, panel, moves_after(tone, 0.7))
    in_whole = model.predict(weights, panel, examples(tone, 700, 701))
    in_month = model.predict(load(save(weights)), panel.between(680, 701), examples(tone, 20, 21))
    assert in_month == pytest.approx(in_whole, abs=1e-6)
    assert np.ptp(in_whole) > 0


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("has_text", [True, False])
def test_days_that_all_rose_give_forecasts_of_a_rise(kind, has_text):
    panel, tone = news(0.5)
    if not has_text:
        tensors = {name: np.zeros_like(tensor) for name, tensor in panel.tensors.items()}
        panel = replace(panel, tensors=tensors, texts={name: rows.clear() for name, rows in panel.texts.items()})
    model, moves = kind(Training(epochs=2, batch_size=32, learning_rate=0.05), seed=0), np.ones_like(tone)
    weights = model.fit(panel, examples(moves, 0, 30), examples(moves, 30, 40))
    assert (model.predict(load(save(weights)), panel, examples(moves, 40, 50)) > 0.8).all()


def test_fitting_another_seed_gives_another_network():
    panel, tone = news(0.5)
    first, second = (fit(EbNn(BRIEF, seed), panel, moves_after(tone, 0.7)) for seed in (0, 1))
    assert not np.allclose(first["head.layers.0.weight"], second["head.layers.0.weight"])


@pytest.mark.parametrize(
    ("other", "shared"),
    [
        (("Acme", "has acquired", "Dynamo"), 6),  # one verb class
        (("Acme", "buys", "Cobalt"), 3),  # actor, action, and the two together
        (("Acme", "sues", "Dynamo"), 2),  # actor and object
        (("Dynamo", "buys", "Acme"), 1),  # the action
    ],
)
def test_events_share_their_back_off_features(other, shared):
    rows = [(0, 0, "Acme", "buys", "Dynamo"), (1, 0, *other)]
    events = pl.DataFrame(rows, ["day", "stock", "actor", "action", "object"], orient="row")
    first, second, quiet = event_features(Panel(["A"], np.zeros((3, 1, 3)), texts={"events": events})).toarray()
    assert first @ second == pytest.approx(shared / 6)
    assert not quiet.any()


@pytest.mark.parametrize(
    ("action", "expected"),
    [("tumbled", "fall"), ("to acquire", "buy"), ("did not top", "not beat"), ("is tweeting", "tweet"), ("is", "be")],
)
def test_an_action_has_its_verbs_class(action, expected):
    assert verb_class(action.split()) == expected

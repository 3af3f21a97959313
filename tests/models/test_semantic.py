import sys

import numpy as np
import polars as pl
import pytest
import torch
from safetensors.numpy import load, save
from sklearn.preprocessing import normalize

from eventcast.errors import EventcastError
from eventcast.models import paraphrase, semantic
from eventcast.models.contrasts import contrasts
from eventcast.models.ntn import ROLES
from eventcast.models.settings import Ntn
from eventcast.models.situations import situations


def frame(*events):
    return pl.DataFrame([event.split("|") for event in events], dict.fromkeys(ROLES, pl.String), orient="row")


@pytest.fixture(scope="module")
def pretrained():
    pytest.importorskip("transformers")
    try:
        return paraphrase._pretrained()
    except EventcastError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def weights(pretrained):
    """Fitted on a few of the built-in examples, to be quick."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(semantic, "situations", lambda: situations().head(60))
        patch.setattr(semantic, "contrasts", lambda: [side.gather_every(5) for side in contrasts()])
        return load(save(semantic.fit_semantic(list, None, Ntn(), seed=0)))


def test_an_event_is_read_as_the_sum_of_its_roles_mean_states(pretrained):
    tokenizer, model = pretrained
    with torch.no_grad():
        states = model(**tokenizer("big bank cuts many jobs", return_tensors="pt").to(model.device))[0][0]
    states = states.float().cpu().numpy()
    expected = normalize([states[1:3].mean(0) + states[3] + states[4:6].mean(0)])
    assert paraphrase.read_events(frame("big bank|cuts|many jobs")) == pytest.approx(expected, abs=0.005)


def test_a_rise_is_near_a_gain_and_far_from_a_fall(weights):
    rise, gain, fall = normalize(semantic.embed(weights, frame("shares|rise|", "stock|climbs|", "shares|fall|")))
    assert rise @ gain > 0.6
    assert rise @ fall < 0.3


def test_a_vector_does_not_depend_on_its_batch(weights):
    events = pl.concat([frame("||", "Acme|sues|Dynamo"), situations().select(ROLES).head(6)])
    together = semantic.embed(weights, events)
    assert np.isfinite(together).all()
    assert semantic.embed(weights, events[5])[0] == pytest.approx(together[5], abs=1e-5)
    assert semantic.embed(weights, events.clear()).shape == (0, together.shape[1])


def test_training_draws_situations_together_when_words_alone_would_not(monkeypatch):
    rng = np.random.default_rng(0)
    actors, kinds = rng.normal(size=(8, 32)), rng.normal(size=(8, 32))
    events = pl.DataFrame({"actor": rng.integers(8, size=800), "situation": rng.integers(8, size=800)})
    events = events.with_columns(action=pl.int_range(800), object=pl.int_range(800))

    def readings(some):
        return torch.tensor(normalize(1.5 * actors[some["actor"]] + kinds[some["situation"]])).float()

    monkeypatch.setattr(semantic, "_readings", readings)
    weights = semantic._fit_meaning(events, seed=0)
    np.testing.assert_equal(weights, semantic._fit_meaning(events, seed=0))
    probes = pl.DataFrame({"actor": [0, 1, 0], "situation": [0, 0, 1]})
    no_polarity = dict.fromkeys(["neutral", "direction"], np.zeros(32, np.float32))

    def lead(vectors):
        return vectors[0] @ vectors[1] - vectors[0] @ vectors[2]

    assert lead(readings(probes)) < 0 < lead(semantic.embed(weights | no_polarity, probes))


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(EventcastError, match=r"eventcast\[semantic\]"):
        paraphrase._pretrained.__wrapped__()

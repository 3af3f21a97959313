"""What the pipeline relies on in the baselines and Wu's models."""

import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import load, save

from eventcast.models.panel import LOOKBACK, Rows
from tests.models.wu_markets import TICKERS, model, noise, panel_of, split

FITTED = ["price_only", "aureg", "feacla", "ssn", "clstm", "da_rnn", "ch_rnn", "ch_rnn_mean", "ch_rnn_global"]
KEYS = ["always_up", "word_list", *FITTED]
DAYS = 42
TRAIN, DEV, TEST = split(noise(0, DAYS, 4))


def market(changed_from=DAYS):
    """Random prices and text, drawn afresh from day `changed_from` on."""
    past, vectors, tweets = np.zeros((DAYS, 4)), np.zeros((DAYS, 4, 4)), []
    for day in range(DAYS):
        random = np.random.default_rng([day, int(day >= changed_from)])
        past[day], vectors[day] = random.normal(size=4), random.normal(size=(4, 4))
        words = ["up", "down", "gains", "falls", "news", *(f"${ticker}" for ticker in TICKERS)]
        tweets += [(day, n % 4, random.uniform(0, 20), " ".join(random.choice(words, 4))) for n in range(12)]
    return panel_of(past, vectors, tweets, tweets)


@pytest.mark.parametrize("key", FITTED)
def test_one_seed_gives_the_same_weights_whatever_follows_the_dev_days(key):
    first, second = (model(key, epochs=2).fit(panel, TRAIN, DEV) for panel in (market(), market(DEV.day.max() + 1)))
    assert save(first) == save(second)


@pytest.mark.parametrize("key", KEYS)
def test_a_stored_model_forecasts_a_row_from_its_own_lookback_alone(key):
    panel, predictor = market(), model(key, epochs=2, window=8)
    weights = predictor.fit(panel, TRAIN, DEV)
    day, stock = TEST.day[6], TEST.stock[6]
    recent = panel.between(day - LOOKBACK + 1, day + 1)
    alone = predictor.predict(load(save(weights)), recent, Rows(np.array([LOOKBACK - 1]), np.array([stock])))
    np.testing.assert_allclose(alone, predictor.predict(weights, panel, TEST)[6:7], atol=1e-6)


@pytest.mark.parametrize("key", KEYS)
def test_one_stock_without_text_or_returns_that_only_rose_is_forecast_to_rise(key):
    panel, predictor = panel_of(np.full((DAYS, 1), np.nan)), model(key, epochs=20)
    train, dev, test = split(np.ones((DAYS, 1)))
    p_up = predictor.predict(predictor.fit(panel, train, dev), panel, test)
    assert p_up.shape == (6,)
    assert ((p_up > 0.5) & (p_up <= 1)).all()


@pytest.mark.parametrize("key", ["feacla", "ssn", "clstm"])
@pytest.mark.parametrize("silent_in_training", [True, False])
def test_text_may_appear_or_vanish_after_training(key, silent_in_training):
    panels = [market(), panel_of(noise(1, DAYS, 4))]
    fitted_on, asked_on = reversed(panels) if silent_in_training else panels
    predictor = model(key, epochs=1)
    p_up = predictor.predict(predictor.fit(fitted_on, TRAIN, DEV), asked_on, TEST)
    assert ((p_up > 0) & (p_up < 1)).all()


def test_the_controls_load_neither_torch_nor_scikit_learn():
    imports = "import sys, eventcast.models.price_only, eventcast.models.word_list; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", imports], capture_output=True, text=True, check=True)
    assert not {"torch", "sklearn"} & set(loaded.stdout.split())

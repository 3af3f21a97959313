"""Each model finds an effect of the kind it is meant for, and its rival without that input does not."""

import numpy as np
import pytest

from tests.models.wu_markets import DAYS, TICKERS, accuracy, model, noise, panel_of, split

# 160 test rows put a coin within 0.1 of one half.
CHANCE = 0.62


def yesterday(daily):
    return np.vstack([np.full_like(daily[:1], np.nan), daily[:-1]])


@pytest.mark.parametrize("key", ["price_only", "aureg", "feacla", "ssn", "clstm", "da_rnn"])
def test_finds_a_reversal_in_the_stocks_own_prices(key):
    assert accuracy(model(key), panel_of(noise(0)), -noise(0)) > 0.9


def test_price_only_finds_that_stocks_follow_the_market():
    move = np.broadcast_to(noise(0).mean(1, keepdims=True), noise(0).shape)
    assert accuracy(model("price_only"), panel_of(noise(0)), move) > 0.9


def test_da_rnn_finds_a_leading_stock_that_autoregression_cannot():
    move = np.repeat(noise(0)[:, :1], 4, 1)
    move[:, 0] = np.nan
    assert accuracy(model("da_rnn", epochs=20), panel_of(noise(0)), move) > 0.9
    assert accuracy(model("aureg"), panel_of(noise(0)), move) < CHANCE


@pytest.mark.parametrize("key", ["ch_rnn", "ch_rnn_mean", "ch_rnn_global", "clstm", "da_rnn"])
def test_only_networks_that_read_tweets_find_a_signal_in_them(key):
    vectors = noise(1, DAYS, 4, 4)
    # Small and off centre, as pooled word vectors are.
    found = accuracy(model(key), panel_of(noise(0), 0.3 + vectors / 100), vectors[:, :, 0])
    assert found < CHANCE if key == "da_rnn" else found > 0.8


@pytest.mark.parametrize("key", ["ch_rnn", "ch_rnn_global", "ch_rnn_mean"])
def test_attention_moves_to_the_telling_day_except_in_the_mean_ablation(key):
    vectors = noise(1, DAYS, 4, 4)
    panel, predictor = panel_of(noise(0), vectors), model(key)
    train, dev, test = split(vectors[:, :, 0])
    attention = predictor.attention(predictor.fit(panel, train, dev), panel, test)
    if key == "ch_rnn_mean":
        np.testing.assert_allclose(attention, 1 / 3, rtol=1e-6)
    else:
        assert attention[:, -1].mean() > 0.5


def test_tweets_are_standardised_on_the_training_days_that_have_some():
    vectors = np.zeros((14, 1, 4))
    vectors[2], vectors[5], vectors[10:] = 1, 5, 100
    train, dev, _ = split(noise(0, 14, 1))
    weights = model("clstm", epochs=1).fit(panel_of(noise(1, 14, 1), vectors), train, dev)
    assert weights["text.mean"].tolist() == [3] * 4
    assert weights["text.scale"].tolist() == [2] * 4


def moods(mood):
    return [
        (day, stock, 1.0, f"${TICKERS[stock]} shares {'rally' if value > 0 else 'tumble'} today")
        for (day, stock), value in np.ndenumerate(mood)
    ]


@pytest.mark.parametrize("key", ["feacla", "ssn"])
def test_finds_the_mood_of_yesterdays_tweets(key):
    assert accuracy(model(key), panel_of(noise(0), tweets=moods(noise(1))), yesterday(noise(1))) > 0.9


def test_ssn_finds_a_neighbours_mood_that_feacla_cannot():
    partner = [2, 3, 0, 1]
    links = [(0, stock, 1.0, f"${TICKERS[stock]} and ${TICKERS[partner[stock]]} merge") for stock in range(4)]
    panel, move = panel_of(noise(0), tweets=moods(noise(1)) + links), noise(1)[:, partner]
    assert accuracy(model("ssn"), panel, move) > 0.9
    assert accuracy(model("feacla"), panel, move) < CHANCE


def test_price_only_stays_near_the_base_rate_on_noise():
    panel, predictor = panel_of(noise(0)), model("price_only")
    train, dev, test = split(noise(1))
    assert np.abs(predictor.predict(predictor.fit(panel, train, dev), panel, test) - 0.5).mean() < 0.05

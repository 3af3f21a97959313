import subprocess
import sys
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.optimize import approx_fprime

from eventcast.models.blend import fit_blend
from eventcast.models.cues import stated_moves
from eventcast.models.forecaster import Forecaster
from eventcast.models.panel import LOOKBACK, Examples, Panel, Rows
from eventcast.models.readers import Attention
from eventcast.models.settings import Training

OVERNIGHT, OPEN_TO_CLOSE, CLOSE_TO_CLOSE = range(3)
DAYS, FITTED = 700, 500
SCHEMA = {"day": pl.Int32, "stock": pl.Int32, "hours": pl.Float64, "text": pl.String}
MODEL = Forecaster(Training(), seed=0)


def frame(rows):
    return pl.DataFrame(rows, SCHEMA, orient="row").sort("day", "stock", -pl.col("hours")).with_row_index("id")


def panel_of(tickers, returns, rows, kind="headlines", market=None):
    """`returns[t]` are day t's own; the panel knows them a day later."""
    returns[..., CLOSE_TO_CLOSE] = returns[..., OVERNIGHT] + returns[..., OPEN_TO_CLOSE]
    past = np.r_[np.full_like(returns[:1], np.nan), returns[:-1]]
    return Panel(tickers, past, texts={"headlines": frame([]), "tweets": frame([]), kind: frame(rows)}, market=market)


def examples(moves, first, stop):
    day, stock = np.indices(moves[first:stop].shape).reshape(2, -1)
    return Examples(day + first, stock, moves[day + first, stock])


def fit(panel, moves, stop=FITTED):
    split = stop * 85 // 100
    return MODEL.fit(panel, examples(moves, 0, split), examples(moves, split, stop))


def later_forecasts(panel, moves):
    return MODEL.predict(fit(panel, moves), panel, examples(moves, FITTED, DAYS)).reshape(DAYS - FITTED, -1)


def company_news(good="beats forecasts", bad="misses forecasts", right=0.7, hours=None, kind="headlines"):
    """Three stocks get idle chatter, and on most days news that is `right` about the day. D gets no text."""
    random = np.random.default_rng(0)
    returns = random.normal(0, 0.01, (DAYS, 4, 3))
    news = random.choice([-1, 0, 1], (DAYS, 4)) * [1, 1, 1, 0]
    followed = news * np.where(random.random(news.shape) < right, 1, -1)
    day_move = returns[..., OPEN_TO_CLOSE]
    returns[..., OPEN_TO_CLOSE] = np.where(news, followed * np.abs(day_move), day_move)
    rows = []
    for day, stock in np.ndindex(DAYS, 3):
        said = [" ".join(f"word{number}" for number in random.integers(300, size=5)) for _ in range(2)]
        said += {1: [good], 0: [], -1: [bad]}[news[day, stock]]
        rows += [(day, stock, hours or random.uniform(0, 24), f"{'ABC'[stock]} {text}") for text in said]
    return panel_of(list("ABCD"), returns, rows, kind), returns[..., OPEN_TO_CLOSE], news[FITTED:]


@pytest.fixture(scope="module")
def wire():
    """The latest headline on futures tells the gap. Earlier ones, and those on other things, are noise."""
    random = np.random.default_rng(1)
    returns = random.normal(0, 0.01, (DAYS, 2, 3))
    returns[:, 1, OVERNIGHT] = returns[:, 0, OVERNIGHT]
    rows = []
    for day in range(DAYS):
        stale, oil, gold = random.choice(["rise", "fall"], 3)
        true = "rise" if returns[day, 0, OVERNIGHT] > 0 else "fall"
        rows += [
            (day, 0, 5.0, f"Early on, stock futures {stale}"),
            (day, 0, 1.0, f"Oil prices {oil} as stock futures {true}"),
            (day, 0, 0.5, f"Gold prices {gold}"),
        ]
    panel = panel_of(["SPY", "A"], returns, rows, market="SPY")
    return panel, returns, fit(panel, returns[..., CLOSE_TO_CLOSE])


@pytest.mark.parametrize(
    "variant",
    [{}, {"good": "übertrifft Prognose", "bad": "verfehlt Prognose"}, {"hours": 9.0, "kind": "tweets"}],
    ids=["listed words", "unlisted words", "tweets with bare dates"],
)
def test_a_planted_effect_is_found_at_its_size(variant):
    panel, moves, news = company_news(**variant)
    p = later_forecasts(panel, moves)
    assert ((p > 0.5) == (news > 0))[news != 0].all()
    assert np.where(news > 0, p, 1 - p)[news != 0].mean() == pytest.approx(0.7, abs=0.05)
    assert p[:, 3] == pytest.approx(0.5, abs=0.05)


def test_with_nothing_to_learn_it_gives_the_base_rate():
    panel, moves, _ = company_news(right=0.5)
    moves = moves + 0.003
    assert later_forecasts(panel, moves) == pytest.approx((moves[:FITTED] > 0).mean(), abs=0.002)


def test_it_attends_to_the_latest_clause_about_the_market(wire):
    panel, returns, _ = wire
    p = later_forecasts(panel, returns[..., OVERNIGHT])
    assert ((p > 0.5) == (returns[FITTED:, :, OVERNIGHT] > 0)).mean(0) == pytest.approx([1, 1], abs=0.02)


def test_a_known_gap_gives_calibrated_odds_of_the_whole_day(wire):
    panel, returns, weights = wire
    rows = examples(returns[..., OVERNIGHT], FITTED, DAYS)
    p = MODEL.predict(weights, panel, rows)
    # Of two independent, equal normal moves, the sum has the first one's sign three times in four.
    assert np.where(rows.up, p, 1 - p).mean() == pytest.approx(0.75, abs=0.04)


def test_a_known_gap_is_not_taken_for_an_edge_after_the_open(wire):
    panel, returns, _ = wire
    assert np.ptp(later_forecasts(panel, returns[..., OPEN_TO_CLOSE]), axis=0) == pytest.approx([0, 0])


def test_without_a_market_ticker_one_stocks_texts_tell_of_another(wire):
    panel, returns, _ = wire
    p = later_forecasts(replace(panel, market=None), returns[..., OVERNIGHT])
    assert ((p[:, 1] > 0.5) == (returns[FITTED:, 1, OVERNIGHT] > 0)).mean() > 0.9


def test_a_forecast_needs_only_its_own_month_and_row(wire):
    panel, returns, weights = wire
    among_all = MODEL.predict(weights, panel, examples(returns[..., 0], 0, DAYS)).reshape(DAYS, 2)
    month = panel.between(601 - LOOKBACK, 601)
    for stock in range(2):
        alone = MODEL.predict(weights, month, Rows(np.array([LOOKBACK - 1]), np.array([stock])))
        assert alone[0] == pytest.approx(among_all[600, stock], abs=1e-12)


def test_weights_are_plain_numbers_that_ignore_later_days(wire):
    panel, returns, weights = wire
    again = fit(panel.between(0, FITTED + 1), returns[..., CLOSE_TO_CLOSE])
    assert again.keys() == weights.keys()
    for name, array in weights.items():
        assert array.dtype.kind in "fu"
        np.testing.assert_array_equal(array, again[name])


@pytest.mark.parametrize("days", [2, 60])
@pytest.mark.parametrize("said", [[], [""], ["http://up.example", "Up", "C++ (A) rises\n\N{ROCKET}"]])
def test_rises_alone_without_prices_give_the_odds_of_a_rise(days, said):
    rows = [(day, 0, 9.0, text) for day in range(days) for text in said]
    panel = panel_of(["A", "^B"], np.full((days, 2, 3), np.nan), rows, "tweets")
    moves = np.full((days, 2), 0.01)
    weights = fit(replace(panel, names={"A": ["C++ (A)"]}), moves, days)
    p = MODEL.predict(weights, panel, examples(moves, 0, days))
    assert np.all((p > 0.6) & (p < 1))


def clauses(texts, names=None, hours=1.0):
    return stated_moves(frame([(0, 0, hours, text) for text in texts]).with_columns(cell=0), names)


def test_each_clause_has_its_own_subject_and_direction():
    found = clauses(["Bonds fall as Wall St. rallies; dollar flat", "Fed meets today"])
    assert found.select("subject", "sign", "about_target").rows() == [
        (["bonds"], -1, False),
        (["wall", "st"], 1, True),
        (["dollar"], 0, False),
    ]


def test_a_stock_must_be_the_subject_of_its_move():
    found = clauses(["Wal-Mart beats Target", "Target beats Wal-Mart", "$WMT up"], [["WMT", "Wal-Mart"]])
    assert found["about_target"].to_list() == [True, False, True]


def test_the_attention_gradient_matches_finite_differences():
    said = clauses(["Wall St edges up", "Oil pares losses", "FTSE tumbles", "Oil rises as Wall St dips"])
    attention = Attention.of(said.with_columns(cell=pl.Series([0, 0, 1, 1, 1])), ["oil", "st"], 2)
    size = 1 + attention.tone.shape[1] + attention.salience.shape[1]
    point, rise = np.random.default_rng(0).normal(size=size), np.array([0.9, 0.2])
    numeric = approx_fprime(point, lambda parameters: attention.cross_entropy(parameters, rise)[0])
    assert attention.cross_entropy(point, rise)[1] == pytest.approx(numeric, abs=1e-5)


def test_fifty_stocks_that_move_as_one_are_no_more_evidence_than_one():
    random = np.random.default_rng(0)
    day = np.arange(200).repeat(50)
    moves, signals = random.normal(size=200)[day], random.normal(size=(200, 14))[day]
    blend = fit_blend(*np.split(signals, [2, 4], 1), moves > 0, Examples(day, day * 0, moves))
    assert not blend[1:].any()


def test_it_loads_without_torch():
    check = "import sys, eventcast.models.forecaster; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0

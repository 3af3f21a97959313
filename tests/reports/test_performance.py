import polars as pl
import pytest

from eventcast.assets.reports.scoring.breakdown import calibration, confidence, lead_by
from eventcast.assets.reports.trading.performance import (
    buy_and_hold,
    daily_profits,
    ladder,
    max_drawdown,
    performance,
)
from eventcast.assets.reports.trading.simulation import offers, take
from eventcast.assets.settings import Trading
from tests.reports.market import market

TRADING = Trading(threshold=0.6, commission_bps=5, spread_bps=0, borrow_bps=0)
# A long that gains 1%, a day too unsure to trade, and a short that loses 3%.
DAYS = pl.DataFrame(
    {
        "session": market(3)["session"],
        "ticker": "A",
        "model": "m",
        "p_up": [0.7, 0.55, 0.2],
        "open": [100.0, 100.0, 100.0],
        "high": [101.0, 101.0, 103.0],
        "low": [100.0, 100.0, 100.0],
        "close": [101.0, 101.0, 103.0],
        "overnight": [0.03, -0.01, -0.01],
        "open_to_close": [0.01, 0.01, 0.03],
        "close_to_close": [0.04, 0.0, 0.02],
    }
)
OFFERS = offers(DAYS, DAYS, TRADING)
TRADES = take(OFFERS, TRADING.threshold)


@pytest.mark.parametrize(("returns", "worst"), [([-0.1, 0.05], -0.1), ([0.25, -0.25, 0.1], -0.2), ([0.1], 0)])
def test_drawdown_runs_from_the_highest_point_the_start_included(returns, worst):
    assert pl.select(max_drawdown(pl.lit(pl.Series(returns)))).item() == pytest.approx(worst)


def test_performance_counts_days_without_a_trade():
    totals = performance(daily_profits(OFFERS, TRADES), 10_000, targets=1, seed=0)
    deviation = (((90 + 220 / 3) ** 2 + (220 / 3) ** 2 + (310 - 220 / 3) ** 2) / 2) ** 0.5
    expected = {
        "trades": 2,
        "gross": -200,
        "net": -220,
        "sharpe": -220 / 3 / deviation * 252**0.5,
        "drawdown": -310 / 10_090,
        "turnover": 4 / 3 * 252,
        "break_even_bps": -100,
    }
    assert totals.select(*expected).row(0, named=True) == pytest.approx(expected)


def test_buy_and_hold_keeps_its_shares_overnight_and_pays_once():
    assert buy_and_hold(OFFERS, 10_000)["profit"].to_list() == pytest.approx([90, 0, 200])


def test_the_ladder_scores_the_same_forecasts_under_each_rule():
    steps = ladder(DAYS, TRADES, 10_000)
    assert steps["n"].to_list() == [2, 3, 3, 2, 2]
    assert steps["accuracy"].to_list() == pytest.approx([1 / 2, 1 / 3, 2 / 3, 1 / 2, 1 / 2])
    assert steps["profit"].to_list() == pytest.approx([100, 200 / 3, -100 / 3, -100, -110])
    assert steps["tradable"].to_list() == [False, False, True, True, True]


def test_confidence_is_that_of_the_likelier_side():
    leads = lead_by(DAYS, confidence(), seed=0).filter(label="open_to_close")
    assert leads["group", "accuracy", "mean"].rows() == [(0.55, 1, 0), (0.7, 1, 0), (0.8, 0, -1)]


def test_calibration_keeps_equal_forecasts_together():
    rows = pl.concat([DAYS.with_columns(p_up=p_up) for p_up in (0.25, 0.75, 0.75)])
    assert calibration(rows, seed=0).filter(label="overnight")["p_up", "n", "mean"].rows() == [
        (0.25, 3, 1 / 3),
        (0.75, 6, 1 / 3),
    ]

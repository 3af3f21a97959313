import itertools
from datetime import date

import numpy as np
import polars as pl
import pytest

from eventcast.assets.reports.trading.simulation import (
    best_threshold,
    offers,
    random_traders,
    share_as_good,
    side,
    simulate,
    sweep,
    take,
)
from eventcast.assets.settings import Trading
from tests.reports.market import forecast, market

FREE = {"commission_bps": 0, "spread_bps": 0, "borrow_bps": 0}


def trade(p_up, high, low, close, opened=100, **trading):
    day = {"session": [date(2013, 3, 5)], "ticker": ["A"]}
    bar = {"open": opened, "high": high, "low": low, "close": close}
    prices = pl.DataFrame(day).with_columns(pl.lit(price, pl.Float64).alias(name) for name, price in bar.items())
    return simulate(pl.DataFrame(day | {"model": ["m"], "p_up": [p_up]}), prices, Trading(**trading))


@pytest.mark.parametrize(
    ("exits", "p_up", "high", "low", "close", "exit", "profit"),
    [
        ("ding", 0.6, 102.5, 98, 99, 102, 200),
        ("ding", 0.6, 101.9, 98, 99, 99, -100),
        ("ding", 0.4, 104, 99.5, 103, 103, -300),
        ("ding", 0.4, 104, 98.5, 103, 99, 100),
        ("wu", 0.4, 104, 98.5, 103, 103, -300),
        ("wu", 0.4, 104, 97, 103, 98, 200),
        ("wu", 0.6, 102.5, 98, 99, 102, 200),
        ("close", 0.6, 110, 90, 105, 105, 500),
        ("close", 0.4, 110, 90, 105, 105, -500),
        ("ding", 0.6, None, None, 105, 105, 500),
        ("ding", 0.4, None, None, 95, 95, 500),
    ],
)
def test_a_trade_exits_by_its_rule(exits, p_up, high, low, close, exit, profit):
    made = trade(p_up, high, low, close, exits=exits, **FREE)
    assert made["entry", "exit", "profit"].row(0) == pytest.approx((100, exit, profit))


def test_a_trade_pays_two_commissions_and_the_spread_and_a_short_pays_a_day_of_borrow():
    costs = {"commission_bps": 1, "spread_bps": 4, "borrow_bps": 252}
    assert trade(0.6, 101, 100, 101, **costs)["side", "cost", "profit"].row(0) == pytest.approx(("long", 6, 94))
    assert trade(0.4, 101, 100, 101, **costs)["side", "cost", "profit"].row(0) == pytest.approx(("short", 7, -107))


def test_there_is_no_trade_without_an_open():
    assert trade(0.9, 102, 99, 101, opened=None).is_empty()


@pytest.mark.parametrize(
    ("p_up", "threshold", "expected"),
    [
        (0.5, 0.5, "long"),
        (0.49, 0.5, "short"),
        (0.7, 0.7, "long"),
        (0.69, 0.7, None),
        (0.31, 0.7, None),
        (0.1, 0.9, "short"),
        (float("nan"), 0.5, None),
    ],
)
def test_a_side_is_taken_when_it_reaches_the_threshold(p_up, threshold, expected):
    assert pl.select(side(pl.lit(p_up), threshold)).item() == expected


def test_random_traders_reach_every_mix_of_days_equally_often_and_never_split_a_day():
    # Powers of two make each total name its mix. Ten days cross a byte's edge.
    sessions = market(10, ["A", "B"])["session"]
    trades = pl.DataFrame({"session": sessions, "profit": 1.0, "reversed": 1 + 2.0 ** np.arange(10).repeat(2)})
    mixes = {20 + 2 * sum(mix) for mix in itertools.product(*((0, 2**day) for day in range(10)))}
    totals, counts = np.unique(random_traders(trades, seed=0, traders=204_800), return_counts=True)
    assert set(totals) == mixes
    assert 140 < counts.min() < counts.max() < 260


def test_skill_beats_the_random_traders_and_guessing_does_not():
    prices = market(500)

    def p_value(skill):
        trades = take(offers(forecast(prices, skill=skill), prices, Trading()), 0.5)
        return share_as_good(trades["profit"].sum(), random_traders(trades, seed=0))

    assert p_value(0.7) == 1 / 1001
    assert p_value(0.5) > 0.05


def offered(profits):
    outcomes = {f"{side}_{part}": 0.0 for side in ("long", "short") for part in ("exit", "cost", "profit")}
    return pl.DataFrame(outcomes | {"p_up": [0.56, 0.71], "long_profit": profits})


def test_the_sweep_totals_the_trades_that_pass_each_threshold():
    assert sweep(offered([900.0, -30.0])).rows()[2:7] == [
        (0.55, 2, 870),
        (0.6, 1, -30),
        (0.65, 1, -30),
        (0.7, 1, -30),
        (0.75, 0, 0),
    ]


def test_the_best_threshold_is_the_lowest_of_the_most_profitable():
    assert best_threshold(offered([-50.0, 80.0])) == 0.6
    assert best_threshold(offered([1.0, 1.0]).clear()) is None

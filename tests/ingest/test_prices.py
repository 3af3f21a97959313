from datetime import date

import polars as pl
import pytest

from eventcast import EventcastError
from eventcast.assets.ingest.prices import adjusted, returns_of, steadied, suspected_splits

WEEK = pl.Series([date(2013, 3, day) for day in range(4, 9)])


def rows(*bars):
    """Each bar is a weekday's number, its open, its close and its adjusted close."""
    return pl.DataFrame(
        [(WEEK[day], "A", "A.csv", line, o, max(o, c), min(o, c), c, a) for line, (day, o, c, a) in enumerate(bars, 2)],
        ["session", "ticker", "file", "line", "open", "high", "low", "close", "adj_close"],
        orient="row",
    ).cast(dict.fromkeys(("open", "high", "low", "close", "adj_close"), pl.Float64))


def returns(*bars):
    return returns_of(adjusted(rows(*bars)), WEEK)


def test_a_dividend_is_no_fall():
    moves = returns((0, 22.4, 22.50, 22.28), (1, 22.3, 22.24, 22.24))
    assert moves["close_to_close"][1] == pytest.approx(-0.0018, abs=5e-6)


def test_a_later_split_scales_all_four_prices():
    assert adjusted(rows((0, 100, 101, 50.5))).row(0)[2:] == (50, 50.5, 50, 50.5)
    assert returns((0, 100, 101, 50.5))["open_to_close"].item() == pytest.approx(0.01)


def test_a_missing_day_gives_no_return_and_is_not_bridged():
    moves = returns((1, 10, 11, 11), (3, 12, 13, 13), (4, 13, 26, 26))
    assert moves["session"].to_list() == [WEEK[1], WEEK[3], WEEK[4]]
    assert moves["close_to_close"].to_list() == [None, None, 1]
    assert moves["overnight"].to_list() == [None, None, 0]


def test_newest_first_gives_the_same():
    bars = [(0, 10, 11, 5.5), (1, 12, 10, 5), (2, 5, 6, 6)]
    assert returns(*bars).equals(returns(*reversed(bars)))


def test_a_flat_day_stays_flat_after_scaling():
    assert returns((0, 31.7, 33.1, 7.77), (1, 33.1, 33.1, 7.77)).row(1)[2:] == (0, 0, 0)


def test_two_different_closes_for_one_day_are_refused():
    with pytest.raises(
        EventcastError, match=r"A has two different closes on 2013-03-04: A.csv line 2 and A.csv line 3"
    ):
        returns((0, 10, 11, 11), (0, 10, 12, 12))


def test_a_refetch_keeps_returns_that_differ_only_by_rounding():
    stored = returns((0, 100, 100, 100), (1, 100, 100, 100), (2, 100, 101, 101))
    new = returns((0, 100, 100, 99), (1, 100, 100, 99.0001), (2, 100, 102, 100.98))
    assert steadied(new, stored)["close_to_close"].to_list() == [None, 0, pytest.approx(0.02, abs=1e-5)]


def test_an_unadjusted_split_is_pointed_out():
    assert "A moves -50% on" in suspected_splits(returns((0, 100, 100, 100), (1, 50, 51, 51)), ["A"])[0]

import numpy as np
import polars as pl
import pytest
from arch.bootstrap import CircularBlockBootstrap
from sklearn.metrics import accuracy_score, matthews_corrcoef

from eventcast.assets.reports.scoring.metrics import accuracy, day_interval, mcc
from tests.reports.market import forecast, market

P_UP, MOVE, VALUE = pl.col("p_up"), pl.col("open_to_close"), pl.col("value")


def series(values):
    return market(len(values)).select("session", value=pl.Series(values, dtype=pl.Float64))


def test_scores_agree_with_scikit_learn_and_leave_out_unknown_moves():
    rows = forecast(market(300), skill=0.6)
    rose, called = rows["open_to_close"][50:] > 0, rows["p_up"][50:] >= 0.5
    rows = rows.with_columns(pl.when(pl.int_range(300) >= 50).then(MOVE))
    scores = rows.select(a=accuracy(P_UP, MOVE), b=mcc(P_UP, MOVE)).row(0)
    assert scores == pytest.approx((accuracy_score(rose, called), matthews_corrcoef(rose, called)))


def test_a_tie_is_called_up_an_unchanged_price_has_not_risen_and_constant_calls_have_no_correlation():
    rows = pl.DataFrame({"p_up": [0.5, 0.9, 0.9, 0.9], "open_to_close": [0.01, 0.0, -0.01, -0.02]})
    assert rows.select(a=accuracy(P_UP, MOVE), b=mcc(P_UP, MOVE)).row(0) == (0.25, 0)


def test_the_error_is_that_of_a_plain_block_bootstrap():
    values = np.random.default_rng(0).normal(size=216)
    plain = CircularBlockBootstrap(6, values, seed=3).apply(np.mean, 1000).std()
    assert day_interval(series(values), VALUE, seed=3)["error"].item() == pytest.approx(plain)


def test_fifteen_stocks_that_move_as_one_are_no_more_evidence_than_one():
    days = series(np.random.default_rng(0).integers(2, size=190))
    one, fifteen = (day_interval(pl.concat([days] * copies), VALUE).row(0, named=True) for copies in (1, 15))
    assert (fifteen["n"], fifteen["days"]) == (2850, 190)
    assert (fifteen["low"], fifteen["high"]) == pytest.approx((one["low"], one["high"]))
    assert one["high"] - one["low"] == pytest.approx(2 * 1.96 * 0.5 / 190**0.5, rel=0.2)


def test_runs_of_like_days_widen_the_interval():
    runs = np.random.default_rng(0).normal(size=200).repeat(5)
    errors = [day_interval(series(days), VALUE)["error"].item() for days in (runs, runs.reshape(200, 5).T.ravel())]
    assert errors[0] > 1.5 * errors[1]


def test_intervals_of_groups_cover_the_truth_as_often_as_they_say():
    random = np.random.default_rng(0)
    rows = market(250, [f"S{stock}" for stock in range(600)])
    rows = rows.with_columns(value=random.normal(size=rows.height)).sample(fraction=0.5, seed=0)
    covered = day_interval(rows, VALUE, ["ticker"]).select((pl.col("low") < 0) & (pl.col("high") > 0))
    assert covered.to_series().mean() == pytest.approx(0.95, abs=0.025)


def test_two_days_have_a_mean_and_no_interval():
    assert day_interval(series([1, 0]), VALUE)["mean", "low", "high"].rows() == [(0.5, None, None)]

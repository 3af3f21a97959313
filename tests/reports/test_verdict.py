import numpy as np
import polars as pl
import pytest

from benchmarks.false_edges import Design, edge_rates
from eventcast.assets.reports.scoring.verdict import judge
from tests.reports.market import forecast, market

NOTHING = pl.lit(None, pl.Float64)
WRONG = (pl.col("open_to_close") <= 0).cast(pl.Float64)


def tradable(rows, trials=1):
    return judge(rows, trials, seed=0).filter(label="open_to_close").row(0, named=True)


def test_an_edge_is_found_on_the_move_that_has_it():
    verdicts = judge(forecast(market(600), skill=0.85, label="overnight"), trials=1, seed=0)
    assert verdicts["label", "verdict"].rows() == [
        ("open_to_close", "no_edge"),
        ("overnight", "edge"),
        ("close_to_close", "edge"),
    ]


def test_the_best_of_twenty_models_on_noise_has_no_edge():
    prices = market(190, list("ABCDEFGHIJKLMNO"))
    verdicts = judge(pl.concat(forecast(prices, f"m{seed}", seed=seed) for seed in range(20)), 20, seed=0)
    assert verdicts["verdict"].to_list() == ["no_edge"] * 60


def test_more_trials_raise_the_bar_even_past_the_bootstraps_resolution():
    prices = market(1000, drift=0)
    fair, strong = forecast(prices, skill=0.6), forecast(prices, skill=0.8)
    assert [tradable(fair, trials)["verdict"] for trials in (1, 100_000)] == ["edge", "no_edge"]
    assert tradable(strong, 100_000)["verdict"] == "edge"


@pytest.mark.parametrize(("column", "rival"), [("p_shuffled", "shuffled"), ("p_price_only", "price_only")])
def test_skill_that_a_control_shares_is_no_edge(column, rival):
    verdict = tradable(forecast(market(500), skill=0.8).with_columns(pl.col("p_up").alias(column)))
    assert (verdict["verdict"], verdict["rival"], verdict["lead"]) == ("no_edge", rival, 0)


def test_skill_below_always_up_is_no_edge():
    verdict = tradable(forecast(market(500, drift=0.008), skill=0.7))
    assert (verdict["verdict"], verdict["rival"]) == ("no_edge", "always_up")


@pytest.mark.parametrize("column", ["p_shuffled", "p_price_only"])
def test_there_is_no_edge_without_every_control(column):
    assert tradable(forecast(market(500), skill=0.8).with_columns(NOTHING.alias(column)))["verdict"] == "no_edge"


def test_always_down_in_a_falling_market_has_no_edge_however_bad_its_controls():
    rows = forecast(market(500, drift=-0.005)).with_columns(p_up=0.1, p_shuffled=WRONG, p_price_only=WRONG)
    verdict = tradable(rows)
    assert verdict["accuracy"] > verdict["always_up"] + 0.3
    assert (verdict["verdict"], verdict["constant"], verdict["mcc"]) == ("no_edge", True, 0)


def test_knowing_only_which_stock_tends_to_rise_is_no_edge():
    prices = pl.concat([market(500, ["UP"], drift=0.006), market(500, ["DOWN"], seed=1, drift=-0.006)])
    verdict = tradable(forecast(prices).with_columns(p_up=(pl.col("ticker") == "UP").cast(pl.Float64)))
    assert verdict["accuracy"] > 0.7
    assert (verdict["verdict"], verdict["rival"]) == ("no_edge", "chance")


def test_chance_is_the_score_of_calls_dealt_at_random():
    rows = forecast(market(200, drift=0.004), skill=0.7)
    called, rose = rows["p_up"].to_numpy() >= 0.5, rows["open_to_close"].to_numpy() > 0
    assert tradable(rows)["chance"] == pytest.approx(np.equal.outer(called, rose).mean())


def test_many_stocks_do_not_make_up_for_too_few_days():
    assert tradable(forecast(market(59, list("ABCDEFGHIJ")), skill=0.9))["verdict"] == "too_few_days"


def test_forecasts_without_an_outcome_are_not_scored():
    rows = forecast(market(100))
    verdict = tradable(rows.with_columns(pl.when(pl.int_range(100) < 70).then("open_to_close")))
    assert (verdict["n"], verdict["accuracy"]) == (70, tradable(rows.head(70))["accuracy"])
    verdict = tradable(rows.with_columns(open_to_close=NOTHING))
    assert (verdict["n"], verdict["accuracy"], verdict["verdict"]) == (0, None, "too_few_days")


def test_the_detectable_edge_is_the_textbook_one():
    # Two guessers disagree on half of the days; 2.128 is the normal quantile of 5% over three moves.
    textbook = (2.128 + 0.842) * (0.5 / 2000) ** 0.5
    assert tradable(forecast(market(2000)))["detectable"] == pytest.approx(textbook, rel=0.15)


def test_one_seed_gives_one_verdict_in_any_order_of_rows():
    rows = forecast(market(200, ["A", "B"]), skill=0.6)
    assert tradable(rows.reverse()) == pytest.approx(tradable(rows))


def test_generated_studies_seldom_show_a_false_edge_and_mostly_show_a_planted_one():
    usual, ours = edge_rates(Design(days=190, stocks=15, models=1, up_rate=0.52), studies=30)
    assert ours <= 0.05 < usual
    assert edge_rates(Design(days=1000, stocks=5, models=1, up_rate=0.52, planted=0.6), studies=20)[1] >= 0.9

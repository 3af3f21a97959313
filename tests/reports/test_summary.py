import json
import subprocess
import sys

import polars as pl
import pytest

from eventcast.assets.reports.summary import sentences
from tests.reports.market import forecast, market, study, with_stale_opens


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    prices = market(600, ["A", "B"])
    rows = pl.concat(
        [
            forecast(prices, "skilled", 0.7),
            forecast(prices, "night", 0.85, "overnight"),
            forecast(prices, "guess"),
            forecast(prices, "up").with_columns(p_up=1.0, p_shuffled=pl.lit(None, pl.Float64)),
            forecast(prices.tail(20), "new", 0.9),
        ]
    )
    models = ["skilled", "night", "guess", "up", "new", "unscored"]
    lines = sentences(*study(tmp_path_factory.mktemp("study"), rows, models=models))
    assert [line.split(":")[0] for line in lines] == models
    return dict(zip(models, lines, strict=True))


@pytest.mark.parametrize(
    ("model", "phrases"),
    [
        ("skilled", ["A tradable edge that survived costs", "open to close move", "1,200 trades made"]),
        ("night", ["not one that could be traded", "overnight move", "close to close move", "is no edge"]),
        ("guess", ["No edge.", "over 600 days", "points could have been missed"]),
        ("up", ["No edge.", "is constant", "reads no text"]),
        ("new", ["Too few days to tell", "over 10 days", "may be luck"]),
        ("unscored", ["Not run yet"]),
    ],
)
def test_the_sentence_says_what_was_found(said, model, phrases):
    assert [phrase for phrase in phrases if phrase not in said[model]] == []


def test_an_edge_smaller_than_its_costs_did_not_survive_them(tmp_path):
    [line] = sentences(*study(tmp_path, forecast(market(600), skill=0.7), trading={"spread_bps": 100}))
    assert "A tradable edge that did not survive costs" in line


@pytest.mark.parametrize(
    ("thresholds", "spread_bps", "headline"),
    [
        ((0.5, 0.5), 28, "that survived costs"),
        ((0.5, 0.6), 28, "whose profit may be hindsight"),
        ((0.5, 0.6), 4, "that survived costs"),
    ],
)
def test_a_slim_profit_counts_only_under_the_first_trading_rule(tmp_path, thresholds, spread_bps, headline):
    # Right 70% of the time on moves of 80 basis points, a trade makes about 32, give or take 4.
    tried = [json.dumps({"trading": {"threshold": threshold}}) for threshold in thresholds]
    trials = pl.DataFrame({"model": "model", "trial": ["a", "b"], "settings": tried})
    trading = {"exits": "close", "commission_bps": 0, "spread_bps": spread_bps}
    [line] = sentences(*study(tmp_path, forecast(market(600), skill=0.7), {"trials": trials}, trading=trading))
    assert line.startswith(f"model: A tradable edge {headline}.")


def test_an_index_open_cannot_turn_an_overnight_edge_into_a_tradable_one(tmp_path):
    rows = with_stale_opens(forecast(market(600, ["^GSPC"]), skill=1, label="overnight"), "^GSPC")
    [line] = sentences(*study(tmp_path, rows))
    assert "An edge, but not one that could be traded" in line
    assert "No target has an open that could be traded. It made no trades." in line


def test_a_leak_in_the_clock_overrules_any_score(tmp_path):
    faults = {"clock_faults": pl.DataFrame([{"severity": "leak", "message": "A day early."}])}
    [line] = sentences(*study(tmp_path, forecast(market(200), skill=0.9), faults))
    assert line.startswith("model: No edge can be claimed")


def test_the_summary_loads_no_statistics_library():
    probe = "import sys, eventcast.assets.reports.summary; print({'arch', 'scipy', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"

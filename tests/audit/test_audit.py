from datetime import date, time, timedelta

import numpy as np
import polars as pl
import pytest

import eventcast
from eventcast.assets import demo
from eventcast.assets.calendar import exchange_calendar
from eventcast.assets.study import Study
from tests.studies import END, START, TinyStudy, cli

PEEKING = """
import numpy as np
from eventcast.models.model import Model

class Peek(Model):
    def fit(self, panel, train, dev):
        return {}

    def predict(self, weights, panel, rows):
        tomorrow = np.minimum(rows.day + 1, panel.days - 1)
        return 1.0 * (panel.past_returns[tomorrow, rows.stock, 1] > 0)

class Count(Peek):
    def predict(self, weights, panel, rows):
        day = panel.texts["headlines"].unique("id")["day"]
        return np.bincount(day, minlength=panel.days + 1)[rows.day + 1] / 1000
"""


def wire(folder, shift, since=START):
    """A study of one index whose wire reports each day's move at noon and after the close."""
    market, rng = demo.generate(START, END), np.random.default_rng(0)
    days = market.prices.filter(ticker="NRVN").join(
        exchange_calendar("XNYS", time(9), START).days.select("cutoff", date="session"), on="date"
    )
    reports = []
    for day in days.to_dicts():
        way = "higher" if day["close"] > day["open"] else "lower"
        stories = [(3, f"Wall St moves {way}"), (7.5, f"Wall St ends {way}")]
        stories += [(rng.uniform(-2, 8), f"Story {number}") for number in range(8)]
        late = shift if day["date"] >= since else 0
        reports += [(day["cutoff"] + timedelta(hours=hours + late), text) for hours, text in stories]
    headlines = pl.DataFrame(reports, ["published", "headline"], orient="row")
    data = demo.Market(headlines, market.tweets, market.prices)
    return TinyStudy.make(folder, data, targets=["NRVN"], market="NRVN", tweets=None)


def details(audit, result):
    return " ".join(audit.findings.filter(result=result)["detail"])


def test_an_honest_study_passes_with_every_network_refitted(copied):
    audit = eventcast.audit(copied.folder)
    assert audit.findings["result"].to_list() == ["pass"] * 4
    assert "804 forecasts came out the same" in details(audit, "pass")
    assert not list(copied.folder.glob(".audit-*"))


def test_with_right_clocks_accuracy_climbs_only_past_the_open(tmp_path):
    audit = eventcast.audit(wire(tmp_path, 0).folder)
    accuracy = dict(audit.slide.select("hours", "open_to_close").rows())
    assert audit.passed
    assert accuracy[0] < 0.62
    assert accuracy[4] > 0.95
    assert audit.slide.filter("leak")["hours"].min() == 1


@pytest.mark.parametrize(("shift", "cause"), [(-24, "one day early"), (-5, "hours too early")])
def test_early_stamps_fail_the_audit_and_void_the_edge(tmp_path, shift, cause):
    study = wire(tmp_path, shift)
    audit = eventcast.audit(study.folder)
    assert not audit.passed
    assert cause in details(audit, "leak")
    assert "describe the move" in details(audit, "leak")
    assert study.sql("SELECT accuracy > 0.9, verdict FROM verdicts WHERE label = 'open_to_close'").row(0) == (
        True,
        "no_edge",
    )
    assert cause in " ".join(study.run().caveats)


def test_the_nights_news_is_no_leak_in_an_index_whose_open_hides_the_night(tmp_path):
    # The wire tells each day's move an hour before the cutoff, which it could if the whole move came overnight.
    study = wire(tmp_path, -4)
    study.edit("headlines.csv", lambda rows: rows.filter(pl.col("headline").str.contains("moves")))
    growth = pl.col("close") / pl.col("open")
    close = growth.cum_prod().over("ticker")
    study.edit("prices.csv", lambda rows: rows.select("date", "ticker", open=close / growth, close=close))
    audit = eventcast.audit(study.folder)
    assert audit.passed
    assert audit.slide.filter(hours=0).select("open_to_close", pl.col("close_to_close") > 0.9).row(0) == (None, True)


def test_late_stamps_are_reported_with_their_range(tmp_path):
    audit = eventcast.audit(wire(tmp_path, 24, since=date(2012, 6, 1)).folder)
    assert audit.passed
    assert "2012-06 to 2012-11 seem to be dated one day late" in details(audit, "warning")


def test_a_model_that_reads_tomorrow_is_caught_and_the_command_fails(quick):
    (quick.folder / "peek.py").write_text(PEEKING)
    own = {"peek": {"path": "peek.py:Peek"}, "count": {"path": "peek.py:Count", "inputs": ["headlines"]}}
    quick.set(models=["word_list", *own], custom_models=own, market="NRVN")
    done = cli("audit", "--study", quick.folder)
    assert done.returncode == 1
    assert "4 earlier forecasts of peek changed" in done.stdout
    assert "forecasts of count changed" in done.stdout
    assert "word_list" not in done.stdout


def test_a_checkpoint_from_a_later_fit_is_caught(quick):
    quick.run()
    first, second = sorted(Study.open(quick.folder).checkpoints.glob("checkpoints/price_only-*"))
    first.write_bytes(second.read_bytes())
    assert "fitted through 2012-10-10 and serves 2012-08-01" in details(eventcast.audit(quick.folder), "leak")

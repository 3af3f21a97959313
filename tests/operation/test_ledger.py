"""Wednesday 7 November 2012, hour by hour, in a study of files."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import polars as pl
import pytest
import time_machine

import eventcast
from eventcast.assets import demo
from tests.live.servers import Server
from tests.studies import TinyStudy

START, DAY = date(2012, 9, 4), date(2012, 11, 7)


def at(time, day=DAY):
    return time_machine.travel(
        datetime.fromisoformat(f"{day} {time}").replace(tzinfo=ZoneInfo("America/New_York")).timestamp()
    )


@pytest.fixture(scope="module")
def early(tmp_path_factory):
    market = demo.generate(START, DAY, effect=0.85)
    study = TinyStudy.make(tmp_path_factory.mktemp("early"), market, start=START, end=None, test_from=date(2012, 11, 1))
    with at("08:50"):
        study.run()
    return study


@pytest.fixture
def study(early, tmp_path):
    return early.copy(tmp_path / "study")


def advice(study):
    morning = eventcast.forecast(study=study.folder)
    return dict(morning.forecasts.select("ticker", "action").rows()), " ".join(morning.warnings)


def test_a_forecast_from_before_the_cutoff_is_provisional(early):
    assert early.sql("FROM ledger").is_empty()
    with at("08:55"):
        actions, warnings = advice(early)
    assert (warnings.split(":")[0], set(actions.values()) <= {"long", "short"}) == ("Provisional", True)


@pytest.mark.parametrize(("time", "why"), [("09:10", "before the cutoff"), ("10:00", "has opened"), ("17:00", "stale")])
def test_a_forecast_that_missed_the_ledger_is_no_advice(early, time, why):
    with at(time):
        actions, warnings = advice(early)
    assert set(actions.values()) == {"stay out"}
    assert why in warnings


def test_nothing_enters_once_the_session_has_opened(study):
    with at("09:30"):
        study.run()
    assert study.sql("FROM ledger").is_empty()


def test_late_news_and_new_settings_rewrite_no_entry(study, monkeypatch):
    with Server() as hook:
        monkeypatch.setenv("HOOK", hook.url)
        with at("09:01"):
            study.set(webhook_env="HOOK").run()
        entries = study.sql("FROM ledger ORDER BY ticker")
        late = "".join(f"2012-11-07T13:00:00Z,Norvane misses profit forecasts, loses customer {n}\n" for n in range(9))
        (study.folder / "headlines-late.csv").write_text("published,headline\n" + late.replace(", ", " and "))
        with at("09:20"):
            study.set(label="close_to_close", trading={"threshold": 0.99}).run()
            actions, warnings = advice(study)
    assert (entries.height, len(hook.requests)) == (4, 1)
    assert study.sql("FROM ledger ORDER BY ticker").equals(entries)
    assert actions == dict(entries.select("ticker", "action").rows())
    assert "have changed the backtest's" in warnings


def test_a_target_without_yesterdays_price_stays_out_alone(study):
    study.edit("prices.csv", lambda rows: rows.remove(pl.col("date") == date(2012, 11, 6), ticker="KSTR"))
    with at("09:01"):
        study.run()
        actions, warnings = advice(study)
    assert sorted(study.sql("FROM ledger")["ticker"]) == ["BRXL", "NRVN", "TLND"]
    assert [ticker for ticker, action in actions.items() if action == "stay out"] == ["KSTR"]
    assert "KSTR has no price for 2012-11-06" in warnings


def test_the_ledger_stays_out_of_a_target_whose_open_cannot_be_traded(study):
    opened = pl.when(ticker="KSTR").then(pl.col("close").shift().over("ticker")).otherwise("open")
    study.edit("prices.csv", lambda rows: rows.drop("high", "low").with_columns(open=opened))
    with at("09:01"):
        study.run()
        actions, _ = advice(study)
    assert study.sql("SELECT ticker FROM ledger WHERE action = 'stay out'").rows() == [("KSTR",)]
    assert actions == dict(study.sql("SELECT ticker, action FROM ledger").rows())


def test_a_silent_inbox_means_stay_out(study):
    study.edit("headlines.csv", lambda rows: rows.filter(pl.col("published").dt.date() < date(2012, 11, 5)))
    with at("09:01"):
        study.run()
        actions, warnings = advice(study)
    assert (set(actions.values()), study.sql("FROM ledger").height) == ({"stay out"}, 0)
    assert "No headlines have arrived for two sessions" in warnings


def test_a_run_that_fails_tells_the_webhook(study, monkeypatch):
    (study.folder / "prices.csv").unlink()
    with Server() as hook:
        monkeypatch.setenv("HOOK", hook.url)
        with pytest.raises(eventcast.EventcastError, match=r"prices\.csv"):
            study.set(webhook_env="HOOK").run()
    [request] = hook.requests
    assert b'"failure"' in request.body
    assert b"prices.csv" in request.body

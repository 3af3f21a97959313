"""Two weeks of mornings in 2012. The exchange was shut on 29 and 30 October, and clocks went back on 4 November."""

from dataclasses import replace
from datetime import date, datetime
from itertools import takewhile
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import dagster as dg
import polars as pl
import pytest
import time_machine
from dagster._utils.schedules import schedule_execution_time_iterator
from polars.testing import assert_frame_equal
from pydantic_core import from_json

import eventcast
from eventcast.assets import demo
from eventcast.dagster_project.definitions import definitions
from tests.live.servers import FakeFeed, FakeX, FakeYahoo, Server
from tests.studies import TinyStudy

START, END = date(2012, 6, 1), date(2012, 11, 7)
EX_DIVIDEND, MISSED, DEAD_FEED = date(2012, 10, 31), date(2012, 11, 1), date(2012, 11, 6)
SETTINGS = {"start": START, "test_from": date(2012, 10, 1), "refit_every": 23, "models": ["eb_cnn", "word_list"]}
SECRET = "hush-hush"


def new_york(stamp):
    return datetime.fromisoformat(f"2012-{stamp}").replace(tzinfo=ZoneInfo("America/New_York"))


def go_live(folder, market, yahoo, feed, x):
    """A study with files for its text until 23 October, and the services for the rest."""
    yahoo.set_bars(market.prices.rename({"date": "session"}))
    switch = new_york("10-23 09:00").astimezone(ZoneInfo("UTC"))
    for stamp, headline in market.headlines.filter(pl.col("published") > switch).rows():
        feed.publish(headline, stamp)
    for stamp, text in market.tweets.filter(pl.col("created_at") > switch).rows():
        x.post(text, stamp)
    history = replace(
        market,
        headlines=market.headlines.filter(pl.col("published") <= switch),
        tweets=market.tweets.filter(pl.col("created_at") <= switch),
    )
    return TinyStudy.make(folder, history, **SETTINGS).set(
        end=None,
        webhook_env="HOOK",
        headlines=[{"path": "headlines.csv"}, {"feed": f"{feed.url}/news?key={SECRET}"}],
        tweets=[{"path": "tweets.csv"}, {"source": "x"}],
        prices=[{"source": "yahoo"}],
    )


def mornings(schedule):
    ticks = schedule_execution_time_iterator(
        new_york("10-25 00:00").timestamp(), schedule.cron_schedule, schedule.execution_timezone
    )
    return takewhile(lambda tick: tick.date() <= END, ticks)


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    market, runs, advice = demo.generate(START, END, effect=0.85), [], {}
    with (
        time_machine.travel(new_york("10-24 17:00").timestamp()) as clock,
        FakeYahoo() as yahoo,
        FakeFeed() as feed,
        FakeX() as x,
        Server() as hook,
        pytest.MonkeyPatch.context() as patch,
    ):
        study = go_live(tmp_path_factory.mktemp("live"), market, yahoo, feed, x)
        patch.setenv("HOOK", f"{hook.url}/{SECRET}")
        patch.setenv("EVENTCAST_STUDY", str(study.folder))
        study.run()
        loaded = definitions()
        schedule, job = loaded.resolve_schedule_def("morning"), loaded.resolve_job_def("Update")
        for tick in (tick for tick in mornings(schedule) if tick.date() != MISSED):
            clock.move_to(tick.timestamp())
            if tick == new_york(f"{EX_DIVIDEND:%m-%d} 09:01"):
                yahoo.pay_dividend("NRVN", EX_DIVIDEND, 1.5)
            feed.fail("empty" if new_york("11-06 00:00") < tick < new_york("11-07 09:05") else None)
            if schedule.evaluate_tick(dg.build_schedule_context(scheduled_execution_time=tick)).run_requests:
                result = job.execute_in_process(raise_on_error=False)
                runs.append((f"{tick.astimezone(ZoneInfo('UTC')):%m-%d %H:%M}", result.success))
                advice[tick.date()] = eventcast.forecast(study=study.folder)
        clock.move_to(new_york("11-07 12:00").timestamp())
        feed.publish("Norvane recalls faulty product", None)
        polled = loaded.resolve_sensor_def("feeds").evaluate_tick(dg.build_sensor_context())
    messages = [from_json(request.body) for request in hook.requests]
    return SimpleNamespace(**locals())


def test_the_schedule_runs_after_the_cutoff_on_trading_days_until_the_ledger_has_the_day(lived):
    summer = [(f"{day} 13:01", True) for day in ("10-25", "10-26", "10-31", "11-02")]
    dead = [(f"11-{tick}", False) for tick in ("06 14:01", "06 14:11", "06 14:21", "07 14:01")]
    assert lived.runs == [*summer, ("11-05 14:01", True), *dead, ("11-07 14:11", True)]


def test_the_ledger_equals_a_backfill_of_the_same_inputs_as_files(lived, tmp_path):
    bars = [(ticker, day, *bar) for ticker, days in lived.yahoo.bars.items() for day, bar in days.items()]
    prices = pl.DataFrame(bars, ["ticker", "date", "open", "high", "low", "close", "adj_close"], orient="row")
    backfill = TinyStudy.make(tmp_path, replace(lived.market, prices=prices), end=END, **SETTINGS)
    backfill.run()
    entered = "'2012-10-25', '2012-10-26', '2012-10-31', '2012-11-02', '2012-11-05', '2012-11-07'"
    expected = backfill.sql(f"FROM forecasts WHERE session IN ({entered}) ORDER BY ALL")
    ledger = lived.study.sql("SELECT session, ticker, model, p_up FROM ledger ORDER BY ALL")
    assert (ledger.height, expected["fitted_through"].n_unique()) == (6 * 4 * 2, 2)
    assert_frame_equal(ledger, expected.drop("fitted_through"), rel_tol=0, abs_tol=1e-6)


def test_a_missed_morning_is_caught_up_but_not_backdated(lived):
    assert {MISSED, DEAD_FEED} <= set(lived.study.sql("FROM forecasts")["session"])
    assert lived.study.sql(
        "FROM ledger JOIN sessions USING (session) WHERE made_at NOT BETWEEN cutoff AND open"
    ).is_empty()


def test_a_dead_feed_means_stay_out(lived):
    dead = lived.advice[DEAD_FEED]
    assert (dead.session, set(dead.forecasts["action"])) == (DEAD_FEED, {"stay out"})
    assert "has not been collected since 2012-11-05 14:01 UTC" in dead.warnings[0]
    assert lived.advice[END].warnings == []
    assert set(lived.advice[END].forecasts["action"]) <= {"long", "short"}


def test_the_webhook_hears_of_each_morning_and_each_failure(lived):
    assert [each["event"] for each in lived.messages] == ["forecast"] * 5 + ["failure", "forecast"] * 4 + ["forecast"]
    entered = lived.study.sql(f"SELECT p_up FROM ledger WHERE session = '{END}' AND model = 'eb_cnn' ORDER BY ticker")
    assert [row["p_up"] for row in lived.messages[-1]["forecasts"]] == entered["p_up"].to_list()
    assert "no headlines" in lived.messages[5]["text"]


def test_the_poller_stores_what_a_feed_gains_during_the_day(lived):
    collected = pl.read_parquet(lived.study.folder / "collected/headlines/*/*.parquet").sort("known_at")
    assert (lived.polled.skip_message, collected["text"][-1]) == ("Polled.", "Norvane recalls faulty product")


def test_x_is_paid_for_one_estimate_and_each_post_once(lived):
    assert sum("/counts/" in request.path for request in lived.x.requests) == 1
    assert len(lived.x.billed) == len(set(lived.x.billed)) > 0


def test_the_report_shows_the_ledger(lived):
    assert "The ledger holds 48 forecasts" in (lived.study.folder / "reports/report.html").read_text()


def test_secrets_reach_no_record_and_no_message(lived):
    files = [path for path in lived.study.folder.rglob("*") if path.is_file() and path.name != "eventcast.toml"]
    resources = {
        key: (each.description, each.get_config_field())
        for key, each in lived.loaded.resources.items()
        if key != "executor"
    }
    assert {"prices_yahoo", "tweets_x"} < set(resources)
    written = b"".join([*(path.read_bytes() for path in files), repr([resources, lived.messages]).encode()])
    assert SECRET.encode() not in written
    assert FakeX.TOKEN.encode() not in written

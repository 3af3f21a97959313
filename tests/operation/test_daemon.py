"""Dagster's own daemon, with the clock of all its processes set to a morning next week."""

import sys
import time
from datetime import date, timedelta

import polars as pl

from eventcast.assets import demo
from eventcast.assets.study import Study
from tests.operation.services import finished_runs, serving
from tests.studies import TinyStudy

# The clock goes forward, never back: gRPC sets its deadlines by Python's clock, and keeps them by the system's.
SITECUSTOMIZE = "import time, time_machine\ntime_machine.travel(time.time() + {}).start()\n"


def daemon(study, folder, instant):
    (folder / "sitecustomize.py").write_text(SITECUSTOMIZE.format(instant.timestamp() - time.time()))
    command = [sys.executable, "-m", "dagster._daemon", "run", "--workspace", "workspace.yaml"]
    home = str(study.folder / ".dagster")
    return serving(
        command, folder / "daemon.log", PYTHONPATH=str(folder), EVENTCAST_STUDY=str(study.folder), DAGSTER_HOME=home
    )


def test_the_daemon_fires_the_inbox_sensor_and_the_morning_schedule(tmp_path):
    today = date.today()
    start = today - timedelta(90)
    market = demo.generate(start, today + timedelta(7))
    study = TinyStudy.make(tmp_path / "study", market, start=start, end=None, test_from=today - timedelta(20))
    study.set(headlines=[{"path": "headlines.csv"}, {"path": "inbox"}], tweets=None)
    inbox, day = study.folder / "inbox", market.prices["date"].max()
    cutoff = Study.open(study.folder).calendar.times(day)["cutoff"]
    inbox.mkdir()
    study.run()

    pl.DataFrame({"published": [cutoff - timedelta(hours=2)], "headline": "Norvane wins a prize"}).write_csv(
        inbox / "news.csv"
    )
    with daemon(study, tmp_path, cutoff - timedelta(hours=1)):
        [sensed] = finished_runs(study, "Update", 1)
    assert (sensed.is_success, sensed.tags["dagster/sensor_name"]) == (True, "inbox")
    assert study.sql("SELECT session FROM headlines WHERE text = 'Norvane wins a prize'").item() == day
    assert study.sql("FROM ledger").is_empty()

    with daemon(study, tmp_path, cutoff + timedelta(minutes=1)):
        _, scheduled = finished_runs(study, "Update", 2)
    assert (scheduled.is_success, scheduled.tags["dagster/schedule_name"]) == (True, "morning")
    assert study.sql("SELECT session FROM ledger")["session"].to_list() == [day] * 4

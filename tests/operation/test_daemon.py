"""Dagster's own daemon on the morning of Wednesday 7 November 2012."""

import sys
import time
from datetime import UTC, date, datetime, timedelta

import time_machine

from eventcast.assets import demo
from tests.operation.services import finished_runs, serving
from tests.studies import TinyStudy

START, DAY, CUTOFF = date(2012, 9, 4), date(2012, 11, 7), datetime(2012, 11, 7, 14, tzinfo=UTC)

# Sets Dagster's clock and ours in each of the daemon's processes. gRPC hangs if Python's own is moved.
SITECUSTOMIZE = """
import datetime, time
from dagster import _time
from eventcast.assets import calendar

_time._mockable_get_current_timestamp = stamp = lambda: time.time() + {shift}
_time._mockable_get_current_datetime = calendar.now = lambda: datetime.datetime.fromtimestamp(stamp(), datetime.UTC)
"""


def daemon(study, folder, instant):
    (folder / "sitecustomize.py").write_text(SITECUSTOMIZE.format(shift=instant.timestamp() - time.time()))
    command = [sys.executable, "-m", "dagster._daemon", "run", "--workspace", "workspace.yaml"]
    home = str(study.folder / ".dagster")
    return serving(
        command, folder / "daemon.log", PYTHONPATH=str(folder), EVENTCAST_STUDY=str(study.folder), DAGSTER_HOME=home
    )


def test_the_daemon_fires_the_inbox_sensor_and_the_morning_schedule(tmp_path):
    study = TinyStudy.make(tmp_path / "study", demo.generate(START, DAY), start=START, test_from=date(2012, 11, 1))
    study.set(end=None, headlines=[{"path": "headlines.csv"}, {"path": "inbox"}], tweets=None)
    (study.folder / "inbox").mkdir()
    with time_machine.travel(CUTOFF - timedelta(hours=2)):
        study.run()

    (study.folder / "inbox/news.csv").write_text("published,headline\n2012-11-07T12:30:00Z,Norvane wins a prize\n")
    with daemon(study, tmp_path, CUTOFF - timedelta(hours=1)):
        [sensed] = finished_runs(study, "Update", 1)
    assert (sensed.is_success, sensed.tags["dagster/sensor_name"]) == (True, "inbox")
    assert study.sql("SELECT session FROM headlines WHERE text = 'Norvane wins a prize'").item() == DAY
    assert study.sql("FROM ledger").is_empty()

    with daemon(study, tmp_path, CUTOFF + timedelta(minutes=1)):
        _, scheduled = finished_runs(study, "Update", 2)
    assert (scheduled.is_success, scheduled.tags["dagster/schedule_name"]) == (True, "morning")
    assert study.sql("SELECT session FROM ledger")["session"].to_list() == [DAY] * 4

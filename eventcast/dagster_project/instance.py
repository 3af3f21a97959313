"""A study's Dagster instance: where its records are kept and how its runs take turns."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import psutil
import yaml
from dagster import DagsterEventType, DagsterInstance, DagsterRun, DefaultRunLauncher
from dagster._core.launcher import CheckRunHealthResult, WorkerStatus
from dagster._core.storage.runs import SqliteRunStorage
from dagster._core.storage.schedules import SqliteScheduleStorage
from dagster._serdes import ConfigurableClassData
from filelock import FileLock

from eventcast.assets.atomic import replacing
from eventcast.dagster_project.downloads import ReportDownloads
from eventcast.dagster_project.event_log import SqliteEventLog
from eventcast.errors import EventcastError

CLOCK_SLACK = 60  # seconds by which a process's start, counted from boot, may disagree with the clock


def open_instance(home: Path, postgres: str | None) -> DagsterInstance:
    configure(home, postgres)
    return DagsterInstance.from_config(str(home.resolve()))


def configure(home: Path, postgres: str | None) -> None:
    """Makes `home` fit to be `DAGSTER_HOME`, for this process and those that it starts."""
    os.environ.setdefault("DAGSTER_EVENT_BATCH_SIZE", "2000")  # unset, Dagster stores events one by one
    home = home.resolve()
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / "configure.lock"):
        config = {
            **(_postgres_storage(postgres) if postgres else _sqlite_storage(home / "records")),
            "telemetry": {"enabled": False},
            "concurrency": {"runs": {"max_concurrent_runs": 1}},  # the warehouse takes one writer
            "nux": {"enabled": False},
            "compute_logs": _plugin(ReportDownloads, base_dir=str(home.parent / "reports")),
            "run_launcher": _plugin(WatchedRunLauncher),
            "run_monitoring": {
                "enabled": True,
                "poll_interval_seconds": 15,
                "free_slots_after_run_end_seconds": 30,
            },
        }
        text = "# Written by eventcast from eventcast.toml. Changes here are lost.\n" + yaml.safe_dump(config)
        path = home / "dagster.yaml"
        if not path.exists() or path.read_text() != text:
            with replacing(path) as draft:
                draft.write_text(text)


def _sqlite_storage(records: Path) -> dict[str, Any]:
    if not records.exists():
        # Dagster never finishes a database that a crash cut short, so they appear whole or not at all.
        draft = records.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        SqliteRunStorage.from_local(str(draft))
        SqliteScheduleStorage.from_local(str(draft))
        SqliteEventLog(str(draft)).dispose()
        draft.rename(records)
    return _storage(SqliteRunStorage, SqliteEventLog, SqliteScheduleStorage, base_dir=str(records))


def _postgres_storage(url: str) -> dict[str, Any]:
    if not find_spec("dagster_postgres"):
        raise EventcastError("postgres is set: install its driver with `pip install 'eventcast[postgres]'`")
    from dagster_postgres import PostgresRunStorage, PostgresScheduleStorage

    from eventcast.dagster_project.postgres import PostgresEventLog, prepare

    return _storage(PostgresRunStorage, PostgresEventLog, PostgresScheduleStorage, postgres_url=prepare(url))


def _storage(runs: type, events: type, schedules: type, **config: str) -> dict[str, Any]:
    return {
        "run_storage": _plugin(runs, **config),
        "event_log_storage": _plugin(events, **config),
        "schedule_storage": _plugin(schedules, **config),
    }


def _plugin(kind: type, **config: str) -> dict[str, Any]:
    return {"module": kind.__module__, "class": kind.__name__, "config": config}


class WatchedRunLauncher(DefaultRunLauncher):
    """Tells run monitoring when a run's process is gone. By default such a run blocks the queue for ever."""

    supports_check_run_worker_health = True

    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData, config_value: Any) -> "WatchedRunLauncher":
        return cls(inst_data)

    def check_run_worker_health(self, run: DagsterRun) -> CheckRunHealthResult:
        starts = self._instance.all_logs(run.run_id, of_type=DagsterEventType.RUN_START)
        if any(_is_alive(start.get_dagster_event().pid, start.timestamp) for start in starts):
            return CheckRunHealthResult(WorkerStatus.RUNNING)
        return CheckRunHealthResult(WorkerStatus.NOT_FOUND, "The run's process has died.")


def _is_alive(pid: int | None, since: float) -> bool:
    """A younger process with the same number, as after a reboot, is another one."""
    try:
        process = psutil.Process(pid)
        return process.status() != psutil.STATUS_ZOMBIE and process.create_time() < since + CLOCK_SLACK
    except psutil.NoSuchProcess:
        return False

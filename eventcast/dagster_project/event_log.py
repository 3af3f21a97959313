"""An event log for Dagster that records a backfill's thousands of events in a few statements.

Dagster's own SQLite log builds an engine for each event and writes most of them to two files.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import groupby
from typing import Any

import sqlalchemy as db
from dagster import DagsterEventType, EventLogEntry
from dagster._core.event_api import EventHandlerFn
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage, SqlEventLogStorage
from dagster._core.storage.event_log.polling_event_watcher import SqlPollingEventWatcher
from dagster._core.storage.event_log.schema import SqlEventLogStorageTable as EVENTS
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS, create_db_conn_string
from dagster._serdes import ConfigurableClassData

ONE_PER_PARTITION = {DagsterEventType.ASSET_MATERIALIZATION_PLANNED, DagsterEventType.ASSET_MATERIALIZATION}


class BatchedWrites(SqlEventLogStorage):
    """Stores the events of one asset's partitions in one transaction."""

    def store_event_batch(self, events: Sequence[EventLogEntry]) -> None:
        for (kind, _), alike in groupby(events, _kind_and_asset):
            if kind in ONE_PER_PARTITION:
                self._store_partitions(list(alike))
            else:
                super().store_event_batch(list(alike))

    def _store_partitions(self, events: list[EventLogEntry]) -> None:
        rows = [self._event_to_row(event) for event in events]
        with self.index_transaction() as connection:
            ids = sorted(connection.scalars(EVENTS.insert().returning(EVENTS.c.id), rows))
            self._store_asset_event_tags(connection, events, ids)
            self._store_asset_event(connection, events[-1], ids[-1])  # an asset keeps only its latest


def _kind_and_asset(event: EventLogEntry) -> tuple[DagsterEventType, object]:
    return event.get_dagster_event().event_type, event.get_dagster_event().asset_key


class SqliteEventLog(BatchedWrites, ConsolidatedSqliteEventLogStorage):
    """One file for all runs, through connections that stay open."""

    def __init__(self, base_dir: str, inst_data: ConfigurableClassData | None = None) -> None:
        self._engine = db.create_engine(
            create_db_conn_string(base_dir, "event_log"),
            connect_args={"timeout": SQLITE_BUSY_TIMEOUT_SECONDS},
            max_overflow=-1,
        )
        db.event.listen(self._engine, "connect", _sync_at_checkpoints)
        # Dagster watches the file for changes, but an open connection writes to the log beside it.
        self._watcher = SqlPollingEventWatcher(self)
        super().__init__(base_dir, inst_data)

    def _connect(self) -> AbstractContextManager[db.Connection]:  # type: ignore[override]
        return self._engine.begin()

    def has_table(self, table_name: str) -> bool:
        return db.inspect(self._engine).has_table(table_name)

    def watch(self, run_id: str, cursor: str | None, callback: EventHandlerFn) -> None:
        self._watcher.watch_run(run_id, cursor, callback)

    def end_watch(self, run_id: str, handler: EventHandlerFn) -> None:
        self._watcher.unwatch_run(run_id, handler)

    def dispose(self) -> None:
        self._watcher.close()
        self._engine.dispose()


def _sync_at_checkpoints(connection: Any, _: object) -> None:
    """With a write-ahead log, a power cut can then lose the latest events but not damage the file."""
    connection.execute("PRAGMA synchronous = NORMAL")

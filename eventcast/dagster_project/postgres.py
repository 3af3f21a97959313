"""Dagster's records in Postgres. Needs the `postgres` extra."""

import os
from collections.abc import Mapping
from typing import Any, Self

import sqlalchemy as db
from dagster._core.storage.event_log.schema import SqlEventLogStorageMetadata
from dagster._core.storage.runs.schema import RunStorageSqlMetadata
from dagster._core.storage.schedules.schema import ScheduleStorageSqlMetadata
from dagster._core.storage.sql import stamp_alembic_rev
from dagster._serdes import ConfigurableClassData
from dagster_postgres import PostgresEventLogStorage, PostgresRunStorage, PostgresScheduleStorage, run_storage
from dagster_postgres.utils import pg_alembic_config

from eventcast.dagster_project.event_log import BatchedWrites
from eventcast.errors import EventcastError

CREATION_LOCK = 0xE7CA57


class PostgresEventLog(BatchedWrites, PostgresEventLogStorage):
    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData | None, config_value: Mapping[str, Any]) -> Self:
        return cls(inst_data=inst_data, **config_value)


def prepare(setting: str) -> str:
    """Makes Dagster's tables, and returns the URL with its password moved to the environment."""
    try:
        url = db.make_url(setting).set(drivername="postgresql+psycopg2")
    except (db.exc.ArgumentError, ValueError):
        raise EventcastError("postgres: give a URL such as postgresql://user@host/database") from None
    if password := url.password or url.query.get("password"):
        os.environ["PGPASSWORD"] = str(password)
    address = url._replace(password=None).difference_update_query(["password"]).render_as_string()
    try:
        created = _create_tables(address)
    except db.exc.DBAPIError as error:
        reason = str(error.orig).splitlines()[0]
        raise EventcastError(f"postgres: {reason}. Check the server and the URL.") from None
    if created:
        _mark_migrated(address)
    return address


def _create_tables(address: str) -> bool:
    """All or none. Dagster commits them one by one, and never finishes a set that a crash cut short."""
    engine = db.create_engine(address, poolclass=db.NullPool, connect_args={"connect_timeout": 10})
    with engine.begin() as connection:
        connection.execute(db.select(db.func.pg_advisory_xact_lock(CREATION_LOCK)))
        if db.inspect(connection).has_table("runs"):
            return False
        for tables in (RunStorageSqlMetadata, SqlEventLogStorageMetadata, ScheduleStorageSqlMetadata):
            tables.create_all(connection)
        stamp_alembic_rev(pg_alembic_config(run_storage.__file__), connection)
        return True


def _mark_migrated(address: str) -> None:
    """Tells Dagster that the new tables hold no old records, so that it uses its faster queries."""
    for storage in (PostgresRunStorage(address), PostgresScheduleStorage(address)):
        storage.migrate()
        storage.optimize()
    events = PostgresEventLog(address)
    events.reindex_events()
    events.reindex_assets()

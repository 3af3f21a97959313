"""The study's DuckDB file. Connections are brief, because any reader blocks a writer and the reverse."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_random

from eventcast.assets.atomic import replacing
from eventcast.errors import EventcastError

if TYPE_CHECKING:
    import polars as pl

Connection = duckdb.DuckDBPyConnection

# Step i takes a warehouse from version i to i + 1. A released step is never edited.
MIGRATIONS = [Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")]
LOCK_WAIT_SECONDS = 30.0
CONNECTION_SETTINGS = """
SET TimeZone = 'UTC';
SET memory_limit = '1GB';
SET enable_progress_bar = false;
SET disabled_compression_methods = 'alp,alprd';  -- they save a sixth of a vector's bytes, and double its time
"""

_kept: dict[Path, list[Connection]] = {}  # see `Warehouse.kept_open`


@dataclass(frozen=True)
class Warehouse:
    path: Path

    @classmethod
    def of(cls, study: Path) -> "Warehouse":
        return cls(study / "warehouse.duckdb")

    def read(self, query: str, **parameters: Any) -> "pl.DataFrame":
        with self.reading() as connection:
            return connection.sql(query, params=parameters or None).pl()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        if not self.path.exists():
            raise EventcastError(f"{self.path} does not exist yet. Make it with `eventcast run`.")
        with self._connect(read_only=True) as connection:
            if _kept.get(self.path) == []:
                _kept[self.path].append(duckdb.connect(self.path, read_only=True))
            if self._version(connection) == len(MIGRATIONS):
                yield connection
                return
        with self.transaction():
            pass
        with self.reading() as connection:
            yield connection

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """All of the block's writes, or none. Creates and migrates the warehouse as needed."""
        if not self.path.exists():
            self._create()
        self._let_go()
        with self._connect(read_only=False) as connection:
            connection.begin()
            version = self._version(connection)
            for step in MIGRATIONS[version:]:
                connection.execute(step)
                connection.execute("UPDATE schema_version SET version = version + 1")
            yield connection
            connection.commit()

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """For the study's one writer: reads between its writes share a loaded file, which makes them far cheaper."""
        if self.path in _kept:
            yield
            return
        _kept[self.path] = []
        try:
            yield
        finally:
            self._let_go()
            del _kept[self.path]

    def _let_go(self) -> None:
        while _kept.get(self.path):
            _kept[self.path].pop().close()

    def copy_to(self, other: "Warehouse") -> None:
        with self.transaction():  # closing a writer folds the write-ahead log into the file
            pass
        with replacing(other.path) as draft:
            shutil.copyfile(self.path, draft)

    def _create(self) -> None:
        # DuckDB cannot reopen a file whose first write was cut short, so it appears only when whole.
        with replacing(self.path) as draft, Warehouse(draft)._connect(read_only=False) as connection:
            connection.execute("CREATE TABLE schema_version AS SELECT 0 AS version; CHECKPOINT")

    def _version(self, connection: Connection) -> int:
        [(version,)] = connection.execute("SELECT version FROM schema_version").fetchall()
        if version > len(MIGRATIONS):
            raise EventcastError(
                f"{self.path} has schema version {version}, and this eventcast knows {len(MIGRATIONS)}. "
                "Upgrade eventcast."
            )
        return version

    @contextmanager
    def _connect(self, read_only: bool) -> Iterator[Connection]:
        patiently = Retrying(
            retry=retry_if_exception(_is_lock),
            stop=stop_after_delay(LOCK_WAIT_SECONDS),
            wait=wait_random(0.02, 0.1),
            reraise=True,
        )
        try:
            with closing(patiently(duckdb.connect, self.path, read_only=read_only)) as connection:
                connection.execute(CONNECTION_SETTINGS)
                yield connection
        except (duckdb.OperationalError, duckdb.FatalException) as error:
            if _is_lock(error):
                raise EventcastError(
                    f"Another program, perhaps a notebook, has held {self.path} open for "
                    f"{LOCK_WAIT_SECONDS:.0f} seconds. Close its connection and try again."
                ) from error
            raise EventcastError(f"{self.path}: {error}") from error


def insert(connection: Connection, table: str, rows: "pl.DataFrame", replace: bool = False) -> None:
    connection.register("new_rows", rows.to_arrow())
    connection.execute(f"INSERT {'OR REPLACE' * replace} INTO {table} BY NAME FROM new_rows")
    connection.unregister("new_rows")


def _is_lock(error: BaseException) -> bool:
    held = ("set lock", "used by another process", "different configuration")
    return isinstance(error, duckdb.Error) and any(words in str(error) for words in held)

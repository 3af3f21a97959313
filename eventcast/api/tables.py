"""Reading the warehouse. Nothing here loads a model, so a query answers at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import duckdb

from eventcast.api import Folder, as_list, as_path
from eventcast.assets.atomic import replacing
from eventcast.assets.warehouse import Warehouse
from eventcast.errors import EventcastError

if TYPE_CHECKING:
    import polars as pl

TABLES = (
    "headlines", "mentions", "tweets", "rejected_rows", "events", "event_embeddings", "daily_tensors", "prices",
    "returns", "forecasts", "controls", "explanations", "trades", "verdicts", "trials", "ledger",
)  # fmt: skip
FORMATS = ("parquet", "csv")


def sql(query: str, study: Folder = ".") -> "pl.DataFrame":
    """The result of a read-only query."""
    with queried(query, study) as rows:
        return rows.pl()


def table(name: str, study: Folder = ".") -> "pl.DataFrame":
    """One of the study's tables."""
    return sql(_whole(name), study)


def export(
    out: Folder | None = None,
    format: Literal["parquet", "csv"] = "parquet",
    tables: str | Sequence[str] = TABLES,
    study: Folder = ".",
) -> list[Path]:
    """Write tables to the folder `out`, by default the study's `export`. CSV is safe to open in a spreadsheet."""
    if format not in FORMATS:
        raise EventcastError(f"There is no format {format!r}. The formats are {' and '.join(FORMATS)}.")
    folder = as_path(out or Path(study, "export"))
    if folder.is_file():
        raise EventcastError(f"{folder} is a file. Name a folder, which gets a file for each table.")
    queries = {folder / f"{name}.{format}": _whole(name) for name in as_list(tables)}
    for path, query in queries.items():
        with queried(query, study) as rows, replacing(path) as draft:
            if format == "csv":
                for_spreadsheets(rows).write_csv(str(draft))
            else:
                rows.write_parquet(str(draft))
    return list(queries)


@contextmanager
def queried(query: str, study: Folder) -> Iterator[duckdb.DuckDBPyRelation]:
    with Warehouse.of(as_path(study)).reading() as connection:
        try:
            yield connection.sql(_reading_only(connection, query))
        except duckdb.Error as error:
            raise EventcastError(" ".join(str(error).split("\n\n")[0].split())) from error


def for_spreadsheets(rows: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    columns = []
    for place, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), 1):
        cell = rf"regexp_replace(#{place}, '^(\s*[=+@-]|[\t\r])', '''\1')" if kind == "VARCHAR" else f"#{place}"
        columns.append(duckdb.SQLExpression(cell).alias(name))
    return rows.select(*columns)


def _reading_only(connection: duckdb.DuckDBPyConnection, query: str) -> str:
    """The connection cannot change a table, but a statement such as COPY could still overwrite a file."""
    match [statement.type for statement in connection.extract_statements(query)]:
        case [duckdb.StatementType.SELECT | duckdb.StatementType.EXPLAIN]:
            return query
        case [duckdb.StatementType.MULTI]:  # any statement with a PIVOT in it; only a query can stand in brackets
            return f"FROM ({query.rstrip().rstrip(';')}\n)"
    raise EventcastError("The warehouse is read-only here: give one query that only reads.")


def _whole(name: str) -> str:
    if name not in TABLES:
        raise EventcastError(f"There is no table {name!r}. The tables are {', '.join(TABLES)}.")
    return f"FROM {name}"

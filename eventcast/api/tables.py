"""Reading the warehouse. Nothing here loads a model, so a query answers at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import duckdb

from eventcast.api import Folder
from eventcast.assets.atomic import replacing
from eventcast.assets.warehouse import Warehouse
from eventcast.errors import EventcastError

if TYPE_CHECKING:
    import polars as pl

TABLES = (
    "headlines", "mentions", "tweets", "rejected_rows", "events", "event_embeddings", "daily_tensors", "prices",
    "returns", "forecasts", "controls", "explanations", "trades", "verdicts", "trials", "ledger",
)  # fmt: skip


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
    tables: Sequence[str] = TABLES,
    study: Folder = ".",
) -> list[Path]:
    """Write tables to the folder `out`, by default the study's `export`. CSV is safe to open in a spreadsheet."""
    paths = {name: Path(out or Path(study, "export"), f"{name}.{format}") for name in tables}
    for name, path in paths.items():
        with queried(_whole(name), study) as rows, replacing(path) as draft:
            if format == "csv":
                for_spreadsheets(rows).write_csv(str(draft))
            else:
                rows.write_parquet(str(draft))
    return list(paths.values())


@contextmanager
def queried(query: str, study: Folder) -> Iterator[duckdb.DuckDBPyRelation]:
    with Warehouse.of(Path(study).expanduser().resolve()).reading() as connection:
        try:
            statements = connection.extract_statements(query)
            if [each.type for each in statements] not in (
                [duckdb.StatementType.SELECT],
                [duckdb.StatementType.EXPLAIN],
            ):
                raise EventcastError("The warehouse is read-only here: give one query that only reads.")
            yield connection.sql(query)
        except duckdb.Error as error:
            raise EventcastError(" ".join(str(error).split("\n\n")[0].split())) from error


def for_spreadsheets(rows: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    columns = []
    for place, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), 1):
        cell = rf"regexp_replace(#{place}, '^(\s*[=+@-]|[\t\r])', '''\1')" if kind == "VARCHAR" else f"#{place}"
        columns.append(duckdb.SQLExpression(cell).alias(name))
    return rows.select(*columns)


def _whole(name: str) -> str:
    if name not in TABLES:
        raise EventcastError(f"There is no table {name!r}. The tables are {', '.join(TABLES)}.")
    return f"FROM {name}"

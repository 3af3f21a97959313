"""Reads a unit of headlines, tweets or prices. Every record comes out as a row or as a reject."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from eventcast.assets.ingest.files import prices, texts
from eventcast.assets.ingest.files.cells import by_role
from eventcast.assets.ingest.files.layout import Layout, find_layout
from eventcast.assets.ingest.files.options import Kind, ReadOptions
from eventcast.assets.ingest.files.roles import recognise
from eventcast.assets.ingest.files.table import PLACE, Body, Table, as_text, naming_damage, open_table
from eventcast.assets.ingest.files.units import find, stem
from eventcast.errors import EventcastError

__all__ = ["Batch", "Reading", "find", "read", "read_table"]


@dataclass(frozen=True)
class Batch:
    rows: pl.DataFrame  # texts.COLUMNS or prices.COLUMNS
    rejects: pl.DataFrame  # file, line, reason


@dataclass(frozen=True)
class Reading:
    kind: Kind
    columns: dict[str, str]  # the file's column for each role
    batches: Iterator[Batch]  # at least one; whatever is ambiguous is refused before the first


def read(unit: Path, kind: Kind | None, options: ReadOptions, exchange_zone: str = "America/New_York") -> Reading:
    """Reads one of the units that `find` gave. With no `kind`, the columns decide it."""
    with naming_damage(unit):
        table = open_table(unit, options, lambda row: bool(recognise(row, unit, kind, options.columns)))
    layout = find_layout(table.head, unit, kind, options)
    return Reading(layout.kind, layout.columns(), _batches(unit, table, layout, options, exchange_zone))


def read_table(path: Path) -> pl.DataFrame:
    """A small table as text, under its header's names in lower case. Blank cells are null."""
    with naming_damage(path):
        table = open_table(path, ReadOptions(), lambda cells: False)
        if not table.head:
            raise EventcastError(f"{path} is empty.")
        filled = [sum(bool(cell.strip()) for cell in cells) for cells in table.head]
        start = next((index for index, count in enumerate(filled) if count > 1), 0)  # below any title
        header = [name.strip().lower() for name in table.head[start]]
        names = {name: header.index(name) for name in header if name}
        frame = pl.concat(table.frames(Body(start + 1, 0, len(header)), list(names.values())))
    if ragged := frame.select(*PLACE).drop_nulls("reason").rows():
        file, line, reason = ragged[0]
        raise EventcastError(f"{file} line {line}: {reason}. Quote the fields that hold a separator.")
    return frame.select(as_text(frame, str(position)).alias(name) for name, position in names.items())


def _batches(unit: Path, table: Table, layout: Layout, options: ReadOptions, zone: str) -> Iterator[Batch]:
    """The last row can decide what the first one means, so all rows wait on disk until that is settled."""
    ticker = options.ticker or (stem(unit) if layout.kind == "prices" else None)
    positions = sorted({position for group in layout.groups for position in group.roles.values()})
    with TemporaryDirectory(prefix="eventcast-") as folder:
        parts: list[Path] = []
        with naming_damage(unit):
            for frame in table.frames(layout.body, positions):
                parts.append(Path(folder, f"{len(parts)}.parquet"))
                by_role(frame, layout, ticker, options).write_parquet(parts[-1], compression="uncompressed")
        whole = pl.scan_parquet(parts, glob=False)
        if layout.kind == "prices":
            convert, columns = prices.converter(whole, options, zone), prices.COLUMNS
        else:
            convert, columns = texts.converter(whole, layout.kind, options, zone), texts.COLUMNS
        for part in parts:
            rows = convert(pl.read_parquet(part, glob=False).lazy()).select(*columns, "reason").collect()
            yield Batch(
                rows.filter(pl.col("reason").is_null()).drop("reason"),
                rows.select(*PLACE).drop_nulls("reason"),
            )

"""Reads a unit of headlines, tweets or prices. Every record comes out as a row or as a reject."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from eventcast.assets.ingest.files import prices, spellings, texts
from eventcast.assets.ingest.files.layout import Group, Layout, find_layout, is_header
from eventcast.assets.ingest.files.names import PRICE_ROLES
from eventcast.assets.ingest.files.options import Kind, ReadOptions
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


def read(
    unit: Path, kind: Kind | None, options: ReadOptions, exchange_zone: str = "America/New_York"
) -> Reading:
    """Reads one of the units that `find` gave. With no `kind`, the columns decide it."""
    with naming_damage(unit):
        table = open_table(unit, options, partial(is_header, unit=unit, kind=kind, options=options))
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
    for file, line, reason in frame.select(*PLACE).drop_nulls("reason").iter_rows():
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
                parts.append(Path(folder, f"{len(parts)}.arrow"))
                _by_role(frame, layout, ticker, options).write_ipc(parts[-1], compression="lz4")
        whole = pl.scan_ipc(parts)
        if layout.kind == "prices":
            convert, columns = prices.converter(whole, options, zone), prices.COLUMNS
        else:
            convert, columns = texts.converter(whole, layout.kind, options, zone), texts.COLUMNS
        for part in parts:
            rows = convert(pl.read_ipc(part).lazy()).select(*columns, "reason").collect()
            yield Batch(
                rows.filter(pl.col("reason").is_null()).drop("reason"),
                rows.select(*PLACE).drop_nulls("reason"),
            )


def _by_role(frame: pl.DataFrame, layout: Layout, ticker: str | None, options: ReadOptions) -> pl.DataFrame:
    """One row per headline, tweet or price, with its cells under their roles and its stamp in parts."""
    frame = frame.with_columns(stamp=_stamp(frame, layout.groups[0].roles))
    frame = frame.hstack(spellings.split(frame["stamp"], options.timezone))
    groups = [_cells(frame, group, layout.kind, ticker) for group in layout.groups]
    if len(groups) == 1:
        return groups[0]
    # In a wide table an empty cell is no record, but a row with none at all is still accounted for.
    rows = pl.concat((group.with_row_index() for group in groups), how="vertical_relaxed")
    filled = pl.col("close" if layout.kind == "prices" else "text").is_not_null() & pl.col("reason").is_null()
    kept = filled | (pl.col("index").is_first_distinct() & ~filled.any().over("index"))
    return rows.filter(kept).sort("index", maintain_order=True).drop("index")


def _stamp(frame: pl.DataFrame, roles: dict[str, int]) -> pl.Expr:
    first, *rest = (str(roles[role]) for role in ("date", "time", "zone") if role in roles)
    if frame.schema[first].is_temporal() and not rest:
        return pl.col(first)
    stamp = as_text(frame, first)
    if roles.keys() >= {"date", "time"}:
        day = stamp.str.replace(r"[T ]00:00:00(\.0+)?$", "")  # as a spreadsheet or pandas writes a date
        stamp = pl.coalesce(day + " " + as_text(frame, str(roles["time"])), day)
    if "zone" in roles:
        unzoned = stamp.str.contains(r"(?i)^[^:]*:[0-9:.]+ ?([ap]m)?$")
        stamp = pl.coalesce(pl.when(unzoned).then(stamp + " " + as_text(frame, str(roles["zone"]))), stamp)
    return stamp


def _cells(frame: pl.DataFrame, group: Group, kind: Kind, ticker: str | None) -> pl.DataFrame:
    cells = {"ticker": pl.lit(group.ticker or ticker, pl.String)}
    cells |= {role: pl.lit(None, pl.Float64) for role in PRICE_ROLES if kind == "prices"}
    cells |= {role: pl.lit(None, pl.String) for role in ("id", "text") if kind != "prices"}
    for role in cells.keys() & group.roles.keys():
        name = str(group.roles[role])
        if role not in PRICE_ROLES:
            cells[role] = as_text(frame, name)
        elif frame.schema[name].is_numeric():
            cells[role] = pl.col(name).cast(pl.Float64)
        else:
            cells[role] = prices.undecorated(as_text(frame, name))
    return frame.select(*PLACE, "stamp", *spellings.PARTS, **cells)

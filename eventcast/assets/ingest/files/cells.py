"""Turns a batch of a table's columns into one row per record, with each cell under its role."""

import polars as pl

from eventcast.assets.ingest.files import prices, spellings
from eventcast.assets.ingest.files.layout import Layout
from eventcast.assets.ingest.files.names import PRICE_ROLES
from eventcast.assets.ingest.files.options import ReadOptions
from eventcast.assets.ingest.files.roles import STAMP, Group
from eventcast.assets.ingest.files.table import PLACE, as_text

ENDS_IN_CLOCK = r"(?i)^[^:]*:[0-9:.]+\s*([ap]\.?m\.?)?$"


def by_role(frame: pl.DataFrame, layout: Layout, ticker: str | None, options: ReadOptions) -> pl.DataFrame:
    """The record's place, its `stamp` whole and in parts, and its other cells."""
    frame = frame.with_columns(stamp=_stamp(frame, layout))
    frame = frame.hstack(spellings.split(frame["stamp"], options.timezone))
    groups = [_cells(frame, group, ticker) for group in layout.groups]
    if len(groups) == 1:
        return groups[0]
    # In a wide table an empty cell is no record, but a row with none at all is still accounted for.
    rows = pl.concat((group.with_row_index() for group in groups), how="vertical_relaxed")
    filled = pl.col("close" if layout.kind == "prices" else "text").is_not_null() & pl.col("reason").is_null()
    kept = filled | (pl.col("index").is_first_distinct() & ~filled.any().over("index"))
    return rows.filter(kept).sort("index", maintain_order=True).drop("index")


def _stamp(frame: pl.DataFrame, layout: Layout) -> pl.Expr:
    """The stamp, joined together where the date, the time and the zone are given apart."""
    column = {role: str(position) for role, position in layout.groups[0].roles.items()}
    first = column.get("date") or column["time"]
    dtype = frame.schema[first]
    joined, labelled = column.keys() >= STAMP, "zone" in column or layout.zone_in_header()
    if dtype.is_temporal() and not joined and (getattr(dtype, "time_zone", None) or not labelled):
        return pl.col(first)
    stamp = as_text(frame, first)
    if joined:
        day = stamp.str.replace(r"[T ]00:00:00(\.0+)?$", "")  # as a spreadsheet or pandas writes a date
        stamp = pl.coalesce(day + " " + as_text(frame, column["time"]), day)
    if labelled:
        zone = as_text(frame, column["zone"]) if "zone" in column else pl.lit(layout.zone_in_header())
        stamp = pl.coalesce(pl.when(stamp.str.contains(ENDS_IN_CLOCK)).then(stamp + " " + zone), stamp)
    return stamp


def _cells(frame: pl.DataFrame, group: Group, ticker: str | None) -> pl.DataFrame:
    roles, dtype = (PRICE_ROLES, pl.Float64) if group.kind == "prices" else (("id", "text"), pl.String)
    cells: dict[str, pl.Expr] = dict.fromkeys(roles, pl.lit(None, dtype))
    cells["ticker"] = pl.lit(group.ticker or ticker, pl.String)
    for role in cells.keys() & group.roles.keys():
        name = str(group.roles[role])
        if role not in PRICE_ROLES:
            cells[role] = as_text(frame, name)
        elif frame.schema[name].is_numeric():
            cells[role] = pl.col(name).cast(pl.Float64)
        else:
            cells[role] = prices.undecorated(as_text(frame, name))
    return frame.select(*PLACE, "stamp", *spellings.PARTS, **cells)

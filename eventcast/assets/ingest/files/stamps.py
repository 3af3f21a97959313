"""Settles, once for a whole file, what its stamps mean."""

from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from eventcast.assets.calendar import end_of_day
from eventcast.assets.ingest.files.options import ReadOptions
from eventcast.assets.ingest.files.spellings import ORDERS
from eventcast.errors import EventcastError

MIDNIGHT_SHARE = 0.05  # above the 1 in 24 of hourly stamps

_CLOCK = pl.col("clock")
_NO_ZONE = pl.col("offset").is_null() & pl.col("zone").is_null()
_DATED = pl.any_horizontal(pl.col(ORDERS).is_not_null())


@dataclass(frozen=True)
class Stamps:
    """Turns the parts that `spellings.split` found into instants and days."""

    order: str
    zone: str  # of bare dates, and of stamps that carry none
    places: list[str]  # the zones that stamps name
    midnight_is_bare: bool = False

    def _instant(self) -> pl.Expr:
        wall = pl.col(self.order).cast(pl.Datetime("us")) + pl.duration(microseconds=_CLOCK)

        def at(zone: str, where: pl.Expr) -> pl.Expr:
            local = pl.when(where).then(wall).dt.replace_time_zone(zone, ambiguous="latest", non_existent="null")
            return local.dt.convert_time_zone("UTC")

        fixed = (wall - pl.duration(microseconds="offset")).dt.replace_time_zone("UTC")
        return pl.coalesce(
            fixed, *(at(place, pl.col("zone") == place) for place in self.places), at(self.zone, _NO_ZONE)
        )

    def resolve(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        """Adds `instant`, its `day`, and whether it is at `midnight` as written or in the source's zone."""
        local = pl.col("instant").dt.convert_time_zone(self.zone).dt.replace_time_zone(None)
        rows = rows.with_columns(instant=self._instant()).with_columns(local=local)
        as_written = _CLOCK.fill_null(0) == 0
        return rows.with_columns(
            day=pl.when(as_written | _NO_ZONE).then(self.order).otherwise(pl.col("local").dt.date()),
            midnight=as_written | (pl.col("local").dt.time().cast(pl.Int64) == 0),
        )

    def known(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        """Adds `known_at` and `timed`."""
        bare = pl.col("midnight") if self.midnight_is_bare else _CLOCK.is_null()
        exported_bare = _CLOCK % 60_000_000 == 59_999_999  # as `end_of_day` writes a date
        return self.resolve(rows).with_columns(
            known_at=pl.when(bare).then(end_of_day(pl.when(bare).then("day"), self.zone)).otherwise("instant"),
            timed=~bare & ~exported_bare,
        )

    def fault(self) -> pl.Expr:
        """Why a row has no time; null if it has one."""
        shown = pl.col("stamp").cast(pl.String).str.head(60)
        relative = shown.str.contains(r"(?i)\b(ago|today|yesterday|now)\b")
        return (
            pl.when(shown.is_null())
            .then(pl.lit("no date"))
            .when(pl.col(self.order).is_not_null())
            .then(None)
            .when(relative)
            .then(pl.format("'{}' is relative to a time that the file does not give", shown))
            .otherwise(pl.format("'{}' is not a full date, or its time or zone is not understood", shown))
        )


def settle_days(rows: pl.LazyFrame, options: ReadOptions, exchange_zone: str) -> Stamps:
    places = rows.select(pl.col("zone").drop_nulls().unique()).collect()["zone"].to_list()
    return Stamps(_order(rows, options), options.timezone or exchange_zone, places)


def settle_instants(rows: pl.LazyFrame, options: ReadOptions, exchange_zone: str) -> Stamps:
    stamps = settle_days(rows, options, exchange_zone)
    clocked = stamps.resolve(rows).filter(_DATED & _CLOCK.is_not_null())
    counts = clocked.select(pl.len(), pl.col("midnight").sum(), _NO_ZONE.sum()).collect()
    total, midnights, zoneless = counts.row(0)
    bare = midnights == total or midnights > max(1, MIDNIGHT_SHARE * total)
    timed = _CLOCK > 0 if bare else _CLOCK.is_not_null()
    if zoneless and not options.timezone and (row := first_row(rows, _DATED & _NO_ZONE & timed)):
        raise EventcastError(
            f"{_place(row)} has a time and no zone. Say which zone the file's times are in, such as "
            'timezone = "America/New_York" or "UTC" (--timezone on the command line).'
        )
    return replace(stamps, midnight_is_bare=bare)


def _order(rows: pl.LazyFrame, options: ReadOptions) -> str:
    month, day, year = map(pl.col, ORDERS)
    open_to_doubt = rows.filter(month.ne_missing(day) | month.ne_missing(year))
    days = open_to_doubt.group_by(ORDERS).agg(pl.first("file", "line", "stamp")).sort("line").collect()
    if options.year_first or days.is_empty():
        return "year_first"
    _refuse_half_converted(rows, days)
    only_month, only_day = (days.filter(a.is_not_null() & b.is_null()) for a, b in ((month, day), (day, month)))
    if options.day_first is not None:
        agree, disagree = (only_day, only_month) if options.day_first else (only_month, only_day)
        if disagree.height > agree.height:
            setting = f"day_first = {str(options.day_first).lower()}"
            raise EventcastError(f"{_place(disagree.row(0, named=True))} contradicts {setting}. Change the setting.")
        return "day_first" if options.day_first else "month_first"
    if only_month.height and only_day.height:
        raise EventcastError(
            f"{_place(only_day.row(0, named=True))} is day first, but line {only_month['line'][0]}: "
            f"{only_month['stamp'][0]!r} is month first. Mend the file, or set day_first to reject one sort."
        )
    order = "day_first" if only_day.height else "month_first"
    # 13-01-15 could also be year first. Such a file spans far fewer days when it is read that way.
    span = {name: days.select(pl.col(name).max() - pl.col(name).min()).item() for name in ORDERS}
    could_be_year_first = options.year_first is None and not days["year_first"].has_nulls()
    if could_be_year_first and (days[order].has_nulls() or span["year_first"] < span[order]):
        raise EventcastError(
            f"{_place(days.row(0, named=True))} may start with the year. Set year_first = true if it does, "
            "or else day_first = true or false."
        )
    if not (only_month.height or only_day.height) and (row := first_row(days.lazy(), month != day)):
        raise EventcastError(
            f"{_place(row)} could be {row['day_first']:%d %B} or {row['month_first']:%B %d}, and no date "
            "in the file settles it. Set day_first = true or false."
        )
    return order


def _refuse_half_converted(rows: pl.LazyFrame, days: pl.DataFrame) -> None:
    """Given dates in another locale's order, a spreadsheet swaps those it can and leaves the rest as text."""
    month, day, year = map(pl.col, ORDERS)
    if first_row(days.lazy(), month.is_not_null() & day.is_not_null()):
        return
    converted = rows.filter((month == day) & (month == year)).select(day.unique().dt.day()).collect().to_series()
    if len(converted) > 5 and (converted <= 12).all():
        raise EventcastError(
            f"{_place(days.row(0, named=True))} is text, and only days 1 to 12 are dates. A spreadsheet has "
            "probably swapped their day and month. Use the file as it was before it was opened."
        )


def first_row(rows: pl.LazyFrame, where: pl.Expr) -> dict[str, Any] | None:
    return next(rows.filter(where).head(1).collect().iter_rows(named=True), None)


def _place(row: dict[str, Any]) -> str:
    return f"{row['file']} line {row['line']}: {str(row['stamp'])!r}"

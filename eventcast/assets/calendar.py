"""The one rule of time: a forecast for session D uses only what was known at D's cutoff."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, partial

import polars as pl

from eventcast.errors import EventcastError

INSTANT = pl.Datetime("us", "UTC")


def now() -> datetime:
    return datetime.now(UTC)


def end_of_day(day: pl.Expr, zone: str) -> pl.Expr:
    """When text with a date and no time was known: the last instant of that day in `zone`."""
    last = day.cast(pl.Date).dt.combine(time.max, time_unit="us")
    return last.dt.replace_time_zone(zone, ambiguous="latest").dt.convert_time_zone("UTC")


@dataclass(frozen=True)
class Calendar:
    zone: str
    days: pl.DataFrame  # session, cutoff, open, close; from before the study's start to the end of next year

    def session_of(self, known_at: pl.Expr) -> pl.Expr:
        """The session D with `known_at` in (the cutoff before D, D's cutoff]; null outside the calendar."""
        position = pl.lit(self.days["cutoff"]).search_sorted(known_at, side="left")
        inside = (position > 0) & (position < self.days.height)
        return pl.lit(self.days["session"]).gather(pl.when(inside).then(position))

    def sessions(self, first: date, last: date) -> list[date]:
        return self.days.filter(pl.col("session").is_between(first, last))["session"].to_list()

    def after(self, day: date) -> date:
        return self.days.filter(pl.col("session") > day)["session"][0]

    def before(self, day: date) -> date:
        return self.days.filter(pl.col("session") < day)["session"][-1]

    def on_or_after(self, day: date) -> date:
        return self.after(day - timedelta(1))

    def on_or_before(self, day: date) -> date:
        return self.before(day + timedelta(1))

    def current(self, instant: datetime) -> date:
        """The first session that has not closed at `instant`. No later one can be forecast yet."""
        closed = self.days.filter(pl.col("close") <= instant).height
        return self.days["session"][min(closed, self.days.height - 1)]

    def times(self, session: date) -> dict[str, datetime]:
        """The session's `cutoff`, `open` and `close`."""
        return self.days.filter(pl.col("session") == session).drop("session").row(0, named=True)


def exchange_calendar(exchange: str, cutoff: time, start: date) -> Calendar:
    return _calendar(exchange, cutoff, start, date(now().year + 1, 12, 31))


@cache
def _calendar(exchange: str, cutoff: time, start: date, horizon: date) -> Calendar:
    import exchange_calendars  # slow to import, and reading results needs no calendar

    if exchange not in exchange_calendars.get_calendar_names():
        raise EventcastError(f"There is no exchange {exchange!r}. Give its ISO code, such as XNYS, XLON or XTKS.")
    try:
        opened = partial(exchange_calendars.get_calendar, exchange, start=start - timedelta(30))
        try:
            source = opened(end=horizon)
        except ValueError:  # some exchanges' holidays are not known so far ahead
            source = opened()
    except (exchange_calendars.errors.CalendarError, ValueError, OverflowError) as error:
        raise EventcastError(f"{exchange}'s calendar cannot start on {start}: {error}") from error
    zone, schedule = str(source.tz), source.schedule
    days = pl.DataFrame({"session": schedule.index, "open": schedule["open"], "close": schedule["close"]})
    days = days.cast({"session": pl.Date, "open": INSTANT, "close": INSTANT}).with_columns(
        cutoff=pl.col("session").dt.combine(cutoff, "us").dt.replace_time_zone(zone).dt.convert_time_zone("UTC")
    )
    late = days.filter(pl.col("cutoff") >= pl.col("open"))
    if late.height:
        opens = late["open"].dt.convert_time_zone(zone)[0]
        raise EventcastError(
            f"cutoff {cutoff:%H:%M} is not before {exchange}'s open at {opens:%H:%M}, so forecasts would "
            "see the move they forecast. Set an earlier cutoff."
        )
    return Calendar(zone, days)

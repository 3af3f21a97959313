"""One partition a trading day."""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import dagster as dg
import polars as pl

from eventcast.assets.calendar import now
from eventcast.assets.study import Study


def trading_days(study: Study) -> dg.TimeWindowPartitionsDefinition:
    settings, calendar = study.settings, study.calendar
    sessions = set(calendar.days["session"])
    weekdays = sorted({_cron_weekday(session) for session in sessions})
    end = _end(study)
    days = pl.date_range(settings.start, end or max(sessions), closed="left", eager=True)
    holidays = [day for day in days if _cron_weekday(day) in weekdays and day not in sessions]
    return dg.TimeWindowPartitionsDefinition(
        start=str(settings.start),
        end=str(end) if end else None,
        # A partition exists once its window has passed. Two more make the coming session exist the night before.
        end_offset=0 if end else 2,
        fmt="%Y-%m-%d",
        cron_schedule=f"0 0 * * {','.join(map(str, weekdays))}",
        timezone=calendar.zone,
        exclusions=[datetime.combine(day, time(), ZoneInfo(calendar.zone)) for day in holidays],
    )


def _end(study: Study) -> date | None:
    """The session after the study's last, if that has closed. Until then, partitions keep coming."""
    end, calendar = study.settings.end, study.calendar
    latest_closed = calendar.before(calendar.current(now()))
    return calendar.after(end) if end and end < latest_closed else None


def _cron_weekday(day: date) -> int:
    return day.isoweekday() % 7

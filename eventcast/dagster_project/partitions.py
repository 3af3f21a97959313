"""One partition a trading day."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import dagster as dg

from eventcast.assets.calendar import now
from eventcast.assets.study import Study


def trading_days(study: Study) -> dg.TimeWindowPartitionsDefinition:
    settings, calendar = study.settings, study.calendar
    sessions = set(calendar.days["session"])
    weekdays = sorted({session.isoweekday() % 7 for session in sessions})
    is_over = settings.end is not None and settings.end < calendar.before(calendar.current(now()))
    end = calendar.after(settings.end) if settings.end and is_over else None
    span = (settings.start + timedelta(days) for days in range(((end or max(sessions)) - settings.start).days))
    holidays = [day for day in span if day.isoweekday() % 7 in weekdays and day not in sessions]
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

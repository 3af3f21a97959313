"""What runs by itself: the morning schedule, the inbox sensor and the feed poller."""

from datetime import datetime, timedelta

import dagster as dg

from eventcast.assets.asset import fingerprint
from eventcast.assets.calendar import now
from eventcast.assets.ingest.collection import collect
from eventcast.assets.ingest.importer import imported, units_of
from eventcast.assets.study import Study
from eventcast.dagster_project.notify import update_and_notify
from eventcast.errors import EventcastError

POLL_SECONDS = 300
INBOX_SECONDS = 10


def daily_definitions(study: Study) -> dg.Definitions:
    settings, folder = study.settings, study.root
    is_live = settings.end is None or settings.end >= now().date()
    status = dg.DefaultScheduleStatus.RUNNING if is_live else dg.DefaultScheduleStatus.STOPPED
    # A minute after the cutoff, so that the services have all that came before it.
    tick = datetime.combine(settings.start, settings.cutoff) + timedelta(minutes=1)

    @dg.op(description="Collect, import, and launch the runs for whatever is missing or stale.")
    def catch_up() -> None:
        # The stale range is known only once the sources are read, so a schedule cannot name it beforehand.
        if failures := update_and_notify(Study.open(folder)).failures:
            raise dg.Failure(" ".join(failures))

    @dg.job(name="update", description="The same as `eventcast run`.", executor_def=dg.in_process_executor)
    def update_job() -> None:
        catch_up()

    @dg.schedule(
        job=update_job,
        cron_schedule=f"{tick.minute} {tick.hour} * * *",
        execution_timezone=study.calendar.zone,
        default_status=status,
        description="Just after the cutoff on trading days: collect, catch up on missed days, and forecast.",
    )
    def morning(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        day, calendar = context.scheduled_execution_time.date(), Study.open(folder).calendar
        if not calendar.sessions(day, day):
            return dg.SkipReason(f"{settings.exchange} is closed on {day}.")
        return dg.RunRequest(run_key=str(day), tags={"dagster/priority": "1"})

    @dg.sensor(
        job=update_job,
        minimum_interval_seconds=INBOX_SECONDS,
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Updates the study when a file among its `path` sources arrives, changes or goes.",
    )
    def inbox(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        try:
            state = _unread_files(Study.open(folder))
        except EventcastError as error:
            return dg.SkipReason(str(error))
        previous = context.cursor
        context.update_cursor(state)
        if not state:
            return dg.SkipReason("Nothing new.")
        if state != previous:
            return dg.SkipReason("A file has changed. Waiting to see that it is whole.")
        return dg.RunRequest(run_key=state)

    @dg.sensor(
        minimum_interval_seconds=POLL_SECONDS,
        default_status=dg.DefaultSensorStatus[status.name],
        description="Polls the feeds through the day, since each holds only its latest items.",
    )
    def feeds() -> dg.SkipReason:
        return dg.SkipReason(" ".join(collect(Study.open(folder), ("headlines",))) or "Polled.")

    sensors = [inbox, feeds] if any(source.feed for source in settings.headlines) else [inbox]
    return dg.Definitions(jobs=[update_job], schedules=[morning], sensors=sensors)


def _unread_files(study: Study) -> str:
    """A fingerprint of the user's files if they differ from what a study that has run has read, else nothing."""
    stored = {
        unit: signature for unit, signature in imported(study).items() if not unit[1].startswith("collected/")
    }
    found = {(unit.kind, unit.name): unit.signature for unit in units_of(study) if not unit.live}
    return fingerprint(sorted(found.items())) if study.warehouse.path.exists() and found != stored else ""

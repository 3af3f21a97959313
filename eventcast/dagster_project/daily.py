"""What runs by itself: the morning schedule, the inbox sensor and the feed poller."""

from datetime import date, datetime, timedelta

import dagster as dg

from eventcast.assets.asset import fingerprint
from eventcast.assets.calendar import now
from eventcast.assets.ingest.importer import imported, units_of
from eventcast.assets.ingest.live.folders import COLLECTED
from eventcast.assets.ingest.live.sources import collect, live_sources
from eventcast.assets.progress import say
from eventcast.assets.study import Study
from eventcast.dagster_project.notify import update_and_notify
from eventcast.dagster_project.quiet import QUIET
from eventcast.errors import EventcastError

TRIES = (1, 11, 21)  # minutes after the cutoff; by the first, the services have all that came before it
POLL_SECONDS = 300
INBOX_SECONDS = 10


def daily_definitions(study: Study) -> dg.Definitions:
    settings, folder = study.settings, study.root
    status = "RUNNING" if settings.end is None or settings.end >= now().date() else "STOPPED"
    ticks = [datetime.combine(settings.start, settings.cutoff) + timedelta(minutes=late) for late in TRIES]

    @dg.op(description="Collect, import, and launch the runs for whatever is missing or stale.")
    def catch_up() -> None:
        # The stale range is known only once the sources are read, so a schedule cannot name it beforehand.
        try:
            failures = update_and_notify(Study.open(folder)).failures
        except EventcastError as error:
            failures = [str(error)]
        if failures:
            say(f"eventcast: {' '.join(failures)}")
            raise dg.Failure(" ".join(failures))

    @dg.job(name="Update", config=QUIET, description="The same as `eventcast run`.")
    def update_job() -> None:
        catch_up()

    @dg.schedule(
        job=update_job,
        cron_schedule=[f"{tick.minute} {tick.hour} * * *" for tick in ticks],
        execution_timezone=study.calendar.zone,
        default_status=dg.DefaultScheduleStatus[status],
        description="Just after the cutoff on trading days: collect, catch up on missed days, and forecast. "
        "The later ticks try again if a target is still missing from the ledger.",
    )
    def morning(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        day, sessions = context.scheduled_execution_time.date(), study.calendar.days["session"]
        if day not in sessions and day < sessions[-1]:  # a server can outlive the calendar that it loaded
            return dg.SkipReason(f"{settings.exchange} is closed on {day}.")
        if _is_entered(study, day):
            return dg.SkipReason(f"The ledger has {day}.")
        return dg.RunRequest(tags={"dagster/priority": "1"})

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
        default_status=dg.DefaultSensorStatus[status],
        description="Polls the feeds through the day, since each holds only its latest items.",
    )
    def feeds() -> dg.SkipReason:
        failures = collect(live_sources(Study.open(folder), "headlines"))
        return dg.SkipReason(" ".join(failures) or "Polled.")

    sensors = [inbox, feeds] if live_sources(study, "headlines") else [inbox]
    return dg.Definitions(jobs=[update_job], schedules=[morning], sensors=sensors)


def _is_entered(study: Study, day: date) -> bool:
    try:
        entered = study.warehouse.read("SELECT ticker FROM ledger WHERE session = $day", day=day)["ticker"]
    except EventcastError:  # the run makes the warehouse, or tells the webhook why it cannot
        return False
    return set(study.settings.targets) <= set(entered)


def _unread_files(study: Study) -> str:
    """A fingerprint of the user's files if they differ from what a study that has run has read, else nothing."""
    if not study.warehouse.path.exists():
        return ""
    stored = {
        (kind, name): signature
        for (kind, name), signature in imported(study).items()
        if not name.startswith(f"{COLLECTED}/")
    }
    found = {(unit.kind, unit.name): unit.signature for unit in units_of(study) if not unit.live}
    return fingerprint(sorted(found.items())) if found != stored else ""

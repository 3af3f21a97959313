"""Whether the coming session's forecast can be acted on."""

from datetime import date, datetime, timedelta

from eventcast.assets.calendar import Calendar, now
from eventcast.assets.ingest.files.options import Kind
from eventcast.assets.ingest.live.folders import folder_of, label_of, status
from eventcast.assets.study import Study

FRESH_FOR = timedelta(minutes=30)  # until the cutoff; from then on a source must have been heard since it
TEXTS: tuple[Kind, ...] = ("headlines", "tweets")


def live_session(calendar: Calendar, instant: datetime) -> date | None:
    """The session whose cutoff has passed at `instant` and which has not yet opened."""
    session = calendar.current(instant)
    times = calendar.times(session)
    return session if times["cutoff"] <= instant < times["open"] else None


def stale_targets(study: Study, calendar: Calendar, session: date) -> dict[str, str]:
    """The targets whose inputs for `session` are missing, each with the reason."""
    if silences := [why for kind in TEXTS for why in _silences(study, calendar, session, kind)]:
        return dict.fromkeys(study.settings.targets, " ".join(silences))
    previous = calendar.before(session)
    priced = study.warehouse.read("SELECT ticker FROM prices WHERE session = $day", day=previous)["ticker"]
    return {each: f"{each} has no price for {previous}." for each in study.settings.targets if each not in priced}


def _silences(study: Study, calendar: Calendar, session: date, kind: Kind) -> list[str]:
    cutoff, sources = calendar.times(session)["cutoff"], getattr(study.settings, kind)
    due = cutoff if now() >= cutoff else now() - FRESH_FOR
    recent = study.warehouse.read(
        "SELECT DISTINCT source FROM source_days WHERE kind = $kind AND session >= $day",
        kind=kind,
        day=calendar.before(session),
    )["source"]
    reasons = []
    for source in (source for source in sources if not source.path):
        folder, label = folder_of(study.root, kind, source), label_of(source)
        heard = status(folder)
        if not heard.collected_at or heard.collected_at < due:
            when = f"since {heard.collected_at:%Y-%m-%d %H:%M} UTC" if heard.collected_at else "yet"
            reasons.append(f"{label} has not been collected {when}" + (f": {heard.error}" if heard.error else "."))
        elif not recent.str.starts_with(f"{folder.relative_to(study.root).as_posix()}/").any():
            reasons.append(f"{label} answers, but has had nothing new for two sessions.")
    if sources and recent.is_empty() and not reasons:
        reasons.append(f"No {kind} have arrived for two sessions.")
    return reasons

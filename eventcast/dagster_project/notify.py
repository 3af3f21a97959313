"""An update that tells the study's webhook how it went."""

import os
from datetime import date, datetime
from typing import Any

from eventcast.assets.calendar import now
from eventcast.assets.reports.live.freshness import live_session
from eventcast.assets.reports.live.morning import morning
from eventcast.assets.study import Study
from eventcast.dagster_project.update import Update, update
from eventcast.errors import EventcastError


def update_and_notify(study: Study, first: date = date.min, last: date = date.max) -> Update:
    """Failures go to the webhook. So does the morning's forecast, even if it is only to stay out."""
    try:
        with study.lock():
            began = now()
            done = update(study, first, last)
    except Exception as error:
        _notify(study, {"event": "failure", "text": str(error)})
        raise
    undelivered = _notify(study, {"event": "failure", "text": " ".join(done.failures)}) if done.failures else []
    if (first, last) == (date.min, date.max) and _has_news(study, began):
        today = morning(study)
        undelivered += _notify(study, {"event": "forecast", "text": today.message(), **today.as_json()})
    return Update(done.assets, done.failures + undelivered)


def _has_news(study: Study, began: datetime) -> bool:
    """Between the cutoff and the open, whether the ledger has just gained entries or still has none."""
    session = live_session(study.calendar, began)
    if not study.settings.webhook_env or not session or session > (study.settings.end or date.max):
        return False
    [latest] = study.warehouse.read("SELECT max(made_at) FROM ledger WHERE session = $day", day=session).row(0)
    return latest is None or latest >= began


def _notify(study: Study, payload: dict[str, Any]) -> list[str]:
    """Returns what went wrong, if anything."""
    variable = study.settings.webhook_env
    if not variable:
        return []
    if variable not in os.environ:
        return [f"webhook_env: the environment variable {variable} is not set."]
    from eventcast.assets.reports.live.webhook import post

    try:
        post(os.environ[variable], payload)
    except EventcastError as error:
        return [str(error)]
    return []

"""An update that tells the study's webhook how it went."""

import os
from datetime import date
from typing import Any

from eventcast.assets.reports.morning import morning
from eventcast.assets.study import Study
from eventcast.dagster_project.update import Update, update
from eventcast.errors import EventcastError


def update_and_notify(study: Study, first: date = date.min, last: date = date.max) -> Update:
    """Also sends failures, and a forecast that has just entered the ledger, to the study's webhook."""
    entries = _ledger_size(study)
    try:
        done = update(study, first, last)
    except Exception as error:
        _notify(study, {"event": "failure", "text": str(error)})
        raise
    undelivered = (
        _notify(study, {"event": "failure", "text": " ".join(done.failures)}) if done.failures else []
    )
    if _ledger_size(study) > entries:
        today = morning(study)
        undelivered += _notify(study, {"event": "forecast", "text": today.headline(), **today.as_json()})
    return Update(done.runs, done.failures + undelivered)


def _ledger_size(study: Study) -> int:
    return study.warehouse.read("SELECT count(*) FROM ledger").item() if study.warehouse.path.exists() else 0


def _notify(study: Study, payload: dict[str, Any]) -> list[str]:
    """Returns what went wrong, if anything."""
    variable = study.settings.webhook_env
    if not variable:
        return []
    if variable not in os.environ:
        return [f"webhook_env: the environment variable {variable} is not set."]
    from eventcast.assets.reports.webhook import post

    try:
        post(os.environ[variable], payload)
    except EventcastError as error:
        return [str(error)]
    return []

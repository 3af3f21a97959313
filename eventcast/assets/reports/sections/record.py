"""Everything that this study has tried, and what made this report."""

import json
from collections.abc import Iterable
from importlib.metadata import distributions
from platform import python_version

import polars as pl

from eventcast.assets.reports.pages.page import Folded, Section, Text
from eventcast.assets.reports.pages.tables import Column, tabulate
from eventcast.assets.reports.sections.redaction import public_settings
from eventcast.assets.reports.wording import counted, percent
from eventcast.assets.settings import Settings
from eventcast.assets.warehouse import Warehouse

LIBRARIES = "eventcast arch dagster duckdb exchange_calendars gensim numpy polars scikit-learn scipy spacy torch"
TRIALS = [
    Column("Model", "model"),
    Column("Right", "accuracy", percent),
    Column("MCC", "mcc"),
    Column("Forecasts", "n"),
    Column("Settings that differ", "differences"),
    Column("First tried", "first_tried"),
]


def trials_section(warehouse: Warehouse) -> Section:
    trials = warehouse.read("FROM trials ORDER BY first_tried DESC, model, trial")
    if trials.is_empty():
        return Section("Trials", [])
    trials = trials.with_columns(differences=pl.Series(differences(trials["settings"].to_list())))
    warning = (
        f"This study has scored {counted(trials.height, 'trial')}, each a model with one set of settings. "
        "The best of many looks good by luck alone, so every trial raises the bar for an edge."
    )
    return Section("Trials", [Text(warning), tabulate(trials, TRIALS)])


def differences(trials: list[str | None]) -> list[str]:
    """For each trial's JSON, its values of the settings on which any two trials disagree."""
    settings = [dict(public_settings(json.loads(trial or "{}"))) for trial in trials]
    names = {name for trial in settings for name in trial}
    varied = sorted(name for name in names if len({trial[name] for trial in settings if name in trial}) > 1)
    return ["; ".join(f"{name} = {trial[name]}" for name in varied if name in trial) or "none" for trial in settings]


def record_section(settings: Settings) -> Section:
    values = public_settings(settings.model_dump(mode="json"))
    versions = [(name, found.version) for name in LIBRARIES.split() for found in distributions(name=name)]
    return Section(
        "Record",
        [_listing("Settings", values), _listing("Versions", [("python", python_version()), *versions])],
    )


def _listing(title: str, pairs: Iterable[tuple[str, str]]) -> Folded:
    rows = pl.DataFrame(list(pairs), ["name", "value"], orient="row")
    return Folded(title, [tabulate(rows, [Column("Name", "name"), Column("Value", "value")])])

"""Everything that this study has tried."""

import json

import polars as pl

from eventcast.assets.reports.pages.page import Section, Text
from eventcast.assets.reports.pages.tables import Column, tabulate
from eventcast.assets.reports.sections.redaction import public_settings
from eventcast.assets.reports.wording import counted, percent
from eventcast.assets.warehouse import Warehouse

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
    trials = trials.with_columns(differences=pl.Series(_differences(trials["settings"].to_list())))
    warning = (
        f"This study has scored {counted(trials.height, 'trial')}, each a model with one set of settings. "
        "The best of many looks good by luck alone, so every trial raises the bar for an edge."
    )
    return Section("Trials", [Text(warning), tabulate(trials, TRIALS)])


def _differences(trials: list[str | None]) -> list[str]:
    """For each trial's JSON, its values of the settings on which any two trials disagree."""
    settings = [dict(public_settings(json.loads(trial or "{}"))) for trial in trials]
    names = {name for trial in settings for name in trial}
    varied = sorted(name for name in names if len({trial[name] for trial in settings if name in trial}) > 1)
    return ["; ".join(f"{name} = {trial[name]}" for name in varied if name in trial) or "none" for trial in settings]

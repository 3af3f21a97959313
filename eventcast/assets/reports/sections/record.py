"""Everything that this study has tried, and what made this report."""

import json
import platform
from importlib.metadata import distributions

import polars as pl

from eventcast.assets.reports.page import Folded, Section, Text
from eventcast.assets.reports.redaction import public_settings
from eventcast.assets.reports.tables import table
from eventcast.assets.reports.wording import counted, percent
from eventcast.assets.settings import Settings
from eventcast.assets.warehouse import Warehouse

LIBRARIES = (
    "eventcast arch dagster duckdb exchange_calendars gensim numpy polars scikit-learn scipy spacy torch"
)


def trials_section(warehouse: Warehouse) -> Section:
    trials = warehouse.read("FROM trials ORDER BY first_tried DESC, model, trial")
    if trials.is_empty():
        return Section("Trials", [])
    rows = trials.select(
        Model="model",
        Right="accuracy",
        MCC="mcc",
        Forecasts="n",
        **{
            "Settings that differ": pl.Series(differences(trials["settings"].to_list())),
            "First tried": "first_tried",
        },
    )
    warning = (
        f"This study has scored {counted(trials.height, 'trial')}, each a model with one set of settings. "
        "The best of many looks good by luck alone, so every trial raises the bar for an edge."
    )
    return Section("Trials", [Text(warning), table(rows, {"Right": percent})])


def differences(trials: list[str | None]) -> list[str]:
    """For each trial's JSON, its values of the settings on which any two trials disagree."""
    settings = [dict(public_settings(json.loads(trial or "{}"))) for trial in trials]
    names = {name for trial in settings for name in trial}
    varied = sorted(name for name in names if len({trial[name] for trial in settings if name in trial}) > 1)
    return [
        "; ".join(f"{name} = {trial[name]}" for name in varied if name in trial) or "none"
        for trial in settings
    ]


def record_section(settings: Settings) -> Section:
    values = list(public_settings(settings.model_dump(mode="json")))
    versions = {"python": platform.python_version()} | {
        name: found.version for name in LIBRARIES.split() for found in distributions(name=name)
    }
    return Section(
        "Record",
        [
            Folded("Settings", [table(pl.DataFrame(values, ["Setting", "Value"], orient="row"))]),
            Folded(
                "Versions",
                [table(pl.DataFrame({"Library": list(versions), "Version": list(versions.values())}))],
            ),
        ],
    )

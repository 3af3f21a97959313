"""The settings and libraries that made this report."""

from collections.abc import Iterable
from importlib.metadata import distributions
from platform import python_version

import polars as pl

from eventcast.assets.reports.pages.page import Folded, Section
from eventcast.assets.reports.pages.tables import Column, tabulate
from eventcast.assets.reports.sections.redaction import public_settings
from eventcast.assets.settings import Settings

LIBRARIES = "eventcast arch dagster duckdb exchange_calendars gensim numpy polars scikit-learn scipy spacy torch"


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

"""What a study that has run can say."""

import polars as pl

from eventcast.api import Day, Folder, as_date
from eventcast.assets.reports.live.morning import Morning, morning
from eventcast.assets.reports.summary import sentences
from eventcast.assets.settings_file import nearest
from eventcast.assets.study import Study
from eventcast.errors import EventcastError


def forecast(session: Day | None = None, study: Folder = ".") -> Morning:
    """Each target's probability and action for a session, by default the latest, with the texts behind it."""
    return morning(Study.open(study), as_date(session) if session else None)


def verdict(study: Folder = ".") -> list[str]:
    """Each model's verdict in plain words."""
    opened = Study.open(study)
    return sentences(opened.warehouse, opened.settings)


def explain(session: Day, ticker: str, model: str | None = None, study: Folder = ".") -> pl.DataFrame:
    """The texts that moved one forecast most. `effect` is the probability less what it is without that text."""
    from eventcast.assets.training.explanation import explain

    opened, day, ticker = Study.open(study), as_date(session), ticker.upper()
    model = model or opened.settings.models[0]
    made = opened.warehouse.read("FROM forecasts WHERE session = $day", day=day)
    if made.is_empty():
        raise EventcastError(f"There is no forecast for {day}. Choose a trading day from test_from on.")
    for name, known in ((model, made["model"].unique()), (ticker, made["ticker"].unique())):
        if name not in known:
            raise EventcastError(f"{name} has no forecast for {day}. {nearest(name, known)}")
    return explain(opened, model, day, [ticker])


def embed(events: pl.DataFrame, study: Folder = ".") -> pl.DataFrame:
    """`events`, which has `actor`, `action` and `object`, with a `vector` from the study's encoder."""
    from eventcast.assets.checkpoint import load
    from eventcast.assets.features.encoders import embed
    from eventcast.dagster_project.update import update

    opened = Study.open(study)
    if not opened.settings.headlines:
        raise EventcastError("The event encoder is fitted on headlines, and the study has no [[headlines]].")
    update(opened, goal="event_encoder")
    roles = events.select(pl.col("actor", "action", "object").cast(pl.String).fill_null(""))
    return events.with_columns(vector=pl.Series(embed(opened.settings.encoder, load(opened, "event_encoder"), roles)))

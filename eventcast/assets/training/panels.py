"""The warehouse's tables as the panel that models read, and its labels."""

from collections.abc import Iterable
from datetime import date

import numpy as np
import polars as pl

from eventcast.assets.features.pooling import matrix
from eventcast.assets.ingest.mentions import company_names
from eventcast.assets.study import Study
from eventcast.models.panel import LABELS, TENSORS, Examples, Input, Panel, Rows

# A stock is forecast while it has traded in so many of the latest sessions.
LISTED_WITHIN = 5

HOURS = "epoch(cutoff - known_at) / 3600 AS hours"
SEEN = "cells JOIN mentions USING (session, ticker) JOIN headlines ON headlines.id = headline_id"
QUERIES = {
    "headlines": f"SELECT day, stock, id, {HOURS}, text FROM {SEEN} ORDER BY day, stock, known_at, id",
    "events": f"""
        SELECT day, stock, headline_id AS id, {HOURS}, actor, action, object
        FROM {SEEN} JOIN events USING (headline_id) ORDER BY day, stock, known_at, events.id
    """,
    "tweets": f"""
        SELECT day, stock, id, {HOURS}, text FROM cells JOIN tweets USING (session, ticker)
        ORDER BY day, stock, known_at, id
    """,
    "tensor": """
        SELECT vector FROM cells JOIN daily_tensors USING (session, ticker) WHERE kind = '{}' ORDER BY day, stock
    """,
}


def load_panel(
    study: Study, sessions: list[date], inputs: Iterable[Input], text_from: list[date] | None = None
) -> Panel:
    """The panel of consecutive `sessions`. With `text_from`, day i gets the text of the session `text_from[i]`."""
    settings = study.settings
    past = returns_on(study, [study.calendar.before(sessions[0]), *sessions[:-1]])
    panel = Panel(settings.targets, past.astype(np.float32), names=company_names(study), market=settings.market)
    cells = _cells(study, text_from or sessions).join(study.calendar.days.select("session", "cutoff"), on="session")
    with study.warehouse.reading() as connection:
        connection.register("cells", cells.to_arrow())
        for kind in inputs:
            if kind in TENSORS:
                vectors = connection.sql(QUERIES["tensor"].format(kind)).pl()["vector"]
                panel.tensors[kind] = matrix(vectors, len(vectors[0])).reshape(*past.shape[:2], -1).copy()
            else:
                panel.texts[kind] = connection.sql(QUERIES[kind]).pl()
    return panel


def returns_on(study: Study, sessions: list[date]) -> np.ndarray:
    """(days, stocks, labels), NaN where there is no return."""
    query = "FROM returns WHERE session BETWEEN $first AND $last"
    returns = study.warehouse.read(query, first=sessions[0], last=sessions[-1])
    cells = _cells(study, sessions).join(returns, on=["session", "ticker"], how="left").sort("day", "stock")
    return cells.select(LABELS).to_numpy().reshape(len(sessions), -1, len(LABELS))


def load_examples(study: Study, sessions: list[date]) -> Examples:
    """Every cell whose label is known, in order of day."""
    moves = returns_on(study, sessions)[:, :, LABELS.index(study.settings.label)]
    day, stock = np.nonzero(~np.isnan(moves))
    return Examples(day, stock, moves[day, stock])


def listed_rows(panel: Panel, days: Iterable[int]) -> Rows:
    """The cells to forecast on `days`. Only earlier prices decide, so a stock's future cannot."""
    priced = ~np.isnan(panel.past_returns).all(axis=2)
    listed = np.zeros_like(priced)
    for day in days:
        listed[day] = priced[max(0, day - LISTED_WITHIN + 1) : day + 1].any(axis=0)
    return Rows(*np.nonzero(listed))


def rows_frame(rows: Rows, sessions: list[date], tickers: list[str]) -> pl.DataFrame:
    return pl.DataFrame({"session": pl.Series(sessions)[rows.day], "ticker": pl.Series(tickers)[rows.stock]})


def _cells(study: Study, sessions: list[date]) -> pl.DataFrame:
    days = pl.DataFrame({"session": sessions}).with_row_index("day")
    stocks = pl.DataFrame({"ticker": study.settings.targets}).with_row_index("stock")
    return days.join(stocks, how="cross").cast({"day": pl.Int64, "stock": pl.Int64})

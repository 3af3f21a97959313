"""Why a forecast was made: how far it moves when one text is taken away."""

import json
from collections.abc import Callable
from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl

from eventcast.assets.asset import Piece, of_sessions
from eventcast.assets.checkpoint import load, metadata, path_of
from eventcast.assets.features.pooling import pool, text_vectors
from eventcast.assets.study import Study
from eventcast.assets.training.panels import load_panel
from eventcast.assets.training.recipe import Recipe, fit_settings
from eventcast.errors import EventcastError
from eventcast.models.panel import LOOKBACK, Panel, Rows

SHOWN = 5
TRIED_SINGLY = 40  # more texts than this are first tried a day at a time
SEEN = """
SELECT session, ticker, id::VARCHAR AS id, text, known_at FROM (FROM headlines WHERE {0})
JOIN (SELECT headline_id AS id, ticker FROM mentions WHERE {0}) USING (id)
UNION ALL SELECT session, ticker, id, text, known_at FROM tweets WHERE {0} ORDER BY known_at, id
"""
COLUMNS = {"ticker": pl.String, "id": pl.String, "effect": pl.Float64}


class Window:
    """The month behind one session's forecasts, from which texts can be taken away."""

    def __init__(self, study: Study, model: str, session: date) -> None:
        _refuse_other_settings(study, model, session)
        self.sessions = study.calendar.sessions(study.settings.start, session)[-LOOKBACK:]
        condition = of_sessions([Piece(day) for day in self.sessions])
        self.panel = load_panel(study, self.sessions, study.inputs(model))
        self.vectors = {kind: text_vectors(study, kind, condition) for kind in self.panel.tensors}
        self.model, self.weights = Recipe.of(study, model).model(), load(study, "checkpoints", model, session)
        read = [*self.panel.texts.values(), *(texts for texts, _ in self.vectors.values())]
        ids = pl.concat([pl.Series(dtype=pl.String), *(texts["id"].cast(pl.String) for texts in read)])
        self.texts = study.warehouse.read(SEEN.format(condition)).filter(pl.col("id").is_in(ids.implode()))

    def p_up(self, ticker: str, without: list[str]) -> float:
        stock = self.panel.tickers.index(ticker)
        panel = self._without(ticker, stock, pl.col("id").cast(pl.String).is_in(without)) if without else self.panel
        return float(self.model.predict(self.weights, panel, Rows(np.array([panel.days - 1]), np.array([stock])))[0])

    def _without(self, ticker: str, stock: int, removed: pl.Expr) -> Panel:
        texts = {kind: rows.remove(removed & (pl.col("stock") == stock)) for kind, rows in self.panel.texts.items()}
        tensors = {kind: tensor.copy() for kind, tensor in self.panel.tensors.items()}
        for kind, (rows, vectors) in self.vectors.items():
            kept = rows.with_row_index().filter(pl.col("ticker") == ticker).remove(removed)
            days = pl.Series(self.sessions).search_sorted(kept["session"]).to_numpy()
            tensors[kind][:, stock] = pool(kind, vectors[kept["index"]], np.bincount(days, minlength=self.panel.days))
        return replace(self.panel, texts=texts, tensors=tensors)


def explain(study: Study, model: str, session: date, tickers: list[str]) -> pl.DataFrame:
    """Rows of the `explanations` table: each ticker's most telling texts, strongest first."""
    window, found = Window(study, model, session), []
    for ticker in tickers:
        days = window.texts.filter(ticker=ticker).group_by("session", maintain_order=True).agg("id")["id"].to_list()
        whole = window.p_up(ticker, [])
        effects = _strongest(days, lambda ids: whole - window.p_up(ticker, ids))  # noqa: B023
        found += [(ticker, text, effect) for text, effect in effects]
    return (
        pl.DataFrame(found, COLUMNS, orient="row")
        .join(window.texts, on=["ticker", "id"], maintain_order="left")
        .select("ticker", "text", "known_at", "effect", session=session, model=pl.lit(model))
    )


def _refuse_other_settings(study: Study, model: str, session: date) -> None:
    if metadata(path_of(study, "checkpoints", model, session))["settings"] != json.dumps(fit_settings(study)):
        raise EventcastError("The settings have changed since this forecast was made. Update it with `eventcast run`.")


def _strongest(days: list[list[str]], effect: Callable[[list[str]], float]) -> list[tuple[str, float]]:
    """Narrows the groups of texts that matter most down to single texts, with each one's exact effect."""
    groups = days if sum(map(len, days)) > TRIED_SINGLY else [[text] for day in days for text in day]
    while True:
        effects = [(group, effect(group)) for group in groups]
        best = sorted((each for each in effects if abs(each[1]) > 1e-7), key=lambda each: -abs(each[1]))[:SHOWN]
        if all(len(group) == 1 for group, _ in best):
            return [(group[0], size) for group, size in best]
        groups = [part.tolist() for group, _ in best for part in np.array_split(group, min(len(group), 4))]

"""Why a forecast was made: how far it moves when one text is taken away."""

import json
from dataclasses import replace
from datetime import date
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from eventcast.assets.asset import Piece, of_sessions
from eventcast.assets.checkpoint import load, metadata, path_of
from eventcast.assets.features.pooling import text_vectors
from eventcast.assets.study import Study
from eventcast.assets.training.panels import load_panel
from eventcast.assets.training.recipe import Recipe, fit_settings
from eventcast.errors import EventcastError
from eventcast.models.panel import LOOKBACK, Panel, Rows

SHOWN = 5
TRIED_SINGLY = 40  # more texts than this are first tried a day at a time
ID = pl.col("id").cast(pl.String)  # a headline's is a number, and a tweet's a string
WORDING = """
SELECT DISTINCT id, text, known_at FROM (
    SELECT id::VARCHAR AS id, text, known_at, session FROM headlines
    UNION ALL SELECT id, text, known_at, session FROM tweets
) WHERE {} AND list_contains($ids::VARCHAR[], id)
"""
COLUMNS = {"ticker": pl.String, "id": pl.String, "effect": pl.Float64}


class Group(NamedTuple):
    """Texts of one day."""

    day: int
    ids: list[str]


class Month:
    """What a model read for one session's forecasts."""

    def __init__(self, study: Study, model: str, session: date) -> None:
        _refuse_other_settings(study, model, session)
        self.sessions = study.calendar.sessions(study.settings.start, session)[-LOOKBACK:]
        self.pieces = [Piece(day) for day in self.sessions]
        self.panel = load_panel(study, self.sessions, study.inputs(model))
        self.pooled = [text_vectors(study, kind, self.pieces) for kind in self.panel.tensors]
        self.predict = partial(Recipe.of(study, model).model().predict, load(study, "checkpoints", model, session))


class Forecast:
    """One stock's forecast for the month's last day, from which texts can be taken away."""

    def __init__(self, month: Month, ticker: str) -> None:
        self.predict, self.panel, self.stock = month.predict, month.panel, month.panel.tickers.index(ticker)
        day = pl.col("session").replace_strict(month.sessions, range(self.panel.days), return_dtype=pl.Int64)
        self.pooled = [(texts, texts.seen.filter(ticker=ticker).select(ID, "row", day=day)) for texts in month.pooled]
        self.p_up = self._p_up(self.panel)

    def days(self) -> list[Group]:
        """The texts that the model reads for this stock."""
        read = [rows.filter(stock=self.stock) for rows in self.panel.texts.values()]
        read += [seen for _, seen in self.pooled]
        if not read:
            return []
        texts = pl.concat(rows.select("day", ID) for rows in read).unique(maintain_order=True)
        return sorted(Group(*day) for day in texts.group_by("day").agg("id").rows())

    def effect(self, group: Group) -> float:
        """The forecast, less what it would be without the group."""
        that_day, removed = pl.col("day") == group.day, ID.is_in(group.ids)
        own = pl.col("stock") == self.stock
        texts = {kind: rows.remove(that_day & own & removed) for kind, rows in self.panel.texts.items()}
        tensors = {kind: tensor.copy() for kind, tensor in self.panel.tensors.items()}
        for vectors, seen in self.pooled:
            kept = seen.filter(that_day).remove(removed)["row"].to_numpy()
            tensors[vectors.kind][group.day, self.stock] = vectors.pool(kept, np.array([len(kept)]))[0]
        return self.p_up - self._p_up(replace(self.panel, texts=texts, tensors=tensors))

    def _p_up(self, panel: Panel) -> float:
        return float(self.predict(panel, Rows(np.array([panel.days - 1]), np.array([self.stock])))[0])


def explain(study: Study, model: str, session: date, tickers: list[str]) -> pl.DataFrame:
    """Rows of the `explanations` table: each ticker's most telling texts, strongest first."""
    month = Month(study, model, session)
    found = [(ticker, *text) for ticker in tickers for text in _strongest(Forecast(month, ticker))]
    effects = pl.DataFrame(found, COLUMNS, orient="row")
    wording = study.warehouse.read(WORDING.format(of_sessions(month.pieces)), ids=effects["id"].to_list())
    return effects.join(wording, "id", maintain_order="left").select(
        "ticker", "text", "known_at", "effect", session=session, model=pl.lit(model)
    )


def _refuse_other_settings(study: Study, model: str, session: date) -> None:
    if metadata(path_of(study, "checkpoints", model, session))["settings"] != json.dumps(fit_settings(study)):
        raise EventcastError("The settings have changed since this forecast was made. Update it with `eventcast run`.")


def _strongest(forecast: Forecast) -> list[tuple[str, float]]:
    """Narrows the groups of texts that matter most down to single texts, with each one's exact effect."""
    groups = forecast.days()
    if sum(len(ids) for _, ids in groups) <= TRIED_SINGLY:
        groups = _parts(groups, TRIED_SINGLY)
    while True:
        effects = [(group, forecast.effect(group)) for group in groups]
        best = sorted((each for each in effects if abs(each[1]) > 1e-7), key=lambda each: -abs(each[1]))[:SHOWN]
        if all(len(group.ids) == 1 for group, _ in best):
            return [(group.ids[0], effect) for group, effect in best]
        groups = _parts([group for group, _ in best], 4)


def _parts(groups: list[Group], most: int) -> list[Group]:
    return [Group(day, part.tolist()) for day, ids in groups for part in np.array_split(ids, min(len(ids), most))]

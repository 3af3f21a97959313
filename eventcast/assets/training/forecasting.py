"""Forecasts from a stored fit, with those of its controls."""

from datetime import date

import polars as pl

from eventcast.assets.checkpoint import load
from eventcast.assets.plan import Plan
from eventcast.assets.training.panels import listed_rows, load_panel, rows_frame
from eventcast.assets.training.recipe import Recipe
from eventcast.assets.training.walk_forward import CONTROL, donors
from eventcast.models.panel import LOOKBACK


def forecast(plan: Plan, model: str, refit: date, sessions: list[date]) -> pl.DataFrame:
    """The model's forecasts from the fit made for the session `refit`, and those of its two controls."""
    study, every, inputs = plan.study, plan.sessions, plan.study.inputs(model)
    span = every[max(0, every.index(sessions[0]) - LOOKBACK + 1) : every.index(sessions[-1]) + 1]
    panel = load_panel(study, span, inputs)
    rows = listed_rows(panel, map(span.index, sessions))
    recipe, weights = Recipe.of(study, model), load(study, "checkpoints", model, refit)
    p_shuffled = None
    if inputs:
        shuffled = load_panel(study, span, inputs, donors(span, every[: every.index(refit)], study.settings.seed))
        p_shuffled = recipe.predict(weights, shuffled, rows)
    return rows_frame(rows, span, panel.tickers).with_columns(
        model=pl.lit(model),
        fitted_through=study.calendar.before(refit),
        p_up=recipe.predict(weights, panel, rows),
        p_shuffled=p_shuffled,
        p_price_only=Recipe.of(study, CONTROL).predict(load(study, "checkpoints", CONTROL, refit), panel, rows),
    )

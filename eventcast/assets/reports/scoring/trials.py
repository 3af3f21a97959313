"""The count of what a study has tried. Each try is another chance of a false edge."""

import json
from datetime import timedelta
from typing import Any

import polars as pl

from eventcast.assets.asset import fingerprint
from eventcast.assets.calendar import now
from eventcast.assets.ingest.mentions import company_names
from eventcast.assets.plan import Plan
from eventcast.assets.reports.scoring.metrics import accuracy, hit, mcc
from eventcast.assets.settings import Settings
from eventcast.assets.training.recipe import Recipe

ALWAYS = {"start", "end", "test_from", "targets", "market", "exchange", "cutoff", "label", "seed"}
# Of [trading], these can be fitted to the test days' luck. The stake and the costs are facts about the trader.
TRADING_RULE = {"exits", "threshold"}
FITTING = {"refit_every", "dev_share", "training"}
BY_INPUT = {
    "events": {"extractor"},
    "event": {"extractor", "encoder", "ntn"},
    "word": {"ntn"},
    "tweets": {"tweet_text"},
    "tweet": {"tweet_text"},
}


def with_trials(plan: Plan, scored: pl.DataFrame) -> pl.DataFrame:
    """The `trials` table with the scored models in it. One that was tried before gets its latest score."""
    p_up, move = pl.col("p_up"), pl.col(plan.settings.label)
    scores = scored.group_by("model").agg(accuracy=accuracy(p_up, move), mcc=mcc(p_up, move), n=hit(p_up, move).count())
    settings = [json.dumps(_shaping(plan, model), sort_keys=True) for model in scores["model"]]
    latest = scores.with_columns(
        settings=pl.Series(settings, dtype=pl.String), trial=pl.Series(map(fingerprint, settings), dtype=pl.String)
    )
    trials = plan.study.warehouse.read("FROM trials").update(latest, on=["model", "trial"], how="full")
    return trials.with_columns(pl.col("first_tried").fill_null(now()))


def trading_rule(settings: Settings) -> dict[str, Any]:
    return settings.trading.model_dump(include=TRADING_RULE)


def _shaping(plan: Plan, model: str) -> dict[str, Any]:
    """What can change this model's forecasts, or which of them are traded and how."""
    study, settings, recipe = plan.study, plan.settings, Recipe.of(plan.study, model)
    keys = ALWAYS.union(FITTING, *(BY_INPUT.get(kind, ()) for kind in study.inputs(model)))
    shaping = settings.model_dump(mode="json", include=keys)
    shaping["trading"] = trading_rule(settings)
    # Other text is another try, but not the days that a study gains as it goes.
    settled = plan.sessions[-1] if settings.end and settings.end < now().date() else settings.test_from - timedelta(1)
    texts = sorted((key, text[:2]) for key, text in plan.text_days.items() if settings.start <= key[1] <= settled)
    shaping["text"] = fingerprint(texts, company_names(study))[:8]
    if recipe.code:
        shaping["code"] = fingerprint(recipe.target, recipe.code, study.inputs(model))[:8]
    return shaping

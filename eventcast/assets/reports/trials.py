"""The count of what a study has tried. Each try is another chance of a false edge."""

import json
from typing import Any

import polars as pl

from eventcast.assets.asset import fingerprint
from eventcast.assets.calendar import now
from eventcast.assets.ingest.live.folders import label_of
from eventcast.assets.ingest.mentions import company_names
from eventcast.assets.reports.metrics import accuracy, hit, mcc
from eventcast.assets.study import Study
from eventcast.assets.training.recipe import Recipe

ALWAYS = {"start", "end", "test_from", "targets", "market", "exchange", "cutoff", "label", "seed"}
FITTING = {"refit_every", "dev_share", "training"}
BY_INPUT = {
    "events": {"extractor"},
    "event": {"extractor", "encoder", "ntn"},
    "word": {"ntn"},
    "tweets": {"tweet_text"},
    "tweet": {"tweet_text"},
}


def new_trials(study: Study, scored: pl.DataFrame) -> pl.DataFrame:
    """Rows of the `trials` table for the scored models, less those tried before with the same settings."""
    p_up, move = pl.col("p_up"), pl.col(study.settings.label)
    scores = scored.group_by("model").agg(accuracy=accuracy(p_up, move), mcc=mcc(p_up, move), n=hit(p_up, move).count())
    settings = [json.dumps(_shaping(study, model), sort_keys=True) for model in scores["model"]]
    trials = scores.with_columns(
        settings=pl.Series(settings, dtype=pl.String),
        trial=pl.Series(list(map(fingerprint, settings)), dtype=pl.String),
        first_tried=now(),
    )
    return trials.join(study.warehouse.read("SELECT model, trial FROM trials"), on=["model", "trial"], how="anti")


def _shaping(study: Study, model: str) -> dict[str, Any]:
    """The settings that can change this model's forecasts."""
    settings = study.settings
    keys = ALWAYS.union(FITTING, *(BY_INPUT.get(kind, ()) for kind in study.inputs(model)))
    shaping = settings.model_dump(mode="json", include=keys) | {"names": fingerprint(company_names(study))[:8]}
    shaping["text"] = [
        f"{label_of(each)} {each.timezone or ''}".strip() for each in settings.headlines + settings.tweets
    ]
    if code := Recipe.of(study, model).code:
        shaping["code"] = fingerprint(code)[:8]
    return shaping

"""One fixed split, as the papers use, and fits of models on it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from eventcast.assets import graph
from eventcast.assets.ingest.importer import import_files
from eventcast.assets.progress import bar
from eventcast.assets.study import Study
from eventcast.assets.training.panels import load_examples, load_panel, rows_frame
from eventcast.assets.training.recipe import Recipe
from eventcast.assets.workers import Workers
from eventcast.errors import EventcastError
from eventcast.models.model import Weights
from eventcast.models.panel import Examples, Panel
from eventcast.models.training import NeuralModel

# The rows of `Protocol.forecasts` in each span.
DEV, TEST = pl.col("span") == "dev", pl.col("span") == "test"


@dataclass(frozen=True)
class Split:
    start: date
    dev_from: date
    test_from: date
    end: date

    def __str__(self) -> str:
        return f"Training from {self.start}, dev from {self.dev_from}, test from {self.test_from} to {self.end}."


@dataclass(frozen=True)
class Protocol:
    study: Study  # a variant whose vectors saw only the training days
    split: Split
    seeds: int

    @classmethod
    def of(cls, study: Study, name: str, split: Split, seeds: int, goal: str, **changes: Any) -> "Protocol":
        dates = {"start": split.start, "test_from": split.dev_from, "end": split.end}
        variant = study.variant(study.root / "reproduce" / name, label="close_to_close", **dates, **changes)
        with variant.lock():
            import_files(variant)
            graph.build(variant, "returns", goal)
        return cls(variant, split, seeds)

    @cached_property
    def sessions(self) -> list[date]:
        return self.study.calendar.sessions(self.split.start, self.split.end)

    @cached_property
    def examples(self) -> Examples:
        return load_examples(self.study, self.sessions)

    def panel(self, model: str) -> Panel:
        return load_panel(self.study, self.sessions, self.study.inputs(model))

    def forecasts(self, models: Iterable[str], fitted_on: Examples | None = None, **training: int) -> pl.DataFrame:
        """Each model's and seed's forecasts for the dev and test days, with `span` and `move`."""
        fits = self.fit(((model, self.panel(model)) for model in models), fitted_on, **training)
        return pl.concat(forecasts for _, forecasts in fits)

    def fit(
        self, panels: Iterable[tuple[str, Panel]], fitted_on: Examples | None = None, **training: int
    ) -> Iterator[tuple[Weights, pl.DataFrame]]:
        """Learns from `fitted_on`, by default every example, and forecasts all later days of the same stocks."""
        known, settings = self.examples if fitted_on is None else fitted_on, self.study.settings
        dev_day, test_day = np.searchsorted(
            np.array(self.sessions), np.array([self.split.dev_from, self.split.test_from])
        )
        train, dev = known[known.day < dev_day], known[(known.day >= dev_day) & (known.day < test_day)]
        later = self.examples[(self.examples.day >= dev_day) & np.isin(self.examples.stock, known.stock)]
        if not (len(train) and len(dev) and (later.day >= test_day).any()):
            raise EventcastError(f"The study's prices do not cover the protocol. {self.split}")
        scored = rows_frame(later, self.sessions, settings.targets).with_columns(
            move=later.move, span=np.where(later.day < test_day, "dev", "test")
        )
        runs: list[tuple[str, int]] = []

        def tasks() -> Iterator[tuple]:
            for model, panel in panels:
                recipe = replace(Recipe.of(self.study, model), settings=settings.training.model_copy(update=training))
                for seed in range(self.seeds if isinstance(recipe.model(), NeuralModel) else 1):
                    runs.append((model, seed))
                    yield replace(recipe, seed=seed), panel, train, dev, later

        fits = Workers(settings.workers, settings.scheduler).map(Recipe.fit, tasks())
        with bar("Fitting models", None) as advance:
            for run, (weights, p_up) in enumerate(fits):
                model, seed = runs[run]
                yield weights, scored.with_columns(model=pl.lit(model), seed=seed, p_up=p_up)
                advance()


def split_of(study: Study, published: Split | None, shares: tuple[int, int, int]) -> Split:
    """The paper's dates if the study spans them, else the study's own days in the paper's proportions."""
    with study.lock():
        import_files(study)
        graph.build(study, "prices")
    sessions = graph.plan_for(study).sessions
    if published and sessions[0] < published.dev_from and sessions[-1] > published.test_from:
        return replace(
            published, start=max(published.start, study.settings.start), end=min(published.end, sessions[-1])
        )
    dev, test, _ = np.cumsum(shares) * len(sessions) // sum(shares)
    return Split(study.settings.start, sessions[dev], sessions[test], sessions[-1])

"""A model with its settings, in a form that a worker on another machine can use."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from traceback import extract_tb
from types import ModuleType
from typing import Any

import numpy as np

from eventcast.assets.study import Study
from eventcast.errors import EventcastError
from eventcast.models.model import Model, Weights
from eventcast.models.panel import Examples, Panel, Rows
from eventcast.models.registry import MODELS
from eventcast.models.settings import Training


@dataclass(frozen=True)
class Recipe:
    target: str  # "module:Class", or "file.py:Class" for a user's own
    settings: Training
    seed: int
    code: bytes | None = None  # the user's file

    @classmethod
    def of(cls, study: Study, key: str) -> "Recipe":
        settings = study.settings
        if key not in settings.custom_models:
            return cls(MODELS[key].target, settings.training, settings.seed)
        target = settings.custom_models[key].path
        path = study.root / target.rpartition(":")[0]
        if not path.is_file():
            raise EventcastError(f"`custom_models.{key}`: there is no file {path}.")
        return cls(target, settings.training, settings.seed, path.read_bytes())

    def model(self) -> Model:
        origin, _, name = self.target.rpartition(":")
        if self.code is None:
            module = import_module(f"eventcast.models.{origin}")
        else:
            module = sys.modules["eventcast_custom_model"] = ModuleType("eventcast_custom_model")
            exec(compile(self.code, origin, "exec"), vars(module))
        return getattr(module, name)(self.settings, self.seed)

    def fit(self, panel: Panel, train: Examples, dev: Examples, rows: Rows) -> tuple[Weights, np.ndarray]:
        """The weights, and their forecasts for `rows`. The fit gets no day after the last dev day."""
        with self._naming_faults():
            weights = self.model().fit(panel.between(0, dev.day.max() + 1), train, dev)
        if not isinstance(weights, dict) or any(np.asarray(each).dtype.kind not in "biuf" for each in weights.values()):
            raise EventcastError(f"{self.target}: `fit` must return a dict of numeric arrays.")
        return weights, self.predict(weights, panel, rows)

    def predict(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        if not len(rows):
            return np.empty(0)
        with self._naming_faults():
            p_up = np.asarray(self.model().predict(weights, panel, rows), np.float64)
        if p_up.shape != (len(rows),) or not ((p_up >= 0) & (p_up <= 1)).all():
            raise EventcastError(f"{self.target} must give one probability from 0 to 1 for each row.")
        return p_up

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        """A fault in the user's own model is one line, with its place in their file."""
        try:
            yield
        except Exception as error:
            if self.code is None:
                raise
            own = [frame for frame in extract_tb(error.__traceback__) if self.target.startswith(f"{frame.filename}:")]
            place = f" line {own[-1].lineno}" if own else ""
            raise EventcastError(f"{self.target}{place}: {type(error).__name__}: {error}") from error


def fit_settings(study: Study) -> dict[str, Any]:
    """The settings that shape every predictor."""
    shaping = {"label", "dev_share", "targets", "market", "cutoff", "training", "seed"}
    return study.settings.model_dump(mode="json", include=shaping)

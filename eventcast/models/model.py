"""What every predictor provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from eventcast.models.panel import Examples, Panel, Rows
from eventcast.models.settings import Training

# All that a model learned, as plain arrays, so that loading a checkpoint runs no code.
Weights = dict[str, np.ndarray]


@dataclass
class Model(ABC):
    settings: Training
    seed: int

    @abstractmethod
    def fit(self, panel: Panel, train: Examples, dev: Examples) -> Weights:
        """Learn from `train`; `dev` holds the days after it. Arrays named `curve.*` are shown as loss curves."""

    @abstractmethod
    def predict(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        """The probability of a rise for each row. The panel has the same stocks as in `fit`, and other days."""

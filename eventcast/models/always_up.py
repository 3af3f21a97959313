"""The forecast that every model has to beat first."""

import numpy as np

from eventcast.models.model import Model, Weights
from eventcast.models.panel import Examples, Panel, Rows


class AlwaysUp(Model):
    def fit(self, panel: Panel, train: Examples, dev: Examples) -> Weights:
        return {}

    def predict(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        return np.ones(len(rows))

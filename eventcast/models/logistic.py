"""The predictor that is a ridge logistic regression on a few features."""

from abc import abstractmethod

import numpy as np

from eventcast.models.model import Model, Weights
from eventcast.models.panel import Examples, Panel, Rows

INVERSE_PENALTIES = (1e-4, 1e-3, 1e-2, 1e-1, 1.0)
# In standard deviations, so that one bad price cannot make a forecast certain.
FEATURE_LIMIT = 5


class LogisticModel(Model):
    """One regression for all stocks. The dev days choose its penalty."""

    @abstractmethod
    def features(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        """(rows, features), all finite. `weights` holds what `prepare` returned."""

    def prepare(self, panel: Panel, train: Examples) -> Weights:
        """Whatever the features need to learn from the training days."""
        return {}

    def fit(self, panel: Panel, train: Examples, dev: Examples) -> Weights:
        weights = self.prepare(panel, train)
        seen, held_out = (self.features(weights, panel, rows) for rows in (train, dev))
        spread = seen.std(0)
        weights |= {"mean": seen.mean(0), "scale": np.where(spread > 1e-9, spread, 1)}

        def dev_loss(candidate: Weights) -> float:
            return np.logaddexp(0, np.where(dev.up, -1, 1) * _logits(candidate, held_out)).sum()

        regressions = _regressions(_standardised(weights, seen), train.up)
        return min((weights | regression for regression in regressions), key=dev_loss)

    def predict(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        return 1 / (1 + np.exp(-_logits(weights, self.features(weights, panel, rows))))


def _regressions(features: np.ndarray, up: np.ndarray) -> list[Weights]:
    """A fit for each penalty; with one class, only its smoothed base rate."""
    from sklearn.linear_model import LogisticRegression  # slow to import, and a forecast does not need it

    if up.all() or not up.any():
        odds = (up.sum() + 1) / ((~up).sum() + 1)
        return [{"slopes": np.zeros(features.shape[1]), "intercept": np.log([odds])}]
    fits = (LogisticRegression(C=inverse, max_iter=500).fit(features, up) for inverse in INVERSE_PENALTIES)
    return [{"slopes": fit.coef_[0], "intercept": fit.intercept_} for fit in fits]


def _standardised(weights: Weights, features: np.ndarray) -> np.ndarray:
    return ((features - weights["mean"]) / weights["scale"]).clip(-FEATURE_LIMIT, FEATURE_LIMIT)


def _logits(weights: Weights, features: np.ndarray) -> np.ndarray:
    return _standardised(weights, features) @ weights["slopes"] + weights["intercept"]

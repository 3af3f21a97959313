"""AuReg, the autoregressive baseline of Wu and others (2018)."""

import numpy as np

from eventcast.models.logistic import LogisticModel
from eventcast.models.model import Weights
from eventcast.models.panel import Panel, Rows
from eventcast.models.windows import trend_windows


class AuReg(LogisticModel):
    """The next trend from the stock's own last trends."""

    def features(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        return trend_windows(panel, self.settings.window)[rows.day, rows.stock]

"""FeaCla, the baseline of Wu and others (2018) that classifies on features of prices and tweets."""

import numpy as np
import polars as pl

from eventcast.models.logistic import LogisticModel
from eventcast.models.model import Weights
from eventcast.models.panel import Panel, Rows
from eventcast.models.windows import known_returns, per_day, trailing
from eventcast.models.word_list import tone


class FeaCla(LogisticModel):
    """For each day of the window: the trend, the return, the number of tweets, their mood and its split."""

    def features(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        tweets = panel.texts["tweets"].with_columns(tone=tone(pl.col("text")))
        count, rising, falling = (
            np.log1p(per_day(panel, tweets, counted)) for counted in (pl.lit(1), pl.col("tone") > 0, pl.col("tone") < 0)
        )
        returns = known_returns(panel)
        daily = np.dstack([np.sign(returns), returns, count, rising - falling, np.minimum(rising, falling)])
        return trailing(daily, self.settings.window)[rows.day, rows.stock].reshape(len(rows), -1)

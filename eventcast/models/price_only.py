"""The control: what past prices tell without any text."""

import numpy as np

from eventcast.models.logistic import LogisticModel
from eventcast.models.model import Weights
from eventcast.models.panel import LOOKBACK, Panel, Rows
from eventcast.models.windows import known_returns, trailing


class PriceOnly(LogisticModel):
    """The last session's three returns, the last week's and the last month's, for the stock and for all."""

    def features(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        spans = [trailing(known_returns(panel), days).sum(-1) for days in (5, LOOKBACK)]
        own = np.dstack([np.nan_to_num(panel.past_returns), *spans])  # (days, stocks, 5)
        priced = np.isfinite(panel.past_returns).any(-1, keepdims=True)
        market = (own * priced).sum(1) / priced.sum(1).clip(min=1)
        return np.hstack([own[rows.day, rows.stock], market[rows.day]])

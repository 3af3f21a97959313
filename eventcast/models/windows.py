"""Each day's view of the days that lead up to it."""

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from eventcast.models.panel import LABELS, Panel


def trailing(daily: np.ndarray, length: int) -> np.ndarray:
    """A view (days, ..., length) of `daily` (days, ...): the days ending with each day, oldest first.

    Days before the first count as zero.
    """
    before = np.zeros((length - 1, *daily.shape[1:]), daily.dtype)
    return sliding_window_view(np.concatenate([before, daily]), length, axis=0)


def per_day(panel: Panel, texts: pl.DataFrame, amount: pl.Expr) -> np.ndarray:
    """(days, stocks): the sum of `amount` over each day's and stock's `texts`."""
    day, stock, amounts = (column.to_numpy() for column in texts.select("day", "stock", amount=amount))
    sums = np.zeros(panel.past_returns.shape[:2])
    np.add.at(sums, (day, stock), amounts)
    return sums


def known_returns(panel: Panel) -> np.ndarray:
    """(days, stocks): the last close-to-close return known on each day, 0 if there is none."""
    return np.nan_to_num(panel.past_returns[..., LABELS.index("close_to_close")])


def trend_windows(panel: Panel, length: int) -> np.ndarray:
    """(days, stocks, length): +1 for a rise, -1 for a fall, 0 for no move or an unknown one."""
    return trailing(np.sign(known_returns(panel)).astype(np.float32), length)

"""The test against 1,000 random traders, beside a NumPy loop over them."""

from functools import partial

import numpy as np
import polars as pl

from benchmarks.timing import compare
from eventcast.assets.reports.trading.simulation import TRADERS, random_traders


def trader_by_trader(trades: pl.DataFrame, seed: int) -> np.ndarray:
    """The same test the ordinary way. Both sides' profits are worked out once, outside the loop."""
    random = np.random.default_rng(seed)
    days, day = np.unique(trades["session"].to_numpy(), return_inverse=True)
    copied, opposed = trades["profit"].to_numpy(), trades["reversed"].to_numpy()
    totals = np.empty(TRADERS)
    for trader in range(TRADERS):
        copies = random.random(len(days)) < 0.5
        totals[trader] = np.where(copies[day], copied, opposed).sum()
    return totals


def generated_trades(days: int, stocks: int) -> pl.DataFrame:
    gross = np.random.default_rng(0).normal(0, 100, days * stocks)
    sessions = np.busday_offset("2006-10-20", np.arange(days), "forward").repeat(stocks)
    return pl.DataFrame({"session": sessions, "profit": gross - 6, "reversed": -gross - 6})


if __name__ == "__main__":
    for days, stocks in [(190, 1), (190, 16), (1800, 1), (1800, 16), (250, 500)]:
        trades = generated_trades(days, stocks)
        compare(
            f"{TRADERS:,} random traders, {days:,} days of {stocks} targets",
            partial(trader_by_trader, trades, 0),
            partial(random_traders, trades, 0),
            repeats=5,
        )

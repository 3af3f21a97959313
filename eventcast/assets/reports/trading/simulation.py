"""Lavrenko's trading simulation, as Ding and Wu use it: a fixed stake at each open, closed the same day."""

import numpy as np
import polars as pl

from eventcast.assets.settings import Trading

SESSIONS_A_YEAR = 252
BASIS_POINT = 1e-4
# The gain at which a long and a short are closed early.
TAKE_PROFIT = {"ding": (0.02, 0.01), "wu": (0.02, 0.02), "close": (np.inf, np.inf)}
THRESHOLDS = (0.5, 0.52, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9)
TRADERS = 1000
TRADE_COLUMNS = ("session", "ticker", "model", "side", "entry", "exit", "profit", "cost")


def side(p_up: pl.Expr, threshold: float) -> pl.Expr:
    """The side, long or short, that is at least `threshold` probable, else null. A tie is long."""
    p_up = p_up.fill_nan(None)
    return pl.when(p_up >= threshold).then(pl.lit("long")).when(1 - p_up >= threshold).then(pl.lit("short"))


def simulate(forecasts: pl.DataFrame, prices: pl.DataFrame, trading: Trading) -> pl.DataFrame:
    """The `trades` table. Every open in `prices` is taken to be tradable."""
    return take(offers(forecasts, prices, trading), trading.threshold).select(TRADE_COLUMNS)


def offers(forecasts: pl.DataFrame, prices: pl.DataFrame, trading: Trading) -> pl.DataFrame:
    """Each forecast that could be traded, with the exit, cost and profit of either side."""
    entry, close = pl.col("open"), pl.col("close")
    gain, drop = TAKE_PROFIT[trading.exits]
    sell_at, cover_at = entry * (1 + gain), entry * (1 - drop)
    long_exit = pl.when(pl.col("high") >= sell_at).then(sell_at).otherwise(close)
    short_exit = pl.when(pl.col("low") <= cover_at).then(cover_at).otherwise(close)
    long_cost = trading.stake * (2 * trading.commission_bps + trading.spread_bps) * BASIS_POINT
    short_cost = long_cost + trading.stake * trading.borrow_bps * BASIS_POINT / SESSIONS_A_YEAR
    outcomes = prices.filter(entry > 0, close > 0).select(
        "session",
        "ticker",
        "close",
        entry=entry,
        long_exit=long_exit,
        long_cost=long_cost,
        long_profit=trading.stake * (long_exit - entry) / entry - long_cost,
        short_exit=short_exit,
        short_cost=short_cost,
        short_profit=trading.stake * (entry - short_exit) / entry - short_cost,
    )
    return (
        forecasts.select("session", "ticker", "model", "p_up")
        .join(outcomes, on=["session", "ticker"])
        .sort("model", "session", "ticker")
    )


def take(offers: pl.DataFrame, threshold: float) -> pl.DataFrame:
    """The offers that pass `threshold`, as trades. `reversed` is the profit of the other side."""
    long = pl.when(pl.col("side") == "long")
    return (
        offers.with_columns(side=side(pl.col("p_up"), threshold))
        .drop_nulls("side")
        .with_columns(
            exit=long.then("long_exit").otherwise("short_exit"),
            cost=long.then("long_cost").otherwise("short_cost"),
            profit=long.then("long_profit").otherwise("short_profit"),
            reversed=long.then("short_profit").otherwise("long_profit"),
        )
    )


def random_traders(trades: pl.DataFrame, seed: int, traders: int = TRADERS) -> np.ndarray:
    """The total profits of traders who toss a coin each day, to copy one model's trades or reverse them all.

    With one target this is the papers' test. With several, a coin for each trade would spread a trader's
    risk as the model's is not spread, and luck would look like skill.
    """
    day = trades["session"].to_physical().rle_id().to_numpy()
    profit = trades["profit"].to_numpy()
    swing = np.bincount(day, trades["reversed"].to_numpy() - profit)
    # A random byte is eight days' coins, and a table holds what each of its 256 values does to the profit.
    eights = np.append(swing, np.zeros(-len(swing) % 8)).reshape(-1, 8)
    table = eights @ np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0)
    coins = np.random.default_rng(seed).integers(256, size=(len(table), traders), dtype=np.uint8)
    totals = np.full(traders, profit.sum())
    for swings, tosses in zip(table, coins, strict=True):
        totals += swings.take(tosses)
    return totals


def share_as_good(profit: float, random_profits: np.ndarray) -> float:
    """The randomization test's p-value. The model counts as one of the traders, so it is never 0."""
    return float(1 + np.sum(random_profits.round(6) >= round(profit, 6))) / (1 + len(random_profits))


def sweep(offers: pl.DataFrame) -> pl.DataFrame:
    """One model's trades and profit at each threshold."""

    def totals(threshold: float) -> tuple[float, int, float]:
        trades = take(offers, threshold)
        return threshold, trades.height, float(trades["profit"].sum())

    return pl.DataFrame(map(totals, THRESHOLDS), ["threshold", "trades", "profit"], orient="row")


def best_threshold(dev_offers: pl.DataFrame) -> float | None:
    """The most profitable one. That profit is no result: a model is tuned, or even fitted, on its dev days."""
    if dev_offers.is_empty():
        return None
    return sweep(dev_offers).sort("profit", descending=True, maintain_order=True)["threshold"][0]

"""What trading the forecasts would have earned, beside buying and holding."""

import polars as pl

from eventcast.assets.reports.scoring.metrics import accuracy, day_interval
from eventcast.assets.reports.scoring.moves import is_large
from eventcast.assets.reports.trading.simulation import BASIS_POINT, SESSIONS_A_YEAR

BUY_AND_HOLD = "buy and hold"


def daily_profits(offers: pl.DataFrame, trades: pl.DataFrame) -> pl.DataFrame:
    """Each model's trades, profit and cost on every session that it could have traded."""
    taken = trades.group_by("model", "session").agg(pl.col("profit", "cost").sum(), trades=pl.len())
    sessions = offers.select("model", "session").unique()
    return sessions.join(taken, on=["model", "session"], how="left").fill_null(0).sort("model", "session")


def buy_and_hold(offers: pl.DataFrame, stake: float) -> pl.DataFrame:
    """Like `daily_profits`, for a stake put on each target at its first open and kept to the end."""
    bought = pl.col("ticker").is_first_distinct()
    paid = pl.col("entry").first().over("ticker")
    gain = (pl.col("close") - pl.col("close").shift().over("ticker").fill_null(paid)) / paid
    cost = bought * pl.col("long_cost")
    return (
        offers.unique(["session", "ticker"])
        .sort("session")
        .with_columns(profit=stake * gain - cost, cost=cost, trades=bought)
        .group_by("session", maintain_order=True)
        .agg(pl.col("profit", "cost", "trades").sum())
        .select(pl.lit(BUY_AND_HOLD).alias("model"), pl.all())
    )


def max_drawdown(daily_return: pl.Expr) -> pl.Expr:
    """The worst fall from a peak, the start included. The stake is fixed, so returns add up."""
    equity = 1 + daily_return.cum_sum()
    return (equity / equity.cum_max().clip(lower_bound=1) - 1).min()


def performance(daily: pl.DataFrame, stake: float, targets: int, seed: int) -> pl.DataFrame:
    """One row per model of `daily`. The capital is one stake for each target."""
    profit, trades = pl.col("profit"), pl.col("trades").sum()
    gross = (profit + pl.col("cost")).sum()
    totals = daily.group_by("model", maintain_order=True).agg(
        trades=trades,
        gross=gross,
        net=profit.sum(),
        sharpe=pl.when(profit.std() > 0).then(profit.mean() / profit.std() * SESSIONS_A_YEAR**0.5),
        drawdown=max_drawdown(profit / (stake * targets)),
        turnover=2 * trades / targets / pl.len() * SESSIONS_A_YEAR,
        break_even_bps=pl.when(trades > 0).then(gross / (trades * stake) / BASIS_POINT),
    )
    intervals = day_interval(daily, profit, ["model"], seed).select(
        "model", net_low=pl.col("low") * pl.col("n"), net_high=pl.col("high") * pl.col("n")
    )
    return totals.join(intervals, on="model", maintain_order="left")


def ladder(scored: pl.DataFrame, trades: pl.DataFrame, stake: float) -> pl.DataFrame:
    """The same forecasts under ever more honest rules: each step's accuracy and mean profit a trade."""
    p_up, whole_day, from_open = pl.col("p_up"), pl.col("close_to_close"), pl.col("open_to_close")
    position = pl.when(p_up >= 0.5).then(stake).otherwise(-stake)
    large = scored.filter(is_large(whole_day))
    traded = trades.with_columns(open_to_close=pl.col("close") / pl.col("entry") - 1)
    steps = [
        ("Large moves only", False, large, whole_day, position * whole_day),
        ("Close to close", False, scored, whole_day, position * whole_day),
        ("Open to close", True, scored, from_open, position * from_open),
        ("Your trading rule", True, traded, from_open, pl.col("profit") + pl.col("cost")),
        ("After costs", True, traded, from_open, pl.col("profit")),
    ]
    return pl.concat(
        rows.group_by("model").agg(
            step=pl.lit(step),
            tradable=pl.lit(tradable),
            n=move.count(),
            accuracy=accuracy(p_up, move),
            always_up=(move > 0).mean(),
            profit=profit.mean(),
        )
        for step, tradable, rows, move, profit in steps
    )

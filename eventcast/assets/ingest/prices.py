"""Price rows as read to adjusted prices, and those to returns."""

import polars as pl

from eventcast.errors import EventcastError
from eventcast.models.panel import LABELS

BAR = ("open", "high", "low", "close")
# Vendors round adjusted prices anew with each dividend. A change this small is rounding, not a correction.
ROUNDING = 1e-5


def adjusted(rows: pl.DataFrame) -> pl.DataFrame:
    """One row per session and ticker, with all four prices scaled as the adjusted close is."""
    rows = rows.sort("session", "ticker", "file", "line")
    factor = pl.col("adj_close") / pl.col("close")
    bars = rows.with_columns((pl.when(pl.col(BAR) > 0).then(pl.col(BAR)) * factor.fill_null(1)).name.keep())
    _refuse_conflicts(bars)
    return bars.unique(["session", "ticker"], keep="first", maintain_order=True).select("session", "ticker", *BAR)


def returns_of(prices: pl.DataFrame, sessions: pl.Series) -> pl.DataFrame:
    """A move from the previous close needs a price on the very session before: gaps are never bridged."""
    following = pl.DataFrame({"session": sessions, "next": sessions.shift(-1)})
    previous = prices.join(following, on="session").select("ticker", session="next", previous="close")
    return prices.join(previous, on=["session", "ticker"], how="left", maintain_order="left").select(
        "session",
        "ticker",
        # Scaling leaves dust in the last digits, which would turn a flat day into a rise.
        overnight=(pl.col("open") / pl.col("previous") - 1).round(12),
        open_to_close=(pl.col("close") / pl.col("open") - 1).round(12),
        close_to_close=(pl.col("close") / pl.col("previous") - 1).round(12),
    )


def steadied(new: pl.DataFrame, stored: pl.DataFrame) -> pl.DataFrame:
    """`new`, but with the stored return where the two differ only by rounding, so a refetch refits nothing."""
    both = new.join(stored, on=["session", "ticker"], how="left", suffix="_stored", maintain_order="left")
    return both.select(
        "session",
        "ticker",
        *(
            pl.when((pl.col(label) - pl.col(f"{label}_stored")).abs() < ROUNDING)
            .then(f"{label}_stored")
            .otherwise(label)
            .alias(label)
            for label in LABELS
        ),
    )


def suspected_splits(returns: pl.DataFrame, targets: list[str]) -> list[str]:
    moves = returns.select("session", "ticker", move=pl.coalesce("overnight", "close_to_close"))
    jumps = moves.filter(pl.col("ticker").is_in(targets), ~pl.col("move").is_between(-0.48, 0.95))
    return [
        f"{ticker} moves {move:+.0%} on {session}. If that is a split, use adjusted prices."
        for session, ticker, move in jumps.sort("session").head(5).rows()
    ]


def _refuse_conflicts(bars: pl.DataFrame) -> None:
    close = pl.col("close")
    clashing = bars.filter((close.max() / close.min() > 1.001).over("session", "ticker"))
    if clashing.height:
        one, other = clashing.unique(["session", "ticker", "close"], maintain_order=True).head(2).to_dicts()
        raise EventcastError(
            f"{one['ticker']} has two different closes on {one['session']}: {one['file']} line {one['line']} "
            f"and {other['file']} line {other['line']}. Keep one history for each ticker."
        )

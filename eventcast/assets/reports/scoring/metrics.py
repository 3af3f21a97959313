"""Scores of forecasts, and intervals that treat a day, not a row, as one observation."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import polars as pl

RESAMPLES = 1000
FEWEST_BLOCKS = 3


def hit(p_up: pl.Expr, move: pl.Expr) -> pl.Expr:
    """1 for a right call, 0 for a wrong one, null without a move. An unchanged price has not risen."""
    return ((p_up >= 0.5) == (move > 0)).cast(pl.Float64)


def accuracy(p_up: pl.Expr, move: pl.Expr) -> pl.Expr:
    return hit(p_up, move).mean()


def mcc(p_up: pl.Expr, move: pl.Expr) -> pl.Expr:
    """Matthews' correlation of calls and moves; 0 when either is constant."""
    known = hit(p_up, move).is_not_null()
    called, rose = (p_up >= 0.5).filter(known), (move > 0).filter(known)
    spread = (called.mean() * (1 - called.mean()) * rose.mean() * (1 - rose.mean())).sqrt()
    covariance = (called & rose).mean() - called.mean() * rose.mean()
    return pl.when(spread == 0).then(0.0).otherwise(covariance / spread)


def day_interval(
    rows: pl.DataFrame, value: pl.Expr, by: Sequence[str] = (), seed: int = 0, alpha: float = 0.05
) -> pl.DataFrame:
    """The mean of `value` in each group, with a 1 - `alpha` interval from a block bootstrap over `session`.

    Gives `*by, n, days, mean, error, low, high`. Null values are left out, and so is a group with no others.
    A group of too few days has a null interval.

    The bootstrap gives the standard error and Student's t the tail, because a corrected `alpha` can be far
    smaller than one resample in a thousand.
    """
    from scipy.special import stdtrit  # slow to import, and accuracy and MCC need none of it

    daily = (
        rows.select(*by, "session", value=value)
        .drop_nulls("value")
        .group_by(*by, "session")
        .agg(total=pl.col("value").sum(), n=pl.len())
        .sort(*by, "session")
        .with_columns(
            day=pl.col("session").rank("dense") - 1,
            position=pl.struct(by).rle_id() if by else pl.lit(0),
        )
    )
    days = daily["day"].n_unique()
    groups = daily.group_by("position", *by, maintain_order=True).agg(
        n=pl.col("n").sum().cast(pl.Int64),
        days=pl.len().cast(pl.Int64),
        mean=pl.col("total").sum() / pl.col("n").sum(),
        blocks=(pl.col("day") // block_length(days)).n_unique(),
    )
    error = np.zeros(0)
    if days:
        group = daily["position"].to_numpy()
        surprise = np.zeros((days, groups.height))
        expected = groups["mean"].to_numpy()[group] * daily["n"].to_numpy()
        surprise[daily["day"].to_numpy(), group] = daily["total"].to_numpy() - expected
        error = (_times_drawn(days, seed) @ surprise).std(axis=0) / groups["n"].to_numpy()
    blocks = groups["blocks"].to_numpy()
    error = np.where(blocks < FEWEST_BLOCKS, np.nan, error)
    margin = pl.Series(-stdtrit(blocks - 1.0, alpha / 2) * error, nan_to_null=True)
    return groups.drop("position", "blocks").with_columns(
        error=pl.Series(error, nan_to_null=True), low=pl.col("mean") - margin, high=pl.col("mean") + margin
    )


def block_length(days: int) -> int:
    """The cube root of the days: the usual rate for a block bootstrap that estimates a variance."""
    return max(1, round(days ** (1 / 3)))


@lru_cache(maxsize=4)
def _times_drawn(days: int, seed: int) -> np.ndarray:
    """How often each resample holds each day, so that resampling any number of sums is one product."""
    from arch.bootstrap import CircularBlockBootstrap  # slow to import

    bootstrap = CircularBlockBootstrap(block_length(days), np.arange(days), seed=seed)
    return np.array([np.bincount(bootstrap.update_indices(), minlength=days) for _ in range(RESAMPLES)], float)

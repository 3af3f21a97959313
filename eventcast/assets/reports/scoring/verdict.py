"""Decides whether a model has an edge. docs/report.md gives the reasons and the measured error rates."""

import polars as pl

from eventcast.assets.reports.scoring.metrics import accuracy, day_interval, hit, mcc
from eventcast.assets.reports.scoring.moves import MOVES

FALSE_EDGE_RATE = 0.05
FEWEST_DAYS = 60
# An edge this many standard errors past the bar clears it four times in five.
POWER_MARGIN = 0.8416

P_UP, MOVE = pl.col("p_up"), pl.col("move")


def _chance() -> pl.Expr:
    """Each row's share of the score that a stock's calls would get if dealt to its days at random.

    A model with no timing can beat always-up in a falling market, and any control that happens to be bad.
    It cannot beat this.
    """

    def unusual(up: pl.Expr) -> pl.Expr:
        return up - up.mean().over("model", "ticker")

    # Timing adds twice the covariance of calls and rises to the accuracy.
    return hit(P_UP, MOVE) - 2 * unusual(P_UP >= 0.5) * unusual(MOVE > 0)


CONTROLS = {
    "always_up": hit(pl.lit(1.0), MOVE),
    "price_only": hit(pl.col("p_price_only"), MOVE),
    "shuffled": hit(pl.col("p_shuffled"), MOVE),
    "chance": _chance(),
}


def judge(scored: pl.DataFrame, trials: int, seed: int) -> pl.DataFrame:
    """The `verdicts` table. `trials` counts the models and settings that the study has ever scored."""
    trials = max(trials, scored["model"].n_unique(), 1)
    verdicts = [
        _judge_move(scored.with_columns(move=label), trials, seed).select(
            "model", pl.lit(label).alias("label"), pl.exclude("model")
        )
        for label in MOVES
    ]
    return pl.concat(verdicts).sort("model", maintain_order=True)


def _judge_move(scored: pl.DataFrame, trials: int, seed: int) -> pl.DataFrame:
    models = scored.group_by("model").agg(reads_text=pl.col("p_shuffled").is_not_null().any())
    rows = scored.drop_nulls(["p_up", "move"]).with_columns(hit=hit(P_UP, MOVE), **CONTROLS)
    scores = rows.group_by("model").agg(
        pl.col(*CONTROLS).mean(),
        accuracy=accuracy(P_UP, MOVE),
        mcc=mcc(P_UP, MOVE),
        constant=(P_UP >= 0.5).n_unique() == 1,
    )
    intervals = day_interval(rows, pl.col("hit"), ["model"], seed).select(
        "model", "n", "days", accuracy_low=pl.col("low").clip(0, 1), accuracy_high=pl.col("high").clip(0, 1)
    )
    for part in (intervals, scores, _closest_rival(rows, trials, seed)):
        models = models.join(part, on="model", how="left")
    return (
        models.with_columns(pl.col("n", "days").fill_null(0), trials=pl.lit(trials, pl.Int64))
        .with_columns(
            verdict=pl.when(pl.col("days") < FEWEST_DAYS)
            .then(pl.lit("too_few_days"))
            .when(pl.col("beaten") == len(CONTROLS))
            .then(pl.lit("edge"))
            .otherwise(pl.lit("no_edge"))
        )
        .drop("beaten")
    )


def _closest_rival(rows: pl.DataFrame, trials: int, seed: int) -> pl.DataFrame:
    """Each model's lead over the control that it beats least surely, and how many it beats."""
    # Every move of every trial is a chance of a false edge. The controls are not: all must be beaten.
    one_sided = FALSE_EDGE_RATE / (trials * len(MOVES))
    leads = pl.concat(
        day_interval(rows, pl.col("hit") - pl.col(control), ["model"], seed, 2 * one_sided).with_columns(
            rival=pl.lit(control)
        )
        for control in CONTROLS
    )
    return (
        leads.sort("low", nulls_last=True, maintain_order=True)
        .group_by("model")
        .agg(
            pl.col("rival").first(),
            lead=pl.col("mean").first(),
            lead_low=pl.col("low").first(),
            lead_high=pl.col("high").first(),
            detectable=(pl.col("mean") - pl.col("low") + POWER_MARGIN * pl.col("error")).max(),
            beaten=(pl.col("low") > 0).sum(),
        )
    )

"""Where forecasts were right: by year, stock, confidence or any other grouping, for each move."""

import polars as pl

from eventcast.assets.reports.scoring.metrics import day_interval, hit
from eventcast.assets.reports.scoring.moves import MOVES

P_UP = pl.col("p_up")
CONFIDENCE_STEPS = (0.5, 0.52, 0.55, 0.6, 0.7, 0.8)


def confidence() -> pl.Expr:
    """The highest of the steps that the likelier side reaches."""
    likelier = pl.max_horizontal(P_UP, 1 - P_UP)
    return pl.max_horizontal(pl.when(likelier >= step).then(step) for step in CONFIDENCE_STEPS)


def lead_by(scored: pl.DataFrame, group: pl.Expr, seed: int) -> pl.DataFrame:
    """Accuracy and always-up per model, `label` and `group`. `mean` is the lead, from `low` to `high`."""
    rows = scored.with_columns(group=group)

    def on(label: str) -> pl.DataFrame:
        right, rose = hit(P_UP, pl.col(label)), pl.col(label) > 0
        scores = rows.group_by("model", "group").agg(accuracy=right.mean(), always_up=rose.mean())
        leads = day_interval(rows, right - rose, ["model", "group"], seed)
        return leads.join(scores, on=["model", "group"], maintain_order="left").with_columns(label=pl.lit(label))

    return pl.concat(on(label) for label in MOVES)


def calibration(scored: pl.DataFrame, seed: int) -> pl.DataFrame:
    """For each tenth of a model's forecasts, their mean `p_up` and the `mean` share that rose."""
    rows = scored.with_columns(group=((P_UP.rank("min") - 1) * 10 // pl.len()).over("model"))

    def on(label: str) -> pl.DataFrame:
        said = rows.group_by("model", "group").agg(P_UP.filter(pl.col(label).is_not_null()).mean())
        rose = day_interval(rows, (pl.col(label) > 0).cast(pl.Float64), ["model", "group"], seed)
        return rose.join(said, on=["model", "group"], maintain_order="left").with_columns(label=pl.lit(label))

    return pl.concat(on(label) for label in MOVES).with_columns(pl.col("low", "high").clip(0, 1))

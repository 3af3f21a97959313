"""A trading rule that was changed after a look at the test days may be fitted to their luck."""

import polars as pl

from eventcast.assets.reports.scoring.metrics import day_interval
from eventcast.assets.reports.scoring.verdict import FALSE_EDGE_RATE
from eventcast.assets.reports.trading.simulation import THRESHOLDS
from eventcast.assets.warehouse import Warehouse


def may_be_hindsight(warehouse: Warehouse, model: str, seed: int) -> bool:
    """Whether the study has tried several rules, and the model's profit is not clearly above zero given that."""
    trials, rules = warehouse.read("SELECT count(*), count(DISTINCT settings -> 'trading') FROM trials").row(0)
    if rules < 2:
        return False
    daily = warehouse.read(
        """
        SELECT session, coalesce(sum(profit), 0) AS profit
        FROM forecasts LEFT JOIN trades USING (session, ticker, model) WHERE model = $model GROUP BY session
        """,
        model=model,
    )
    # Each trial's report shows the profit at every threshold of the sweep, and the best can be copied from there.
    one_sided = FALSE_EDGE_RATE / (trials * len(THRESHOLDS))
    least = day_interval(daily, pl.col("profit"), seed=seed, alpha=2 * one_sided)["low"].item()
    return least is None or least <= 0

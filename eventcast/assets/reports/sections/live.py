"""The score of the forecasts that were made live, beside the backtest's."""

import polars as pl

from eventcast.assets.reports.pages.page import Folded, Section, Text
from eventcast.assets.reports.pages.tables import Column, tabulate
from eventcast.assets.reports.scoring.metrics import day_interval, hit
from eventcast.assets.reports.scoring.moves import MOVES, with_moves
from eventcast.assets.reports.wording import counted, percent
from eventcast.assets.warehouse import Warehouse

LATEST_ENTRIES = 200
SCORES = [
    Column("Model", "model"),
    Column("Move", "move"),
    Column("Right live", "mean", percent),
    Column("Backtest", "backtest", percent),
    Column("Live 95% from", pl.col("low").clip(0, 1), percent),
    Column("Live 95% to", pl.col("high").clip(0, 1), percent),
    Column("Always-up live", "always_up", percent),
    Column("Forecasts", "n"),
    Column("Days", "days"),
]
ENTRIES = [
    Column("Session", "session"),
    Column("Stock", "ticker"),
    Column("Model", "model"),
    Column("Chance of a rise", "p_up", percent),
    Column("Action", "action"),
    Column("Open to close", "open_to_close", "{:+z.2%}".format),
    Column("Made at", "made_at"),
]


def live_section(warehouse: Warehouse, scored: pl.DataFrame, seed: int) -> Section:
    ledger = warehouse.read("FROM ledger")
    if ledger.is_empty():
        return Section("Live", [])
    live = with_moves(ledger, warehouse)
    backtest = scored.join(live, on=["model", "session"], how="anti")
    scores = pl.concat(_beside(live, backtest, label, seed) for label in MOVES)
    latest = live.sort("session", descending=True, maintain_order=True).head(LATEST_ENTRIES)
    waiting = live.filter(pl.all_horizontal(pl.col(*MOVES).is_null())).height
    return Section(
        "Live",
        [
            Text(
                f"The ledger holds {counted(live.height, 'forecast')} made before the open and never "
                f"rewritten, {waiting:,} without an outcome yet. The backtest is the same model on the "
                "other test days. Only open to close can be traded."
            ),
            tabulate(scores.sort("model", maintain_order=True), SCORES),
            Folded("The latest entries", [tabulate(latest, ENTRIES)]),
        ],
    )


def _beside(live: pl.DataFrame, backtest: pl.DataFrame, label: str, seed: int) -> pl.DataFrame:
    right = hit(pl.col("p_up"), pl.col(label))
    return (
        day_interval(live, right, ["model"], seed)
        .join(live.group_by("model").agg(always_up=(pl.col(label) > 0).mean()), on="model")
        .join(backtest.group_by("model").agg(backtest=right.mean()), on="model", how="left")
        .with_columns(move=pl.lit(MOVES[label]))
    )

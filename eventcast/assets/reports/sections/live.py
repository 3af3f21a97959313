"""The latest forecasts with the texts behind them, and the score of those made live."""

import polars as pl

from eventcast.assets.reports.pages.page import Block, Choice, Folded, Section, Text
from eventcast.assets.reports.pages.tables import Column, tabulate
from eventcast.assets.reports.scoring.metrics import day_interval, hit
from eventcast.assets.reports.scoring.moves import MOVES
from eventcast.assets.reports.scoring.verdict import with_moves
from eventcast.assets.reports.wording import counted, percent
from eventcast.assets.settings import Settings
from eventcast.assets.warehouse import Warehouse

LATEST_ENTRIES = 200
EXPLANATIONS = [
    Column("Stock", "ticker"),
    Column("Text", "text"),
    Column("Effect", pl.col("effect") * 100, "{:+z.2f}".format),
    Column("Chance of a rise", "p_up", percent),
    Column("Session", "session"),
    Column("Known at", "known_at"),
]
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


def explanations_section(warehouse: Warehouse, settings: Settings) -> Section:
    texts = warehouse.read(
        """
        FROM explanations LEFT JOIN forecasts USING (session, ticker, model)
        ORDER BY session DESC, ticker, abs(effect) DESC, text
        """
    )

    def block(model: str) -> Block:
        if model not in texts["model"]:
            return Text(f"No text is recorded as having moved the latest forecasts of {model}.")
        return tabulate(
            texts.filter(model=model),
            EXPLANATIONS,
            "The texts that moved the latest forecasts most",
            "The effect is how many points the text added to the chance of a rise, found by leaving it out.",
        )

    return Section("Explanations", [Choice({model: [block(model)] for model in settings.models})])


def ledger_section(warehouse: Warehouse, scored: pl.DataFrame, seed: int) -> Section:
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

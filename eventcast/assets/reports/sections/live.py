"""The latest forecasts with the texts behind them, and the score of those made live."""

import polars as pl

from eventcast.assets.reports.metrics import day_interval, hit
from eventcast.assets.reports.moves import MOVES
from eventcast.assets.reports.page import Block, Choice, Folded, Section, Text
from eventcast.assets.reports.tables import table
from eventcast.assets.reports.verdict import with_moves
from eventcast.assets.reports.wording import counted, percent, points
from eventcast.assets.settings import Settings
from eventcast.assets.warehouse import Warehouse

LATEST_ENTRIES = 200


def explanations_section(warehouse: Warehouse, settings: Settings) -> Section:
    texts = warehouse.read(
        """
        SELECT model, ticker AS "Stock", session AS "Session", p_up AS "Chance of a rise", effect AS "Effect",
            text AS "Text", known_at AS "Known at"
        FROM explanations LEFT JOIN forecasts USING (session, ticker, model)
        ORDER BY session DESC, ticker, abs(effect) DESC, text
        """
    )

    def block(model: str) -> Block:
        own = texts.filter(model=model).drop("model")
        if own.is_empty():
            return Text(f"No text is recorded as having moved the latest forecasts of {model}.")
        caption = (
            "The effect is how many points the text added to the chance of a rise, found by leaving it out."
        )
        formats = {"Chance of a rise": percent, "Effect": lambda effect: f"{100 * effect:+z.2f}"}
        return table(own, formats, "The texts that moved the latest forecasts most", caption)

    return Section("Explanations", [Choice({model: [block(model)] for model in settings.models})])


def ledger_section(warehouse: Warehouse, scored: pl.DataFrame, seed: int) -> Section:
    live = with_moves(warehouse.read("FROM ledger"), warehouse)
    if live.is_empty():
        return Section("Live", [])
    backtest = scored.join(live, on=["model", "session"], how="anti")
    scores = pl.concat(_beside(live, backtest, label, seed) for label in MOVES).sort(
        "Model", maintain_order=True
    )
    entries = (
        live.sort("session", descending=True, maintain_order=True)
        .head(LATEST_ENTRIES)
        .select(
            Session="session",
            Stock="ticker",
            Model="model",
            **{
                "Made at": "made_at",
                "Chance of a rise": "p_up",
                "Action": "action",
                "Open to close, %": "open_to_close",
            },
        )
    )
    waiting = live.filter(pl.all_horizontal(pl.col(*MOVES).is_null())).height
    return Section(
        "Live",
        [
            Text(
                f"The ledger holds {counted(live.height, 'forecast')} made before the open and never rewritten, "
                f"{waiting:,} without an outcome yet. The backtest is the same model on the other test days."
            ),
            table(
                scores, dict.fromkeys(["Right live", "95% from", "95% to", "Always-up", "Backtest"], percent)
            ),
            Folded(
                "The latest entries",
                [table(entries, {"Chance of a rise": percent, "Open to close, %": points})],
            ),
        ],
    )


def _beside(live: pl.DataFrame, backtest: pl.DataFrame, label: str, seed: int) -> pl.DataFrame:
    right = hit(pl.col("p_up"), pl.col(label))
    return (
        day_interval(live, right, ["model"], seed)
        .join(live.group_by("model").agg(always_up=(pl.col(label) > 0).mean()), on="model")
        .join(backtest.group_by("model").agg(backtest=right.mean()), on="model", how="left")
        .select(
            Model="model",
            Move=pl.lit(MOVES[label]),
            Forecasts="n",
            Days="days",
            **{
                "Right live": "mean",
                "95% from": pl.col("low").clip(0, 1),
                "95% to": pl.col("high").clip(0, 1),
                "Always-up": "always_up",
                "Backtest": "backtest",
            },
        )
    )

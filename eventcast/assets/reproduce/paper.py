"""A paper's tables with ours beside them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from eventcast.assets.reports.pages.page import Section, Table
from eventcast.assets.reports.pages.tables import table
from eventcast.assets.reports.scoring.metrics import accuracy, day_interval, hit, mcc
from eventcast.assets.reports.scoring.opens import tradable_prices
from eventcast.assets.reports.trading.simulation import simulate
from eventcast.assets.reports.wording import percent
from eventcast.assets.reproduce.protocol import Protocol
from eventcast.assets.settings import Trading

P_UP, MOVE = pl.col("p_up"), pl.col("move")
DIFFERS = [
    "The label is the papers', close to close. It includes the overnight move, which cannot be traded.",
    "Text counts until the study's cutoff on the morning of the move. The papers do not give their hour.",
    "Each network is fitted once for each seed, and stopped early on the dev days. Figures are means over seeds; "
    "intervals are 95%, from a block bootstrap over days.",
]


@dataclass(frozen=True)
class Reproduction:
    sections: list[Section]
    page: Path

    def markdown(self) -> Iterator[str]:
        """The lines of the page's tables of scores."""
        blocks = (block for section in self.sections for block in section.blocks)
        for each in (block for block in blocks if isinstance(block, Table) and "Tweet" not in block.header):
            rows = (each.header, ["---"] * len(each.header), *each.rows)
            yield from (each.title, "", *(f"| {' | '.join(row)} |" for row in rows), "")


def scores(forecasts: pl.DataFrame, by: str = "model") -> pl.DataFrame:
    """Accuracy with its interval, MCC and always-up, as means over the runs in each group."""
    runs = [by, *({"seed", "window"} & set(forecasts.columns) - {by})]
    each = forecasts.group_by(runs, maintain_order=True).agg(
        accuracy=accuracy(P_UP, MOVE), mcc=mcc(P_UP, MOVE), always_up=(MOVE > 0).mean()
    )
    means = each.group_by(by, maintain_order=True).agg(pl.col("accuracy", "mcc", "always_up").mean())
    intervals = day_interval(forecasts, hit(P_UP, MOVE), [by]).select(by, "low", "high")
    return means.join(intervals, on=by, maintain_order="left")


def comparison(title: str, forecasts: pl.DataFrame, published: Mapping[str, str], caption: str = "") -> Table:
    shown = scores(forecasts).select(
        Model="model",
        Published=pl.col("model").replace_strict(published, default=None, return_dtype=pl.String),
        Ours="accuracy",
        Low="low",
        High="high",
        MCC="mcc",
        **{"Always-up": "always_up"},
    )
    return table(shown, dict.fromkeys(("Ours", "Low", "High", "Always-up"), percent), title, caption)


def free_of_costs(exits: str) -> Trading:
    return Trading.model_validate({"exits": exits, "commission_bps": 0, "spread_bps": 0, "borrow_bps": 0})


def paper_trades(protocol: Protocol, forecasts: pl.DataFrame, exits: str) -> pl.DataFrame:
    """The paper's simulation, without costs. Profits are shared out over seeds, so that sums are means."""
    trades = simulate(forecasts, tradable_prices(protocol.study.warehouse), free_of_costs(exits))
    return trades.with_columns(pl.col("profit") / pl.len().over("model", "session", "ticker"))


def named(forecasts: pl.DataFrame, name: str) -> pl.DataFrame:
    return forecasts.with_columns(model=pl.lit(name))

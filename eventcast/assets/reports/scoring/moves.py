"""The three moves that every forecast is scored against."""

import polars as pl

from eventcast.assets.reports.scoring.opens import real_returns
from eventcast.assets.warehouse import Warehouse

MOVES = {"open_to_close": "open to close", "overnight": "overnight", "close_to_close": "close to close"}
# A forecast is made after the previous close, so the moves that start there have begun without it.
TRADABLE = "open_to_close"


def scored(warehouse: Warehouse) -> pl.DataFrame:
    """Every forecast, with its controls and its three moves."""
    return with_moves(warehouse.read("FROM forecasts LEFT JOIN controls USING (session, ticker, model)"), warehouse)


def with_moves(forecasts: pl.DataFrame, warehouse: Warehouse) -> pl.DataFrame:
    """A move that is not known is null."""
    moved = forecasts.join(real_returns(warehouse), on=["session", "ticker"], how="left")
    return moved.sort("model", "session", "ticker")


def is_large(move: pl.Expr) -> pl.Expr:
    """Whether StockNet's protocol keeps the day, which nobody can know before the close."""
    return ~move.is_between(-0.005, 0.0055, closed="right")

"""Finds tickers whose open is no price that anyone could have traded, and keeps those opens out of results."""

import polars as pl

from eventcast.assets.warehouse import Warehouse

# A stock or a fund makes 30 to 70% of its daily move overnight. An index "opens" before most of its members
# have traded, at or near its previous close, so its open to close holds the overnight move too.
LEAST_GAP_SHARE = 0.1
LEAST_GAP_SHARE_OF_INDEX = 0.25
INDEX = r"^(\^.*|\..*|GSPC|SPX|SP500|DJIA?|NDX|IXIC|RUT)$"
FUNDS = {"^GSPC": "SPY", "^SPX": "SPY", "^DJI": "DIA", "^NDX": "QQQ", "^IXIC": "ONEQ", "^RUT": "IWM"}


def tradable_prices(warehouse: Warehouse) -> pl.DataFrame:
    """The `prices` table without the tickers whose opens are stale."""
    return warehouse.read("FROM prices").remove(pl.col("ticker").is_in(stale_opens(warehouse)))


def real_returns(warehouse: Warehouse) -> pl.DataFrame:
    """The `returns` table, with null for a move that starts or ends at a stale open."""
    real_open = ~pl.col("ticker").is_in(stale_opens(warehouse))
    return warehouse.read("FROM returns").with_columns(pl.when(real_open).then(pl.col("overnight", "open_to_close")))


def stale_open_warnings(warehouse: Warehouse, targets: list[str]) -> dict[str, str]:
    """The targets whose opens are stale, each with what to do about it."""
    return {
        ticker: f"{ticker}'s open repeats the previous close, or nearly, as an index's does, so its opens cannot be "
        "traded: it has no trades and is scored from close to close only. "
        f"Use {FUNDS.get(ticker, 'a fund that tracks it')} in its place."
        for ticker in stale_opens(warehouse)
        if ticker in targets
    }


def stale_opens(warehouse: Warehouse) -> list[str]:
    """The tickers whose open repeats the previous close, or nearly, through any two months."""

    def distance(move: str) -> pl.Expr:
        return pl.col(move).abs().rolling_sum(42, min_samples=20)

    is_index = pl.col("ticker").str.contains(INDEX)
    return (
        warehouse.read("SELECT ticker, overnight, close_to_close FROM returns ORDER BY session")
        .drop_nulls()
        .group_by("ticker")
        .agg(gap_share=(distance("overnight") / distance("close_to_close")).min())
        .filter(pl.col("gap_share") < pl.when(is_index).then(LEAST_GAP_SHARE_OF_INDEX).otherwise(LEAST_GAP_SHARE))
        .sort("ticker")["ticker"]
        .to_list()
    )

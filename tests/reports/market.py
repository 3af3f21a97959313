"""A generated market, forecasts of known skill, and a warehouse that holds them."""

from datetime import date

import numpy as np
import polars as pl

from eventcast.assets.reports.scoring.moves import scored
from eventcast.assets.reports.scoring.opens import tradable_prices
from eventcast.assets.reports.scoring.verdict import judge
from eventcast.assets.reports.trading.simulation import simulate
from eventcast.assets.settings import Settings
from eventcast.assets.warehouse import Warehouse, insert


def market(days, tickers=("SPY",), seed=0, drift=0.0005):
    """Prices and returns of stocks that share half of their variance."""
    random = np.random.default_rng(seed)
    shape = (days, len(tickers))

    def moves(size):
        return size * (random.normal(size=(days, 1)) + random.normal(size=shape)) / np.sqrt(2)

    night, day = moves(0.006), moves(0.01) + drift
    close = 100 * np.cumprod((1 + night) * (1 + day), axis=0)
    opened = close / (1 + day)
    columns = {
        "open": opened,
        "high": np.maximum(opened, close) * (1 + abs(moves(0.004))),
        "low": np.minimum(opened, close) * (1 - abs(moves(0.004))),
        "close": close,
        "overnight": night,
        "open_to_close": day,
        "close_to_close": (1 + night) * (1 + day) - 1,
    }
    sessions = np.busday_offset("2010-01-04", np.arange(days))
    return pl.DataFrame(
        {"session": np.repeat(sessions, len(tickers)), "ticker": list(tickers) * days}
        | {name: values.ravel() for name, values in columns.items()}
    )


def with_stale_opens(rows, ticker):
    """`rows` with `ticker` quoted as an index is: its open is its previous close."""
    stale = pl.when(pl.col("ticker") == ticker)
    return rows.with_columns(
        open=stale.then(pl.col("close") / (1 + pl.col("close_to_close"))).otherwise("open"),
        overnight=stale.then(0.0).otherwise("overnight"),
        open_to_close=stale.then("close_to_close").otherwise("open_to_close"),
    )


def forecast(rows, model="model", skill=0.5, label="open_to_close", seed=1):
    """`rows` with forecasts that call `label` right with probability `skill`, and controls that guess."""
    random = np.random.default_rng(seed)
    up = (rows[label].to_numpy() > 0) == (random.random(rows.height) < skill)
    return rows.with_columns(
        model=pl.lit(model),
        p_up=0.5 + np.where(up, 1, -1) * random.uniform(0.001, 0.3, rows.height),
        p_shuffled=random.random(rows.height),
        p_price_only=random.random(rows.height),
    )


def study(folder, rows, tables=None, **settings):
    """A warehouse with `rows` from `forecast`, their trades and verdicts, and `tables`; and settings."""
    defaults = {
        "start": date(2009, 1, 2),
        "test_from": date(2010, 1, 4),
        "targets": rows["ticker"].unique(maintain_order=True).to_list(),
        "models": rows["model"].unique(maintain_order=True).to_list(),
        "prices": [{"path": "prices.csv"}],
    }
    settings = Settings(**defaults | settings)
    warehouse = Warehouse(folder / "warehouse.duckdb")
    days = rows.drop_nulls("close").unique(["session", "ticker"], maintain_order=True)
    filled = {
        "prices": days.select("session", "ticker", "open", "high", "low", "close"),
        "returns": days.select("session", "ticker", "overnight", "open_to_close", "close_to_close"),
        "forecasts": rows.select("session", "ticker", "model", "p_up"),
        "controls": rows.select("session", "ticker", "model", "p_shuffled", "p_price_only"),
    }
    with warehouse.transaction() as connection:
        for name, frame in [*filled.items(), *(tables or {}).items()]:
            insert(connection, name, frame)
    verdicts = judge(scored(warehouse), 1, 0)
    trades = simulate(filled["forecasts"], tradable_prices(warehouse), settings.trading)
    with warehouse.transaction() as connection:
        insert(connection, "verdicts", verdicts)
        insert(connection, "trades", trades)
    return warehouse, settings

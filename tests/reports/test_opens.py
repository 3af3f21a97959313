from pathlib import Path

import polars as pl
import pytest

from eventcast.assets.ingest.prices import returns_of
from eventcast.assets.reports.scoring.opens import real_returns, stale_opens, tradable_prices
from eventcast.assets.warehouse import Warehouse, insert
from tests.reports.market import market, with_stale_opens


def stored(folder, prices):
    warehouse, prices = Warehouse.of(folder), prices.select("session", "ticker", "open", "close")
    with warehouse.transaction() as connection:
        insert(connection, "prices", prices)
        insert(connection, "returns", returns_of(prices, prices["session"].unique().sort()))
    return warehouse


def test_an_index_whose_open_repeats_its_previous_close_has_only_moves_between_closes(tmp_path):
    warehouse = stored(tmp_path, with_stale_opens(market(100, ["INDEX", "FUND"]), "INDEX"))
    assert set(tradable_prices(warehouse)["ticker"]) == {"FUND"}
    known = real_returns(warehouse).group_by("ticker").agg(pl.exclude("session").count()).sort("ticker")
    assert known.rows() == [("FUND", 99, 100, 99), ("INDEX", 0, 0, 99)]


def test_an_open_that_holds_a_sliver_of_the_night_is_stale_too(tmp_path):
    previous = pl.col("close").shift()
    prices = market(200, ["^GSPC"]).with_columns(open=previous + 0.2 * (pl.col("open") - previous))
    assert stale_opens(stored(tmp_path, prices)) == ["^GSPC"]


def test_of_real_prices_only_the_index_has_stale_opens(tmp_path):
    folder = Path(__file__).parents[3] / "shared/data/prices"
    if not folder.exists():
        pytest.skip("the real prices are not here")
    prices = pl.concat(
        pl.read_csv(file, try_parse_dates=True).select(
            session="Date", ticker=pl.lit(file.stem), open="Open", close="Close"
        )
        for file in folder.glob("*.csv")
    )
    assert stale_opens(stored(tmp_path, prices)) == ["^GSPC"]

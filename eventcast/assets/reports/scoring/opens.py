"""Finds tickers whose open is no price that anyone could have traded."""

import polars as pl

# A stock or a fund makes 30 to 70% of its daily move overnight. An index "opens" before most of its members
# have traded, at or near its previous close, so its open to close holds the overnight move too.
LEAST_GAP_SHARE = 0.1
LEAST_GAP_SHARE_OF_INDEX = 0.25
INDEX = r"^(\^.*|\..*|GSPC|SPX|SP500|DJIA?|NDX|IXIC|RUT)$"
FUNDS = {"^GSPC": "SPY", "^SPX": "SPY", "^DJI": "DIA", "^NDX": "QQQ", "^IXIC": "ONEQ", "^RUT": "IWM"}


def stale_opens(prices: pl.DataFrame) -> list[str]:
    """The tickers whose open repeats the previous close, or nearly, through any two months."""

    def distance(price: str) -> pl.Expr:
        move = pl.col(price) / pl.col("close").shift() - 1
        return move.abs().rolling_sum(42, min_samples=20)

    is_index = pl.col("ticker").str.contains(INDEX)
    return (
        prices.drop_nulls(["open", "close"])
        .sort("session")
        .group_by("ticker")
        .agg(gap_share=(distance("open") / distance("close")).min())
        .filter(pl.col("gap_share") < pl.when(is_index).then(LEAST_GAP_SHARE_OF_INDEX).otherwise(LEAST_GAP_SHARE))
        .sort("ticker")["ticker"]
        .to_list()
    )


def stale_open_warning(ticker: str) -> str:
    fund = FUNDS.get(ticker, "a fund that tracks it")
    return (
        f"{ticker}'s open repeats the previous close, or nearly, as an index's does, so its opens cannot be "
        f"traded: it has no trades and is scored from close to close only. Use {fund} in its place."
    )

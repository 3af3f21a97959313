"""Daily prices from Yahoo Finance."""

from datetime import date, timedelta
from functools import partial
from pathlib import Path
from urllib.parse import quote

import polars as pl
from pydantic import Field

from eventcast.assets import calendar
from eventcast.assets.ingest.live import web
from eventcast.assets.ingest.live.folders import State
from eventcast.assets.ingest.live.interface import LiveSource
from eventcast.assets.ingest.live.tables import read_table, write_table
from eventcast.assets.ingest.settings import PriceSource
from eventcast.errors import EventcastError

PRICES = {"Open": "open", "High": "high", "Low": "low", "Close": "close", "Adj Close": "adj_close"}
BARS = pl.Schema({"session": pl.Date, "ticker": pl.String} | dict.fromkeys(PRICES.values(), pl.Float64))
LEAD = timedelta(days=30)  # the first sessions' forecasts look back on these prices
SETTLING = timedelta(minutes=30)  # quotes are delayed, so a bar still changes just after the close


class Histories(State):
    # A ticker's first bar cannot tell this, because it may have been listed later.
    asked_from: dict[str, date] = Field(default_factory=dict)


class Yahoo(LiveSource[PriceSource]):
    kind = "prices"

    def _store_new_rows(self) -> int:
        days, settings = self.study.calendar, self.study.settings
        settled = days.before(days.current(calendar.now() - SETTLING))
        first = settings.start - LEAD
        last = days.on_or_before(min(settled, settings.end or date.max))
        added, failures = 0, []
        for ticker in settings.targets:
            try:
                added += _update(self.folder, ticker, first, last)
            except web.Unavailable:
                raise  # Yahoo itself is down or has had enough, and the other tickers would fare no better
            except EventcastError as error:
                failures.append(f"{ticker}: {error}")
        if failures:
            raise EventcastError(" ".join(failures))
        return added


def _update(folder: Path, ticker: str, first: date, last: date) -> int:
    """Replaces the whole history, because each dividend and split changes all earlier prices."""
    path, histories = folder / f"{quote(ticker, safe='')}.parquet", Histories.load(folder)
    wanted = pl.col("session").is_between(first, last)
    stored = read_table(path, BARS).filter(wanted)
    if last in stored["session"] and histories.asked_from.get(ticker, date.max) <= first:
        return 0
    bars = web.patiently(partial(_history, ticker, first)).filter(wanted)
    if bars.is_empty():
        raise EventcastError(f"no prices from {first} to {last}. Check the ticker's spelling on Yahoo.")
    lost = stored.join(bars, on="session", how="anti")["session"]
    if lost.len():
        raise EventcastError(
            f"the answer lacks {lost.len()} of the stored sessions, first {lost[0]}. "
            f"Try again later, or delete {path} to accept it."
        )
    write_table(path, bars)
    histories.asked_from[ticker] = first
    histories.save(folder)
    if last not in bars["session"]:
        raise EventcastError(f"no price for {last}. Try again later, or drop the target if it is delisted.")
    return bars.height - stored.height


def _history(ticker: str, first: date) -> pl.DataFrame:
    import yfinance
    from curl_cffi.requests import exceptions as curl
    from yfinance.exceptions import YFDataException, YFRateLimitError

    yfinance.config.debug.hide_exceptions = False
    yfinance.data.YfData.cache_get.cache_clear()  # it keeps failed answers too, for the life of the process
    try:
        history = yfinance.Ticker(ticker).history(start=first, auto_adjust=False, timeout=web.TIMEOUT_SECONDS)
    except (YFRateLimitError, YFDataException, curl.ConnectionError, curl.Timeout) as error:
        # A YFDataException stands for the page that Yahoo shows when it is down.
        raise web.Unavailable(f"no answer ({type(error).__name__}). Try again later.") from None
    except Exception as error:  # an odd answer fails anywhere in yfinance's parsing, with any type
        reason = type(error).__name__
        raise EventcastError(f"no prices ({reason}). Check the ticker on Yahoo, or try again later.") from None
    prices = {ours: history[theirs].to_numpy() for theirs, ours in PRICES.items()}
    sessions = [stamp.date() for stamp in history.index]
    return pl.DataFrame({"session": sessions, "ticker": [ticker] * len(sessions), **prices}, BARS).drop_nans()

"""A generated market with a planted effect of known size. None of its companies, texts or prices is real."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path

import numpy as np
import polars as pl

from eventcast.assets.calendar import exchange_calendar
from eventcast.assets.settings_file import NAME
from eventcast.errors import EventcastError

FOLDER = Path("demo")
TITLE = "A generated market"
EFFECT = 0.7  # how often a stock's news has the direction of its move after the open

COMPANIES = {
    "NRVN": "Norvane",
    "KSTR": "Kestrel Air",
    "TLND": "Tolland Steel",
    "BRXL": "Brixel",
    "QUOR": "Quorra Foods",
    "VLTM": "Veltim",
}
HEADLINES = {
    1: [
        "{} beats profit forecasts",
        "{} wins large contract",
        "{} raises dividend",
        "{} lifts sales outlook",
    ],
    -1: [
        "{} misses profit forecasts",
        "{} loses key customer",
        "{} cuts dividend",
        "{} recalls faulty product",
    ],
    0: [
        "{} names new director",
        "{} holds annual meeting",
        "{} opens regional office",
        "{} to publish results",
    ],
}
TWEETS = {
    1: ["${} looks strong, buying more", "bullish on ${} today", "great news for ${}"],
    -1: ["${} looks weak, selling all", "bearish on ${} today", "awful news for ${}"],
    0: ["watching ${} this week", "any thoughts on ${}?"],
}
STUDY = """\
title = "{title}"
start = {start}
end = {end}
test_from = {test_from}
targets = {targets}
companies = "companies.csv"
models = ["eb_cnn", "ch_rnn"]

[[headlines]]
path = "headlines.csv"
[[tweets]]
path = "tweets.csv"
[[prices]]
path = "prices.csv"
"""


@dataclass(frozen=True)
class Market:
    headlines: pl.DataFrame
    tweets: pl.DataFrame
    prices: pl.DataFrame

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        companies = pl.DataFrame({"ticker": COMPANIES.keys(), "names": COMPANIES.values()})
        for name, rows in (vars(self) | {"companies": companies}).items():
            rows.write_csv(folder / f"{name}.csv")


def generate(start: date, end: date, seed: int = 0, effect: float = EFFECT, shuffled: bool = False) -> Market:
    """Each stock gets one telling headline and tweet a night, among idle ones. `shuffled` deals them to wrong days."""
    rng = np.random.default_rng(seed)
    days = exchange_calendar("XNYS", time(9), start).days.filter(pl.col("session").is_between(start, end))
    headlines: list[tuple[datetime, str]] = []
    tweets: list[tuple[datetime, str]] = []
    prices = []
    for ticker, name in COMPANIES.items():
        night, day = rng.normal(0, 0.005, days.height), rng.normal(0, 0.012, days.height)
        close = 50 * np.cumprod((1 + night) * (1 + day))
        opening, reach = close / (1 + day), np.abs(rng.normal(0, 0.004, (2, days.height)))
        high, low = np.maximum(opening, close) * (1 + reach[0]), np.minimum(opening, close) * (1 - reach[1])
        prices.append(days.select(date="session", ticker=pl.lit(ticker), open=opening, high=high, low=low, close=close))
        news = np.where(rng.random(days.height) < effect, 1, -1) * np.where(day > 0, 1, -1)
        for cutoff, tone in zip(days["cutoff"], rng.permutation(news) if shuffled else news, strict=True):
            for texts, wordings, subject in ((headlines, HEADLINES, name), (tweets, TWEETS, ticker)):
                for said in (tone, 0)[: rng.integers(1, 3)]:
                    before = timedelta(minutes=int(rng.integers(1, 16 * 60)))
                    texts.append((cutoff - before, wordings[said][rng.integers(len(wordings[said]))].format(subject)))
    return Market(
        pl.DataFrame(headlines, ["published", "headline"], orient="row").sort(pl.all()),
        pl.DataFrame(tweets, ["created_at", "text"], orient="row").sort(pl.all()),
        pl.concat(prices).with_columns(pl.col(pl.Float64).round(4)),
    )


def ensure(folder: Path, shuffled: bool = False) -> Path:
    """Write the demo study, unless `folder` holds it already."""
    settings, title = (
        folder / NAME,
        f"{TITLE}, with its text shuffled" if shuffled else f"{TITLE}, with a planted effect",
    )
    if settings.exists() and f'"{title}"'.encode() in settings.read_bytes():
        return folder
    if any(folder.glob("[!.]*")):
        raise EventcastError(f"{folder} holds other files. Give the demo a new folder with --study.")
    start, end = date(2011, 1, 3), date(2013, 12, 31)
    generate(start, end, shuffled=shuffled).write(folder)
    study = STUDY.format(title=title, start=start, end=end, test_from=date(2013, 1, 2), targets=list(COMPANIES))
    settings.write_text(study, encoding="utf-8")
    return folder

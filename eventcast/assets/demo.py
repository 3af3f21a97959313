"""A generated market with a planted effect of known size. None of its companies, texts or prices is real."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path

import numpy as np
import polars as pl

from eventcast.assets.calendar import exchange_calendar
from eventcast.assets.settings_file import NAME
from eventcast.errors import EventcastError

FOLDER, SHUFFLED_FOLDER = Path("demo"), Path("demo-shuffled")
EFFECT = 0.7  # how often a stock's news has the direction of its move after the open

COMPANIES = {
    "NRVN": "Norvane",
    "KSTR": "Kestrel Air",
    "TLND": "Tolland Steel",
    "BRXL": "Brixel",
    "QUOR": "Quorra Foods",
    "VLTM": "Veltim",
}
# By tone: good, bad and idle.
HEADLINES = {
    1: ["{} beats profit forecasts", "{} wins large contract", "{} raises dividend", "{} lifts sales outlook"],
    -1: ["{} misses profit forecasts", "{} loses key customer", "{} cuts dividend", "{} recalls faulty product"],
    0: ["{} names new director", "{} holds annual meeting", "{} opens regional office", "{} to publish results"],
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
    headlines, tweets, prices = [], [], []
    for ticker, name in COMPANIES.items():
        bars = _bars(rng, days.height)
        prices.append(days.select(date="session", ticker=pl.lit(ticker), **bars))
        moves = np.where(bars["close"] > bars["open"], 1, -1)
        tones = np.where(rng.random(days.height) < effect, moves, -moves)
        for cutoff, tone in zip(days["cutoff"], rng.permutation(tones) if shuffled else tones, strict=True):
            headlines += _night_of_text(rng, HEADLINES, name, tone, cutoff)
            tweets += _night_of_text(rng, TWEETS, ticker, tone, cutoff)
    return Market(
        pl.DataFrame(headlines, ["published", "headline"], orient="row").sort(pl.all()),
        pl.DataFrame(tweets, ["created_at", "text"], orient="row").sort(pl.all()),
        pl.concat(prices).with_columns(pl.col(pl.Float64).round(4)),
    )


def _bars(rng: np.random.Generator, sessions: int) -> dict[str, np.ndarray]:
    """A random walk from 50."""
    night, day = rng.normal(0, 0.005, sessions), rng.normal(0, 0.012, sessions)
    above, below = np.abs(rng.normal(0, 0.004, (2, sessions)))
    close = 50 * np.cumprod((1 + night) * (1 + day))
    opening = close / (1 + day)
    high, low = np.maximum(opening, close) * (1 + above), np.minimum(opening, close) * (1 - below)
    return {"open": opening, "high": high, "low": low, "close": close}


def _night_of_text(
    rng: np.random.Generator, wordings: dict[int, list[str]], subject: str, tone: int, cutoff: datetime
) -> list[tuple[datetime, str]]:
    """One text in this tone, and half of the time an idle one, from the 16 hours before the cutoff."""
    texts = []
    for choices in (wordings[tone], wordings[0])[: rng.integers(1, 3)]:
        known_at = cutoff - timedelta(minutes=int(rng.integers(1, 16 * 60)))
        texts.append((known_at, choices[rng.integers(len(choices))].format(subject)))
    return texts


def ensure(folder: Path, shuffled: bool = False) -> Path:
    """Write the demo study, unless `folder` holds it already."""
    settings = folder / NAME
    title = f"A generated market, with {'its text shuffled' if shuffled else 'a planted effect'}"
    if settings.exists() and f'"{title}"'.encode() in settings.read_bytes():
        return folder
    if any(folder.glob("[!.]*")):
        raise EventcastError(f"{folder} holds other files. Give the demo a new folder with --study.")
    start, end = date(2011, 1, 3), date(2013, 12, 31)
    generate(start, end, shuffled=shuffled).write(folder)
    study = STUDY.format(title=title, start=start, end=end, test_from=date(2013, 1, 2), targets=list(COMPANIES))
    settings.write_text(study, encoding="utf-8")
    return folder

"""Studies of any size, 2006 to 2013, with invented companies and text that says nothing about prices.

`python -m benchmarks.generated FOLDER --headlines 10000000 --targets 500` writes one.
"""

import json
from argparse import ArgumentParser
from collections.abc import Callable
from datetime import UTC, date, datetime, time
from itertools import product
from pathlib import Path
from string import Formatter, ascii_uppercase

import numpy as np
import polars as pl

from eventcast.assets.calendar import exchange_calendar

START, TEST_FROM, END = date(2006, 10, 2), date(2013, 2, 22), date(2013, 11, 21)
MARKET = "SPY"
BATCH = 250_000
ABOUT_A_TARGET = 0.3  # of headlines; every tweet is
REPEATED = 0.07  # as among the Reuters headlines of Ding and others

SYLLABLES = [first + vowel for first in "bdfklmnprstvz" for vowel in "aeiou"]
WORDS = {
    "verb": """raises cuts buys sells reports expects wins loses announces beats misses launches approves rejects
        acquires lowers boosts delays cancels opens closes seeks signs denies confirms unveils recalls settles
        suspends extends reduces increases faces considers receives completes halts revises withdraws doubles""",
    "infinitive": "buy sell cut raise acquire launch close review expand reduce delay settle replace approve",
    "adjective": """new quarterly annual higher lower strong weak global major foreign early large small key final
        domestic regional big rival private public federal online corporate industrial mobile risky costly""",
    "noun": """profit sales shares stake outlook deal forecast debt revenue dividend prices bid unit jobs contract
        loss earnings plan output rating merger costs assets bonds loan plant demand offer lawsuit orders exports
        growth business investment production spending guidance pipeline patent licence drug factory stores fees
        venture payout budget margins inventory subsidiary software equipment aircraft network reserves""",
    "mood": "bullish bearish strong weak overbought oversold cheap expensive flat volatile great awful",
}
HEADLINES = [
    "{company} {verb} {adjective} {noun}",
    "{company} {verb} {noun} in {name} after {adjective} {noun}",
    "{company} to {infinitive} {name} {noun} for ${number} million",
    "UPDATE 1-{company} {verb} {adjective} {noun} by {number} percent",
    "{name} says {company} will {infinitive} {adjective} {noun}",
    "{company} {verb} {name} {noun} as {name} {verb} {noun}",
]
TWEETS = [
    "${ticker} looks {mood} today, {adjective} {noun} at {number}",
    "{company} {verb} {adjective} {noun} ${ticker} https://example.com/{name}",
    "RT @{name}: ${ticker} {verb} {noun} in {name}, still {mood} #{noun}",
    "@{name} why would {company} {infinitive} {noun}? ${ticker} is {mood}",
]
STUDY = """\
start = {start}
end = {end}
test_from = {test_from}
targets = {targets}
market = "{market}"
companies = "companies.csv"
models = {models}
"""


def write_study(folder: Path, headlines: int = 0, tweets: int = 0, targets: int = 16, seed: int = 0) -> Path:
    """Writes `eventcast.toml` and its CSV files. The first target is the market, which sees every text."""
    folder.mkdir(parents=True, exist_ok=True)
    writer = Writer(targets - 1, seed)
    tickers = [MARKET, *writer.companies["ticker"]]
    writer.companies.write_csv(folder / "companies.csv")
    writer.prices(tickers).write_csv(folder / "prices.csv", float_precision=4)
    sources = ["prices"]
    for kind, rows, make in (("headlines", headlines, writer.headlines), ("tweets", tweets, writer.tweets)):
        if rows:
            _write_batches(folder / f"{kind}.csv", rows, make)
            sources.append(kind)
    models = ["eb_cnn"] * bool(headlines) + ["ch_rnn"] * bool(tweets) or ["price_only"]
    lists = {"targets": json.dumps(tickers), "models": json.dumps(models)}
    study = STUDY.format(start=START, end=END, test_from=TEST_FROM, market=MARKET, **lists)
    study += "".join(f'[[{kind}]]\npath = "{kind}.csv"\n' for kind in sources)
    (folder / "eventcast.toml").write_text(study, encoding="utf-8")
    return folder


class Writer:
    def __init__(self, companies: int, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        names = pl.Series(map("".join, product(SYLLABLES, repeat=3))).str.to_titlecase().shuffle(seed)
        tickers = pl.Series(map("".join, product(ascii_uppercase, repeat=3))).shuffle(seed) + "X"
        self.companies = pl.DataFrame({"ticker": tickers[:companies], "names": names[:companies]})
        self.words = {slot: pl.Series(words.split()) for slot, words in WORDS.items()}
        self.words |= {"name": names[companies:], "number": pl.int_range(2, 1000, eager=True).cast(pl.String)}

    def prices(self, tickers: list[str]) -> pl.DataFrame:
        sessions = exchange_calendar("XNYS", time(9), START).sessions(date.min, END)
        night, day = self.random.normal(0, 0.01, (2, len(sessions), len(tickers)))
        close = 50 * np.exp((night + day).cumsum(0))
        opening = close / np.exp(day)
        bars = {"open": opening, "high": np.maximum(opening, close), "low": np.minimum(opening, close)}
        cells = pl.DataFrame({"date": sessions}).join(
            pl.DataFrame({"ticker": tickers}), how="cross", maintain_order="left_right"
        )
        return cells.with_columns(**{name: bar.ravel() for name, bar in bars.items()}, close=close.ravel())

    def headlines(self, stamps: pl.Series) -> pl.DataFrame:
        rows = len(stamps)
        ours = pl.Series(self.random.random(rows) < ABOUT_A_TARGET)
        company = self._zipf(self.companies, rows)["names"].zip_with(ours, self._words("name", rows))
        return pl.DataFrame({"published": stamps, "headline": self._texts(HEADLINES, company=company)})

    def tweets(self, stamps: pl.Series) -> pl.DataFrame:
        about = self._zipf(self.companies, len(stamps))
        texts = self._texts(TWEETS, company=about["names"], ticker=about["ticker"])
        return pl.DataFrame({"created_at": stamps, "text": texts})

    def _texts(self, shapes: list[str], **given: pl.Series) -> pl.Series:
        """Each in a shape of its own, except for some that repeat the text before."""
        parts = []
        for index, shape in enumerate(shapes):
            subjects, pieces = pl.DataFrame(given).gather_every(len(shapes), index), []
            for literal, slot, _, _ in Formatter().parse(shape):
                pieces.append(pl.lit(literal))
                if slot:
                    pieces.append(pl.lit(subjects[slot] if slot in given else self._words(slot, len(subjects))))
            parts.append(pl.select(pl.concat_str(pieces)).to_series())
        texts = pl.concat(parts)
        places = self.random.permutation(len(texts))
        return texts.gather(np.where(self.random.random(len(texts)) < REPEATED, np.roll(places, 1), places))

    def _words(self, slot: str, count: int) -> pl.Series:
        return self._zipf(self.words[slot].to_frame(), count).to_series()

    def _zipf(self, ranked: pl.DataFrame, count: int) -> pl.DataFrame:
        """Rows drawn with a chance that falls as one over their rank."""
        return ranked[((len(ranked) + 1) ** self.random.random(count)).astype(int) - 1]


def _write_batches(path: Path, rows: int, make: Callable[[pl.Series], pl.DataFrame]) -> None:
    """Evenly spaced from the start to the last session's cutoff."""
    start, end = (datetime.combine(day, time(12), UTC).timestamp() for day in (START, END))
    with path.open("wb") as file:
        for first in range(0, rows, BATCH):
            seconds = start + (end - start) / rows * np.arange(first, min(first + BATCH, rows))
            stamps = pl.Series(seconds.astype(np.int64) * 1000).cast(pl.Datetime("ms"))
            batch = make(stamps).with_row_index("id", first)
            batch.write_csv(file, include_header=not first, datetime_format="%FT%TZ")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for name, default in {"headlines": 0, "tweets": 0, "targets": 16, "seed": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    write_study(**vars(parser.parse_args()))

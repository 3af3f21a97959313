"""Writes a commented `eventcast.toml`, with dates and targets taken from the user's files if any are given."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

import polars as pl

from eventcast.assets.ingest.files.options import ReadOptions
from eventcast.assets.ingest.files.reader import find, read, read_table
from eventcast.assets.settings import Settings
from eventcast.assets.settings_file import NAME
from eventcast.errors import EventcastError

INDEXES = ("SPY", "^GSPC", "QQQ", "DIA", "^DJI", "DJIA")
TEST_SHARE = 0.3
TEMPLATE = """\
start = {start}
{end}  # leave out to keep going every day
test_from = {test_from}  # forecasts from here on are out of sample
targets = {targets}
{market}  # sees all text; other targets see the text that names them
{companies}  # columns: ticker,names
exchange = "XNYS"  # the calendar; London is "XLON"
cutoff = "09:00"  # exchange time, before the open
label = "open_to_close"  # or "close_to_close", the papers' label
models = {models}  # the first one makes the morning forecast
seed = 0

# A path is a file, a folder or a glob. Stamps that carry no zone need timezone = "America/New_York" or the like.
# In place of a path: feed = "https://..." for headlines, source = "x" for tweets, source = "yahoo" for prices.
{sources}
"""


@dataclass
class Contents:
    """What the user's files hold."""

    sources: list[tuple[str, str]] = field(default_factory=list)  # kind, path
    text_days: list[date] = field(default_factory=list)
    price_days: list[date] = field(default_factory=list)
    tickers: set[str] = field(default_factory=set)
    companies: str | None = None


EXAMPLE_DAYS = [date(2006, 10, 20), date(2013, 11, 21)]
EXAMPLE = Contents([("headlines", "headlines.csv"), ("prices", "prices/*.csv")], EXAMPLE_DAYS, EXAMPLE_DAYS, {"SPY"})


def write_template(folder: Path, files: list[Path], options: ReadOptions) -> Path:
    path = folder / NAME
    if folder.is_file():
        raise EventcastError(f"{folder} is a file. Name the new study's folder first, then the files.")
    if path.exists():
        raise EventcastError(f"{path} exists already. Edit it, or choose another folder.")
    contents = _survey(folder, files, options) if files else EXAMPLE
    start, end = _shared_span(contents)
    market = next((ticker for ticker in INDEXES if ticker in contents.tickers), None)
    if len(contents.tickers) == 1 and not contents.companies:
        [market] = contents.tickers
    extra = "".join(f"\n{key} = {_toml(value)}" for key, value in options.model_dump(exclude_defaults=True).items())
    text = TEMPLATE.format(
        start=start,
        end=f"end = {end}",
        test_from=end - timedelta(round((end - start).days * TEST_SHARE)),
        targets=_toml(sorted(contents.tickers)),
        market=f"market = {_toml(market)}" if market else '# market = "SPY"',
        companies=f"companies = {_toml(contents.companies)}" if contents.companies else '# companies = "companies.csv"',
        models=_toml(Settings.model_fields["models"].default),
        sources="\n\n".join(f"[[{kind}]]\npath = {_toml(name)}{extra}" for kind, name in contents.sources),
    )
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def _survey(folder: Path, files: list[Path], options: ReadOptions) -> Contents:
    contents = Contents()
    for given in (file.expanduser().resolve() for file in files):
        name = (given.relative_to(folder) if given.is_relative_to(folder) else given).as_posix()
        if _lists_companies(given):
            contents.companies = name
            continue
        kinds = set()
        for kind, rows in _batches(given, options):
            kinds.add(kind)
            days = rows["session"] if kind == "prices" else rows["known_at"].dt.date()
            (contents.price_days if kind == "prices" else contents.text_days).extend(days.unique())
            contents.tickers.update(rows["ticker"].str.to_uppercase().unique() if kind == "prices" else ())
        if len(kinds) > 1:
            raise EventcastError(f"{given} holds {' and '.join(sorted(kinds))}. Name each kind's files apart.")
        contents.sources += [(kind, name) for kind in kinds]
    return contents


def _lists_companies(path: Path) -> bool:
    is_small_table = path.suffix.lower() in (".csv", ".tsv", ".xlsx") and path.is_file() and path.stat().st_size < 1e6
    try:
        return is_small_table and set(read_table(path).columns) in ({"ticker", "names"}, {"ticker", "name"})
    except EventcastError:  # the reader of text and prices will say what is wrong with it
        return False


def _batches(given: Path, options: ReadOptions) -> Iterator[tuple[str, pl.DataFrame]]:
    for unit in find(str(given), Path.cwd(), None):
        reading = read(unit, None, options)
        yield from ((reading.kind, batch.rows) for batch in reading.batches)


def _shared_span(contents: Contents) -> tuple[date, date]:
    texts, prices = contents.text_days, contents.price_days
    if not texts or not prices:
        raise EventcastError(f"A study needs text and prices, and these files hold no {'prices' if texts else 'text'}.")
    start, end = max(min(texts), min(prices)), min(max(texts), max(prices))
    if start >= end:
        raise EventcastError(
            f"The text ({min(texts)} to {max(texts)}) and the prices ({min(prices)} to {max(prices)}) share no days."
        )
    return start, end


def _toml(value: object) -> str:
    """JSON's strings, lists and booleans are TOML's too."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)

"""A first look at a user's files, to find the sources, days and targets of a study on them."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from eventcast.assets.ingest.files.options import Kind, ReadOptions
from eventcast.assets.ingest.files.reader import find, read, read_table
from eventcast.errors import EventcastError

INDEXES = ("SPY", "^GSPC", "QQQ", "DIA", "^DJI", "DJIA")
LARGEST_COMPANIES_FILE = 1_000_000  # bytes


@dataclass
class Survey:
    sources: list[tuple[Kind, Path]] = field(default_factory=list)
    text_days: set[date] = field(default_factory=set)
    price_days: set[date] = field(default_factory=set)
    tickers: set[str] = field(default_factory=set)
    companies: Path | None = None

    @classmethod
    def of(cls, files: list[Path], options: ReadOptions) -> "Survey":
        survey = cls()
        for path in files:
            if _lists_companies(path):
                survey.companies = path
            else:
                survey._add_source(path, options)
        return survey

    @property
    def market(self) -> str | None:
        """The target to see all text: an index, or a lone ticker whose names are not known."""
        if len(self.tickers) == 1 and not self.companies:
            return min(self.tickers)
        return next((ticker for ticker in INDEXES if ticker in self.tickers), None)

    def shared_span(self) -> tuple[date, date]:
        """The first and last day of the time that has both text and prices."""
        texts, prices = self.text_days, self.price_days
        if not texts or not prices:
            lacking = "prices" if texts else "text"
            raise EventcastError(f"A study needs text and prices, and these files hold no {lacking}.")
        start, end = max(min(texts), min(prices)), min(max(texts), max(prices))
        if start >= end:
            spans = f"The text ({min(texts)} to {max(texts)}) and the prices ({min(prices)} to {max(prices)})"
            raise EventcastError(f"{spans} share no days.")
        return start, end

    def _add_source(self, path: Path, options: ReadOptions) -> None:
        kinds: set[Kind] = set()
        for unit in find(str(path), Path.cwd(), None):
            reading = read(unit, None, options)
            kinds.add(reading.kind)
            for batch in reading.batches:
                if reading.kind == "prices":
                    self.price_days.update(batch.rows["session"].unique())
                    self.tickers.update(batch.rows["ticker"].str.to_uppercase().unique())
                else:
                    self.text_days.update(batch.rows["known_at"].dt.date().unique())
        if len(kinds) > 1:
            raise EventcastError(f"{path} holds {' and '.join(sorted(kinds))}. Name each kind's files apart.")
        self.sources.append((kinds.pop(), path))


def _lists_companies(path: Path) -> bool:
    is_table = path.suffix.lower() in (".csv", ".tsv", ".xlsx") and path.is_file()
    if not is_table or path.stat().st_size > LARGEST_COMPANIES_FILE:
        return False
    try:
        return set(read_table(path).columns) in ({"ticker", "names"}, {"ticker", "name"})
    except EventcastError:  # the reader of text and prices will say what is wrong with it
        return False

"""Which targets see a text."""

import polars as pl

from eventcast.assets.ingest.files.reader import read_table
from eventcast.assets.study import Study
from eventcast.errors import EventcastError

# At the start of a headline, or in Title Case, a capital does not mark these common words as names.
NOT_COMPANIES = (
    r"(?i)(?-u:\b)("  # ASCII word ends: Unicode ones are many times slower on a text with an emoji
    r"visa[ -](rules?|waivers?|free|bans?|restrictions?|requirements?|applica\w+|fraud|regime|polic\w+|curbs)"
    r"|(student|work|travel|tourist|entry|h-1b) visa|big apple|apache helicopters?|amazon (rainforest|river|jungle)"
    r"|(price|inflation|growth|takeover) target|(trade|budget|wage|pay|output) gap)(?-u:\b)"
)
BRACKETED_TICKER = r"\(([A-Z]+)(\.[A-Z]+)?\)"  # (AAPL) and (AAPL.O) are read as $AAPL


def company_names(study: Study) -> dict[str, list[str]]:
    """Each target's names. One that the companies file lacks goes by its ticker, if that is not a mere letter."""
    settings = study.settings
    names: dict[str, list[str]] = {}
    if settings.companies:
        path = study.root / settings.companies
        if not path.is_file():
            raise EventcastError(f"`companies`: there is no file {path}.")
        table = read_table(path).rename({"name": "names"}, strict=False)
        if not {"ticker", "names"} <= set(table.columns):
            raise EventcastError(f"{path} needs the columns `ticker` and `names`, and has {table.columns}.")
        for ticker, listed in table.select("ticker", "names").drop_nulls().rows():
            names.setdefault(ticker.upper(), []).extend(filter(None, map(str.strip, listed.split("|"))))
    return {ticker: names.get(ticker, [ticker] * (len(ticker) > 2)) for ticker in settings.targets}


def with_targets(texts: pl.DataFrame, names: dict[str, list[str]], market: str | None) -> pl.DataFrame:
    """A row per text and `ticker` that sees it.

    A text's own `tickers` decide if it has any. Otherwise a company's name must stand in it as whole words, spelt
    as given or in capitals, or its ticker as `$AAPL` or `(AAPL)`. The market sees everything.
    """
    numbered = texts.lazy().with_row_index()
    tagged = pl.col("tickers").list.len() > 0
    links = [
        numbered.filter(tagged).select("index", ticker="tickers").explode("ticker"),
        _named(numbered.filter(~tagged), names),
    ]
    if market:
        links.append(numbered.select("index", ticker=pl.lit(market)))
    target = pl.col("ticker").cast(pl.Enum(sorted(names)), strict=False)  # null for others, and quick to sort
    seen = pl.concat(links).with_columns(target).drop_nulls().unique().sort("index", "ticker").collect()
    return texts.drop("tickers")[seen["index"]].with_columns(seen["ticker"].cast(pl.String))


def _named(texts: pl.LazyFrame, names: dict[str, list[str]]) -> pl.LazyFrame:
    """A text's `index` and a `ticker` for each name in it. One pass finds them all, however many there are."""
    pairs = [
        (spelling, ticker)
        for ticker, own in names.items()
        for name in (*own, f"${ticker}")
        for spelling in ((name,) if name == ticker else (name, name.upper(), name.title()))
    ]
    spellings = pl.DataFrame(pairs, ["found", "ticker"], orient="row").with_columns(found=_spaced(pl.col("found")))
    plain = pl.col("text").str.replace_all(NOT_COMPANIES, " ").str.replace_all(BRACKETED_TICKER, "$$${1}")
    found = _spaced(plain).str.extract_many(spellings["found"].unique().to_list(), overlapping=True)
    return (
        texts.select("index", found=found).explode("found").join(spellings.lazy(), on="found").select("index", "ticker")
    )


def _spaced(text: pl.Expr) -> pl.Expr:
    """Words between single spaces, so that a substring match is a whole-word match."""
    return (" " + text + " ").str.replace_all(r"[^\w$&]{2,}|[^\w$& ]", " ")  # lone spaces need no work

"""Headlines and tweets from the cells that hold them."""

import html
import re
from collections.abc import Callable

import polars as pl

from eventcast.assets.ingest.files.options import Kind, ReadOptions
from eventcast.assets.ingest.files.stamps import settle_instants

COLUMNS = ["file", "line", "id", "text", "tickers", "known_at", "timed"]
LONGEST = {"headlines": 2_000, "tweets": 30_000}  # characters; X allows 25,000
NOT_PLAIN = r"""[^ -~]|[&<]|  |^'|^b['"]"""  # any other text is clean as it stands
ENTITY = r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});"
BYTES_LITERAL = r"""^b('.*'|".*")$"""
BYTE_ESCAPE = rb"""\\(x[0-9a-f]{2}|[nrt'"\\])"""
MARKUP = r"</?(?:a|b|i|u|p|br|em|strong|span|div|font)(?: [^<>]*)?/?>|\x1b\[[0-9;]*m"
CASHTAG = r"(?-u)\B\$[A-Za-z]{1,6}([.-][A-Za-z])?\b"


def converter(
    whole: pl.LazyFrame, kind: Kind, options: ReadOptions, exchange_zone: str
) -> Callable[[pl.LazyFrame], pl.LazyFrame]:
    """Settles what `whole` leaves open, and returns what gives any part of it COLUMNS and a `reason`."""
    stamps = settle_instants(whole, options, exchange_zone)
    text, listed = pl.col("text"), pl.col("tickers")
    tickers = _listed(pl.col("ticker"))
    if kind == "tweets":
        untagged = pl.when(listed.list.len() == 0).then(text)
        cashtags = untagged.str.extract_all(CASHTAG).list.eval(pl.element().str.slice(1).str.to_uppercase())
        listed = pl.coalesce(cashtags, listed)
    reason = pl.coalesce(
        "reason",
        pl.when(text.fill_null("").is_in(["", "NaN", "nan", "NULL", "null", "N/A", "#N/A", "NA"])).then(
            pl.lit("no text")
        ),
        stamps.fault(),
        pl.when(pl.col("known_at").is_null()).then(pl.format("'{}' is in the hour that clocks skip", "stamp")),
        pl.when(text.str.len_chars() > LONGEST[kind]).then(pl.lit(f"text over {LONGEST[kind]:,} characters")),
    )
    # A spreadsheet rounds ids to 1.38758E+18, which would make different tweets one.
    rounded = pl.col("id").str.contains(r"^[0-9][.,]?[0-9]*[eE]\+?[0-9]{1,2}$")
    own_id = pl.when(~rounded).then(pl.col("id").str.strip_suffix(".0"))

    def convert(rows: pl.LazyFrame) -> pl.LazyFrame:
        cleaned = stamps.known(rows).with_columns(text=text.map_batches(_clean, pl.String), tickers=tickers)
        return cleaned.with_columns(id=own_id, tickers=listed.list.unique(maintain_order=True), reason=reason)

    return convert


def _clean(texts: pl.Series) -> pl.Series:
    """One line of plain text, without the markup and escapes of HTML, Python or a spreadsheet."""
    return _changed_where(texts, NOT_PLAIN, _plain)


def _plain(texts: pl.Series) -> pl.Series:
    texts = _changed_where(texts, f"{ENTITY}|{BYTES_LITERAL}", lambda some: list(map(_unescape, some)))
    texts = texts.str.replace_all(r"[\u200b\ufeff\u00ad]", "").str.replace_all(MARKUP, " ")
    texts = texts.str.replace_all(r"[\s\x00-\x1f]{2,}|[\s\x00-\x1f&&[^ ]]", " ")
    return texts.str.replace(r"^' ?([=+@-])", "$1").str.strip_chars().str.normalize("NFC")


def _changed_where(texts: pl.Series, pattern: str, change: Callable[[pl.Series], pl.Series | list[str]]) -> pl.Series:
    places = texts.str.contains(pattern).arg_true()
    return texts.clone().scatter(places, change(texts.gather(places))) if len(places) else texts


def _unescape(text: str) -> str:
    if re.match(BYTES_LITERAL, text):
        raw = re.sub(BYTE_ESCAPE, lambda at: at[0].decode("unicode_escape").encode("latin-1"), text[2:-1].encode())
        text = raw.decode(errors="ignore")
    return re.sub(ENTITY, lambda entity: html.unescape(entity[0]), text)


def _listed(cell: pl.Expr) -> pl.Expr:
    """The tickers in `aapl`, `AAPL;MSFT`, `['AAPL', 'MSFT']`, `NASDAQ:AAPL` or `AAPL US Equity`."""
    bare = (
        cell.fill_null("")
        .str.normalize("NFKC")
        .str.to_uppercase()
        .str.replace_all(r"^(NAN|NULL|NONE|#?N/A)$|[A-Z]+: ?| [A-Z]{2} EQUITY", "")
    )
    return bare.str.extract_all(r"[\p{L}0-9^][\w.=&-]*")

"""Daily prices from the cells that hold them."""

from collections.abc import Callable

import polars as pl

from eventcast.assets.ingest.files.names import PRICE_ROLES
from eventcast.assets.ingest.files.options import ReadOptions
from eventcast.assets.ingest.files.stamps import first_row, settle_days
from eventcast.errors import EventcastError

COLUMNS = ["file", "line", "session", "ticker", *PRICE_ROLES]
DECORATION = r"^[A-Z]{0,3}\p{Sc}|^[A-Z]{3}|[A-Z]{3}$|[\p{Sc}\s'\u2019]"  # currencies, and spaces between thousands
WITH_POINT = r"^[+-]?([0-9]*|[1-9][0-9]{0,2}(,[0-9]{2,3})*,[0-9]{3})(\.[0-9]*)?([eE][+-]?[0-9]+)?$"
WITH_COMMA = r"^[+-]?([0-9]*|[1-9][0-9]{0,2}(\.[0-9]{3})+)(,[0-9]*)?([eE][+-]?[0-9]+)?$"


def converter(whole: pl.LazyFrame, options: ReadOptions, exchange_zone: str) -> Callable[[pl.LazyFrame], pl.LazyFrame]:
    """Settles what `whole` leaves open, and returns what gives any part of it COLUMNS and a `reason`."""
    stamps = settle_days(whole, options, exchange_zone)
    schema = whole.collect_schema()
    written = [role for role in PRICE_ROLES if schema[role] == pl.String]
    comma = bool(written) and _has_decimal_comma(whole, written, options)
    numbers = {role: _number(role, comma) if role in written else pl.col(role) for role in PRICE_ROLES}
    values = {role: pl.col(f"{role}_value") for role in PRICE_ROLES}
    usable = {role: pl.when(value.is_finite() & (value > 0)).then(value) for role, value in values.items()}
    reason = pl.coalesce(
        "reason",
        stamps.fault(),
        pl.when(pl.col("ticker").is_null()).then(pl.lit("no ticker")),
        *(
            pl.when(values[role].is_null() & pl.col(role).str.contains("[0-9]")).then(
                pl.format(f"{role} '{{}}' is not a number", pl.col(role).str.head(30))
            )
            for role in written
        ),
        pl.when(values["close"] <= 0).then(pl.lit("the close is not positive")),
        pl.when(usable["close"].is_null()).then(pl.lit("no close")),
        # Its raw close among adjusted ones would be a false jump.
        pl.when(usable["adj_close"].is_null() & (usable["adj_close"].count().over("ticker") > 0)).then(
            pl.lit("no adjusted close")
        ),
    )

    def convert(rows: pl.LazyFrame) -> pl.LazyFrame:
        parsed = stamps.resolve(rows).with_columns(number.alias(f"{role}_value") for role, number in numbers.items())
        return parsed.with_columns(**usable, session="day", ticker=pl.col("ticker").str.to_uppercase(), reason=reason)

    _refuse_other_than_daily(stamps.resolve(whole.head(50_000)).drop_nulls(["day", "close"]).collect())
    return convert


def undecorated(cell: pl.Expr) -> pl.Expr:
    return cell.str.normalize("NFKC").str.replace_all(DECORATION, "")


def _number(role: str, comma: bool) -> pl.Expr:
    cell = pl.col(role)
    digits = cell.str.replace_all("." if comma else ",", "", literal=True).str.replace(",", ".", literal=True)
    return pl.when(cell.str.contains(WITH_COMMA if comma else WITH_POINT)).then(digits).cast(pl.Float64, strict=False)


def _has_decimal_comma(whole: pl.LazyFrame, roles: list[str], options: ReadOptions) -> bool:
    if options.decimal_comma is not None:
        return options.decimal_comma
    cells = whole.unpivot(roles, index=["file", "line"])
    cell = pl.col("value")
    point, comma = cell.str.contains(WITH_POINT), cell.str.contains(WITH_COMMA)
    counts = cells.select(points=(point & ~comma).sum(), commas=(comma & ~point).sum())
    points, commas = counts.collect().row(0)
    if points != commas:
        return commas > points
    # Where every price is like 45.857, either reading gives the same returns. Beside a 998, they do not.
    doubtful = "[.,]" if points or first_row(cells, cell.str.contains("^[0-9]{3}$")) else ","
    if row := first_row(cells, cell.str.contains(doubtful) & (point | comma)):
        raise EventcastError(
            f"{row['file']} line {row['line']}: the mark in {row['value']!r} could be a decimal mark or "
            "separate thousands, and no price in the file settles it. Set decimal_comma = true or false."
        )
    return False


def _refuse_other_than_daily(rows: pl.DataFrame) -> None:
    if rows.n_unique(["day", "ticker", "close"]) > 1.5 * rows.n_unique(["day", "ticker"]) + 2:
        raise EventcastError(
            f"{rows['file'][0]} has several closes a day for one ticker. Give daily prices, or name the "
            'column that tells the stocks apart, such as columns = {ticker = "company"}.'
        )
    gaps = rows["day"].unique().sort().diff().dt.total_days()
    if len(gaps) > 20 and (gaps > 3).all():
        raise EventcastError(f"{rows['file'][0]} holds weekly or monthly prices. Give daily prices.")

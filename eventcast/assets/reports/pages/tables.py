"""Frames as tables of a page."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import polars as pl

from eventcast.assets.reports.pages.page import Table

Format = Callable[[Any], str]


def plain(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:z.3f}"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M %Z}"
    return str(value)


class Column(NamedTuple):
    heading: str
    values: str | pl.Expr  # a column of the frame, or an expression on it
    write: Format = plain


def table(
    frame: pl.DataFrame, formats: Mapping[str, Format] | None = None, title: str = "", caption: str = ""
) -> Table:
    """The whole frame under its own column names. `formats` writes the columns that it names."""
    columns = [Column(name, name, (formats or {}).get(name, plain)) for name in frame.columns]
    return tabulate(frame, columns, title, caption)


def tabulate(frame: pl.DataFrame, columns: Sequence[Column], title: str = "", caption: str = "") -> Table:
    """The chosen columns. A missing value is shown as a dash."""
    shown = frame.select(**{str(position): column.values for position, column in enumerate(columns)})
    rows = [
        ["\N{EN DASH}" if value is None else column.write(value) for column, value in zip(columns, row, strict=True)]
        for row in shown.fill_nan(None).iter_rows()
    ]
    numeric = [dtype.is_numeric() for dtype in shown.dtypes]
    return Table(title, [column.heading for column in columns], rows, numeric, caption)

"""Frames as tables of a page."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

import polars as pl

from eventcast.assets.reports.page import Table

Format = Callable[[Any], str]


def table(
    frame: pl.DataFrame, formats: Mapping[str, Format] | None = None, title: str = "", caption: str = ""
) -> Table:
    """The frame under its own column names. `formats` writes the columns that it names; a null is a dash."""
    writers = [(formats or {}).get(name, _plain) for name in frame.columns]
    rows = [
        ["\N{EN DASH}" if value is None else write(value) for write, value in zip(writers, row, strict=True)]
        for row in frame.fill_nan(None).iter_rows()
    ]
    return Table(title, frame.columns, rows, [dtype.is_numeric() for dtype in frame.dtypes], caption)


def _plain(value: object) -> str:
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

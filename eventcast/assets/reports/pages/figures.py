"""Frames as interactive plots. They are built as plain data, which is far faster than Plotly's classes."""

from html import escape
from typing import Any

import polars as pl

from eventcast.assets.reports.pages.page import Figure

Trace = dict[str, Any]

# Okabe and Ito's colours for the colour-blind. Series differ by dash and marker too.
COLOURS = ("#0072b2", "#d55e00", "#5f6b76", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
MARKERS = ("circle", "diamond", "square", "triangle-up", "x")
PERCENT, MONEY = ".1~%", "$,.0f"


def line(name: str, x: pl.Series, y: pl.Series) -> Trace:
    return {"type": "scatter", "mode": "lines", "name": name, "x": _data(x), "y": _data(y)}


def dots(name: str, x: pl.Series, y: pl.Series, low: pl.Series | None = None, high: pl.Series | None = None) -> Trace:
    """Points, with whiskers from `low` to `high`."""
    trace = line(name, x, y) | {"mode": "markers"}
    if low is not None and high is not None:
        trace["error_y"] = {
            "array": _data(high - y),
            "arrayminus": _data(y - low),
            "thickness": 1.2,
            "width": 3,
        }
    return trace


def bars(name: str, x: pl.Series, y: pl.Series) -> Trace:
    return {"type": "bar", "opacity": 0.75, "name": name, "x": _data(x), "y": _data(y)}


def figure(
    title: str,
    traces: list[Trace],
    caption: str = "",
    x: str = "",
    y: str = "",
    x_format: str = "",
    y_format: str = PERCENT,
    categories: bool = False,
    y_from: float | None = None,
) -> Figure:
    """`x` and `y` title the axes, and their formats are d3's. `categories` spaces the x values evenly."""
    layout = {
        "xaxis": _axis(x, x_format) | {"showgrid": False, "type": "category" if categories else "-"},
        "yaxis": _axis(y, y_format) | {"autorangeoptions": {"clipmin": y_from}},
        "scattermode": "group" if categories else "overlay",
        "scattergap": 0.5,
        "showlegend": len(traces) > 1,
    }
    data = [_styled(trace, position) for position, trace in enumerate(traces)]
    return Figure(title, caption, {"data": data, "layout": layout})


def _styled(trace: Trace, position: int) -> Trace:
    colour, style = COLOURS[position % len(COLOURS)], position % len(DASHES)
    return trace | {
        "name": _text(trace["name"]),
        "line": {"color": colour, "dash": DASHES[style], "width": 2},
        "marker": {"color": colour, "symbol": MARKERS[style], "size": 8},
    }


def _axis(title: str, number_format: str) -> dict[str, Any]:
    return {"title": {"text": _text(title)}, "tickformat": number_format, "hoverformat": number_format}


def _data(values: pl.Series) -> list[Any]:
    if values.dtype.is_numeric():
        return [None if value is None else round(value, 4) for value in values.to_list()]
    return [_text(value) for value in values.cast(pl.String)]


def _text(text: str) -> str:
    """Plotly reads some HTML in labels, links included."""
    return escape(text, quote=False)

"""A page that is one file and opens offline. Every string given to it is shown as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from eventcast.assets.reports.wording import Tone


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Notice:
    """Caveats that a reader must not miss."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Banner:
    """A conclusion in large type."""

    label: str
    headline: str
    detail: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Card:
    label: str
    tag: str
    figure: str
    lines: Sequence[str]
    tone: Tone = "plain"


@dataclass(frozen=True)
class Cards:
    cards: Sequence[Card]


@dataclass(frozen=True)
class Table:
    """Made by the functions of `tables`."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[bool]
    caption: str


@dataclass(frozen=True)
class Figure:
    """Made by the functions of `figures`. `plot` is a Plotly figure as plain data."""

    title: str
    caption: str
    plot: dict[str, Any]


@dataclass(frozen=True)
class Row:
    """Side by side where there is room."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Folded:
    """Closed until the reader opens it."""

    title: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Choice:
    """Shows one option at a time. One menu in the page's bar steers every choice on the page."""

    options: dict[str, Sequence["Block"]]


Block = Text | Notice | Banner | Cards | Table | Figure | Row | Folded | Choice


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


def render(title: str, sections: Sequence[Section], subtitle: str = "") -> str:
    """The page's HTML. A section without blocks is left out."""
    templates = Environment(
        loader=PackageLoader("eventcast.assets.reports.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["kind"] = lambda block: type(block).__name__
    choices = [block for section in sections for block in section.blocks if isinstance(block, Choice)]
    return templates.get_template("page.html").render(
        title=title,
        subtitle=subtitle,
        sections=[section for section in sections if section.blocks],
        options=list(dict.fromkeys(option for choice in choices for option in choice.options)),
        plotly=files("plotly").joinpath("package_data/plotly.min.js").read_text(encoding="utf-8"),
    )

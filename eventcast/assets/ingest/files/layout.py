"""Finds a table's header among its first rows, and checks that the rows below agree with it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import polars as pl

from eventcast.assets.ingest.files import spellings
from eventcast.assets.ingest.files.names import ZONE_IN_NAME, plain
from eventcast.assets.ingest.files.options import Kind, ReadOptions
from eventcast.assets.ingest.files.records import Cells
from eventcast.assets.ingest.files.roles import STAMP, Group, Roles, recognise
from eventcast.assets.ingest.files.table import Body
from eventcast.errors import EventcastError

MOST_TITLE_ROWS = 30


@dataclass(frozen=True)
class Layout:
    header: dict[int, str]  # by position
    groups: list[Group]
    body: Body

    @property
    def kind(self) -> Kind:
        return self.groups[0].kind

    def columns(self) -> dict[str, str]:
        taken: dict[str, dict[str, None]] = {}
        for group in self.groups:
            for role, position in group.roles.items():
                taken.setdefault(role, {})[self.header.get(position) or f"column {position + 1}"] = None
        return {role: ", ".join(columns) for role, columns in taken.items()}

    def zone_in_header(self) -> str | None:
        """The UTC of `Time (UTC)` or `published_utc`."""
        columns = self.columns()
        found = ZONE_IN_NAME.search(columns.get("time") or columns["date"])
        return found[0].lstrip(" _([") if found else None


def find_layout(head: list[Cells], unit: Path, kind: Kind | None, options: ReadOptions) -> Layout:
    if not head:
        raise EventcastError(f"{unit} is empty.")
    by_name = {role: name for role, name in options.columns.items() if isinstance(name, str)}
    positions = [place for place in options.columns.values() if isinstance(place, int)]
    header, start = _header(head, partial(recognise, unit=unit, kind=kind, given=by_name))
    may_start_with_a_date = any(map(str.isdigit, "".join(head[0])))
    if positions and not header and (by_name or not may_start_with_a_date):
        header, start = head[0], 1  # in unusual words
    rows = head[start:]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else len(header)
    if header and not positions:
        header = _aligned(header, rows, unit)
    most = max(width, len(header)) if positions else len(header)
    groups = recognise(header, unit, kind, options.columns)
    if not groups or max(positions, default=0) > most:
        raise _unrecognised(head, unit, kind, options)
    if kind is None and groups[0].kind == "prices" and any(_is_words(rows, g.roles["close"]) for g in groups):
        raise _unrecognised(head, unit, "headlines", options)  # under DATE,STORY, the second is no ticker
    unused = _unused_stamp(groups[0].roles, rows, options)
    groups = [replace(g, roles={role: at for role, at in g.roles.items() if role != unused}) for g in groups]
    _refuse_twins(header, groups[0].roles, rows, unit, options)
    # A missing field moves the rest left. That breaks a date, but turns one price into another.
    fewest = min(width, most) if groups[0].kind == "prices" else 0
    return Layout(dict(enumerate(map(str.strip, header))), groups, Body(start, fewest, most))


def _header(head: list[Cells], groups_in: Callable[[Cells], list[Group]]) -> tuple[Cells, int]:
    """The row that names the most columns, and the index of the row after it."""
    best: tuple[Cells, int] = [], 0
    most = 0
    for index in range(min(len(head), MOST_TITLE_ROWS)):
        cells, height = _stacked(head[index : index + 3]) or (head[index], 1)
        if (named := sum(len(group.roles) for group in groups_in(cells))) > most:
            best, most = (cells, index + height), named
    return best


def _stacked(rows: list[Cells]) -> tuple[Cells, int] | None:
    """yfinance's rows of fields, of tickers and of the index's name as one row, and how many they are."""
    by_label = {plain(row[0]): row[1:] for row in rows[:2] if row}
    if by_label.keys() != {"price", "ticker"}:
        return None
    pairs = zip(_unmerged(by_label["price"]), _unmerged(by_label["ticker"]), strict=False)
    named_index = len(rows) == 3 and not "".join(rows[2][1:]).strip()
    return ["Date", *(f"{ticker.strip().upper()} {name.strip()}" for name, ticker in pairs)], 2 + named_index


def _unmerged(cells: Cells) -> Cells:
    """A spreadsheet merges equal neighbours, which leaves all but the first blank."""
    return pl.Series(cells, dtype=pl.String).replace("", None).forward_fill().fill_null("").to_list()


def _aligned(header: Cells, rows: list[Cells], unit: Path) -> Cells:
    """Allows for row numbers that the header does not name, as R writes them."""
    wider = [row for row in rows if "".join(row[len(header) :]).strip()]
    if 2 * len(wider) <= len(rows):
        return header
    if all(row[0].isdigit() and len(row[0]) < 8 for row in wider):
        return ["row", *header]
    raise EventcastError(
        f"{unit} has {len(header)} names in its header and {len(wider[0])} fields in its rows. Quote fields "
        "that hold a separator, or give the columns by position, such as columns = {date = 1, text = 2}."
    )


def _is_words(rows: list[Cells], position: int) -> bool:
    """Whether most of a column's cells have more letters than a currency or `null` has."""
    cells = _column(rows, position).str.strip_chars().replace("", None)
    return 2 * (cells.str.count_matches(r"\p{L}") > 4).sum() > cells.count()


def _column(rows: list[Cells], position: int) -> pl.Series:
    return pl.Series([row[position] for row in rows if len(row) > position], dtype=pl.String)


def _unused_stamp(roles: Roles, rows: list[Cells], options: ReadOptions) -> str | None:
    """Both `date` and `time` are used only where `time` is the clock of that date."""
    if not roles.keys() >= STAMP:
        return None
    parts = spellings.split(_column(rows, roles["time"]), options.timezone)
    days = max(parts[order].count() for order in spellings.ORDERS)
    if parts["clock"].count() > 2 * days:
        return None
    return "date" if days and options.columns.keys() & STAMP != {"date"} else "time"


def _refuse_twins(header: Cells, roles: Roles, rows: list[Cells], unit: Path, options: ReadOptions) -> None:
    keys = [plain(name) for name in header]
    for role in roles.keys() - options.columns.keys():
        taken = roles[role]
        for twin in (at for at, key in enumerate(keys) if key and key == keys[taken] and at > taken):
            if any(row[twin] not in ("", row[taken]) for row in rows if len(row) > twin):
                raise EventcastError(
                    f"{unit} has {header[taken]!r} in column {taken + 1} and {header[twin]!r} in column "
                    f"{twin + 1}. Choose one, such as columns = {{{role} = {taken + 1}}}."
                )


def _unrecognised(head: list[Cells], unit: Path, kind: Kind | None, options: ReadOptions) -> EventcastError:
    fullest = max(head[:10], key=lambda cells: sum(map(bool, cells)))
    shown = ", ".join(f"{position} {cell[:30]!r}" for position, cell in enumerate(fullest[:15], 1))
    needed, either = "close" if kind == "prices" else "text", "" if kind else " or a close"
    problem = f"columns = {options.columns} does not find" if options.columns else "no header names"
    return EventcastError(
        f"{unit}: {problem} a date and a {needed}{either} among {shown}. Give each column's name or position, "
        f"such as columns = {{ticker = 1, date = 3, {needed} = 4}}."
    )

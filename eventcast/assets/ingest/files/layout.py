"""Finds a table's header, what kind of data it holds, and which column is which."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from eventcast.assets.ingest.files import names, spellings
from eventcast.assets.ingest.files.names import NAMES, PRICE_ROLES, plain
from eventcast.assets.ingest.files.options import Kind, ReadOptions
from eventcast.assets.ingest.files.records import Cells
from eventcast.assets.ingest.files.table import Body
from eventcast.errors import EventcastError

Roles = dict[str, int]


@dataclass(frozen=True)
class Group:
    """The columns of one headline or of one ticker's prices. Wide tables have several in a row."""

    roles: Roles
    ticker: str | None = None


@dataclass(frozen=True)
class Layout:
    kind: Kind
    header: Cells
    groups: list[Group]
    body: Body = field(default=Body(0, 0, 0))

    def columns(self) -> dict[str, str]:
        taken: dict[str, dict[str, None]] = {}
        for group in self.groups:
            for role, position in group.roles.items():
                name = self.header[position].strip() if position < len(self.header) else ""
                taken.setdefault(role, {})[name or f"column {position + 1}"] = None
        return {role: ", ".join(columns) for role, columns in taken.items()}


def is_header(cells: Cells, unit: Path, kind: Kind | None, options: ReadOptions) -> bool:
    return _recognise(cells, unit, kind, options.columns) is not None


def find_layout(head: list[Cells], unit: Path, kind: Kind | None, options: ReadOptions) -> Layout:
    if not head:
        raise EventcastError(f"{unit} is empty.")
    by_name: dict[str, str | int] = {
        role: name for role, name in options.columns.items() if isinstance(name, str)
    }
    positions = {role: place - 1 for role, place in options.columns.items() if isinstance(place, int)}
    header, start = _header(head, unit, kind, by_name)
    if not header and (by_name or not positions):
        header, start = _header(head, unit, kind, options.columns)
    rows = head[start:]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else len(header)
    if header and not positions:
        header = _aligned(header, rows, unit)
    layout = _recognise(header, unit, kind, options.columns)
    if layout is None or max(positions.values(), default=-1) >= max(width, len(header)):
        raise _unrecognised(head, unit, kind, options)
    groups = [replace(group, roles=_one_stamp(group.roles, rows, options)) for group in layout.groups]
    _refuse_twins(layout, rows, unit, options)
    # A missing field moves the rest left. That breaks a date, but turns one price into another.
    fewest = min(width, len(header) or width) if layout.kind == "prices" else 0
    most = max(width, len(header)) if positions else len(header)
    return replace(layout, groups=groups, body=Body(start, fewest, most))


def _header(
    head: list[Cells], unit: Path, kind: Kind | None, given: dict[str, str | int]
) -> tuple[Cells, int]:
    """The header, below any titles, and the index of the first row after it."""
    for index, cells in enumerate(head[:50]):
        if stacked := _stacked_header(head[index : index + 3]):
            return stacked[0], index + stacked[1]
        if _recognise(cells, unit, kind, given):
            return cells, index + 1
    return [], 0


def _stacked_header(rows: list[Cells]) -> tuple[Cells, int] | None:
    """yfinance's rows of fields, of tickers and, optionally, of the index's name, as one row."""
    by_label = {plain(row[0]): row[1:] for row in rows[:2] if row}
    if by_label.keys() != {"price", "ticker"}:
        return None
    pairs = zip(by_label["price"], by_label["ticker"], strict=False)
    named_index = len(rows) == 3 and not "".join(rows[2][1:]).strip()
    return ["Date", *(f"{name.strip()}, {ticker.strip().upper()}" for name, ticker in pairs)], 2 + named_index


def _aligned(header: Cells, rows: list[Cells], unit: Path) -> Cells:
    """Allows for row numbers that the header does not name, as R writes them."""
    wider = [row for row in rows if "".join(row[len(header) :]).strip()]
    if 2 * len(wider) <= len(rows):
        return header
    if all(row[0].isdigit() for row in wider):
        return ["#", *header]
    raise EventcastError(
        f"{unit} has {len(header)} names in its header and {len(wider[0])} fields in its rows. Quote the fields "
        "that hold a separator, or give the columns by position, such as columns = {date = 1, text = 2}."
    )


def _recognise(header: Cells, unit: Path, kind: Kind | None, given: dict[str, str | int]) -> Layout | None:
    keys = [plain(name[:100]) for name in header]
    chosen: Roles = {}
    for role, column in given.items():
        if isinstance(column, int):
            chosen[role] = column - 1
        elif column in header or plain(column) in keys:
            chosen[role] = header.index(column) if column in header else keys.index(plain(column))
        else:
            return None
    for candidate in [kind] if kind else _likely_kinds(keys, unit, chosen):
        free = {
            key: position
            for position, key in reversed(list(enumerate(keys)))
            if position not in chosen.values()
        }
        usual = {
            role: next(free[name] for name in known if name in free)
            for role, known in NAMES[candidate].items()
            if not free.keys().isdisjoint(known)
        }
        if chosen.keys() & {"date", "time"}:
            usual.pop("date" if "date" in chosen else "time", None)
        roles = usual | {role: position for role, position in chosen.items() if role in NAMES[candidate]}
        if (
            not roles.keys() & {"date", "time"}
            and keys[:1] in ([""], ["index"], ["unnamed0"])
            and candidate == "prices"
        ):
            roles["date"] = 0  # an index that pandas or R left unnamed
        groups = _price_groups(header, roles) if candidate == "prices" else _text_groups(keys, roles)
        if groups and roles.keys() & {"date", "time"}:
            return Layout(candidate, header, groups)
    return None


def _likely_kinds(keys: list[str], unit: Path, chosen: Roles) -> list[Kind]:
    if chosen.keys() & PRICE_ROLES:
        return ["prices"]
    signs = " ".join([*keys, unit.name.lower()])
    tweets = names.TWEET_SIGNS.search(signs) and not names.HEADLINE_SIGNS.search(" ".join(keys))
    return ["tweets" if tweets or {"text", "createdat"} <= set(keys) else "headlines", "prices"]


def _text_groups(keys: list[str], roles: Roles) -> list[Group]:
    if "text" in roles:
        return [Group(roles)]
    return [
        Group(roles | {"text": at}) for at, key in enumerate(keys) if names.NUMBERED_HEADLINE.fullmatch(key)
    ]


def _price_groups(header: Cells, roles: Roles) -> list[Group]:
    stamp = {role: position for role, position in roles.items() if role in ("date", "time")}
    by_ticker: dict[str | None, Roles] = {}
    others = {at: name.strip() for at, name in enumerate(header) if at not in stamp.values() and name.strip()}
    if roles.keys() & {"close", "adj_close"}:
        by_ticker[None] = roles
    elif roles == stamp and all(map(names.TICKER.fullmatch, others.values())):
        by_ticker = {ticker: stamp | {"close": position} for position, ticker in others.items()}
    else:
        for position, name in others.items():
            if found := names.price_of_ticker(name):
                by_ticker.setdefault(found[1], dict(stamp))[found[0]] = position
    for own in by_ticker.values():
        if "close" not in own and "adj_close" in own:  # an adjusted close cannot be set against a raw open
            own["close"] = own.pop("adj_close")
            for role in ("open", "high", "low"):
                own.pop(role, None)
    return [Group(own, ticker) for ticker, own in by_ticker.items() if "close" in own]


def _one_stamp(roles: Roles, rows: list[Cells], options: ReadOptions) -> Roles:
    """Keeps both `date` and `time` only where `time` is the clock of that date."""
    if not roles.keys() >= {"date", "time"}:
        return roles
    times = pl.Series([row[roles["time"]] for row in rows if len(row) > roles["time"]], dtype=pl.String)
    parts = spellings.split(times, options.timezone)
    if parts["month_first"].count() or parts["day_first"].count():
        unused = "time" if "date" in options.columns and "time" not in options.columns else "date"
    else:
        unused = "" if parts["clock"].count() else "time"
    return {role: position for role, position in roles.items() if role != unused}


def _refuse_twins(layout: Layout, rows: list[Cells], unit: Path, options: ReadOptions) -> None:
    keys = [plain(name) for name in layout.header]
    for role, taken in layout.groups[0].roles.items():
        for twin in range(taken + 1, len(keys) * (role not in options.columns)):
            if keys[twin] == keys[taken] != "" and any(
                row[twin] != row[taken] for row in rows if len(row) > twin
            ):
                raise EventcastError(
                    f"{unit} has {layout.header[taken]!r} in column {taken + 1} and {layout.header[twin]!r} in "
                    f"column {twin + 1}. Choose one, such as columns = {{{role} = {taken + 1}}}."
                )


def _unrecognised(head: list[Cells], unit: Path, kind: Kind | None, options: ReadOptions) -> EventcastError:
    first = max(head[:10], key=lambda cells: sum(map(bool, cells)))
    shown = ", ".join(f"{position} {cell[:30]!r}" for position, cell in enumerate(first[:15], 1))
    needed = "close" if kind == "prices" else "text"
    problem = f"columns = {options.columns} does not give" if options.columns else "no header names"
    return EventcastError(
        f"{unit}: {problem} a date and a {needed} among {shown}. Give the columns by name or by position, "
        f'such as columns = {{date = "when", {needed} = 4, ticker = 1}}.'
    )

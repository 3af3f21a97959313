"""Reads a header: what kind of data the table holds, and which column is which."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from eventcast.assets.ingest.files import names
from eventcast.assets.ingest.files.names import NAMES, PRICE_ROLES, plain
from eventcast.assets.ingest.files.options import Kind
from eventcast.assets.ingest.files.records import Cells

Roles = dict[str, int]  # positions from 0
STAMP = {"date", "time"}


@dataclass(frozen=True)
class Group:
    """The columns of one headline or of one ticker's prices. A wide table has several in each row."""

    kind: Kind
    roles: Roles
    ticker: str | None = None


def recognise(header: Cells, unit: Path, kind: Kind | None, given: Mapping[str, str | int]) -> list[Group]:
    """Empty unless `header`, with the columns that the user has `given`, has a stamp and a text or close."""
    keys = [plain(name) for name in header]
    chosen: Roles = {}
    for role, column in given.items():
        if isinstance(column, int):
            chosen[role] = column - 1
        elif plain(column) in keys:
            chosen[role] = header.index(column) if column in header else keys.index(plain(column))
        else:
            return []
    for candidate in [kind] if kind else _likely_kinds(keys, unit, chosen):
        roles = _roles(keys, candidate, chosen)
        if roles.keys() & STAMP:
            groups = _prices(header, roles) if candidate == "prices" else _texts(keys, roles, candidate)
            if groups:
                return groups
    return []


def _likely_kinds(keys: list[str], unit: Path, chosen: Roles) -> list[Kind]:
    if chosen.keys() & PRICE_ROLES:
        return ["prices"]
    header = " ".join(keys)
    tweets = names.TWEET_SIGNS.search(f"{header} {unit.name.lower()}") or {"text", "createdat"} <= set(keys)
    return ["tweets" if tweets and not names.HEADLINE_SIGNS.search(header) else "headlines", "prices"]


def _roles(keys: list[str], kind: Kind, chosen: Roles) -> Roles:
    free = {key: keys.index(key) for key in keys if keys.index(key) not in chosen.values()}
    roles = {role: free[name] for role, usual in NAMES[kind].items() for name in usual[::-1] if name in free}
    roles |= {role: position for role, position in chosen.items() if role in NAMES[kind]}
    if kind == "prices" and not roles.keys() & STAMP and keys[:1] in ([""], ["index"], ["unnamed0"]):
        roles["date"] = 0  # an index that pandas or R left unnamed
    return roles


def _texts(keys: list[str], roles: Roles, kind: Kind) -> list[Group]:
    if "text" in roles:
        return [Group(kind, roles)]
    numbered = [position for position, key in enumerate(keys) if names.NUMBERED_HEADLINE.fullmatch(key)]
    return [Group(kind, roles | {"text": position}) for position in numbered]


def _prices(header: Cells, roles: Roles) -> list[Group]:
    if roles.keys() & {"close", "adj_close"}:
        return [Group("prices", _with_close(roles))]
    stamp = {role: position for role, position in roles.items() if role in STAMP}
    others = {at: name.strip() for at, name in enumerate(header) if at not in stamp.values() and name.strip()}
    by_ticker: dict[str, Roles] = {}
    for position, name in others.items():
        if found := names.price_of_ticker(name):
            by_ticker.setdefault(found[1], dict(stamp)).setdefault(found[0], position)
    if not by_ticker and roles == stamp and all(map(names.TICKER.fullmatch, others.values())):
        by_ticker = {ticker: stamp | {"close": position} for position, ticker in others.items()}
    groups = (Group("prices", _with_close(own), ticker) for ticker, own in by_ticker.items())
    return [group for group in groups if "close" in group.roles]


def _with_close(roles: Roles) -> Roles:
    """With no raw close, the adjusted one stands alone: beside a raw open it would give false returns."""
    if "close" in roles or "adj_close" not in roles:
        return roles
    return {role: at for role, at in roles.items() if role not in PRICE_ROLES} | {"close": roles["adj_close"]}

"""What an asset declares: its pieces, what they depend on, how to build them, and its checks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import polars as pl

from eventcast.assets.ingest.files.options import Kind
from eventcast.assets.study import Study
from eventcast.assets.workers import Workers

if TYPE_CHECKING:
    from eventcast.assets.plan import Plan


class Piece(NamedTuple):
    """The unit that is built, and goes stale, as one."""

    session: date
    model: str = ""


WHOLE = Piece(date.min)  # the only piece of an asset that has no sessions

# Conditions for `Asset.tables`.
ALL_ROWS = "true"
BY_SESSION = "session = piece_session"
BY_MODEL = "session = piece_session AND model = piece_model"


class Reach(Enum):
    """Which sessions of an upstream asset a piece reads."""

    SAME_DAY = auto()
    EARLIER_DAYS = auto()
    THIS_AND_EARLIER_DAYS = auto()
    ALL = auto()
    WHAT_THERE_IS = auto()


@dataclass(frozen=True)
class Built:
    """Finished pieces and their rows by table, written in one transaction."""

    pieces: list[Piece]
    rows: dict[str, pl.DataFrame] = field(default_factory=dict)
    revised: dict[str, pl.DataFrame] = field(default_factory=dict)  # these replace any rows with their primary key


@dataclass(frozen=True)
class Check:
    """`find` gives the faults among a range of sessions, as sentences. A blocking check's fault stops a run."""

    name: str
    description: str
    find: Callable[[Study, date, date], list[str]]
    blocking: bool = True

    @classmethod
    def of(cls, name: str, description: str, offenders: str) -> "Check":
        """A blocking check that fails on any row of the query `offenders`, which has a `session` column."""

        def find(study: Study, first: date, last: date) -> list[str]:
            query = f"FROM ({offenders}) WHERE session BETWEEN $first AND $last LIMIT 3"
            rows = study.warehouse.read(query, first=first, last=last)
            return [f"Not so for {row}" for row in rows.cast(pl.String).to_dicts()]

        return cls(name, description, find)


class Asset(ABC):
    """A subclass's docstring is its description in Dagster's UI."""

    name: ClassVar[str]
    daily: ClassVar[bool] = False  # one Dagster partition a trading day
    text: ClassVar[str | None] = None  # the kind of text without which a study has no such asset
    source: ClassVar[Kind | None] = None  # the kind of file that it takes in
    shown: ClassVar[str | None] = None  # a query for the rows that the UI counts and previews
    tables: ClassVar[dict[str, str]] = {}  # each table that it fills, and which of its rows are a piece's
    upstream: ClassVar[dict[str, Reach]] = {}
    checks: ClassVar[tuple[Check, ...]] = ()

    def needs(self, study: Study) -> dict[str, Reach]:
        return self.upstream

    @abstractmethod
    def wanted(self, plan: "Plan") -> dict[Piece, str]:
        """The pieces that should exist, each with a fingerprint of all that it is made from."""

    @abstractmethod
    def build(self, plan: "Plan", pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        """Make these pieces, which come in order of session."""

    def lost(self, study: Study) -> set[Piece]:
        """Pieces whose files are gone."""
        return set()

    def tidy(self, study: Study) -> None:  # noqa: B027  (most assets have no files)
        """Remove the files of pieces that are gone."""

    def details(self, study: Study) -> dict[str, Any]:
        """Metadata for the UI, beside the row count and preview that every asset gets."""
        return {}


def fingerprint(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=12).hexdigest()


def of_sessions(pieces: list[Piece], column: str = "session") -> str:
    """An SQL condition for the rows of these pieces. The range lets DuckDB skip the rest of a table."""
    listed = ", ".join(f"DATE '{piece.session}'" for piece in pieces)
    return f"{column} BETWEEN '{pieces[0].session}' AND '{pieces[-1].session}' AND {column} IN ({listed})"

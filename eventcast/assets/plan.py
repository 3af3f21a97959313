"""What is missing or stale.

Each asset says which pieces it wants and fingerprints their inputs. The `stamps` table holds the fingerprints
of what was built. A piece is stale when the two differ.
"""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from functools import cached_property

from eventcast.assets.asset import Asset, Piece, Reach, fingerprint
from eventcast.assets.calendar import now
from eventcast.assets.study import Study
from eventcast.errors import EventcastError

TEXTS_A_CHUNK = 100_000


class Plan:
    """A snapshot: make a new one after writing."""

    def __init__(self, study: Study, assets: Mapping[str, Asset]) -> None:
        self.study, self.settings, self.assets = study, study.settings, assets
        self._wanted: dict[str, dict[Piece, str]] = {}
        self._stamps: dict[str, dict[Piece, str]] = {}

    def wanted(self, name: str) -> dict[Piece, str]:
        if name not in self._wanted:
            self._wanted[name] = self.assets[name].wanted(self)
        return self._wanted[name]

    def stamps(self, name: str) -> dict[Piece, str]:
        if name not in self._stamps:
            rows = self._fetch("SELECT session, model, fingerprint FROM stamps WHERE asset = ?", name)
            lost = self.assets[name].lost(self.study)
            self._stamps[name] = {Piece(*row[:2]): "lost" if row[:2] in lost else row[2] for row in rows}
        return self._stamps[name]

    def written(self, name: str) -> None:
        """Keeps the snapshot true after that asset's write, unless it changed the prices or returns."""
        self._stamps.pop(name, None)
        # What a daily asset wants follows from the sources alone, and takes longest to work out.
        self._wanted = {each: pieces for each, pieces in self._wanted.items() if self.assets[each].daily}

    def stale(self, name: str, first: date = date.min, last: date = date.max) -> list[Piece]:
        """Pieces to build; for a daily asset, those from `first` to `last`."""
        stamps, daily = self.stamps(name), self.assets[name].daily
        pieces = (piece for piece, wanted in self.wanted(name).items() if stamps.get(piece) != wanted)
        return sorted(piece for piece in pieces if not daily or first <= piece.session <= last)

    def outdated(self, name: str) -> list[Piece]:
        """Pieces to delete."""
        return [piece for piece, stamp in self.stamps(name).items() if self.wanted(name).get(piece) != stamp]

    def ready(self, name: str, pieces: list[Piece]) -> list[Piece]:
        """Those of `pieces` whose inputs are all built."""
        for upstream, reach in self.assets[name].needs(self.study).items():
            if missing := {piece.session for piece in self.stale(upstream)}:
                waits = _waits(reach, missing)
                pieces = [piece for piece in pieces if not waits(piece.session)]
        return pieces

    def each_session(self, name: str, *parts: object) -> dict[Piece, str]:
        """For an asset that is made from `parts` and the same day of the asset `name`."""
        shared = fingerprint(*parts)
        return {piece: fingerprint(own, shared) for piece, own in self.wanted(name).items()}

    def before_test(self, name: str) -> list[str]:
        first = self.study.first_test_session
        return [own for piece, own in self.wanted(name).items() if piece.session < first]

    def require_past(self, *tables: str) -> None:
        """Refuses a study in which none of the tables has a row to learn from."""
        start, test_from = self.settings.start, self.settings.test_from
        if not any(self._fetch(f"SELECT 1 FROM {table} WHERE session < ? LIMIT 1", test_from) for table in tables):
            raise EventcastError(
                f"There are no {' or '.join(tables)} between start ({start}) and test_from ({test_from}) "
                "to learn from. Check those dates against your files."
            )

    def chunks(self, pieces: list[Piece], kind: str) -> Iterator[list[Piece]]:
        """Runs of sessions with few enough texts to hold in memory."""
        chunk, size = [], 0
        for piece in pieces:
            chunk.append(piece)
            size += self.volume(kind, [piece]) + len(self.settings.targets)
            if size >= TEXTS_A_CHUNK:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk

    def volume(self, kind: str, pieces: list[Piece]) -> int:
        return sum(self.text_days.get((kind, piece.session), (0,))[0] for piece in pieces)

    @cached_property
    def sessions(self) -> list[date]:
        """From the start to the end; with no end, to the session after the last text or price."""
        calendar, end = self.study.calendar, self.settings.end
        if end is None:
            [(priced,)] = self._fetch("SELECT max(session) FROM prices")
            end = max([calendar.after(priced or self.settings.start), *(day for _, day in self.text_days)])
        return calendar.sessions(self.settings.start, min(end, calendar.current(now())))

    @cached_property
    def text_days(self) -> dict[tuple[str, date], tuple[int, int, str]]:
        """For each kind and session with text: the number of rows, their digest, and their sources."""
        rows = self._fetch(
            "SELECT kind, session, sum(rows), sum(digest), string_agg(source ORDER BY source) "
            "FROM source_days WHERE session IS NOT NULL GROUP BY ALL"
        )
        return {(kind, session): (count, digest, sources) for kind, session, count, digest, sources in rows}

    @cached_property
    def return_days(self) -> dict[date, int]:
        """A digest of the targets' returns for each session that has any."""
        query = "SELECT session, sum(hash(returns)) FROM returns WHERE list_contains(?, ticker) GROUP BY ALL"
        return dict(self._fetch(query, self.settings.targets))

    def _fetch(self, query: str, *parameters: object) -> list[tuple]:
        with self.study.warehouse.reading() as connection:
            return connection.execute(query, parameters).fetchall()


def _waits(reach: Reach, missing: set[date]) -> Callable[[date], bool]:
    """Whether a session's piece must wait, when its upstream lacks the `missing` sessions."""
    first = min(missing)
    rules: dict[Reach, Callable[[date], bool]] = {
        Reach.SAME_DAY: lambda session: session in missing,
        Reach.EARLIER_DAYS: lambda session: session > first,
        Reach.THIS_AND_EARLIER_DAYS: lambda session: session >= first,
        Reach.ALL: lambda session: True,
        Reach.WHAT_THERE_IS: lambda session: False,
    }
    return rules[reach]

"""The asset that holds the extracted events."""

from collections.abc import Iterator

import polars as pl

from eventcast.assets.asset import BY_SESSION, Asset, Built, Check, Piece, Reach, fingerprint, of_sessions
from eventcast.assets.events.extraction import Event, Extractor, edition, extract, prepare
from eventcast.assets.plan import Plan
from eventcast.assets.progress import bar
from eventcast.assets.workers import Workers

HEADLINES_A_TASK = 5_000
COLUMNS = {"id": pl.Int64, "headline_id": pl.Int64, "session": pl.Date} | dict.fromkeys(Event._fields, pl.String)


class Events(Asset):
    """One row per (actor, action, object) found in a headline."""

    name = "events"
    shown = "SELECT session, actor, action, object FROM events"
    daily = True
    text = "headlines"
    tables = {"events": BY_SESSION}
    upstream = {"raw_headlines": Reach.SAME_DAY}
    checks = (
        Check.of(
            "events_are_whole",
            "Each event has an actor and an action, and the session of its headline.",
            """
            SELECT events.session, actor, action FROM events
            LEFT JOIN headlines ON headlines.id = headline_id AND headlines.session = events.session
            WHERE actor = '' OR action = '' OR headlines.id IS NULL
            """,
        ),
    )

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        # Made from the text alone, so that other targets or a renamed file parse nothing again.
        days, extractor = plan.text_days, edition(plan.settings.extractor)
        return {Piece(day): fingerprint(day, days.get(("headlines", day), ())[:2], extractor) for day in plan.sessions}

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        extractor, chunks = plan.settings.extractor, list(plan.chunks(pieces, "headlines"))

        def tasks(chunk: list[Piece]) -> list[tuple]:
            query = f"SELECT id, session, text FROM headlines WHERE {of_sessions(chunk)} ORDER BY known_at, id"
            headlines = plan.study.warehouse.read(query)
            return [(part, extractor) for part in list(headlines.iter_slices(HEADLINES_A_TASK)) or [headlines]]

        prepare(extractor)
        with bar("Extracting events", plan.volume("headlines", pieces)) as advance:
            for chunk, results in zip(chunks, workers.map_groups(events_of, map(tasks, chunks)), strict=True):
                found = []
                for (headlines, _), events in results:
                    found.append(events)
                    advance(len(headlines))
                yield Built(chunk, {"events": pl.concat(found)})


def events_of(headlines: pl.DataFrame, extractor: Extractor) -> pl.DataFrame:
    """The rows of the `events` table for these headlines."""
    found = extract(headlines["text"].to_list(), extractor)
    rows = [
        (headline ^ place, headline, session, *event)  # headline ids are hashes, so their neighbours are free
        for headline, session, events in zip(headlines["id"], headlines["session"], found, strict=True)
        for place, event in enumerate(events)
    ]
    return pl.DataFrame(rows, COLUMNS, orient="row")

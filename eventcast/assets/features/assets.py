"""The daily assets of vectors."""

from collections.abc import Iterator
from typing import ClassVar

import polars as pl

from eventcast.assets.asset import BY_SESSION, Asset, Built, Check, Piece, Reach, fingerprint, of_sessions
from eventcast.assets.checkpoint import load
from eventcast.assets.features.encoders import embed
from eventcast.assets.features.pooling import daily_tensors, text_vectors
from eventcast.assets.plan import Plan
from eventcast.assets.progress import bar
from eventcast.assets.workers import Workers
from eventcast.models.model import Weights
from eventcast.models.panel import Input

EVENTS_A_TASK = {"ntn": 200_000, "semantic": 2_000}  # seconds of work, since each task carries the weights


def finite_vectors(table: str) -> Check:
    offenders = f"SELECT session FROM {table} WHERE NOT isfinite(list_sum(vector))"
    return Check.of("vectors_are_finite", "No vector holds a NaN or an infinity.", offenders)


class EventEmbeddings(Asset):
    """One row per event: its vector from the study's encoder."""

    name = "event_embeddings"
    shown = "SELECT session, vector[:3] AS vector FROM event_embeddings"
    daily = True
    text = "headlines"
    tables = {"event_embeddings": BY_SESSION}
    upstream = {"events": Reach.SAME_DAY, "event_encoder": Reach.ALL}
    checks = (finite_vectors("event_embeddings"),)

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        return plan.each_session("events", plan.wanted("event_encoder"))

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        encoder, weights = plan.settings.encoder, load(plan.study, "event_encoder")
        chunks = list(plan.chunks(pieces, "headlines"))

        def tasks(chunk: list[Piece]) -> list[tuple]:
            events = plan.study.warehouse.read(f"FROM events WHERE {of_sessions(chunk)} ORDER BY session, id")
            return [(encoder, weights, part) for part in list(events.iter_slices(EVENTS_A_TASK[encoder])) or [events]]

        with bar("Embedding events", len(pieces)) as advance:
            for chunk, results in zip(chunks, workers.map_groups(embeddings_of, map(tasks, chunks)), strict=True):
                yield Built(chunk, {"event_embeddings": pl.concat(rows for _, rows in results)})
                advance(len(chunk))


def embeddings_of(encoder: str, weights: Weights, events: pl.DataFrame) -> pl.DataFrame:
    return events.select("session", event_id="id", vector=pl.Series(embed(encoder, weights, events)))


class DailyTensors(Asset):
    daily = True
    kinds: ClassVar[tuple[Input, ...]]
    checks = (finite_vectors("daily_tensors"),)

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        targets = pl.DataFrame({"ticker": plan.settings.targets})
        with bar("Pooling days", len(pieces)) as advance:
            for chunk in plan.chunks(pieces, str(self.text)):
                cells = pl.DataFrame({"session": [piece.session for piece in chunk]}).join(targets, how="cross")
                tensors = (daily_tensors(text_vectors(plan.study, kind, chunk), cells) for kind in self.kinds)
                yield Built(chunk, {"daily_tensors": pl.concat(tensors)})
                advance(len(chunk))


class DailyEventTensors(DailyTensors):
    """One row per session, target and representation: its mean event embedding, and its mean headline vector."""

    name = "daily_event_tensors"
    shown = "SELECT session, ticker, kind, texts FROM daily_tensors WHERE kind != 'tweet'"
    text = "headlines"
    kinds = ("event", "word")
    tables = {"daily_tensors": f"kind != 'tweet' AND {BY_SESSION}"}
    upstream = {
        "event_embeddings": Reach.SAME_DAY,
        "raw_headlines": Reach.SAME_DAY,
        "word_vectors": Reach.ALL,
    }

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        headlines = plan.wanted("raw_headlines")
        return {piece: fingerprint(own, headlines[piece]) for piece, own in plan.wanted("event_embeddings").items()}


class DailyTweetTensors(DailyTensors):
    """One row per session and target: the max, mean and min of its tweets' mean word vectors."""

    name = "daily_tweet_tensors"
    shown = "SELECT session, ticker, texts FROM daily_tensors WHERE kind = 'tweet'"
    text = "tweets"
    kinds = ("tweet",)
    tables = {"daily_tensors": f"kind = 'tweet' AND {BY_SESSION}"}
    upstream = {"raw_tweets": Reach.SAME_DAY, "tweet_word_vectors": Reach.ALL}

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        return plan.each_session("raw_tweets", plan.wanted("tweet_word_vectors"))

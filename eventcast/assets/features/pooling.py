"""A vector per text and target that sees it, and a day's vectors pooled into one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from eventcast.assets.asset import Piece, of_sessions
from eventcast.assets.checkpoint import load
from eventcast.assets.study import Study
from eventcast.models.panel import Input
from eventcast.models.words import WordVectors, headline_words, tweet_words

Read = Callable[[str, str], pl.DataFrame]  # the columns of a table, in the chosen sessions


@dataclass(frozen=True)
class TextVectors:
    kind: Input
    seen: pl.DataFrame  # in order: `session`, `ticker`, the text's `id`, and its `row` of `vectors`
    vectors: np.ndarray

    def pool(self, rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """One vector for each run of `counts[i]` rows: their mean; for tweets, max, mean and min. Zero for none."""
        starts = np.append(0, counts.cumsum())
        members = csr_array((np.ones(len(rows), np.float32), rows, starts), (len(counts), len(self.vectors)))
        mean = members @ self.vectors / counts.clip(1).astype(np.float32)[:, None]
        if self.kind != "tweet":
            return mean
        most, least = np.zeros_like(mean), np.zeros_like(mean)
        filled, vectors = np.flatnonzero(counts), self.vectors[rows]
        most[filled] = np.maximum.reduceat(vectors, starts[filled])
        least[filled] = np.minimum.reduceat(vectors, starts[filled])
        return np.hstack([most, mean, least])


def text_vectors(study: Study, kind: Input, sessions: list[Piece]) -> TextVectors:
    def read(table: str, columns: str) -> pl.DataFrame:
        return study.warehouse.read(f"SELECT {columns} FROM {table} WHERE {of_sessions(sessions)}")

    seen, vectors = {"event": _of_events, "word": _of_headlines, "tweet": _of_tweets}[kind](study, read)
    return TextVectors(kind, seen.select("session", "ticker", "id", "row").sort(pl.all()), vectors)


def daily_tensors(texts: TextVectors, cells: pl.DataFrame) -> pl.DataFrame:
    """The rows of `daily_tensors` for every (session, ticker) of `cells`."""
    counted = (
        cells.join(texts.seen.group_by("session", "ticker").len("texts"), on=["session", "ticker"], how="left")
        .fill_null(0)
        .sort("session", "ticker")
    )
    pooled = texts.pool(texts.seen["row"].to_numpy(), counted["texts"].cast(pl.Int64).to_numpy())
    return counted.with_columns(kind=pl.lit(texts.kind), vector=pl.Series(pooled).arr.to_list())


def matrix(vectors: pl.Series, size: int) -> np.ndarray:
    return vectors.list.to_array(size).to_numpy().reshape(-1, size)


def _of_events(study: Study, read: Read) -> tuple[pl.DataFrame, np.ndarray]:
    size = study.warehouse.read("SELECT len(vector) FROM event_embeddings LIMIT 1").item()
    embeddings = read("event_embeddings", "event_id, vector").with_row_index("row")
    events = read("events", "id AS event_id, headline_id AS id").join(embeddings.drop("vector"), "event_id")
    return _mentioning(events, read), matrix(embeddings["vector"], size)


def _of_headlines(study: Study, read: Read) -> tuple[pl.DataFrame, np.ndarray]:
    headlines = read("headlines", "id, text").with_row_index("row")
    tokens = headlines.select(headline_words(pl.col("text"))).to_series()
    return _mentioning(headlines.drop("text"), read), WordVectors.restore(load(study, "word_vectors")).sum(tokens)


def _of_tweets(study: Study, read: Read) -> tuple[pl.DataFrame, np.ndarray]:
    tweets = read("tweets", "session, ticker, id, text")
    texts = tweets.select("text").unique(maintain_order=True).with_row_index("row")
    tokens = texts.select(tweet_words(pl.col("text"))).to_series()
    return tweets.join(texts, "text"), WordVectors.restore(load(study, "tweet_word_vectors")).mean(tokens)


def _mentioning(rows: pl.DataFrame, read: Read) -> pl.DataFrame:
    return read("mentions", "session, ticker, headline_id AS id").join(rows, "id")

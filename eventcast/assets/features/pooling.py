"""A vector per text and target that sees it, and a day's vectors pooled into one."""

import numpy as np
import polars as pl

from eventcast.assets.checkpoint import load
from eventcast.assets.study import Study
from eventcast.assets.warehouse import Connection
from eventcast.models.panel import Input
from eventcast.models.words import WordVectors, headline_words, tweet_words

# Each text and target that sees it, with the `key` to its vector. Vectors are costly to carry through a join.
LINKS = {
    "event": """
        SELECT session, ticker, headline_id AS id, events.id AS key FROM (FROM mentions WHERE {0})
        JOIN (FROM events WHERE {0}) events USING (headline_id, session)
    """,
    "word": """
        SELECT session, ticker, id, text AS key FROM (FROM headlines WHERE {0})
        JOIN (SELECT headline_id AS id, ticker FROM mentions WHERE {0}) USING (id)
    """,
    "tweet": "SELECT session, ticker, id, text AS key FROM tweets WHERE {0}",
}


def text_vectors(study: Study, kind: Input, condition: str) -> tuple[pl.DataFrame, np.ndarray]:
    """The `session, ticker, id` of each text in the sessions that meet `condition`, in that order, and its vector."""
    with study.warehouse.reading() as connection:
        links = connection.sql(LINKS[kind].format(condition)).pl().sort(pl.all())
        if kind == "event":
            keys, vectors = _event_vectors(connection, condition)
        else:
            keys = links["key"].unique()
            vectors = _word_vectors(study, kind, keys)
    links = links.join(keys.to_frame("key").with_row_index(), "key", maintain_order="left")
    return links.select("session", "ticker", "id"), vectors[links["index"].to_numpy()]


def _event_vectors(connection: Connection, condition: str) -> tuple[pl.Series, np.ndarray]:
    [(size,)] = connection.sql("SELECT len(vector) FROM event_embeddings LIMIT 1").fetchall()
    events = connection.sql(f"SELECT event_id, vector FROM event_embeddings WHERE {condition}").pl()
    return events["event_id"], matrix(events["vector"], size)


def _word_vectors(study: Study, kind: Input, texts: pl.Series) -> np.ndarray:
    if kind == "word":
        words = WordVectors.restore(load(study, "word_vectors"))
        return words.sum(pl.select(headline_words(pl.lit(texts))).to_series())
    words = WordVectors.restore(load(study, "tweet_word_vectors"))
    return words.mean(pl.select(tweet_words(pl.lit(texts))).to_series())


def pool(kind: Input, vectors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """One vector for each run of `counts[i]` vectors: their mean; for tweets, max, mean and min. Zero for none."""
    pooled = np.zeros((len(counts), vectors.shape[1] * (3 if kind == "tweet" else 1)), np.float32)
    filled = counts > 0
    if filled.any():
        starts = (np.cumsum(counts) - counts)[filled]
        mean = np.add.reduceat(vectors, starts) / counts[filled, None]
        if kind == "tweet":
            mean = np.hstack([np.maximum.reduceat(vectors, starts), mean, np.minimum.reduceat(vectors, starts)])
        pooled[filled] = mean
    return pooled


def daily_tensors(kind: Input, texts: pl.DataFrame, vectors: np.ndarray, cells: pl.DataFrame) -> pl.DataFrame:
    """The rows of `daily_tensors` for every (session, ticker) of `cells`."""
    counted = (
        cells.join(texts.group_by("session", "ticker").len("texts"), on=["session", "ticker"], how="left")
        .fill_null(0)
        .sort("session", "ticker")
    )
    pooled = pool(kind, vectors, counted["texts"].cast(pl.Int64).to_numpy())
    return counted.with_columns(kind=pl.lit(kind), vector=pl.Series(pooled))


def matrix(vectors: pl.Series, size: int) -> np.ndarray:
    return vectors.list.to_array(size).to_numpy().reshape(-1, size)

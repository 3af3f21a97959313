"""A vector per text and target that sees it, and a day's vectors pooled into one."""

import numpy as np
import polars as pl

from eventcast.assets.checkpoint import load
from eventcast.assets.study import Study
from eventcast.models.panel import Input
from eventcast.models.words import WordVectors, headline_words, tweet_words

QUERIES = {
    "event": """
        SELECT session, ticker, headline_id AS id, vector FROM (FROM mentions WHERE {0})
        JOIN (FROM events WHERE {0}) events USING (headline_id, session)
        JOIN (SELECT event_id, vector FROM event_embeddings WHERE {0}) ON event_id = events.id
        ORDER BY session, ticker, event_id
    """,
    "word": """
        SELECT session, ticker, id, text FROM (FROM headlines WHERE {0})
        JOIN (SELECT headline_id AS id, ticker FROM mentions WHERE {0}) USING (id) ORDER BY ALL
    """,
    "tweet": "SELECT session, ticker, id, text FROM tweets WHERE {0} ORDER BY ALL",
}


def text_vectors(study: Study, kind: Input, condition: str) -> tuple[pl.DataFrame, np.ndarray]:
    """The `session, ticker, id` of each text in the sessions that meet `condition`, in that order, and its vector."""
    rows = study.warehouse.read(QUERIES[kind].format(condition))
    if kind == "event":
        size = study.warehouse.read("SELECT len(vector) FROM event_embeddings LIMIT 1").item()
        vectors = matrix(rows["vector"], size)
    elif kind == "word":
        words = WordVectors.restore(load(study, "word_vectors"))
        vectors = words.sum(rows.select(headline_words(pl.col("text"))).to_series())
    else:
        words = WordVectors.restore(load(study, "tweet_word_vectors"))
        vectors = words.mean(rows.select(tweet_words(pl.col("text"))).to_series())
    return rows.select("session", "ticker", "id"), vectors


def pool(kind: Input, vectors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """One vector for each run of `counts[i]` vectors: their mean; for tweets, max, mean and min. Zero for none."""
    pooled = np.zeros((len(counts), vectors.shape[1] * (3 if kind == "tweet" else 1)), np.float32)
    filled = counts > 0
    if filled.any():
        starts = (np.cumsum(counts) - counts)[filled]
        mean = np.add.reduceat(vectors, starts) / counts[filled, None]
        if kind == "tweet":
            mean = np.hstack(
                [np.maximum.reduceat(vectors, starts), mean, np.minimum.reduceat(vectors, starts)]
            )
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

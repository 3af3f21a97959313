"""From a CSV of headlines to each target's daily mean event and headline vectors, beside pandas with a loop over days.

Extraction and embedding are not timed: each headline is given one event with a random vector. The baseline has
those vectors in memory and keeps its result there. Ours reads and writes the warehouse.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from benchmarks.generated import write_study
from benchmarks.timing import seconds, show_ratio
from eventcast.assets import graph
from eventcast.assets.asset import Asset, Built, Piece
from eventcast.assets.checkpoint import load
from eventcast.assets.events.assets import Events
from eventcast.assets.features.assets import EventEmbeddings
from eventcast.assets.features.fitted import EventEncoder, WordVectorsAsset
from eventcast.assets.features.pooling import matrix
from eventcast.assets.ingest.importer import import_files
from eventcast.assets.plan import Plan
from eventcast.assets.study import Study
from eventcast.assets.workers import Workers
from eventcast.models.words import MOST_WORDS, WordVectors, headline_words

SIZE = 100
SIZES = [(100_000, 16), (1_000_000, 16), (100_000, 100), (100_000, 500)]  # headlines, targets


def with_pandas(study: Study, vectors: pd.DataFrame, words: WordVectors) -> np.ndarray:
    """(kinds, sessions, targets, SIZE), from the event `vectors` indexed by headline."""
    settings, row_of = study.settings, {word: row for row, word in enumerate(words.words)}
    news = pd.read_csv(study.root / "headlines.csv")
    news["published"] = pd.to_datetime(news["published"], utc=True)
    names = pd.read_csv(study.root / "companies.csv", index_col="ticker")["names"]
    patterns = {ticker: rf"\b{re.escape(name)}\b" for ticker, name in names.items()}
    days = study.calendar.days.with_columns(previous=pl.col("cutoff").shift())
    days = days.filter(pl.col("session").is_between(settings.start, settings.end))
    tensors = np.zeros((2, len(days), len(settings.targets), SIZE), np.float32)
    for day, (previous, cutoff) in enumerate(days.select("previous", "cutoff").rows()):
        window = news[(news["published"] > previous) & (news["published"] <= cutoff)]
        headlines = window["headline"].drop_duplicates()
        if headlines.empty:
            continue
        tokens = headlines.str.lower().str.replace(r"\d+", "0", regex=True).str.findall(r"\w+")
        sums = [words.vectors[[row_of[word] for word in line if word in row_of]].sum(0) for line in tokens]
        both = np.stack([vectors.loc[headlines].to_numpy(), sums])
        for stock, ticker in enumerate(sorted(settings.targets)):
            seen = both if ticker == settings.market else both[:, headlines.str.contains(patterns[ticker])]
            if seen.size:
                tensors[:, day, stock] = seen.mean(1)
    return tensors


def refresh(study: Study, asset: Asset) -> None:
    assert not graph.refresh(study, asset, Workers(1)).waiting


def invent_vectors(study: Study) -> pd.DataFrame:
    """Stands in for the assets between the headlines and the tensors. Returns each headline's event vector."""
    random = np.random.default_rng(0)
    headlines = study.warehouse.read("SELECT id, session, text FROM headlines ORDER BY session, id")
    texts = headlines["text"].unique().sort()
    vectors = random.standard_normal((len(texts), SIZE), np.float32)
    words = texts.to_frame().select(headline_words(pl.col("text")).explode())["text"].value_counts(sort=True)
    common = words["text"].head(MOST_WORDS).to_list()
    weights = WordVectors(common, random.standard_normal((len(common), SIZE), np.float32)).weights()
    embedded = pl.Series(vectors[texts.search_sorted(headlines["text"]).to_numpy()])
    rows = {
        Events: {"events": headlines.select("id", "session", headline_id="id")},
        WordVectorsAsset: {},
        EventEncoder: {},
        EventEmbeddings: {"event_embeddings": headlines.select("session", event_id="id", vector=embedded)},
    }
    for kind, tables in rows.items():

        def build(self: Any, plan: Plan, pieces: list[Piece], _: Workers, tables: Any = tables) -> Iterator[Built]:
            yield Built(pieces, tables or {"checkpoints": self.save(plan, pieces[0], weights, {})})

        refresh(study, type(kind.__name__, (kind,), {"build": build})())
    return pd.DataFrame(vectors, index=texts.to_pandas(), copy=False)


def compare(folder: Path, headlines: int, targets: int) -> None:
    study, expected = Study.open(write_study(folder, headlines, targets=targets)), []
    with study.lock():
        ours = {"import": seconds(lambda: import_files(study, ("headlines",)))}
        ours["raw_headlines"] = seconds(lambda: refresh(study, graph.ASSETS["raw_headlines"]))
        vectors, words = invent_vectors(study), WordVectors.restore(load(study, "word_vectors"))
        ours["daily_event_tensors"] = seconds(lambda: refresh(study, graph.ASSETS["daily_event_tensors"]))
    baseline = seconds(lambda: expected.append(with_pandas(study, vectors, words)))
    stored = study.warehouse.read("FROM daily_tensors ORDER BY kind, session, ticker")
    np.testing.assert_allclose(matrix(stored["vector"], SIZE), expected[0].reshape(-1, SIZE), atol=1e-4)
    show_ratio(f"Import and daily tensors, {headlines:,} headlines, {targets} targets", baseline, sum(ours.values()))
    print("  " + ", ".join(f"{stage} {taken:.2f} s" for stage, taken in ours.items()), flush=True)


def main() -> None:
    for headlines, targets in SIZES:
        with TemporaryDirectory() as folder:
            compare(Path(folder), headlines, targets)


if __name__ == "__main__":
    main()

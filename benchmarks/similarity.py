"""Scores an event encoder on similarity sets. Without a folder, on the model-labelled dev sets.

A line of `transitive.txt` has two events and a rating. A line of any other `.txt` file has two similar
events and then two unlike ones. Fields are separated by `|`.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import spearmanr
from sklearn.preprocessing import normalize

from eventcast.models import ntn, semantic
from eventcast.models.settings import Ntn
from eventcast.models.words import WordVectors, headline_words, train_word_vectors

Encoder = Callable[[pl.DataFrame], np.ndarray]
DEV = Path(__file__).with_name("similarity_dev")


def cosines(encode: Encoder, lines: list[list[str]]) -> np.ndarray:
    """(lines, pairs): every six fields of a line are a pair of events."""
    events = pl.DataFrame(np.reshape(lines, (-1, 3)), list(ntn.ROLES), orient="row")
    vectors = normalize(encode(events))
    return (vectors[::2] * vectors[1::2]).sum(1).reshape(len(lines), -1)


def score(encode: Encoder, path: Path) -> float:
    """Spearman's rho for rated pairs, else the share of lines whose similar pair is the closer."""
    lines = [[field.strip() for field in line.split("|")] for line in path.read_text("utf-8").splitlines()]
    if path.stem == "transitive":
        ratings = [float(line.pop()) for line in lines]
        return spearmanr(cosines(encode, lines)[:, 0], ratings).statistic
    similar, unlike = cosines(encode, lines).T
    return (similar > unlike).mean()


def fitted_ntn(events: pl.DataFrame) -> Encoder:
    settings = Ntn()
    tokens = events.select(headline_words(pl.concat_str(ntn.ROLES, separator=" "))).to_series()
    words = train_word_vectors(lambda: [tokens], settings.dimensions, seed=0)
    return partial(ntn.embed, ntn.fit_ntn(lambda: [events], words, settings, seed=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=DEV)
    parser.add_argument("--ntn", type=Path, metavar="EVENTS.parquet", help="fit and score a tensor network")
    options = parser.parse_args()
    if options.ntn:
        encode = fitted_ntn(pl.read_parquet(options.ntn))
    else:
        encode = partial(semantic.embed, semantic.fit_semantic(list, WordVectors([], np.zeros((0, 0))), Ntn(), seed=0))
    for path in sorted(options.folder.glob("*.txt")):
        print(f"{path.name:<32}{score(encode, path):6.3f}")
    rise_fall = cosines(encode, [["shares", "rise", "", "shares", "fall", ""]]).item()
    print(f"{'cosine of shares rise and fall':<32}{rise_fall:6.3f}")


if __name__ == "__main__":
    main()

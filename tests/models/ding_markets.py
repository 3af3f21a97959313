"""A generated market in which `beats` precedes a rise and `misses` a fall."""

from functools import cache

import numpy as np
import polars as pl

from eventcast.models.ntn import ROLES, embed, fit_ntn
from eventcast.models.panel import Examples, Panel
from eventcast.models.settings import Ntn
from eventcast.models.words import headline_words, train_word_vectors

NAMES = ["Acme Corp", "Borealis", "Cobalt Air", "Dynamo"]
TRAIN, DEV, DAYS, SIZE = 500, 580, 780, 24


@cache
def news(share):
    """A panel with a planted event in `share` of its cells, and each cell's tone: 1, -1 or 0."""
    rng = np.random.default_rng(0)
    tone = rng.choice([1, -1, 0], (DAYS, len(NAMES)), p=[share / 2, share / 2, 1 - share])
    rows = []
    for (day, stock), sign in np.ndenumerate(tone):
        if sign:
            rows.append((day, stock, NAMES[stock], "beats" if sign > 0 else "misses", "forecasts"))
        if rng.random() < 0.5:
            action = ["names", "opens", "reviews", "unveils"][rng.integers(4)]
            object_ = ["new chief", "plant in Ohio", "annual meeting", "product line"][rng.integers(4)]
            rows.append((day, stock, NAMES[stock], action, object_))
    events = pl.DataFrame(rows, ["day", "stock", *ROLES], orient="row")
    headlines = events.select("day", "stock", text=pl.concat_str(ROLES, separator=" "))
    tokens = headlines.select(headline_words(pl.col("text"))).to_series()
    known = (events["day"] < TRAIN).sum()
    words = train_word_vectors(lambda: [tokens[:known]], SIZE, seed=0)
    encoder = fit_ntn(lambda: [events[:known]], words, Ntn(), seed=0)

    def daily_mean(vectors):
        cells = events["day"].to_numpy(), events["stock"].to_numpy()
        sums, counts = np.zeros((*tone.shape, SIZE)), np.zeros((*tone.shape, 1))
        np.add.at(sums, cells, vectors)
        np.add.at(counts, cells, 1)
        return (sums / counts.clip(1)).astype(np.float32)

    tensors = {"event": daily_mean(embed(encoder, events)), "word": daily_mean(words.sum(tokens))}
    return Panel(NAMES, np.zeros((*tone.shape, 3)), tensors, {"events": events, "headlines": headlines}), tone


def examples(moves, first, stop):
    day, stock = np.divmod(np.arange(first * len(NAMES), stop * len(NAMES)), len(NAMES))
    return Examples(day, stock, moves[day, stock])


def moves_after(tone, odds):
    """Moves that follow the tone with probability `odds`, and a fair coin where there is none."""
    return np.where(np.random.default_rng(1).random(tone.shape) < 0.5 + (odds - 0.5) * tone, 0.01, -0.01)


def fit(model, panel, moves):
    return model.fit(panel, examples(moves, 0, TRAIN), examples(moves, TRAIN, DEV))


def agreement(model, panel, tone, odds):
    """The share of later cells with a tone whose forecast has that tone's sign."""
    weights, test = fit(model, panel, moves_after(tone, odds)), examples(tone, DEV, DAYS)
    test = test[test.move != 0]
    return np.mean((model.predict(weights, panel, test) > 0.5) == test.up)

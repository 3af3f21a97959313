"""Small markets with a planted effect, for the baselines and Wu's models."""

from pkgutil import resolve_name

import numpy as np
import polars as pl

from eventcast.models.panel import Examples, Panel
from eventcast.models.registry import MODELS
from eventcast.models.settings import Training

TICKERS = ["AAA", "BBB", "CCC", "DDD"]
DAYS = 280


def model(key, seed=0, **settings):
    small = {"hidden": 8, "window": 3, "epochs": 12, "batch_size": 128, "learning_rate": 0.03}
    return resolve_name(f"eventcast.models.{MODELS[key].target}")(Training(**small | settings), seed)


def texts(rows=()):
    """A frame from (day, stock, hours, text)."""
    schema = {"day": pl.Int32, "stock": pl.Int32, "hours": pl.Float64, "text": pl.String}
    return pl.DataFrame(list(rows), schema, orient="row").sort("day", "stock").with_row_index("id")


def noise(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape or (DAYS, len(TICKERS)))


def panel_of(past, vectors=None, tweets=(), headlines=(), market=None):
    """`past` (days, stocks) stands for all three returns."""
    return Panel(
        TICKERS[: past.shape[1]],
        np.repeat(past[..., None], 3, 2) / 100,
        {"tweet": np.zeros((*past.shape, 4)) if vectors is None else vectors},
        {"tweets": texts(tweets), "headlines": texts(headlines)},
        market=market,
    )


def split(move):
    """Train, dev and test examples, 5:1:1 in time, of the cells where `move` is known."""
    day, stock = np.nonzero(np.isfinite(move))
    part = np.digitize(day / len(move), [5 / 7, 6 / 7])
    return [Examples(day, stock, move[day, stock])[part == index] for index in range(3)]


def accuracy(predictor, panel, move):
    train, dev, test = split(move)
    return np.mean((predictor.predict(predictor.fit(panel, train, dev), panel, test) > 0.5) == test.up)

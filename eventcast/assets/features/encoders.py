"""The encoder that a study's `encoder` setting names. Its module loads torch, so it is imported on use."""

from collections.abc import Callable, Iterable
from importlib import import_module

import numpy as np
import polars as pl

from eventcast.assets.settings import Settings
from eventcast.models.model import Weights
from eventcast.models.words import WordVectors


def fit_encoder(
    settings: Settings,
    events: Callable[[], Iterable[pl.DataFrame]],
    words: WordVectors,
    on_pass: Callable[[], None],
) -> Weights:
    fit = getattr(import_module(f"eventcast.models.{settings.encoder}"), f"fit_{settings.encoder}")
    return fit(events, words, settings.ntn, settings.seed, on_pass)


def embed(encoder: str, weights: Weights, events: pl.DataFrame) -> np.ndarray:
    return import_module(f"eventcast.models.{encoder}").embed(weights, events)

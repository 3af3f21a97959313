"""What a model sees: for each day and stock, what was known at that day's cutoff."""

from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np
import polars as pl

Input = Literal["headlines", "events", "tweets", "event", "word", "tweet"]
TEXTS: tuple[Input, ...] = ("headlines", "events", "tweets")
TENSORS: tuple[Input, ...] = ("event", "word", "tweet")
LABELS = ("overnight", "open_to_close", "close_to_close")

# A forecast for day t may read days t - LOOKBACK + 1 to t, and no others.
LOOKBACK = 21


@dataclass(frozen=True)
class Panel:
    """Days are consecutive sessions, counted from 0. A model gets only the inputs it registered for.

    `past_returns[t]` holds the returns of the session before day t, in the order of `LABELS`, NaN if unknown.

    `tensors[kind]` is (days, stocks, size), zero on a day without text. `event` is the mean event embedding,
    `word` the mean over headlines of their summed word vectors, `tweet` the max, mean and min over tweets.

    `texts[kind]` has a row per text and stock that sees it, in order of day, stock and time. Its columns are
    `day`, `stock`, `id`, `hours` (before the cutoff), and `text`; for `events`, `actor`, `action` and `object`
    stand in place of `text`, and `id` is the headline's.
    """

    tickers: list[str]
    past_returns: np.ndarray  # (days, stocks, 3)
    tensors: dict[Input, np.ndarray] = field(default_factory=dict)
    texts: dict[Input, pl.DataFrame] = field(default_factory=dict)
    names: dict[str, list[str]] = field(default_factory=dict)  # a ticker's company names
    market: str | None = None  # the ticker that sees all text

    @property
    def days(self) -> int:
        return len(self.past_returns)

    def between(self, first: int, stop: int) -> "Panel":
        """Days `first` to `stop - 1`, counted from 0 again."""
        day = pl.col("day")
        return Panel(
            self.tickers,
            self.past_returns[first:stop],
            {kind: tensor[first:stop] for kind, tensor in self.tensors.items()},
            {
                kind: rows.filter(day.is_between(first, stop - 1)).with_columns(day - first)
                for kind, rows in self.texts.items()
            },
            self.names,
            self.market,
        )


@dataclass(frozen=True)
class Rows:
    """The (day, stock) cells of a panel to forecast."""

    day: np.ndarray
    stock: np.ndarray

    def __len__(self) -> int:
        return len(self.day)

    def __getitem__(self, chosen: np.ndarray | slice) -> Self:
        return type(self)(**{name: values[chosen] for name, values in vars(self).items()})


@dataclass(frozen=True)
class Examples(Rows):
    """Cells with the return that followed."""

    move: np.ndarray

    @property
    def up(self) -> np.ndarray:
        return self.move > 0

"""eventcast's own forecaster: read the night's texts, then trust each reading as far as it has proved itself.

Texts are read twice, for the market as a whole and for each stock. `Attention` learns from the overnight
move, which is what texts before the open can tell; `WordRegression` learns from the study's label.
"""

import numpy as np
import polars as pl
from scipy.special import expit

from eventcast.models.blend import fit_blend
from eventcast.models.cues import stated_moves
from eventcast.models.model import Model, Weights
from eventcast.models.panel import LABELS, LOOKBACK, Examples, Panel, Rows
from eventcast.models.price_only import PriceOnly
from eventcast.models.readers import Attention, Reader, WordRegression
from eventcast.models.windows import known_returns, trailing
from eventcast.models.words import pack, tweet_words, unpack

FOLDS = 4
MOST_TEXTS = 200  # the latest of a cell, for headlines and for tweets
MOST_WORDS = 10_000
LEAST_DAYS = 5  # on which a word must occur
LEAST_VOLATILITY = 1e-4
SHARPNESS = 6  # log-odds of a rise that a move of one usual day's size stands for


class Forecaster(Model):
    def fit(self, panel: Panel, train: Examples, dev: Examples) -> Weights:
        # Nothing is tuned, and the blends see only out-of-fold readings, so the dev days can teach too.
        examples = Examples(**{name: np.r_[values, vars(dev)[name]] for name, values in vars(train).items()})
        texts = _texts(panel, examples)
        weights = {"words": pack(_vocabulary(pl.concat(texts.values())))}
        rises, fold = _rises(panel, examples), _folds(panel, examples)
        readings = {}
        for name, reader in _readers(weights, panel, texts).items():
            fits = [reader.fit(np.where(fold != k, rises[name], np.nan).ravel()) for k in range(FOLDS)]
            readings[name] = np.choose(fold, [reader.score(fit).reshape(panel.days, -1) for fit in fits])
            weights[name] = np.mean(fits, 0)
        gaps, words, prices = self._signals(readings, panel, examples)
        overnight = rises["stock.gap"][examples.day, examples.stock]
        market = _is_market(panel)[examples.stock]
        blends = [
            fit_blend(gaps[own], words[own], prices[own], overnight[own], examples[own]) for own in (~market, market)
        ]
        return weights | {"blends": np.stack(blends)}

    def predict(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        readers = _readers(weights, panel, _texts(panel, rows))
        readings = {name: one.score(weights[name]).reshape(panel.days, -1) for name, one in readers.items()}
        signals = np.c_[np.ones(len(rows)), *self._signals(readings, panel, rows)]
        blend = weights["blends"][_is_market(panel)[rows.stock].astype(int)]
        return expit(np.sum(blend * signals, 1))

    def _signals(self, readings: dict[str, np.ndarray], panel: Panel, rows: Rows) -> list[np.ndarray]:
        """For each row: the two readings of the overnight gap, the two of words, and past returns."""
        read = [
            np.c_[readings[f"market.{name}"][rows.day], readings[f"stock.{name}"][rows.day, rows.stock]]
            for name in ("gap", "words")
        ]
        returns = PriceOnly(self.settings, self.seed).features({}, panel, rows)
        return [*read, np.tanh(returns / _volatility(panel)[rows.day, rows.stock, None])]


def _is_market(panel: Panel) -> np.ndarray:
    return np.array([ticker == panel.market for ticker in panel.tickers])


def _stands_for_market(panel: Panel) -> np.ndarray:
    """The market's ticker, or all stocks where there is none."""
    return _is_market(panel) | (panel.market not in panel.tickers)


def _volatility(panel: Panel) -> np.ndarray:
    return np.sqrt(trailing(known_returns(panel) ** 2, LOOKBACK).mean(-1)) + LEAST_VOLATILITY


def _folds(panel: Panel, examples: Examples) -> np.ndarray:
    """(days, 1): blocks of consecutive days, each with an equal share of the examples' days."""
    days = np.unique(examples.day)
    return (np.searchsorted(days, np.arange(panel.days)) * FOLDS // (len(days) + 1))[:, None]


def _rises(panel: Panel, examples: Examples) -> dict[str, np.ndarray]:
    """What each reader is taught: 0 to 1, a tiny move being half a rise. NaN outside the examples.

    The label stands in where the overnight move is unknown.
    """
    cells = examples.day, examples.stock
    next_day = np.r_[panel.past_returns[1:], np.full_like(panel.past_returns[:1], np.nan)]
    gap = next_day[..., LABELS.index("overnight")][cells]
    rises: dict[str, np.ndarray] = {}
    for name, move in (("gap", np.where(np.isnan(gap), examples.move, gap)), ("words", examples.move)):
        rise = np.full(panel.past_returns.shape[:2], np.nan)
        rise[cells] = expit(SHARPNESS * move / _volatility(panel)[cells])
        whole = np.ma.masked_invalid(rise[:, _stands_for_market(panel)]).mean(1, keepdims=True)
        rises |= {f"stock.{name}": rise, f"market.{name}": whole.filled(np.nan)}
    return rises


def _texts(panel: Panel, rows: Rows) -> dict[str, pl.DataFrame]:
    """The distinct, latest texts on the days of `rows`. A `cell` is a day, or a day and stock."""
    day, stock = pl.col("day").cast(pl.Int64), pl.col("stock")
    scopes = {
        "market": (_stands_for_market(panel), day),
        "stock": (~_is_market(panel), day * len(panel.tickers) + stock),
    }
    return {
        scope: pl.concat(
            texts.filter(day.is_in(np.unique(rows.day).tolist()), stock.is_in(np.flatnonzero(heard).tolist()))
            .select(day, stock.cast(pl.Int64), pl.col("hours").cast(pl.Float64), "text", cell=cell)
            .sort("hours", descending=True, maintain_order=True)
            .unique(["cell", "text"], keep="first", maintain_order=True)
            .filter(pl.col("hours").rank("ordinal").over("cell") <= MOST_TEXTS)
            .sort("cell", maintain_order=True)
            for texts in panel.texts.values()
        ).with_columns(words=tweet_words(pl.col("text")))
        for scope, (heard, cell) in scopes.items()
    }


def _vocabulary(texts: pl.DataFrame) -> list[str]:
    days = texts.select("day", "words").explode("words").drop_nulls().unique().group_by("words").len()
    common = days.filter(pl.col("len") >= LEAST_DAYS).sort("len", "words", descending=True)
    return common["words"].head(MOST_WORDS).to_list()


def _readers(weights: Weights, panel: Panel, texts: dict[str, pl.DataFrame]) -> dict[str, Reader]:
    words = unpack(weights["words"])
    names = [[ticker, *panel.names.get(ticker, [])] for ticker in panel.tickers]
    readers: dict[str, Reader] = {}
    for scope, called, cells in (("market", None, panel.days), ("stock", names, panel.days * len(names))):
        readers[f"{scope}.gap"] = Attention.of(stated_moves(texts[scope], called), words, cells)
        readers[f"{scope}.words"] = WordRegression.of(texts[scope], words, cells)
    return readers

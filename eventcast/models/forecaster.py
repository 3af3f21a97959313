"""eventcast's own forecaster: read the night's texts, then trust each reading as far as it has proved itself."""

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
from eventcast.models.words import bags, pack, tweet_words, unpack

FOLDS = 4
MOST_TEXTS = 200  # of a day and stock, the latest
MOST_WORDS = 10_000
LEAST_DAYS = 5  # on which a word must occur
SHARPNESS = 6  # a move of a quarter of a usual day's counts as 73% of a rise


class Forecaster(Model):
    def fit(self, panel: Panel, train: Examples, dev: Examples) -> Weights:
        examples = Examples(**{name: np.r_[values, vars(dev)[name]] for name, values in vars(train).items()})
        texts = _texts(panel, examples)
        weights = {"words": pack(_vocabulary(texts))}
        days = np.unique(examples.day)
        fold = np.full(panel.days, -1)
        fold[days] = np.arange(len(days)) * FOLDS // len(days)
        scores, outcomes = {}, _outcomes(panel, examples)
        fold = fold.repeat(len(panel.tickers))
        for name, reader in _readers(weights, panel, texts).items():
            outcome = outcomes[name.split(".")[1]]
            fits = [reader.fit(np.where((fold >= 0) & (fold != k), outcome, np.nan)) for k in range(FOLDS)]
            scores[name] = np.choose(fold.clip(0), [reader.score(fit) for fit in fits])
            weights[name] = np.mean(fits, 0)
        signals, market = self._signals(scores, panel, examples), _is_market(panel)[examples.stock]
        weights["blend"] = np.stack([fit_blend(signals[own], examples[own], 3) for own in (~market, market)])
        return weights

    def predict(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        readers = _readers(weights, panel, _texts(panel, rows))
        signals = self._signals({name: r.score(weights[name]) for name, r in readers.items()}, panel, rows)
        blend = weights["blend"][_is_market(panel)[rows.stock].astype(int)]
        return expit(blend[:, 0] + np.sum(blend[:, 1:] * signals, 1))

    def _signals(self, scores: dict[str, np.ndarray], panel: Panel, rows: Rows) -> np.ndarray:
        grid = {name: score.reshape(panel.days, -1) for name, score in scores.items()}
        prices = PriceOnly(self.settings, self.seed).features({}, panel, rows)
        return np.c_[
            grid["market.gap"].sum(1)[rows.day],
            grid["stocks.gap"][rows.day, rows.stock],
            (grid["market.label"] + grid["stocks.label"])[rows.day, rows.stock],
            np.tanh(prices / _volatility(panel)[rows.day, rows.stock, None]),
        ]


def _is_market(panel: Panel) -> np.ndarray:
    return np.array([ticker == panel.market for ticker in panel.tickers])


def _volatility(panel: Panel) -> np.ndarray:
    return np.sqrt(trailing(known_returns(panel) ** 2, LOOKBACK).mean(-1)) + 1e-4


def _outcomes(panel: Panel, examples: Examples) -> dict[str, np.ndarray]:
    gap, label = np.full((2, panel.days, len(panel.tickers)), np.nan)
    gap[:-1] = panel.past_returns[1:, :, LABELS.index("overnight")]
    label[examples.day, examples.stock] = examples.move
    scale = SHARPNESS / _volatility(panel)
    return {"gap": expit(gap * scale).ravel(), "label": expit(label * scale).ravel()}


def _texts(panel: Panel, rows: Rows) -> pl.DataFrame:
    day, stock, hours = pl.col("day"), pl.col("stock"), pl.col("hours")
    return (
        pl.concat(
            [kind.select("day", "stock", "hours", "text") for kind in panel.texts.values()],
            how="vertical_relaxed",
        )
        .filter(day.is_in(np.unique(rows.day).tolist()))
        .with_columns(cell=day.cast(pl.Int64) * len(panel.tickers) + stock)
        .unique(["cell", "text"], keep="first", maintain_order=True)
        .filter(hours.rank("ordinal").over("cell") <= MOST_TEXTS)
        .with_columns(words=tweet_words(pl.col("text")))
    )


def _vocabulary(texts: pl.DataFrame) -> list[str]:
    days = texts.select("day", "words").explode("words").drop_nulls().unique().group_by("words").len()
    common = days.filter(pl.col("len") >= LEAST_DAYS).sort("len", "words", descending=True)
    return common["words"].head(MOST_WORDS).to_list()


def _readers(weights: Weights, panel: Panel, texts: pl.DataFrame) -> dict[str, Reader]:
    words = unpack(weights["words"])
    cells = panel.days * len(panel.tickers)

    market = _is_market(panel)[texts["stock"].to_numpy()]
    names = [[ticker, *panel.names.get(ticker, [])] for ticker in panel.tickers]
    readers: dict[str, Reader] = {}
    for group, own, called in (
        ("market", texts.filter(market), None),
        ("stocks", texts.filter(~market), names),
    ):
        stated = stated_moves(own, called)
        subject = bags(words, stated.select(tweet_words(pl.col("subject"))).to_series())
        readers[f"{group}.gap"] = Attention.of(stated, subject, cells)
        readers[f"{group}.label"] = WordRegression.of(own, bags(words, own["words"]), cells)
    return readers

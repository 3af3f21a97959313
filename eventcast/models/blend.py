"""Logistic regressions that keep only the signals with clear evidence. With none, they give the base rate."""

import numpy as np
from scipy.special import expit

from eventcast.models.panel import Examples

# In standard errors. A reading of texts must also point the right way. Price signals are many and may point
# either way, so their bar is higher.
READING_BAR, PRICE_BAR = 2.0, 3.0
NEWTON_STEPS = 10


def fit_blend(
    gaps: np.ndarray, words: np.ndarray, prices: np.ndarray, overnight: np.ndarray, examples: Examples
) -> np.ndarray:
    """An intercept, then a slope for each column of `gaps`, `words` and `prices`, in log-odds of the label.

    The overnight rise is far less noisy than a day's, so it sets the mix of `gaps` and `prices`. The label
    then has only to say how far that mix can be trusted, and what adds to it.
    """
    if not len(examples):
        return np.zeros(1 + np.c_[gaps, words, prices].shape[1])
    _, by_gap, by_price = _selected(gaps, prices, overnight, examples.day)
    mix = gaps @ by_gap + prices @ by_price
    intercept, (trust, *by_words), direct = _selected(np.c_[mix, words], prices, examples.up, examples.day)
    return np.r_[intercept, trust * by_gap, by_words, trust * by_price + direct]


def _selected(readings: np.ndarray, prices: np.ndarray, rise: np.ndarray, day: np.ndarray) -> list[np.ndarray]:
    """The intercept and each group's slopes. The weakest signal is dropped until all clear their bars."""
    design = np.c_[np.ones(len(rise)), readings, prices]
    scale = np.sqrt(np.mean(design**2, 0))
    kept = np.flatnonzero(scale > 1e-9)
    while True:
        slopes, errors = _regression(design[:, kept] / scale[kept], rise, day)
        evidence = slopes / errors
        margin = np.where(kept <= readings.shape[1], evidence - READING_BAR, np.abs(evidence) - PRICE_BAR)[1:]
        if np.all(margin >= 0):
            break
        kept = np.delete(kept, 1 + margin.argmin())
    every = np.zeros(len(scale))
    every[kept] = slopes / scale[kept]
    return np.split(every, [1, 1 + readings.shape[1]])


def _regression(design: np.ndarray, rise: np.ndarray, day: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Slopes under a unit normal prior, and standard errors that allow for a day's stocks moving together."""
    slopes, prior = np.zeros(design.shape[1]), np.eye(design.shape[1])
    for _ in range(NEWTON_STEPS):
        p = expit(design @ slopes)
        covariance = np.linalg.inv(design.T * (p * (1 - p)) @ design + prior)
        slopes += covariance @ (design.T @ (rise - p) - slopes)
    daily = np.stack([np.bincount(day, column * (rise - p)) for column in design.T])
    return slopes, np.sqrt(np.diag(covariance @ (daily @ daily.T + prior) @ covariance))

"""A logistic regression that keeps only the signals with clear evidence. With none, it is the base rate."""

import numpy as np
from scipy.special import expit

from eventcast.models.panel import Examples

LEAST_EVIDENCE = 2.5  # standard errors
NEWTON_STEPS = 8


def fit_blend(signals: np.ndarray, examples: Examples, directed: int) -> np.ndarray:
    """The intercept and a slope a signal. The first `directed` signals count only if they point the right way."""
    if not len(examples):
        return np.zeros(1 + signals.shape[1])
    design = np.c_[np.ones(len(signals)), signals]
    scale = np.sqrt(np.mean(design**2, 0))
    kept = np.flatnonzero(scale > 1e-9)
    while True:
        slopes, errors = _regression(design[:, kept] / scale[kept], examples)
        evidence = np.where(kept <= directed, slopes, np.abs(slopes)) / errors
        evidence[0] = np.inf
        if evidence.min() >= LEAST_EVIDENCE:
            blend = np.zeros(len(scale))
            blend[kept] = slopes / scale[kept]
            return blend
        kept = np.delete(kept, evidence.argmin())


def _regression(design: np.ndarray, examples: Examples) -> tuple[np.ndarray, np.ndarray]:
    """Slopes under a unit normal prior, and standard errors that allow for a day's stocks moving together."""
    slopes = np.zeros(design.shape[1])
    for _ in range(NEWTON_STEPS):
        p = expit(design @ slopes)
        covariance = np.linalg.inv(design.T * (p * (1 - p)) @ design + np.eye(len(slopes)))
        slopes += covariance @ (design.T @ (examples.up - p) - slopes)
    daily = np.stack([np.bincount(examples.day, column * (examples.up - p)) for column in design.T])
    clustered = np.sum((covariance @ daily) ** 2, 1)
    return slopes, np.sqrt(np.maximum(clustered, covariance.diagonal()))

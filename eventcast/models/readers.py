"""Two ways to turn a cell's texts into one score. A cell is `day * stocks + stock`."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.sparse import csr_array, diags_array, hstack
from scipy.sparse.linalg import lsqr
from scipy.special import expit

from eventcast.models.cues import SALIENCE, TONE

# How far learning may move a weight from where it starts: the standard deviations of normal priors.
SUBJECT_SPREAD = 0.8
STEPS = 40
RIDGE = 3.0


class Reader(Protocol):
    def fit(self, outcome: np.ndarray) -> np.ndarray:
        """Parameters for `outcome`: each cell's degree of rise from 0 to 1, NaN where it may not be seen."""

    def score(self, parameters: np.ndarray) -> np.ndarray:
        """A score for each cell, 0 without text."""


@dataclass(frozen=True)
class Attention:
    """A cell's score is the mean tone of its texts, weighted by their salience.

    Silence takes part with a tone of 0, so that a few stale or beside-the-point texts say little.
    """

    cell: np.ndarray  # (texts,)
    cells: int
    tone: csr_array  # (texts, features); the first column is the tone before any learning
    salience: csr_array  # likewise

    @classmethod
    def of(cls, stated: pl.DataFrame, subject: csr_array, cells: int) -> "Attention":
        salience = hstack([_design(stated, SALIENCE), subject * SUBJECT_SPREAD], format="csr")
        return cls(stated["cell"].to_numpy(), cells, _design(stated, TONE), salience)

    def fit(self, outcome: np.ndarray) -> np.ndarray:
        known = np.isfinite(outcome[self.cell])
        kept, cell = np.unique(self.cell[known], return_inverse=True)
        taught = Attention(cell, len(kept), self.tone[known], self.salience[known])
        start = np.zeros(self.tone.shape[1] + self.salience.shape[1])
        return minimize(
            taught._loss, start, outcome[kept], "L-BFGS-B", jac=True, options={"maxiter": STEPS}
        ).x

    def score(self, parameters: np.ndarray) -> np.ndarray:
        return self._attend(parameters)[2]

    def _attend(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each text's tone and share of attention, and each cell's score."""
        for_tone, for_salience = np.split(parameters, [self.tone.shape[1]])
        tone = self.tone @ np.r_[1, for_tone[1:]]
        salience = np.exp((self.salience @ np.r_[1, for_salience[1:]]).clip(max=50))
        share = salience / (1 + np.bincount(self.cell, salience, self.cells))[self.cell]
        return tone, share, np.bincount(self.cell, share * tone, self.cells)

    def _loss(self, parameters: np.ndarray, outcome: np.ndarray) -> tuple[float, np.ndarray]:
        tone, share, score = self._attend(parameters)
        logit = score + parameters[0]
        error = expit(logit) - outcome
        pull = error[self.cell] * share
        gradient = np.r_[
            error.sum(), (pull @ self.tone)[1:], 0, (pull * (tone - score[self.cell]) @ self.salience)[1:]
        ]
        loss = np.sum(np.logaddexp(0, logit) - outcome * logit)
        return loss + parameters @ parameters / 2, gradient + parameters


def _design(stated: pl.DataFrame, cues: list[tuple[pl.Expr, float]]) -> csr_array:
    named = {f"cue {at}": cue.cast(pl.Float64) for at, (cue, _) in enumerate(cues)}
    values = stated.with_columns(**named).select(*named).to_numpy()
    return csr_array(np.c_[values @ [weight for _, weight in cues], values])


@dataclass(frozen=True)
class WordRegression:
    """A ridge regression on the words of a cell, which needs no word list."""

    bags: csr_array  # (cells, words), rows of length 1

    @classmethod
    def of(cls, texts: pl.DataFrame, words: csr_array, cells: int) -> "WordRegression":
        at = (texts["cell"].to_numpy(), np.arange(len(texts)))
        bags = (csr_array((np.ones(len(texts)), at), (cells, len(texts))) @ words).log1p()
        return cls(diags_array(1 / np.sqrt(1 + bags.power(2).sum(1))) @ bags)

    def fit(self, outcome: np.ndarray) -> np.ndarray:
        known = np.isfinite(outcome) & (np.diff(self.bags.indptr) > 0)
        if not known.any():
            return np.zeros(self.bags.shape[1])
        return lsqr(self.bags[known], outcome[known] - outcome[known].mean(), RIDGE**0.5, iter_lim=STEPS)[0]

    def score(self, parameters: np.ndarray) -> np.ndarray:
        return self.bags @ parameters

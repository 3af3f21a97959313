"""Two ways to turn the texts of a cell, such as a day and stock, into one score."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.sparse import csr_array, diags_array, hstack
from scipy.sparse.linalg import lsqr
from scipy.special import expit

from eventcast.models.cues import SALIENCE, TONE
from eventcast.models.words import bags

STEPS = 40  # of either optimiser
SUBJECT_SPREAD = 0.8  # the prior's standard deviation for a subject's word; a cue's is 1
DAMPING = 15.0  # the root of the ridge penalty on a word with a t-statistic of 1


class Reader(Protocol):
    def fit(self, rise: np.ndarray) -> np.ndarray:
        """Parameters that explain `rise`, which is from 0 to 1, and NaN in cells that may not be seen."""

    def score(self, parameters: np.ndarray) -> np.ndarray:
        """A score for each cell, 0 without text."""


@dataclass(frozen=True)
class Attention:
    """A cell's score is the mean tone of its clauses, weighted by a softmax of their salience.

    Silence takes part, with tone and salience 0, so that stale or irrelevant clauses say little even alone.
    """

    cell: np.ndarray  # (clauses,)
    cells: int
    tone: np.ndarray  # (clauses, cues)
    salience: csr_array  # (clauses, cues + words)

    @classmethod
    def of(cls, clauses: pl.DataFrame, words: list[str], cells: int) -> Self:
        subject = bags(words, clauses["subject"]) * SUBJECT_SPREAD
        salience = hstack([csr_array(_values(clauses, SALIENCE)), subject], format="csr")
        return cls(clauses["cell"].to_numpy(), cells, _values(clauses, TONE), salience)

    def fit(self, rise: np.ndarray) -> np.ndarray:
        known = np.isfinite(rise[self.cell])
        kept, cell = np.unique(self.cell[known], return_inverse=True)
        seen = Attention(cell, len(kept), self.tone[known], self.salience[known])
        start = np.zeros(1 + len(TONE) + self.salience.shape[1])  # an intercept, tone, salience
        start[1 : 1 + len(TONE + SALIENCE)] = [weight for _, weight in TONE + SALIENCE]

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            value, gradient = seen.cross_entropy(parameters, rise[kept])
            change = parameters - start
            return value + change @ change / 2, gradient + change

        return minimize(loss, start, method="L-BFGS-B", jac=True, options={"maxiter": STEPS}).x

    def score(self, parameters: np.ndarray) -> np.ndarray:
        return self._attend(parameters)[2]

    def cross_entropy(self, parameters: np.ndarray, rise: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss summed over cells, and its gradient."""
        tone, share, score = self._attend(parameters)
        logit = parameters[0] + score
        error = expit(logit) - rise
        pull = error[self.cell] * share
        gradient = np.r_[error.sum(), pull @ self.tone, pull * (tone - score[self.cell]) @ self.salience]
        return np.sum(np.logaddexp(0, logit) - rise * logit), gradient

    def _attend(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each clause's tone and share of attention, and each cell's score."""
        for_tone, for_salience = np.split(parameters[1:], [len(TONE)])
        tone = self.tone @ for_tone
        weight = np.exp((self.salience @ for_salience).clip(max=50))
        share = weight / (1 + np.bincount(self.cell, weight, self.cells))[self.cell]
        return tone, share, np.bincount(self.cell, share * tone, self.cells)


def _values(clauses: pl.DataFrame, cues: list[tuple[pl.Expr, float]]) -> np.ndarray:
    named = {f"cue {at}": cue.cast(pl.Float64) for at, (cue, _) in enumerate(cues)}
    return clauses.with_columns(**named).select(*named).to_numpy()


@dataclass(frozen=True)
class WordRegression:
    """A ridge regression on a cell's words, counted plainly and by freshness. It needs no word list."""

    counts: csr_array  # (cells, 2 * words)

    @classmethod
    def of(cls, texts: pl.DataFrame, words: list[str], cells: int) -> Self:
        found, at = bags(words, texts["words"]), (texts["cell"].to_numpy(), np.arange(len(texts)))
        halves = []
        for weight in (np.ones(len(texts)), 1 / (1 + texts["hours"].to_numpy())):
            counts = (csr_array((weight, at), (cells, len(texts))) @ found).log1p()
            halves.append(diags_array(1 / np.sqrt(1 + counts.power(2).sum(1))) @ counts)
        return cls(hstack(halves, format="csr"))

    def fit(self, rise: np.ndarray) -> np.ndarray:
        known = np.isfinite(rise) & (np.diff(self.counts.indptr) > 0)
        if not known.any():
            return np.zeros(self.counts.shape[1])
        counts, surprise = self.counts[known], rise[known] - rise[known].mean()
        # A word is shrunk less the larger its own t-statistic, so thousands of idle words cannot drown it.
        evidence = (surprise @ counts) ** 2 / (surprise**2 @ counts.power(2) + 1e-12)
        counts.data *= evidence[counts.indices]
        return evidence * lsqr(counts, surprise, DAMPING, iter_lim=STEPS)[0]

    def score(self, parameters: np.ndarray) -> np.ndarray:
        return self.counts @ parameters

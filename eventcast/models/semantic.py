"""Event embeddings from a pretrained paraphrase model, tuned to tell events that only share words apart."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, softplus

from eventcast.models import paraphrase
from eventcast.models.contrasts import contrasts
from eventcast.models.model import Weights
from eventcast.models.settings import Ntn
from eventcast.models.situations import situations
from eventcast.models.training import minimise, restore
from eventcast.models.words import WordVectors

PRETRAINED = paraphrase.MODEL  # it has read text from after most studies' dates

BARE_ACTION = 0.35
TEMPERATURE = 0.1
MARGINS = {"actor": 0.3, "action": 0.6}  # how much further apart unlike events must be for sharing a role
EPOCHS, BATCH, DECAY = 4, 384, 0.05
RIDGE = 0.3
POLARITY = 0.5  # the last coordinate of a typical good event, beside a meaning of length 1


class Meaning(nn.Module):
    """A linear correction of the pretrained vectors. Weight decay pulls it toward no correction."""

    centre: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(size))
        self.correction = nn.Parameter(torch.zeros(size, size))

    def forward(self, readings: Tensor) -> Tensor:
        centred = readings - self.centre
        return normalize(centred + centred @ self.correction)


def fit_semantic(
    events: Callable[[], Iterable[pl.DataFrame]],
    words: WordVectors,
    settings: Ntn,
    seed: int,
    on_pass: Callable[[], None] = lambda: None,
) -> Weights:
    """Called as `fit_ntn` is, but it learns from built-in examples and reads none of a study's text."""
    weights = _fit_meaning(situations(), seed) | _fit_polarity(*contrasts())
    on_pass()
    return weights


@torch.no_grad()
def embed(weights: Weights, events: pl.DataFrame) -> np.ndarray:
    readings = _readings(events)
    meaning = Meaning(readings.shape[1])
    restore(meaning, weights)
    polarity = (readings - torch.tensor(weights["neutral"])) @ torch.tensor(weights["direction"])
    return torch.cat([meaning(readings), polarity[:, None]], 1).numpy()


def _readings(events: pl.DataFrame) -> Tensor:
    """The whole event and its predicate, less some of the bare action, so that shared words count for less."""
    views = (events, events.with_columns(actor=None), events.with_columns(actor=None, object=None))
    whole, predicate, action = (torch.from_numpy(paraphrase.read_events(view)) for view in views)
    return normalize(whole + predicate - BARE_ACTION * action)


def _fit_meaning(events: pl.DataFrame, seed: int) -> Weights:
    """Contrastive training: other wordings of an event's situation must be nearer than all other events."""
    readings, rng = _readings(events), np.random.default_rng(seed)
    meaning = Meaning(readings.shape[1])
    meaning.centre = readings.mean(0)
    codes = {column.name: torch.tensor(column.rank("dense").to_list()) for column in events}

    def losses() -> Iterator[Tensor]:
        for rows in torch.from_numpy(rng.permutation(len(events))).split(BATCH):
            same = {name: code[rows, None] == code for name, code in codes.items()}  # (rows, events)
            vectors = meaning(readings)
            cosines = vectors[rows] @ vectors.T
            margins = sum(margin * same[role] for role, margin in MARGINS.items())
            rivals = ((cosines + margins) / TEMPERATURE).masked_fill(same["situation"], -torch.inf)
            misses = softplus(rivals.logsumexp(1, keepdim=True) - cosines / TEMPERATURE)
            yield misses[same["situation"] & ~same["object"]].mean()

    return minimise(meaning, torch.optim.SGD(meaning.parameters(), lr=1, weight_decay=DECAY), losses, EPOCHS)


def _fit_polarity(good_events: pl.DataFrame, bad_events: pl.DataFrame) -> Weights:
    """The direction from bad news to good, by ridge regression on the gaps between twins."""
    good, bad = _readings(good_events), _readings(bad_events)
    gaps = (good - bad) / 2
    direction = torch.linalg.solve(gaps.T @ gaps + RIDGE * torch.eye(gaps.shape[1]), gaps.sum(0))
    return {
        "direction": (direction * POLARITY / (gaps @ direction).mean()).numpy(),
        "neutral": ((good + bad) / 2).mean(0).numpy(),
    }

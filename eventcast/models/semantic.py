"""Event embeddings from a pretrained paraphrase model, and one more coordinate that tells good from bad.

The pretrained model has read text from after most studies' dates.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import normalize

from eventcast.errors import EventcastError
from eventcast.models.contrasts import contrasts
from eventcast.models.model import Weights
from eventcast.models.ntn import ROLES
from eventcast.models.settings import Ntn
from eventcast.models.tensor_product import fastest_dtype
from eventcast.models.training import DEVICE
from eventcast.models.words import WordVectors

PRETRAINED = "sentence-transformers/paraphrase-mpnet-base-v2"
REVISION = "6cc9279c672dc57f94445ef259b28a1b736fec8f"
BATCH = 32
MOST_TOKENS = 64
RIDGE = 0.3
POLARITY = 0.55  # the last coordinate of a typical good event, beside a meaning of length 1


def fit_semantic(
    events: Callable[[], Iterable[pl.DataFrame]],
    words: WordVectors,
    settings: Ntn,
    seed: int,
    on_pass: Callable[[], None] = lambda: None,
) -> Weights:
    """Find the direction from bad news to good. It is called as `fit_ntn` is, but reads none of a study."""
    good, bad = (_meanings(side).astype(float) for side in contrasts())
    gaps = (good - bad) / 2
    direction = np.linalg.solve(gaps.T @ gaps + RIDGE * np.eye(gaps.shape[1]), gaps.sum(0))
    direction *= POLARITY / (gaps @ direction).mean()
    on_pass()
    return {"direction": direction, "neutral": (good + bad).mean(0) / 2}


def embed(weights: Weights, events: pl.DataFrame) -> np.ndarray:
    meanings = _meanings(events)
    direction = weights["direction"].astype(np.float32)
    polarity = meanings @ direction - weights["neutral"] @ direction
    return np.concatenate([meanings, polarity[:, None]], 1, dtype=np.float32)


def _meanings(events: pl.DataFrame) -> np.ndarray:
    """Vectors of length 1, in which actor, action and object count alike however many words they have."""
    tokenizer, model = _pretrained()
    rows = events.select(pl.col(ROLES).cast(str).fill_null("")).rows()
    place = {event: index for index, event in enumerate(dict.fromkeys(rows))}
    vectors = np.empty((len(place), model.config.hidden_size), np.float32)
    if not rows:
        return vectors
    tokens = tokenizer(
        list(place), is_split_into_words=True, truncation=True, max_length=MOST_TOKENS
    ).encodings
    lengths = np.array([len(event) for event in tokens])
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for start in range(0, len(alike), BATCH):
            # Unpadded events in batches of one shape are rounded alike, whatever they are batched with.
            batch = np.resize(alike[start : start + BATCH], BATCH)
            vectors[batch] = _pooled(model, [tokens[index] for index in batch]).cpu().numpy()
    return vectors[[place[event] for event in rows]]


@torch.inference_mode()
def _pooled(model: Any, batch: list[Any]) -> Tensor:
    states = model(torch.tensor([event.ids for event in batch], device=DEVICE)).last_hidden_state.float()
    in_role = [[[word == role for word in event.word_ids] for role in range(len(ROLES))] for event in batch]
    shares = normalize(torch.tensor(in_role).to(states), p=1, dim=2)  # (n, roles, tokens)
    return normalize((shares @ states).sum(1))


@cache
def _pretrained() -> tuple[Any, Any]:
    try:
        from transformers import AutoModel, AutoTokenizer, logging
    except ImportError as error:
        raise EventcastError(
            'encoder = "semantic" needs an extra: pip install "eventcast[semantic]"'
        ) from error
    logging.disable_progress_bar()
    try:
        tokenizer = AutoTokenizer.from_pretrained(PRETRAINED, revision=REVISION)
        model = AutoModel.from_pretrained(
            PRETRAINED, revision=REVISION, dtype=fastest_dtype(), use_safetensors=True
        )
    except OSError as error:
        raise EventcastError(
            f'Could not load {PRETRAINED} from Hugging Face. Check the connection, or set encoder = "ntn".'
        ) from error
    return tokenizer, model.to(DEVICE)

"""Events as a pretrained paraphrase model reads them (Reimers and Gurevych 2019)."""

from functools import cache
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import normalize

from eventcast.errors import EventcastError
from eventcast.models.ntn import ROLES
from eventcast.models.tensor_product import fastest_dtype
from eventcast.models.training import DEVICE

MODEL = "sentence-transformers/paraphrase-mpnet-base-v2"
REVISION = "6cc9279c672dc57f94445ef259b28a1b736fec8f"
BATCH = 32
MOST_TOKENS = 64


def read_events(events: pl.DataFrame) -> np.ndarray:
    """Vectors of length 1, in which actor, action and object count alike however many words they have."""
    tokenizer, model = _pretrained()
    rows = events.select(pl.col(ROLES).cast(str).fill_null("")).rows()
    place = {event: index for index, event in enumerate(dict.fromkeys(rows))}
    vectors = np.empty((len(place), model.config.hidden_size), np.float32)
    if not rows:
        return vectors
    tokens = tokenizer(list(place), is_split_into_words=True, truncation=True, max_length=MOST_TOKENS).encodings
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
        raise EventcastError('encoder = "semantic" needs an extra: pip install "eventcast[semantic]"') from error
    logging.disable_progress_bar()
    try:
        tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
        model = AutoModel.from_pretrained(MODEL, revision=REVISION, dtype=fastest_dtype(), use_safetensors=True)
    except OSError as error:
        raise EventcastError(
            f'Could not load {MODEL} from Hugging Face. Check the connection, or set encoder = "ntn".'
        ) from error
    return tokenizer, model.to(DEVICE)

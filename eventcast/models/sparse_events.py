"""Structured events as sparse features with back-off (Ding, Zhang, Liu and Duan 2014)."""

from zlib import crc32

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import norm

from eventcast.models.panel import Panel
from eventcast.models.verb_classes import verb_class
from eventcast.models.words import headline_words

BUCKETS = 2**16
BACK_OFF = (
    ("actor", "action", "object"),
    ("actor", "action"),
    ("action", "object"),
    ("actor",),
    ("action",),
    ("object",),
)


def event_features(panel: Panel) -> csr_array:
    """Hashed feature counts of length 1, (days * stocks, BUCKETS). Nothing is fitted, so nothing can leak."""
    stocks = len(panel.tickers)
    shape = (panel.days * stocks, BUCKETS)
    if "events" not in panel.texts or panel.texts["events"].is_empty():
        return csr_array(shape, dtype=np.float32)
    events = panel.texts["events"].select(
        headline_words(pl.col("actor", "action", "object").cast(str)).list.join(" "),
        cell=pl.col("day").cast(int) * stocks + pl.col("stock"),
    )
    classes = {action: verb_class(action.split()) for action in events["action"].unique()}
    events = events.with_columns(pl.col("action").replace_strict(classes))
    features = pl.concat(
        events.filter(pl.any_horizontal(pl.col(roles) != "")).select(
            "cell", name=pl.concat_str(pl.lit("+".join(roles)), *roles, separator="|")
        )
        for roles in BACK_OFF
    )
    # CRC-32, because the hashes of Python and polars change between processes or versions.
    buckets = [crc32(name.encode()) % BUCKETS for name in features["name"]]
    counts = csr_array((np.ones(len(features), np.float32), (features["cell"].to_numpy(), buckets)), shape)
    return diags_array(1 / norm(counts, axis=1).clip(1)) @ counts

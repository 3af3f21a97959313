"""The tensor network's training and embedding, beside float32 `einsum`.

`--events FILE.parquet` takes real events (actor, action, object) in place of generated ones.
"""

import argparse
from unittest.mock import patch

import numpy as np
import polars as pl
import torch
from torch import Tensor

from benchmarks.timing import compare, seconds, show_ratio
from eventcast.models import ntn
from eventcast.models.model import Weights
from eventcast.models.settings import Ntn
from eventcast.models.tensor_product import fastest_dtype
from eventcast.models.training import DEVICE, restore
from eventcast.models.words import WordVectors, headline_words, train_word_vectors

SETTINGS = Ntn()
PRODUCT = 2 * SETTINGS.dimensions**3  # floating-point operations in one tensor product


def generated_events(count: int) -> pl.DataFrame:
    """Zipf's law in each role, with about as many distinct actions as real headlines have."""
    rng = np.random.default_rng(0)

    def phrases(first: int, size: int, extra_words: float) -> list[str]:
        odds = 1 / np.arange(3, size + 3)
        lengths = 1 + rng.poisson(extra_words, count)
        words = first + rng.choice(size, lengths.sum(), p=odds / odds.sum())
        return [" ".join(f"w{word}" for word in phrase) for phrase in np.split(words, lengths.cumsum()[:-1])]

    return pl.DataFrame(
        {"actor": phrases(0, 8000, 1), "action": phrases(8000, 1500, 0.25), "object": phrases(4000, 8000, 1)}
    )


def compose(layer: ntn.Composition, x: Tensor, y: Tensor) -> Tensor:
    bilinear = torch.einsum("ni,jki,nj->nk", x, layer.tensor, y)
    return torch.tanh(bilinear + x @ layer.of_x + y @ layer.of_y + layer.bias)


def plain_vectors(network: ntn.TensorNetwork, actor: Tensor, action: Tensor, object_: Tensor) -> Tensor:
    return compose(network.t3, compose(network.t2, action, object_), compose(network.t1, action, actor))


def plain_losses(network: ntn.TensorNetwork, actors: Tensor, *rest: Tensor) -> Tensor:
    true, corrupted = (network.score(plain_vectors(network, actor, *rest))[:, 0] for actor in actors.unbind(1))
    return (1 - true + corrupted).relu()


def restored(weights: Weights, events: pl.DataFrame) -> tuple[ntn.TensorNetwork, list[Tensor]]:
    network, words = ntn.TensorNetwork(SETTINGS.dimensions).to(DEVICE), WordVectors.restore(weights)
    restore(network, weights)
    tokens = events.select(headline_words(pl.col(ntn.ROLES)))
    return network, [torch.from_numpy(words.mean(role)).to(DEVICE) for role in tokens]


@torch.no_grad()
def plain_embed(weights: Weights, events: pl.DataFrame) -> Tensor:
    network, roles = restored(weights, events)
    batches = zip(*(role.split(ntn.BATCH) for role in roles), strict=True)
    return torch.cat([plain_vectors(network, *batch) for batch in batches]).cpu()


@torch.no_grad()
def held_out_loss(weights: Weights, events: pl.DataFrame) -> float:
    network, (actor, *rest) = restored(weights, events)
    rng, words = np.random.default_rng(0), WordVectors.restore(weights)
    lengths = events.select(headline_words(pl.col("actor")).list.len()).to_series()
    corrupted = words.mean(pl.Series([[words.words[i] for i in rng.choice(len(words.words), n)] for n in lengths]))
    return plain_losses(network, torch.stack([actor, torch.from_numpy(corrupted).to(DEVICE)], 1), *rest).mean().item()


def gemm_rate(dtype: torch.dtype) -> float:
    """Operations a second in the product of two large matrices."""
    square = torch.randn(2048, 2048).to(DEVICE, dtype)
    return 2 * len(square) ** 3 / seconds(lambda: (square @ square)[0, 0].item(), repeats=3)


def training(events: pl.DataFrame, held_out: pl.DataFrame, words: WordVectors) -> Weights:
    fitted: dict[str, Weights] = {}
    fast_losses, products = ntn.TensorNetwork.margin_losses, []

    def counted_losses(network: ntn.TensorNetwork, *batch: Tensor) -> Tensor:
        losses = fast_losses(network, *batch)
        products.append(3 * len(losses) + 4 * int((losses > 0).sum()))  # forward and backward
        return losses

    def fit(name: str) -> None:
        fitted[name] = ntn.fit_ntn(lambda: [events], words, SETTINGS, seed=0)

    ntn.fit_ntn(lambda: [held_out], words, Ntn(passes=1), seed=0)  # torch loads much on its first step
    with patch.object(ntn.TensorNetwork, "margin_losses", counted_losses):
        ours = seconds(lambda: fit("ours"))
    with patch.object(ntn.TensorNetwork, "margin_losses", plain_losses):
        show_ratio(f"NTN training, {len(events):,} events", seconds(lambda: fit("baseline")), ours)
    print("  held-out loss:", *(f"{name} {held_out_loss(fit, held_out):.4f}" for name, fit in fitted.items()))
    dtype = fastest_dtype()
    rate, limit = sum(products) * PRODUCT / ours, gemm_rate(dtype)
    print(f"  {rate / 1e9:.0f} GFLOP/s, {rate / limit:.0%} of the GEMM rate in {dtype}")
    return fitted["ours"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", metavar="FILE.parquet")
    path = parser.parse_args().events
    events = pl.read_parquet(path) if path else generated_events(20_000)
    tokens = events.select(headline_words(pl.concat_str(ntn.ROLES, separator=" "))).to_series()
    words = train_word_vectors(lambda: [tokens], SETTINGS.dimensions, seed=0)
    weights = training(events.head(-2000), events.tail(2000), words)
    name = f"NTN embedding, {len(events):,} events"
    compare(name, lambda: plain_embed(weights, events), lambda: ntn.embed(weights, events), repeats=3)


if __name__ == "__main__":
    main()

"""Event embeddings from the neural tensor network of Ding, Zhang, Liu and Duan (2015), section 2."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import polars as pl
import torch
from scipy.sparse import csr_array, vstack
from torch import Tensor, nn

from eventcast.models.model import Weights
from eventcast.models.settings import Ntn
from eventcast.models.tensor_product import TensorProduct, fastest_dtype, product_of_runs
from eventcast.models.training import DEVICE, minimise, restore
from eventcast.models.words import WordVectors, bags, headline_words

ROLES = ("actor", "action", "object")
L2 = 1e-4  # the paper's lambda
LEARNING_RATE = 0.3
BATCH = 512


class Composition(nn.Module):
    """tanh(xᵀ T y + W [x; y] + b), (n, m, k), for the m vectors y (n, m, d) that share each x (n, d)."""

    def __init__(self, d: int) -> None:
        super().__init__()
        # With inputs of about ±0.5, as tanh gives them, these scales leave every layer unsaturated.
        self.tensor = nn.Parameter(torch.randn(d, d, d) / d)  # (y, k, x)
        self.of_x = nn.Parameter(torch.randn(d, d) / d**0.5)
        self.of_y = nn.Parameter(torch.randn(d, d) / d**0.5)
        self.bias = nn.Parameter(torch.zeros(d))

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        if self.training:
            bilinear = TensorProduct.apply(self.tensor, x.to(fastest_dtype()), y)
        else:  # in float32, because in bfloat16 a vector would depend on the rest of its batch
            bilinear = product_of_runs(self.tensor, x, y)
        return torch.tanh(bilinear + y @ self.of_y + (x @ self.of_x + self.bias)[:, None])


class TensorNetwork(nn.Module):
    def __init__(self, d: int) -> None:
        super().__init__()
        self.t1, self.t2, self.t3 = Composition(d), Composition(d), Composition(d)
        self.score = nn.Linear(d, 1, bias=False)

    def forward(self, actors: Tensor, action: Tensor, object_: Tensor) -> Tensor:
        """U (n, m, d) for m actors (n, m, d) of each event, which share T1 P, R2 and T3 R2."""
        r1 = self.t1(action, actors)  # R1 = tanh(O1ᵀ T1 P + W [O1; P] + b)
        r2 = self.t2(action, object_[:, None])  # R2 = tanh(Pᵀ T2 O2 + W [P; O2] + b)
        return self.t3(r2[:, 0], r1)  # U = tanh(R1ᵀ T3 R2 + W [R1; R2] + b)

    def margin_losses(self, actors: Tensor, action: Tensor, object_: Tensor) -> Tensor:
        """max(0, 1 - f(E) + f(Eʳ)), (n,), from the true and the corrupted actor (n, 2, d)."""
        true, corrupted = self.score(self(actors, action, object_)).squeeze(2).T
        return (1 - true + corrupted).relu()


def fit_ntn(
    events: Callable[[], Iterable[pl.DataFrame]],
    words: WordVectors,
    settings: Ntn,
    seed: int,
    on_pass: Callable[[], None] = lambda: None,
) -> Weights:
    """Algorithm 1: pass over the events, and drop each one once its margin holds."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    words = _input_vectors(words, settings, rng)
    network = TensorNetwork(words.vectors.shape[1]).to(DEVICE)
    actors, actions, objects = _read(events(), words)
    pending = np.diff(actors.indptr) > 0  # an actor without a known word cannot be corrupted

    def losses() -> Iterator[Tensor]:
        order = rng.permutation(np.flatnonzero(pending))
        for start in range(0, len(order), BATCH):
            rows = order[start : start + BATCH]
            true, corrupted = actors[rows], actors[rows]
            corrupted.indices[:] = rng.integers(len(words.words), size=corrupted.nnz)
            *both, action, object_ = _arguments(words, true, corrupted, actions[rows], objects[rows])
            margins = network.margin_losses(torch.stack(both, 1), action, object_)
            pending[rows] = (margins > 0).cpu().numpy()
            yield margins.sum() / BATCH  # not the mean: the last few events must not take large steps
        if len(order):
            on_pass()

    # Under plain gradient descent, a decay of 2λ is the gradient of λ‖Φ‖².
    optimizer = torch.optim.SGD(network.parameters(), LEARNING_RATE, weight_decay=2 * L2, fused=True)
    return {"curve.train": np.zeros(0)} | minimise(network, optimizer, losses, settings.passes) | words.weights()


@torch.no_grad()
def embed(weights: Weights, events: pl.DataFrame) -> np.ndarray:
    words = WordVectors.restore(weights)
    network = TensorNetwork(words.vectors.shape[1]).to(DEVICE).eval()
    restore(network, weights)
    roles = _read([events], words)
    order = np.lexsort([_hashes(roles[2]), _hashes(roles[1])])  # equal actions share T1 P and T2 P, equal R2 T3 R2
    vectors = np.empty((len(events), words.vectors.shape[1]), np.float32)
    for start in range(0, len(order), BATCH):
        rows = order[start : start + BATCH]
        actor, action, object_ = _arguments(words, *(role[rows] for role in roles))
        vectors[rows] = network(actor[:, None], action, object_)[:, 0].cpu().numpy()
    return vectors


def _input_vectors(words: WordVectors, settings: Ntn, rng: np.random.Generator) -> WordVectors:
    """The chosen vectors, at a root mean square of 0.5."""
    vectors = rng.normal(size=words.vectors.shape) if settings.word_vectors == "random" else words.vectors
    scale = 0.5 / np.sqrt(np.square(vectors).mean()) if vectors.any() else 1
    return WordVectors(words.words, (vectors * scale).astype(np.float32))


def _read(frames: Iterable[pl.DataFrame], words: WordVectors) -> list[csr_array]:
    """Each role's word ids, (events, words): about 40 bytes an event, where its vectors take 1,200."""
    parts = [[bags(words.words, pl.Series([]))] for _ in ROLES]
    for frame in frames:
        for part, tokens in zip(parts, frame.select(headline_words(pl.col(ROLES).cast(str))), strict=True):
            part.append(bags(words.words, tokens))
    return [vstack(part, format="csr") for part in parts]


def _hashes(role: csr_array) -> np.ndarray:
    """A number for each row that is equal where the words are."""
    return role @ np.sqrt(np.arange(2, role.shape[1] + 2))


def _arguments(words: WordVectors, *roles: csr_array) -> list[Tensor]:
    return [torch.from_numpy(words.mean_of(role)).to(DEVICE) for role in roles]

"""The neural predictors of Ding, Zhang, Liu and Duan (2015): three representations times two heads."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import torch
from scipy.sparse import csr_array, vstack
from torch import Tensor, nn
from torch.nn.functional import embedding, linear, pad

from eventcast.models.panel import LOOKBACK, Examples, Input, Panel
from eventcast.models.sparse_events import BUCKETS, event_features
from eventcast.models.standardiser import Standardiser
from eventcast.models.training import DEVICE, NeuralModel

MONTH, WEEK, WIDTH = LOOKBACK, 5, 3
PROJECTED = 16  # size of a day of sparse events

Read = Callable[[Tensor], Tensor]  # from cells (...) to their vectors (..., size)


class FeedForward(nn.Module):
    """The latest day alone, through one sigmoid hidden layer."""

    days = 1

    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(size, hidden), nn.Sigmoid(), nn.Linear(hidden, 1))

    def forward(self, read: Read, window: Tensor) -> Tensor:
        return self.layers(read(window[:, -1])).squeeze(1)  # y = W3ᵀ sigmoid(W2ᵀ V), as a logit (n,)


class Convolutional(nn.Module):
    """The month and the week, each convolved and pooled, beside the latest day."""

    days = MONTH

    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.month, self.week = nn.Conv1d(size, hidden, WIDTH), nn.Conv1d(size, hidden, WIDTH)
        self.feed_forward = FeedForward(2 * hidden + size, hidden)

    def forward(self, read: Read, window: Tensor) -> Tensor:
        month = _convolved_and_pooled(self.month, read, window)
        week = _convolved_and_pooled(self.week, read, window[:, -WEEK:])
        return self.feed_forward.layers(torch.cat([month, week, read(window[:, -1])], 1)).squeeze(1)  # (Vˡ, Vᵐ, Vˢ)


def _convolved_and_pooled(filters: nn.Conv1d, read: Read, window: Tensor) -> Tensor:
    """From cells (n, days) to (n, hidden). A span of three days that several windows share is convolved once."""
    spans = window.unfold(1, WIDTH, 1)
    last_cells, span_of = spans[..., -1].unique(return_inverse=True)
    distinct = spans.new_empty(len(last_cells), WIDTH).index_put_((span_of,), spans)
    q = linear(read(distinct).flatten(1), filters.weight.mT.flatten(1), filters.bias)  # Q_j = W1ᵀ U[j : j + 3]
    return embedding(span_of, q).amax(1)  # V = max_j Q_j


class Standardised(Standardiser):
    """Reads cells of a dense tensor."""

    def forward(self, vectors: Tensor, cells: Tensor) -> Tensor:
        return self.standardised(embedding(cells, vectors))


class Projected(nn.Module):
    """Reads cells of sparse features through a learned linear map."""

    def __init__(self) -> None:
        super().__init__()
        # From zero, so that a feature never met in training says nothing.
        self.map = nn.EmbeddingBag.from_pretrained(torch.zeros(BUCKETS, PROJECTED), freeze=False, mode="sum")

    def forward(self, features: csr_array, cells: Tensor) -> Tensor:
        distinct, which = cells.unique(return_inverse=True)
        rows = features[distinct.cpu().numpy()]
        parts = (torch.from_numpy(part).to(DEVICE) for part in (rows.indices, rows.indptr[:-1], rows.data))
        return embedding(which, self.map(*parts))


class Predictor(nn.Module):
    """A head on a reader. Inputs have a row per cell (day * stocks + stock), then an empty row."""

    def __init__(self, reader: nn.Module, head: FeedForward | Convolutional, stocks: int) -> None:
        super().__init__()
        self.reader, self.head, self.stocks = reader, head, stocks

    def forward(self, inputs: Any, day: Tensor, stock: Tensor) -> Tensor:
        days = day[:, None] + torch.arange(1 - self.head.days, 1, device=DEVICE)  # (n, days)
        window = torch.where(days < 0, inputs.shape[0] - 1, days * self.stocks + stock[:, None])
        return self.head(partial(self.reader, inputs), window)


class DenseModel(NeuralModel):
    kind: ClassVar[Input]
    head: ClassVar[type[FeedForward | Convolutional]]

    def inputs(self, panel: Panel) -> Tensor:
        cells = torch.as_tensor(panel.tensors[self.kind], dtype=torch.float32, device=DEVICE).flatten(0, 1)
        return pad(cells, (0, 0, 0, 1))

    def network(self, panel: Panel) -> Predictor:
        _, stocks, size = panel.tensors[self.kind].shape
        return Predictor(Standardised(size), self.head(size, self.settings.hidden), stocks)

    def prepare(self, network: Any, inputs: Tensor, train: Examples) -> None:
        network.reader.fit(inputs[train.day.astype(int) * network.stocks + train.stock])


class SparseModel(NeuralModel):
    head: ClassVar[type[FeedForward | Convolutional]]

    def inputs(self, panel: Panel) -> csr_array:
        return vstack([event_features(panel), csr_array((1, BUCKETS))], format="csr", dtype="float32")

    def network(self, panel: Panel) -> Predictor:
        return Predictor(Projected(), self.head(PROJECTED, self.settings.hidden), len(panel.tickers))


class ENn(SparseModel):
    head = FeedForward


class ECnn(SparseModel):
    head = Convolutional


class WbNn(DenseModel):
    kind, head = "word", FeedForward


class WbCnn(DenseModel):
    kind, head = "word", Convolutional


class EbNn(DenseModel):
    kind, head = "event", FeedForward


class EbCnn(DenseModel):
    kind, head = "event", Convolutional

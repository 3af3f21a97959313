"""The one training loop, and the predictor that is a network trained by it."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from eventcast.models.model import Model, Weights
from eventcast.models.panel import Examples, Panel, Rows

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
RUN = 16  # days


def minimise(
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    losses: Callable[[], Iterable[Tensor]],
    epochs: int,
    dev_loss: Callable[[], float] | None = None,
    patience: int = 1,
) -> Weights:
    """Step on each of an epoch's `losses`, and return the weights with their loss curves.

    With `dev_loss`, the best epoch's weights are kept. An epoch that yields no loss ends the training.
    """
    curves: dict[str, list[float]] = {"train": [], "dev": []}
    best, best_epoch, kept = math.inf, 0, network.state_dict()
    for epoch in range(epochs):
        network.train()
        seen = []
        for loss in losses():
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            seen.append(loss.item())  # kept tensors, however small, would fragment the heap by gigabytes
        if not seen:
            break
        curves["train"].append(float(np.mean(seen)))
        if dev_loss:
            curves["dev"].append(dev_loss())
            if curves["dev"][-1] < best:
                best, best_epoch, kept = curves["dev"][-1], epoch, deepcopy(network.state_dict())
            elif epoch - best_epoch >= patience:
                break
    return {name: value.cpu().numpy() for name, value in kept.items()} | {
        f"curve.{name}": np.array(curve) for name, curve in curves.items() if curve
    }


def restore(network: nn.Module, weights: Weights) -> None:
    network.load_state_dict({name: torch.tensor(weights[name]) for name in network.state_dict()})


@contextmanager
def _one_thread() -> Iterator[None]:
    """Small networks gain nothing from threads, and on one they give the same weights on any worker."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class NeuralModel(Model):
    """A network called as `network(inputs, day, stock)`, which gives one logit a row."""

    @abstractmethod
    def inputs(self, panel: Panel) -> Any:
        """The panel as the network reads it, on `DEVICE`."""

    @abstractmethod
    def network(self, panel: Panel) -> nn.Module:
        """A new network. Its shape may depend on the panel's stocks and sizes, but not on its days."""

    def prepare(self, network: nn.Module, inputs: Any, train: Examples) -> None:
        """Fill buffers, such as a scaler's, from the training rows."""

    @_one_thread()
    def fit(self, panel: Panel, train: Examples, dev: Examples) -> Weights:
        torch.manual_seed(self.seed)
        order = np.random.default_rng(self.seed)
        settings, inputs, network = self.settings, self.inputs(panel), self.network(panel).to(DEVICE)
        self.prepare(network, inputs, train)

        def loss(logits: Tensor, examples: Examples) -> Tensor:
            return binary_cross_entropy_with_logits(logits, torch.tensor(examples.up).to(logits))

        def losses() -> Iterator[Tensor]:
            for batch in self._batches(_shuffled_runs(train, order)):
                yield loss(_forward(network, inputs, batch), batch)

        optimizer = torch.optim.AdamW(
            network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
        )
        return minimise(
            network,
            optimizer,
            losses,
            settings.epochs,
            dev_loss=lambda: loss(self._logits(network, inputs, dev), dev).item(),
            patience=settings.patience,
        )

    def predict(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        network = self.network(panel).to(DEVICE)
        restore(network, weights)
        return self._logits(network, self.inputs(panel), rows).sigmoid().cpu().numpy()

    @torch.no_grad()
    def _logits(self, network: nn.Module, inputs: Any, rows: Rows) -> Tensor:
        network.eval()
        by_stock = np.argsort(rows.stock, kind="stable")
        logits = torch.cat([_forward(network, inputs, batch) for batch in self._batches(rows[by_stock])])
        return logits[np.argsort(by_stock)]

    def _batches(self, rows: Any) -> Iterator[Any]:
        size = self.settings.batch_size
        return (rows[start : start + size] for start in range(0, len(rows), size))


def _shuffled_runs(examples: Examples, order: np.random.Generator) -> Examples:
    """Runs of one stock's days stay together, so that a network can share work between their windows."""
    places = order.permutation((examples.day.max() // RUN + 1) * (stocks := examples.stock.max() + 1))
    return examples[np.argsort(places[examples.day // RUN * stocks + examples.stock], kind="stable")]


def _forward(network: nn.Module, inputs: Any, rows: Rows) -> Tensor:
    day, stock = (torch.tensor(index, dtype=torch.long, device=DEVICE) for index in (rows.day, rows.stock))
    return network(inputs, day, stock)

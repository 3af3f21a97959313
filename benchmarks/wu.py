"""An epoch of DA-RNN and of CH-RNN, beside the usual way to write them.

The usual way takes one stock at a time and, at each step, repeats the state and joins it to every key.
Both sides compute the same equations, with the same sizes, batch size, optimizer, training loop and one thread.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from benchmarks.timing import compare
from eventcast.models.ch_rnn import ChRnn
from eventcast.models.da_rnn import DaRnn
from eventcast.models.panel import Examples, Panel
from eventcast.models.sequences import TEXT_STATE, SequenceModel
from eventcast.models.settings import Training
from eventcast.models.training import DEVICE, minimise

TWEET_SIZE = 150


class Usual(nn.Module):
    def __init__(self, others: int, window: int, hidden: int, with_text: bool) -> None:
        super().__init__()
        self.input_attention, self.temporal_attention = (
            nn.Sequential(nn.Linear(2 * hidden + size, size), nn.Tanh(), nn.Linear(size, 1, bias=False))
            for size in (window, hidden)
        )
        self.encoder = nn.LSTM(others, hidden)
        self.w = nn.Linear(1 + hidden, 1)
        self.decoder = nn.LSTM(1, hidden)
        self.text = nn.LSTM(TWEET_SIZE, TEXT_STATE, batch_first=True) if with_text else None
        self.query = nn.Linear(hidden, TEXT_STATE, bias=False)
        self.output = nn.Linear(hidden + TEXT_STATE * with_text, 1)

    def forward(self, x: Tensor, y: Tensor, tweets: Tensor) -> Tensor:
        def attend(scorer: nn.Module, state: tuple[Tensor, Tensor], keys: Tensor) -> Tensor:
            repeated = [part.repeat(keys.shape[1], 1, 1).transpose(0, 1) for part in state]
            return scorer(torch.cat([*repeated, keys], 2)).squeeze(2).softmax(1)

        zeros = x.new_zeros(1, len(x), self.encoder.hidden_size)
        state, encoded, decoded = (zeros, zeros), [], []
        for t in range(x.shape[2]):
            _, state = self.encoder((attend(self.input_attention, state, x) * x[:, :, t])[None], state)
            encoded.append(state[0][0])
        state, h = (zeros, zeros), torch.stack(encoded, 1)
        for t in range(x.shape[2]):
            context = torch.bmm(attend(self.temporal_attention, state, h)[:, None], h)[:, 0]
            _, state = self.decoder(self.w(torch.cat([y[:, t, None], context], 1))[None], state)
            decoded.append(state[0][0])
        if self.text is None:
            return self.output(decoded[-1])[:, 0]
        s, _ = self.text(tweets)
        eta = (s * self.query(torch.stack(decoded, 1))).sum(2).softmax(1)
        return self.output(torch.cat([torch.bmm(eta[:, None], s)[:, 0], decoded[-1]], 1))[:, 0]


def usual_epoch(model: SequenceModel, panel: Panel, up: np.ndarray) -> None:
    settings, stocks = model.settings, torch.arange(len(panel.tickers))
    (trends, tweets), labels = model.inputs(panel), torch.tensor(up, dtype=torch.float32, device=DEVICE)
    network = Usual(len(stocks) - 1, settings.window, settings.hidden, isinstance(model, ChRnn)).to(DEVICE)

    def losses() -> Iterator[Tensor]:
        for stock in stocks:
            others = trends[:, stocks != stock]
            for days in torch.randperm(panel.days).split(settings.batch_size):
                logits = network(others[days], trends[days, stock], tweets[days, stock])
                yield binary_cross_entropy_with_logits(logits, labels[days, stock])

    minimise(network, torch.optim.AdamW(network.parameters(), fused=True), losses, epochs=1)


def main() -> None:
    torch.set_num_threads(1)  # as each fit of a study has
    random = np.random.default_rng(0)
    for stocks, days, window in ((38, 165, 5), (47, 165, 8), (88, 400, 5)):
        returns = random.normal(size=(days + 1, stocks, 3))
        tweets = random.normal(size=(days, stocks, TWEET_SIZE)).astype(np.float32)
        move, tickers = returns[1:, :, 2], [f"S{stock}" for stock in range(stocks)]
        day, stock = np.indices(move.shape).reshape(2, -1)
        train = Examples(day, stock, move.ravel())
        settings = Training.model_validate({"epochs": 1, "window": window})
        for name, model, panel in (
            ("DA-RNN", DaRnn(settings, 0), Panel(tickers, returns[:-1])),
            ("CH-RNN", ChRnn(settings, 0), Panel(tickers, returns[:-1], {"tweet": tweets})),
        ):
            compare(
                f"{name} epoch, {stocks} stocks, {days} days, window {window}",
                partial(usual_epoch, model, panel, move > 0),
                partial(model.fit, panel, train, train[:1]),
                repeats=3 if stocks < 50 else 1,
            )


if __name__ == "__main__":
    main()

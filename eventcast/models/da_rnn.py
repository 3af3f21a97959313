"""DA-RNN, the dual-stage attention network of Qin and others (2017), on trends as in Wu and others (2018).

Shapes: B rows, M stocks, T days in the window, H the size of a state.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from eventcast.models.panel import Panel
from eventcast.models.sequences import SequenceModel, Sequences


class Attention(nn.Module):
    """The parameters of the score vᵀ tanh(W [h; c] + U key)."""

    def __init__(self, hidden: int, size: int) -> None:
        super().__init__()
        self.W = nn.Linear(2 * hidden, size)
        self.U = nn.Linear(size, size, bias=False)
        self.v = nn.Linear(size, 1, bias=False)

    def forward(self, state: tuple[Tensor, Tensor], projected: Tensor) -> Tensor:
        """Scores (B, keys). `projected` is U key, (B, keys, size), which is the same at every step."""
        return self.v(torch.tanh(self.W(torch.cat(state, 1))[:, None] + projected)).squeeze(-1)


class DualAttention(nn.Module):
    def __init__(self, stocks: int, window: int, hidden: int) -> None:
        super().__init__()
        self.input_attention = Attention(hidden, window)
        self.encoder = nn.LSTMCell(stocks, hidden)
        self.temporal_attention = Attention(hidden, hidden)
        self.w = nn.Linear(1 + hidden, 1)
        self.decoder = nn.LSTMCell(1, hidden)

    def forward(self, trends: Tensor, day: Tensor, stock: Tensor) -> Tensor:
        """The decoder's states d_t, (B, T, H)."""
        x = trends[day]
        own = one_hot(stock, x.shape[1]).bool()
        state = start = (x.new_zeros(len(x), self.encoder.hidden_size),) * 2
        keys, encoded, decoded = self.input_attention.U(x), [], []
        for x_t in x.masked_fill(own[..., None], 0).unbind(2):
            alpha = self.input_attention(state, keys).masked_fill(own, -1e9).softmax(1)
            state = self.encoder(alpha * x_t, state)
            encoded.append(state[0])
        h = torch.stack(encoded, 1)
        keys, state = self.temporal_attention.U(h), start
        for y in trends[day, stock].unbind(1):
            beta = self.temporal_attention(state, keys).softmax(1)
            state = self.decoder(self.w(torch.cat([y[:, None], (beta[..., None] * h).sum(1)], 1)), state)
            decoded.append(state[0])
        return torch.stack(decoded, 1)


class DaRnnNetwork(nn.Module):
    def __init__(self, stocks: int, window: int, hidden: int) -> None:
        super().__init__()
        self.prices = DualAttention(stocks, window, hidden)
        self.output = nn.Linear(hidden, 1)

    def forward(self, inputs: Sequences, day: Tensor, stock: Tensor) -> Tensor:
        return self.output(self.prices(inputs.trends, day, stock)[:, -1]).squeeze(1)


class DaRnn(SequenceModel):
    def network(self, panel: Panel) -> nn.Module:
        return DaRnnNetwork(len(panel.tickers), self.settings.window, self.settings.hidden)

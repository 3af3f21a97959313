"""DA-RNN, the dual-stage attention network of Qin and others (2017), on trends as in Wu and others (2018).

Shapes: B rows, M stocks, T days in the window, H the size of a state. The rows are the last axis, so that
every elementwise step runs over long contiguous stretches. tanh(z) is computed as 2 sigmoid(2z) - 1, which
is several times faster on a CPU; the factors go into the weights once a batch.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from eventcast.models.panel import Panel
from eventcast.models.sequences import SequenceModel, Sequences

# An LSTM's (h, c), each (H, B). None is the zero state at the start, whose products are skipped.
State = tuple[Tensor, Tensor] | None

# Finite, so that a panel of one stock still has a softmax.
LEFT_OUT = -1e9


class Attention(nn.Module):
    """The score vᵀ tanh(W [h; c] + U key), less a constant that the softmax ignores."""

    def __init__(self, hidden: int, size: int) -> None:
        super().__init__()
        self.W = nn.Linear(2 * hidden, size)
        self.U = nn.Linear(size, size, bias=False)
        self.v = nn.Linear(size, 1, bias=False)

    def scorer(self, keys: Tensor) -> Callable[[State], Tensor]:
        """From keys (size, K, B), the function that gives a state's scores (K, B)."""
        w, bias, u, v = (2 * p for p in (self.W.weight, self.W.bias, self.U.weight, self.v.weight))
        projected = torch.addmm(bias[:, None], u, keys.flatten(1)).view_as(keys)

        def scores(state: State) -> Tensor:
            summed = projected if state is None else projected + (w @ torch.cat(state))[:, None]
            return (v @ summed.sigmoid().flatten(1)).view(keys.shape[1:])

        return scores


def stepper(cell: nn.LSTMCell) -> Callable[[Tensor, State], tuple[Tensor, Tensor]]:
    """`cell` for inputs (size, B), with one sigmoid for all four gates."""
    doubled = torch.ones_like(cell.bias_ih)[:, None]
    doubled.chunk(4)[2].fill_(2)
    w_x, w_h, bias = (doubled * p for p in (cell.weight_ih, cell.weight_hh, (cell.bias_ih + cell.bias_hh)[:, None]))
    minus_one = bias.new_full((), -1)

    def step(x: Tensor, state: State) -> tuple[Tensor, Tensor]:
        gates = torch.addmm(bias, w_x, x)
        if state is not None:
            gates.addmm_(w_h, state[0])
        enter, keep, candidate, emit = gates.sigmoid_().chunk(4)
        c = enter * minus_one.add(candidate, alpha=2)
        if state is not None:
            c.addcmul_(keep, state[1])
        return emit * minus_one.add((c + c).sigmoid_(), alpha=2), c

    return step


class DualAttention(nn.Module):
    def __init__(self, stocks: int, window: int, hidden: int) -> None:
        super().__init__()
        self.input_attention = Attention(hidden, window)
        self.encoder = nn.LSTMCell(stocks, hidden)
        self.temporal_attention = Attention(hidden, hidden)
        self.w = nn.Linear(1 + hidden, 1)
        self.decoder = nn.LSTMCell(1, hidden)

    def forward(self, trends: Tensor, day: Tensor, stock: Tensor) -> Tensor:
        """The decoder's states d_t, (B, T, H), from trends (days, M, T)."""
        x = trends[day].permute(2, 1, 0).contiguous()
        own = (torch.arange(x.shape[1], device=x.device)[:, None] == stock).to(x)
        return self.decode(self.encode(x, own), trends[day, stock].T)

    def encode(self, x: Tensor, own: Tensor) -> Tensor:
        """The states h_t, (H, T, B), from all trends x (T, M, B). `own` (M, B) marks each row's target."""
        scores, step = self.input_attention.scorer(x), stepper(self.encoder)
        state, states = None, []
        for x_t in x * (1 - own):
            alpha = scores(state).add(own, alpha=LEFT_OUT).softmax(0)  # input attention, (M, B)
            state = step(alpha * x_t, state)  # encoder
            states.append(state[0])
        return torch.stack(states, 1)

    def decode(self, h: Tensor, y: Tensor) -> Tensor:
        """The states d_t, (B, T, H), from h and the target's trends y (T, B)."""
        scores, step = self.temporal_attention.scorer(h), stepper(self.decoder)
        # w [y; Σ β h] = w_y y + Σ β (w_h h), so each h_i shrinks to one number before the loop.
        w_y, w_h = self.w.weight[:, :1], self.w.weight[:, 1:]
        shrunk = (w_h @ h.flatten(1)).view_as(y)
        state, states = None, []
        for y_t in w_y * y + self.w.bias:
            beta = scores(state).softmax(0)  # temporal attention, (T, B)
            state = step(y_t + (beta * shrunk).sum(0, keepdim=True), state)  # decoder
            states.append(state[0])
        return torch.stack(states).permute(2, 0, 1)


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

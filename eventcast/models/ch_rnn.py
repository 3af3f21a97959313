"""CH-RNN (Wu, Zhang, Shen and Wang 2018): DA-RNN's states choose which days' tweets to heed.

Shapes: B rows, T days in the window, H the size of a price state, S the size of a text state.
"""

import numpy as np
import torch
from torch import Tensor, nn

from eventcast.models.da_rnn import DualAttention
from eventcast.models.model import Weights
from eventcast.models.panel import Panel, Rows
from eventcast.models.sequences import TEXT_STATE, SequenceModel, Sequences, TweetLstm
from eventcast.models.training import DEVICE, restore


class ChRnnNetwork(nn.Module):
    def __init__(self, prices: DualAttention, text: TweetLstm, query: nn.Module) -> None:
        super().__init__()
        self.prices, self.text, self.query = prices, text, query
        self.output = nn.Linear(TEXT_STATE + prices.decoder.hidden_size, 1)

    def attend(self, inputs: Sequences, day: Tensor, stock: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        d = self.prices(inputs.trends, day, stock)  # (B, T, H)
        s = self.text(inputs.tweets[day, stock])  # (B, T, S)
        eta = (s * self.query(d)).sum(2).softmax(1)  # cross-modal attention, (B, T)
        return eta, s, d

    def forward(self, inputs: Sequences, day: Tensor, stock: Tensor) -> Tensor:
        eta, s, d = self.attend(inputs, day, stock)
        return self.output(torch.cat([(eta[..., None] * s).sum(1), d[:, -1]], 1)).squeeze(1)  # prediction


class GlobalQuery(nn.Module):
    """One vector whatever the prices did. It starts at zero, which weighs all days alike."""

    def __init__(self) -> None:
        super().__init__()
        self.vector = nn.Parameter(torch.zeros(TEXT_STATE))

    def forward(self, d: Tensor) -> Tensor:
        return self.vector


class ChRnn(SequenceModel):
    def query(self) -> nn.Module:
        """What turns a price state d_t into the vector that scores the text state s_t: W_FC1."""
        return nn.Linear(self.settings.hidden, TEXT_STATE, bias=False)

    def network(self, panel: Panel) -> ChRnnNetwork:
        prices = DualAttention(len(panel.tickers), self.settings.window, self.settings.hidden)
        return ChRnnNetwork(prices, TweetLstm(panel.tensors["tweet"].shape[-1]), self.query())

    @torch.no_grad()
    def attention(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        """(rows, window): the weight of each day's tweets, oldest first. The last is the row's own day."""
        network, inputs = self.network(panel).to(DEVICE), self.inputs(panel)
        restore(network, weights)
        cells = torch.tensor(np.stack([rows.day, rows.stock]), dtype=torch.long, device=DEVICE)
        batches = cells.split(self.settings.batch_size, dim=1)
        return torch.cat([network.attend(inputs, day, stock)[0] for day, stock in batches]).cpu().numpy()


class ChRnnGlobal(ChRnn):
    """The ablation "go_att": a learned vector in place of W_FC1 d_t."""

    def query(self) -> nn.Module:
        return GlobalQuery()


class ChRnnMean(ChRnn):
    """The ablation "w/o cm_att": a query that stays zero gives the mean of the text states."""

    def query(self) -> nn.Module:
        return GlobalQuery().requires_grad_(False)

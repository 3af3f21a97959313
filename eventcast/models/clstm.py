"""CLSTM, the coupled LSTM baseline of Wu and others (2018)."""

import torch
from torch import Tensor, nn

from eventcast.models.panel import Panel
from eventcast.models.sequences import TEXT_STATE, SequenceModel, Sequences, TweetLstm


class ClstmNetwork(nn.Module):
    """One LSTM reads the stock's trends and one its tweets; their last states give the forecast."""

    def __init__(self, hidden: int, size: int) -> None:
        super().__init__()
        self.prices = nn.LSTM(1, hidden, batch_first=True)
        self.text = TweetLstm(size)
        self.output = nn.Linear(TEXT_STATE + hidden, 1)

    def forward(self, inputs: Sequences, day: Tensor, stock: Tensor) -> Tensor:
        d, _ = self.prices(inputs.trends[day, stock, :, None])  # (rows, window, hidden)
        s = self.text(inputs.tweets[day, stock])  # (rows, window, TEXT_STATE)
        return self.output(torch.cat([s[:, -1], d[:, -1]], 1)).squeeze(1)


class Clstm(SequenceModel):
    def network(self, panel: Panel) -> nn.Module:
        return ClstmNetwork(self.settings.hidden, panel.tensors["tweet"].shape[-1])

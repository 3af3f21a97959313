"""What Wu's networks share: windows of trends and of tweets, and the LSTM that reads the tweets."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from eventcast.models.panel import Examples, Panel
from eventcast.models.standardiser import Standardiser
from eventcast.models.training import DEVICE, NeuralModel
from eventcast.models.windows import trend_windows

TEXT_STATE = 16


class Sequences(NamedTuple):
    trends: Tensor  # (days, stocks, window)
    tweets: Tensor  # (days, stocks, window, size), a view; size is 0 for a model that reads no text


class TweetLstm(Standardiser):
    """Standardises the days that have tweets and reads them in order. A silent day stays zero."""

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self.lstm = nn.LSTM(size, TEXT_STATE, batch_first=True)

    def forward(self, days: Tensor) -> Tensor:
        """(rows, window, size) to the states s_t, (rows, window, TEXT_STATE)."""
        spoken = days.abs().amax(-1, keepdim=True).sign()
        return self.lstm(self.standardised(days).mul_(spoken))[0]


class SequenceModel(NeuralModel):
    def inputs(self, panel: Panel) -> Sequences:
        window = self.settings.window
        trends = torch.tensor(trend_windows(panel, window), device=DEVICE)
        daily = panel.tensors.get("tweet", np.zeros((*trends.shape[:2], 0)))
        tweets = torch.as_tensor(daily, dtype=torch.float32, device=DEVICE)
        padded = torch.cat([tweets.new_zeros(window - 1, *tweets.shape[1:]), tweets])
        return Sequences(trends, padded.unfold(0, window, 1).mT)

    def prepare(self, network: nn.Module, inputs: Sequences, train: Examples) -> None:
        for module in network.modules():
            if isinstance(module, TweetLstm):
                days = inputs.tweets[torch.tensor(train.day), torch.tensor(train.stock), -1]
                module.fit(days[days.any(-1)])

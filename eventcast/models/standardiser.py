"""A scaler that travels in a network's weights."""

import torch
from torch import Tensor, nn


class Standardiser(nn.Module):
    mean: Tensor
    scale: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("scale", torch.ones(size))

    def fit(self, vectors: Tensor) -> None:
        if len(vectors):
            deviation, self.mean = torch.std_mean(vectors, 0, correction=0)
            self.scale = deviation.where(deviation > 1e-6, 1)

    def standardised(self, vectors: Tensor) -> Tensor:
        return (vectors - self.mean).div_(self.scale)

"""The settings that shape a model. They travel in its checkpoint."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Section(BaseModel):
    """A table of `eventcast.toml`."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Training(Section):
    """How predictors are fitted."""

    epochs: int = Field(default=40, ge=1, description="Most passes over the training days")
    patience: int = Field(default=5, ge=1, description="Passes without a better dev loss before training stops")
    batch_size: int = Field(default=256, ge=1, description="Examples in a step")
    learning_rate: float = Field(default=0.003, gt=0, description="Adam's step size")
    weight_decay: float = Field(default=0.01, ge=0, description="Decoupled weight decay")
    hidden: int = Field(default=64, ge=1, description="Size of the hidden layer, and of DA-RNN's states")
    window: int = Field(default=5, ge=3, le=8, description="Days that Wu's models look back")


class Ntn(Section):
    """How the neural tensor network is fitted."""

    dimensions: int = Field(default=100, ge=2, le=300, description="Size of word vectors and event embeddings")
    passes: int = Field(default=10, ge=1, description="Most passes over the events; the paper allows 500")
    word_vectors: Literal["skip_gram", "random"] = Field(default="skip_gram", description="The encoder's input")

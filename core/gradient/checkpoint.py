"""What gradient training leaves behind: its curve so far, and all that is needed to go on."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from core.arrays import Indices, Vector
from core.spec import Int, Real, Spec

MOST_EPOCHS = 100_000

Numbers = Annotated[list[Real], Field(max_length=200_000, fail_fast=True)]
Squares = Annotated[list[Annotated[Real, Field(ge=0)]], Field(max_length=200_000, fail_fast=True)]
Epoch = Annotated[Int, Field(ge=0, le=MOST_EPOCHS)]


class Best(Spec):
    """The epoch with the least validation loss so far."""

    epoch: Epoch
    loss: Real
    weights: Numbers


class Checkpoint(Spec):
    """Post it back, with the same data, model and seed, to train on."""

    epoch: Epoch
    updates: Int = Field(ge=0, le=10**12, description="How many minibatches have been used.")
    widths: list[Int] | None = Field(
        None, max_length=100, description="The units in each layer, inputs first. If given, the model's must match."
    )
    weights: Numbers = Field(description="Layer by layer: the weights, one row an input, then the biases.")
    velocity: Numbers = Field(description="The optimizer's running sum or mean of gradients.")
    squares: Squares = Field(description="The optimizer's running sum or mean of squared gradients.")
    best: Best | None = Field(None, description="Only with early stopping.")


@dataclass(frozen=True)
class History:
    """The mean loss, without penalties, after each epoch since this request's start."""

    epoch: Indices
    train: Vector
    validation: Vector | None

    def times(self, factor: float) -> "History":
        return History(self.epoch, self.train * factor, None if self.validation is None else self.validation * factor)

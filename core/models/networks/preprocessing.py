"""How points become a network's inputs and targets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.data.sample import Data
from core.data.scaling import Scaling
from core.gradient.losses import Loss
from core.gradient.network import Examples

InputChoice = Literal["x1", "x2", "x1_squared", "x2_squared", "x1_x2", "sin_x1", "sin_x2"]
INPUT_CHOICES = {
    "x1": "x₁",
    "x2": "x₂",
    "x1_squared": "x₁²",
    "x2_squared": "x₂²",
    "x1_x2": "x₁x₂",
    "sin_x1": "sin πx₁",
    "sin_x2": "sin πx₂",
}


def chosen_inputs(choices: tuple[InputChoice, ...], x: Floats) -> Floats:
    """(points, inputs) for a network. With one input, choices of x₂ are passed over; any inputs after the
    second are always passed on as they are."""
    if choices == ("x1", "x2"):
        return x
    first, second = x[:, :1], x[:, 1:2]
    columns: dict[str, Callable[[], Floats]] = {
        "x1": lambda: first,
        "x2": lambda: second,
        "x1_squared": lambda: first**2,
        "x2_squared": lambda: second**2,
        "x1_x2": lambda: first * second,
        "sin_x1": lambda: np.sin(np.pi * first),
        "sin_x2": lambda: np.sin(np.pi * second),
    }
    return np.ascontiguousarray(np.hstack([*(make() for name, make in columns.items() if name in choices), x[:, 2:]]))


@dataclass(frozen=True)
class Preprocessing:
    inputs: tuple[InputChoice, ...]
    loss: Loss
    y_scaling: Scaling | None  # of the values to predict

    def examples(self, data: Data) -> Examples:
        targets = self.loss.targets(data.y)
        x, weights = chosen_inputs(self.inputs, data.x), data.weights / data.weights.mean()
        return Examples(x, self.y_scaling.points(targets) if self.y_scaling else targets, weights)

"""Generated datasets of values: a function of one or two inputs on [-1, 1], plus noise."""

from abc import abstractmethod
from typing import ClassVar, Literal

import numpy as np

from core.arrays import Floats
from core.data.dataset import Edges, Generated, Splits
from core.data.distributions import NoisyFunction
from core.spec import Real, setting


class GeneratedValues(Generated):
    tasks = ("regression",)
    inputs: ClassVar[int] = 1

    noise: Real = setting(
        0.2, "Noise", "The standard deviation of the noise in y.", within=(0, 10), slider=(0, 1), primary=True
    )

    @abstractmethod
    def function(self, x: Floats) -> Floats:
        """The mean of y at each row of x."""

    def build(self) -> NoisyFunction:
        return NoisyFunction(self.inputs, self.function, self.noise)

    def edges(self, splits: Splits) -> list[Edges]:
        return [(-1.0, 1.0)] * self.inputs


class Sine(GeneratedValues, title="Sine"):
    """One full wave: y = sin(πx)."""

    kind: Literal["sine"] = "sine"

    def function(self, x: Floats) -> Floats:
        return np.sin(np.pi * x[:, 0])


class Line(GeneratedValues, title="Line"):
    """A straight line: y = 0.8x + 0.2."""

    kind: Literal["line"] = "line"

    def function(self, x: Floats) -> Floats:
        return 0.8 * x[:, 0] + 0.2


class Step(GeneratedValues, title="Step"):
    """A jump from -0.7 to 0.7 at x = 0: easy for a tree, hard for anything smooth."""

    kind: Literal["step"] = "step"

    def function(self, x: Floats) -> Floats:
        return np.where(x[:, 0] < 0, -0.7, 0.7)


class Bumpy(GeneratedValues, title="Bumpy"):
    """Waves that quicken to the right, so no one amount of smoothing suits the whole curve."""

    kind: Literal["bumpy"] = "bumpy"

    def function(self, x: Floats) -> Floats:
        return 0.6 * np.sin(1.5 * np.pi * (x[:, 0] + 1) ** 2) + 0.4 * x[:, 0]


class Outliers(GeneratedValues, title="Outliers"):
    """The line y = 0.8x, with some points thrown far above or below it."""

    kind: Literal["outliers"] = "outliers"
    share: Real = setting(
        0.1,
        "Outliers",
        "The share of points with extra noise, of standard deviation 1.5.",
        within=(0, 1),
        slider=(0, 0.4),
    )

    def function(self, x: Floats) -> Floats:
        return 0.8 * x[:, 0]

    def build(self) -> NoisyFunction:
        return NoisyFunction(1, self.function, self.noise, self.share)


class Saddle(GeneratedValues, title="Saddle"):
    """A surface over two inputs: y = 1.5 x₁x₂."""

    inputs = 2
    kind: Literal["saddle"] = "saddle"

    def function(self, x: Floats) -> Floats:
        return 1.5 * x[:, 0] * x[:, 1]


class Ripple(GeneratedValues, title="Ripple"):
    """A surface of rings over two inputs: y = cos(2πr), at distance r from the centre."""

    inputs = 2
    kind: Literal["ripple"] = "ripple"

    def function(self, x: Floats) -> Floats:
        return np.cos(2 * np.pi * np.hypot(x[:, 0], x[:, 1]))

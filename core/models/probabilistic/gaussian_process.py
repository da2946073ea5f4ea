"""Gaussian process regression: a prior over smooth functions, narrowed to those that pass near the points.

The prior has mean 0 and covariance amplitude^2 * exp(-|a - b|^2 / (2 length^2)). With K that covariance between
the training points, plus noise^2 on its diagonal, and k that between them and x, the function's value at x has

    mean  k' K^-1 y    and    variance  amplitude^2 - k' K^-1 k.

(Rasmussen and Williams, Gaussian Processes for Machine Learning, algorithm 2.1.) covariance.py solves the equations
in K.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.data.grid import Inputs, points_of
from core.data.sample import Data, Shape
from core.data.scaling import Scaling
from core.models.contract import Cost, Model, Run, automatic_facts
from core.models.fitted import Step
from core.models.kernels import RBF, Kernel, kernel_matrix
from core.models.predictor import Predictor
from core.models.probabilistic.covariance import Covariance, factored
from core.models.widths import rbf_gamma
from core.runtime.cancellation import in_slices
from core.spec import InvalidSettings, Real, setting
from core.views import Band, Facts, Reason, View

MOST_POINTS = 4000
LEAST_NOISE = 1e-10  # as a share of the prior's variance: with none, K is singular to within rounding


class GaussianProcess(Model, title="Gaussian process"):
    """The mean of all smooth curves that fit the points, and how much those curves still differ."""

    family = "Probabilistic"
    tasks = ("regression",)

    kind: Literal["gaussian_process"] = "gaussian_process"
    length_scale: Real | None = setting(
        None,
        "Length scale",
        "The distance over which the curve is expected to change. Shorter wiggles more. Automatic follows the "
        "spread of the points, and how fine their pattern is.",
        null="Automatic",
        within=(1e-6, 1e6),
        slider=(0.01, 10),
        log=True,
        primary=True,
        effect="regularization",
    )
    noise: Real = setting(
        0.2,
        "Assumed noise",
        "The standard deviation that the model expects of the noise. Less follows the points more closely.",
        within=(0, 1e6),
        slider=(1e-3, 3),
        log=True,
        primary=True,
        effect="regularization",
    )
    amplitude: Real = setting(
        1.0,
        "Amplitude",
        "The standard deviation of the curve's height before any point is seen.",
        within=(1e-6, 1e6),
        slider=(0.1, 10),
        log=True,
        effect="capacity",
    )

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        # The user's values may be in any unit. Then the prior and the noise are in their standard deviations.
        unit = Scaling.of_values(data) if data.standardize else Scaling(np.zeros(1), np.ones(1))
        y = unit.points(data.y.reshape(-1, 1))[:, 0]
        chosen = self.automatic(data, run.seed)
        kernel = Kernel(RBF, 0.5 / (self.length_scale or chosen["length_scale"]) ** 2)
        noise = max((self.noise / self.amplitude) ** 2, LEAST_NOISE) / data.weights
        covariance = factored(kernel, data.x, noise)  # K over amplitude^2
        alpha = covariance.solve(y)  # K^-1 y, times amplitude^2
        data_fit = float(y @ alpha) / (2 * self.amplitude**2)
        scale = np.sqrt(2 * np.pi) * self.amplitude * unit.deviation[0]
        complexity = covariance.log_determinant() / 2 + len(y) * float(np.log(scale))
        evidence = -data_fit - complexity
        yield Step(0, Posterior(kernel, data.x, alpha, covariance, self.amplitude, unit, evidence, chosen))

    def automatic(self, data: Data, seed: int) -> dict[str, float]:
        """Half the gamma that a support vector machine takes, since this follows the points more closely."""
        return {} if self.length_scale else {"length_scale": rbf_gamma(data) ** -0.5}

    def check(self, shape: Shape) -> None:
        if shape.rows > MOST_POINTS:
            message = f"A Gaussian process takes up to {MOST_POINTS:,} points, since its work grows with their cube."
            raise InvalidSettings(f"{message} Here there are {shape.rows:,}.", "model", "kind", kind="too_many_points")

    def cost(self, shape: Shape) -> Cost:
        point = 4e-10 * (3 + shape.inputs) * shape.rows
        seconds = 1e-4 + shape.rows * point + 1.5e-11 * shape.rows**3
        kept = 8 * shape.rows * (shape.rows + shape.inputs + 4) + 6000
        return Cost(seconds, point, kept + shape.rows**2, kept=kept, deviation=_deviation_seconds(shape.rows))


def _deviation_seconds(rows: int) -> float:
    return 2e-9 * rows + 4e-11 * rows**2


@dataclass(frozen=True)
class GaussianProcessDetails:
    log_marginal_likelihood: float
    """The log of the density that the prior and the assumed noise give to the training values."""
    automatic: dict[str, float]
    """The value chosen for `length_scale`, if that was left null."""
    kind: Literal["gaussian_process"] = "gaussian_process"


@dataclass
class Posterior(Predictor):
    scale = "value"

    kernel: Kernel
    x: Floats
    alpha: Floats
    covariance: Covariance  # K over amplitude^2
    amplitude: float
    unit: Scaling
    evidence: float  # the log marginal likelihood
    automatic: dict[str, float]

    def scores(self, x: Inputs) -> Floats:
        return self.unit.undo(self.kernel.expansions(self.x, self.alpha, np.array([0, len(self.x)]), x))

    def deviation(self, x: Inputs) -> Floats:
        columns = np.ascontiguousarray(self.x.T)

        def at(x: Floats) -> Floats:
            return np.sqrt(np.maximum(1 - self.covariance.explained(kernel_matrix(self.kernel, x, columns).T), 0))

        return self.amplitude * self.unit.deviation * in_slices(at, points_of(x), _deviation_seconds(len(self.x)))

    def details(self) -> GaussianProcessDetails:
        return GaussianProcessDetails(self.evidence, self.automatic)

    def views(self) -> list[View]:
        facts = {"Log marginal likelihood": f"{self.evidence:.4g}"} | automatic_facts(GaussianProcess, self.automatic)
        return [Facts(facts), Band("±2 standard deviations", 2.0)]

    def reason(self, x: Floats) -> Reason:
        reach = 2 * self.deviation(x[None])[0]
        return Reason([f"The model is unsure of this by ±{reach:.2g} (two standard deviations)."])

"""Classifiers that fit one Gaussian to each class, and predict by Bayes' rule:

    P(class | x) is proportional to (the class's share of the points) * (its Gaussian's density at x).

The three differ only in the covariances that they allow. Each uses the maximum-likelihood estimates.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Self

import numpy as np

from core.arrays import Floats, Ints, Matrices, Matrix, Vector
from core.data.grid import Inputs
from core.data.preparation import Preparation
from core.data.sample import Data, Shape
from core.models.class_weights import ClassWeighted
from core.models.contract import Cost, Model, Run
from core.models.fitted import Step
from core.models.predictor import Predictor
from core.models.probabilistic.gaussians import Gaussians, density_seconds
from core.runtime.compiling import jit
from core.spec import Real, setting
from core.views import Ellipses, Facts, Placed, View

COLLAPSED = (
    "A class's points do not spread in every direction, so its Gaussian would be flat. It was given a tiny width "
    "there. More points help, and so does shrinkage."
)


class GaussianClassifier(ClassWeighted):
    family = "Probabilistic"
    tasks = ("classification",)
    # Added to the variance of each indicator. A class whose rows are all of one category has none there, and that one
    # category would then outweigh every other input. A quarter is the most variance that 0s and 1s can have.
    indicator_variance: ClassVar[float] = 0.25

    shrinkage: Real = setting(
        0.0,
        "Shrinkage",
        "Pulls each ellipse towards a circle of the same mean variance, which steadies it when points are few.",
        within=(0, 1),
        slider=(0, 1),
        primary=True,
        effect="regularization",
    )

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        memberships = np.zeros((data.classes, len(data)))
        memberships[data.y, np.arange(len(data))] = data.weights
        own = Gaussians.of(data.x, memberships)
        covariances = self.constrained(own.covariances, own.priors)
        if self.shrinkage:
            inputs = data.x.shape[1]
            circles = np.trace(covariances, axis1=1, axis2=2)[:, None, None] / inputs * np.eye(inputs)
            covariances = (1 - self.shrinkage) * covariances + self.shrinkage * circles
        if data.columns and (indicators := data.columns.indicators):
            covariances[:, indicators, indicators] += self.indicator_variance
        gaussians = Gaussians(own.priors, own.means, covariances)
        yield Step(0, FittedGaussianClassifier(gaussians), "done", (COLLAPSED,) if gaussians.collapsed() else ())

    @abstractmethod
    def constrained(self, covariances: Floats, priors: Floats) -> Floats:
        """From each class's own covariance, those that this model allows."""

    def relatives(self) -> list[Model]:
        settings = self.model_dump(exclude={"kind"}, exclude_unset=True)
        return [kind(**settings) for kind in (NaiveBayes, LDA, QDA) if kind is not type(self)]

    def cost(self, shape: Shape) -> Cost:
        point = density_seconds(shape.classes, shape.inputs)
        kept = 8 * shape.classes * (shape.inputs + 1) ** 2 + 6000  # a covariance and a mean for each class
        return Cost(5e-5 + shape.rows * point, point, 16 * shape.rows * shape.classes + 5 * kept, kept=kept)


class NaiveBayes(GaussianClassifier, title="Naive Bayes"):
    """One Gaussian a class, with the inputs taken as independent: its ellipse cannot tilt."""

    kind: Literal["naive_bayes"] = "naive_bayes"

    def constrained(self, covariances: Floats, priors: Floats) -> Floats:
        return covariances * np.eye(covariances.shape[1])


class LDA(GaussianClassifier, title="LDA"):
    """Linear discriminant analysis: one Gaussian a class, all of one shape, so the boundaries are straight."""

    kind: Literal["lda"] = "lda"
    indicator_variance = 1e-9  # The classes share their spread. It is flat only where indicators add up to 1.

    def constrained(self, covariances: Floats, priors: Floats) -> Floats:
        return (priors[:, None, None] * covariances).sum(axis=0, keepdims=True).repeat(len(priors), axis=0)


class QDA(GaussianClassifier, title="QDA"):
    """Quadratic discriminant analysis: one Gaussian a class, each of its own shape, so the boundaries can curve."""

    kind: Literal["qda"] = "qda"

    def constrained(self, covariances: Floats, priors: Floats) -> Floats:
        return covariances


@dataclass(frozen=True)
class GaussianDetails(Placed):
    """One entry for each class trained on, in the user's units."""

    priors: Vector
    means: Matrix
    covariances: Matrices
    features: list[str] = field(default_factory=list)
    """With categories or logarithms: the names of the features that `means` and `covariances` are over."""
    kind: Literal["gaussian_classes"] = "gaussian_classes"

    def restored(self, preparation: Preparation | None, present: Ints | None) -> Self:
        if not preparation:
            return self
        means, covariances = preparation.unscaled(self.means), preparation.unscaled_covariances(self.covariances)
        return replace(self, means=means, covariances=covariances, features=preparation.new_names)


class FittedGaussianClassifier(Predictor):
    scale = "logit"

    def __init__(self, gaussians: Gaussians) -> None:
        self.gaussians = gaussians

    def scores(self, x: Inputs) -> Floats:
        logits = self.gaussians.log_joint(x)
        _subtract_largest(logits)  # Far from every class, all would otherwise be clipped alike.
        return logits

    def details(self) -> GaussianDetails:
        return GaussianDetails(self.gaussians.priors, self.gaussians.means, self.gaussians.covariances)

    def views(self) -> list[View]:
        priors, means, covariances = self.gaussians.priors, self.gaussians.means, self.gaussians.covariances
        facts = Facts({"Priors": ", ".join(f"{prior:.0%}" for prior in priors)})
        return [facts, Ellipses("1 and 2 standard deviations", np.arange(len(priors)), means, covariances)]


@jit
def _subtract_largest(logits: Floats) -> None:
    largest = np.empty(logits.shape[1])
    for k in range(len(logits)):
        for i in range(len(largest)):
            largest[i] = max(largest[i], logits[k, i]) if k else logits[k, i]
    for k in range(len(logits)):
        for i in range(len(largest)):
            logits[k, i] -= largest[i]

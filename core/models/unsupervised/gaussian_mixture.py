"""A Gaussian mixture: choose k shares, means and covariances so as to maximise the log-likelihood,

    the mean over the points of log (the sum over the Gaussians of share × density).

Expectation-maximisation (EM) takes two steps in turn. The E step asks how responsible each Gaussian is for each
point; the M step fits each Gaussian to the points, weighted by that. The likelihood never falls, but it has many
local maxima. So several starts each get a short run, and the most promising goes on.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal, NamedTuple, Self

import numpy as np

from core.arrays import Floats, Ints, Matrices, Matrix, Vector
from core.data.grid import Inputs
from core.data.preparation import Preparation
from core.data.sample import Data, Shape
from core.models.contract import Cost, Run
from core.models.fitted import Step
from core.models.probabilistic.gaussians import Gaussians, density_seconds
from core.models.unsupervised import Clustering, Representation, starts_setting
from core.models.unsupervised.kmeans import KMeans
from core.models.unsupervised.lloyd import initial_centres, lloyd
from core.randomness import Purpose, key_for
from core.runtime.cancellation import pause
from core.runtime.compiling import jit
from core.runtime.fastmath import log
from core.scores import softmax
from core.spec import Int, Real, setting
from core.views import Ellipses, Memberships, Placed, View
from core.wording import counted

SHORT_RUN = 25  # iterations
FEWEST_POINTS = 1e-3  # A Gaussian that is responsible for less is empty.

Covariance = Literal["full", "diagonal", "spherical"]


def e_step(data: Data, gaussians: Gaussians) -> tuple[Floats, float]:
    """The (k, points) responsibilities, and the mean log-likelihood."""
    log_joint = gaussians.log_joint(data.x)
    responsibilities = softmax(log_joint)
    return responsibilities, float(data.weights @ _log_density(log_joint, responsibilities) / data.weights.sum())


def m_step(data: Data, responsibilities: Floats, covariance: Covariance) -> Gaussians:
    """Each Gaussian, fitted to the points as weighted by its responsibilities."""
    gaussians = Gaussians.of(data.x, responsibilities * data.weights)
    if covariance == "full":
        return gaussians
    variances = gaussians.covariances.diagonal(axis1=1, axis2=2)
    if covariance == "spherical":
        variances = variances.mean(axis=1, keepdims=True)
    return replace(gaussians, covariances=variances[:, :, None] * np.eye(data.x.shape[1]))


class Iteration(NamedTuple):
    gaussians: Gaussians
    log_likelihood: float
    converged: bool


class GaussianMixture(Clustering, title="Gaussian mixture"):
    """Each cluster is a Gaussian with its own size and shape, and a point can belong partly to several."""

    step_name = "iteration"

    kind: Literal["gaussian_mixture"] = "gaussian_mixture"
    covariance: Covariance = setting(
        "full",
        "Covariance",
        "Any ellipse (full covariance), one that lies along the axes (diagonal), or a circle (spherical).",
        labels={"full": "Full", "diagonal": "Diagonal", "spherical": "Spherical"},
        primary=True,
    )
    init: Literal["kmeans", "random"] = setting(
        "kmeans",
        "Initialization",
        "The first start is the clustering of k-means, or it is random like the others: the cells of random points.",
        labels={"kmeans": "k-means", "random": "Random"},
    )
    starts: Int = starts_setting(8, f"is the likeliest after {SHORT_RUN} iterations")
    max_iterations: Int = setting(
        500,
        "Maximum iterations",
        "Expectation-maximization (EM) stops after this many.",
        within=(1, 5000),
        slider=(1, 1000),
        log=True,
    )
    tolerance: Real = setting(
        1e-4,
        "Tolerance",
        "EM stops once an iteration raises the mean log-likelihood by less than this.",
        within=(0, 1),
        slider=(1e-8, 1e-2),
        log=True,
    )

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        starts = self._starts(data, run.seed)
        best = max(starts, key=lambda start: self._short_run(data, start)) if self.starts > 1 else next(starts)
        stops = set(run.stops)
        for number, (gaussians, log_likelihood, converged) in enumerate(self._em(data, best)):
            last = converged or number == self.max_iterations
            if last or number in stops:
                mixture = FittedMixture(gaussians, self.covariance, log_likelihood, data)
                if last:
                    yield Step(number, mixture, "done" if converged else "not_converged", _warnings(mixture, converged))
                    return
                yield Step(number, mixture, "running")

    def _em(self, data: Data, gaussians: Gaussians) -> Iterator[Iteration]:
        responsibilities, reached = e_step(data, gaussians)
        gain = np.inf
        while True:
            pause()
            if gain <= self.tolerance:
                yield Iteration(gaussians, reached, True)
                return
            better = m_step(data, responsibilities, self.covariance)
            responsibilities, log_likelihood = e_step(data, better)
            gain = log_likelihood - reached
            yield Iteration(gaussians, reached, gain <= 0)  # It can fall by rounding, once it is at the top.
            if gain <= 0:
                return
            gaussians, reached = better, log_likelihood

    def _starts(self, data: Data, seed: int) -> Iterator[Gaussians]:
        columns = np.ascontiguousarray(data.x.T)
        for start in range(self.starts):
            if start == 0 and self.init == "kmeans":
                *_, step = KMeans(k=self.k).train(data, Run(seed, ()))
                clusters = step.predictor.scores(data.x).argmax(axis=0)
            else:
                key = key_for(seed, Purpose.CENTRES, start)
                centres = initial_centres(columns, data.weights, self.k, key, plus_plus=False)
                clusters = lloyd(columns, data.weights, centres, 0).clusters
            yield m_step(data, 1.0 * (clusters == np.arange(self.k)[:, None]), self.covariance)

    def _short_run(self, data: Data, start: Gaussians) -> tuple[bool, float]:
        """Ranks a start by its likelihood after a short run. A Gaussian that collapses makes the likelihood as large
        as you like, so such starts rank last."""
        *_, reached = islice(self._em(data, start), min(SHORT_RUN, self.max_iterations) + 1)
        return not reached.gaussians.collapsed(), reached.log_likelihood

    def timeline(self, shape: Shape) -> Sequence[int]:
        return range(self.max_iterations + 1)

    def cost(self, shape: Shape) -> Cost:
        point = density_seconds(self.k, shape.inputs) + 4e-9 * self.k
        iterations = self.starts * SHORT_RUN + min(self.max_iterations, 150 if self.tolerance >= 1e-5 else 5000)
        seconds = KMeans(k=self.k).cost(shape).fit + iterations * (4e-5 + 2 * shape.rows * point)
        return Cost(seconds, 3 * point, 40 * self.k * (shape.rows + shape.inputs**2))


@jit
def _log_density(log_joint: Floats, responsibilities: Floats) -> Floats:
    """A responsibility is joint / density. The largest gives the density without overflow or underflow."""
    joint, share = log_joint[0].copy(), responsibilities[0].copy()
    for k in range(1, len(log_joint)):
        for i in range(len(joint)):
            joint[i], share[i] = max(joint[i], log_joint[k, i]), max(share[i], responsibilities[k, i])
    for i in range(len(joint)):
        joint[i] -= log(share[i])
    return joint


def _warnings(mixture: "FittedMixture", converged: bool) -> tuple[str, ...]:
    gaussians, warnings = mixture.gaussians, []
    empty = gaussians.priors * mixture.data.weights.sum() < FEWEST_POINTS
    if collapsed := sum(not empty[k] for k in gaussians.collapsed()):
        warnings.append(
            f"{'A Gaussian has' if collapsed == 1 else f'{collapsed} Gaussians have'} collapsed onto points that "
            "have no spread in some direction, where the likelihood grows without limit. A tiny variance keeps it "
            "finite. Try fewer clusters or more points."
        )
    if count := int(empty.sum()):
        warnings.append(f"The mixture has {counted(count, 'empty cluster')}, with no points. Try fewer clusters.")
    if not converged:
        warnings.append("The likelihood was still rising at the last iteration. Allow more.")
    return tuple(warnings)


@dataclass(frozen=True)
class MixtureDetails(Placed):
    weights: Vector
    """Each Gaussian's share of the points."""
    centers: Matrix
    """The means, in the user's units."""
    covariances: Matrices
    """In the user's units."""
    log_likelihood: float
    """The mean over the training points of the log of the density, per unit of the user's inputs."""
    bic: float
    """The Bayesian information criterion: -2 × the total log-likelihood + parameters × log points. Less is better.
    It means nothing if a warning says that a Gaussian has collapsed."""
    points: float
    features: list[str] = field(default_factory=list)
    """With categories or logarithms: the names of the features that `covariances` and the density are over."""
    kind: Literal["gaussian_mixture"] = "gaussian_mixture"

    def restored(self, preparation: Preparation | None, present: Ints | None) -> Self:
        if not preparation:
            return self
        log_volume = preparation.scaling.log_volume if preparation.scaling else 0
        return replace(
            self,
            centers=preparation.undo(self.centers),
            covariances=preparation.unscaled_covariances(self.covariances),
            log_likelihood=self.log_likelihood - log_volume,
            bic=self.bic + 2 * self.points * log_volume,
            features=preparation.new_names,
        )


@dataclass(frozen=True)
class FittedMixture(Representation):
    gaussians: Gaussians
    covariance: Covariance
    log_likelihood: float
    data: Data

    scale = "logit"

    @property
    def loss_name(self) -> str:
        return "negative log-likelihood"

    def scores(self, x: Inputs) -> Floats:
        return self.gaussians.log_joint(x)

    def code(self, x: Floats) -> Floats:
        """The responsibilities: a soft form of one-hot."""
        return softmax(self.scores(x)).T.copy()

    def rebuild(self, x: Floats) -> Floats:
        return self.gaussians.means[self.scores(x).argmax(axis=0)]

    def log_density(self, x: Floats) -> Floats:
        log_joint = self.scores(x)
        return _log_density(log_joint, softmax(log_joint))

    def overfits(self, whole: "FittedMixture") -> bool:
        """Whether a Gaussian has collapsed, or rests on the fewest points that keep it from that. Its likelihood is
        then an accident of those points, and BIC would reward it. `whole` is one Gaussian fitted to all the points:
        a direction in which that is flat too, such as a constant input, does not count."""
        flat = whole._flat_directions()
        fewest = 1 + self.data.x.shape[1] - flat if self.covariance == "full" else 2
        smallest = self.gaussians.priors.min() * self.data.weights.sum()
        return self._flat_directions() > flat or (len(self.gaussians.priors) > 1 and round(smallest) <= fewest)

    def _flat_directions(self) -> int:
        """The most that any Gaussian has."""
        scale = np.sqrt(self.gaussians.variance_floor)
        return int((np.linalg.eigvalsh(self.gaussians.covariances / scale / scale[:, None]) < 1).sum(axis=1).max())

    def details(self) -> MixtureDetails:
        gaussians, points = self.gaussians, float(self.data.weights.sum())
        k, inputs = gaussians.means.shape
        shape = {"full": inputs * (inputs + 1) // 2, "diagonal": inputs, "spherical": 1}[self.covariance]
        bic = -2 * points * self.log_likelihood + (k * (1 + inputs + shape) - 1) * float(np.log(points))
        covariances = gaussians.covariances + np.diag(gaussians.variance_floor)
        return MixtureDetails(gaussians.priors, gaussians.means, covariances, self.log_likelihood, bic, points)

    def views(self) -> list[View]:
        gaussians = self.gaussians
        return [
            Ellipses(
                "1 and 2 standard deviations", np.arange(len(gaussians.means)), gaussians.means, gaussians.covariances
            ),
            Memberships.of("Cluster", self.data.rows, softmax(self.scores(self.data.x))),
        ]

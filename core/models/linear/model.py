"""Linear models: a weighted sum of fixed features, f(x) = w'φ(x) + b, that minimises

    mean loss + l2 * w'w + l1 * (sum of |w|).

The squared loss gives least squares, the logistic loss logistic regression, and the hinge loss a linear
support vector machine. The exact solver finds the optimum; the gradient solver walks towards it.

settings.py has the settings. The solvers are in core/gradient: least_squares.py, newton.py and descent.py.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from core.arrays import Floats
from core.data.features import FeatureMap
from core.data.sample import Data, Shape
from core.data.scaling import Scaling
from core.gradient import newton
from core.gradient.descent import Descent
from core.gradient.least_squares import Design
from core.gradient.losses import HINGE, SQUARED, Loss
from core.gradient.network import LINEAR, Examples, Network, Objective
from core.models.contract import Run
from core.models.fitted import Step, status_at
from core.models.linear.fitted import FittedLinear, FittedZeroOne
from core.models.linear.search import search
from core.models.linear.settings import LinearSettings
from core.models.linear.weight_path import DECAYS, weight_path
from core.randomness import Purpose, key_for
from core.runtime.cancellation import in_slices
from core.spec import InvalidSettings
from core.views.offers import Offer, Offers

LARGEST_FEATURE = 1e140  # Its square must be finite.


class Linear(LinearSettings, title="Linear"):
    """Linear or logistic regression: a weighted sum of features. With a feature map, it draws curves."""

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        solver = self._search if self.loss == "zero_one" else self._descend if self.resumable else self._solve
        # A rare category is often all of one class, and then its weight would grow without end.
        if data.columns and data.columns.indicators and self._decays_if_separable(data):
            return solver(data, run, _usual_decay(data))
        return solver(data, run, self.l2 or 0.0)

    def _solve(self, data: Data, run: Run, l2: float) -> Iterator[Step]:
        """The exact solver: the normal equation for the squared loss, and Newton's method for the rest."""
        features, loss = self.feature_map(data.x, run.seed, l2), self.loss_for(data.classes)
        design, targets = Design.of(_features_at(features, data.x), data.weights), loss.targets(data.y)
        _check_size(design.size)
        transform = design.rescaling() if self.l1 else design.whitening(l2)
        fitted, warnings = self._predictor(data, run, features, l2), () if l2 else _rank_warnings(transform, data)
        if loss.kind == SQUARED and not self.l1:
            yield Step(1, fitted(design.least_squares(transform, targets, l2)), "done", warnings)
            return
        solution = newton.minimise_each(design, transform, targets, loss.kind, l2, self.l1)
        if solution.separated and not l2 and self._decays_if_separable(data):
            yield from self._solve_with_decay(data, run)
            return
        *earlier, last = run.until(len(solution.path) - 1)
        for step in earlier:
            yield Step(step, fitted(solution.path[step]), "running")
        warnings += _newton_warnings(solution, loss)
        yield Step(last, fitted(solution.path[last]), "done" if solution.converged else "not_converged", warnings)

    def _solve_with_decay(self, data: Data, run: Run) -> Iterator[Step]:
        l2 = _usual_decay(data)
        warning = f"{_NO_OPTIMUM} So the automatic L2 regularization, which is otherwise 0, is {l2:.3g} here."
        warning += " With it, a few training points may be on the wrong side."
        for step in self._solve(data, run, l2):
            yield step if step.status == "running" else step._replace(warnings=(warning, *step.warnings))

    def _descend(self, data: Data, run: Run, l2: float) -> Iterator[Step]:
        """Gradient descent, as a network with no hidden layer.

        Steps of a fixed size suit values of about 1, so with `standardize` y is scaled. The objective stays the
        same: dividing it by the variance of y leaves l2 as it is, and divides l1 by the standard deviation."""
        features, loss = self.feature_map(data.x, run.seed, l2), self.loss_for(data.classes)
        y_scaling = Scaling.of_values(data) if data.standardize and not data.classes else None
        mean, deviation = (y_scaling.mean[0], float(y_scaling.deviation[0])) if y_scaling else (0.0, 1.0)

        def examples(split: Data) -> Examples:
            x, targets = np.ascontiguousarray(_features_at(features, split.x).T), loss.targets(split.y)
            _check_size(x)
            targets = y_scaling.points(targets) if y_scaling else targets
            return Examples(x, targets, split.weights / split.weights.mean())

        train, validation = examples(data.repeated()), examples(data.validation) if data.validation else None
        network = Network(np.array([train.x.shape[1], loss.outputs]), LINEAR)
        objective, fitted = Objective(loss.kind, l2, self.l1 / deviation), self._predictor(data, run, features, l2)
        descent = Descent(network, objective, self.training, train, validation, np.zeros(network.size))
        for snapshot in descent.snapshots(run.seed, run.stops, run.checkpoint):
            solution = deviation * snapshot.weights.reshape(-1, loss.outputs)
            solution[-1] += mean
            predictor, history = fitted(solution), snapshot.history.times(deviation**2)
            yield Step(snapshot.epoch, predictor, snapshot.status, snapshot.warnings, history, snapshot.checkpoint)

    def _search(self, data: Data, run: Run, l2: float) -> Iterator[Step]:
        """The zero-one loss, by search from the logistic fit, which is all that the penalties act on."""
        (start,) = self._solve(data, replace(run, stops=()), l2)
        assert isinstance(start.predictor, FittedLinear)
        design = Design.of(start.predictor.features(data.x), data.weights)
        z, back = design.coordinates(design.whitening(0))
        theta = (start.predictor.outputs(data.x) * design.shares) @ z.T
        path = search(z, data.y, data.weights, theta, key_for(run.seed, Purpose.SHUFFLE))
        fitted = self._predictor(data, run, start.predictor.features, l2)
        for step in run.until(len(path) - 1):
            yield Step(step, fitted(back @ path[step].T), status_at(step, len(path) - 1))

    def automatic(self, data: Data, seed: int) -> dict[str, float]:
        if not self._decays_if_separable(data):
            return {"l2": 0.0} if self.l2 is None else {}
        (step,) = self.train(data, Run(seed, ()))
        return step.predictor.details().automatic

    def _decays_if_separable(self, data: Data) -> bool:
        """Only standardized inputs give a penalty the same meaning whatever their unit."""
        is_logistic = bool(data.classes) and self.loss in (None, "logistic")
        return self.l2 is None and data.standardize and is_logistic and not (self.l1 or self.resumable)

    def _predictor(self, data: Data, run: Run, features: FeatureMap, l2: float) -> Callable[[Floats], FittedLinear]:
        """What makes the fitted model of each solution."""
        shape = Shape(data.task, len(data), data.x.shape[1], data.classes, False)
        automatic, path = {"l2": l2} if self.l2 is None else {}, partial(self._path_offer, shape, run.seed, l2)
        kind = FittedZeroOne if self.loss == "zero_one" else FittedLinear
        return partial(kind, features, self.loss_for(data.classes), automatic, path)

    def _path_offer(self, shape: Shape, seed: int, decay: float) -> Offers:
        """The path is the exact solver's, so there is none for a loss that it cannot minimise. It follows the L1
        penalty if there is one, and else the L2 regularization."""
        if self.loss in ("perceptron", "zero_one") or not self.feature_count(shape):
            return {}
        exact = self.model_copy(update={"solver": "exact", "l2": decay})
        penalty, own = ("l1", self.l1) if self.l1 else ("l2", decay)

        def solve(data: Data, strength: float) -> tuple[list[str], Floats]:
            (step,) = exact.model_copy(update={penalty: strength}).train(data, Run(seed, ()))
            details = step.predictor.details()
            return details.features, details.weights

        seconds = (len(DECAYS) + 1) * exact.cost(shape).fit
        return {"weight_path": Offer(partial(weight_path, solve, penalty, own), seconds=seconds, steady=True)}


def _usual_decay(data: Data) -> float:
    """A standard normal prior on each weight, which is also scikit-learn's default."""
    return 0.5 / float(data.weights.sum())


def _features_at(feature_map: FeatureMap, x: Floats) -> Floats:
    return in_slices(feature_map, x, feature_map.point_seconds)


def _check_size(features: Floats) -> None:
    if not max(features.max(initial=0), -features.min(initial=0)) < LARGEST_FEATURE:
        message = "These powers of the inputs are too large to compute with. Lower the degree."
        raise InvalidSettings(message, "model", "degree")


def _rank_warnings(transform: Floats, data: Data) -> tuple[str, ...]:
    """One-hot coding always leaves a weight free for each column of categories, which is no cause for a warning."""
    features, rank = transform.shape
    if rank >= features - (data.columns.redundant if data.columns else 0):
        return ()
    named = data.columns and data.columns.named and len(data) > features
    return (
        f"The matrix is singular: the points fix only {rank + 1} of the {features + 1} weights, so many fits are "
        "equally good. This is the one with the smallest weights."
        + (" Some features follow from others, as when two columns say the same." if named else ""),
    )


def _newton_warnings(solution: newton.Solution, loss: Loss) -> tuple[str, ...]:
    warnings = []
    if solution.separated:
        warnings.append(_SEPARATED_HINGE if loss.kind == HINGE else _SEPARATED)
    if solution.partly_separated:
        warnings.append(_PARTLY_SEPARATED_HINGE if loss.kind == HINGE else _PARTLY_SEPARATED)
    if not solution.converged:
        warnings.append("The solver stopped short of the optimum.")
    return tuple(warnings)


_NO_OPTIMUM = "The classes are separable, so larger weights always lower the loss and there is no finite optimum."
_SEPARATED = f"{_NO_OPTIMUM} This fit separates them. L2 regularization gives the loss a minimum."
_PARTLY_SEPARATED = (
    "Some of the points are separable from the other classes, so there is no finite optimum: some weights could "
    "grow without end, and their sizes here are arbitrary. L2 regularization gives the loss a minimum."
)
_PARTLY_SEPARATED_HINGE = (
    "Some of the classes are separable from the rest, so many fits are equally good, and this is one of them. "
    "A little L2 regularization picks the one with the widest margins."
)
_SEPARATED_HINGE = (
    "The classes are separable, so many fits have no loss at all, and this is one of them. "
    "A little L2 regularization picks the one with the widest margin."
)

"""Linear models: a weighted sum of fixed features, f(x) = w'φ(x) + b, that minimises

    mean loss + l2 * w'w + l1 * (sum of |w|).

The squared loss gives least squares, the logistic loss logistic regression, and the hinge loss a linear
support vector machine. The exact solver finds the optimum; the gradient solver walks towards it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np
from pydantic import model_validator
from scipy.special import log_expit

from core.arrays import Floats, Matrix, Vector
from core.data.features import POLYNOMIAL, RADIAL, SINE, FeatureMap, Products, RandomRamps, count_features
from core.data.lattice import Where
from core.data.sample import Data, Shape
from core.data.scaling import Scaling
from core.gradient import newton
from core.gradient.epoch import Examples, Objective
from core.gradient.least_squares import Design
from core.gradient.losses import HINGE, KINDS, LOGISTIC, SOFTMAX, SQUARED, Loss
from core.gradient.network import LINEAR, Network
from core.gradient.search import TRIES, search
from core.gradient.training import Descent, Training, l1_setting, l2_setting
from core.inside.margins import margins_offer
from core.inside.offers import Offer, Offers
from core.inside.weight_path import DECAYS, weight_path
from core.models.contract import Cost, Model, Run, automatic_facts, widening
from core.models.descent_bytes import descent_bytes
from core.models.fitted import Step, status_at
from core.models.predictor import Predictor
from core.pausing import in_slices
from core.randomness import Purpose, key_for
from core.scores import per_class
from core.spec import Real, Refusal, Whole, setting
from core.views import ClassLines, Facts, Levels, View, Weights
from core.wording import counted

MOST_FEATURES = 2000
LARGEST_FEATURE = 1e140  # Its square must be finite.
LOSSES = {
    "logistic": "Logistic",
    "hinge": "Hinge",
    "squared": "Squared",
    "perceptron": "Perceptron",
    "zero_one": "Zero-one",
}
FEATURES = {"polynomial": POLYNOMIAL, "sine": SINE, "radial": RADIAL}


class Linear(Model, title="Linear"):
    """A weighted sum of features. With curved features, it draws curves."""

    kind: Literal["linear"] = "linear"
    features: Literal["polynomial", "sine", "radial", "random"] = setting(
        "polynomial",
        "Features",
        "The functions of the inputs that get a weight: powers, waves, bumps on a grid, or ramps at random.",
        labels={"polynomial": "Polynomial", "sine": "Sine", "radial": "Radial", "random": "Random"},
    )
    degree: Whole = setting(
        1,
        "Degree",
        "The highest power, or the fastest wave. 0 is a constant.",
        within=(0, 30),
        slider=(0, 15),
        primary=True,
        when={"features": ["polynomial", "sine"]},
        effect="capacity",
    )
    bumps: Whole = setting(
        5,
        "Bumps",
        "How many bumps lie along each input.",
        within=(2, 100),
        slider=(2, 15),
        primary=True,
        when={"features": ["radial"]},
        effect="capacity",
    )
    ramps: Whole = setting(
        20,
        "Ramps",
        "How many random features there are. Without weight decay, squared error peaks at about one a point.",
        within=(1, MOST_FEATURES),
        slider=(1, 1000),
        log=True,
        peak=True,
        primary=True,
        when={"features": ["random"]},
        effect="capacity",
    )
    loss: Literal["logistic", "hinge", "squared", "perceptron", "zero_one"] | None = setting(
        None,
        "Loss",
        "What a miss costs. By default, logistic for classes and squared for values.",
        null="Default",
        labels=LOSSES,
        tasks=["classification"],
        implies={"perceptron": {"solver": "gradient"}},
    )
    multiclass: Literal["softmax", "one_vs_rest"] = setting(
        "softmax",
        "Many classes",
        "With three or more: fit them together, or each against the rest. The other losses always do the latter.",
        labels={"softmax": "Softmax", "one_vs_rest": "One against the rest"},
        tasks=["classification"],
        when={"loss": [None, "logistic"]},
    )
    l2: Real | None = l2_setting(
        "Automatic is none, unless the exact logistic fit to standardized points separates the classes. "
        "Then it is 1 / (2 × points)."
    )
    l1: Real = l1_setting()
    solver: Literal["exact", "gradient"] = setting(
        "exact",
        "Solver",
        "Go straight to the best weights, or descend the gradient.",
        labels={"exact": "Exact", "gradient": "Gradient"},
        when={"loss": [None, "logistic", "hinge", "squared"]},
    )
    training: Training = setting(
        Training(), "Training", "How to descend.", when={"solver": ["gradient"], "loss": [None, *KINDS]}
    )

    @model_validator(mode="before")
    @classmethod
    def _perceptron_descends(cls, given: Any) -> Any:
        is_perceptron = isinstance(given, dict) and given.get("loss") == "perceptron"
        return {"solver": "gradient"} | given if is_perceptron else given

    @property
    def resumable(self) -> bool:
        return self.solver == "gradient"

    @property
    def counts(self) -> str:
        return "epoch" if self.resumable else "step"

    @property
    def needs_validation(self) -> bool:
        return self.resumable and self.training.early_stopping

    def timeline(self, shape: Shape) -> Sequence[int]:
        return range(self.training.epochs + 1) if self.resumable else widening(newton.MOST_STEPS)

    def check(self, shape: Shape) -> None:
        if not shape.classes and self.loss not in (None, "squared"):
            raise Refusal(f"The {self.loss} loss is for classes. Regression uses the squared loss.", "model", "loss")
        if self.loss == "perceptron" and not self.resumable:
            message = "The perceptron's loss is least with all weights at zero, so it needs the gradient solver."
            raise Refusal(message, "model", "solver")
        if self.loss == "zero_one" and self.resumable:
            raise Refusal(f"{_WHY_SEARCH} Leave out `solver`, and it is minimised by search.", "model", "solver")
        if (count := self._count(shape)) > MOST_FEATURES:
            message = (
                f"On {counted(shape.inputs, 'input')} this makes {count:.6g} features; the limit is {MOST_FEATURES:,}."
            )
            raise Refusal(message, "model", "bumps" if self.features == "radial" else "degree")
        if self.resumable:
            self.training.check(shape)

    def cost(self, shape: Shape) -> Cost:
        size, loss = min(self._count(shape), MOST_FEATURES) + 1, self._loss(shape.classes)
        point, memory = 2e-9 * (size + shape.inputs) + 2e-10 * size * loss.outputs, 32.0 * size * shape.rows
        features = 8 * size * (shape.inputs + 4)  # bytes, to say what each is
        if self.resumable:
            network = Network(np.array([size - 1, loss.outputs]), LINEAR)
            seconds = (self.training.epochs + 1) * self.training.epoch_seconds(network, shape.rows)
            training, kept = descent_bytes(network, self.training, shape)
            return Cost(seconds, point, memory + training, kept=kept + features + 16 * network.size)
        rank = min(size, shape.rows)
        seconds = 3e-5 + shape.rows * size * (1e-8 + 2e-10 * rank)
        if self.loss == "zero_one":
            seconds += TRIES * (6e-5 + shape.rows * (4e-8 + 5e-10 * rank * loss.outputs))
        if loss.kind != SQUARED or self.l1:
            joint, rank = loss.outputs if loss.kind == SOFTMAX else 1, size if self.l1 else rank
            step = 1e-5 + shape.rows * joint * (2e-8 * min(joint, 8) + 5e-11 * joint * rank**2)
            step += 2e-11 * (joint * rank) ** 3
            # Curves can often part some of many classes from the rest, and then those weights grow for long.
            unbounded = joint > 2 and size > shape.inputs + 1 and not self.l2
            seconds += (100 if unbounded else 60 if self.l1 or loss.kind == HINGE else 15) * step * loss.outputs / joint
            memory += 16 * (joint * rank) ** 2 + 40 * min(shape.rows, newton.PIECE) * joint * rank
        kept = features + 16 * size * loss.outputs + 6000
        return Cost(seconds, point, memory + 24 * size * rank + 64 * shape.rows * loss.outputs + 2 * kept, kept=kept)

    def automatic(self, data: Data, seed: int) -> dict[str, float]:
        if not self._decays_if_separable(data):
            return {"l2": 0.0} if self.l2 is None else {}
        (step,) = self.train(data, Run(seed, ()))
        return step.predictor.details().automatic

    def _decays_if_separable(self, data: Data) -> bool:
        """Only standardized inputs give a penalty the same meaning whatever their unit."""
        is_logistic = bool(data.classes) and self.loss in (None, "logistic")
        return self.l2 is None and data.standardize and is_logistic and not (self.l1 or self.resumable)

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        features, loss = self._feature_map(data.x, run.seed), self._loss(data.classes)
        method = self._search if self.loss == "zero_one" else self._descend if self.resumable else self._solve
        path = partial(self._path_offer, Shape(data.task, len(data), data.x.shape[1], data.classes, False), run.seed)
        for step in method(data, features, loss, run):
            assert isinstance(step.predictor, WeightedSum)
            if self.l2 is None and not step.predictor.automatic:
                step.predictor.automatic = {"l2": 0.0}
            step.predictor.path_offer = partial(path, step.predictor.automatic.get("l2", self.l2 or 0.0))
            yield step

    def _path_offer(self, shape: Shape, seed: int, decay: float) -> Offers:
        """The path is the exact solver's, so there is none for a loss that it cannot minimise."""
        if self.loss in ("perceptron", "zero_one") or not self._count(shape):
            return {}
        exact = self.model_copy(update={"solver": "exact"})

        def solve(data: Data, l2: float) -> tuple[list[str], Floats]:
            (step,) = exact.model_copy(update={"l2": l2}).train(data, Run(seed, ()))
            details = step.predictor.details()
            return details.features, details.weights

        seconds = (len(DECAYS) + 1) * exact.cost(shape).fit
        return {"weight_path": Offer(partial(weight_path, solve, decay), seconds=seconds, steady=True)}

    def _search(self, data: Data, features: FeatureMap, loss: Loss, run: Run) -> Iterator[Step]:
        """From the logistic fit, which is all that the penalties act on."""
        (start,) = self._solve(data, features, loss, replace(run, stops=()))
        assert isinstance(start.predictor, WeightedSum)
        design = Design.of(features(data.x), data.weights)
        z, back = design.coordinates(design.whitening(0))
        theta = (start.predictor.outputs(data.x) * design.shares) @ z.T
        path = search(z, data.y, data.weights, theta, key_for(run.seed, Purpose.SHUFFLE))
        for step in run.until(len(path) - 1):
            yield Step(step, FewestMistakes(features, back @ path[step].T, loss), status_at(step, len(path) - 1))

    def _solve(self, data: Data, features: FeatureMap, loss: Loss, run: Run) -> Iterator[Step]:
        design, targets = Design.of(_bounded(features, data.x), data.weights), loss.targets(data.y)
        l2 = self.l2 or 0.0
        transform = design.rescaling() if self.l1 else design.whitening(l2)
        warnings: tuple[str, ...] = ()
        if transform.shape[1] < len(transform) and not l2:
            warnings = (
                f"The matrix is singular: the points fix only {transform.shape[1] + 1} of the {len(transform) + 1} "
                "weights, so many fits are equally good. This is the one with the smallest weights.",
            )
        if loss.kind == SQUARED and not self.l1:
            best = design.least_squares(transform, targets, l2)
            yield Step(1, WeightedSum(features, best, loss), "done", warnings)
            return
        solution = newton.minimise_each(design, transform, targets, loss.kind, l2, self.l1)
        if solution.separated and self._decays_if_separable(data):
            yield from self._solve_with_decay(data, run)
            return
        if solution.separated:
            warnings += (_SEPARATED_HINGE if loss.kind == HINGE else _SEPARATED,)
        if solution.partly_separated:
            warnings += (_PARTLY_SEPARATED_HINGE if loss.kind == HINGE else _PARTLY_SEPARATED,)
        if not solution.converged:
            warnings += ("The solver stopped short of the optimum.",)
        *earlier, last = run.until(len(solution.path) - 1)
        for step in earlier:
            yield Step(step, WeightedSum(features, solution.path[step], loss), "running")
        final = WeightedSum(features, solution.path[last], loss)
        yield Step(last, final, "done" if solution.converged else "not_converged", warnings)

    def _solve_with_decay(self, data: Data, run: Run) -> Iterator[Step]:
        """A standard normal prior on each weight, which is also scikit-learn's default."""
        l2 = 0.5 / float(data.weights.sum())
        warning = f"{_NO_OPTIMUM} So the automatic weight decay, which is otherwise 0, is {l2:.3g} here."
        warning += " With it, a few training points may be on the wrong side."
        for step in self.model_copy(update={"l2": l2}).train(data, run):
            assert isinstance(step.predictor, WeightedSum)
            step.predictor.automatic = {"l2": l2}
            yield step if step.status == "running" else step._replace(warnings=(warning, *step.warnings))

    def _descend(self, data: Data, features: FeatureMap, loss: Loss, run: Run) -> Iterator[Step]:
        """Steps of a fixed size suit values of about 1, so with `standardize` y is scaled. The objective stays the
        same: dividing it by the variance of y leaves l2 as it is, and divides l1 by the standard deviation."""
        unit = Scaling.of_values(data) if data.standardize and not data.classes else None
        mean, deviation = (unit.mean[0], float(unit.deviation[0])) if unit else (0.0, 1.0)

        def examples(split: Data) -> Examples:
            x, targets = np.ascontiguousarray(_bounded(features, split.x).T), loss.targets(split.y)
            return Examples(x, unit.points(targets) if unit else targets, split.weights / split.weights.mean())

        train, validation = examples(data.repeated()), examples(data.validation) if data.validation else None
        network = Network(np.array([train.x.shape[1], loss.outputs]), LINEAR)
        objective = Objective(loss.kind, self.l2 or 0.0, self.l1 / deviation, 0.0)
        descent = Descent(network, objective, self.training, train, validation, np.zeros(network.size))
        for shot in descent.snapshots(run.seed, run.stops, run.checkpoint):
            solution = deviation * shot.weights.reshape(-1, loss.outputs)
            solution[-1] += mean
            predictor, history = WeightedSum(features, solution, loss), shot.history.times(deviation**2)
            yield Step(shot.epoch, predictor, shot.status, shot.warnings, history, shot.checkpoint)

    def _feature_map(self, x: Floats, seed: int) -> FeatureMap:
        if self.features == "random":
            return RandomRamps.of(self.ramps, x, key_for(seed, Purpose.WEIGHTS))
        if self.features != "polynomial":
            return Products.sine(self.degree, x) if self.features == "sine" else Products.radial(self.bumps, x)
        centre = np.zeros(x.shape[1])
        if self.degree > 1 and not (self.l2 or self.l1 or self.resumable):
            # Powers of 2020 to 2026 are too alike to tell apart. Those of x - 2023 make the same curves.
            low, high = np.ascontiguousarray(x.T).min(axis=1), np.ascontiguousarray(x.T).max(axis=1)
            centre = np.where((np.abs(low + high) > 8 * (high - low)) & (high > low), (low + high) / 2, 0)
        return Products.polynomial(self.degree, centre)

    def _count(self, shape: Shape) -> int:
        if self.features == "random":
            return self.ramps
        order = self.bumps if self.features == "radial" else self.degree
        return count_features(FEATURES[self.features], order, shape.inputs)

    def _loss(self, classes: int) -> Loss:
        if self.loss and self.loss not in ("logistic", "zero_one"):
            return Loss(KINDS[self.loss], classes)
        separately = classes and self.multiclass == "one_vs_rest" and self.loss != "zero_one"
        return Loss(LOGISTIC, classes) if separately else Loss.for_task(classes)


_WHY_SEARCH = "The count of mistakes is flat between its jumps, so its gradient is zero and cannot be descended."
_NO_OPTIMUM = "The classes are separable, so larger weights always lower the loss and there is no finite optimum."
_SEPARATED = f"{_NO_OPTIMUM} This fit separates them. Weight decay gives the loss a minimum."
_PARTLY_SEPARATED = (
    "Some of the points are separable from the other classes, so there is no finite optimum: some weights could "
    "grow without end, and their sizes here are arbitrary. Weight decay gives the loss a minimum."
)
_PARTLY_SEPARATED_HINGE = (
    "Some of the classes are separable from the rest, so many fits are equally good, and this is one of them. "
    "A little weight decay picks the one with the widest margins."
)
_SEPARATED_HINGE = (
    "The classes are separable, so many fits have no loss at all, and this is one of them. "
    "A little weight decay picks the one with the widest margin."
)


def _bounded(feature_map: FeatureMap, x: Floats) -> Floats:
    features = in_slices(feature_map, x, feature_map.point_seconds)
    if features.size and not max(features.max(), -features.min()) < LARGEST_FEATURE:
        message = "These powers of the inputs are too large to compute with. Lower the degree."
        raise Refusal(message, "model", "degree")
    return features


@dataclass(frozen=True)
class LinearDetails:
    features: list[str]
    """Their names. With `standardize`, they are functions of the standardized inputs."""
    weights: Matrix
    """One row an output: a single one for values or two classes, else one for each class trained on."""
    intercepts: Vector
    automatic: dict[str, float]
    """The value chosen for `l2`, if that was left null."""
    kind: Literal["linear"] = "linear"


class WeightedSum(Predictor):
    path_offer: Callable[[], Offers] = dict  # from the model that trained it

    def __init__(self, features: FeatureMap, solution: Floats, loss: Loss) -> None:
        self.features, self.weights, self.intercepts = features, solution[:-1].T.copy(), solution[-1]
        self.loss = self.descended = loss
        self.automatic: dict[str, float] = {}  # from the model that trained it
        self.scale = "value" if not loss.classes else "logit" if loss.kind in (LOGISTIC, SOFTMAX) else "margin"

    def outputs(self, where: Where) -> Floats:
        outputs = self.features.combine(self.weights, where)
        outputs += self.intercepts[:, None]
        return outputs

    def scores(self, where: Where) -> Floats:
        outputs = self.outputs(where)
        if self.descended.against_rest and self.scale == "logit":  # Each class's own probability, to be normalised.
            return log_expit(outputs)
        return per_class(outputs, self.descended.classes)

    def details(self) -> LinearDetails:
        return LinearDetails(self.features.names(), self.weights, self.intercepts, self.automatic)

    def views(self) -> list[View]:
        values = np.column_stack([self.intercepts, self.weights])
        facts = {"Features": f"{self.weights.shape[1]:,}", "Size of the weights": f"{np.linalg.norm(self.weights):.3g}"}
        facts |= automatic_facts(Linear, self.automatic)
        views: list[View] = [Facts(facts), Weights("Weights", ["intercept", *self.features.names()], values)]
        if self.descended.kind == HINGE and self.descended.classes == 2:
            views.append(Levels("Margins", (-1.0, 1.0)))
        if self.descended.against_rest:
            views.append(ClassLines("Against the rest", -np.log(2).item() if self.scale == "logit" else 0.0))
        return views

    def offers(self) -> Offers:
        losses = margins_offer(self.scores, self.loss.kind if self.loss else None)
        return self.path_offer() | (losses if self.descended.classes == 2 else {})


class FewestMistakes(WeightedSum):
    def __init__(self, features: FeatureMap, solution: Floats, loss: Loss) -> None:
        super().__init__(features, solution, loss)
        self.loss, self.scale = None, "margin"

    def views(self) -> list[View]:
        return [Facts({"Found by search": f"{_WHY_SEARCH} A search can miss the very best fit."}), *super().views()]

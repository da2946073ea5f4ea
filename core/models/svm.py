"""Support vector machines: the widest margin between two classes, in the feature space of a kernel K.

For classes y = ±1 the machine minimises   w'w / 2 + c * (sum of max(0, 1 - y f(x))),
and for values                             w'w / 2 + c * (sum of max(0, |y - f(x)| - epsilon)).

The best f is sum(β K(point, x)) + b, and only the *support vectors* have a β other than zero. smo.py finds
β. A hard margin is c = infinity. With more classes, every pair gets a machine and the machines vote.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from core.arrays import Floats, Indices, Ints
from core.data.lattice import Where
from core.data.sample import Data, Shape
from core.data.scaling import Scaling
from core.data.similarity import LINEAR, POLY, TANH, TITLES, Similarity, table
from core.gradient.losses import HINGE
from core.inside.lift import Lifter
from core.inside.margins import margins_offer
from core.inside.offers import Offer, Offers
from core.models import smo
from core.models.contract import Cost, Model, Run, automatic_facts, widening
from core.models.fitted import Status, Step
from core.models.predictor import Predictor
from core.models.widths import GAMMAS, rbf_gamma, usual_gamma
from core.pausing import pause, per_slice
from core.scores import per_class
from core.spec import Real, Refusal, Whole, setting
from core.views import Facts, Levels, MarkedRows, Reason, Tube, View
from core.wording import counted

TOLERANCE = 1e-3  # as in LIBSVM
CACHE_BYTES = 2**27
THINNEST_MARGIN = 1e-5  # of the data's size
BEST_ATTEMPT_C = 1000.0
PATIENT_C = 1e4  # Up to this C, the end of its slider, the solver uses all its steps: they still improve the fit.
REVIEWS = 32  # how often, within its budget of steps, the solver asks whether it can finish


class SVM(Model, title="Support vector machine"):
    """The widest margin between the classes, or the flattest tube around the values."""

    kind: Literal["svm"] = "svm"
    kernel: Literal["linear", "poly", "rbf", "tanh"] = setting(
        "rbf",
        "Kernel",
        "How alike two points count as. Any but the linear one can bend the fit.",
        labels=TITLES,
        primary=True,
        implies={"poly": {"coef0": 1}, "tanh": {"coef0": -1, "margin": "soft"}},
        effect="other",
    )
    c: Real | None = setting(
        None,
        "C",
        "The price of a point inside the margin, or outside the tube. More fits the points more closely. "
        "Automatic is 1 for classes, and the standard deviation of y for values.",
        null="Automatic",
        within=(1e-9, 1e9),
        slider=(0.01, 1e4),
        log=True,
        primary=True,
        when={"margin": ["soft"]},
        effect="capacity",
    )
    gamma: Real | None = setting(
        None,
        "Gamma",
        "The kernel's scale. With RBF, more makes each point's reach shorter. Automatic follows the spread of the "
        "points and, with RBF, how fine their pattern is.",
        null="Automatic",
        within=GAMMAS,
        slider=(0.01, 100),
        log=True,
        primary=True,
        when={"kernel": ["poly", "rbf", "tanh"]},
        effect="capacity",
    )
    degree: Whole = setting(
        3,
        "Degree",
        "The power of the polynomial kernel.",
        within=(1, 30),
        slider=(1, 8),
        when={"kernel": ["poly"]},
        effect="capacity",
    )
    coef0: Real = setting(
        0.0,
        "Offset",
        "Added inside the kernel. At 0, a polynomial has only its highest power.",
        within=(-1e6, 1e6),
        slider=(-3, 3),
        when={"kernel": ["poly", "tanh"]},
    )
    margin: Literal["soft", "hard"] = setting(
        "soft",
        "Margin",
        "A hard margin allows no point inside it, and exists only if the classes can be separated.",
        labels={"soft": "Soft", "hard": "Hard"},
        choice_tasks={"hard": ["classification"]},
        tasks=["classification"],
    )
    epsilon: Real | None = setting(
        None,
        "Epsilon",
        "Half the height of the tube, inside which a miss costs nothing, in the unit of y. Automatic is a tenth "
        "of the standard deviation of y.",
        null="Automatic",
        within=(0, 1e30),
        slider=(0, 1),
        tasks=["regression"],
        effect="regularization",
    )

    def automatic(self, data: Data, seed: int) -> dict[str, float]:
        spread, chosen = _spread(data), {}
        if self.c is None and self.margin == "soft":
            chosen["c"] = spread
        if self.gamma is None and self.kernel != "linear":
            chosen["gamma"] = rbf_gamma(data) if self.kernel == "rbf" else usual_gamma(data)
        if self.epsilon is None and not data.classes:
            chosen["epsilon"] = spread / 10
        return chosen

    def timeline(self, shape: Shape) -> list[int]:
        return widening(_budget(shape))

    def check(self, shape: Shape) -> None:
        if self.margin == "hard" and not shape.classes:
            raise Refusal("A hard margin is for classes. Regression has a tube instead.", "model", "margin")
        if self.margin == "hard" and (self.kernel == "tanh" or (self.kernel == "poly" and self.coef0 < 0)):
            message = "A hard margin needs a true inner product, which tanh, or poly with coef0 below 0, is not."
            raise Refusal(message, "model", "margin")

    def cost(self, shape: Shape) -> Cost:
        machines, each = max(1, shape.classes * (shape.classes - 1) // 2), 4e-10 * (3 + shape.inputs)
        span, c = shape.rows * max(1, shape.classes - 1), self.c / shape.unit if self.c else 1
        steps = min(_budget(shape), span / machines * (1 + (1000 if self.margin == "hard" else c) ** 0.6))
        seconds = machines * 4e-5 + steps * (machines * 1e-7 + span * 1e-9) + span**2 / machines * each / 2
        point = machines * 5e-9 + (machines if self.kernel == "linear" else span / 2) * each
        points = 8 * span * (shape.inputs + 4) + 800 * machines  # bytes: each machine has a copy of its points
        return Cost(
            seconds, point, min(CACHE_BYTES, 8 * span**2 / machines) + 4 * points + 3000 * machines, kept=points + 6000
        )

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        # The linear machine is the same wherever the origin is, and far from it the products lose their digits.
        origin = Scaling(data.x[0], np.ones(data.x.shape[1])) if self.kernel == "linear" else None
        chosen = self.automatic(data, run.seed)
        c, epsilon = chosen.get("c", self.c or 1.0), chosen.get("epsilon", self.epsilon or 0.0)
        gamma = chosen.get("gamma", self.gamma or 1.0)
        similarity = Similarity(list(TITLES).index(self.kernel), gamma, self.degree, self.coef0)
        # An automatic C makes the whole problem proportional to y, so the tolerance is made so too.
        unit = chosen.get("c") or (1.0 if data.classes else min(1.0, float(np.ptp(data.y)) / 2) or 1.0)
        problems = _problems(origin.data(data) if origin else data, similarity, epsilon, TOLERANCE * unit)
        budget, warnings = _budget(data.shape), []
        limits = [c] * len(problems)
        if self.margin == "hard":
            margins = [problem.margin_if_none(budget // 8) for problem in problems]
            limits = [np.inf if margin is None else BEST_ATTEMPT_C for margin in margins]
            if failed := [margin for margin in margins if margin is not None]:
                warnings.append(
                    "There is no hard margin to show: with this kernel the classes cannot be separated, or only by "
                    f"a margin thinner than {max(min(failed), 1e-9):.1e}. This is the best attempt, a soft margin "
                    f"with C = {BEST_ATTEMPT_C:g}."
                )
        duals = [problem.start(limit) for problem, limit in zip(problems, limits, strict=True)]
        for stop in run.until(budget):
            statuses = {problem.solve(dual, stop, budget) for problem, dual in zip(problems, duals, strict=True)}
            machines = [problem.machine(dual) for problem, dual in zip(problems, duals, strict=True)]
            step = max(int(dual.counters[smo.STEPS]) for dual in duals)
            predictor = Machines(similarity, machines, data, origin, epsilon, chosen)
            if "running" in statuses:
                yield Step(step, predictor, "running", tuple(warnings))
                continue
            if "not_converged" in statuses:
                warnings.append(
                    f"The solver had not converged after {counted(step, 'step')}, so this is not the optimum. The "
                    "steps that it needs grow with C, and with the size of the kernel's values."
                )
            yield Step(step, predictor, "not_converged" if warnings else "done", tuple(warnings))
            return


def _spread(data: Data) -> float:
    """The standard deviation of y. Classes count as ±1."""
    return 1.0 if data.classes else float(Scaling.of_values(data).deviation[0])


def _budget(shape: Shape) -> int:
    """The most steps: enough for a few hundred points at c = 10,000, and some seconds of work at any size."""
    return min(200_000 * shape.rows, 12 * 10**9 // (shape.rows * max(1, shape.classes - 1) + 50 * shape.classes**2))


def _advance(dual: smo.Dual, until: int) -> bool:
    pause()
    stride = per_slice(1e-7 + 2e-9 * dual.x.size)
    while not smo.advance(dual, min(until, dual.counters[smo.STEPS] + stride)):
        if dual.counters[smo.STEPS] >= until:
            return False
        pause()
    return True


def _linear_machine(data: Data) -> Floats:
    """The weights, and then the intercept, of a linear machine for two classes, on standardized inputs."""
    inputs, scaling = data.x.shape[1], Scaling.of(data.x, data.weights)
    (step,) = SVM(kernel="linear").train(scaling.data(data), Run(0, ()))
    lead = np.diff(step.predictor.scores(np.vstack([np.eye(inputs), np.zeros(inputs)])), axis=0)[0]
    weights = (lead[:-1] - lead[-1]) / scaling.deviation
    return np.append(weights, lead[-1] - weights @ scaling.mean)


class Machine(NamedTuple):
    """f(x) = sum(beta * K(support, x)) + intercept. It is positive for the second of its classes."""

    classes: tuple[int, int]
    support: Floats
    beta: Floats
    intercept: float
    rows: Ints
    squared_norm: float  # w'w


@dataclass(frozen=True)
class Problem:
    """What one machine is to learn."""

    similarity: Similarity
    data: Data
    classes: tuple[int, int]
    y: Floats
    level: float  # taken off the values, and put back in the intercept
    epsilon: float
    tolerance: float
    slots: int

    def start(self, c: float) -> smo.Dual:
        pause()
        high = c * self.data.weights
        low = -high
        if self.data.classes:
            low, high = np.where(self.y > 0, 0, low), np.where(self.y > 0, high, 0)
        cache = np.empty((self.slots, len(self.y)))  # NumPy asks for large pages, which are far quicker to touch.
        dual = smo.start(self.similarity, self.data.x, self.y, low, high, self.epsilon, self.tolerance, cache)
        if self.similarity.kind != TANH and not np.abs(dual.diagonal).max() + abs(self._offset) < 1e200:
            raise Refusal("The kernel's values overflow. Lower gamma or the degree.", "model", "gamma")
        return dual

    @property
    def _offset(self) -> float:
        """With a negative offset, a polynomial is largest between opposite points, not on the diagonal."""
        kind, gamma, degree, coef0 = self.similarity
        if coef0 >= 0 or kind != POLY:
            return 0.0
        return min(gamma * float((self.data.x**2).sum(axis=1).max()) - coef0, 1e250 ** (1 / degree)) ** degree

    def solve(self, dual: smo.Dual, until: int, budget: int) -> Status:
        """Goes on to step `until`, unless it converges or gives up first."""
        between = max(1, budget // REVIEWS)
        while True:
            steps = int(dual.counters[smo.STEPS])
            if steps and not steps % between and self._is_hopeless(dual, steps / budget):
                return "not_converged"
            review = (steps // between + 1) * between
            if _advance(dual, min(until, review)):
                return "done"
            if until < review:
                return "not_converged" if until >= budget else "running"

    def _is_hopeless(self, dual: smo.Dual, spent: float) -> bool:
        """With a huge C, the dual objective rises by a little each step towards the primal one, which it meets at
        the optimum. This is true if at its pace so far it would not get there, given the share of the steps `spent`.
        While no β is at its limit, the points may be separable, and then the primal objective can fall at once."""
        beta, epsilon = dual.beta, self.epsilon
        top, bottom = smo.extremes(dual.residual, dual.rising, dual.falling)
        limits = np.maximum(dual.high, -dual.low)
        c = (limits / self.data.weights).max() * min(1, TOLERANCE / self.tolerance)  # An automatic one counts as 1.
        if c < 1.001 * PATIENT_C or top - bottom < 100 * self.tolerance or not (np.abs(beta) == limits).any():
            return False
        misses, half_norm = dual.residual - smo.intercept(dual), self.machine(dual).squared_norm / 2
        losses = np.maximum(self.y * misses if self.data.classes else np.abs(misses) - epsilon, 0)
        return bool(self.y @ beta - epsilon * np.abs(beta).sum() - half_norm < spent * (half_norm + limits @ losses))

    def machine(self, dual: smo.Dual) -> Machine:
        (kept,) = dual.beta.nonzero()
        intercept, squared_norm = (self.level + smo.intercept(dual), float(dual.beta @ (self.y - dual.residual)))
        return Machine(
            self.classes, dual.x.take(kept, 0), dual.beta[kept], intercept, self.data.rows[kept], squared_norm
        )

    def margin_if_none(self, budget: int) -> float | None:
        """None if a hard margin is found. Else a bound on its width: whatever β is, 2w / sum(|β|) joins a point
        inside one class's convex hull to a point inside the other's, and no margin is wider than that."""
        dual = self.start(np.inf)
        size = np.sqrt(dual.diagonal.max())
        for stop in widening(budget, first=1):
            if _advance(dual, stop):
                return None
            width = 2 * np.sqrt(max(self.machine(dual).squared_norm, 0)) / np.abs(dual.beta).sum()
            if width <= THINNEST_MARGIN * size:
                return float(max(width, THINNEST_MARGIN * size))
        is_second = self.y > 0
        f = self.y - dual.residual
        return None if f[is_second].min() > f[~is_second].max() else float(width)


def _problems(data: Data, similarity: Similarity, epsilon: float, tolerance: float) -> list[Problem]:
    def slots(rows: int) -> int:
        return max(2, min(rows, CACHE_BYTES // (8 * len(data) * max(1, data.classes - 1))))

    if not data.classes:
        level = float(data.y.max() + data.y.min()) / 2
        return [Problem(similarity, data, (0, 0), data.y - level, level, epsilon, tolerance, slots(len(data)))]
    problems = []
    for first, second in combinations(range(data.classes), 2):
        pair = data if data.classes == 2 else data.take(((data.y == first) | (data.y == second)).nonzero()[0])
        y = np.where(pair.y == second, 1.0, -1.0)
        problems.append(Problem(similarity, pair, (first, second), y, 0.0, 0.0, tolerance, slots(len(pair))))
    return problems


@dataclass(frozen=True)
class SVMDetails:
    support_rows: Indices
    """The training points with a coefficient other than zero, as values of the training split's `rows`."""
    margin: float | None
    """For two classes: the margin's full width in the kernel's space, 2 / |w|."""
    automatic: dict[str, float]
    """The value chosen for each of `c`, `gamma` and `epsilon` that was left null, and applies."""
    kind: Literal["svm"] = "svm"


class Machines(Predictor):
    def __init__(
        self,
        similarity: Similarity,
        machines: list[Machine],
        data: Data,
        origin: Scaling | None,
        epsilon: float,
        automatic: dict[str, float],
    ) -> None:
        self.similarity, self.machines, self.origin, self.epsilon = similarity, machines, origin, epsilon
        self.classes, self.points, self.automatic = data.classes, len(data), automatic
        self.scale = "margin" if data.classes else "value"

    def scores(self, where: Where) -> Floats:
        where = self.origin.apply(where) if self.origin else where
        if self.classes <= 2:
            return per_class(self._decide(self.machines[0], where)[None], self.classes)
        wins, worst = (np.zeros((self.classes, len(where)), np.int16), np.full((self.classes, len(where)), np.inf))
        for machine in self.machines:
            pause()
            f, (first, second) = self._decide(machine, where), machine.classes
            wins[first] += f <= 0
            wins[second] += f > 0
            np.minimum(worst[first], -f, out=worst[first])
            np.minimum(worst[second], f, out=worst[second])
        # A class scores its worst duel. That settles ties in the vote, but may never overturn it.
        elected = wins == wins.max(axis=0)
        bar = np.where(elected, worst, -np.inf).max(axis=0)
        return np.where(elected, worst, np.minimum(worst, bar - 1e-12 * np.abs(bar) - 1e-300)) / 2

    def _decide(self, machine: Machine, where: Where) -> Floats:
        return self.similarity.expansion(machine.support, machine.beta, where) + machine.intercept

    def details(self) -> SVMDetails:
        rows = np.unique(np.concatenate([machine.rows for machine in self.machines]))
        squared_norm = self.machines[0].squared_norm
        has_margin = self.classes == 2 and squared_norm > 1e-300 and self.similarity.kind != TANH
        return SVMDetails(rows, 2 / squared_norm**0.5 if has_margin else None, self.automatic)

    def views(self) -> list[View]:
        details = self.details()
        facts = {"Support vectors": f"{len(details.support_rows):,} of {self.points:,}"}
        if details.margin:
            where = "" if self.similarity.kind == LINEAR else ", in the kernel's space"
            facts[f"Margin width{where}"] = f"{details.margin:.3g}"
        views: list[View] = [
            Facts(facts | automatic_facts(SVM, self.automatic)),
            MarkedRows("Support vectors", details.support_rows),
        ]
        if self.classes <= 2:
            views.append(Levels("Margins", (-1.0, 1.0)) if self.classes else Tube("Tube", self.epsilon))
        return views

    def offers(self) -> Offers:
        if self.classes != 2:
            return {}
        machine, losses = self.machines[0], margins_offer(self.scores, HINGE)
        if machine.support.shape[1] != 2:
            return losses
        lifter = Lifter(self._kernel_sum, machine.intercept, _linear_machine)
        return {"lift": Offer(lifter.lift, 4, 0.02)} | losses

    def _kernel_sum(self, where: Where) -> Floats:
        return (
            self._decide(self.machines[0], self.origin.apply(where) if self.origin else where)
            - self.machines[0].intercept
        )

    def reason(self, x: Floats) -> Reason | None:
        machine = self.machines[0]
        if self.classes > 2 or self.similarity.kind == LINEAR or not len(machine.beta):
            return None
        pulls = np.abs(machine.beta * table(self.similarity, machine.support, x.reshape(-1, 1).copy())[:, 0])
        strongest = np.argsort(-pulls, kind="stable")[:5]
        line = f"Of {counted(len(pulls), 'support vector')}, the marked weigh most here."
        return Reason([line], machine.rows[strongest].tolist())

"""Support vector machines: the widest margin between two classes, in the feature space of a kernel K.

The primal problem, for classes y = ±1:  minimise  w'w / 2 + C * sum(max(0, 1 - y f(x))),
and for values:                          minimise  w'w / 2 + C * sum(max(0, |y - f(x)| - epsilon)).

Its solution is f(x) = sum(β K(point, x)) + b, and only the *support vectors* have a β other than zero. A hard margin
is C = infinity. With more classes, every pair gets a binary SVM, and they vote (one-vs-one).

The kernels K are in ../kernels.py. dual.py states the dual problem, whose unknowns are β, and smo.py solves it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Indices, Ints
from core.data.grid import Inputs
from core.data.sample import Data, Shape
from core.data.scaling import Scaling
from core.gradient.losses import HINGE
from core.models.class_weights import ClassWeighted
from core.models.contract import Cost, Run, automatic_facts, widening
from core.models.fitted import Step
from core.models.kernels import LINEAR, TANH, TITLES, Kernel, kernel_matrix
from core.models.predictor import Predictor
from core.models.svm import smo
from core.models.svm.dual import CACHE_BYTES, TOLERANCE, DualProblems, Machines, pairs_of
from core.models.widths import GAMMAS, rbf_gamma, usual_gamma
from core.runtime.cancellation import pause
from core.runtime.compiling import jit
from core.scores import per_class
from core.spec import Int, InvalidSettings, Real, setting
from core.views import Facts, Levels, MarkedRows, Reason, Tube, View
from core.views.lift import Lifter
from core.views.margins import margins_offer
from core.views.offers import Offer, Offers
from core.wording import counted

FALLBACK_C = 1000.0  # in place of a hard margin that does not exist
AT_ONCE = 2**17  # numbers: machines predict in groups that need about so many for their points and support vectors


class SVM(ClassWeighted, title="Support vector machine"):
    """SVM: the widest margin between the classes, or the flattest tube around the values."""

    kind: Literal["svm"] = "svm"
    kernel: Literal["linear", "poly", "rbf", "tanh"] = setting(
        "rbf",
        "Kernel",
        "How the similarity of two points is measured. Any but the linear one can bend the fit.",
        labels=TITLES,
        primary=True,
        implies={"poly": {"coef0": 1}, "tanh": {"coef0": -1, "margin": "soft"}},
        effect="other",
    )
    c: Real | None = setting(
        None,
        "C",
        "The penalty for a point inside the margin, or outside the tube. More fits the points more closely. "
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
    degree: Int = setting(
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
        "Constant term",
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

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        chosen = self.automatic(data, run.seed)
        c, epsilon = chosen.get("c", self.c or 1.0), chosen.get("epsilon", self.epsilon or 0.0)
        kernel = Kernel(
            list(TITLES).index(self.kernel), chosen.get("gamma", self.gamma or 1.0), self.degree, self.coef0
        )
        # A linear SVM is the same wherever the origin is, and far from it the dot products lose their digits.
        origin = Scaling(data.x[0], np.ones(data.x.shape[1])) if self.kernel == "linear" else None
        # An automatic C makes the whole problem proportional to y, so the tolerance is made so too.
        unit = chosen.get("c") or (1.0 if data.classes else min(1.0, float(np.ptp(data.y)) / 2) or 1.0)

        problems = DualProblems.of(origin.data(data) if origin else data, kernel, epsilon, TOLERANCE * unit)
        max_steps = _max_steps(data.shape)
        cs, warnings = (
            _hard_margins(problems, max_steps) if self.margin == "hard" else (np.full(len(problems), float(c)), [])
        )
        state = problems.start(cs, in_one_go=not run.stops)
        for stop in run.until(max_steps):
            status = problems.solve(state, stop, max_steps)
            step = max(state.counters[:, smo.STEPS].tolist())
            fitted = FittedSVM(kernel, problems.solution(state), data, origin, epsilon, chosen)
            if status == "running":
                yield Step(step, fitted, "running", tuple(warnings))
                continue
            if status == "not_converged":
                warnings.append(
                    f"The solver had not converged after {counted(step, 'step')}, so this is not the optimum. The "
                    "steps that it needs grow with C, and with the size of the kernel's values."
                )
            yield Step(step, fitted, "not_converged" if warnings else "done", tuple(warnings))
            return

    def automatic(self, data: Data, seed: int) -> dict[str, float]:
        deviation, chosen = _deviation_of_y(data), {}
        if self.c is None and self.margin == "soft":
            chosen["c"] = deviation
        if self.gamma is None and self.kernel != "linear":
            chosen["gamma"] = rbf_gamma(data) if self.kernel == "rbf" else usual_gamma(data)
        if self.epsilon is None and not data.classes:
            chosen["epsilon"] = deviation / 10
        return chosen

    def timeline(self, shape: Shape) -> list[int]:
        return widening(_max_steps(shape))

    def check(self, shape: Shape) -> None:
        if self.margin == "hard" and not shape.classes:
            raise InvalidSettings("A hard margin is for classes. Regression has a tube instead.", "model", "margin")
        if self.margin == "hard" and (self.kernel == "tanh" or (self.kernel == "poly" and self.coef0 < 0)):
            message = "A hard margin needs a true inner product, which tanh, or poly with coef0 below 0, is not."
            raise InvalidSettings(message, "model", "margin")

    def cost(self, shape: Shape) -> Cost:
        machines, each = max(1, shape.classes * (shape.classes - 1) // 2), 4e-10 * (3 + shape.inputs)
        span, c = shape.rows * max(1, shape.classes - 1), self.c / shape.unit if self.c else 1
        steps = min(_max_steps(shape), span / machines * (1 + (1000 if self.margin == "hard" else c) ** 0.6))
        seconds = 6e-5 + machines * 4e-6 + steps * (machines * 1e-7 + span * 1e-9) + span**2 / machines * each / 2
        point = machines * 5e-9 + (machines if self.kernel == "linear" else span / 2) * each
        points = 8 * span * (shape.inputs + 4) + 50 * machines  # bytes: each machine has a copy of its points
        return Cost(
            seconds, point, min(CACHE_BYTES, 8 * span**2 / machines) + 4 * points + 500 * machines, kept=points + 6000
        )


def _hard_margins(problems: DualProblems, max_steps: int) -> tuple[Floats, list[str]]:
    """The C of each problem, which is infinite if it has a hard margin, and a warning if any has none."""
    bounds = problems.margin_bounds(max_steps // 8)
    cs = np.where(np.isnan(bounds), np.inf, FALLBACK_C)
    if not (failed := bounds[~np.isnan(bounds)].tolist()):
        return cs, []
    return cs, [
        "There is no hard margin to show: with this kernel the classes cannot be separated, or only by a margin "
        f"thinner than {max(min(failed), 1e-9):.1e}. This is the best attempt, a soft margin with C = {FALLBACK_C:g}."
    ]


def _deviation_of_y(data: Data) -> float:
    """The standard deviation of y. Classes count as ±1."""
    return 1.0 if data.classes else float(Scaling.of_values(data).deviation[0])


def _max_steps(shape: Shape) -> int:
    """The most steps: enough for a few hundred points at c = 10,000, and some seconds of work at any size."""
    return min(200_000 * shape.rows, 12 * 10**9 // (shape.rows * max(1, shape.classes - 1) + 50 * shape.classes**2))


@dataclass(frozen=True)
class SVMDetails:
    support_rows: Indices
    """The training points with a coefficient other than zero, as values of the training split's `rows`."""
    margin: float | None
    """For two classes: the margin's full width in the kernel's space, 2 / |w|."""
    automatic: dict[str, float]
    """The value chosen for each of `c`, `gamma` and `epsilon` that was left null, and applies."""
    kind: Literal["svm"] = "svm"


class FittedSVM(Predictor):
    def __init__(
        self,
        kernel: Kernel,
        machines: Machines,
        data: Data,
        origin: Scaling | None,
        epsilon: float,
        automatic: dict[str, float],
    ) -> None:
        self.kernel, self.machines, self.origin, self.epsilon = kernel, machines, origin, epsilon
        self.classes, self.points, self.automatic = data.classes, len(data), automatic
        self.scale = "margin" if data.classes else "value"

    def _decisions(self, x: Inputs, first: int = 0, count: int = 1) -> Floats:
        """(machines, points): f(x) of so many machines, from the `first` on."""
        machines, starts = self.machines, self.machines.starts[first : first + count + 1]
        own = slice(starts[0], starts[-1])
        f = self.kernel.expansions(machines.support[own], machines.beta[own], starts - own.start, x)
        f += machines.intercepts[first : first + count, None]
        return f

    def scores(self, x: Inputs) -> Floats:
        x = self.origin.apply(x) if self.origin else x
        if self.classes <= 2:
            return per_class(self._decisions(x), self.classes)
        wins, worst = np.zeros((self.classes, len(x)), np.int16), np.full((self.classes, len(x)), np.inf)
        pairs = pairs_of(self.classes)
        count = max(1, AT_ONCE // (len(x) + 64 * len(self.machines.beta) // len(pairs) + 1))
        for first in range(0, len(pairs), count):
            pause()
            _vote(self._decisions(x, first, count), pairs[first : first + count], wins, worst)
        return _elect(wins, worst)

    def details(self) -> SVMDetails:
        rows, squared_norm = np.unique(self.machines.rows), float(self.machines.squared_norms[0])
        has_margin = self.classes == 2 and squared_norm > 1e-300 and self.kernel.kind != TANH
        return SVMDetails(rows, 2 / squared_norm**0.5 if has_margin else None, self.automatic)

    def views(self) -> list[View]:
        details = self.details()
        facts = {"Support vectors": f"{len(details.support_rows):,} of {self.points:,}"}
        if details.margin:
            space = "" if self.kernel.kind == LINEAR else ", in the kernel's space"
            facts[f"Margin width{space}"] = f"{details.margin:.3g}"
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
        losses = margins_offer(self.scores, HINGE)
        if self.machines.support.shape[1] != 2:
            return losses
        lifter = Lifter(self._kernel_sum, float(self.machines.intercepts[0]), _linear_weights)
        return {"lift": Offer(lifter.lift, 4, 0.02)} | losses

    def _kernel_sum(self, x: Inputs) -> Floats:
        return self._decisions(self.origin.apply(x) if self.origin else x)[0] - self.machines.intercepts[0]

    def reason(self, x: Floats) -> Reason | None:
        machine = self.machines  # There is only one, unless there are more classes.
        if self.classes > 2 or self.kernel.kind == LINEAR or not len(machine.beta):
            return None
        k = kernel_matrix(self.kernel, machine.support, x.reshape(-1, 1).copy())[:, 0]
        strongest = np.argsort(-np.abs(machine.beta * k), kind="stable")[:5]
        line = f"Of {counted(len(k), 'support vector')}, the marked weigh most here."
        return Reason([line], machine.rows[strongest].tolist())


@jit
def _vote(decisions: Floats, pairs: Ints, wins: NDArray[np.int16], worst: Floats) -> None:
    """Counts each class's wins at each point, and keeps its lowest f against any other class."""
    for m in range(len(pairs)):
        for side in range(2):
            f, own_wins, own_worst = decisions[m], wins[pairs[m, side]], worst[pairs[m, side]]
            for i in range(len(f)):
                own_wins[i] += f[i] > 0 if side else f[i] <= 0
                own_worst[i] = min(own_worst[i], f[i] if side else -f[i])


@jit
def _elect(wins: NDArray[np.int16], worst: Floats) -> Floats:
    """A class's score is half its `worst`. That settles ties in the vote, but may never overturn it."""
    classes, points = wins.shape
    most, bar = np.empty(points, np.int16), np.empty(points)
    for i in range(points):
        most[i], bar[i] = wins[0, i], worst[0, i]
    for k in range(1, classes):
        for i in range(points):
            leads = (wins[k, i] > most[i]) | ((wins[k, i] == most[i]) & (worst[k, i] > bar[i]))
            most[i], bar[i] = max(most[i], wins[k, i]), worst[k, i] if leads else bar[i]
    for k in range(classes):
        for i in range(points):
            below = min(worst[k, i], bar[i] - 1e-12 * abs(bar[i]) - 1e-300)
            worst[k, i] = (worst[k, i] if wins[k, i] == most[i] else below) / 2
    return worst


def _linear_weights(data: Data) -> Floats:
    """The weights, and then the intercept, of a linear machine for two classes, on standardized inputs."""
    inputs, scaling = data.x.shape[1], Scaling.of(data.x, data.weights)
    (step,) = SVM(kernel="linear").train(scaling.data(data), Run(0, ()))
    lead = np.diff(step.predictor.scores(np.vstack([np.eye(inputs), np.zeros(inputs)])), axis=0)[0]
    weights = (lead[:-1] - lead[-1]) / scaling.deviation
    return np.append(weights, lead[-1] - weights @ scaling.mean)

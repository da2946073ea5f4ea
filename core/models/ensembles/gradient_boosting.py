"""Gradient boosting (Friedman, 2001): gradient descent on the predictions themselves.

It starts from the best constant. Each round fits a small regression tree to the *residuals*, the downhill
direction of the loss at each training point, and adds a fraction of that tree. For values a residual is
y - f(x). For classes it is the truth less the predicted probability, and each leaf takes one Newton step.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from core.arrays import Floats, Unsigned, Vector
from core.data.sample import Data, Shape
from core.gradient.losses import SQUARED, Loss, evaluate
from core.gradient.training import BLOWN_UP, WORSENED
from core.models.contract import Run
from core.models.ensembles.boosting import Boosting, FittedBoosting, rounds_setting
from core.models.fitted import Step, status_at
from core.models.trees.cart import SortedData, TreeSettings, grow
from core.models.trees.storage import Trees
from core.models.trees.tree import depth_setting
from core.models.trees.walking import find_leaves
from core.runtime.cancellation import pause
from core.runtime.compiling import bare, jit, variable
from core.scores import per_class
from core.spec import Int, Real, setting
from core.views import Facts, Residuals, SizedRows, View

LONGEST_STEP = 1e6  # in log-odds: Newton's is unbounded where a leaf is confidently wrong
DIVERGED = "Boosting diverged: each round overshoots, so the loss grew instead of falling. Try a smaller learning rate."


class State(NamedTuple):
    loss: int  # its kind
    targets: Floats
    weights: Floats  # of the points; they sum to 1
    scores: Floats  # (points, outputs): f(x) so far
    residuals: Floats  # (points, outputs)
    leaves: Unsigned  # of the points, in the newest tree
    loss_limit: float  # A greater loss means that boosting has diverged.


@bare
@jit
def boost(
    trees: Trees, steps: Floats, data: SortedData, settings: TreeSettings, rate: float, state: State, first: int
) -> tuple[int, float]:
    """Fills `trees`, from number `first` on; a round has one for each output. `steps` gets what each node adds to the
    scores. Returns how many it grew, and the loss after the last round that they complete, or 0."""
    weights, scores, leaves, outputs = state.weights, state.scores, state.leaves, state.scores.shape[1]
    nodes, r = (trees.feature, trees.left, trees.threshold, trees.weight), data.y
    m, loss = variable(0), 0.0
    while m < len(trees.roots) - 1 and loss <= state.loss_limit:
        # 1. Fit a regression tree to the residuals of output k.
        k = (first + m) % outputs
        for i in range(len(r)):
            r[i] = state.residuals[i, k]
        grow(trees, m, data, weights, settings, m)

        # 2. Give each leaf one Newton step: the sum of its residuals over the sum of the loss's second derivatives.
        find_leaves(nodes, trees.roots[m], trees.roots[m + 1], data.columns, leaves, data.rows[-1])
        hessians = step_of = steps[:, k]  # Each step takes the place of its sum.
        for i in range(len(r)):
            hessians[leaves[i]] += weights[i] * (1.0 if state.loss == SQUARED else abs(r[i]) * (1 - abs(r[i])))
        for node in range(trees.roots[m], trees.roots[m + 1]):
            step = trees.value[node, 0] * trees.weight[node] / hessians[node] if hessians[node] > 1e-150 else 0.0
            if state.loss != SQUARED:  # K scores have only K - 1 degrees of freedom.
                step = min(max(step, -LONGEST_STEP), LONGEST_STEP) * (1 - (outputs > 1) / outputs)
            step_of[node] = rate * step

        # 3. Add the tree to the scores. At the end of a round, find the new residuals.
        score = scores[:, k]
        for i in range(len(r)):
            score[i] += step_of[leaves[i]]
        if k == outputs - 1:
            loss = _update_residuals(state)
        m += 1
    return m, loss


@jit
def _update_residuals(state: State) -> float:
    """Sets the residuals from the gradient of the loss, and returns the mean loss."""
    weights, residuals, factor = state.weights, state.residuals, 2 if state.loss == SQUARED else 1
    loss = evaluate(state.loss, state.scores, state.targets, weights, residuals)
    flat, outputs = residuals.reshape(-1), residuals.shape[1]
    for i in range(len(flat) if outputs == 1 else 0):  # With one output, the processor takes several at a time.
        flat[i] /= -weights[i] * factor
    for i in range(len(weights) if outputs > 1 else 0):
        for k in range(outputs):
            residuals[i, k] /= -weights[i] * factor
    return loss


class GradientBoosting(Boosting, title="Gradient boosting"):
    """Small trees in turn, each fitted to the residuals of the ones before."""

    kind: Literal["gradient_boosting"] = "gradient_boosting"
    rounds: Int = rounds_setting(100)
    max_depth: Int | None = depth_setting(3, most=8)
    learning_rate: Real = setting(
        0.1,
        "Learning rate",
        "Shrinkage: the fraction of each tree that is added. Less needs more rounds, and overfits later.",
        within=(0, 100),
        slider=(0.003, 2),
        log=True,
        primary=True,
        effect="other",
    )

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        loss, start = Loss.for_task(data.classes), _best_constant(data)
        sorted_data = SortedData.of(data, classes=0)
        settings, batch_size = self.tree_settings(data), self.batch_size(data.shape)
        weights, scores = data.weights / data.weights.sum(), np.tile(start, (len(data), 1))
        leaves = np.empty(len(data), np.uint32)
        state = State(loss.kind, loss.targets(data.y), weights, scores, np.empty_like(scores), leaves, np.inf)
        first_loss = last_loss = _update_residuals(state)
        state = state._replace(loss_limit=BLOWN_UP * first_loss or np.inf)
        parts: list[Trees] = []
        grown = 0
        for stop in run.until(self.rounds):
            while grown < stop * loss.outputs and last_loss <= state.loss_limit:
                pause()
                trees = Trees.allocate(min(batch_size, stop * loss.outputs - grown), len(data), 0, settings.max_depth)
                steps = np.zeros((len(trees.weight), loss.outputs))
                count, last_loss = boost(trees, steps, sorted_data, settings, self.learning_rate, state, grown)
                parts.append(trees._replace(value=steps).trimmed(count))
                grown += count
            done = grown // loss.outputs
            fitted = FittedGradientBoosting(tuple(parts), data, loss, start, done, state.residuals.copy())
            if last_loss > state.loss_limit or (done == self.rounds and last_loss > WORSENED * first_loss > 0):
                yield Step(done, fitted, "diverged", (DIVERGED,))
                return
            yield Step(done, fitted, status_at(done, self.rounds))

    def timeline(self, shape: Shape) -> range:
        return range(self.rounds + 1)

    def trees_per_round(self, shape: Shape) -> int:
        return Loss.for_task(shape.classes).outputs


def _best_constant(data: Data) -> Floats:
    if not data.classes:
        return data.y[:1] + np.average(data.y - data.y[0], weights=data.weights)
    logs = np.log(np.bincount(data.y, data.weights))
    return logs[1:] - logs[0] if data.classes == 2 else logs - logs.mean()


@dataclass(frozen=True)
class GradientBoostingDetails:
    rounds: int
    start: Vector
    """The best constant: the mean, or the classes' log-odds."""
    kind: Literal["gradient_boosting"] = "gradient_boosting"


class FittedGradientBoosting(FittedBoosting):
    def __init__(
        self, parts: tuple[Trees, ...], data: Data, loss: Loss, start: Floats, rounds: int, residuals: Floats
    ) -> None:
        self.parts, self.data, self.loss, self.outputs = parts, data, loss, loss.outputs
        self.start, self.rounds, self.residuals = start, rounds, residuals
        self.scale = "logit" if data.classes else "value"

    def finish(self, total: Floats) -> Floats:
        return per_class(total + self.start[:, None], self.data.classes)

    def details(self) -> GradientBoostingDetails:
        return GradientBoostingDetails(self.rounds, self.start)

    def views(self) -> list[View]:
        rows, sizes = self.data.rows, np.abs(self.residuals).max(axis=1)
        facts = Facts({"Trees": f"{self.rounds * self.outputs:,}", "Mean size of a residual": f"{sizes.mean():.3g}"})
        cuts = self.newest_cuts() if self.outputs == 1 else []
        if self.data.classes:
            return [facts, SizedRows("Area: residual", rows, 4 * sizes), *cuts]
        return [facts, Residuals("Residuals", rows, self.residuals[:, 0]), *cuts]

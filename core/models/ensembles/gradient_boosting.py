"""Gradient boosting (Friedman, 2001): gradient descent on the predictions themselves.

It starts from the best constant. Each round fits a small regression tree to the *residuals*, the downhill
direction of the loss at each training point, and adds a fraction of that tree. For values a residual is
y - f(x). For classes it is the truth less the predicted probability, and each leaf takes one Newton step.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats, Vector
from core.data.sample import Data, Shape
from core.gradient.losses import SQUARED, Loss, evaluate
from core.gradient.training import BLOWN_UP, WORSENED
from core.models.contract import Run
from core.models.ensembles.boosting import Boosted, Boosting, rounds_setting
from core.models.fitted import Step, status_at
from core.models.trees.cart import Rules, Table, grow, leaves_of, room_for, trimmed
from core.models.trees.storage import Trees
from core.models.trees.tree import depth_setting
from core.runtime.cancellation import pause
from core.runtime.compiling import jit
from core.scores import per_class
from core.spec import Int, Real, setting
from core.views import Facts, Residuals, SizedRows, View

LONGEST_STEP = 1e6  # in log-odds: Newton's is unbounded where a leaf is confidently wrong
DIVERGED = "Boosting diverged: each round overshoots, so the loss grew instead of falling. Try a smaller learning rate."


class GradientBoosting(Boosting, title="Gradient boosting"):
    """Small trees in turn, each fitted to what the ones before left unexplained."""

    kind: Literal["gradient_boosting"] = "gradient_boosting"
    rounds: Int = rounds_setting(100)
    max_depth: Int | None = depth_setting(3, most=8)
    learning_rate: Real = setting(
        0.1,
        "Learning rate",
        "The fraction of each tree that is added. Less needs more rounds, and overfits later.",
        within=(0, 100),
        slider=(0.003, 2),
        log=True,
        primary=True,
        effect="other",
    )

    def timeline(self, shape: Shape) -> range:
        return range(self.rounds + 1)

    def trees_a_round(self, shape: Shape) -> int:
        return Loss.for_task(shape.classes).outputs

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        loss, start = Loss.for_task(data.classes), _best_constant(data)
        table, rules, stride = Table.of(data)._replace(classes=0), self.rules(data), self.stride(data.shape)
        targets, scores = loss.targets(data.y), np.tile(start, (len(data), 1))
        residuals, shares = np.empty_like(scores), data.weights / data.weights.sum()
        first = latest = _residuals(loss.kind, scores, targets, shares, residuals)
        ceiling = BLOWN_UP * first if first else np.inf
        parts: list[Trees] = []
        grown = 0
        for stop in run.until(self.rounds):
            while grown < stop * loss.outputs and latest <= ceiling:
                pause()
                count, rate = min(stride, stop * loss.outputs - grown), self.learning_rate
                trees, latest = _boost(
                    table, rules, loss.kind, rate, targets, shares, scores, residuals, grown, count, ceiling
                )
                grown += len(trees.roots) - 1
                parts.append(trees)
            done = grown // loss.outputs
            predictor = SumOfTrees(tuple(parts), data, loss, start, done, residuals.copy())
            if latest > ceiling or (done == self.rounds and latest > WORSENED * first > 0):
                yield Step(done, predictor, "diverged", (DIVERGED,))
                return
            yield Step(done, predictor, status_at(done, self.rounds))


def _best_constant(data: Data) -> Floats:
    if not data.classes:
        return data.y[:1] + np.average(data.y - data.y[0], weights=data.weights)
    logs = np.log(np.bincount(data.y, data.weights))
    return logs[1:] - logs[0] if data.classes == 2 else logs - logs.mean()


@jit
def _residuals(loss: int, scores: Floats, targets: Floats, shares: Floats, residuals: Floats) -> float:
    """Fills in the residuals, and returns the mean loss."""
    value = evaluate(loss, scores, targets, shares, residuals)
    for i in range(len(shares)):
        for k in range(residuals.shape[1]):
            residuals[i, k] /= -shares[i] * (2 if loss == SQUARED else 1)
    return value


@jit
def _boost(
    table: Table, rules: Rules, loss: int, rate: float, targets: Floats, shares: Floats, scores: Floats,
    residuals: Floats, first: int, most: int, ceiling: float,
) -> tuple[Trees, float]:  # fmt: skip
    """Up to `most` trees, from number `first` on; a round has one for each output. Returns them, and the loss after
    the last round that they complete, or 0."""
    outputs = scores.shape[1]
    trees = room_for(most, table, rules.max_depth)
    steps = np.zeros((len(trees.weight), outputs))
    count, latest = 0, 0.0
    while count < most and latest <= ceiling:
        k = (first + count) % outputs
        r = residuals[:, k].copy()
        grow(trees, count, Table(table.columns, table.order, r, table.classes), shares, rules, count)
        leaves = leaves_of(trees, count, table.columns)
        for i, leaf in enumerate(leaves):  # For now, each leaf's curvature.
            steps[leaf, k] += shares[i] * (1.0 if loss == SQUARED else abs(r[i]) * (1 - abs(r[i])))
        for node in range(trees.roots[count], trees.roots[count + 1]):
            step = trees.value[node, 0] * trees.weight[node] / steps[node, k] if steps[node, k] > 1e-150 else 0.0
            if loss != SQUARED:  # K scores have only K - 1 freedoms.
                step = min(max(step, -LONGEST_STEP), LONGEST_STEP) * (1 - (outputs > 1) / outputs)
            steps[node, k] = rate * step
        for i, leaf in enumerate(leaves):
            scores[i, k] += steps[leaf, k]
        count += 1
        if k == outputs - 1:
            latest = _residuals(loss, scores, targets, shares, residuals)
    grown = Trees(trees.roots, trees.feature, trees.left, trees.depth, trees.threshold, trees.weight, steps)
    return trimmed(grown, count), latest


@dataclass(frozen=True)
class GradientBoostingDetails:
    rounds: int
    start: Vector
    """The best constant: the mean, or the classes' log-odds."""
    kind: Literal["gradient_boosting"] = "gradient_boosting"


class SumOfTrees(Boosted):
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

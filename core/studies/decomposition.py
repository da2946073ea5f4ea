"""Splitting a learner's loss into noise, bias and variance, from running sums of its models' predictions.

At each point, the *main prediction* is the models' mean (squared and Brier loss) or their commonest class
(zero-one loss), and

    noise     = the loss of the best possible prediction
    bias      = the loss of the main prediction - noise
    variance  = the models' mean loss - the loss of the main prediction.

The mean of R models still has 1/R of their variance, which would pass for bias. For the squared and Brier loss
that share is moved back, so that neither term drifts with R. No more is moved than the bias holds: a square is never
negative, and the terms still add up to the models' mean loss.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import hadamard

from core.arrays import Floats
from core.runtime.compiling import jit, summing_jit

Loss = Literal["zero_one", "brier", "squared"]
GROUPS = 16  # of replicates, for the standard errors
HALVES = 1.0 * (hadamard(GROUPS) > 0)  # The first row has every group; each other row, half of them.
BLOCK = 256  # points at a time: they stay in the processor's cache
BIAS, VARIANCE, DISAGREEMENT = range(3)


@dataclass(frozen=True)
class StandardErrors:
    """How far each term may be from its value with endless replicates. Null with fewer than 4."""

    total: float | None
    noise: float | None
    """Zero, since noise is computed and not sampled; null on the user's points."""
    bias: float | None
    variance: float | None
    disagreement: float | None


@dataclass(frozen=True)
class Terms:
    total: float
    noise: float | None
    bias: float
    variance: float
    disagreement: float | None
    standard_error: StandardErrors
    bias_bound: float | None = None
    """Only where the variance swamps a squared bias, so that it cannot be told from 0: what it is probably below."""


class Tally:
    """Running sums of predictions at fixed points, so that memory does not grow with the replicates."""

    def __init__(self, loss: Loss, truth: Floats, groups: int = 1) -> None:
        self.loss, self.truth = loss, truth
        # Values are summed as differences from the truth, or a large offset would swallow their variance.
        self.origin = truth if loss == "squared" else np.zeros_like(truth)
        # Rows: a sum for each output, the sum of squares, the count.
        self.sums = np.zeros((groups, len(truth) + 2, truth.shape[1]))
        self.added = 0
        self._all = np.ones(truth.shape[1])

    def add(self, predictions: Floats, counted: Floats | None = None) -> None:
        """One model's values, probabilities or votes: (outputs, points)."""
        counted = self._all if counted is None else counted
        if predictions.shape != self.truth.shape or counted.shape != self._all.shape:
            raise ValueError(f"Predictions must have the shape {self.truth.shape}, and `counted` {self._all.shape}.")
        _add(self.sums, self.added % len(self.sums), predictions, self.origin, counted)
        self.added += 1

    def mean(self) -> Floats:
        sums = self.sums.sum(axis=0)
        return self.origin + sums[:-2] / sums[-1]

    def at_points(self) -> Floats:
        """(3, points): bias, variance and disagreement."""
        terms = _terms(self.sums.sum(axis=0), self.truth, self.loss == "zero_one", self.loss == "squared")
        terms[BIAS], terms[VARIANCE] = self._not_negative(terms[BIAS], terms[VARIANCE])
        return terms

    def _not_negative(self, bias: ArrayLike, variance: ArrayLike) -> tuple[Floats, Floats]:
        """With no bias, the variance is the models' mean squared distance from the truth."""
        variance = np.add(variance, np.minimum(bias, 0))
        return np.maximum(bias, 0), variance if self.loss == "zero_one" else np.maximum(variance, 0)

    def overall(self, noise: float | None) -> Terms | None:
        """None until some point has been judged by two models.

        For the errors, the replicates are split in two in 15 ways. The halves are independent, so the gap between
        their terms shows how far the whole's may be off. (The jackknife is too unsteady for a commonest class.)"""
        groups = self.sums[: self.added]
        one_half = HALVES[:, : len(groups)]
        subsets = np.concatenate([one_half, 1 - one_half])
        estimates = _mean_terms(groups, subsets, self.truth, self.loss == "zero_one", self.loss == "squared")
        bias, variance, disagreement = estimates[0].tolist()
        if np.isnan(bias):
            return None
        gaps = estimates[:GROUPS] - estimates[GROUPS:]
        usable = ~np.isnan(gaps[:, BIAS])
        gaps = np.column_stack([gaps[:, BIAS] + gaps[:, VARIANCE], gaps])[usable]
        share = (one_half @ np.bincount(np.arange(self.added) % len(groups)) / self.added)[usable]
        spread = np.sqrt(share * (1 - share) @ gaps**2 / len(gaps)).tolist() if len(gaps) else [None] * 4
        of_total, of_bias, of_variance, of_disagreement = spread
        bound = None
        if self.loss != "zero_one":
            disagreement = of_disagreement = None
            # With too few replicates for a standard error, the size of the correction stands in for it.
            margin = 2 * (variance / self.added if of_bias is None else of_bias)
            bound = max(bias, 0) + margin if max(bias, 0) < margin else None
        bias, variance = map(float, self._not_negative(bias, variance))
        errors = StandardErrors(of_total, None if noise is None else 0.0, of_bias, of_variance, of_disagreement)
        return Terms((noise or 0) + bias + variance, noise, bias, variance, disagreement, errors, bound)


def noise_at(loss: Loss, truth: Floats, noise_of_values: float) -> Floats:
    """The loss of the best possible prediction at each point."""
    if loss == "squared":
        return np.full(truth.shape[1], noise_of_values)
    return np.maximum(1 - (truth.max(axis=0) if loss == "zero_one" else (truth**2).sum(axis=0)), 0)


@jit
def _add(sums: Floats, group: int, predictions: Floats, origin: Floats, counted: Floats) -> None:
    outputs, points = predictions.shape
    squares, count = sums[group, outputs], sums[group, outputs + 1]
    for k in range(outputs):
        total = sums[group, k]
        for i in range(points):
            offset = counted[i] * (predictions[k, i] - origin[k, i])
            total[i] += offset
            squares[i] += offset * offset
    for i in range(points):
        count[i] += counted[i]


@jit
def _squared_terms(sums: Floats, truth: Floats, from_truth: bool) -> Floats:
    outputs, points = truth.shape
    terms, count = np.zeros((3, points)), sums[outputs + 1]
    bias, variance = terms[BIAS], terms[VARIANCE]
    for k in range(outputs):
        for i in range(points):
            mean = sums[k, i] / count[i]
            bias[i] += (mean if from_truth else mean - truth[k, i]) ** 2
            variance[i] += mean * sums[k, i]
    for i in range(points):
        variance[i] = max(sums[outputs, i] - variance[i], 0.0) / (count[i] - 1)
        bias[i] -= variance[i] / count[i]
    return terms


@jit
def _zero_one_terms(sums: Floats, truth: Floats) -> Floats:
    """If classes tie for commonest, the main prediction is each of them equally often."""
    classes, points = truth.shape
    terms, count = np.empty((3, points)), sums[classes + 1]
    most, best, tied, main_right, right = np.zeros((5, points))
    for k in range(classes):
        for i in range(points):
            most[i], best[i] = max(most[i], sums[k, i]), max(best[i], truth[k, i])
    for k in range(classes):
        for i in range(points):
            tied[i] += sums[k, i] == most[i]
            main_right[i] += truth[k, i] * (sums[k, i] == most[i])
            right[i] += truth[k, i] * sums[k, i]
    for i in range(points):
        main, each = main_right[i] / tied[i], 1 / count[i]
        terms[BIAS, i] = best[i] - main
        terms[VARIANCE, i] = 0.0 if most[i] == count[i] else main - right[i] * each
        terms[DISAGREEMENT, i] = (count[i] - most[i]) * each
    return terms


@jit
def _terms(sums: Floats, truth: Floats, zero_one: bool, from_truth: bool) -> Floats:
    return _zero_one_terms(sums, truth) if zero_one else _squared_terms(sums, truth, from_truth)


@summing_jit
def _mean_terms(groups: Floats, subsets: Floats, truth: Floats, zero_one: bool, from_truth: bool) -> Floats:
    """(subsets, 3): the terms of each subset of the groups, averaged over the points that it judged twice or more."""
    totals, points = np.zeros((len(subsets), 3)), np.zeros((len(subsets), 1))
    for start in range(0, truth.shape[1], BLOCK):
        block, known = groups[:, :, start : start + BLOCK].copy(), truth[:, start : start + BLOCK].copy()
        summed = subsets @ block.reshape(len(block), -1)
        for s in range(len(subsets)):
            sums = summed[s].reshape(block.shape[1:])
            terms, judged = _terms(sums, known, zero_one, from_truth), sums[-1]
            for t in range(3):
                total = count = 0.0
                for i in range(len(judged)):
                    total += terms[t, i] if judged[i] > 1 else 0.0
                    count += 1.0 if judged[i] > 1 else 0.0
                totals[s, t] += total
            points[s, 0] += count
    return totals / points

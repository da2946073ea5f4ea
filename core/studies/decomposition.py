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
        (terms,) = self._terms(self.sums.sum(axis=0, keepdims=True), self.truth)
        terms[BIAS], terms[VARIANCE] = self._not_negative(terms[BIAS], terms[VARIANCE])
        return terms

    def _terms(self, sums: Floats, truth: Floats) -> Floats:
        if self.loss == "zero_one":
            return _zero_one_terms(sums, truth, truth.max(axis=0))
        return _squared_terms(sums, truth, self.loss == "squared")

    def _mean_terms(self, subsets: Floats) -> Floats:
        """(subsets, 3): the terms of each subset of the groups, over the points that it judged twice or more."""
        totals = np.zeros((len(subsets), 4))
        for start in range(0, self.truth.shape[1], BLOCK):
            block = self.sums[: subsets.shape[1], :, start : start + BLOCK]
            sums = (subsets @ block.reshape(len(block), -1)).reshape(-1, *block.shape[1:])
            _add_judged(totals, self._terms(sums, self.truth[:, start : start + BLOCK].copy()), sums)
        with np.errstate(invalid="ignore"):
            return totals[:, :3] / totals[:, 3:]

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
        estimates = self._mean_terms(np.concatenate([one_half, 1 - one_half]))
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
    """(sets, 3, points), from the sums of several sets of models."""
    outputs, points = truth.shape
    terms = np.zeros((len(sums), 3, points))
    for s in range(len(sums)):
        bias, variance, squares, count = terms[s, BIAS], terms[s, VARIANCE], sums[s, outputs], sums[s, outputs + 1]
        for k in range(outputs):
            total, true = sums[s, k], truth[k]
            for i in range(points):
                mean = total[i] / count[i]
                miss = mean if from_truth else mean - true[i]
                bias[i] += miss * miss
                variance[i] += mean * total[i]
        for i in range(points):
            variance[i] = max(squares[i] - variance[i], 0.0) / (count[i] - 1)
            bias[i] -= variance[i] / count[i]
    return terms


@jit
def _zero_one_terms(sums: Floats, truth: Floats, best: Floats) -> Floats:
    """The same for votes. `best` is the likeliest class's probability. If classes tie for commonest, the main
    prediction is each of them equally often."""
    classes, points = truth.shape
    terms = np.empty((len(sums), 3, points))
    for s in range(len(sums)):
        most, tied, main_right, right = np.zeros(points), np.zeros(points), np.zeros(points), np.zeros(points)
        for k in range(classes):
            votes = sums[s, k]
            for i in range(points):
                most[i] = votes[i] if votes[i] > most[i] else most[i]
        for k in range(classes):
            votes, true = sums[s, k], truth[k]
            for i in range(points):
                commonest = 1.0 if votes[i] == most[i] else 0.0
                tied[i] += commonest
                main_right[i] += true[i] * commonest
                right[i] += true[i] * votes[i]
        bias, variance, disagreement = terms[s, BIAS], terms[s, VARIANCE], terms[s, DISAGREEMENT]
        count = sums[s, classes + 1]
        for i in range(points):
            main, each = main_right[i] / tied[i], 1 / count[i]
            lost = main - right[i] * each
            bias[i] = best[i] - main
            variance[i] = 0.0 if most[i] == count[i] else lost
            disagreement[i] = (count[i] - most[i]) * each
    return terms


@summing_jit
def _add_judged(totals: Floats, terms: Floats, sums: Floats) -> None:
    """For each set, adds up its terms at the points that it judged twice or more, and then how many those are."""
    for s in range(len(terms)):
        bias, variance, disagreement, count = terms[s, BIAS], terms[s, VARIANCE], terms[s, DISAGREEMENT], sums[s, -1]
        of_bias = of_variance = of_disagreement = points = 0.0
        for i in range(len(count)):
            judged, b, v, d = count[i] > 1, bias[i], variance[i], disagreement[i]
            of_bias += b if judged else 0.0
            of_variance += v if judged else 0.0
            of_disagreement += d if judged else 0.0
            points += 1.0 if judged else 0.0
        totals[s, BIAS] += of_bias
        totals[s, VARIANCE] += of_variance
        totals[s, DISAGREEMENT] += of_disagreement
        totals[s, 3] += points

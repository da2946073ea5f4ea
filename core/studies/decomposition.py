"""Splitting a learner's loss into noise, bias and variance, from running sums of its models' predictions.

At each point, the *main prediction* is the models' mean (squared and Brier loss) or their commonest class
(zero-one loss), and

    noise     = the loss of the best possible prediction
    bias      = the loss of the main prediction - noise
    variance  = the models' mean loss - the loss of the main prediction.

The mean of R models still has 1/R of their variance, which would pass for bias. For the squared and Brier loss
that share is moved back, so that neither term drifts with R.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.compiled import kernel, summing_kernel

Loss = Literal["zero_one", "brier", "squared"]
GROUPS = 20  # of replicates, for the standard errors
BIAS, VARIANCE, DISAGREEMENT = range(3)


@dataclass(frozen=True)
class StandardErrors:
    """How far each term may be from its value with endless replicates. Null with too few to tell."""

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
        _add(
            self.sums, self.added % len(self.sums), predictions, self.origin, self._all if counted is None else counted
        )
        self.added += 1

    def mean(self) -> Floats:
        sums = self.sums.sum(axis=0)
        return self.origin + sums[:-2] / sums[-1]

    def at_points(self) -> Floats:
        """(3, points): bias, variance and disagreement."""
        return _terms(self.sums.sum(axis=0), self.truth, self.loss == "zero_one", self.loss == "squared")

    def overall(self, noise: float | None) -> Terms | None:
        """None until some point has been judged by two models.

        The errors are the grouped jackknife's: the spread of the terms as each group is left out in turn."""
        groups = self.sums[: self.added]
        estimates = _leaving_out_each(groups, self.truth, self.loss == "zero_one", self.loss == "squared")
        (bias, variance, disagreement), left_out = estimates[-1].tolist(), estimates[:-1]
        if np.isnan(bias):
            return None
        left_out = np.column_stack([left_out[:, BIAS] + left_out[:, VARIANCE], left_out])
        spread = left_out.std(axis=0) * np.sqrt(len(groups) - 1)
        of_total, of_bias, of_variance, of_disagreement = (None if np.isnan(e) else e for e in spread.tolist())
        if self.loss != "zero_one":
            disagreement = of_disagreement = None
        errors = StandardErrors(of_total, None if noise is None else 0.0, of_bias, of_variance, of_disagreement)
        return Terms((noise or 0) + bias + variance, noise, bias, variance, disagreement, errors)


def noise_at(loss: Loss, truth: Floats, noise_of_values: float) -> Floats:
    """The loss of the best possible prediction at each point."""
    if loss == "squared":
        return np.full(truth.shape[1], noise_of_values)
    return 1 - (truth.max(axis=0) if loss == "zero_one" else (truth**2).sum(axis=0))


@kernel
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


@kernel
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


@kernel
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


@kernel
def _terms(sums: Floats, truth: Floats, zero_one: bool, from_truth: bool) -> Floats:
    return _zero_one_terms(sums, truth) if zero_one else _squared_terms(sums, truth, from_truth)


@summing_kernel
def _leaving_out_each(groups: Floats, truth: Floats, zero_one: bool, from_truth: bool) -> Floats:
    """(groups + 1, 3): the mean terms without each group, then with all. Points judged only once are skipped.

    The sums are those of the groups before plus those after. Subtracting from the whole would lose every digit
    if the group left out held a model that diverged."""
    count, size = len(groups), groups[0].size
    after, before, sums = np.zeros((count + 1, size)), np.zeros(size), np.empty_like(groups[0])
    for g in range(count - 1, -1, -1):
        group = groups[g].ravel()
        for i in range(size):
            after[g, i] = after[g + 1, i] + group[i]
    means, flat, judged = np.empty((count + 1, 3)), sums.ravel(), sums[-1]
    for g in range(count + 1):
        for i in range(size):
            flat[i] = before[i] + after[min(g + 1, count), i]
        terms = _terms(sums, truth, zero_one, from_truth)
        for t in range(3):
            total = points = 0.0
            for i in range(len(judged)):
                total += terms[t, i] if judged[i] > 1 else 0.0
                points += 1.0 if judged[i] > 1 else 0.0
            means[g, t] = total / points
        group = groups[min(g, count - 1)].ravel()
        for i in range(size):
            before[i] += group[i]
    return means

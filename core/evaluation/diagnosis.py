"""What the errors of one fit prove by themselves, in a sentence; nothing, where they do not decide.

One fit cannot tell whether another setting would do better. `core.advice` finds that out by trying.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.data.dataset import Splits
from core.data.distributions import Distribution
from core.data.sample import Data
from core.evaluation.baseline import baseline_error, baseline_prediction
from core.metrics import without_rounding


@dataclass(frozen=True)
class Diagnosis:
    kind: Literal["overfitting", "underfitting", "good", "chance"]
    text: str


@dataclass(frozen=True)
class Finding:
    """Whether points without labels led a model well, led it astray, or made no clear difference."""

    kind: Literal["good", "misled", "even"]
    text: str


@dataclass(frozen=True)
class Baselines:
    """The two errors between which a model is judged."""

    classifying: bool
    guessing: float  # of always predicting the most common class, or the mean
    best: float | None = None  # the Bayes error, if the distribution is known

    @classmethod
    def of(cls, splits: Splits) -> "Baselines | None":
        """None for the user's own points, if there are no validation points to measure on."""
        if splits.distribution:
            return cls.known(splits.distribution, bool(splits.classes))
        if splits.validation:
            return cls(bool(splits.classes), guessing_error(splits.train, splits.validation))
        return None

    @classmethod
    def known(cls, distribution: Distribution, classifying: bool) -> "Baselines":
        truth, best = distribution.probes.truth, distribution.bayes_error
        return cls(classifying, float(1 - truth.mean(axis=1).max() if classifying else best + truth.var()), best)

    @property
    def learnable(self) -> float:
        """The most by which a model can beat guessing."""
        return self.guessing - (self.best or 0)

    @property
    def nothing_to_learn(self) -> bool:
        return self.learnable <= 0.002 * self.guessing

    def notable(self, error: float) -> float:
        """The smallest difference from this error that is worth a word."""
        floor = (0.0125 if self.classifying else 0.0075) * self.learnable
        return max(floor, min(0.05 * error, 0.1 * self.learnable + 0.05 * max(0, error - self.guessing)))

    def written(self, error: float) -> str:
        if self.classifying:
            return f"{error:.1%}"
        error = without_rounding(error, self.guessing)
        if error and not 1e-4 <= error < 1e6:
            return np.format_float_scientific(error, 1, unique=False, exp_digits=1).replace("+", "")
        return f"{error:.0f}" if error >= 99.95 or not error else f"{error:#.3g}"

    @property
    def measure(self) -> str:
        return "error" if self.classifying else "mean squared error"

    @property
    def guess(self) -> str:
        if self.classifying:
            return "always guessing the most common class"
        return "always guessing the mean" if self.best is None else "always guessing the true mean"


def guessing_error(train: Data, test: Data) -> float:
    """The error on `test` of the most common class in `train`, or of its mean."""
    return baseline_error(baseline_prediction(train), test)


def diagnose(train: float, new: float, baselines: Baselines) -> Diagnosis | None:
    """`train` is the training error. `new` is the true error, or else the validation error."""
    written, best, guessing = baselines.written, baselines.best, baselines.guessing
    figures = f"{written(train)} {baselines.measure} on the training points, {written(new)} on new ones"
    if best is not None and baselines.nothing_to_learn:
        return Diagnosis(
            "chance", f"Nothing to learn: {figures}. No model can beat {baselines.guess}: {written(best)}."
        )
    if best is not None and new - best <= baselines.notable(best):
        return Diagnosis("good", f"A good fit: {figures}; {written(best)} is the best possible.")
    # A constant has less capacity than any model, and here it would do far better.
    if not baselines.classifying and 2 * train < guessing < new / 2:
        return Diagnosis("overfitting", f"Overfitting: {figures}; {baselines.guess} gives {written(guessing)}.")
    return None

"""What a fit's errors say about it, in a sentence; nothing, where they do not decide.

Underfitting is error well above the best possible, already on the training points. Overfitting is error well
above the best possible on new points, from a model that does as well as is possible, or better, on its own.
"""

from dataclasses import dataclass
from typing import Literal

from core.metrics import Metrics


@dataclass(frozen=True)
class Diagnosis:
    kind: Literal["overfitting", "underfitting", "good", "chance"]
    text: str


def diagnose(
    train: Metrics, new: float, new_uncertainty: float, best: float | None, spread: float | None
) -> Diagnosis | None:
    """`new` is the true error, or a validation error with its standard error. `best` is the Bayes error, if
    known. `spread` is the variance of a regression's values, and None for classes."""
    floor = 0.02 if spread is None else 0.01 * spread
    notable = max(floor, 0.25 * (train.error if best is None else best))

    def written(error: float) -> str:
        return f"{error:.1%}" if spread is None else f"{error:.3g}"

    measure = "error" if spread is None else "squared error"
    figures = f"{written(train.error)} {measure} on the training points, {written(new)} on new ones"
    if best is not None:
        figures += f"; {written(best)} is the best possible"
        if train.confusion is not None:
            learnable = 1 - 1 / len(train.confusion) - best  # how far the best possible is from guessing
            if learnable < 1e-3:
                return Diagnosis("chance", f"Nothing to learn: {figures}, the same as guessing.")
            notable = max(floor, min(notable, 0.25 * learnable))
        if new - best <= notable:
            return Diagnosis("good", f"A good fit: {figures}.")
        excess = train.error - best
        if excess > max(notable, 2 * train.standard_error) and excess > new - train.error:
            return Diagnosis("underfitting", f"Underfitting: {figures}.")
        if excess > floor / 2:
            return None
    # Three standard errors: at two, one lucky draw in forty would make a model that underfits look overfitted.
    if new - train.error > max(notable, 3 * (train.standard_error**2 + new_uncertainty**2) ** 0.5):
        return Diagnosis("overfitting", f"Overfitting: {figures}.")
    return None

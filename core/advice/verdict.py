"""What the trials show, as a verdict and remedies.

*Overfitting* is said where less capacity or more regularization did better. *Underfitting* is said where a setting
that fits the training points more closely did better.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from core.advice.nearby import Change
from core.advice.race import Result, clearly_better
from core.advice.trials import Folds, Trials
from core.data.dataset import Splits
from core.evaluation.diagnosis import Diagnosis
from core.wording import counted

Kind = Literal["overfitting", "underfitting", "good", "chance", "limited"]
FEWEST_TO_TELL = 5  # With fewer trials, even a change that wins them all may have been lucky.
NONE_BETTER = "No nearby setting is clearly better."


@dataclass(frozen=True)
class Remedy:
    label: str
    set: dict[str, Any]
    """The values to put in the request, by path, such as `{"model.k": 15}`."""
    error: float
    """Measured as the advice's own `error` is, on the same draws or folds."""


@dataclass(frozen=True)
class Advice:
    kind: Kind
    """`limited`: no nearby setting was found to be better. `chance`: nor is the model better than guessing."""
    text: str
    error: float | None
    """The mean over fresh draws, or over folds of your training and validation rows. Null if nothing was fitted."""
    remedies: list[Remedy] = field(default_factory=list)
    """The changes that are clearly better, best first."""
    trials: int = 0
    """How many draws or folds each error is the mean of."""
    tried: int = 0
    """How many other settings were tried. It is 0 if the model is too costly."""
    of_one_fit: bool = False
    """Whether the verdict is that of the one fit on the dataset's own draw, because the trials gave another."""


class MoreData(NamedTuple):
    name: str
    set: dict[str, Any]  # empty for the user's own rows, of which there are no more
    trials: Trials


def not_tried(seconds: float, limit: float) -> Advice:
    cause = f"trying other settings would take over {int(seconds):,} s of computing, and the limit is {limit:g} s"
    return Advice("limited", f"Too costly to advise on: {cause}.", None)


def one_answer(splits: Splits) -> Advice | None:
    """For the user's own points, if all that have a label or a value have the same one."""
    answers = np.concatenate([part.usable().y for part in (splits.train, splits.validation) if part])
    if (answers != answers[0]).any():
        return None
    if splits.classes and not splits.train.labelled.all():
        return Advice("limited", "No error to measure: every labelled point is of one class.", None)
    same = "is of one class" if splits.classes else "has the same value"
    return Advice("chance", f"Nothing to learn: every point {same}.", 0.0)


@dataclass(frozen=True)
class Findings:
    trials: Trials
    present: Result
    finalists: list[tuple[Change, Result]]
    more: tuple[MoreData, Result] | None
    tried: int
    too_costly: list[str]  # the labels of changes that were not tried

    def advice(self, diagnosis: Diagnosis | None) -> Advice:
        """`diagnosis` is that of the one fit on the dataset's own draw. Where it has a verdict, that stands."""
        better = sorted((pair for pair in self.finalists if self._beats(pair[1])), key=lambda pair: pair[1].error)
        remedies = [Remedy(change.label, change.set, result.error) for change, result in better]
        if self.more and self.more[0].set and self._beats(self.more[1]):
            remedies.append(Remedy(self.more[0].name, self.more[0].set, self.more[1].error))
        kind, text = self._with_remedies(better) if better else self._without_remedies()
        of_one_fit = diagnosis is not None and diagnosis.kind != kind
        if diagnosis and of_one_fit:
            usual = f"The mean of {self._trials} is {self.trials.baselines.written(self.present.error)}"
            ending = ", and other settings do better." if better else f". {NONE_BETTER}"
            kind, text = diagnosis.kind, f"{diagnosis.text} That is this one fit. {usual}{ending}"
        if self.too_costly and not better:
            more = f" and {counted(len(self.too_costly) - 1, 'other setting')}" if self.too_costly[1:] else ""
            text += f" Too costly to try: {self.too_costly[-1]}{more}."
        remedies.sort(key=lambda remedy: remedy.error)
        remedies = [remedy for remedy in remedies if remedy.error < self.trials.baselines.guessing] or remedies
        return Advice(kind, text, self.present.error, remedies, len(self.present.errors), self.tried, of_one_fit)

    def _with_remedies(self, better: list[tuple[Change, Result]]) -> tuple[Kind, str]:
        figures = f"{self._figures}.{f' That is no better than {self._guessing}.' if self._like_guessing else ''}"
        if 2 * self.present.diverged > len(self.present.errors):
            return "underfitting", f"Training diverges: {figures}"
        train, best = self.present.train_error, self.trials.baselines.best
        fits_poorly = train > self.present.error / 2 or (
            best is not None and train - best > (self.present.error - best) / 4
        )
        for change, result in better:
            closer = train - result.train_error > self._notable / 4
            # A model that does worse on its own points than the other does on new ones has failed to fit them.
            failed = closer and train > result.error
            if change.capacity >= 0 and (failed or (closer and fits_poorly)):
                return "underfitting", f"Underfitting: {figures} A closer fit to the training points does better."
            if change.capacity < 0 and not failed:
                return "overfitting", f"Overfitting: {figures} Less capacity or more regularization does better."
            if change.capacity == 0 and result.train_error > train:
                return "overfitting", f"Overfitting: {figures} A looser fit to the training points does better."
        change, result = better[0]  # Neither word is apt, so the text does without them.
        if change.capacity < 0:
            return (
                "underfitting",
                f"Training falls short: {figures} A simpler setting fits even the training points better.",
            )
        if change.capacity > 0:
            return "underfitting", f"More capacity helps: {figures}"
        return "underfitting" if result.train_error < train else "overfitting", f"Other settings do better: {figures}"

    def _without_remedies(self) -> tuple[Kind, str]:
        baselines, figures = self.trials.baselines, self._figures
        best = baselines.best
        if best is not None and baselines.nothing_to_learn:
            return "chance", f"Nothing to learn: {figures}. No model can beat {self._guessing}."
        if len(self.present.errors) < FEWEST_TO_TELL:
            labelled = counted(len(self.present.errors), "labelled point")
            return "limited", f"Too few points to tell: {labelled} cannot show whether another setting is better."
        for change, result in self.finalists:
            if self._far_apart(self.present, result):
                lower = f"{change.label} gives {baselines.written(result.error)}"
                return "limited", f"Too uncertain to tell: {figures}. {lower}, {self._unsure}."
        if self._like_guessing:
            return "chance", f"No better than guessing: {figures}; {self._guess_gives}. {NONE_BETTER}{self._more_data}"
        figures += "" if best is None else f"; {baselines.written(best)} is the best possible"
        if self.present.error - (best or 0) <= 3 * baselines.notable(best or 0):
            return "good", f"A good fit: {figures}. {NONE_BETTER}"
        return "limited", f"No clearly better setting: {figures}.{self._more_data}"

    def _beats(self, result: Result) -> bool:
        return clearly_better(result, self.present, self._notable)

    @property
    def _notable(self) -> float:
        return self.trials.baselines.notable(self.present.error)

    @property
    def _like_guessing(self) -> bool:
        baselines = self.trials.baselines
        return self.present.error >= baselines.guessing - 0.05 * baselines.learnable

    @property
    def _guessing(self) -> str:
        return f"{self.trials.baselines.guess} ({self.trials.baselines.written(self.trials.baselines.guessing)})"

    @property
    def _guess_gives(self) -> str:
        return f"{self.trials.baselines.guess} gives {self.trials.baselines.written(self.trials.baselines.guessing)}"

    @property
    def _trials(self) -> str:
        return counted(len(self.present.errors), "fold" if isinstance(self.trials, Folds) else "fresh draw")

    @property
    def _figures(self) -> str:
        baselines = self.trials.baselines
        train, new = baselines.written(self.present.train_error), baselines.written(self.present.error)
        return f"over {self._trials}, the {baselines.measure} averages {train} on training points and {new} on new ones"

    @property
    def _more_data(self) -> str:
        """A sentence on what more data would give."""
        if not self.more:
            return ""
        more, result = self.more
        gives = f" With {more.name} it is {self.trials.baselines.written(result.error)}"
        smaller, larger = (self.present, result) if more.set else (result, self.present)
        if clearly_better(larger, smaller, self._notable):
            return f"{gives}." if more.set else f"{gives}, so more points would probably lower it."
        if self._far_apart(smaller, larger):
            return f"{gives}, {self._unsure}."
        return f"{gives}, which is not clearly {'lower' if more.set else 'higher'}."

    def _far_apart(self, worse: Result, better: Result) -> bool:
        return worse.error - better.error > max(4 * self._notable, worse.error / 4)

    @property
    def _unsure(self) -> str:
        return f"but the {'folds' if isinstance(self.trials, Folds) else 'draws'} disagree too much to be sure of that"

"""Finds the changes that are clearly better than a model, in two stages.

*Screening* tries every change on a few trials, and keeps the most promising. *Confirming* compares those with the
model on other trials, so that a change that was only lucky in the screening is found out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.advice.nearby import Change
from core.advice.trials import Outcome, Trials
from core.arrays import Floats
from core.models.contract import Model
from core.runtime.cancellation import pause
from core.runtime.threads import in_order
from core.spec import InvalidSettings
from core.studies.settings import Path

FINALISTS = 3
SURE = 1.9  # the signed-rank statistic, in standard deviations, above which a difference is not taken for luck


class Entry(NamedTuple):
    """A model, and the trials on which to run it."""

    model: Model
    trials: Trials

    @property
    def seconds(self) -> float:
        return self.trials.seconds(self.model)


@dataclass(frozen=True)
class Result:
    errors: Floats  # one for each trial
    train_error: float
    sound: bool  # no fit diverged or failed to converge
    diverged: int  # how many did

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Result":
        errors, train_errors, statuses = zip(*outcomes, strict=True)
        return cls(
            np.array(errors), float(np.mean(train_errors)), set(statuses) == {"done"}, statuses.count("diverged")
        )

    @property
    def error(self) -> float:
        return float(self.errors.mean())


def results(own: Entry, others: Sequence[Entry], indices: range) -> tuple[Result, list[Result | None]]:
    """Each entry on the same trials. Any but the model's own may refuse to train, and then has no result."""
    entries = [own, *others]

    def trial(task: int) -> Outcome | None:
        pause()  # A trial is mostly Python, which would hold up a plot.
        entry = entries[task % len(entries)]
        try:
            return entry.trials.run(entry.model, indices[task // len(entries)])
        except InvalidSettings:
            if entry is own:
                raise
            return None

    seconds = float(np.mean([entry.seconds for entry in entries]))
    memory = max(entry.model.cost(entry.trials.shape).memory for entry in entries)
    outcomes = list(in_order(trial, len(entries) * len(indices), seconds, memory, own.model.thread_safe))
    ran = [[outcome for outcome in outcomes[i :: len(entries)] if outcome] for i in range(len(entries))]
    return Result.of(ran[0]), [Result.of(some) if len(some) == len(indices) else None for some in ran[1:]]


def screen(own: Entry, changes: Sequence[Change], count: int) -> list[Change]:
    """The few settings that gain most, each at its best value, or at a nearer one that does as well."""
    trials = own.trials
    entries = [Entry(change.model, trials) for change in changes]
    present, tried = results(own, entries, range(trials.most, trials.most + count))
    enough = present.error - trials.baselines.notable(present.error) / 2
    promising = [
        (result.error, change)
        for change, result in zip(changes, tried, strict=True)
        if result and result.error < enough and (result.sound or not present.sound)
    ]
    finalists: dict[Path, Change] = {}
    for error, change in sorted(promising, key=lambda pair: pair[0]):
        as_good = error + trials.baselines.notable(error) / 4
        equals = [other for its_error, other in promising if other.path == change.path and its_error <= as_good]
        finalists.setdefault(change.path, min([change, *equals], key=lambda other: abs(other.capacity)))
    return list(finalists.values())[:FINALISTS]


def clearly_better(other: Result, present: Result, notable: float) -> bool:
    """Its mean error is notably lower, and it wins on too many trials for that to be luck."""
    return present.error - other.error > notable and signed_rank(present.errors - other.errors) > SURE


def signed_rank(gains: Floats) -> float:
    """Wilcoxon's statistic, in standard deviations. It uses ranks, so one huge error cannot hide the others."""
    sizes = np.abs(gains[gains != 0])
    ranks = (sizes[:, None] > sizes).sum(axis=1) + ((sizes[:, None] == sizes).sum(axis=1) + 1) / 2
    return float(np.sign(gains[gains != 0]) @ ranks / np.sqrt(ranks @ ranks)) if len(ranks) else 0.0

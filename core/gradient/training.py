"""Training by gradient, epoch after epoch: the settings, early stopping, divergence and checkpoints.

An epoch's shuffle and dropout depend only on the seed and the epoch's number. So 20 epochs, a checkpoint and
30 more give the same weights as 50, bit for bit.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field, StrictBool

from core.arrays import Floats
from core.data.sample import Shape
from core.gradient.checkpoint import MOST_EPOCHS, Best, Checkpoint, Epoch, History
from core.gradient.epoch import Examples, Objective, mean_loss, run_epoch
from core.gradient.network import Network
from core.gradient.optimizers import Optimizer, Rule, rate_setting
from core.randomness import Purpose, key_for, subkey
from core.runtime.cancellation import pause, per_slice
from core.runtime.compiling import jit
from core.spec import Int, InvalidSettings, Real, Spec, setting

BLOWN_UP = 1e12  # times the starting loss: training stops at once
WORSENED = 10  # times the starting loss: a run that ends above this has diverged too
LARGEST_LOSS = 1e110


def l2_setting(automatic: str) -> Any:
    return setting(
        None,
        "Weight decay (L2)",
        f"Adds this times the sum of squared weights to the loss, which favours smoother fits. {automatic}",
        null="Automatic",
        within=(0, 1e12),
        slider=(1e-6, 1),
        log=True,
        zero=True,
        effect="regularization",
    )


def l1_setting() -> Any:
    description = "Adds this times the sum of absolute weights to the loss, which drives some of them to zero."
    return setting(
        0.0,
        "Sparsity (L1)",
        description,
        within=(0, 1e12),
        slider=(1e-5, 1),
        log=True,
        zero=True,
        effect="regularization",
    )


class RateChange(Spec):
    epoch: Epoch = Field(0, description="The new rate applies once this many epochs are done.")
    learning_rate: Real = Field(0.03, ge=0, le=1000)


class Training(Optimizer, title="Training"):
    learning_rate: Real = rate_setting(0.01)
    batch_size: Int | None = setting(
        10,
        "Batch size",
        "How many points each update looks at. Fewer make cheaper, noisier steps.",
        within=(1, 1_000_000),
        slider=(1, 200),
        log=True,
        null="All",
    )
    epochs: Int = setting(
        300,
        "Epochs",
        "How many passes to make over the points.",
        within=(0, MOST_EPOCHS),
        slider=(1, 3000),
        log=True,
        effect="capacity",
    )
    early_stopping: StrictBool = setting(
        False, "Early stopping", "Stop when the validation loss no longer falls, and keep the best epoch."
    )
    patience: Int = setting(
        20,
        "Patience",
        "How many epochs to wait for a new best.",
        within=(1, MOST_EPOCHS),
        slider=(1, 200),
        log=True,
        when={"early_stopping": [True]},
    )
    rate_changes: tuple[RateChange, ...] = setting(
        (), "Rate changes", "Other learning rates, each from some epoch on.", length=(0, 50), hidden=True
    )

    def rates(self) -> Floats:
        """The learning rate in each epoch."""
        rates = np.full(self.epochs, self.learning_rate)
        for change in sorted(self.rate_changes, key=lambda change: change.epoch):
            rates[change.epoch :] = change.learning_rate
        return rates * self.factors(self.epochs)

    def batch(self, rows: int) -> int:
        return min(self.batch_size or rows, rows)

    def check(self, shape: Shape) -> None:
        if self.early_stopping and not shape.has_validation:
            message = "Early stopping needs validation points: set the data's `validation_fraction`."
            raise InvalidSettings(message, "model", "training", "early_stopping")

    def epoch_seconds(self, network: Network, rows: int) -> float:
        each_update = 3e-7 * len(network.widths) + 2e-9 * network.size
        return 5e-6 + rows * (5 * point_seconds(network) + each_update / self.batch(rows))


def point_seconds(network: Network) -> float:
    return 1e-8 + 3e-9 * int(network.widths[1:].sum()) + 8e-11 * network.size


class Plan(NamedTuple):
    """All that stays the same through a run."""

    network: Network
    objective: Objective
    rule: Rule
    train: Examples
    validation: Examples  # no rows if there is none
    rates: Floats
    batch_size: int
    patience: int  # 0 for no early stopping
    ceiling: float  # a loss above this has blown up
    key: int


class Progress(NamedTuple):
    """All that changes."""

    state: Floats  # rows: weights, velocity, squares
    best: Floats  # the weights with the least validation loss
    tally: Floats  # at the places named below
    losses: Floats  # (2, epochs + 1): on the training and validation points; NaN until reached


EPOCH, UPDATES, BEST_EPOCH, BEST_LOSS = range(4)
GOING, BLEW_UP, OUT_OF_PATIENCE = range(3)


@jit
def _record(plan: Plan, progress: Progress) -> bool:
    """Notes the losses of the present weights. False, noting nothing, if they are no longer numbers."""
    weights, tally, epoch = progress.state[0], progress.tally, int(progress.tally[EPOCH])
    train = mean_loss(plan.network, weights, plan.objective.loss, plan.train)
    held_out = mean_loss(plan.network, weights, plan.objective.loss, plan.validation) if len(plan.validation.x) else 0.0
    if not (train < LARGEST_LOSS and np.isfinite(held_out + progress.state.sum())):
        return False
    progress.losses[0, epoch], progress.losses[1, epoch] = train, held_out
    if plan.patience and held_out < tally[BEST_LOSS]:
        tally[BEST_EPOCH], tally[BEST_LOSS] = epoch, held_out
        _copy(weights, progress.best)
    return True


@jit
def _copy(source: Floats, target: Floats) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@jit
def _advance(plan: Plan, progress: Progress, until: int, before: Floats, first: int, last: int) -> int:
    """Whole epochs, or else the rows from `first` up to `last` of one. `before` keeps the state at its start."""
    network, train, state, tally = plan.network, plan.train, progress.state, progress.tally
    for epoch in range(int(tally[EPOCH]), until):
        if first == 0:
            _copy(state.ravel(), before)
        rate, updates, key = plan.rates[epoch], int(tally[UPDATES]), subkey(plan.key, epoch)
        run_epoch(network, plan.objective, plan.rule, train, state, plan.batch_size, rate, updates, key, first, last)
        if last < len(train.x):
            break
        tally[EPOCH] += 1
        if not _record(plan, progress):
            _copy(before, state.ravel())
            tally[EPOCH] -= 1
            return BLEW_UP
        tally[UPDATES] += -(-len(plan.train.x) // plan.batch_size)
        if progress.losses[0, epoch + 1] > plan.ceiling:
            return BLEW_UP
        if plan.patience and tally[EPOCH] - tally[BEST_EPOCH] >= plan.patience:
            return OUT_OF_PATIENCE
    return GOING


@dataclass(frozen=True)
class Snapshot:
    epoch: int
    status: Literal["running", "done", "diverged"]
    warnings: tuple[str, ...]
    history: History
    progress: Progress
    early_stopping: bool
    widths: list[int]

    @property
    def best_epoch(self) -> int | None:
        """The epoch that early stopping went back to."""
        return int(self.progress.tally[BEST_EPOCH]) if self.early_stopping and self.status == "done" else None

    @property
    def weights(self) -> Floats:
        return self.progress.state[0] if self.best_epoch is None else self.progress.best

    def checkpoint(self) -> Checkpoint:
        epoch, updates, best_epoch, best_loss = self.progress.tally.tolist()
        weights, velocity, squares = self.progress.state.tolist()
        best = None
        if self.early_stopping:
            best = Best(epoch=best_epoch, loss=best_loss, weights=self.progress.best.tolist())
        return Checkpoint(
            epoch=epoch,
            updates=updates,
            widths=self.widths,
            weights=weights,
            velocity=velocity,
            squares=squares,
            best=best,
        )


@dataclass(frozen=True)
class Descent:
    """A network, what it is to learn, and how."""

    network: Network
    objective: Objective
    training: Training
    train: Examples
    validation: Examples | None
    initial: Floats

    def snapshots(self, seed: int, stops: Sequence[int], checkpoint: Checkpoint | None) -> Iterator[Snapshot]:
        """At each of `stops` on the way, and at the end."""
        usual = self._usual_loss()
        plan, progress = self._plan(seed, usual), self._start(checkpoint)
        first = epoch = int(progress.tally[EPOCH])
        if not _record(plan, progress):
            if checkpoint:
                raise InvalidSettings(
                    "The checkpoint's weights are so large that the loss overflows.", "checkpoint", "weights"
                )
            message = "The inputs, or the features made from them, are so large that the loss overflows."
            raise InvalidSettings(message, "data", "standardize")
        last, outcome = self.training.epochs, GOING
        rows, before = len(self.train.x), np.empty(progress.state.size)
        seconds = self.training.epoch_seconds(self.network, rows)
        part = plan.batch_size * per_slice(seconds * plan.batch_size / rows)
        stride = per_slice(seconds) if part >= rows else 1
        for stop in [*(stop for stop in stops if first <= stop < last), last]:
            while epoch < stop and outcome == GOING:
                for row in range(0, rows, part):
                    pause()
                    outcome = _advance(plan, progress, min(stop, epoch + stride), before, row, min(rows, row + part))
                epoch = int(progress.tally[EPOCH])
            yield self._snapshot(progress, first, outcome, usual)
            if outcome != GOING:
                return

    def _usual_loss(self) -> float:
        """The loss of knowing nothing: of the first weights, or of predicting zero, whichever is more."""
        untrained = [
            mean_loss(self.network, w, self.objective.loss, self.train) for w in (self.initial, 0 * self.initial)
        ]
        return max(*untrained, float((self.train.targets**2).mean()))

    def _plan(self, seed: int, usual: float) -> Plan:
        training, train = self.training, self.train
        return Plan(
            self.network,
            self.objective,
            training.rule,
            train,
            self.validation or Examples(train.x[:0], train.targets[:0], train.weights[:0]),
            training.rates(),
            training.batch(len(train.x)),
            training.patience if training.early_stopping else 0,
            BLOWN_UP * usual,
            key_for(seed, Purpose.SHUFFLE),
        )

    def _start(self, checkpoint: Checkpoint | None) -> Progress:
        size, epochs = len(self.initial), self.training.epochs
        state, best, tally = np.zeros((3, size)), self.initial.copy(), np.array([0, 0, 0, np.inf])
        state[0] = self.initial
        if checkpoint:
            if checkpoint.epoch > epochs:
                message = f"The checkpoint is at epoch {checkpoint.epoch}. `epochs` is the total, so it cannot be less."
                raise InvalidSettings(message, "model", "training", "epochs")
            for row, name in zip(state, ("weights", "velocity", "squares"), strict=True):
                _restore(getattr(checkpoint, name), row, name)
            if checkpoint.widths not in (None, widths := self.network.widths.tolist()):
                message = f"The checkpoint is of layers {checkpoint.widths}, but this model's are {widths}."
                raise InvalidSettings(message, "checkpoint", "widths")
            tally[EPOCH], tally[UPDATES] = checkpoint.epoch, checkpoint.updates
            if checkpoint.best:
                _restore(checkpoint.best.weights, best, "best", "weights")
                tally[BEST_EPOCH], tally[BEST_LOSS] = checkpoint.best.epoch, checkpoint.best.loss
        return Progress(state, best, tally, np.full((2, epochs + 1), np.nan))

    def _snapshot(self, progress: Progress, first: int, outcome: int, usual: float) -> Snapshot:
        epoch, early_stopping = int(progress.tally[EPOCH]), self.training.early_stopping
        train, validation = progress.losses[:, first : epoch + 1]
        history = History(np.arange(first, epoch + 1), train, validation if self.validation else None)
        kept = Progress(progress.state.copy(), progress.best.copy(), progress.tally.copy(), progress.losses)
        widths = self.network.widths.tolist()
        ended = outcome != GOING or epoch == self.training.epochs
        if outcome == BLEW_UP or (ended and epoch > 0 and train[-1] > WORSENED * usual > 0):
            warning = (
                "Training diverged: the steps overshoot, so the loss grew instead of falling. This is the last "
                "finite model. It needs a smaller learning rate."
            )
            overflowed = outcome == BLEW_UP and train[-1] <= BLOWN_UP * usual  # in the epoch after this one
            return Snapshot(epoch + overflowed, "diverged", (warning,), history, kept, early_stopping, widths)
        return Snapshot(epoch, "done" if ended else "running", (), history, kept, early_stopping, widths)


def _restore(numbers: list[float], target: Floats, *path: str) -> None:
    if len(numbers) != len(target):
        message = f"The checkpoint has {len(numbers)} numbers here, but this model has {len(target)} weights."
        raise InvalidSettings(message, "checkpoint", *path)
    target[:] = numbers

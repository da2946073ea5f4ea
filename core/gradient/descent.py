"""Gradient descent, epoch after epoch: early stopping, divergence and checkpoints. network.py makes the updates.

An epoch's shuffle and dropout depend only on the seed and the epoch's number. So 20 epochs, a checkpoint and
30 more give the same weights as 50, bit for bit.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.gradient.checkpoint import Best, Checkpoint, History
from core.gradient.forecasts import epoch_seconds
from core.gradient.network import Examples, Network, Objective, mean_loss, train_epoch
from core.gradient.optimizers import OptimizerState, Rule
from core.gradient.training import BLOWN_UP, WORSENED, Training
from core.randomness import Purpose, key_for, subkey
from core.runtime.cancellation import pause, per_slice
from core.runtime.compiling import inner_jit, jit
from core.spec import InvalidSettings

LARGEST_LOSS = 1e110
RUNNING, DIVERGED, STOPPED_EARLY = range(3)
_DIVERGED = (
    "Training diverged: the steps overshoot, so the loss grew instead of falling. This is the last finite model. "
    "It needs a smaller learning rate."
)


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
    ceiling: float  # a loss above this has diverged
    key: int


class Progress(NamedTuple):
    """All that changes. A kernel can only change an array, so a single number is an array of one."""

    state: OptimizerState
    epoch: Ints  # how many are done
    best_epoch: Ints  # that with the least validation loss
    best_loss: Floats
    best_weights: Floats
    train_losses: Floats  # by epoch; NaN until reached
    validation_losses: Floats


@jit
def _train_epochs(plan: Plan, progress: Progress, until: int, saved: OptimizerState, first: int, last: int) -> int:
    """Whole epochs, or else the rows from `first` up to `last` of one. `saved` keeps the state at its start."""
    state = progress.state
    for epoch in range(progress.epoch[0], until):
        if first == 0:
            _copy_state(state, saved)
        key, rate = subkey(plan.key, epoch), plan.rates[epoch]
        train_epoch(plan.network, plan.objective, plan.rule, state, rate, plan.train, plan.batch_size, key, first, last)
        if last < len(plan.train.x):
            break
        if not _record_losses(plan, progress, epoch + 1):
            _copy_state(saved, state)
            return DIVERGED
        if progress.train_losses[epoch + 1] > plan.ceiling:
            return DIVERGED
        if plan.patience and epoch + 1 - progress.best_epoch[0] >= plan.patience:
            return STOPPED_EARLY
    return RUNNING


@jit
def _record_losses(plan: Plan, progress: Progress, epoch: int) -> bool:
    """Notes that this many epochs are done, and the losses there. False, noting nothing, if a number overflowed."""
    weights, _, mu, nu = progress.state
    train = mean_loss(plan.network, weights, plan.objective.loss, plan.train)
    held_out = mean_loss(plan.network, weights, plan.objective.loss, plan.validation) if len(plan.validation.x) else 0.0
    if not (train < LARGEST_LOSS and np.isfinite(held_out + weights.sum() + mu.sum() + nu.sum())):
        return False
    progress.epoch[0], progress.train_losses[epoch], progress.validation_losses[epoch] = epoch, train, held_out
    if plan.patience and held_out < progress.best_loss[0]:
        progress.best_epoch[0], progress.best_loss[0] = epoch, held_out
        for i in range(len(weights)):
            progress.best_weights[i] = weights[i]
    return True


@inner_jit
def _copy_state(source: OptimizerState, target: OptimizerState) -> None:
    target.count[0] = source.count[0]
    for i in range(len(source.weights)):
        target.weights[i], target.mu[i], target.nu[i] = source.weights[i], source.mu[i], source.nu[i]


class BestSoFar(NamedTuple):
    epoch: int
    loss: float
    weights: Floats


@dataclass(frozen=True)
class Snapshot:
    """Training as it stood after some epoch."""

    epoch: int
    status: Literal["running", "done", "diverged"]
    warnings: tuple[str, ...]
    history: History
    network: Network
    state: OptimizerState
    best: BestSoFar | None  # only with early stopping

    @property
    def best_epoch(self) -> int | None:
        """The epoch that early stopping went back to."""
        return self.best.epoch if self.best and self.status == "done" else None

    @property
    def weights(self) -> Floats:
        return self.best.weights if self.best and self.status == "done" else self.state.weights

    def checkpoint(self) -> Checkpoint:
        best = self.best
        return Checkpoint(
            epoch=int(self.history.epoch[-1]),
            updates=int(self.state.count[0]),
            widths=self.network.widths.tolist(),
            weights=self.state.weights.tolist(),
            velocity=self.state.mu.tolist(),
            squares=self.state.nu.tolist(),
            best=Best(epoch=best.epoch, loss=best.loss, weights=best.weights.tolist()) if best else None,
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
        baseline = self._baseline_loss()
        plan, progress = self._plan(seed, baseline), self._start(checkpoint)
        first = int(progress.epoch[0])
        if not _record_losses(plan, progress, first):
            if checkpoint:
                message = "The checkpoint's weights are so large that the loss overflows."
                raise InvalidSettings(message, "checkpoint", "weights")
            message = "The inputs, or the features made from them, are so large that the loss overflows."
            raise InvalidSettings(message, "data", "standardize")
        last, outcome, rows, saved = self.training.epochs, RUNNING, len(self.train.x), progress.state.copy()
        # Between two chances to cancel, it trains for `stride` epochs, or on `part` rows of a long one.
        seconds = epoch_seconds(self.network, self.training, rows)
        part = plan.batch_size * per_slice(seconds * plan.batch_size / rows)
        stride = per_slice(seconds) if part >= rows else 1
        for stop in [*(stop for stop in stops if first <= stop < last), last]:
            while (epoch := int(progress.epoch[0])) < stop and outcome == RUNNING:
                for row in range(0, rows, part):
                    pause()
                    until = min(stop, epoch + stride)
                    outcome = _train_epochs(plan, progress, until, saved, row, min(rows, row + part))
            yield self._snapshot(progress, first, outcome, baseline)
            if outcome != RUNNING:
                return

    def _baseline_loss(self) -> float:
        """The loss of knowing nothing: of the first weights, or of predicting zero, whichever is more."""
        untrained = [
            mean_loss(self.network, w, self.objective.loss, self.train) for w in (self.initial, 0 * self.initial)
        ]
        return max(*untrained, float((self.train.targets**2).mean()))

    def _plan(self, seed: int, baseline: float) -> Plan:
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
            BLOWN_UP * baseline,
            key_for(seed, Purpose.SHUFFLE),
        )

    def _start(self, checkpoint: Checkpoint | None) -> Progress:
        state, epochs = OptimizerState.at(self.initial), self.training.epochs
        epoch, best_epoch, best_loss, best = 0, 0, np.inf, self.initial.copy()
        if checkpoint:
            if checkpoint.epoch > epochs:
                message = f"The checkpoint is at epoch {checkpoint.epoch}. `epochs` is the total, so it cannot be less."
                raise InvalidSettings(message, "model", "training", "epochs")
            _restore(checkpoint.weights, state.weights, "weights")
            _restore(checkpoint.velocity, state.mu, "velocity")
            _restore(checkpoint.squares, state.nu, "squares")
            if checkpoint.widths not in (None, widths := self.network.widths.tolist()):
                message = f"The checkpoint is of layers {checkpoint.widths}, but this model's are {widths}."
                raise InvalidSettings(message, "checkpoint", "widths")
            epoch, state.count[0] = checkpoint.epoch, checkpoint.updates
            if checkpoint.best:
                _restore(checkpoint.best.weights, best, "best", "weights")
                best_epoch, best_loss = checkpoint.best.epoch, checkpoint.best.loss
        losses = np.full((2, epochs + 1), np.nan)
        return Progress(state, np.array([epoch]), np.array([best_epoch]), np.array([best_loss], float), best, *losses)

    def _snapshot(self, progress: Progress, first: int, outcome: int, baseline: float) -> Snapshot:
        epoch, state, best = int(progress.epoch[0]), progress.state.copy(), None
        train, validation = progress.train_losses[first : epoch + 1], progress.validation_losses[first : epoch + 1]
        history = History(np.arange(first, epoch + 1), train, validation if self.validation else None)
        if self.training.early_stopping:
            best = BestSoFar(int(progress.best_epoch[0]), float(progress.best_loss[0]), progress.best_weights.copy())
        ended = outcome != RUNNING or epoch == self.training.epochs
        if outcome == DIVERGED or (ended and epoch > 0 and train[-1] > WORSENED * baseline > 0):
            overflowed = outcome == DIVERGED and train[-1] <= BLOWN_UP * baseline  # in the epoch after this one
            return Snapshot(epoch + overflowed, "diverged", (_DIVERGED,), history, self.network, state, best)
        return Snapshot(epoch, "done" if ended else "running", (), history, self.network, state, best)


def _restore(numbers: list[float], target: Floats, *path: str) -> None:
    if len(numbers) != len(target):
        message = f"The checkpoint has {len(numbers)} numbers here, but this model has {len(target)} weights."
        raise InvalidSettings(message, "checkpoint", *path)
    target[:] = numbers

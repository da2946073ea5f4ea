"""Transfer learning: pre-train a network on many points of a related task, then fine-tune it on a few of the real one.

Beside it, the same network learns those few points from scratch, with the same settings and shuffles.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from core.arrays import Floats
from core.data.distributions import Distribution
from core.data.sample import Data, Shape
from core.models.contract import Run
from core.models.fitted import Fitted
from core.models.networks.mlp import MLP, FittedMLP
from core.randomness import Purpose, key_for
from core.runtime.cancellation import pause
from core.spec import Int, InvalidSettings, Real, Spec, setting


class Source(Spec):
    """The related task, and how long to pre-train on it."""

    n: Int = setting(2000, "Points", "How many points to pre-train on.", within=(1, 100_000))
    turn: Real = setting(
        45.0,
        "Turn",
        "The related task is the real one, turned by this many degrees. A curve is shifted instead, by 1 for 180.",
        within=(-180, 180),
    )
    epochs: Int = setting(50, "Epochs", "How many passes to pre-train for.", within=(0, 10_000))

    def draw(self, distribution: Distribution, plotted: int, seed: int) -> Data:
        """`plotted` is how many inputs matter: 1 or 2."""
        data = distribution.sample(self.n, key_for(seed, Purpose.TRAIN, 1))
        pause()
        if data.classes:
            return data.mapped(lambda x: _moved(x, self.turn, plotted))
        noise = data.y - distribution.truth(data.x)[0]
        return replace(data, y=distribution.truth(_moved(data.x, -self.turn, plotted))[0] + noise)


def _moved(x: Floats, degrees: float, plotted: int) -> Floats:
    moved, cos, sin = x.copy(), np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    if plotted == 1:
        moved[:, 0] += degrees / 180
    else:
        moved[:, :2] = x[:, :2] @ np.array([[cos, sin], [-sin, cos]])
    return moved


@dataclass(frozen=True)
class Transfer:
    model: MLP
    source: Source
    frozen: Sequence[int]  # 1 is the first hidden layer; the outputs come after the last
    seed: int

    def check(self, shape: Shape) -> None:
        self.model.admit(shape)
        if self.model.training.early_stopping:
            message = "Both networks train for all their epochs on a few points, so turn early stopping off."
            raise InvalidSettings(message, "model", "training", "early_stopping")
        layers = len(self.model.hidden) + 1
        for place, layer in enumerate(self.frozen):
            if not 1 <= layer <= layers:
                raise InvalidSettings(
                    f"This network's layers are 1 to {layers}, the last being its outputs.", "frozen", place
                )

    @property
    def pretraining(self) -> MLP:
        return self._for_epochs(self.source.epochs)

    def _for_epochs(self, epochs: int) -> MLP:
        training = self.model.training.model_copy(update={"epochs": epochs, "rate_changes": ()})
        return self.model.model_copy(update={"training": training})

    def pretrain(self, related: Data) -> Fitted:
        self.check(related.shape)
        pause()
        (last,) = self._steps(self.pretraining, related, ())
        return last

    def race(self, pretrained: Fitted, few: Data, stops: Sequence[int]) -> Iterator[tuple[Fitted, Fitted]]:
        """The fine-tuned network and the one from scratch, at each stop. One that diverges stays as it last was."""
        assert isinstance(pretrained.predictor, FittedMLP)
        self.check(few.shape)
        network = pretrained.predictor.network
        (untrained,) = self._steps(self._for_epochs(0), few, ())
        assert isinstance(untrained.predictor, FittedMLP)
        if (given := network.widths.tolist()) != (needed := untrained.predictor.network.widths.tolist()):
            raise ValueError(f"The pre-trained network has layers {given}, but this model and data need {needed}.")
        tuning = self._steps(self.model, few, stops, pretrained.predictor.weights, self.frozen)
        tuned = fresh = pretrained
        for one, other in zip_longest(tuning, self._steps(self.model, few, stops)):
            tuned, fresh = one or tuned, other or fresh
            yield tuned, fresh

    def _steps(
        self, model: MLP, data: Data, stops: Sequence[int], start: Floats | None = None, frozen: Sequence[int] = ()
    ) -> Iterator[Fitted]:
        """Unlike `Model.steps`, this keeps an output for a class that the few points miss."""
        present = np.arange(data.classes) if data.classes else None
        for step in model.train_from(data.usable().augmented(), Run(self.seed, stops), start, frozen):
            yield Fitted(step, None, data.classes, present, data.x.shape[1])

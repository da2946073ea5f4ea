"""A multilayer perceptron.

Each unit takes a weighted sum of the layer before and bends it with an activation. Gradient descent minimises

    mean loss + l2 * (sum of squared weights) + l1 * (sum of absolute weights),

with the cross-entropy loss for classes and the squared loss for values. The passes through the network are in
core/gradient/network.py.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from core.arrays import Floats
from core.data.features import INPUT_CHOICES, InputChoice, chosen_inputs
from core.data.grid import Inputs, points_of
from core.data.sample import Data, Shape
from core.data.scaling import Scaling
from core.gradient.epoch import Objective
from core.gradient.losses import Loss
from core.gradient.network import ACTIVATIONS, LEAKY_RELU, RELU, Network, outputs_at
from core.gradient.training import Descent, Training, l1_setting, l2_setting, point_seconds
from core.models.contract import Cost, Model, Run, automatic_facts
from core.models.descent_bytes import descent_bytes
from core.models.fitted import Step
from core.models.predictor import Predictor
from core.randomness import Purpose, key_for, uniforms
from core.runtime.cancellation import in_slices
from core.scores import per_class
from core.spec import Int, InvalidSettings, Real, setting
from core.views import Facts, View
from core.views.margins import margins_offer
from core.views.network import Learning, NetworkInside
from core.views.offers import Offers

SPREAD = 0.5  # Nguyen and Widrow's factor is 0.7, which fits more of the noise here.
INITIALIZATIONS = {
    "spread": "Spread",
    "matched": "Matched",
    "glorot": "Glorot",
    "he": "He",
    "small": "Too small",
    "large": "Too large",
    "zero": "All zero",
}


class MLP(Model, title="Neural network"):
    """Layers of simple units, trained by backpropagation."""

    step_name = "epoch"

    kind: Literal["mlp"] = "mlp"
    hidden: tuple[Annotated[Int, Field(ge=1, le=64)], ...] = setting(
        (8, 8),
        "Hidden layers",
        "How many units each hidden layer has.",
        length=(0, 10),
        primary=True,
        effect="capacity",
    )
    activation: Literal["relu", "leaky_relu", "tanh", "sigmoid", "linear"] = setting(
        "tanh",
        "Activation",
        "How each unit bends its sum. With none, depth adds nothing.",
        labels=ACTIVATIONS,
        effect="other",
    )
    initialization: Literal["spread", "matched", "glorot", "he", "small", "large", "zero"] = setting(
        "spread",
        "First weights",
        "How large the random first weights are. Matched is He's size for ReLUs, and Glorot's for the rest. "
        "Spread is the same, but the first layer's units start by bending at different places.",
        labels=INITIALIZATIONS,
    )
    inputs: tuple[InputChoice, ...] = setting(
        ("x1", "x2"),
        "Inputs",
        "What the first layer is given. A well-chosen input can do a hidden layer's work.",
        length=(1, len(INPUT_CHOICES)),
        labels=INPUT_CHOICES,
    )
    l2: Real | None = l2_setting(
        "Automatic is 0.0001, or 0.002 with more than two inputs, where overfitting is easier."
    )
    l1: Real = l1_setting()
    dropout: Real = setting(
        0.0,
        "Dropout",
        "The share of hidden units silenced at each update.",
        within=(0, 0.95),
        slider=(0, 0.8),
        effect="regularization",
    )
    training: Training = Training()

    @property
    def resumable(self) -> bool:
        return True

    @property
    def needs_validation(self) -> bool:
        return self.training.early_stopping

    def timeline(self, shape: Shape) -> range:
        return range(self.training.epochs + 1)

    def check(self, shape: Shape) -> None:
        self.training.check(shape)
        if not self._network(shape).widths[0]:
            raise InvalidSettings("These inputs all need x₂, and the data has only one input.", "model", "inputs")

    def cost(self, shape: Shape) -> Cost:
        network = self._network(shape)
        seconds = (self.training.epochs + 1) * self.training.epoch_seconds(network, shape.rows)
        memory, kept = descent_bytes(network, self.training, shape)
        return Cost(seconds, point_seconds(network), memory, kept=kept)

    def automatic(self, data: Data, seed: int) -> dict[str, float]:
        return {"l2": 1e-4 if data.x.shape[1] <= 2 else 2e-3} if self.l2 is None else {}

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        return self.train_from(data, run, None, ())

    def train_from(self, data: Data, run: Run, start: Floats | None, frozen: Sequence[int]) -> Iterator[Step]:
        """From these weights, or else from random ones. The `frozen` layers, counted from 1, keep theirs."""
        data = data.repeated()
        loss, network = Loss.for_task(data.classes), self._network(data.shape)
        # The user's values may be in any unit, and a network learns well only at a scale of about 1.
        unit = Scaling.of_values(data) if data.standardize and not data.classes else None
        learning = Learning(network, self.inputs, loss, unit, len(data))
        chosen, held = self.automatic(data, run.seed), sum({1 << (layer - 1) for layer in frozen})
        objective = Objective(loss.kind, chosen.get("l2", self.l2 or 0.0), self.l1, self.dropout, held)
        validation = learning.examples(data.validation) if data.validation else None
        start = _initial(network, self.initialization, run.seed) if start is None else start
        descent = Descent(network, objective, self.training, learning.examples(data), validation, start)
        for shot in descent.snapshots(run.seed, run.stops, run.checkpoint):
            history = shot.history.times(unit.deviation[0] ** 2) if unit else shot.history
            predictor = TrainedNetwork(learning, shot.weights, shot.best_epoch, chosen)
            yield Step(shot.epoch, predictor, shot.status, shot.warnings, history, shot.checkpoint)

    def _network(self, shape: Shape) -> Network:
        inputs = chosen_inputs(self.inputs, np.zeros((1, shape.inputs))).shape[1]
        widths = np.array([inputs, *self.hidden, Loss.for_task(shape.classes).outputs])
        return Network(widths, list(ACTIVATIONS).index(self.activation))


def _initial(network: Network, scheme: str, seed: int) -> Floats:
    """Uniform weights, of the size that keeps a signal's variance from layer to layer: He et al. (2015) for
    ReLUs, Glorot and Bengio (2010) for the rest. The poor choices are multiples of that. Biases start at zero."""
    he = scheme == "he" or (scheme != "glorot" and network.activation in (RELU, LEAKY_RELU))
    factor = {"small": 0.1, "large": 5.0, "zero": 0.0}.get(scheme, 1.0)
    weights = 2 * uniforms(key_for(seed, Purpose.WEIGHTS), network.size) - 1
    for layer in network.split(weights):
        fan_in, fan_out = len(layer) - 1, layer.shape[1]
        layer *= factor * np.sqrt(6 / (fan_in if he else fan_in + fan_out))
        layer[-1] = 0
    if scheme == "spread" and len(network.widths) > 2:
        _spread_out(network.split(weights)[0])
    return weights


def _spread_out(layer: Floats) -> None:
    """With biases of zero, every unit bends at the origin, and takes long to move. This spaces the bends across
    inputs of size about 1, and makes them the sharper the more of them there are (Nguyen and Widrow, 1990)."""
    inputs, units = len(layer) - 1, layer.shape[1]
    size = SPREAD * units ** (1 / inputs)
    layer[:-1] *= size / np.linalg.norm(layer[:-1], axis=0)
    layer[-1] = size * ((2 * np.arange(units) + 1) / units - 1)


@dataclass(frozen=True)
class NetworkDetails:
    widths: list[int]
    """The inputs, each hidden layer, and the outputs."""
    parameters: int
    best_epoch: int | None
    """The epoch that early stopping went back to."""
    automatic: dict[str, float]
    """The value chosen for `l2`, if that was left null."""
    kind: Literal["mlp"] = "mlp"


class TrainedNetwork(Predictor):
    def __init__(
        self, learning: Learning, weights: Floats, best_epoch: int | None, automatic: dict[str, float]
    ) -> None:
        self.learning, self.network, self.weights, self.best_epoch = learning, learning.network, weights, best_epoch
        self.loss, self.automatic = learning.loss, automatic
        self.scale = "logit" if learning.loss.classes else "value"

    def scores(self, where: Inputs) -> Floats:
        return in_slices(self._scores, points_of(where), point_seconds(self.network))

    def _scores(self, x: Floats) -> Floats:
        outputs, unit = (
            outputs_at(self.network, self.weights, chosen_inputs(self.learning.inputs, x)),
            self.learning.unit,
        )
        return per_class((unit.undo(outputs) if unit else outputs).T, self.learning.loss.classes)

    def details(self) -> NetworkDetails:
        return NetworkDetails(self.network.widths.tolist(), self.network.size, self.best_epoch, self.automatic)

    def views(self) -> list[View]:
        facts = {"Layers": " → ".join(map(str, self.network.widths)), "Weights and biases": f"{self.network.size:,}"}
        if self.best_epoch is not None:
            facts["Early stopping kept epoch"] = f"{self.best_epoch:,}"
        return [Facts(facts | automatic_facts(MLP, self.automatic))]

    def offers(self) -> Offers:
        offers, loss = NetworkInside(self.learning, self.weights).offers(), self.learning.loss
        return offers | margins_offer(self.scores, loss.kind) if loss.classes == 2 else offers

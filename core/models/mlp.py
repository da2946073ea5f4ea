"""A multilayer perceptron.

Each unit takes a weighted sum of the layer before and bends it with an activation. Gradient descent minimises

    mean loss + l2 * (sum of squared weights) + l1 * (sum of absolute weights),

with the cross-entropy loss for classes and the squared loss for values. The passes through the network are in
core/gradient/network.py.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from core.arrays import Floats
from core.data.features import INPUT_CHOICES, InputChoice, chosen_inputs
from core.data.lattice import Where, points_of
from core.data.sample import Data, Shape
from core.data.scaling import Scaling
from core.gradient.epoch import Examples, Objective
from core.gradient.losses import Loss
from core.gradient.network import ACTIVATIONS, LEAKY_RELU, RELU, Network, outputs_at
from core.gradient.training import Descent, Training, l1_setting, l2_setting, point_seconds
from core.models.contract import Advice, Cost, Model, Run
from core.models.fitted import Step
from core.models.predictor import Predictor
from core.pausing import in_slices
from core.randomness import Purpose, key_for, uniforms
from core.scores import per_class
from core.spec import Real, Refusal, Whole, setting
from core.views import Facts, View


class MLP(Model, title="Neural network"):
    """Layers of simple units, trained by backpropagation."""

    step_name = "epoch"

    kind: Literal["mlp"] = "mlp"
    hidden: tuple[Annotated[Whole, Field(ge=1, le=64)], ...] = setting(
        (8, 8), "Hidden layers", "How many units each hidden layer has.", length=(0, 10), primary=True
    )
    activation: Literal["relu", "leaky_relu", "tanh", "sigmoid", "linear"] = setting(
        "tanh", "Activation", "How each unit bends its sum. With none, depth adds nothing.", labels=ACTIVATIONS
    )
    inputs: tuple[InputChoice, ...] = setting(
        ("x1", "x2"),
        "Inputs",
        "What the first layer is given. A well-chosen input can do a hidden layer's work.",
        length=(1, len(INPUT_CHOICES)),
        labels=INPUT_CHOICES,
    )
    l2: Real = l2_setting()
    l1: Real = l1_setting()
    dropout: Real = setting(
        0.0, "Dropout", "The share of hidden units silenced at each update.", within=(0, 0.95), slider=(0, 0.8)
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
            raise Refusal("These inputs all need x₂, and the data has only one input.", "model", "inputs")

    def cost(self, shape: Shape) -> Cost:
        network = self._network(shape)
        seconds = (self.training.epochs + 1) * self.training.epoch_seconds(network, shape.rows)
        return Cost(seconds, point_seconds(network), 24 * self.training.batch(shape.rows) * network.widths.sum())

    def advice(self) -> Advice:
        return Advice("weight decay, early stopping or fewer units", "more units, more epochs or another learning rate")

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        data = data.repeated()
        loss, network = Loss.for_task(data.classes), self._network(data.shape)
        # The user's values may be in any unit, and a network learns well only at a scale of about 1.
        unit = Scaling.of(loss.targets(data.y), data.weights) if data.standardize and not data.classes else None

        def examples(split: Data) -> Examples:
            targets = loss.targets(split.y)
            x, weights = chosen_inputs(self.inputs, split.x), split.weights / split.weights.mean()
            return Examples(x, unit.points(targets) if unit else targets, weights)

        objective = Objective(loss.kind, self.l2, self.l1, self.dropout)
        validation = examples(data.validation) if data.validation else None
        descent = Descent(network, objective, self.training, examples(data), validation, _initial(network, run.seed))
        for shot in descent.snapshots(run.seed, run.stops, run.checkpoint):
            history = shot.history.times(unit.deviation[0] ** 2) if unit else shot.history
            predictor = TrainedNetwork(network, shot.weights, self.inputs, loss, unit, shot.best_epoch)
            yield Step(shot.epoch, predictor, shot.status, shot.warnings, history, shot.checkpoint)

    def _network(self, shape: Shape) -> Network:
        inputs = chosen_inputs(self.inputs, np.zeros((1, shape.inputs))).shape[1]
        widths = np.array([inputs, *self.hidden, Loss.for_task(shape.classes).outputs])
        return Network(widths, list(ACTIVATIONS).index(self.activation))


def _initial(network: Network, seed: int) -> Floats:
    """Uniform weights, of the size that keeps a signal's variance from layer to layer: He et al. (2015) for
    ReLUs, Glorot and Bengio (2010) for the rest. Biases start at zero."""
    weights = 2 * uniforms(key_for(seed, Purpose.WEIGHTS), network.size) - 1
    for layer in network.split(weights):
        fan_in, fan_out = len(layer) - 1, layer.shape[1]
        layer *= np.sqrt(6 / (fan_in if network.activation in (RELU, LEAKY_RELU) else fan_in + fan_out))
        layer[-1] = 0
    return weights


@dataclass(frozen=True)
class NetworkDetails:
    widths: list[int]
    """The inputs, each hidden layer, and the outputs."""
    parameters: int
    best_epoch: int | None
    """The epoch that early stopping went back to."""
    kind: Literal["mlp"] = "mlp"


@dataclass
class TrainedNetwork(Predictor):
    network: Network
    weights: Floats
    inputs: tuple[InputChoice, ...]
    descended: Loss
    unit: Scaling | None
    best_epoch: int | None

    def __post_init__(self) -> None:
        self.loss = self.descended
        self.scale = "logit" if self.descended.classes else "value"

    def scores(self, where: Where) -> Floats:
        return in_slices(self._scores, points_of(where), point_seconds(self.network))

    def _scores(self, x: Floats) -> Floats:
        outputs = outputs_at(self.network, self.weights, chosen_inputs(self.inputs, x))
        return per_class((self.unit.undo(outputs) if self.unit else outputs).T, self.descended.classes)

    def details(self) -> NetworkDetails:
        return NetworkDetails(self.network.widths.tolist(), self.network.size, self.best_epoch)

    def views(self) -> list[View]:
        facts = {"Layers": " → ".join(map(str, self.network.widths)), "Weights and biases": f"{self.network.size:,}"}
        if self.best_epoch is not None:
            facts["Early stopping kept epoch"] = f"{self.best_epoch:,}"
        return [Facts(facts)]

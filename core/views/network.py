"""The inside of a network: what its units compute, how gradients flow back, and how a layer moves the points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Answers, Floats, Ints
from core.data.features import INPUT_CHOICES, InputChoice, chosen_inputs
from core.data.sample import Data
from core.data.scaling import Scaling
from core.gradient.epoch import Examples
from core.gradient.losses import Loss
from core.gradient.network import ACTIVATIONS, SIGMOID, TANH, Network
from core.gradient.trace import Forward, backward_pass, forward_pass
from core.gradient.training import point_seconds
from core.runtime.cancellation import in_slices, pause, per_slice
from core.scores import LARGEST_SCORE, per_class, softmax
from core.spec import InvalidSettings
from core.views.offered import (
    Backprop,
    BackpropLayer,
    Gradients,
    NetworkDiagram,
    NetworkInput,
    NetworkLayer,
    Neuron,
    Warp,
)
from core.views.offers import Offer, Offers, Viewpoint
from core.views.projection import flattened
from core.wording import input_name

MIDDLE_SHADE = 127
EVERY_INPUT: tuple[InputChoice, ...] = tuple(INPUT_CHOICES)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Learning:
    """A network and how points are put to it: all that stays the same while its weights move."""

    network: Network
    inputs: tuple[InputChoice, ...]
    loss: Loss
    unit: Scaling | None  # of the values to predict
    rows: int

    def examples(self, data: Data) -> Examples:
        targets = self.loss.targets(data.y)
        x, weights = chosen_inputs(self.inputs, data.x), data.weights / data.weights.mean()
        return Examples(x, self.unit.points(targets) if self.unit else targets, weights)


@dataclass(frozen=True)
class NetworkInside:
    learning: Learning
    weights: Floats

    def offers(self) -> Offers:
        network = self.learning.network
        units, seconds = int(network.widths.sum()), self._point_seconds * self.learning.rows
        offers = {
            "network": Offer(self.diagram, units + len(EVERY_INPUT), seconds),
            "neuron": Offer(self.neuron, 1 + units // 8),  # A map that is not sent costs about an eighth.
            "gradients": Offer(self.gradients, 0, 2 * seconds),
            "backprop": Offer(self.backprop, 0, 1e-7 * network.size),
        }
        return offers | {"warp": Offer(self.warp, 2 + units // 8, 1e-3)} if len(network.widths) > 2 else offers

    def diagram(self, viewpoint: Viewpoint) -> NetworkDiagram:
        x, (network, chosen) = viewpoint.cells.points, (self.learning.network, self.learning.inputs)
        maps = [chosen_inputs(EVERY_INPUT, x).T, *self._of_units(lambda layer: layer.outputs, x)]
        layers, dead = [], [np.empty(0, np.int64), *self._dead(viewpoint)]
        for depth, weights in enumerate([np.empty(0), *network.split(self.weights)]):
            pause()
            values = _bounded(np.ascontiguousarray(maps[depth]))
            reach = self._reach(depth, values)
            shades = (values * (MIDDLE_SHADE / reach[:, None]) + (MIDDLE_SHADE + 0.5)).astype(np.uint8)
            layers.append(NetworkLayer(shades, reach, weights, dead[depth]))
        return NetworkDiagram(_inputs(chosen, x.shape[1]), layers, {"widths": "hidden", "inputs": "inputs"})

    def neuron(self, viewpoint: Viewpoint) -> Neuron:
        x, unit = viewpoint.cells.points, viewpoint.focus.unit
        depth = _layer(viewpoint, len(self.learning.network.widths) - 1)

        def outputs(part: Floats) -> Floats:
            return self._at(part, depth)[-1].outputs if depth else chosen_inputs(EVERY_INPUT, part)

        if unit >= (width := outputs(x[:1]).shape[1]):
            raise InvalidSettings(f"The units of layer {depth} are 0 to {width - 1}.", "focus", "unit")
        values = in_slices(lambda part: _bounded(outputs(part)[:, unit]), x, self._point_seconds)
        return Neuron(depth, unit, values, float(self._reach(depth, values[None])[0]))

    def gradients(self, viewpoint: Viewpoint) -> Gradients:
        network, train = self.learning.network, self.learning.examples(viewpoint.train.augmented())
        gradient, stride = np.zeros(network.size), per_slice(self._point_seconds)
        for first in range(0, len(train.x), stride):
            pause()
            part = Examples(*(values[first : first + stride] for values in train))
            passed = forward_pass(network, self.weights, part.x)
            _, layers = backward_pass(network, self.weights, passed, self.learning.loss.kind, part)
            for total, layer in zip(network.split(gradient), layers, strict=True):
                total += len(part.x) / len(train.x) * layer.gradient
        sizes = np.array([np.sqrt(np.mean(layer[:-1] ** 2)) for layer in network.split(_bounded(gradient))])
        dead = np.array([len(units) for units in self._dead(viewpoint)])
        return Gradients(sizes, network.widths[1:], dead, ["activation", "initialization"])

    def backprop(self, viewpoint: Viewpoint) -> Backprop:
        network, loss, train = self.learning.network, self.learning.loss, viewpoint.train
        row = int(train.rows[0]) if viewpoint.focus.row is None else viewpoint.focus.row
        if row > train.rows.max() or row not in train.rows:
            raise InvalidSettings("That is not the row of a labelled training point.", "focus", "row")
        point = train.take((train.rows == row).nonzero()[0][:1])
        example = self.learning.examples(point)
        passed = forward_pass(network, self.weights, example.x)
        mean, back = backward_pass(network, self.weights, passed, loss.kind, example)
        layers = [
            BackpropLayer(weights, on.sums[0], on.outputs[0], on.slopes[0], returning.blame[0], returning.gradient)
            for weights, on, returning in zip(network.split(self.weights), passed[1:], back, strict=True)
        ]
        return Backprop(
            row=row,
            names=[each.name for each in _inputs(self.learning.inputs, train.x.shape[1]) if each.used],
            inputs=example.x[0],
            standardized=viewpoint.scaling is not None,
            activation=list(ACTIVATIONS.values())[network.activation],
            layers=layers,
            classes=viewpoint.present,
            probability=softmax(per_class(passed[-1].outputs.T, loss.classes))[:, 0] if loss.classes else None,
            target=float(point.y[0] if loss.classes else example.targets[0, 0]),
            loss=mean,
        )

    def warp(self, viewpoint: Viewpoint) -> Warp:
        widths, x = self.learning.network.widths[:-1], viewpoint.train.x[viewpoint.drawn]
        depth, plot = _layer(viewpoint, len(widths) - 1), viewpoint.cells

        def outputs(part: Floats) -> Floats:
            return _bounded(self._at(part, depth)[-1].outputs)

        points = outputs(x)
        flatten, kept = flattened(points, x[:, [plot.across, plot.up] if plot.up >= 0 else [plot.across]])
        cells = in_slices(lambda part: flatten(outputs(part)).T, plot.points, self._point_seconds)
        return Warp(depth, widths, kept, cells, flatten(points).T, viewpoint.drawn_answers)

    @property
    def _point_seconds(self) -> float:
        """Of a pass that keeps every number."""
        return 12 * point_seconds(self.learning.network)

    def _of_units(self, read: Callable[[Forward], Answers], x: Floats) -> list[Answers]:
        """For each layer after the inputs, what is `read` from it, as (units, points)."""
        rows = in_slices(
            lambda part: np.vstack([read(layer).T for layer in self._at(part)[1:]]), x, self._point_seconds
        )
        return np.split(rows, np.cumsum(self.learning.network.widths[1:-1]))

    def _dead(self, viewpoint: Viewpoint) -> list[Ints]:
        """For each layer after the inputs, the units that have no slope at any training point."""
        sloped = self._of_units(lambda layer: layer.slopes != 0, viewpoint.train.augmented().x)
        return [np.flatnonzero(~layer.any(axis=1)) for layer in sloped]

    def _at(self, x: Floats, depth: int | None = None) -> list[Forward]:
        return forward_pass(self.learning.network, self.weights, chosen_inputs(self.learning.inputs, x), depth)

    def _reach(self, depth: int, values: Floats) -> Floats:
        """For each unit, the size of output that gets the deepest colour: its bound, or else its largest."""
        network = self.learning.network
        if 0 < depth < len(network.widths) - 1 and network.activation in (TANH, SIGMOID):
            return np.ones(len(values))
        largest = np.abs(values).max(axis=1)
        return np.where(largest > 1e-300, largest, 1.0)


def _bounded(values: Floats) -> Floats:
    """A network that has diverged can overflow."""
    return np.fmin(np.fmax(values, -LARGEST_SCORE), LARGEST_SCORE)


def _layer(viewpoint: Viewpoint, last: int) -> int:
    layer = last if viewpoint.focus.layer is None else viewpoint.focus.layer
    if layer > last:
        raise InvalidSettings(f"This view has layers 0 to {last}.", "focus", "layer")
    return layer


def _inputs(chosen: tuple[InputChoice, ...], columns: int) -> list[NetworkInput]:
    """In the order of `chosen_inputs`."""
    choices = [
        NetworkInput(name if columns > 1 else name.replace("₁", ""), choice, choice in chosen)
        for choice, name in INPUT_CHOICES.items()
        if columns > 1 or "x2" not in choice
    ]
    return choices + [NetworkInput(input_name(column, columns), None, True) for column in range(2, columns)]

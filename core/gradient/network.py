"""A fully connected network: its forward pass, and backpropagation.

All weights lie in one flat vector, which is what an update rule moves. A `Layer` looks at its own stretch of
it, and has room for what it computes on a batch. A linear model is a network with no hidden layer.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.gradient.matrices import multiply
from core.randomness import subkey, uniform
from core.runtime.compiling import inlined, jit, variable
from core.runtime.fastmath import exp, tanh

ACTIVATIONS = {"relu": "ReLU", "leaky_relu": "Leaky ReLU", "tanh": "Tanh", "sigmoid": "Sigmoid", "linear": "Linear"}
RELU, LEAKY_RELU, TANH, SIGMOID, LINEAR = range(5)
LEAK = 0.01
BLOCK = 256  # rows at a time when only predicting: they stay in the processor's cache


class Network(NamedTuple):
    widths: Ints  # the inputs, each hidden layer, the outputs
    activation: int

    @property
    def size(self) -> int:
        return sum((inputs + 1) * units for inputs, units in pairwise(self.widths.tolist()))

    def split(self, flat: Floats) -> list[Floats]:
        """Each layer's stretch of a flat vector: a row for each input, then a row of biases."""
        layers = []
        for inputs, units in pairwise(self.widths.tolist()):
            layers.append(flat[: (inputs + 1) * units].reshape(-1, units))
            flat = flat[(inputs + 1) * units :]
        return layers


class Layer(NamedTuple):
    weights: Floats  # (inputs, units)
    biases: Floats  # (units,)
    weight_gradient: Floats
    bias_gradient: Floats
    output: Floats  # (batch, units)
    slope: Floats  # (batch, units): the activation's derivative at each output
    blame: Floats  # (batch, units): the loss's derivative by each unit's weighted sum


@jit
def room_for(widths: Ints, batch: int) -> Floats:
    """For what the layers compute on a batch."""
    return np.empty(3 * batch * widths[1:].sum())


@jit
def layers_of(widths: Ints, weights: Floats, gradient: Floats, room: Floats) -> list[Layer]:
    layers = []
    start, batch = 0, len(room) // (3 * widths[1:].sum())
    for i in range(len(widths) - 1):
        shape = (widths[i], widths[i + 1])
        middle = start + shape[0] * shape[1]
        end = middle + shape[1]
        own, room = room[: 3 * batch * shape[1]].reshape(3, batch, shape[1]), room[3 * batch * shape[1] :]
        w, dw = weights[start:middle].reshape(shape), gradient[start:middle].reshape(shape)
        layers.append(Layer(w, weights[middle:end], dw, gradient[middle:end], own[0], own[1], own[2]))
        start = end
    return layers


@jit
def activate(activation: int, values: Floats, slopes: Floats) -> None:
    """Replaces each weighted sum by the unit's output, and notes the derivative there."""
    if activation == TANH:
        for i in range(len(values)):
            values[i] = tanh(values[i])
            slopes[i] = 1 - values[i] ** 2
    elif activation == SIGMOID:
        for i in range(len(values)):
            values[i] = 1 / (1 + exp(min(-values[i], 300.0)))
            slopes[i] = values[i] * (1 - values[i])
    else:
        below_zero = 0.0 if activation == RELU else LEAK if activation == LEAKY_RELU else 1.0
        for i in range(len(values)):
            slopes[i] = 1.0 if values[i] > 0 else below_zero
            values[i] *= slopes[i]


@inlined
def _drop(values: Floats, slopes: Floats, share: float, key: int) -> None:
    """Silences units at random, and scales up the rest so that their mean stays (Srivastava et al., 2014)."""
    for i in range(len(values)):
        kept = (uniform(key, i) >= share) / (1 - share)
        values[i] *= kept
        slopes[i] *= kept


@jit
def forward(layers: list[Layer], activation: int, x: Floats, dropout: float, key: int) -> Floats:
    """The scores of a batch: (rows, outputs)."""
    rows = len(x)
    for depth, layer in enumerate(layers):
        output, biases = layer.output[:rows], layer.biases
        multiply(x, layer.weights, output)
        for j in range(len(biases)):
            for i in range(rows):
                output[i, j] += biases[j]
        if depth < len(layers) - 1:
            values, slopes = output.ravel(), layer.slope.ravel()
            activate(activation, values, slopes)
            if dropout:
                _drop(values, slopes, dropout, subkey(key, depth))
        x = output
    return x


@jit
def backward(layers: list[Layer], x: Floats) -> None:
    """The chain rule, from the last layer's `blame` back to the gradient of every weight."""
    rows = len(x)
    for depth in range(len(layers) - 1, -1, -1):
        layer = layers[depth]
        blame = layer.blame[:rows]
        for j in range(blame.shape[1]):
            total = 0.0
            for i in range(rows):
                total += blame[i, j]
            layer.bias_gradient[j] = total
        if depth == 0:
            multiply(x.T, blame, layer.weight_gradient)
        else:
            before = layers[depth - 1]
            multiply(before.output[:rows].T, blame, layer.weight_gradient)
            multiply(blame, layer.weights.T, before.blame[:rows])
            passed, slopes = before.blame[:rows].ravel(), before.slope.ravel()
            for i in range(len(passed)):
                passed[i] *= slopes[i]


@jit
def outputs_at(network: Network, weights: Floats, x: Floats) -> Floats:
    """(points, outputs)."""
    layers = layers_of(network.widths, weights, weights, room_for(network.widths, max(1, min(BLOCK, len(x)))))
    outputs = np.empty((len(x), network.widths[-1]))
    for start in range(0, len(x), BLOCK):
        block = forward(layers, network.activation, x[start : start + BLOCK], 0.0, variable(0)).ravel()
        place = outputs[start:].ravel()
        for i in range(len(block)):
            place[i] = block[i]
    return outputs

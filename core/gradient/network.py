"""A fully connected network: the forward pass, backpropagation, and an epoch of gradient descent.

    forward     z = x W + b,   a = f(z)             and a is the next layer's x
    backward    delta = d loss / d z                the loss gives it for the last layer
                d loss / d W = x' delta,   d loss / d b = the sum of delta over the batch
                the layer before's delta = (delta W') * f'(its z)
    update      W -= rate * d loss / d W            or another rule from optimizers.py

All the weights lie in one flat vector, and a `Layer` is a view of its own part. The passes write into arrays that
are allocated once an epoch, at the end of this file. A linear model is a network with no hidden layer.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.gradient.losses import evaluate
from core.gradient.matrices import multiply
from core.gradient.optimizers import OptimizerState, Rule, update
from core.randomness import shuffle, subkey, uniform
from core.runtime.compiling import inlined, inner_jit, jit, variable
from core.runtime.fastmath import exp, tanh

ACTIVATIONS = {"relu": "ReLU", "leaky_relu": "Leaky ReLU", "tanh": "Tanh", "sigmoid": "Sigmoid", "linear": "Linear"}
RELU, LEAKY_RELU, TANH, SIGMOID, LINEAR, NO_ACTIVATION = range(6)
LEAK = 0.01
BLOCK = 256  # rows at a time when only predicting: they stay in the processor's cache


class Network(NamedTuple):
    widths: Ints  # the inputs, each hidden layer, the outputs
    activation: int  # of the hidden layers

    @property
    def size(self) -> int:
        return sum((inputs + 1) * units for inputs, units in pairwise(self.widths.tolist()))

    def split(self, flat: Floats) -> list[Floats]:
        """Each layer's part of a flat vector: a row for each input, then a row of biases."""
        layers = []
        for inputs, units in pairwise(self.widths.tolist()):
            layers.append(flat[: (inputs + 1) * units].reshape(-1, units))
            flat = flat[(inputs + 1) * units :]
        return layers


class Layer(NamedTuple):
    activation: int  # f; the last layer has none
    weights: Floats  # W: (inputs, units)
    biases: Floats  # b: (units,)
    weight_gradient: Floats
    bias_gradient: Floats
    output: Floats  # a: (batch, units)
    derivative: Floats  # f'(z): (batch, units)
    delta: Floats  # d loss / d z: (batch, units)


class Examples(NamedTuple):
    x: Floats  # (rows, inputs)
    targets: Floats  # (rows, outputs)
    weights: Floats  # (rows,): with a mean of 1, or in a batch a sum of 1


class Objective(NamedTuple):
    """Mean loss + l2 * (sum of squared weights) + l1 * (sum of absolute weights). The biases have no penalty."""

    loss: int
    l2: float = 0.0
    l1: float = 0.0
    dropout: float = 0.0
    frozen: int = 0  # one bit a layer, the first lowest: its weights and biases are held where they are


@inner_jit
def forward(layers: list[Layer], x: Floats, dropout: float, key: int) -> Floats:
    """The last layer's output for a batch: (rows, outputs)."""
    rows = len(x)
    for depth, layer in enumerate(layers):
        z, biases = layer.output[:rows], layer.biases
        multiply(x, layer.weights, z)  # z = x W + b
        for j in range(len(biases)):
            for i in range(rows):
                z[i, j] += biases[j]
        if layer.activation != NO_ACTIVATION:
            a, derivative = z.ravel(), layer.derivative.ravel()
            _activate(layer.activation, a, derivative)  # a = f(z), written over z
            if dropout:
                _dropout(a, derivative, dropout, subkey(key, depth))
        x = z
    return x


@inner_jit
def backward(layers: list[Layer], x: Floats) -> None:
    """The chain rule, from the last layer's delta back to the gradient of every weight."""
    rows = len(x)
    for depth in range(len(layers) - 1, -1, -1):
        layer = layers[depth]
        delta = layer.delta[:rows]
        inputs = layers[depth - 1].output[:rows] if depth else x
        multiply(inputs.T, delta, layer.weight_gradient)  # d loss / d W = x' delta
        for j in range(delta.shape[1]):  # d loss / d b = the sum of delta
            total = 0.0
            for i in range(rows):
                total += delta[i, j]
            layer.bias_gradient[j] = total
        if depth:  # the layer before's delta = (delta W') * f'(its z)
            before = layers[depth - 1]
            multiply(delta, layer.weights.T, before.delta[:rows])
            delta_before, derivative = before.delta[:rows].ravel(), before.derivative.ravel()
            for i in range(len(delta_before)):
                delta_before[i] *= derivative[i]


@inner_jit
def backpropagate(layers: list[Layer], objective: Objective, batch: Examples, key: int) -> float:
    """Leaves the objective's gradient in the layers, and returns the batch's loss."""
    scores = forward(layers, batch.x, objective.dropout, key)
    last_delta = layers[-1].delta[: len(scores)]
    loss = evaluate(objective.loss, scores, batch.targets, batch.weights, last_delta)  # fills in d loss / d scores
    backward(layers, batch.x)
    if objective.l2 or objective.l1:
        for layer in layers:
            w, gradient = layer.weights.ravel(), layer.weight_gradient.ravel()
            for i in range(len(w)):
                gradient[i] += 2 * objective.l2 * w[i] + objective.l1 * np.sign(w[i])
    if objective.frozen:  # No rule moves a weight whose gradient has always been zero.
        for depth, layer in enumerate(layers):
            if objective.frozen >> depth & 1:
                layer.weight_gradient.fill(0.0)
                layer.bias_gradient.fill(0.0)
    return loss


@jit
def train_epoch(
    network: Network, objective: Objective, rule: Rule, state: OptimizerState, rate: float, examples: Examples,
    batch_size: int, key: int, first: int, last: int,
) -> None:  # fmt: skip
    """Shuffles the examples, and updates `state` once for each batch. So that a long epoch can be cancelled, this
    takes only the shuffled rows from `first` up to `last`: all of them, or some whole batches."""
    x, targets, shares = _shuffled(examples, batch_size, key, first, last)
    gradient = np.empty_like(state.weights)
    layers = _layers(network, state.weights, gradient, batch_size)
    for start in range(0, len(x), batch_size):
        end, dropout_key = start + batch_size, subkey(key, len(examples.x) + first + start)
        backpropagate(layers, objective, Examples(x[start:end], targets[start:end], shares[start:end]), dropout_key)
        update(rule, state, gradient, rate)


@inner_jit
def _activate(activation: int, values: Floats, derivative: Floats) -> None:
    """Replaces each z by f(z), and notes f'(z)."""
    if activation == TANH:
        for i in range(len(values)):
            values[i] = tanh(values[i])
            derivative[i] = 1 - values[i] ** 2
    elif activation == SIGMOID:
        for i in range(len(values)):
            values[i] = 1 / (1 + exp(min(-values[i], 300.0)))
            derivative[i] = values[i] * (1 - values[i])
    else:
        below_zero = 0.0 if activation == RELU else LEAK if activation == LEAKY_RELU else 1.0
        for i in range(len(values)):
            derivative[i] = 1.0 if values[i] > 0 else below_zero
            values[i] *= derivative[i]


@inlined
def _dropout(a: Floats, derivative: Floats, share: float, key: int) -> None:
    """Sets units to zero at random, and scales up the rest so that their mean stays (Srivastava et al., 2014)."""
    for i in range(len(a)):
        mask = (uniform(key, i) >= share) / (1 - share)
        a[i] *= mask
        derivative[i] *= mask


# The algorithm ends here. The rest prepares its arrays, and runs the same passes for predicting and for display.


@inner_jit
def _shuffled(examples: Examples, batch_size: int, key: int, first: int, last: int) -> Examples:
    """Rows `first` up to `last` of an epoch's random order, each weighted as a share of its batch."""
    order, count = np.empty(len(examples.x), np.int64), last - first
    shuffle(key, order)
    x, targets = np.empty((count, examples.x.shape[1])), np.empty((count, examples.targets.shape[1]))
    shares = np.empty(count)
    for i, row in enumerate(order[first:last]):
        for j in range(x.shape[1]):
            x[i, j] = examples.x[row, j]
        for k in range(targets.shape[1]):
            targets[i, k] = examples.targets[row, k]
        shares[i] = examples.weights[row] / min(batch_size, count - i // batch_size * batch_size)
    return Examples(x, targets, shares)


@inner_jit
def _layers(network: Network, weights: Floats, gradient: Floats, rows: int) -> list[Layer]:
    """Views of the weights and their gradient, and of a new workspace for a batch of so many rows."""
    widths, layers, start = network.widths, [], 0
    workspace = np.empty(3 * rows * widths[1:].sum())
    for depth in range(len(widths) - 1):
        inputs, units = widths[depth], widths[depth + 1]
        middle, end = start + inputs * units, start + (inputs + 1) * units
        own, workspace = workspace[: 3 * rows * units].reshape(3, rows, units), workspace[3 * rows * units :]
        layer = Layer(
            activation=network.activation if depth < len(widths) - 2 else NO_ACTIVATION,
            weights=weights[start:middle].reshape(inputs, units),
            biases=weights[middle:end],
            weight_gradient=gradient[start:middle].reshape(inputs, units),
            bias_gradient=gradient[middle:end],
            output=own[0],
            derivative=own[1],
            delta=own[2],
        )
        layers.append(layer)
        start = end
    return layers


@jit
def outputs_at(network: Network, weights: Floats, x: Floats) -> Floats:
    """(points, outputs)."""
    layers = _layers(network, weights, weights, max(1, min(BLOCK, len(x))))
    outputs = np.empty((len(x), network.widths[-1]))
    for start in range(0, len(x), BLOCK):
        block = forward(layers, x[start : start + BLOCK], 0.0, variable(0)).ravel()
        place = outputs[start:].ravel()
        for i in range(len(block)):
            place[i] = block[i]
    return outputs


@jit
def mean_loss(network: Network, weights: Floats, loss: int, examples: Examples) -> float:
    """Without penalties or dropout."""
    scores = outputs_at(network, weights, examples.x)
    return evaluate(loss, scores, examples.targets, examples.weights, np.empty_like(scores)) / len(scores)


@jit
def layers_at(network: Network, weights: Floats, x: Floats, depth: int) -> list[Layer]:
    """The first `depth` layers after a forward pass. Only their outputs and derivatives are filled in."""
    layers = _layers(network, weights, weights, len(x))[:depth]
    forward(layers, x, 0.0, variable(0))
    return layers


@jit
def loss_and_gradient(
    network: Network, weights: Floats, objective: Objective, batch: Examples
) -> tuple[float, Floats, list[Layer]]:
    """On one batch; also the layers, with all that both passes left in them."""
    gradient = np.empty_like(weights)
    layers = _layers(network, weights, gradient, len(batch.x))
    return backpropagate(layers, objective, batch, variable(0)), gradient, layers

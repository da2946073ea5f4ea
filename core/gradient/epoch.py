"""One pass of minibatch gradient descent over the training points, on

mean loss + l2 * (sum of squared weights) + l1 * (sum of absolute weights), biases left free.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.gradient.losses import evaluate
from core.gradient.network import Layer, Network, backward, forward, layers_of, outputs_at, room_for
from core.gradient.optimizers import Rule, update
from core.randomness import shuffle, subkey
from core.runtime.borrowing import borrowed
from core.runtime.compiling import jit


class Objective(NamedTuple):
    loss: int
    l2: float
    l1: float
    dropout: float
    frozen: int = 0  # one bit a layer, the first lowest: its weights and biases are held where they are


class Examples(NamedTuple):
    x: Floats  # (rows, inputs)
    targets: Floats  # (rows, outputs)
    weights: Floats  # (rows,), with a mean of 1


@jit
def backpropagate(layers: list[Layer], activation: int, objective: Objective, batch: Examples, key: int) -> None:
    """Leaves the objective's gradient in the layers. Here the batch's weights sum to 1."""
    scores = forward(layers, activation, batch.x, objective.dropout, key)
    evaluate(objective.loss, scores, batch.targets, batch.weights, layers[-1].blame[: len(scores)])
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


@jit
def _descend(
    network: Network, objective: Objective, rule: Rule, shuffled: Examples, state: Floats, gradient: Floats,
    room: Floats, batch_size: int, rate: float, updates: int, key: int, position: int,
) -> None:  # fmt: skip
    """One update for each batch in turn."""
    (x, targets, shares), moving, slope, room = borrowed((shuffled, state, gradient, room))
    layers = layers_of(network.widths, moving[0], slope, room)
    for start in range(0, len(x), batch_size):
        end = start + batch_size
        batch = Examples(x[start:end], targets[start:end], shares[start:end])
        backpropagate(layers, network.activation, objective, batch, subkey(key, position + start))
        updates += 1
        update(rule, moving[0], slope, moving[1], moving[2], rate, updates)


@jit
def run_epoch(
    network: Network, objective: Objective, rule: Rule, examples: Examples, state: Floats, batch_size: int,
    rate: float, updates: int, key: int, first: int, last: int,
) -> None:  # fmt: skip
    """Moves `state`: its rows are the weights and the rule's velocity and squares. `updates` were made before the
    epoch. It takes the shuffled rows from `first` up to `last`: all of them, or some whole batches."""
    rows, count = len(examples.x), last - first
    order = np.empty(rows, np.int64)
    shuffle(key, order)
    x, targets = np.empty((count, examples.x.shape[1])), np.empty((count, examples.targets.shape[1]))
    shares = np.empty(count)
    for i, row in enumerate(order[first:last]):
        for j in range(x.shape[1]):
            x[i, j] = examples.x[row, j]
        for k in range(targets.shape[1]):
            targets[i, k] = examples.targets[row, k]
        shares[i] = examples.weights[row] / min(batch_size, count - i // batch_size * batch_size)

    shuffled, gradient = Examples(x, targets, shares), np.empty(state.shape[1])
    room, updates = room_for(network.widths, batch_size), updates + first // batch_size
    _descend(network, objective, rule, shuffled, state, gradient, room, batch_size, rate, updates, key, rows + first)


@jit
def mean_loss(network: Network, weights: Floats, loss: int, examples: Examples) -> float:
    """Without penalties or dropout."""
    scores = outputs_at(network, weights, examples.x)
    return evaluate(loss, scores, examples.targets, examples.weights, np.empty_like(scores)) / len(scores)

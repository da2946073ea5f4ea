"""Backpropagation with every intermediate number kept, for looking at. Training uses the quicker network.py."""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.gradient.epoch import Examples
from core.gradient.losses import evaluate
from core.gradient.network import LINEAR, Network, activate


class Forward(NamedTuple):
    """One layer on the way forward. Each array is (points, units)."""

    sums: Floats  # of the layer before, weighted, plus the bias
    outputs: Floats
    slopes: Floats  # the derivative of each output by its sum


class Backward(NamedTuple):
    """One layer on the way back."""

    blame: Floats  # (points, units): the derivative of the loss by each sum
    gradient: Floats  # (inputs + 1, units): by each weight, then by each bias


def forward_pass(network: Network, weights: Floats, x: Floats, until: int | None = None) -> list[Forward]:
    """The inputs, each hidden layer and the outputs, or only up to one of them. Only hidden layers are bent."""
    passed = [Forward(x, x, np.ones_like(x))]
    for depth, layer in enumerate(network.split(weights)[:until], 1):
        sums = passed[-1].outputs @ layer[:-1] + layer[-1]
        outputs, slopes = sums.copy(), np.empty_like(sums)
        activate(network.activation if depth < len(network.widths) - 1 else LINEAR, outputs.ravel(), slopes.ravel())
        passed.append(Forward(sums, outputs, slopes))
    return passed


def backward_pass(
    network: Network, weights: Floats, passed: list[Forward], loss: int, examples: Examples
) -> tuple[float, list[Backward]]:
    """The mean loss, and the chain rule applied to it, for each layer after the inputs."""
    blame = np.empty_like(passed[-1].outputs)
    mean = evaluate(loss, passed[-1].outputs, examples.targets, examples.weights / len(blame), blame)
    layers = []
    for layer, before in zip(network.split(weights)[::-1], passed[-2::-1], strict=True):
        layers.append(Backward(blame, np.vstack([before.outputs.T @ blame, blame.sum(axis=0)])))
        blame = (blame @ layer[:-1].T) * before.slopes
    return mean, layers[::-1]

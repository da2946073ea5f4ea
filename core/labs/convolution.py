"""A small convolutional network: its forward pass, and backpropagation.

    image -> convolution -> ReLU -> 2 x 2 maximum -> convolution -> ReLU -> maximum of each map -> dense

A *filter* is a small patch of weights that is laid over every place in turn; its sums there make a *feature map*.
So a pattern is learned once for all places, and the last maximum keeps whether it was found, not where.
Maps are (images, rows, columns, channels).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.checks import check_floats, check_int
from core.gradient.losses import SOFTMAX, evaluate
from core.runtime.compiling import inlined, jit

WIDTH = 5  # of a filter


@inlined
def _gather(maps: Floats, patches: Floats) -> None:
    """One row of `patches` for each place: the WIDTH x WIDTH x channels numbers under a filter there."""
    rows, columns, channels = maps.shape
    flat, run, place = maps.ravel(), WIDTH * channels, 0
    for row in range(rows - WIDTH + 1):
        for column in range(columns - WIDTH + 1):
            for down in range(WIDTH):
                start = ((row + down) * columns + column) * channels
                for i in range(run):  # Unsigned indices cannot count from the end, which spares a check of each.
                    patches[place, np.uint64(down * run + i)] = flat[np.uint64(start + i)]
            place += 1


@jit
def convolve(maps: Floats, layer: Floats) -> Floats:
    """The weighted sums at each place where a filter fits. `layer` has a column for each filter, its bias last."""
    images, rows, columns = len(maps), maps.shape[1] - WIDTH + 1, maps.shape[2] - WIDTH + 1
    sums, patches = np.empty((images, rows * columns, layer.shape[1])), np.ones((rows * columns, len(layer)))
    for n in range(images):
        _gather(maps[n], patches)
        np.dot(patches, layer, sums[n])
    return sums.reshape(images, rows, columns, layer.shape[1])


@jit
def convolve_back(maps: Floats, layer: Floats, delta: Floats, gradient: Floats) -> Floats:
    """From delta, the loss's derivative by each sum, adds its derivative by each weight to `gradient`, and returns
    that by `maps`. A weight was used at every place, so it collects from all; after pooling, most deltas are zero."""
    delta_before = np.zeros_like(maps)
    for n, row, column, f in np.ndindex(delta.shape):
        own_delta = delta[n, row, column, f]
        if own_delta == 0:
            continue
        weight = 0
        for down in range(row, row + WIDTH):
            for across in range(column, column + WIDTH):
                for channel in range(maps.shape[3]):
                    gradient[weight, f] += own_delta * maps[n, down, across, channel]
                    delta_before[n, down, across, channel] += own_delta * layer[weight, f]
                    weight += 1
        gradient[weight, f] += own_delta
    return delta_before


@jit
def pool(sums: Floats, size: int) -> Floats:
    """ReLU, then the largest of each `size` x `size` block: together, the largest of the block and zero."""
    images, rows, columns, channels = sums.shape
    pooled = np.zeros((images, rows // size, columns // size, channels))
    for n in range(images):
        for row in range(rows):
            for column in range(columns):
                i, j = row // size, column // size
                for channel in range(channels):
                    pooled[n, i, j, channel] = max(pooled[n, i, j, channel], sums[n, row, column, channel])
    return pooled


@jit
def pool_back(sums: Floats, pooled: Floats, delta: Floats) -> Floats:
    """A block's delta goes to the first of its sums that was the largest, unless ReLU had silenced them all."""
    delta_before, size = np.zeros_like(sums), sums.shape[1] // pooled.shape[1]
    for n, i, j, channel in np.ndindex(pooled.shape):
        if pooled[n, i, j, channel] > 0 and delta[n, i, j, channel] != 0:
            for place in range(size * size):
                row, column = i * size + place // size, j * size + place % size
                if sums[n, row, column, channel] == pooled[n, i, j, channel]:
                    delta_before[n, row, column, channel] = delta[n, i, j, channel]
                    break
    return delta_before


class Activations(NamedTuple):
    """All that the forward pass computes, in order."""

    padded: Floats  # the images in a blank margin, so that a filter can be centred on every pixel
    first: Floats  # sums, before ReLU
    pooled: Floats
    second: Floats
    found: Floats  # (images, 1, 1, channels)
    scores: Floats  # (images, classes)


@dataclass(frozen=True)
class ConvNet:
    filters: int  # in the first layer; the second has twice as many
    classes: int

    def __post_init__(self) -> None:
        check_int("filters", self.filters, 1)
        check_int("classes", self.classes, 2)

    @property
    def shapes(self) -> list[tuple[int, int]]:
        """Of each layer's weights: a row for each input, then a row of biases."""
        first, second = self.filters, 2 * self.filters
        return [(WIDTH**2 + 1, first), (WIDTH**2 * first + 1, second), (second + 1, self.classes)]

    @property
    def size(self) -> int:
        return sum(rows * columns for rows, columns in self.shapes)

    def split(self, flat: Floats) -> list[Floats]:
        parts = np.split(flat, np.cumsum([rows * columns for rows, columns in self.shapes[:-1]]))
        return [part.reshape(shape) for part, shape in zip(parts, self.shapes, strict=True)]

    def forward(self, weights: Floats, images: Floats) -> Activations:
        """`images` is (images, side, side), with an even side of at least 10."""
        images = check_floats("images", images, ("images", "side", "side"))
        if images.shape[1] != images.shape[2] or images.shape[1] % 2 or images.shape[1] < 2 * WIDTH:
            raise ValueError(
                f"Images must be square, with an even side of {2 * WIDTH} or more, not {images.shape[1:]}."
            )
        one, two, dense = self.split(check_floats("weights", weights, (self.size,)))
        side, margin = images.shape[1] + WIDTH - 1, WIDTH // 2
        padded = np.zeros((len(images), side, side, 1))
        padded[:, margin:-margin, margin:-margin, 0] = images
        first = convolve(padded, one)
        pooled = pool(first, 2)
        second = convolve(pooled, two)
        found = pool(second, second.shape[1])
        return Activations(padded, first, pooled, second, found, found[:, 0, 0] @ dense[:-1] + dense[-1])

    def gradient(self, weights: Floats, images: Floats, targets: Floats) -> tuple[float, Floats]:
        """The mean cross-entropy, and its gradient."""
        weights = check_floats("weights", weights, (self.size,))
        targets = check_floats("targets", targets, (len(images), self.classes))
        passed, gradient = self.forward(weights, images), np.zeros_like(weights)
        one, two, dense = self.split(weights)
        gradient_one, gradient_two, gradient_dense = self.split(gradient)
        delta = np.empty_like(passed.scores)
        loss = evaluate(SOFTMAX, passed.scores, targets, np.full(len(images), 1 / len(images)), delta)
        gradient_dense[:-1], gradient_dense[-1] = passed.found[:, 0, 0].T @ delta, delta.sum(axis=0)
        delta = (delta @ dense[:-1].T).reshape(passed.found.shape)
        delta = convolve_back(passed.pooled, two, pool_back(passed.second, passed.found, delta), gradient_two)
        convolve_back(passed.padded, one, pool_back(passed.first, passed.pooled, delta), gradient_one)
        return loss, gradient

"""A convolutional network and a fully connected one with as many weights, trained alike on the same batches."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.checks import check_floats
from core.gradient.losses import SOFTMAX, Loss
from core.gradient.network import RELU, Examples, Network, Objective, outputs_at, train_epoch
from core.gradient.optimizers import Optimizer, OptimizerState, half_life_setting, rate_setting, update
from core.labs.convolution import ConvNet
from core.labs.shapes import CLASSES, SIDE, Images, check_pixels
from core.randomness import Purpose, key_for, permutation, uniforms
from core.runtime.cancellation import pause
from core.spec import Int, Real, setting

LOSS = Loss(SOFTMAX, len(CLASSES))
BLOCK = 16  # images at a time when only predicting: their maps stay in the processor's cache
FAINT = 0.3  # the first filters start so much fainter, for what they learn to stand out from the noise
LARGEST_WEIGHT = 1e6  # beyond this, training has blown up


class ImageTraining(Optimizer, title="Training"):
    learning_rate: Real = rate_setting(0.01)
    half_life: Int = half_life_setting("updates")
    updates: Int = setting(
        500,
        "Updates",
        "How many batches each network learns from.",
        within=(0, 100_000),
        slider=(10, 3000),
        log=True,
        primary=True,
    )
    batch_size: Int = setting(
        16, "Batch size", "How many images each update looks at.", within=(1, 256), slider=(1, 64), log=True
    )


class Snapshot(NamedTuple):
    """Both networks' weights after some updates."""

    updates: int
    cnn: Floats
    mlp: Floats
    diverged: bool = False


@dataclass(frozen=True)
class ImageNetworks:
    cnn: ConvNet
    mlp: Network

    @classmethod
    def of(cls, filters: int) -> "ImageNetworks":
        """The MLP gets the fewest hidden units that give it no fewer weights."""
        cnn, classes = ConvNet(filters, len(CLASSES)), len(CLASSES)
        units = math.ceil((cnn.size - classes) / (SIDE**2 + 1 + classes))
        return cls(cnn, Network(np.array([SIDE**2, units, classes]), RELU))

    @property
    def seconds(self) -> float:
        """To classify one image. Learning from one takes about twice that."""
        return 2e-5 + 1.2e-8 * self.cnn.size

    def untrained(self, seed: int) -> Snapshot:
        cnn = _first_weights(self.cnn, seed)
        self.cnn.split(cnn)[0] *= FAINT
        return Snapshot(0, cnn, _first_weights(self.mlp, seed))

    def scores(self, snapshot: Snapshot, pixels: Floats) -> tuple[Floats, Floats]:
        """The CNN's and the MLP's: (images, classes)."""
        pixels, blocks = check_pixels(pixels), []
        weights = check_floats("mlp", snapshot.mlp, (self.mlp.size,))
        for start in range(0, len(pixels), BLOCK):
            pause()
            blocks.append(self.cnn.forward(snapshot.cnn, pixels[start : start + BLOCK]).scores)
        return np.concatenate(blocks), outputs_at(self.mlp, weights, pixels.reshape(len(pixels), -1))

    def accuracies(self, snapshot: Snapshot, images: Images) -> list[float]:
        return [
            float(np.mean(scores.argmax(axis=1) == images.labels)) for scores in self.scores(snapshot, images.pixels)
        ]

    def train(
        self, images: Images, training: ImageTraining, seed: int, stops: Sequence[int] = ()
    ) -> Iterator[Snapshot]:
        """Yields at each of `stops` on the way, and at the end: the last sound weights, if training blows up."""
        first = self.untrained(seed)
        cnn, mlp = OptimizerState.at(first.cnn), OptimizerState.at(first.mlp)
        rule, targets = training.rule, LOSS.targets(images.labels)
        rates = training.learning_rate * training.factors(training.updates)
        batches = _batches(len(targets), training.batch_size, seed)
        for done, (rate, rows) in enumerate(zip(rates.tolist(), batches, strict=False)):
            pause()
            before = Snapshot(done, cnn.weights.copy(), mlp.weights.copy())
            _, gradient = self.cnn.gradient(cnn.weights, images.pixels[rows], targets[rows])
            update(rule, cnn, gradient, rate)
            batch = Examples(images.pixels[rows].reshape(len(rows), -1), targets[rows], np.ones(len(rows)))
            train_epoch(self.mlp, Objective(SOFTMAX), rule, mlp, rate, batch, len(rows), 0, 0, len(rows))
            if not all(np.abs(state.weights).max() < LARGEST_WEIGHT for state in (cnn, mlp)):
                yield before._replace(diverged=True)
                return
            if done in stops:
                yield before
        yield Snapshot(training.updates, cnn.weights, mlp.weights)


def _first_weights(network: ConvNet | Network, seed: int) -> Floats:
    """Weights have a variance of 2 / inputs (He et al., 2015); biases are zero."""
    weights = 2 * uniforms(key_for(seed, Purpose.WEIGHTS), network.size) - 1
    for layer in network.split(weights):
        layer[:-1] *= math.sqrt(6 / (len(layer) - 1))
        layer[-1] = 0
    return weights


def _batches(count: int, size: int, seed: int) -> Iterator[Ints]:
    """For ever, shuffled anew for each pass."""
    for epoch in itertools.count():
        order = permutation(key_for(seed, Purpose.SHUFFLE, epoch), count)
        yield from np.split(order, range(size, count, size))

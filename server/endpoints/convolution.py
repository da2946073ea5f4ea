"""POST /api/convolution: a convolutional network and an MLP of the same size learn to name shapes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from core.labs.image_networks import ImageNetworks, ImageTraining
from core.labs.shapes import CLASSES, FARTHEST, Shapes
from core.models.contract import spread
from core.randomness import Purpose, key_for
from core.spec import Coordinate, Int, Spec, seed_setting, setting
from server.api.answers import Answer, Array
from server.api.encoding import Encoding, encoded
from server.api.requests import frames_setting
from server.endpoints.endpoint import Endpoint
from server.limits import check_work

HELD_OUT = 500
AT_EACH_SHIFT = 200
SAMPLES = 12
DECIMALS = 9  # of a weight that is rounded, which saves two fifths of its bytes
DIVERGED = (
    "Training diverged: the steps overshoot, so the weights blew up. These are the last sound ones. "
    "Try a smaller learning rate."
)

Numbers = Annotated[list[Coordinate], Field(max_length=20_000, fail_fast=True)]


def filters_setting() -> Any:
    description = "How many filters the first layer has. The second has twice as many, and the MLP grows to match."
    return setting(8, "Filters", description, within=(1, 16), slider=(1, 8), primary=True)


class ImageCheckpoint(Spec):
    """Layer by layer: the weights, one row an input and one column a unit or filter, then the biases."""

    cnn: Numbers = Field(description="A filter's inputs run by row, then column, then channel.")
    mlp: Numbers


class ConvolutionRequest(Spec):
    shapes: Shapes = Shapes()
    filters: Int = filters_setting()
    training: ImageTraining = ImageTraining()
    seed: Int = seed_setting("Fixes the images, the first weights and the batches.")
    frames: Int = frames_setting(24, most=200)
    encoding: Encoding = Field(
        "list", description="Of `samples`. With `packed`, a running frame's weights also have only nine decimals."
    )


@dataclass(frozen=True)
class Standing(Answer):
    weights: int
    """How many it has, biases included."""
    accuracy: float
    """On 500 held-out images, drawn like the training images."""
    by_shift: list[float]
    """The accuracy on 200 held-out images shifted by exactly 0, 1 ... 4 pixels on the axis of the larger shift."""


@dataclass(frozen=True)
class ConvolutionFrame(Answer):
    status: Literal["running", "done", "diverged"]
    warnings: list[str]
    step: int
    """Updates so far."""
    classes: tuple[str, ...]
    cnn: Standing
    mlp: Standing
    samples: Array
    """The first few training images, top row first."""
    checkpoint: ImageCheckpoint
    """Post it to /api/feature-maps to look inside."""


def frames(request: ConvolutionRequest, streaming: bool) -> Iterator[ConvolutionFrame]:
    shapes, training, seed, networks = request.shapes, request.training, request.seed, ImageNetworks.of(request.filters)
    stops = spread(range(training.updates + 1), request.frames if streaming else 1)
    scored = len(stops) * (HELD_OUT + (FARTHEST + 1) * AT_EACH_SHIFT)
    seconds = (training.updates * (4 + 2 * training.batch_size) + scored) * networks.seconds
    check_work(seconds, 0, "Use fewer updates, a smaller batch or fewer filters.", "training", "updates")

    train = shapes.draw(shapes.n, key_for(seed, Purpose.TRAIN))
    held_out = [shapes.draw(HELD_OUT, key_for(seed, Purpose.TEST))]
    # The same shapes at every shift, so that nothing else differs.
    held_out += [shapes.draw(AT_EACH_SHIFT, key_for(seed, Purpose.TEST, 1), shift) for shift in range(FARTHEST + 1)]
    for snapshot in networks.train(train, training, seed, stops):
        cnn, mlp = np.transpose([networks.accuracies(snapshot, images) for images in held_out]).tolist()
        weights = [snapshot.cnn, snapshot.mlp]
        if request.encoding == "packed" and snapshot.updates < training.updates and not snapshot.diverged:
            weights = [part.round(DECIMALS) for part in weights]
        yield ConvolutionFrame(
            status="diverged" if snapshot.diverged else "done" if snapshot.updates == training.updates else "running",
            warnings=[DIVERGED] if snapshot.diverged else [],
            step=snapshot.updates,
            classes=CLASSES,
            cnn=Standing(networks.cnn.size, cnn[0], cnn[1:]),
            mlp=Standing(networks.mlp.size, mlp[0], mlp[1:]),
            samples=encoded(train.pixels[:SAMPLES], request.encoding),
            checkpoint=ImageCheckpoint(cnn=weights[0].tolist(), mlp=weights[1].tolist()),
        )


ENDPOINT = Endpoint(
    "convolution",
    "Train a convolutional network and an MLP on images of shapes",
    ConvolutionRequest,
    ConvolutionFrame,
    frames,
    {"One filter, briefly": {"shapes": {"n": 40}, "filters": 1, "training": {"updates": 5}, "frames": 1}},
    lab=True,
)

"""POST /api/feature-maps: one picture's way through the convolutional network, and what the MLP makes of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from pydantic import Field
from scipy.special import softmax

from core.arrays import Floats, Vector
from core.labs.convolution import WIDTH
from core.labs.image_networks import ImageNetworks, Snapshot
from core.labs.shapes import CLASSES, Picture
from core.spec import Int, InvalidSettings, Spec
from server.api.answers import Answer, Array
from server.api.encoding import Encoding, encoded
from server.endpoints.convolution import ImageCheckpoint, filters_setting
from server.endpoints.endpoint import Endpoint

NO_SHAPE = "The image is blank or a single dot, so there is no shape to classify."


class FeatureMapsRequest(Spec):
    picture: Picture = Picture()
    filters: Int = filters_setting()
    checkpoint: ImageCheckpoint | None = Field(
        None, description="From an answer of /api/convolution. Without one, the networks are untrained."
    )
    encoding: Encoding = Field("list", description="Of images and maps: nested lists, Plotly typed arrays or packed.")


@dataclass(frozen=True)
class FeatureMaps(Answer):
    """Maps are indexed [filter][row][column], top row first."""

    image: Array
    """What both networks are given."""
    truth: str | None
    """The class of an example; null for a drawing."""
    filters: Array
    """The first layer's weights."""
    first: Array
    """The first layer's maps, after ReLU."""
    pooled: Array
    second: Array
    """The second layer's maps, after ReLU."""
    found: Vector
    """The largest value in each of those: all that the dense layer sees."""
    classes: tuple[str, ...]
    cnn: Vector
    """The probability of each class."""
    mlp: Vector
    status: Literal["done"] = "done"
    warnings: list[str] = field(default_factory=list)
    """Has one if the image holds no shape, so that the probabilities mean nothing."""


def _snapshot(networks: ImageNetworks, checkpoint: ImageCheckpoint | None) -> Snapshot:
    if not checkpoint:
        return networks.untrained(0)
    for name, numbers, size in (("cnn", checkpoint.cnn, networks.cnn.size), ("mlp", checkpoint.mlp, networks.mlp.size)):
        if len(numbers) != size:
            message = f"The checkpoint has {len(numbers):,} numbers here, but with these `filters` it needs {size:,}."
            raise InvalidSettings(message, "checkpoint", name)
    return Snapshot(0, np.array(checkpoint.cnn), np.array(checkpoint.mlp))


def frames(request: FeatureMapsRequest, streaming: bool) -> Iterator[FeatureMaps]:
    def by_filter(maps: Floats) -> Array:
        return encoded(maps.transpose(2, 0, 1), request.encoding)

    networks, (pixels, truth) = ImageNetworks.of(request.filters), request.picture.inked()
    snapshot = _snapshot(networks, request.checkpoint)
    seen, (cnn, mlp) = networks.cnn.forward(snapshot.cnn, pixels), networks.scores(snapshot, pixels)
    yield FeatureMaps(
        image=encoded(pixels[0], request.encoding),
        truth=truth,
        filters=by_filter(networks.cnn.split(snapshot.cnn)[0][:-1].reshape(WIDTH, WIDTH, -1)),
        first=by_filter(np.maximum(seen.first[0], 0)),
        pooled=by_filter(seen.pooled[0]),
        second=by_filter(np.maximum(seen.second[0], 0)),
        found=seen.found.ravel(),
        classes=CLASSES,
        cnn=softmax(cnn[0]),
        mlp=softmax(mlp[0]),
        warnings=[NO_SHAPE] if request.picture.is_dot or not pixels.any() else [],
    )


ENDPOINT = Endpoint(
    "feature-maps",
    "Show a picture to the image networks",
    FeatureMapsRequest,
    FeatureMaps,
    frames,
    {"A drawn cross": {"filters": 1, "picture": {"drawing": [[[-4, 0], [4, 0]], [[0, -4], [0, 4]]]}}},
    streams=False,
    lab=True,
    interactive=True,
)

"""Datasets. `AnyDataset` is the only list of them."""

from typing import Annotated

from pydantic import Field

from core.data.classification import (
    Blobs,
    Checkerboard,
    Circles,
    Gaussians,
    Imbalanced,
    Moons,
    RandomMixture,
    Spirals,
    Xor,
)
from core.data.points import Points
from core.data.regression import Bumpy, Line, Outliers, Ripple, Saddle, Sine, Step

AnyDataset = Annotated[
    Moons
    | Circles
    | Xor
    | Spirals
    | Gaussians
    | Checkerboard
    | Blobs
    | Imbalanced
    | RandomMixture
    | Sine
    | Line
    | Step
    | Bumpy
    | Outliers
    | Saddle
    | Ripple
    | Points,
    Field(discriminator="kind"),
]

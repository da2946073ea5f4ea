"""Small datasets that many tests share."""

import numpy as np

from core.data import Blobs, Moons, Saddle, Sine

TWO_CLASSES = Moons(n=150).splits().train
FOUR_CLASSES = Blobs(n=160, classes=4, noise=0.7).splits().train
CURVE = Sine(n=80).splits().train
SURFACE = Saddle(n=120).splits().train


def elsewhere(data, count=300):
    """Points spread over the same area."""
    return np.random.default_rng(0).uniform(data.x.min(0), data.x.max(0), (count, data.x.shape[1]))

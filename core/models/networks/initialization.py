"""A network's first weights."""

import numpy as np

from core.arrays import Floats
from core.gradient.network import LEAKY_RELU, RELU, Network
from core.randomness import Purpose, key_for, uniforms

SPREAD = 0.5  # Nguyen and Widrow's factor is 0.7, which fits more of the noise here.
INITIALIZATIONS = {
    "spread": "Spread",
    "matched": "Matched",
    "glorot": "Glorot",
    "he": "He",
    "small": "Too small",
    "large": "Too large",
    "zero": "All zero",
}


def initial_weights(network: Network, scheme: str, seed: int) -> Floats:
    """Uniform weights, of the size that keeps a signal's variance from layer to layer: He et al. (2015) for
    ReLUs, Glorot and Bengio (2010) for the rest. The poor choices are multiples of that. Biases start at zero."""
    he = scheme == "he" or (scheme != "glorot" and network.activation in (RELU, LEAKY_RELU))
    factor = {"small": 0.1, "large": 5.0, "zero": 0.0}.get(scheme, 1.0)
    weights = 2 * uniforms(key_for(seed, Purpose.WEIGHTS), network.size) - 1
    for layer in network.split(weights):
        fan_in, fan_out = len(layer) - 1, layer.shape[1]
        layer *= factor * np.sqrt(6 / (fan_in if he else fan_in + fan_out))
        layer[-1] = 0
    if scheme == "spread" and len(network.widths) > 2:
        _spread_out(network.split(weights)[0])
    return weights


def _spread_out(layer: Floats) -> None:
    """With biases of zero, every unit bends at the origin, and takes long to move. This spaces the bends across
    inputs of size about 1, and makes them the sharper the more of them there are (Nguyen and Widrow, 1990)."""
    inputs, units = len(layer) - 1, layer.shape[1]
    size = SPREAD * units ** (1 / inputs)
    layer[:-1] *= size / np.linalg.norm(layer[:-1], axis=0)
    layer[-1] = size * ((2 * np.arange(units) + 1) / units - 1)

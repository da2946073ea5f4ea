"""The memory that training by gradient needs, for a network and for a linear model alike."""

from core.data.sample import Shape
from core.gradient.network import BLOCK, Network
from core.gradient.training import Training


def descent_bytes(network: Network, training: Training, shape: Shape) -> tuple[float, float]:
    """The most at once, and what the fitted model keeps: its weights, the best ones, the optimizer's two averages,
    and the losses of every epoch."""
    kept = 32 * network.size + 48 * training.epochs + 20_000
    activations = 24 * max(training.batch(shape.rows), BLOCK) * int(network.widths.sum())
    return kept + 96 * network.size + activations + 32 * shape.rows * shape.outputs, kept

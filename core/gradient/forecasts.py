"""The time and memory that training by gradient needs, for a network and for a linear model alike."""

from core.data.sample import Shape
from core.gradient.network import BLOCK, Network
from core.gradient.training import Training


def point_seconds(network: Network) -> float:
    """To predict at one point."""
    return 1e-8 + 3e-9 * int(network.widths[1:].sum()) + 8e-11 * network.size


def epoch_seconds(network: Network, training: Training, rows: int) -> float:
    each_update = 3e-7 * len(network.widths) + 2e-9 * network.size
    return 5e-6 + rows * (5 * point_seconds(network) + each_update / training.batch(rows))


def descent_cost(network: Network, training: Training, shape: Shape) -> tuple[float, float, float]:
    """Seconds, the most bytes at once, and the bytes that the fitted model keeps: its weights, the best ones, the
    optimizer's mu and nu, and the losses of every epoch."""
    seconds = (training.epochs + 1) * epoch_seconds(network, training, shape.rows)
    kept = 32 * network.size + 48 * training.epochs + 20_000
    workspace = 24 * max(training.batch(shape.rows), BLOCK) * int(network.widths.sum())
    return seconds, kept + 96 * network.size + workspace + 32 * shape.rows * shape.outputs, kept

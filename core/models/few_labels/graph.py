"""Graphs that join similar points, for labels to spread over."""

from abc import ABC, abstractmethod

import numpy as np

from core.arrays import Floats, Ints
from core.models.kernels import RBF, Kernel, kernel_matrix
from core.runtime.cancellation import in_slices, pause, per_slice
from core.runtime.compiling import jit

LEAST_WEIGHT = 1e-100  # A link that is any weaker is none.
MOST_STORED = 2000  # points: the links between more are computed each time that they are needed
MOST_FACTORED = 50_000  # links: the factors of more would outgrow them


def nearest_others(x: Floats, count: int) -> tuple[Floats, Ints]:
    """The (points, count) distances to each point's nearest other points, and their rows."""
    from scipy.spatial import KDTree  # Slow to import: not while the server is starting.

    tree = KDTree(x)
    seconds = 1e-6 + 2e-7 * count + 1e-9 * x.shape[1] * min(len(x), count * 2 ** x.shape[1])
    found = in_slices(lambda part: np.stack(tree.query(part, range(1, count + 2))).swapaxes(1, 2), x, seconds)
    pause()
    distances, rows = found[0].T, found[1].T.astype(np.int64)
    others = rows != np.arange(len(x))[:, None]
    others[others.all(axis=1), -1] = False  # Among many copies, a point may not have found itself.
    pause()
    return distances[others].reshape(len(x), count), rows[others].reshape(len(x), count)


class Graph(ABC):
    """Symmetric weights W, with no link from a point to itself."""

    def __init__(self, points: int) -> None:
        degrees = self.multiply(np.ones((1, points)))[0]
        self.inverse_root_degrees = 1 / np.sqrt(np.where(degrees > LEAST_WEIGHT, degrees, np.inf))

    @abstractmethod
    def multiply(self, values: Floats) -> Floats:
        """`values` times W: for each point, the sum of its links' weights times the values at their other ends."""

    def propagate(self, values: Floats) -> Floats:
        """`values` times S, which is W with each weight divided by the square roots of the degrees at its ends."""
        return self.multiply(values * self.inverse_root_degrees) * self.inverse_root_degrees

    def initial_guess(self, alpha: float, sources: Floats) -> Floats:
        """A start from which to solve F - alpha × propagate(F) = sources."""
        return np.zeros_like(sources)


class NeighbourGraph(Graph):
    """Each point is linked to its nearest few. A link weighs exp(-8 × length² / (r₁ r₂)), where r is the
    distance from each end to the last of its few (after Zelnik-Manor and Perona, 2004), so it has no units."""

    def __init__(self, distances: Floats, neighbours: Ints, inputs: int) -> None:
        pause()
        radii = np.sqrt(distances[:, -1:]) if distances.size else np.ones((len(distances), 1))
        widths = np.maximum(radii * radii[neighbours, 0], distances / 2)  # so that an outlier keeps its links
        self.neighbours, self.inputs = neighbours, inputs
        self.weights = np.exp(-8 * np.divide(distances, widths, out=np.zeros_like(widths), where=widths > 0) ** 2)
        super().__init__(len(distances))

    def multiply(self, values: Floats) -> Floats:
        totals, stride = np.zeros_like(values), per_slice(1e-7 + 2e-9 * self.neighbours.size)
        for first in range(0, len(values), stride):
            pause()
            _multiply(self.neighbours, self.weights, values[first : first + stride], totals[first : first + stride])
        return totals

    def initial_guess(self, alpha: float, sources: Floats) -> Floats:
        """In a plane, paths are long, which slows iteration; but the matrix has sparse factors, which solve it."""
        from scipy.sparse import csr_array, eye_array  # Slow to import: not while the server is starting.
        from scipy.sparse.linalg import splu

        if self.inputs > 2 or self.neighbours.size > MOST_FACTORED:
            return super().initial_guess(alpha, sources)
        (points, count), roots = self.neighbours.shape, self.inverse_root_degrees
        weights = alpha * self.weights * roots[:, None] * roots[self.neighbours]
        links = csr_array((weights.ravel(), self.neighbours.ravel(), count * np.arange(points + 1)), (points, points))
        matrix = (eye_array(points) - links - links.T).tocsc()
        factors = splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
        return np.ascontiguousarray(factors.solve(sources.T).T)


@jit
def _multiply(neighbours: Ints, weights: Floats, values: Floats, totals: Floats) -> None:
    """Each link carries both ways, so two points that chose each other are linked twice."""
    for row in range(len(values)):
        value, total = values[row], totals[row]
        for i in range(len(value)):
            own, gathered = value[i], 0.0
            for link in range(neighbours.shape[1]):
                j = np.uint64(neighbours[i, link])
                gathered += weights[i, link] * value[j]
                total[j] += weights[i, link] * own
            total[i] += gathered


class RbfGraph(Graph):
    """Every two points are linked, with weight exp(-gamma × length²)."""

    def __init__(self, x: Floats, gamma: float) -> None:
        self.x, self.columns, self.kernel = x, np.ascontiguousarray(x.T), Kernel(RBF, gamma)
        self.stored = self._weights(np.arange(len(x))) if len(x) <= MOST_STORED else None
        super().__init__(len(x))

    def multiply(self, values: Floats) -> Floats:
        if self.stored is not None:
            return np.array([self.stored @ row for row in values]) if len(values) < 4 else values @ self.stored
        rows = np.arange(len(self.x), dtype=np.float64)
        return in_slices(lambda part: values @ self._weights(part.astype(np.int64)).T, rows, 2e-8 * len(rows))

    def _weights(self, rows: Ints) -> Floats:
        weights = kernel_matrix(self.kernel, self.x[rows], self.columns)
        weights[np.arange(len(rows)), rows] = 0
        return weights

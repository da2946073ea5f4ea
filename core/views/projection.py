"""A flat picture of points in many dimensions."""

from collections.abc import Callable

import numpy as np

from core.arrays import Floats


def flattened(points: Floats, likeness: Floats) -> tuple[Callable[[Floats], Floats], float]:
    """A map to the plane, and the share of these points' variance that it keeps.

    One or two dimensions stay as they are. More are projected on their two principal components. Those are fixed
    only up to a turn or a mirror image, so the one is taken in which the points lie most like `likeness` (the
    orthogonal Procrustes problem). Then the picture does not flip from one epoch to the next.
    """
    if points.shape[1] <= 2:
        return _two_columns, 1.0
    centre = points.mean(axis=0)
    centred = _unit_sized(points - centre)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    plane = directions[:, -2:]
    left, _, right = np.linalg.svd((centred @ plane).T @ _two_columns(_unit_sized(likeness - likeness.mean(axis=0))))
    axes = plane @ left @ right
    if likeness.shape[1] == 1 and axes[:, 1].sum() < 0:  # One column says nothing of which way is up.
        axes[:, 1] *= -1
    kept = min(1.0, variances[-2:].sum() / variances.sum()) if centred.any() else 1.0
    return lambda x: (x - centre) @ axes, float(kept)


def _two_columns(x: Floats) -> Floats:
    return np.pad(x, ((0, 0), (0, 2 - x.shape[1])))


def _unit_sized(x: Floats) -> Floats:
    return x / (np.abs(x).max() or 1)

"""The lines that are drawn on a grid."""

from itertools import pairwise

import numpy as np
import pytest


@pytest.mark.parametrize("classes", [3, 5])
def test_each_stretch_of_a_boundary_is_drawn_once(api, classes):
    """Equal blobs on a circle are best parted by rays from the centre, midway between neighbours."""
    grid = {"size": 101, "lines": True, "x": [-1, 1], "y": [-1, 1]}
    lines = api.ask("data", data={"kind": "blobs", "classes": classes}, grid=grid)["truth"]["boundary"]
    points = np.column_stack([lines["x"], lines["y"]])
    drawn = sum(
        np.hypot(*np.diff(points[start:end], axis=0).T).sum() for start, end in pairwise([*lines["starts"], None])
    )
    angles = np.pi * (0.5 + (2 * np.arange(classes) + 1) / classes)
    rays = 1 / np.maximum(np.abs(np.cos(angles)), np.abs(np.sin(angles)))
    assert drawn == pytest.approx(rays.sum(), rel=0.05)

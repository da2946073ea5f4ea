"""Forecasts of the time and memory that trees take."""

import numpy as np

from core.models.trees.storage import ALL_LEVELS


def growing_seconds(rows: int, inputs: int, max_depth: int | None) -> float:
    """For one tree."""
    return 2e-6 + 4e-9 * rows * inputs * min(max_depth or ALL_LEVELS, 1.5 * np.log2(rows + 1))


def predicting_seconds(rows: int, outputs: int, max_depth: int | None) -> float:
    """For one point and one tree."""
    return 1e-9 * (outputs + 1.5 * min(max_depth or ALL_LEVELS, np.log2(rows + 1)))


def tree_bytes(leaves: float, outputs: int, max_depth: int | None) -> float:
    """For one tree, with at most so many leaves."""
    return 2 * min(leaves, 2 ** min(max_depth or 30, 30)) * 8 * (5 + outputs)

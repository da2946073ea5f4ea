"""Which two columns say most together, and so are the best to plot.

With a target, each column is cut into a few bins of equal counts, so that a pair of columns is a small table of cells.
Each training row is predicted by the mean target of the *other* rows in its cell. A pair's score is the share of the
target's variance that this explains; a class counts as its one-hot code.
This finds pairs of which neither says anything alone.

With no target, the score is the share of all the features' variance that a linear function of the pair explains.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.data.columns import Column, Columns, unnamed
from core.data.preparation import Preparation
from core.data.sample import Data
from core.runtime.cancellation import pause

MOST_ROWS = 2000
FEW_VALUES = 7  # A column with no more different values than this is drawn as a few lines of points.
CROWDING = 0.08  # So it is preferred to another only if it explains this much more.
TWINS = 0.99  # Two columns with a higher correlation than this put all the points on one line.


class Pair(NamedTuple):
    columns: tuple[int, int]
    score: float


def best_pairs(train: Data, count: int = 1, among: int | None = None) -> list[Pair]:
    """The best first. Only the first `among` columns are considered."""
    rows = train.usable() if train.labelled.any() else train
    rows = rows.take(np.linspace(0, len(rows) - 1, min(len(rows), MOST_ROWS)).astype(np.int64))
    columns = Columns((train.columns or unnamed(train.x.shape[1]))[:among])
    scores = _about_target(rows, columns) if train.labelled.any() else _about_inputs(rows, len(columns))
    x = rows.x[:, : len(columns)]
    different = np.array([len(np.unique(values)) for values in x.T])
    crowded = (different <= FEW_VALUES) | [column.categories is not None for column in columns]
    # A row with a gap has no true place on the plot, and a constant column shows nothing.
    drawback = CROWDING * crowded + 0.5 * np.isnan(x).mean(axis=0) + (different < 2)
    first, second = np.triu_indices(len(columns), 1)
    twins = np.abs(_correlations(x)[first, second]) > TWINS
    merit = (scores[first, second] - drawback[first] - drawback[second] - 0.5 * twins).round(9)
    chosen = np.argsort(-merit, kind="stable")[:count]
    return [Pair((int(first[i]), int(second[i])), max(0.0, float(scores[first[i], second[i]]))) for i in chosen]


def _correlations(x: Floats) -> Floats:
    """(columns, columns). A gap counts as its column's mean, and a constant column is correlated with none."""
    known = ~np.isnan(x)
    centred = np.where(known, x - np.nansum(x, axis=0) / np.maximum(known.sum(axis=0), 1), 0)
    lengths = np.linalg.norm(centred, axis=0)
    directions = centred / np.where(lengths > 0, lengths, 1)
    return directions.T @ directions


def _bins(column: Column, values: Floats, count: int) -> Ints:
    """From 0 to `count`, which is for the gaps. The rarest categories share a bin."""
    gaps = np.isnan(values)
    known, bins = values[~gaps], np.full(len(values), count)
    distinct, index, counts = np.unique(known, return_inverse=True, return_counts=True)
    if column.categories is not None or len(distinct) <= count:
        bins[~gaps] = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), count - 1)[index]
    else:
        bins[~gaps] = ((np.cumsum(counts) - counts / 2) * count / len(known)).astype(np.int64)[index]
    return bins


def _about_target(rows: Data, columns: Columns) -> Floats:
    """(columns, columns). It is the mean over two sizes of bin, so that it depends less on where their edges fall."""
    size = int(np.clip(round(len(rows) ** (1 / 3)), 2, 6))
    sizes = (size, size + 1) if len(columns) <= 32 else (min(size, 5),)
    return sum((_explained(rows, columns, count) for count in sizes), np.zeros(1)) / len(sizes)


def _explained(rows: Data, columns: Columns, count: int) -> Floats:
    bins = np.column_stack([_bins(column, rows.x[:, j], count) for j, column in enumerate(columns)])
    # With a row of indicators for each row's bins, one product counts the rows in every cell of every pair.
    inside = (bins[:, :, None] == np.arange(count + 1)).reshape(len(rows), -1).astype(np.float32)
    # In each cell: n rows, whose centred targets have the sum s, and whose squared lengths add up to `squares`.
    n = (inside.T @ inside).astype(np.float64)
    if rows.classes:
        shares = np.bincount(rows.y) / len(rows)
        s_squared, squares = np.zeros_like(n), np.zeros_like(n)
        for k in np.flatnonzero(shares):
            pause()
            members = inside[rows.y == k]
            counts = members.T @ members
            s_squared += (counts - n * shares[k]) ** 2
            squares += counts * (1 - 2 * shares[k] + shares @ shares)
        total = len(rows) * (1 - shares @ shares)
    else:
        y = (rows.y - rows.y[0]) / (np.ptp(rows.y) or 1)
        y -= y.mean()
        s, squares = ((inside.T * values.astype(np.float32)) @ inside for values in (y, y**2))
        s_squared, total = s**2, y @ y
    # A row's prediction is (s - its own target) / n: the others' mean, as if the overall mean stood in for it.
    r = 1 / np.maximum(n, 1)
    errors = (1 + r) ** 2 * squares - (2 * (1 + r) * r - n * r**2) * s_squared
    by_pair = errors.reshape(len(columns), count + 1, len(columns), count + 1).sum(axis=(1, 3))
    return 1 - by_pair / total if total > 1e-9 else np.zeros_like(by_pair)


def _about_inputs(rows: Data, count: int) -> Floats:
    """(columns, columns). A column of categories is represented by its first indicator."""
    preparation = Preparation(rows)
    features = preparation.points(rows.x)
    features = (features - features.mean(axis=0)) / (np.ptp(features, axis=0).max() or 1)
    own = [place.start for place in preparation.places[:count]]
    with_all = features[:, own].T @ features
    covariance, reach = with_all[:, own], with_all @ with_all.T
    variance, alone = np.diag(covariance), np.diag(reach)
    # The trace of covariance⁻¹ reach, over the two columns of each pair.
    determinant = np.outer(variance, variance) - covariance**2
    explained = np.outer(alone, variance) + np.outer(variance, alone) - 2 * reach * covariance
    independent = determinant > 1e-9 * np.outer(variance, variance)
    return np.where(independent, explained, 0) / np.where(independent, determinant, 1) / ((features**2).sum() or 1)

"""The vote of the k nearest training points: measure the distances, find the k-th least, and let the rows within it
vote. Of two rows equally near, the earlier counts as the nearer.

The processor takes the vote at eight points at once, one in each *lane*. So read a distance or a weight here as a NumPy
array of eight numbers, `load(table, i)` as `table[i]`, and `store(table, i, value)` as `table[i] = value`.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Unsigned
from core.models.neighbours.selection import LONGEST_LIST, kth_least
from core.runtime.compiling import bare, inlined, inner_jit
from core.runtime.lanes import Lanes, bits, everywhere, load, maximum, minimum, sqrt, store, tables, where

LAST_DIGIT = 0.6 * 2.0**-52  # Adding this share of a float to it gives the next float.


class Rows(NamedTuple):
    x: Floats  # (rows, inputs)
    y: Floats  # class indices or values
    copies: Floats  # how many points each row stands for


class Tables(NamedTuple):
    """Scratch space for one vote."""

    copies: Floats  # of each candidate
    voters: Unsigned  # the candidates that vote at any of the points
    places: Floats  # (inputs, lanes): the points
    distances: Floats  # (candidates, lanes): squared
    least: Floats  # for `kth_least`
    votes: Floats  # (outputs, lanes)

    @classmethod
    def of(cls, rows: int, inputs: int, outputs: int) -> "Tables":
        return cls(np.empty(rows), np.empty(rows, np.uint32), *tables(inputs, rows, 2 * LONGEST_LIST, outputs))


@inlined
def vote(rows: Rows, candidates: Unsigned, k: int, by_distance: bool, work: Tables) -> None:
    """Fills `work.votes` with the scores of the points in `work.places`. Their k nearest are among the `candidates`."""
    copies, voters, places, distances, least, votes = work

    # 1. Measure the distance to each candidate. The k-th least is the radius of the neighbourhood.
    for c in range(len(candidates)):
        store(distances, c, squared_distance(rows.x, candidates[c], places))
    radius = kth_least(distances, copies[: len(candidates)], k, least)

    # 2. List the voters. Those inside the radius all count, which leaves `spare` votes for those exactly on it.
    spare, nearest, count = everywhere(k), radius, 0
    for c in range(len(candidates)):
        distance = load(distances, c)
        spare -= where(distance < radius, copies[c], 0)
        nearest = minimum(nearest, distance)
        voters[np.uint64(count)] = c
        count += bits(distance <= radius) != 0  # It stays on the list if it is near enough in any lane.

    # 3. Add up their votes, or their values.
    for label in range(len(votes)):
        store(votes, label, 0)
    weighted = total = everywhere(0)
    for voter in range(count):
        distance, row = load(distances, voters[voter]), candidates[voters[voter]]
        tied = where(distance == radius, minimum(spare, rows.copies[row]), 0)
        spare -= tied
        weight = where(distance < radius, rows.copies[row], tied)
        if by_distance:  # A neighbour at no distance outweighs all that are further.
            weight = where(nearest == 0, where(distance == 0, weight, 0), weight * (1 / sqrt(distance)))
        if len(votes) == 1:
            weighted, total = weighted + weight * rows.y[row], total + weight
        else:
            store(votes, int(rows.y[row]), load(votes, int(rows.y[row])) + weight)

    # 4. Take the mean value, or each class's share.
    if len(votes) == 1:
        store(votes, 0, weighted / total)
    else:
        _share_out(votes, rows.y, candidates, distances)


@inlined
def squared_distance(x: Floats, row: int, places: Floats) -> Lanes:
    """From one row to eight places."""
    difference = x[row, 0] - load(places, 0)
    total = maximum(difference * difference, 0)  # This keeps the product from being fused with the next sum.
    if len(places) == 2:  # The plane is quicker without a loop.
        difference = x[row, 1] - load(places, 1)
        return total + difference * difference
    for j in range(1, len(places)):
        difference = x[row, j] - load(places, j)
        total += difference * difference
    return total


@bare
@inner_jit
def _share_out(votes: Floats, y: Floats, rows: Unsigned, distances: Floats) -> None:
    """Turns votes into shares. Among classes that tie, the one with the nearest point wins, by its last digit."""
    total = most = winners = everywhere(0)
    for label in range(len(votes)):
        total += load(votes, label)
    for label in range(len(votes)):
        store(votes, label, load(votes, label) / total)
        most = maximum(most, load(votes, label))
    for label in range(len(votes)):
        winners += where(load(votes, label) == most, 1, 0)
    if bits(winners > 1):
        least, winner = everywhere(np.inf), everywhere(-1)
        for c in range(len(rows)):
            label, distance = int(y[rows[c]]), load(distances, c)
            better = (winners > 1) & (load(votes, label) == most) & (distance < least)
            least, winner = where(better, distance, least), where(better, label, winner)
        for label in range(len(votes)):
            store(votes, label, where(winner == label, most + most * LAST_DIGIT, load(votes, label)))

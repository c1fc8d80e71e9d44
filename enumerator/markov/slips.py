"""Where many maps spend their time when each step slips with a vanishing chance.

All the time is spent on a map's cycles, and what matters is the leading term of the chance of passing from one
cycle to another. So paths are followed out of the cycles with one slip, then two, and so on, until no longer path
could change the result. That is usually soon, and most states are never looked at.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from enumerator.markov.orbits import Integers, Orbits
from enumerator.markov.rare import rounded_tree_weights

_Floats = NDArray[np.float64]


class Slips(NamedTuple):
    """Those of one order, by the intended move. A row is padded with slips of size 0."""

    targets: Integers
    sizes: _Floats
    """Whole numbers."""


class _Paths(NamedTuple):
    """The ends of paths that left a cycle."""

    origins: Integers
    points: Integers
    sizes: _Floats

    def where(self, chosen: NDArray[np.bool_]) -> "_Paths":
        places = np.flatnonzero(chosen)
        return _Paths(self.origins.take(places), self.points.take(places), self.sizes.take(places))


def marked_shares(
    moves: Integers, successors: Integers, marked: NDArray[np.bool_], slips: Sequence[Slips], effort: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each row of `moves`, the share of time in which a marked move is intended: numerators and denominators.

    A row has a move for each state, and moves index the other arrays. `slips` starts at order 1, and with them every
    state must lead to every other. A denominator is 0 where `effort`, a number of paths, did not suffice.
    """
    cycles = _Cycles(moves, successors, marked)
    numerators, denominators = cycles.marks.take(cycles.firsts), cycles.lengths.take(cycles.firsts)
    differs = cycles.marks * denominators.take(cycles.rows) != cycles.lengths * numerators.take(cycles.rows)
    pending = np.bincount(cycles.rows, differs) > 0
    denominators[pending] = 0
    starts = _Paths(cycles.reached.take(cycles.points), cycles.points, np.ones(len(cycles.points)))
    visits, passages = [starts], _Passages(cycles)
    while pending.any():
        open_cycles = pending.take(cycles.rows)
        visits = [paths.where(open_cycles.take(paths.origins)) for paths in visits]
        steps = list(zip(reversed(visits), slips, strict=False))
        if not 0 < sum(len(paths.points) * slip.targets.shape[1] for paths, slip in steps) <= effort:
            break
        arrivals = _joined([cycles.slipped(paths, slip) for paths, slip in steps])
        passages.add(arrivals, order=len(visits))
        for count in np.flatnonzero(np.bincount(cycles.counts[pending])).tolist():
            rows = np.flatnonzero(pending & (cycles.counts == count))
            settled, weights = passages.weights(rows, count, unknown=len(visits) + 1)
            own = cycles.firsts[rows[settled], None] + np.arange(count)
            numerators[rows[settled]] = (weights * cycles.marks[own]).sum(axis=1)
            denominators[rows[settled]] = (weights * cycles.lengths[own]).sum(axis=1)
            pending[rows[settled]] = False
        visits.append(cycles.transients(arrivals.where(pending.take(cycles.rows).take(arrivals.origins))))
    return numerators, denominators


class _Cycles:
    """Of all the maps, numbered together. A *point* is one state of one map."""

    def __init__(self, moves: Integers, successors: Integers, marked: NDArray[np.bool_]) -> None:
        self._moves, self._states = moves.ravel(), moves.shape[1]
        offsets = np.arange(0, moves.size, self._states)[:, None]
        self._following = landing = (successors.take(moves) + offsets).ravel()
        for _ in range((self._states - 1).bit_length()):
            landing = landing.take(landing)
        self._on_cycle = np.zeros(moves.size, dtype=bool)
        self._on_cycle[landing] = True
        self.points = np.flatnonzero(self._on_cycle)
        by_point = np.empty(moves.size, dtype=np.intp)
        by_point[self.points] = places = np.arange(len(self.points))
        leaders = Orbits(self.points, by_point.take(self._following.take(self.points)), places).leaders
        leads = leaders == places
        by_point[self.points] = numbers = (np.cumsum(leads) - 1).take(leaders)
        self.reached = by_point.take(landing)
        """The cycle that each point leads to."""
        self.lengths = np.bincount(numbers)
        self.marks = np.bincount(numbers, marked.take(self._moves.take(self.points))).astype(np.int64)
        self.rows = self.points[leads] // self._states
        self.counts = np.bincount(self.rows)
        self.firsts = np.cumsum(self.counts) - self.counts

    def slipped(self, paths: _Paths, slips: Slips) -> _Paths:
        moves, offsets = self._moves.take(paths.points), self.rows.take(paths.origins) * self._states
        points = slips.targets.T.take(moves, axis=1) + offsets
        sizes = slips.sizes.T.take(moves, axis=1) * paths.sizes
        return _Paths(np.tile(paths.origins, len(points)), points.ravel(), sizes.ravel())

    def transients(self, paths: _Paths) -> _Paths:
        """Every point that they visit, without slipping, before they meet a cycle."""
        found = [paths.where(~self._on_cycle.take(paths.points) & (paths.sizes > 0))]
        while len(found[-1].points):
            onward = found[-1]._replace(points=self._following.take(found[-1].points))
            found.append(onward.where(~self._on_cycle.take(onward.points)))
        return _joined(found)


class _Passages:
    """The leading terms that are known so far, from each cycle to each other of its map. Order 0 is unknown."""

    def __init__(self, cycles: _Cycles) -> None:
        self._cycles = cycles
        widths = cycles.counts.take(cycles.rows)
        self._starts = np.cumsum(widths) - widths
        self._shifts = self._starts - cycles.firsts.take(cycles.rows)
        self._orders, self._sizes = np.zeros(widths.sum(), dtype=np.int32), np.zeros(widths.sum())

    def add(self, arrivals: _Paths, order: int) -> None:
        places = self._shifts.take(arrivals.origins) + self._cycles.reached.take(arrivals.points)
        sizes = np.bincount(places, arrivals.sizes, minlength=len(self._sizes))
        new = np.flatnonzero((sizes > 0) & (self._orders == 0))
        self._orders[new], self._sizes[new] = order, sizes.take(new)

    def weights(self, rows: Integers, count: int, unknown: int) -> tuple[NDArray[np.bool_], NDArray[Any]]:
        """Which of these maps, each with `count` cycles, are settled, and for those the weight of each cycle's points.

        An unknown passage gets a shade less than the least order that it could have. So the least order of a tree is
        a whole one exactly if no such passage can matter.
        """
        places = np.arange(count**2).reshape(count, count, 1) + self._starts.take(self._cycles.firsts.take(rows))
        known, sizes = self._orders.take(places), self._sizes.take(places)
        orders, sizes = np.where(known > 0, known * count, unknown * count - 1), np.maximum(sizes, 1)
        least, weights = rounded_tree_weights(orders, sizes)
        settled = (least % count == 0) & (weights.sum(axis=1) > 0)
        return settled, weights[settled]


def _joined(parts: Sequence[_Paths]) -> _Paths:
    origins, points, sizes = map(np.concatenate, zip(*parts, strict=True))
    return _Paths(origins, points, sizes)

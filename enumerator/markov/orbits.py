"""Where a map from a finite set to itself sends everything in the end."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Orbits:
    """The points that lie on cycles, in increasing order. The other arrays run parallel to `points`."""

    points: Integers
    following: Integers
    """The position in `points` of each one's image."""
    weights: Integers
    """How many starting points are at each, after one and the same large number of steps."""

    @cached_property
    def leaders(self) -> Integers:
        """The first position on each one's cycle, found by doubling the stretch that each has seen."""
        leaders, jump = np.arange(len(self.points)), self.following
        while (leaders != leaders[self.following]).any():
            leaders, jump = np.minimum(leaders, leaders[jump]), jump[jump]
        return leaders

    @cached_property
    def lengths(self) -> Integers:
        return np.bincount(self.leaders)[self.leaders]

    def cycles(self) -> Iterator[list[int]]:
        """The positions on each cycle, in the order of the map."""
        following = self.following.tolist()
        for leader in np.unique(self.leaders).tolist():
            cycle = [leader]
            while following[cycle[-1]] != leader:
                cycle.append(following[cycle[-1]])
            yield cycle


def orbits(images: Integers) -> Orbits:
    """Push one unit from every point along the map, until no more points merge."""
    weights: Integers = np.bincount(images)
    points: Integers = np.flatnonzero(weights)
    weights = weights[points]
    while True:
        reached, following = np.unique(images[points], return_inverse=True)
        if len(reached) == len(points):
            return Orbits(points, following, weights)
        merged = np.zeros(len(reached), dtype=np.int64)
        np.add.at(merged, following, weights)
        points, weights = reached, merged

"""Many trajectories at once, each with its own step size (Dormand–Prince 5(4)).

scipy's integrators share one step size among all components, and take longer to import than this takes to run.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from enumerator.budget import Budget
from enumerator.continuation.arclength import hermite
from enumerator.continuation.field import Array, Velocity

_STAGES = [
    np.array(row)
    for row in (
        [1 / 5],
        [3 / 40, 9 / 40],
        [44 / 45, -56 / 15, 32 / 9],
        [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729],
        [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656],
        [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84],
    )
]
_ERROR = np.array([71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40])


@dataclass(frozen=True, eq=False)
class Orbit:
    """One trajectory at the integrator's steps."""

    times: Array
    states: Array
    velocities: Array

    def at(self, times: Array) -> Array:
        k = np.clip(np.searchsorted(self.times, times), 1, len(self.times) - 1)
        width = (self.times[k] - self.times[k - 1])[..., None]
        share = (times - self.times[k - 1])[..., None] / width
        slopes = width * self.velocities[k - 1], width * self.velocities[k]
        return hermite(share, self.states[k - 1], self.states[k], *slopes)


def advance(field: Velocity, points: Array, duration: float, tolerance: float, steps: int, budget: Budget) -> Array:
    """Where the points are after `duration`, or after `steps` steps if that is sooner."""
    points = points.copy()
    for _ in _steps(field, points, duration, tolerance, steps, budget):
        pass
    return points


def orbits(
    field: Velocity, points: Array, duration: float, tolerance: float, steps: int, budget: Budget, room: float = np.inf
) -> list[Orbit]:
    """The trajectories from the points. They also stop once they have `room` steps between them."""
    history = []
    for moved in _steps(field, points.copy(), duration, tolerance, steps, budget):
        history.append(moved)
        if (room := room - len(moved[0])) <= 0:
            break
    owners, *columns = map(np.concatenate, zip(*history, strict=True))
    by_owner = np.split(owners.argsort(kind="stable"), np.cumsum(np.bincount(owners))[:-1])
    return [Orbit(*(column[rows] for column in columns)) for rows in by_owner if len(rows)]


def _steps(
    field: Velocity, points: Array, duration: float, tolerance: float, steps: int, budget: Budget
) -> Iterator[tuple[Array, ...]]:
    """Move `points` in place. After each step, yield the rows that moved, their times, states and velocities."""
    n, rows, times = field.dimension, np.arange(len(points)), np.zeros(len(points))
    # Trajectories are columns here, because numpy is slow on a short last axis.
    states, velocity = points[:, :n].T.copy(), field.held(points[:, n:])
    slopes = np.empty((len(_ERROR), n, len(rows)))
    slopes[0] = velocity(states)
    sizes = 0.1 / (1 + abs(slopes[0]).max(axis=0))
    yield rows, times, states.T, slopes[0].T.copy()
    for _ in range(steps):
        if not (going := times < duration * (1 - 1e-12)).all():
            rows, times, sizes, states = rows[going], times[going], sizes[going], states[:, going]
            slopes, velocity = np.ascontiguousarray(slopes[..., going]), field.held(points[rows, n:])
        if not len(rows):
            return
        sizes, flat = np.minimum(sizes, duration - times), slopes.reshape(len(_ERROR), -1)
        for stage, weights in enumerate(_STAGES, start=1):
            trial = states + sizes * (weights @ flat[:stage]).reshape(n, -1)
            slopes[stage] = velocity(trial)
        error = (abs(_ERROR @ flat).reshape(n, -1) / (100 + abs(states))).max(axis=0) * sizes * (100 / tolerance)
        good = error <= 1
        times, states = times + sizes * good, np.where(good, trial, states)
        np.copyto(slopes[0], slopes[-1], where=good)
        sizes = sizes * np.minimum(np.maximum(0.85 * (error + 1e-10) ** -0.2, 0.2), 5)
        points[rows, :n] = states.T
        yield rows[good], times[good], states.T[good], slopes[0].T[good]
        if budget.remaining <= 0:
            return

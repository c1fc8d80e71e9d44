"""Where trajectories end: at a stable rest point, on a cycle, or not anywhere in the time allowed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from enumerator.budget import Budget
from enumerator.continuation.arclength import Diverged
from enumerator.continuation.collocation import MOST_INTERVALS, Loop
from enumerator.continuation.cycles import settle
from enumerator.continuation.field import NEUTRAL, Array, Field, eigenvalues
from enumerator.continuation.integration import Orbit, advance, orbits
from enumerator.continuation.lyapunov import Growth, largest_exponents

LEGS = (5, 5, 10, 10, 10, 20, 20, 20, 60, 160, 320, 640)  # after each, trajectories that have arrived are dropped
LEG_STEPS = 2_000  # cuts a leg short where a large τ makes play oscillate very fast
TRANSIENT = 100  # cycles are sought only after this time; the exploration term forgets the start at rate 1
TOLERANCE = 1e-4  # of one step; collocation refines any cycle that turns up
TRIES = 3  # to close an orbit, at one parameter value after one leg
LATE, LATE_RADIUS = 640, 0.2  # from this time on, a trajectory this near a weak attractor counts as having arrived
MEASURED = (320, 1280)  # the times at which what has not settled is tested for chaos, which ends its search
CREEPING = 1e-3  # a trajectory this slow is not chaotic, and is measured only at the end
UNSETTLED = -1


@dataclass(eq=False)
class Landscape:
    """The invariant sets known at one parameter value, and the fates of trajectories there."""

    value: float
    rest_points: Array
    cycles: list[Loop]
    fates: Array = field(default_factory=lambda: np.empty(0, dtype=int))
    """For each start, an index into the rest points followed by the cycles, or `UNSETTLED`."""
    growth: Growth | None = None
    """Of the trajectories that did not settle, if it was measured."""


def explore(vector_field: Field, landscapes: Sequence[Landscape], starts: Array, budget: Budget) -> None:
    """Run from the same starts in every landscape, filling in the fates and adding the cycles that turn up."""
    owners = np.repeat(np.arange(len(landscapes)), len(starts))
    values = np.array([landscape.value for landscape in landscapes])
    points = np.column_stack([np.tile(starts, (len(landscapes), 1)), values[owners]])
    fates, time = np.full(len(points), UNSETTLED), 0
    for leg in LEGS:
        chaotic = np.array([bool(own.growth and own.growth.throughout) for own in landscapes])
        active = np.flatnonzero((fates == UNSETTLED) & ~chaotic[owners])
        if not len(active) or budget.remaining <= 0:
            break
        points[active], time = advance(vector_field, points[active], leg, TOLERANCE, LEG_STEPS, budget), time + leg
        for k in sorted(set(owners[active].tolist())):
            rows = active[owners[active] == k]
            fates[rows] = _arrivals(vector_field, landscapes[k], points[rows], late=time >= LATE)
        if time >= TRANSIENT and budget.remaining > 0:
            active = active[fates[active] == UNSETTLED]
            unsettled = [active[owners[active] == k] for k in range(len(landscapes))]
            if len(scouts := np.concatenate([rows[:TRIES] for rows in unsettled])):
                scouted = orbits(vector_field, points[scouts], max(leg, time / 2), TOLERANCE, LEG_STEPS, budget)
                for row, orbit in zip(scouts, scouted, strict=True):
                    _seek_cycle(vector_field, landscapes[owners[row]], orbit)
        if time in MEASURED and budget.remaining > 0:
            strays = [points[rows] for rows in unsettled]
            if time < MEASURED[-1]:
                strays = [own[abs(vector_field(own)).max(axis=1) > CREEPING] for own in strays]
            _measure(vector_field, landscapes, strays, budget)
    for landscape, own in zip(landscapes, fates.reshape(len(landscapes), len(starts)), strict=True):
        landscape.fates = own
        if not (own == UNSETTLED).any():
            landscape.growth = None


def _measure(vector_field: Field, landscapes: Sequence[Landscape], strays: list[Array], budget: Budget) -> None:
    if chosen := [k for k, own in enumerate(strays) if len(own)]:
        for k, growth in zip(chosen, largest_exponents(vector_field, [strays[k] for k in chosen], budget), strict=True):
            landscapes[k].growth = growth


def _arrivals(vector_field: Field, landscape: Landscape, points: Array, late: bool = False) -> Array:
    """The attractor that has captured each point. A weak attractor captures only what is very near."""
    states, floor = points[:, :-1], LATE_RADIUS * late
    distances = [np.full(len(points), 1.0)]
    for rest, spectrum in zip(landscape.rest_points, eigenvalues(vector_field, landscape.rest_points), strict=True):
        rate = -spectrum[0].real
        radius = max(min(rate, 1) / 5, floor) if rate > -NEUTRAL * late else 0
        distances.append((np.linalg.norm(states - rest[:-1], axis=1) + 1e-9) / (radius + 1e-300))
    for loop in landscape.cycles:
        radius = max(loop.amplitude / 100, max(loop.amplitude, 1) * floor)
        distances.append(loop.distance(states) / radius if loop.stable else np.full(len(points), np.inf))
    return np.asarray(np.argmin(distances, axis=0) + UNSETTLED)


def _seek_cycle(vector_field: Field, landscape: Landscape, orbit: Orbit) -> None:
    if _arrivals(vector_field, landscape, np.append(orbit.states[-1], landscape.value)[None])[0] != UNSETTLED:
        return
    for guess in _returns(vector_field, orbit, landscape.value):
        try:
            loop = settle(guess)
        except Diverged:
            continue
        if not any(map(loop.repeats, range(2, 9))):
            if not any(same_cycle(loop, other) for other in landscape.cycles):
                landscape.cycles.append(loop)
            if loop.stable:
                return


def _returns(vector_field: Field, orbit: Orbit, value: float) -> Iterator[Loop]:
    """The last stretches of the orbit that nearly close, each closing better than the one before."""
    offsets = orbit.states - orbit.states[-1]
    heights, closest = offsets @ orbit.velocities[-1], 0.1
    for k in np.flatnonzero((heights[:-2] < 0) & (heights[1:-1] >= 0))[::-1][:16]:
        start = np.interp(0, heights[k : k + 2], orbit.times[k : k + 2])
        gap = np.linalg.norm(orbit.at(np.array(start)) - orbit.states[-1]) / np.linalg.norm(offsets[k:], axis=1).max()
        if gap < closest:
            closest = gap / 4
            yield _closed(vector_field, orbit, np.append(start, orbit.times[k + 1 :]), value)


def _closed(vector_field: Field, orbit: Orbit, times: Array, value: float) -> Loop:
    """The stretch of the orbit over `times`, on a mesh that is fine where the integrator's steps were short."""
    count, period = min(max(len(times) // 2, 12), MOST_INTERVALS), times[-1] - times[0]
    edges = np.interp(np.linspace(0, len(times) - 1, count + 1), np.arange(len(times)), times)
    return Loop.through(vector_field, np.diff(edges) / period, lambda s: orbit.at(times[0] + s * period), period, value)


def same_cycle(loop: Loop, other: Loop) -> bool:
    return bool(
        abs(loop.period / other.period - 1) < 1e-4
        and abs(loop.mean - other.mean).max() < 1e-4 * max(1, loop.amplitude)
        and loop.distance(other.states[:: len(other.states) // 4]).max() < loop.amplitude / 50
    )

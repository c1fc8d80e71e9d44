"""Pseudo-arclength continuation: following the curve on which m equations in m + 1 unknowns hold.

The unknowns end with the parameters. Rest points, cycles and curves of bifurcations are each a `System`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import sqrt

import numpy as np
from numpy.polynomial import chebyshev

from enumerator.budget import Budget
from enumerator.continuation.field import Array, Box

STEPS = 4_000  # on one curve, which normally takes under 200
FIRST_STEP, SHORTEST_STEP = 0.01, 1e-9
ITERATIONS = 8
TURN = 0.25  # radians between the tangents at the ends of a step
MARGIN = 1e-10  # lets a curve meet a bifurcation that lies exactly on the edge of the range

_DEGREE = 9
_NODES = chebyshev.chebpts2(_DEGREE + 1)
_FIT = np.linalg.inv(chebyshev.chebvander(_NODES, _DEGREE))

RANGE, CLOSED, LOST = "range", "closed", "lost"


class Diverged(ArithmeticError):
    """The step was too long to be trusted. The message says how that showed."""


@dataclass(frozen=True, eq=False)
class Event:
    step: Step
    position: float
    kind: str
    final: bool = False

    @cached_property
    def point(self) -> Array:
        return self.step.at(self.position)


class Equations(ABC):
    box: Box
    scales: Array
    """What each unknown is multiplied by before lengths are measured."""
    tolerance = 1e-9
    """A Newton update this short is the last one, and leaves an error near its square."""
    stride = 1 / 20
    """The share of a parameter's range that one step may cross."""

    @abstractmethod
    def newton(self, point: Array, border: Array) -> tuple[Array, Array]:
        """The Newton update with border·update = 0, and the curve's tangent with border·tangent = 1."""

    @abstractmethod
    def strain(self, step: Step) -> float:
        """The step's length over the greatest at which nothing could be overlooked."""

    @abstractmethod
    def events(self, step: Step) -> list[Event]: ...

    def renewed(self, point: Array, tangent: Array) -> tuple[Equations, Array, Array]:
        """The system with which to take the next step, and the two vectors in its unknowns."""
        return self, point, tangent

    def signature(self, point: Array) -> Array:
        """Scaled coordinates that identify a solution, whichever renewal of the system holds it."""
        return np.asarray(point * self.scales)

    def norm(self, vector: Array) -> float:
        scaled = vector * self.scales
        return sqrt(scaled @ scaled)

    def correct(self, guess: Array, border: Array) -> tuple[Array, Array, int]:
        """The solution on the plane through `guess` normal to `border`, its unit tangent, and the iterations."""
        point, previous = guess, np.inf
        for iteration in range(1, ITERATIONS + 1):
            try:
                with np.errstate(all="raise", under="ignore"):
                    update, tangent = self.newton(point, border)
                    point, size = point + update, self.norm(update)
            except (np.linalg.LinAlgError, FloatingPointError):
                raise Diverged("the equations became singular") from None
            if size < self.tolerance * (1 + 1e-3 * self.norm(point)):
                return point, tangent / self.norm(tangent), iteration
            if not size < 2 * previous:
                break
            previous = size
        raise Diverged("Newton's method did not converge")

    def pin(self, guess: Array, unknown: int = -1) -> tuple[Array, Array]:
        """The solution that shares one unknown with `guess`, and the tangent along which that unknown grows."""
        border = np.zeros(len(guess))
        border[unknown] = 1
        return self.correct(guess, border)[:2]


def bordered_solve(
    residual: Array, jacobian: Array, border: Array, solve: Callable[[Array, Array], Array] = np.linalg.solve
) -> tuple[Array, Array]:
    """`System.newton` for a dense Jacobian."""
    sides = np.zeros((len(border), 2))
    sides[:-1, 0], sides[-1, 1] = -residual, 1
    update, tangent = solve(np.concatenate([jacobian, border[None]]), sides).T
    return update, tangent


class Step:
    """An arc of the curve. Positions on it run from 0 to 1."""

    def __init__(self, system: Equations, start: Array, tangent: Array, length: float) -> None:
        self.system, self.start, self.tangent, self.length = system, start, tangent, length
        self.border = tangent * system.scales**2
        self.end, self.end_tangent, self.iterations = system.correct(start + length * tangent, self.border)
        self._series: Array | None = None

    def at(self, position: float | Array) -> Array:
        """Points of the arc: on a cubic through its ends, or to full accuracy once it is resolved."""
        s = np.asarray(position)[..., None]
        if self._series is not None:
            return np.asarray(np.cos(np.arange(_DEGREE + 1) * np.arccos(2 * s - 1)) @ self._series)
        slopes = self.length * self.tangent, self.length * self.end_tangent / (self.border @ self.end_tangent)
        return hermite(s, self.start, self.end, *slopes)

    def resolve(self) -> Array:
        """The arc's Chebyshev series.

        Events are located on the series because Newton's method is singular exactly at a branch point. A
        series that does not converge shows that the step jumped to a neighbouring curve.
        """
        if self._series is None:
            series = _FIT @ [self.system.correct(guess, self.border)[0] for guess in self.at((_NODES + 1) / 2)]
            if self.system.norm(series[-1]) > self.system.tolerance * (0.01 + 1e-4 * self.system.norm(self.end)):
                raise Diverged("the curve is not smooth")
            self._series = series
        return self._series

    def locate(self, test: Callable[[Array], float], last: float = 1.0) -> float:
        """The position at which a function of the point changes sign."""
        self.resolve()
        return find_root(lambda position: test(self.at(position)), high=last)

    def turning_point(self) -> float | None:
        """The position at which the last parameter turns back."""
        if self.tangent[-1] * self.end_tangent[-1] >= 0:
            return None
        slope = chebyshev.chebder(self.resolve()[:, -1])
        return find_root(lambda position: float(chebyshev.chebval(2 * position - 1, slope)))

    def strain(self) -> float:
        box = self.system.box
        turn = self.system.norm(self.end_tangent - self.tangent) / TURN
        stride = (
            abs(box.shares(self.end[-len(box.low) :]) - box.shares(self.start[-len(box.low) :])).max()
            / self.system.stride
        )
        return float(max(turn, stride, (self.iterations - 1) / (ITERATIONS - 2), self.system.strain(self)))


@dataclass(frozen=True, eq=False)
class Segment:
    """A part of a step with no event inside it."""

    step: Step
    first: float
    last: float
    _solutions: dict[float, Array] = field(default_factory=dict)

    def at(self, share: float | Array) -> Array:
        return self.step.at(np.clip(self.first + share * (self.last - self.first), 0, 1))

    @cached_property
    def ends(self) -> Array:
        return self.at(np.array([0, 1]))

    @property
    def span(self) -> tuple[float, float]:
        """The least and greatest value of the last parameter."""
        low, high = sorted(self.ends[:, -1])
        return low, high

    def solution(self, value: float) -> Array:
        """The point at which the last parameter has a value within `span`."""
        if value not in self._solutions:
            self._solutions[value] = guess = self.at(find_root(lambda share: self.at(share)[-1] - value, 1e-6))
            guess[-1] = value
            # This fails only beside a singular point, where the step is resolved and the guess accurate.
            with suppress(Diverged):
                self._solutions[value] = self.step.system.pin(guess)[0]
        return self._solutions[value]


@dataclass
class Path:
    """The curve on one side of its starting point."""

    start: Array
    pieces: list[Segment] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    end: str = LOST
    """`range`, `closed`, `lost`, or the kind of a final event."""
    reason: str = f"it did not end within {STEPS:,} steps"
    """Why the curve was lost, if it was."""

    @property
    def last(self) -> Array:
        return np.asarray(self.pieces[-1].ends[1]) if self.pieces else self.start


def follow(system: Equations, point: Array, tangent: Array, budget: Budget) -> Path:
    path, length = Path(point), FIRST_STEP
    origin = system.signature(point), system.signature(point + 1e-6 * tangent) - system.signature(point)
    for _ in range(STEPS):
        if budget.remaining <= 0:
            path.reason = "time ran out"
            break
        try:
            step, events, length = _advance(system, point, tangent, length, origin if path.pieces else None)
            stop = next((event for event in events if event.final), None)
            path.events += events[: events.index(stop) + 1] if stop else events
            cuts = sorted({0, 1, *(event.position for event in events)})
            path.pieces += [Segment(step, a, b) for a, b in pairwise(cuts) if not stop or b <= stop.position]
            if stop:
                path.end = stop.kind
                break
            system, point, tangent = system.renewed(step.end, step.end_tangent)
        except Diverged as failure:
            path.reason = str(failure)
            break
    return path


def follow_both_ways(system: Equations, point: Array, tangent: Array, budget: Budget) -> list[Path]:
    forward = follow(system, point, tangent, budget)
    return [forward] if forward.end == CLOSED else [follow(system, point, -tangent, budget), forward]


def in_sequence(paths: list[Path]) -> list[Segment]:
    """The pieces from one end of the curve to the other."""
    *before, after = paths
    backwards = [Segment(piece.step, piece.last, piece.first) for path in before for piece in path.pieces[::-1]]
    return backwards + after.pieces


def _advance(
    system: Equations, point: Array, tangent: Array, length: float, origin: tuple[Array, Array] | None
) -> tuple[Step, list[Event], float]:
    """The longest safe step up to `length`, its events in order, and the length to try next."""
    box = system.box
    if pace := (abs(tangent[-len(box.low) :]) / box.width).max():
        length = min(length, 0.9 * system.stride / pace)
    while True:
        try:
            step = Step(system, point, tangent, length)
            if (strain := step.strain()) > 1:
                raise Diverged("it changes too sharply")
            events = [*system.events(step), *_exits(step), *(_returns(step, *origin) if origin else ())]
            return step, sorted(events, key=lambda event: event.position), length / max(strain / 0.75, 0.5)
        except Diverged as failure:
            if (length := length / 2) < SHORTEST_STEP:
                raise Diverged(f"{failure}, even with the shortest step") from None


def _exits(step: Step) -> Iterator[Event]:
    box = step.system.box

    def outside(point: Array) -> float:
        values = point[-len(box.low) :]
        return float((np.maximum(box.low - values, values - box.high) / box.unit).max() - MARGIN)

    # Far from the edges there is no need to resolve the step, which fails beside a singular point.
    slopes = np.array([step.tangent, step.end_tangent])[:, -len(box.low) :] / box.unit
    if max(outside(step.start), outside(step.end)) + 4 * step.length * abs(slopes).max() < 0:
        return
    # A fold just beyond the edge takes the curve out and back within one step.
    for last in (step.turning_point() if len(box.low) == 1 else None, 1.0):
        if last and outside(step.at(last)) > 0:
            position = find_root(lambda position: outside(step.at(position)), high=last)
            yield Event(step, position, RANGE, final=True)
            return


def _returns(step: Step, origin: Array, heading: Array) -> Iterator[Event]:
    start, end = step.system.signature(step.start), step.system.signature(step.end)
    if (start - origin) @ heading < 0 <= (end - origin) @ heading and between(start, origin, end):
        position = step.locate(lambda point: (step.system.signature(point) - origin) @ heading)
        if np.linalg.norm(step.system.signature(step.at(position)) - origin) < 1e-4:
            yield Event(step, position, CLOSED, final=True)


def between(start: Array, middle: Array, end: Array) -> Array:
    """Whether `middle` could lie on a step's arc from `start` to `end`."""
    first, second, chord = (np.linalg.norm(v, axis=-1) for v in (middle - start, end - middle, end - start))
    return np.asarray(first + second <= 1.05 * chord)


def hermite(share: Array, start: Array, end: Array, start_slope: Array, end_slope: Array) -> Array:
    """The cubic with given values and slopes at 0 and 1."""
    chord = end - start
    bend = (1 - share) * (start_slope - chord) - share * (end_slope - chord)
    return np.asarray(start + share * (chord + (1 - share) * bend))


def find_root(function: Callable[[float], float], tolerance: float = 1e-13, high: float = 1.0) -> float:
    """A zero in [0, high] by the Illinois method. If rounding hides the change of sign, the better end."""
    (a, at_a), (b, at_b) = (0.0, function(0.0)), (high, function(high))
    if not at_a * at_b < 0:
        return a if abs(at_a) < abs(at_b) else b
    for _ in range(100):
        c = min(max(b - at_b * (b - a) / (at_b - at_a), 0.0), high)
        if abs(c - b) < tolerance or (at_c := function(c)) == 0:
            return c
        a, at_a = (b, at_b) if at_c * at_b < 0 else (a, at_a / 2)
        b, at_b = c, at_c
    return b

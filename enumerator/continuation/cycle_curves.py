"""Curves of bifurcations of cycles in two parameters.

Cycles then form a surface, and each kind of curve is one more equation on it.
"""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property

import numpy as np

from enumerator.continuation.arclength import Diverged, Event, Step
from enumerator.continuation.bifurcation_curves import BOGDANOV_TAKENS, GENERALIZED_HOPF
from enumerator.continuation.collocation import Loop
from enumerator.continuation.cycles import (
    CYCLE_FOLD,
    HOMOCLINIC,
    LONGEST_PERIOD,
    PERIOD_DOUBLING,
    SNIC,
    OnMesh,
    multiplier_gap,
    saddle_on,
)
from enumerator.continuation.field import Array, Box, eigenvalues

LONGEST_STEP = 0.12  # keeps the cubic between a step's ends within the tolerance
VANISHED = 0.01  # the amplitude at which a curve has reached a codimension-two point of rest points
SLOW = 0.05  # of the greatest speed; below it, a cycle is passing its saddle
DWELL = 18  # the time of that passage times the saddle's slowest rate; the parameters then err by about e^-DWELL
SADDLE_NODE = 0.02  # a saddle whose slowest rate is this share of the next has all but met a fold
DIFFERENCE = 1e-5  # along the surface, for a test's derivatives
LINGERING = 1e-3  # of the greatest speed; a fold of cycles this slow lies within its square of a homoclinic orbit


class CycleCurve(OnMesh):
    kind: str
    stride = 1 / 25

    def strain(self, step: Step) -> float:
        return max(super().strain(step), step.length / LONGEST_STEP)

    def _meshed(self, loop: Loop) -> Loop:
        if loop.period > LONGEST_PERIOD:
            raise Diverged(f"the period passed {LONGEST_PERIOD:g}")
        return loop.remeshed()

    def _vanished(self, loop: Loop) -> bool:
        return loop.amplitude < min(VANISHED, self.reference.amplitude)


class Homoclinics(CycleCurve):
    """Cycles so long that they are homoclinic to within the tolerance. The period is fixed within each step."""

    kind = HOMOCLINIC

    def newton(self, point: Array, border: Array) -> tuple[Array, Array]:
        period = np.zeros(len(point))
        period[-3] = 1
        update, _, tangent = self.solve(point, period, border)
        return update, tangent

    def signature(self, point: Array) -> Array:
        loop = self.loop(point)
        return np.append(loop.states[loop.speeds.argmin()], point[-2:] * self.scales[-2:])

    def strain(self, step: Step) -> float:
        change = np.log(self._rates(self.loop(step.end))[0] / self._start_rate)
        return max(super().strain(step), abs(float(change)) / 0.25)

    def events(self, step: Step) -> list[Event]:
        if self._vanished(end := self.loop(step.end)):
            return [Event(step, 1.0, BOGDANOV_TAKENS, final=True)]
        slowest, second = self._rates(end)[:2]
        if slowest < min(SADDLE_NODE * second, self._start_rate):
            return [Event(step, 1.0, SNIC, final=True)]
        return []

    def renewed(self, point: Array, tangent: Array) -> tuple[Homoclinics, Array, Array]:
        old, along = self.loop(point), replace(self.loop(point), unknowns=tangent)
        durations = self._durations(old)
        widths = durations / durations.sum()
        stretched = Loop(old.field, widths, np.concatenate([point[:-3], [np.log(durations.sum())], point[-2:]]))
        if (durations != old.period * old.widths).any():
            system = Homoclinics(stretched, self.box)
            stretched = system.loop(system.correct(stretched.unknowns, tangent * system.scales**2)[0])
        loop = self._meshed(stretched)
        system, tangent = Homoclinics(loop, self.box), replace(along, widths=widths).on(loop.widths).unknowns
        return system, *system.correct(loop.unknowns, tangent * system.scales**2)[:2]

    def _durations(self, loop: Loop) -> Array:
        """Of the mesh intervals, with the passage of the saddle made as long as its rates need."""
        durations = loop.period * loop.widths
        slow = loop.speeds.reshape(len(durations), -1).max(axis=1) < SLOW * loop.speeds.max()
        # In a symmetric game the cycle may pass several saddles.
        passages = (slow & ~np.roll(slow, 1)).sum()
        if not passages:
            return durations
        factor = passages * DWELL / self._rates(loop)[0] / durations[slow].sum()
        return durations if 0.8 < factor < 1.1 else np.where(slow, np.clip(factor, 0.7, 1.4) * durations, durations)

    @cached_property
    def _start_rate(self) -> float:
        return float(self._rates(self.reference)[0])

    def _rates(self, loop: Loop) -> Array:
        """The sizes of the real parts of the saddle's eigenvalues, the least first."""
        if (saddle := saddle_on(loop)) is None:
            raise Diverged("the orbit left its saddle")
        return np.sort(abs(eigenvalues(loop.field, saddle).real))


class TestedCurve(CycleCurve):
    """Where a test vanishes. Its zero is sought along `across`, a direction on the surface that crosses the curve."""

    def __init__(self, reference: Loop, box: Box, across: Array) -> None:
        super().__init__(reference, box)
        self.across = across / self.norm(across)
        self._row = self.across * self.scales**2

    @abstractmethod
    def test(self, point: Array, border: Array) -> float: ...

    def newton(self, point: Array, border: Array) -> tuple[Array, Array]:
        update, self.across, along = self.solve(point, self._row, border)
        point = point + update
        (value, slope), (_, drift) = (self._linear_part(point, border, own) for own in (self.across, along))
        if not slope:
            raise Diverged("the bifurcation is degenerate")
        return update - value / slope * self.across, along - drift / slope * self.across

    def _linear_part(self, point: Array, border: Array, direction: Array) -> tuple[float, float]:
        """The test and its derivative. Both sides leave the surface alike, which a central difference cancels."""
        size = DIFFERENCE * min(1, self.reference.amplitude) / self.norm(direction)
        ahead, behind = (self.test(point + side * direction, border) for side in (size, -size))
        return (ahead + behind) / 2, (ahead - behind) / (2 * size)

    def events(self, step: Step) -> list[Event]:
        return []

    def renewed(self, point: Array, tangent: Array) -> tuple[TestedCurve, Array, Array]:
        old = self.loop(point)
        loop = self._meshed(old)
        tangent, across = (replace(old, unknowns=own).on(loop.widths).unknowns for own in (tangent, self.across))
        system = type(self)(loop, self.box, across)
        return system, *system.correct(loop.unknowns, tangent * system.scales**2)[:2]


class CycleFolds(TestedCurve):
    """The surface of cycles folds over the plane of the parameters."""

    kind = CYCLE_FOLD

    def test(self, point: Array, border: Array) -> float:
        """How fast the parameters leave the curve as the cycle moves across it."""
        across, along = self.solve(point, self._row, border)[1:, -2:] / self.box.width
        return float((across[0] * along[1] - across[1] * along[0]) / np.linalg.norm(along))

    def events(self, step: Step) -> list[Event]:
        if self._vanished(end := self.loop(step.end)):
            return [Event(step, 1.0, GENERALIZED_HOPF, final=True)]
        if end.period > self.reference.period and lingers(end):
            return [Event(step, 1.0, HOMOCLINIC, final=True)]
        return []


def lingers(loop: Loop) -> bool:
    """Whether the cycle stays so long by a saddle that its fold cannot be told from a homoclinic orbit."""
    return bool(loop.speeds.min() < LINGERING * loop.speeds.max()) and saddle_on(loop) is not None


class PeriodDoublings(TestedCurve):
    """A multiplier is −1."""

    kind = PERIOD_DOUBLING

    def test(self, point: Array, border: Array) -> float:
        return multiplier_gap(self.loop(point).exponents, -1)

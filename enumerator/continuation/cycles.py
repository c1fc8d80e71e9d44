"""Continuing one family of cycles: its bifurcations, and how it ends."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from enumerator.continuation.arclength import ITERATIONS, Diverged, Equations, Event, Step, find_root
from enumerator.continuation.collocation import DEGREE, Loop
from enumerator.continuation.field import Array, Box
from enumerator.continuation.normal_forms import eigenvector, fold_coefficients, state_jacobian
from enumerator.continuation.rest_branches import BRANCH, HOPF
from enumerator.continuation.stability import crossings

CYCLE_FOLD, PERIOD_DOUBLING, TORUS = "cycle-fold", "period-doubling", "torus"
HOMOCLINIC, SNIC = "homoclinic", "snic"

SMALL = 2e-3  # the amplitude at which a family starts from a Hopf point
LONGEST_PERIOD = 1e6
WINDOW = 0.12  # an end at infinite period must show itself while the log-period grows by this much
SETTLED = 1e-7  # the parameter's movement over that window; what remains shrinks exponentially
GHOST_GAP = 1e-6  # how near to its fold a family is followed before a saddle-node on the cycle is declared
LAST_STEP = 1e-4  # in the parameter, to where a doubled family ends; a cubic then places the end well enough
LARGEST_EXPONENT = 23.0  # past a multiplier of 1e10, rounding hides whether the others cross the unit circle


class OnMesh(Equations):
    """Cycles on the mesh of `reference`, and in phase with it."""

    def __init__(self, reference: Loop, box: Box) -> None:
        self.reference, self.box = reference, box
        self._latest = self._reached = reference
        weights = np.repeat(np.sqrt(reference.widths / DEGREE), DEGREE * reference.field.dimension)
        self.scales = np.concatenate([weights / max(1, reference.amplitude / 2), [1], 1 / box.width])
        slopes = reference.slopes
        self._phase = np.append(slopes / np.linalg.norm(slopes), 0 * reference.shared)
        self.tolerance = 1e-6 * min(1, 100 * reference.amplitude)

    def loop(self, point: Array) -> Loop:
        """The last one is kept, with its multipliers; and so is the one at which the step ended."""
        for known in (self._latest, self._reached, self.reference):
            if point is known.unknowns:
                return known
        self._latest = Loop(self.reference.field, self.reference.widths, point)
        return self._latest

    def solve(self, point: Array, *rows: Array, forcing: Array | float = 0.0) -> Array:
        """The Newton update that keeps the phase and is normal to the rows; then a tangent for each row."""
        drift = self._phase @ (self.reference.unknowns - point)
        return self.loop(point).solve(np.array([self._phase, *rows]), drift, forcing)

    def signature(self, point: Array) -> Array:
        loop = self.loop(point)
        return np.append(loop.mean, loop.shared * self.scales[-len(loop.shared) :])

    def strain(self, step: Step) -> float:
        start, end = self.loop(step.start), self.loop(step.end)
        self._reached = end
        # A step through zero amplitude would come back along the same family, half a period out of phase.
        shrinking = 1 - np.vdot(start.states - start.mean, end.states - end.mean) / (
            np.linalg.norm(start.states - start.mean) ** 2
        )
        return float(max(shrinking / 0.6, abs(end.shared[0] - start.shared[0]) / 0.4))


@dataclass(eq=False)
class Cycles(OnMesh):
    """A family in one parameter."""

    reference: Loop
    box: Box
    folds: Sequence[Array] = ()
    """The folds of rest points, on which a family may end."""
    history: tuple[Array, ...] = ()
    """The log-period and parameter at the starts of earlier steps."""
    exponents: Array | None = None
    """Those at the end of the last step. A new mesh could move one of them across the axis unseen."""

    stride = 1 / 10

    def __post_init__(self) -> None:
        super().__init__(self.reference, self.box)

    def newton(self, point: Array, border: Array) -> tuple[Array, Array]:
        update, tangent = self.solve(point, border)
        return update, tangent

    def strain(self, step: Step) -> float:
        shape = super().strain(step)
        # Multipliers near the unit circle should move slowly, but beside a saddle they cannot be made to.
        drift = abs(np.tanh(self.loop(step.end).exponents.real) - np.tanh(self._start_exponents.real)).max()
        return float(max(shape, min(drift / 0.5, 0.99)))

    def renewed(self, point: Array, tangent: Array) -> tuple[Cycles, Array, Array]:
        old = self.loop(point)
        if old.period > LONGEST_PERIOD:
            raise Diverged(f"the period passed {LONGEST_PERIOD:g} with no saddle or fold to explain it")
        loop = old.remeshed()
        system = Cycles(loop, self.box, self.folds, (*self.history, point[-2:]), old.exponents)
        if loop is old:
            return system, point, tangent / system.norm(tangent)
        tangent = replace(old, unknowns=tangent).on(loop.widths).unknowns
        return system, *system.correct(loop.unknowns, tangent * system.scales**2)[:2]

    def events(self, step: Step) -> list[Event]:
        end = self.loop(step.end)
        ending = self._ending(end)
        if ending:
            return [Event(step, 1.0, ending, final=True)]
        if (position := self._halving(step)) is not None:
            return [Event(step, position, PERIOD_DOUBLING, final=True)]
        return list(self._bifurcations(step, self._start_exponents, end.exponents))

    def _halving(self, step: Step) -> float | None:
        """Where the cycle's two turns coincide, so that the family has met the one whose period it doubles.

        The turns change places there. That sign is sharp, while the equations are singular and blur the point itself.
        """
        if step.tangent[-1] * step.end_tangent[-1] >= 0:
            return None
        before, after = (self.loop(point).mismatch(2) for point in (step.start, step.end))
        if np.vdot(before, after) >= 0:
            return None
        position = find_root(lambda position: float(np.vdot(self.loop(step.at(position)).mismatch(2), before)))
        left = abs(self.loop(step.at(position)).mismatch(2)).max()
        if left > abs(after - before).max() / 10:
            return None
        if abs(step.at(position)[-1] - step.start[-1]) > LAST_STEP * self.box.unit[0]:
            raise Diverged("its period halves too abruptly")
        return position

    @cached_property
    def _start_exponents(self) -> Array:
        return self.reference.exponents if self.exponents is None else self.exponents

    def _bifurcations(self, step: Step, before: Array, after: Array) -> Iterator[Event]:
        """A very unstable multiplier can pass from below −1 to above 1 within a step, so counting is not enough."""
        legible = max(before[0].real, after[0].real) < LARGEST_EXPONENT
        doubles, crosses = (legible and multiplier_gap(before, at) * multiplier_gap(after, at) < 0 for at in (-1, 1))
        # Beside a Hopf point one multiplier is 1 but for rounding, and its crossings mean nothing.
        if max(abs(before).min(), abs(after).min()) > 1e-6 and (event := self._at_one(step, crosses, legible)):
            yield event
        if doubles:
            yield Event(step, step.locate(lambda point: multiplier_gap(self._exponents(point), -1)), PERIOD_DOUBLING)
        counts = [int((exponents.real > 0).sum()) for exponents in (before, after)]
        if legible and abs(counts[1] - counts[0]) > doubles + crosses:
            for position, angle in crossings(step, self._exponents, *counts):
                kind = PERIOD_DOUBLING if angle > np.pi - 1e-6 else TORUS if angle else BRANCH
                if not {PERIOD_DOUBLING: doubles, BRANCH: crosses}.get(kind):
                    yield Event(step, position, kind)

    def _at_one(self, step: Step, crosses: bool, legible: bool) -> Event | None:
        """What happens where the family turns, or a multiplier crosses 1."""
        turn = step.turning_point()
        # Where the parameter all but stands still, rounding moves and invents turns.
        moves = np.ptp(step.at(np.array([0, 0.5, 1]))[:, -1]) > SETTLED * self.box.unit[0]
        if crosses and turn is None:
            position = step.locate(lambda point: multiplier_gap(self._exponents(point), 1))
            return Event(step, position, BRANCH if moves else CYCLE_FOLD)
        if turn is None or not (crosses or moves):
            return None
        loop = self.loop(step.at(turn))
        if crosses or not legible:
            return Event(step, turn, CYCLE_FOLD)
        # A family that turns where a multiplier only touches 1 has met the family that it branches from.
        return Event(step, turn, BRANCH, final=True) if abs(loop.exponents).min() < 1e-3 else None

    def _exponents(self, point: Array) -> Array:
        return self.loop(point).exponents

    def _ending(self, loop: Loop) -> str | None:
        if loop.amplitude < min(SMALL / 2, self.reference.amplitude):
            return HOPF
        earlier = [k for k, (log_period, _) in enumerate(self.history) if log_period < loop.unknowns[-2] - WINDOW]
        if not earlier:
            return None
        log_periods, values = np.array([*self.history[earlier[-1] :], loop.unknowns[-2:]]).T
        if np.ptp(values) < SETTLED * self.box.unit[0] and saddle_on(loop) is not None:
            return HOMOCLINIC
        if ghosts := ghosts_on(loop, self.folds, self.box):
            passage = sum(_passage_time(loop, fold, values) for fold in ghosts)
            if (abs(passage / np.exp(log_periods) - 1) < 0.1).all():
                return SNIC
        return None


def multiplier_gap(exponents: Array, value: int) -> float:
    """Changes sign where a real multiplier passes `value`."""
    return float(np.prod(np.exp(exponents) - value).real)


def saddle_on(loop: Loop) -> Array | None:
    """The rest point that the cycle all but touches."""
    slowest, n = loop.points(loop.states[loop.speeds.argmin()]), loop.field.dimension
    saddle = slowest.copy()
    for _ in range(ITERATIONS):
        velocity, jacobian = loop.field.linearise(saddle)
        update = np.linalg.lstsq(jacobian[:, :n], -velocity)[0]
        saddle[:n] += update
        if not np.linalg.norm(saddle - slowest) < loop.amplitude / 50:
            return None
        if abs(update).max() < Equations.tolerance:
            return saddle
    return None


def ghosts_on(loop: Loop, folds: Sequence[Array], box: Box) -> list[Array]:
    """The folds that the cycle all but touches."""
    near = [fold for fold in folds if abs(fold[-1] - loop.parameter) < GHOST_GAP * box.unit[0]]
    return [fold for fold in near if loop.distance(fold[None, :-1])[0] < loop.amplitude / 50]


def _passage_time(loop: Loop, fold: Array, values: Array) -> Array:
    """The time to cross the bottleneck that a fold leaves behind, or 0 on the side where rest points block it.

    Only a cycle that ends on the fold spends nearly all its period there. One that ends in a homoclinic orbit
    just past the fold reaches the fold's parameter value with a finite period.
    """
    a, b, c = fold_coefficients(loop.field, fold, eigenvector(state_jacobian(loop.field, fold), 0))
    squeeze = a * b * (values - fold[-1])
    return np.where(squeeze > 0, np.pi * abs(c) / np.sqrt(abs(squeeze) + 1e-300), 0)


def settle(guess: Loop) -> Loop:
    """The cycle near `guess` at the same parameter value, on a mesh that suits it."""
    box = Box(guess.unknowns[-1:], guess.unknowns[-1:] + 1)
    for _ in range(3):
        system = Cycles(guess, box)
        loop = system.loop(system.pin(guess.unknowns)[0])
        if loop.amplitude < SMALL / 2:
            raise Diverged("the cycle shrank to a rest point")
        if (guess := loop.remeshed()) is loop:
            break
    return loop

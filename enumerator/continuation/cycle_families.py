"""Every family of cycles that starts at a Hopf point, branches from another family, or attracts a trajectory."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from enumerator.budget import Budget
from enumerator.continuation.arclength import RANGE, Diverged, Event, Path, Segment, follow, follow_both_ways
from enumerator.continuation.attractors import same_cycle
from enumerator.continuation.collocation import DEGREE, FEWEST_INTERVALS, Loop
from enumerator.continuation.cycles import HOMOCLINIC, PERIOD_DOUBLING, SETTLED, SMALL, Cycles, settle
from enumerator.continuation.field import Array, Box, Field, distinct
from enumerator.continuation.normal_forms import hopf_modes
from enumerator.continuation.rest_branches import BRANCH, FOLD, HOPF, Branches, Curves

FAMILIES = 40  # near a homoclinic orbit to a saddle-focus there are infinitely many
OFFSET = 0.01  # of a new family's first cycle from its parent


@dataclass(frozen=True, eq=False)
class Family:
    origin: Event | None
    """The bifurcation that it was started from, if any."""
    paths: list[Path]


def loop_of(place: Event | Segment, point: Array) -> Loop:
    assert isinstance(place.step.system, Cycles)
    return place.step.system.loop(point)


def piece_end(piece: Segment) -> Loop:
    """The multipliers at the end of a whole step are known already."""
    return loop_of(piece, piece.step.end if piece.last == 1 else piece.ends[1])


def _corrected(guesses: Iterator[tuple[Loop, Array]], box: Box) -> Iterator[tuple[Loop, Array]]:
    """The cycle near each guess that has one, and its family's tangent."""
    for guess, direction in guesses:
        system = Cycles(guess, box)
        with suppress(Diverged):
            point, tangent, _ = system.correct(guess.unknowns, direction * system.scales**2)
            yield system.loop(point), tangent


class Families(Curves):
    def __init__(
        self, field: Field, box: Box, branches: Branches, least: float, budget: Budget, generations: int
    ) -> None:
        """No family reaches the range from a parameter below `least`."""
        super().__init__(field, box, budget)
        self.branches, self._generations = branches, generations
        self._limits = f"the limits are {FAMILIES} families and {generations} successive branchings"
        self.families: list[Family] = []
        self.unfollowed: list[tuple[str, Array, str]] = []
        """What was not followed, from where, and why."""
        self._folds = [event.point for event in branches.bifurcations if event.kind == FOLD]
        for event in branches.bifurcations:
            if event.kind == HOPF:
                self._start(event, self._from_hopf(event.point), generation=0)
        for loop in self._entering(branches, least):
            self.include(loop)

    def at(self, value: float) -> list[Loop]:
        return distinct((loop_of(piece, piece.solution(value)) for piece in self.pieces_at(value)), same_cycle)

    def include(self, loop: Loop, last: bool = False) -> None:
        """Follow the family of a cycle that was found some other way. After the `last` pass, only note it."""
        if self._known(loop):
            return
        what, system = "the family of a cycle", Cycles(loop, self.box, self._folds)
        if last or len(self.families) >= FAMILIES:
            self.unfollowed.append((what, loop.unknowns, "it turned up in the last pass" if last else self._limits))
            return
        try:
            self._record(None, follow_both_ways(system, *system.pin(loop.unknowns), self.budget), 0)
        except Diverged as failure:
            self.unfollowed.append((what, loop.unknowns, str(failure)))

    def _start(self, origin: Event, guesses: Iterator[tuple[Loop, Array]], generation: int) -> None:
        """Follow the family through each guess, which comes with its direction away from `origin`."""
        failure: str | None = "no cycle was found beside it"
        for loop, tangent in _corrected(guesses, self.box):
            failure = None
            if not self.box.low[0] <= loop.parameter <= self.box.high[0] or self._known(loop):
                continue
            if generation > self._generations or len(self.families) >= FAMILIES:
                failure = self._limits
                break
            path = follow(Cycles(loop, self.box, self._folds), loop.unknowns, tangent, self.budget)
            self._record(origin, [path], generation)
        if failure:
            self.unfollowed.append((f"the cycles from a {origin.kind} point", origin.point, failure))

    def _entering(self, branches: Branches, least: float) -> Iterator[Loop]:
        """Cycles that reach the range from a Hopf point near it. If they are unstable, nothing else finds them."""
        for flank, events in branches.beyond(least):
            folds = [event.point for event in events if event.kind == FOLD]
            for hopf in (event for event in events if event.kind == HOPF):
                for loop, tangent in _corrected(self._from_hopf(hopf.point), flank):
                    path = follow(Cycles(loop, flank, folds), loop.unknowns, tangent, self.budget)
                    if path.end == RANGE and self.box.low[0] <= path.last[-1] <= self.box.high[0]:
                        yield piece_end(path.pieces[-1])

    def _record(self, origin: Event | None, paths: list[Path], generation: int) -> None:
        for path in paths:
            path.events = [event for event in path.events if event.final or not self._noise(event, path)]
        self.add(paths)
        self.families.append(Family(origin, paths))
        if self.budget.progress:
            self.budget.progress("Following families of cycles", len(self.families), FAMILIES)
        for event in (event for path in paths for event in path.events):
            if event.kind in (PERIOD_DOUBLING, BRANCH) and not event.final:
                self._start(event, self._from_cycle(event), generation + 1)
            elif event.kind == PERIOD_DOUBLING:
                self._rejoin(event)

    def _rejoin(self, event: Event) -> None:
        """Follow the family that a doubled one ends on, from a little before the end."""
        guess = loop_of(event, event.point).halved()
        guess.unknowns[-1] = event.step.start[-1]
        try:
            self.include(settle(guess))
        except Diverged as failure:
            self.unfollowed.append(("the cycles of half the period", event.point, str(failure)))

    def _noise(self, event: Event, path: Path) -> bool:
        """What happens nearer to a homoclinic orbit than its own value is known may be rounding error."""
        return path.end == HOMOCLINIC and abs(event.point[-1] - path.last[-1]) <= SETTLED * self.box.unit[0]

    def _known(self, loop: Loop) -> bool:
        value, log_period = loop.parameter, loop.unknowns[-2]
        near = (p for p in self.pieces_at(value) if abs(p.ends[:, -2] - log_period).min() < p.step.length)
        return any(same_cycle(loop, loop_of(piece, piece.solution(value))) for piece in near)

    def _from_hopf(self, point: Array) -> Iterator[tuple[Loop, Array]]:
        frequency, modes = hopf_modes(self.field, point)
        # Symmetry can give several modes one frequency, and then only special mixtures of them are cycles.
        mixtures = np.random.default_rng(0).normal(size=(8 * (len(modes) - 1), len(modes), 2)) @ [1, 1j]
        for mode in [*modes, *mixtures @ modes]:
            widths = np.full(FEWEST_INTERVALS, 1 / FEWEST_INTERVALS)
            times = np.arange(1, FEWEST_INTERVALS * DEGREE + 1) / (FEWEST_INTERVALS * DEGREE)
            wave = np.outer(np.exp(2j * np.pi * times), mode).real
            wave *= SMALL / np.linalg.norm(wave, axis=1).max()
            unknowns = np.append(point[:-1] + wave, [np.log(2 * np.pi / frequency), point[-1]])
            yield Loop(self.field, widths, unknowns), np.append(wave, [0, 0])

    def _from_cycle(self, event: Event) -> Iterator[tuple[Loop, Array]]:
        parent = loop_of(event, event.point)
        along = Loop(self.field, parent.widths, event.step.tangent)
        if event.kind == PERIOD_DOUBLING:
            parent, along = parent.doubled(), along.doubled()
            along.unknowns[-2] = event.step.tangent[-2]
        system = Cycles(parent, self.box)
        # The equations are singular here, so the response to any forcing is the new family's direction.
        forcing = np.random.default_rng(0).normal(size=(len(parent.widths), DEGREE, self.field.dimension))
        direction = system.solve(parent.unknowns, along.unknowns * system.scales**2, forcing=forcing)[0]
        direction *= OFFSET * min(1, parent.amplitude) / system.norm(direction)
        for side in (1,) if event.kind == PERIOD_DOUBLING else (1, -1):
            yield Loop(self.field, parent.widths, parent.unknowns + side * direction), side * direction

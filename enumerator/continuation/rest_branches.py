"""Branches of rest points in one parameter, with their folds, branch points and Hopf points."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise

import numpy as np

from enumerator.budget import Budget
from enumerator.continuation.arclength import (
    FIRST_STEP,
    LOST,
    RANGE,
    SHORTEST_STEP,
    Diverged,
    Equations,
    Event,
    Path,
    Segment,
    Step,
    bordered_solve,
    follow,
    follow_both_ways,
)
from enumerator.continuation.field import Array, Box, Field, distinct, eigenvalues
from enumerator.continuation.stability import SAME_POSITION, crossings

FOLD, BRANCH, HOPF = "fold", "branch", "hopf"

MOVE = 0.08  # the most that an observed coordinate may change in one step
DIP = 1e-5  # an eigenvalue that crosses the axis by less than this, and returns within a step, goes unseen
SAME_VALUE = 1e-7  # bifurcations this close in the parameter share one boundary between intervals
SAME_STATE = 1e-5
PASSES = 6  # of seeding between the bifurcations that the previous pass found


class RestPoints(Equations):
    def __init__(self, field: Field, box: Box, landmarks: Array | None = None) -> None:
        self.field, self.box = field, box
        self.scales = np.append(np.ones(field.dimension), 1 / box.width)
        self._landmarks = None if landmarks is None else landmarks * self.scales

    def newton(self, point: Array, border: Array) -> tuple[Array, Array]:
        return bordered_solve(*self.field.linearise(point), border)

    def strain(self, step: Step) -> float:
        spectra = _spectra(self, step)
        if step.length > SAME_STATE and _opposite_crossings(spectra[0], spectra[-1]):
            return 2.0
        start, middle, end = spectra.real
        # A parabola that dips through zero between its ends bends by over a quarter of the larger end.
        bend = abs(middle - (start + end) / 2) / (np.maximum(abs(start), abs(end)) / 5 + DIP)
        move = np.ptp(self.field.observe(np.array([step.start, step.end])), axis=0).max()
        return float(max(np.sqrt(bend.max()), move / MOVE, step.length / self._clearance(step.start)))

    def _clearance(self, point: Array) -> float:
        """A length that reaches no landmark from afar, and never two at once."""
        if self._landmarks is None:
            return np.inf
        nearest, second = np.sort([*np.linalg.norm(self._landmarks - point * self.scales, axis=1), np.inf])[:2]
        return float(max(nearest / 2, min(second / 4, FIRST_STEP), 100 * SHORTEST_STEP))

    def events(self, step: Step) -> list[Event]:
        before, after = (_spectra(self, step)[[0, -1]].real > 0).sum(axis=1)
        found = crossings(step, self.exponents, before, after)
        events = [Event(step, position, HOPF if frequency else BRANCH) for position, frequency in found]
        if (turn := step.turning_point()) is None:
            return events
        others = [event for event in events if event.kind == HOPF or abs(event.position - turn) > SAME_POSITION]
        # An eigenvalue crosses zero at a fold, though a Hopf point close by may hide it from the count.
        # On the side branch of a pitchfork it only touches zero.
        crosses = (after - before - sum(event.kind == BRANCH for event in others)) % 2
        return [*others, Event(step, turn, FOLD if crosses else BRANCH)]

    def exponents(self, point: Array) -> Array:
        return eigenvalues(self.field, point)


@lru_cache(maxsize=1)
def _spectra(system: RestPoints, step: Step) -> Array:
    """The eigenvalues at the start, middle and end."""
    return eigenvalues(system.field, np.array([step.start, step.at(0.5), step.end]))


def _opposite_crossings(before: Array, after: Array) -> bool:
    """Whether one eigenvalue turns stable while another turns unstable, which no count would show."""
    moved = after[abs(before[:, None] - after).argmin(axis=1)].real
    return bool(((before.real > 0) & (moved < 0)).any() and ((before.real < 0) & (moved > 0)).any())


class Curves:
    """The curves followed so far in one parameter."""

    def __init__(self, field: Field, box: Box, budget: Budget) -> None:
        self.field, self.box, self.budget = field, box, budget
        self.curves: list[list[Path]] = []
        """Each is one path, or the two on either side of a seed."""
        self._pieces: list[Segment] = []
        self._spans = np.empty((0, 2))

    def add(self, paths: list[Path]) -> None:
        pieces = [piece for path in paths for piece in path.pieces]
        self.curves.append(paths)
        self._pieces += pieces
        self._spans = np.vstack([self._spans, *(piece.span for piece in pieces)])

    def pieces_at(self, value: float) -> list[Segment]:
        """Neighbouring pieces meet only to rounding error, so a value at their joint gives both."""
        (lows, highs), slack = self._spans.T, SAME_VALUE / 100 * self.box.unit[0]
        return [self._pieces[k] for k in np.flatnonzero((lows - slack <= value) & (value <= highs + slack))]


class Branches(Curves):
    """Every branch through the rest points that `finder` gives: at `values`, and then between the bifurcations."""

    def __init__(
        self,
        field: Field,
        box: Box,
        finder: Callable[[Array], list[Array]],
        values: list[float],
        budget: Budget,
        landmarks: Array | None = None,
    ) -> None:
        """No step passes over one of the `landmarks`, which are near singular rest points."""
        super().__init__(field, box, budget)
        self.system, self._finder = RestPoints(field, box, landmarks), finder
        self.bifurcations: list[Event] = []
        self.extend(values)

    def extend(self, values: list[float]) -> None:
        """Add the branches through the rest points at more values."""
        box, budget = self.box, self.budget
        for _ in range(PASSES):
            known = len(self.bifurcations)
            for seeds in self._finder(np.array(values)):
                self._follow(seeds)
            # The list grows meanwhile, and the new branches' own branch points count too.
            for event in islice(self.bifurcations, known, None):
                if event.kind == BRANCH:
                    self._switch(event.point)
            fresh = [event.point[-1] for event in self.bifurcations[known:] if event.kind != HOPF]
            bounds = cuts(box, (event.point[-1] for event in self.bifurcations if event.kind != HOPF))
            values = [inside(a, b) for a, b in pairwise(bounds) if any(a <= value <= b for value in fresh)]
            if not values or budget.remaining <= 0:
                break
        # A pitchfork's side branch turns at the branch point, where rounding can make the turn look like a fold.
        crossing = [replace(event, kind=FOLD) for event in self.bifurcations if event.kind == BRANCH]
        self.bifurcations = [own for own in self.bifurcations if not any(self._same(own, other) for other in crossing)]
        for path in (path for paths in self.curves for path in paths if path.end == LOST):
            if budget.remaining > 0 and any(self._merges(path.last, event) for event in self.bifurcations):
                path.end = BRANCH

    def at(self, value: float) -> Array:
        """The rest points at one value of the parameter."""
        found = (piece.solution(value) for piece in self.pieces_at(value))
        points = distinct(found, lambda point, other: abs(point - other).max() < SAME_STATE)
        return np.array(points).reshape(-1, self.field.dimension + 1)

    def beyond(self, least: float) -> Iterator[tuple[Box, list[Event]]]:
        """For each branch that leaves the range: the next range above `least`, overlapping a little, and its events."""
        for path in (path for paths in self.curves for path in paths if path.end == RANGE):
            shift = 0.999 * self.box.width * np.sign(path.last[-1] - self.box.low - self.box.width / 2)
            flank = Box(np.maximum(self.box.low + shift, least), self.box.high + shift)
            system = RestPoints(self.field, flank)
            system.stride = 1
            yield flank, follow(system, path.last, path.events[-1].step.tangent, self.budget).events

    def _follow(self, seeds: Iterable[Array]) -> None:
        for seed in seeds:
            if self.budget.remaining <= 0 or self.holds(seed):
                continue
            try:
                point, tangent = self.system.pin(seed)
            except Diverged:  # a singular seed; its branch has regular points at other values
                continue
            self.add(paths := follow_both_ways(self.system, point, tangent, self.budget))
            events = [event for path in paths for event in path.events if not event.final]
            self.bifurcations += [
                event
                for event in distinct(events, self._same)
                if not any(self._same(event, other) for other in self.bifurcations)
            ]

    def holds(self, seed: Array) -> bool:
        """Whether a rest point lies on a branch that was followed."""
        pieces = sorted(self.pieces_at(seed[-1]), key=lambda piece: abs(piece.step.start - seed).max())
        return any(abs(piece.solution(seed[-1]) - seed).max() < SAME_STATE for piece in pieces)

    def _switch(self, point: Array) -> None:
        """Follow the other branches through a branch point, from a short way along its null space."""
        _, sizes, rows = np.linalg.svd(self.field.linearise(point)[1] / self.system.scales)
        kernel = rows[min((sizes > 1e-5 * max(sizes[0], 1)).sum(), len(sizes) - 1) :]
        mixtures = np.random.default_rng(0).normal(size=(4 ** min(len(kernel), 3), len(kernel)))
        for direction in mixtures @ kernel / np.linalg.norm(mixtures, axis=1, keepdims=True):
            try:
                guess = point + 0.02 * direction / self.system.scales
                seed = self.system.correct(guess, direction * self.system.scales)[0]
            except Diverged:
                continue
            if self.box.low[0] < seed[-1] < self.box.high[0]:
                self._follow([seed])

    def _merges(self, point: Array, event: Event) -> bool:
        """Branches can be so nearly degenerate beside a symmetric branch point that rounding stops them short."""
        gap = abs(point - event.point)
        return event.kind == BRANCH and gap[-1] < 1e-3 * self.box.unit[0] and gap.max() < MOVE

    def _same(self, event: Event, other: Event) -> bool:
        gap = abs(event.point - other.point)
        return event.kind == other.kind and gap[-1] < SAME_VALUE * self.box.unit[0] and gap.max() < 1e-3


def cuts(box: Box, values: Iterable[float]) -> list[float]:
    """The ends of the range, and between them the distinct `values` in order."""
    (low,), (high,), gap = box.low, box.high, SAME_VALUE * box.unit[0]
    bounds = [float(low)]
    for value in sorted(values):
        if bounds[-1] + gap < value < high - gap:
            bounds.append(float(value))
    return [*bounds, float(high)]


def inside(low: float, high: float) -> float:
    """A short decimal near the middle of an interval, so that results at it can be quoted and rerun."""
    return round((low + high) / 2, int(np.ceil(-np.log10((high - low) / 4))))

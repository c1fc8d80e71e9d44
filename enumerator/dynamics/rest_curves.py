"""Curves of folds, Hopf points and branch points in two parameters, and the special points on them."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from enumerator.budget import Budget
from enumerator.continuation.arclength import Diverged, Event, Path, between, follow, follow_both_ways, in_sequence
from enumerator.continuation.bifurcation_curves import (
    BOGDANOV_TAKENS,
    CUSP,
    GENERALIZED_HOPF,
    BranchPoints,
    Defining,
    Folds,
    Hopfs,
)
from enumerator.continuation.field import Array
from enumerator.continuation.normal_forms import hopf_modes
from enumerator.continuation.rest_branches import BRANCH, FOLD, HOPF, Branches
from enumerator.dynamics.all_branches import all_branches
from enumerator.dynamics.bifurcations import (
    CURVE_SAMPLES,
    LOCAL_TOLERANCE,
    Bifurcation,
    Curve,
    Loss,
    losses,
    ordered,
    place,
)
from enumerator.dynamics.model import Model
from enumerator.dynamics.rest_points import Equilibria

SLICES = 8  # on each line, at which rest points are sought if there is no proof


class RestCurves:
    def __init__(self, model: Model, budget: Budget, equilibria: Equilibria | None) -> None:
        self.model, self.budget, self.equilibria = model, budget, equilibria
        self.curves: list[Curve] = []
        self._special: list[Event] = []
        self.lost: list[Loss] = []
        self._scales = np.append(np.ones(model.field.dimension), 1 / model.box.width)
        self._left: list[Event] = []
        self._followed: list[tuple[str, list[Path]]] = []

    def cross(self, fixed: int, value: float) -> None:
        """Follow the curves that cross the line on which one parameter has this value."""
        branches, _ = all_branches(self.model.section(fixed, value), SLICES, self.budget, self.equilibria)
        what, n = "a branch of rest points", self.model.field.dimension
        self.lost += losses(what, branches.curves, lambda end: self.model.values(np.insert(end, n + fixed, value)))
        self.include(fixed, value, branches)

    def include(self, fixed: int, value: float, branches: Branches) -> None:
        """Follow the curves through the bifurcations of a line's branches."""
        field, box = self.model.field, self.model.box
        for event in branches.bifurcations:
            if self._known(event.kind, point := np.insert(event.point, field.dimension + fixed, value), fixed):
                continue
            if event.kind == HOPF:
                self._follow(Hopfs(field, box, point, hopf_modes(field, point)[0] ** 2), fixed - 2)
            elif event.kind == FOLD:
                self._follow(Folds(field, box, point), fixed - 2)
            else:
                self._follow(BranchPoints(field, box, point, 1 - fixed), fixed - 2)

    def special_points(self) -> tuple[Bifurcation, ...]:
        """Those found so far. The Hopf curves that start from them are followed first."""
        for event in self._special:
            if event.kind == BOGDANOV_TAKENS and event not in self._left:
                self._left.append(event)
                self._leave(_core(event))
        return ordered(_special(self.model, event) for event in self._special)

    def _leave(self, point: Array) -> None:
        """Follow the Hopf curve from a Bogdanov–Takens point, in case it is too short to cross any line."""
        ends = [path.events[-1] for _, paths in self._followed for path in paths if path.end == BOGDANOV_TAKENS]
        if not any(self._close(point, _core(end)) for end in ends):
            self._follow(Hopfs(self.model.field, self.model.box, point, 1e-6), -3, BOGDANOV_TAKENS)

    def _follow(self, system: Defining, pinned: int, origin: str | None = None) -> None:
        what = f"a curve of {system.kind} points"
        try:
            start = system.pin(system.guess, pinned)
        except Diverged as failure:
            self.lost.append(Loss(what, self.model.values(system.guess), str(failure)))
            return
        paths = [follow(system, *start, self.budget)] if origin else follow_both_ways(system, *start, self.budget)
        self._followed.append((system.kind, paths))
        self.lost += losses(what, [paths], self.model.values)
        if in_sequence(paths):
            self.curves.append(_curve(self.model, system.kind, paths, origin))
        for event in (event for path in paths for event in path.events):
            if event.kind in (CUSP, BOGDANOV_TAKENS, GENERALIZED_HOPF, BRANCH) and not any(
                event.kind == other.kind and self._close(_core(event), _core(other)) for other in self._special
            ):
                self._special.append(event)

    def _known(self, kind: str, point: Array, fixed: int) -> bool:
        """Whether a curve already followed passes through a point of the line on which `fixed` is constant."""
        target, axis = point * self._scales, fixed - 2
        for piece in (p for own, paths in self._followed if own == kind for p in in_sequence(paths)):
            system = piece.step.system
            start, end = map(system.signature, piece.ends)
            if between(start, target, end) or np.linalg.norm(start - target) < 1e-6:
                guess = piece.at(float(np.linalg.norm(target - start) / np.linalg.norm(end - start)))
                guess[axis] = point[axis]
                with suppress(Diverged):
                    guess = system.pin(guess, axis)[0]
                if np.linalg.norm(system.signature(guess) - target) < 1e-4:
                    return True
        return False

    def _close(self, point: Array, other: Array) -> bool:
        return bool(np.linalg.norm((point - other) * self._scales) < 1e-4)


def _core(event: Event) -> Array:
    assert isinstance(event.step.system, Defining)
    return event.step.system.rest_point(event.point)


def _special(model: Model, event: Event) -> Bifurcation:
    point = place(model, event.kind, _core(event), LOCAL_TOLERANCE)
    if event.kind == GENERALIZED_HOPF:
        return replace(point, frequency=float(np.sqrt(event.point[-3])) * model.rate)
    return point


def _curve(model: Model, kind: str, paths: list[Path], origin: str | None) -> Curve:
    pieces = in_sequence(paths)
    values = np.vstack([pieces[0].ends[0], *(piece.at(CURVE_SAMPLES) for piece in pieces)])[:, -2:]
    subcritical = [
        isinstance(system := piece.step.system, Hopfs) and system.lyapunov(piece.at(0.5)) > 0 for piece in pieces
    ]
    ends = origin or paths[0].end, paths[-1].end
    return Curve(kind, ends, values.clip(model.box.low, model.box.high), np.repeat(subcritical, len(CURVE_SAMPLES)))

"""Curves of homoclinic orbits, folds of cycles and period doublings, from where they cross a line."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np

from enumerator.budget import Budget
from enumerator.continuation.arclength import Diverged, Event, Path, follow_both_ways, in_sequence
from enumerator.continuation.bifurcation_curves import BOGDANOV_TAKENS, GENERALIZED_HOPF
from enumerator.continuation.collocation import Loop
from enumerator.continuation.cycle_curves import CycleCurve, CycleFolds, Homoclinics, PeriodDoublings, lingers
from enumerator.continuation.cycle_families import Families, loop_of
from enumerator.continuation.cycles import CYCLE_FOLD, HOMOCLINIC, PERIOD_DOUBLING, TORUS
from enumerator.continuation.field import Array, polyline_distance
from enumerator.continuation.rest_branches import BRANCH, HOPF
from enumerator.dynamics.bifurcations import CURVE_SAMPLES, CYCLE_TOLERANCE, Bifurcation, Curve, Loss, losses
from enumerator.dynamics.model import Model

ON_CURVE = 1e-4  # of the axes; a bifurcation this near a curve of its kind lies on it
REACH = 0.05  # of the axes; a curve whose cycles vanish this near a special point is carried on to it
BESIDE = (3e-3, 2e-2, 3e-4)  # of the axes; how far from such a point its curve is sought, if no other line met it
BORN_AT = {BOGDANOV_TAKENS: HOMOCLINIC, GENERALIZED_HOPF: CYCLE_FOLD}


class CycleCurves:
    def __init__(self, model: Model, special: Callable[[], Sequence[Bifurcation]], budget: Budget) -> None:
        """`special` gives the codimension-two points of rest points, at which curves may end."""
        self.model, self.special, self.budget = model, special, budget
        self.curves: list[Curve] = []
        self.lost: list[Loss] = []

    def cross(self, fixed: int, value: float, families: Families) -> None:
        """Follow the curves through the bifurcations of the families on which one parameter has this value."""
        for event in (event for paths in families.curves for path in paths for event in path.events):
            values = np.insert(event.point[-1:], fixed, value)
            if event.kind in (TORUS, BRANCH) and not event.final:
                what = f"a curve of {event.kind} points of cycles"
                self.lost.append(Loss(what, self.model.values(values), "curves of this kind are not followed"))
            elif (system := self._system(event, fixed, value)) and not self._known(system.kind, values):
                self._follow(system, fixed - 2)

    def lacks(self, point: Bifurcation) -> bool:
        """Whether a curve of cycles must leave this special point, and none has been followed to it."""
        place = [*point.at.values()]
        ends = (curve.values[k].tolist() for curve in self.curves for k in (0, -1) if curve.ends[k] == point.kind)
        return point.kind in BORN_AT and place not in ends

    def lines_beside(self, point: Bifurcation, curves: Sequence[Curve]) -> Iterator[tuple[int, float]]:
        """Lines across the Hopf curve near a special point, which the curve of cycles leaves along it."""
        box = self.model.box
        centre = box.shares(np.array([*point.at.values()]))
        for distance, curve in product(BESIDE, (curve for curve in curves if curve.kind == HOPF)):
            offsets = box.shares(curve.values) - centre
            if polyline_distance(np.zeros((1, 2)), offsets)[0] < ON_CURVE:
                lengths = np.linalg.norm(offsets, axis=1)
                for k in np.flatnonzero(np.diff(lengths < distance)):
                    offset = offsets[k + (lengths[k] < distance)]
                    offset, fixed = offset * distance / np.linalg.norm(offset), int(abs(offset).argmax())
                    yield fixed, float(box.values(centre + offset)[fixed])

    def _system(self, event: Event, fixed: int, value: float) -> CycleCurve | None:
        place = len(event.point) - 1 + fixed
        loop = Loop(self.model.field, loop_of(event, event.point).widths, np.insert(event.point, place, value))
        if event.kind == HOMOCLINIC:
            return Homoclinics(loop, self.model.box)
        if (
            event.kind not in (CYCLE_FOLD, PERIOD_DOUBLING)
            or event.final
            or (event.kind == CYCLE_FOLD and lingers(loop))
        ):
            return None
        kind = CycleFolds if event.kind == CYCLE_FOLD else PeriodDoublings
        return kind(loop, self.model.box, np.insert(event.step.tangent, place, 0))

    def _known(self, kind: str, values: Array) -> bool:
        box = self.model.box
        near = ON_CURVE + CYCLE_TOLERANCE * (box.unit / box.width).max()
        own = (box.shares(curve.values) for curve in self.curves if curve.kind == kind)
        return any(polyline_distance(box.shares(values)[None], curve)[0] < near for curve in own)

    def _follow(self, system: CycleCurve, pinned: int) -> None:
        what = f"a curve of {system.kind} points"
        try:
            start = system.renewed(*system.pin(system.reference.unknowns, pinned))
        except Diverged as failure:
            self.lost.append(Loss(what, self.model.values(system.reference.unknowns), str(failure)))
            return
        paths = follow_both_ways(*start, self.budget)
        self.lost += losses(what, [paths], self.model.values)
        if in_sequence(paths):
            self.curves.append(self._curve(system.kind, paths))

    def _curve(self, kind: str, paths: list[Path]) -> Curve:
        pieces, box, ends = in_sequence(paths), self.model.box, (paths[0].end, paths[-1].end)
        rows = np.vstack([pieces[0].ends[0, -2:], *(piece.at(CURVE_SAMPLES)[:, -2:] for piece in pieces)])
        values = np.vstack([*self._special_at(ends[0], rows[0]), rows, *self._special_at(ends[1], rows[-1])])
        return Curve(kind, ends, values.clip(box.low, box.high), np.zeros(len(values) - 1, dtype=bool))

    def _special_at(self, kind: str, values: Array) -> list[Array]:
        """The nearest point of a kind, if one is within reach."""

        def distance(place: Array) -> float:
            return float(np.linalg.norm(self.model.box.shares(place) - self.model.box.shares(values)))

        places = (np.array([*point.at.values()]) for point in self.special() if point.kind == kind)
        return [place for place in sorted(places, key=distance)[:1] if distance(place) < REACH]

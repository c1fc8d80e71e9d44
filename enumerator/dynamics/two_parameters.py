"""The bifurcation diagram in two parameters: curves of bifurcations, their special points, and the regions between."""

from dataclasses import dataclass, replace

import numpy as np

from enumerator.budget import Budget
from enumerator.continuation.cycle_families import Families
from enumerator.dynamics.bifurcations import Bifurcation, Curve, Loss, overtime
from enumerator.dynamics.cycle_curves import BORN_AT, CycleCurves
from enumerator.dynamics.diagram import Diagram, diagram_and_families
from enumerator.dynamics.model import Model
from enumerator.dynamics.plane_regimes import PlaneRegime, missing_lines, regimes
from enumerator.dynamics.rest_curves import SLICES, RestCurves
from enumerator.dynamics.rest_points import Equilibria
from enumerator.game.game import Game
from enumerator.game.ranges import Range

LINES = 7  # across each parameter's range, unless it gives STEPS; a curve is found where it crosses one
CYCLE_SHARE = 3  # cycles are followed on one upright line in this many, and on every level line of a region
PASSES = 3  # of adding level lines for the curves that the previous pass found
GENERATIONS = 1  # of families that branch from families, on each line


@dataclass(frozen=True, eq=False)
class TwoParameterDiagram:
    game: Game
    varied: tuple[Range, ...]
    points: tuple[Bifurcation, ...]
    curves: tuple[Curve, ...]
    regions: tuple[PlaneRegime, ...]
    undecided: tuple[Loss, ...]
    logarithmic: tuple[str, ...]
    """The varied names whose axes are logarithmic."""

    unproved = "curves are sought only where they cross a grid of lines"
    proved = False

    @property
    def complete(self) -> bool:
        """Whether every curve that was found was followed to its end."""
        return not self.undecided


def bifurcation_plane(model: Model, budget: Budget, equilibria: Equilibria | None = None) -> TwoParameterDiagram:
    grids = [model.box.side(k).grid(varied.steps or LINES)[:, 0].tolist() for k, varied in enumerate(model.ranges)]
    plane = _Plane(model, budget, equilibria)
    for fixed, value in budget.track("Following curves", [(k, value) for k in (1, 0) for value in grids[k]]):
        if budget.remaining > 0:
            plane.of_rest_points.cross(fixed, value)
    plane.describe_regions()
    for value in grids[0][1::CYCLE_SHARE]:
        plane.cross(0, value)
    for point in plane.of_rest_points.special_points():
        plane.seek_cycles_beside(point)
    for _ in range(PASSES):
        plane.describe_regions()
    return TwoParameterDiagram(
        model.game,
        model.ranges,
        plane.of_rest_points.special_points(),
        plane.curves,
        tuple(regimes(model.box, model.names, [curve.values for curve in plane.curves], plane.level_lines)),
        (*plane.of_rest_points.lost, *plane.of_cycles.lost, *plane.lost, *overtime(budget)),
        model.logarithmic,
    )


class _Plane:
    """What is known so far. A *line* is a diagram in one parameter, with the other `fixed` at a value."""

    def __init__(self, model: Model, budget: Budget, equilibria: Equilibria | None) -> None:
        self.model, self.budget, self.equilibria = model, budget, equilibria
        self.of_rest_points = RestCurves(model, budget, equilibria)
        self.of_cycles = CycleCurves(model, self.of_rest_points.special_points, budget)
        self.level_lines: dict[float, Diagram] = {}
        self.lost: list[Loss] = []

    @property
    def curves(self) -> tuple[Curve, ...]:
        return *self.of_rest_points.curves, *self.of_cycles.curves

    def cross(self, fixed: int, value: float) -> None:
        """Follow every curve that crosses a line."""
        if self.budget.remaining <= 0:
            return
        diagram, families = self._line(fixed, value)
        self.of_rest_points.include(fixed, value, families.branches)
        self.of_cycles.cross(fixed, value, families)
        if fixed == 1:
            self.level_lines[value] = diagram
        for loss in (loss for loss in diagram.undecided if loss.at):
            at = {name: loss.at.get(name, value) for name in self.model.names}
            self.lost.append(replace(loss, at=at))

    def describe_regions(self) -> None:
        """Add the level lines that the known curves call for."""
        places = [np.array([*point.at.values()]) for point in self.of_rest_points.special_points()]
        values = missing_lines(self.model.box, [curve.values for curve in self.curves], places, [*self.level_lines])
        for value in self.budget.track("Describing regions", values):
            self.cross(1, value)

    def seek_cycles_beside(self, point: Bifurcation) -> None:
        """Trajectories are too slow to settle here, so these lines only start curves."""
        for fixed, value in self.of_cycles.lines_beside(point, self.of_rest_points.curves):
            if self.of_cycles.lacks(point) and self.budget.remaining > 0:
                self.of_cycles.cross(fixed, value, self._line(fixed, value)[1])
        if self.of_cycles.lacks(point):
            what = f"the curve of {BORN_AT[point.kind]} points from a {point.kind} point"
            self.lost.append(Loss(what, point.at, "none was followed to it"))

    def _line(self, fixed: int, value: float) -> tuple[Diagram, Families]:
        return diagram_and_families(self.model.section(fixed, value), self.budget, self.equilibria, SLICES, GENERATIONS)

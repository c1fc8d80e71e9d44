"""The bifurcation diagram in two parameters: curves of bifurcations, their special points, and the regions between."""

from dataclasses import dataclass, replace

import numpy as np

from enumerator.budget import Budget
from enumerator.dynamics.bifurcations import Bifurcation, Curve, Loss, overtime
from enumerator.dynamics.cycle_curves import CycleCurves
from enumerator.dynamics.diagram import Diagram, diagram_and_families
from enumerator.dynamics.model import Model
from enumerator.dynamics.plane_regimes import PlaneRegime, missing_lines, regimes
from enumerator.dynamics.rest_curves import SLICES, RestCurves
from enumerator.dynamics.rest_points import Equilibria
from enumerator.game.game import Game
from enumerator.game.ranges import Range

LINES = 7  # across each parameter's range, unless it gives STEPS; a curve is found where it crosses one
CYCLE_SHARE = 3  # cycles are followed on one upright line in this many, and on every level line of a region
PASSES = 4  # of adding level lines for the curves that the previous pass found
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
    of_rest_points = RestCurves(model, budget, equilibria)
    for fixed, value in budget.track("Following curves", [(k, value) for k in (1, 0) for value in grids[k]]):
        if budget.remaining > 0:
            of_rest_points.cross(fixed, value)
    of_cycles = CycleCurves(model, of_rest_points.finish(), budget)
    lost: list[Loss] = []

    def cross(fixed: int, value: float) -> Diagram:
        diagram, families = diagram_and_families(model.section(fixed, value), budget, equilibria, SLICES, GENERATIONS)
        of_rest_points.include(fixed, value, families.branches)
        of_cycles.cross(fixed, value, families)
        line = {model.names[fixed]: value}
        for loss in (loss for loss in diagram.undecided if loss.at):
            lost.append(replace(loss, at={name: {**line, **loss.at}[name] for name in model.names}))
        return diagram

    for value in grids[0][1::CYCLE_SHARE]:
        if budget.remaining > 0:
            cross(0, value)
    lines: dict[float, Diagram] = {}
    for _ in range(PASSES):
        places = [np.array([*point.at.values()]) for point in of_cycles.special]
        curves = [curve.values for curve in (*of_rest_points.curves, *of_cycles.curves)]
        for value in budget.track("Describing regions", missing_lines(model.box, curves, places, [*lines])):
            if budget.remaining > 0:
                lines[value] = cross(1, value)
    found = (*of_rest_points.curves, *of_cycles.curves)
    return TwoParameterDiagram(
        model.game,
        model.ranges,
        of_rest_points.finish(),
        found,
        tuple(regimes(model.box, model.names, [curve.values for curve in found], lines)),
        (*of_rest_points.lost, *of_cycles.lost, *lost, *overtime(budget)),
        model.logarithmic,
    )

"""Every branch of rest points over the range of one parameter, with a proof that none is missing.

The number of rest points changes only where one is singular. So it is enough to prove that every singular rest
point is a listed fold or lies on the curves that cross at a listed branch point, and then to prove the list of rest
points at one value between each two.
A closed branch has a fold at each end, and cannot hide.
"""

from itertools import pairwise

import numpy as np

from enumerator.algebra.enclosures import Enclosure
from enumerator.budget import Budget
from enumerator.continuation.arclength import LOST
from enumerator.continuation.field import Array
from enumerator.continuation.rest_branches import FOLD, HOPF, Branches, cuts, inside
from enumerator.dynamics.model import Model
from enumerator.dynamics.proof.charts import Boxes, Charts
from enumerator.dynamics.proof.subdivision import singular
from enumerator.dynamics.proof.zones import zones
from enumerator.dynamics.rest_points import LARGE_WORK, SMALL, Equilibria, RestFinder

ROUNDS = 3  # of following branches, each with what the proof before it turned up
LANDMARKS = 200  # more singular rest points than this are a continuum


def all_branches(
    model: Model, slices: int, budget: Budget, equilibria: Equilibria | None = None
) -> tuple[Branches, str | None]:
    """The branches, and why more may exist, if that is so. Without a proof, they start at `slices` values."""
    finder, box = RestFinder(model, budget, equilibria), model.box
    grid, landmarks = box.grid(slices)[:, 0].tolist(), np.empty((0, model.field.dimension + 1))
    unproved: str | None = finder.obstacle
    # One value is enough to start from, so take one where payoffs matter little and its proof is quick.
    branches = Branches(model.field, box, finder, [min(box.grid(4)[:, 0].tolist(), key=model.field.reach)], budget)
    if charts := finder.charts:
        # The ends of the range were rounded to floats.
        boxes = charts.cover(Enclosure(box.low, box.high).widened(0.0))
        for remaining in reversed(range(ROUNDS)):
            tiny, unproved = _explain(finder, charts, branches, boxes)
            if not (remaining and finder.charts and len(fresh := _landmarks(charts, tiny, box.unit[0]))):
                break
            landmarks = np.vstack([landmarks, fresh])
            bounds = cuts(box, [*landmarks[:, -1], *(event.point[-1] for event in branches.bifurcations)])
            values = [inside(*ends) for ends in pairwise(bounds)]
            branches = Branches(model.field, box, finder, values, budget, landmarks)
        unproved = unproved or _miscounted(finder, branches)
    if unproved:
        branches.extend(grid)
    return branches, unproved


def _explain(finder: RestFinder, charts: Charts, branches: Branches, boxes: Boxes) -> tuple[Boxes, str | None]:
    """Tiny boxes that may hold a singular rest point which is not listed, and what keeps the proof from its end."""
    events = [event for event in branches.bifurcations if event.kind != HOPF]
    points, folds = np.array([event.point for event in events]), np.array([event.kind == FOLD for event in events])
    around = zones(charts, points, folds, branches.box.width[0])
    doubts = [event.point[-1] for event, (_, proved) in zip(events, around, strict=True) if not proved]
    # With a doubt there can be no proof, but the subdivision may still turn up a branch.
    left = singular(charts, boxes, [zone for zone, _ in around], LARGE_WORK if doubts else finder.work, finder.budget)
    tiny, unreached = left.degenerate, left.unreached
    if len(unreached) and (charts.dimension > SMALL or finder.budget.remaining <= 0):
        finder.charts = None
        return tiny, finder.obstacle
    if places := [*dict.fromkeys(f"{value:.6g}" for value in sorted(doubts or tiny.sides.middle[-1]))]:
        shown = ", ".join(places[:3] + ["…"] * (len(places) > 3))
        return tiny, f"rest points are too degenerate for the interval proof near {finder.model.names[0]} = {shown}"
    return tiny, finder.obstacle if len(unreached) else None


def _landmarks(charts: Charts, tiny: Boxes, unit: float) -> Array:
    """One point for each cluster of boxes."""
    points = charts.points(tiny)
    kept: list[Array] = []
    while len(points) and len(kept) <= LANDMARKS:
        kept.append(points[0])
        apart = abs(charts.simplices.profile(points[:, :-1]) - charts.simplices.profile(points[0, :-1])).max(axis=1)
        points = points[(apart > 1e-5) | (abs(points[:, -1] - points[0, -1]) > 1e-6 * unit)]
    return np.array(kept if len(kept) <= LANDMARKS else [])


def _miscounted(finder: RestFinder, branches: Branches) -> str | None:
    """Whether the branches fail to hold just the proved rest points, somewhere between each two singular values."""
    if any(path.end == LOST for paths in branches.curves for path in paths):
        return "a branch could not be followed to its end"
    for low, high in pairwise(cuts(branches.box, (e.point[-1] for e in branches.bifurcations if e.kind != HOPF))):
        value = next((v for v, own in finder.results.items() if low < v < high and not own.unproved), inside(low, high))
        (points,) = finder(np.array([value]))
        if unproved := finder.results[value].unproved:
            return unproved
        if len(points) != len(branches.at(value)) or not all(map(branches.holds, points)):
            return f"the branches and the proof disagree at {finder.model.names[0]} = {value:.9g}"
    return None

"""Finding every open cell of a partition, given a way to tell which cell a point lies in."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import TypeVar

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import Polynomial, evaluate
from enumerator.errors import Undecided
from enumerator.smt.space import Region, Space

Label = TypeVar("Label", bound=Hashable)
Classifier = Callable[[dict[str, Fraction]], tuple[Label, Sequence[Polynomial]]]
"""Gives a point's label, and polynomials that are all positive exactly inside that label's cell.

None of them may be negative at the point, or zero everywhere.
"""


def partition(space: Space, classify: Classifier[Label]) -> dict[Label, Region]:
    """Label a point, cut its cell away, and go on until it is proved that only boundaries are left."""
    cells: dict[Label, Region] = {}
    pending: list[tuple[Condition, ...]] = [()]
    while pending:
        piece = pending.pop()
        space.budget.solver_seconds()
        if not space.feasible(piece):
            continue
        point = _sample(space, piece)
        region = next((r for r in cells.values() if all(c.holds(point) for c in r.conditions)), None)
        if region is None:
            label, polynomials = classify(point)
            if boundary := next((Condition(p) for p in polynomials if evaluate(p, point) == 0), None):
                pending += [(*piece, boundary), (*piece, boundary.opposite)]
                continue
            system = space.system(polynomials)
            region = None if system is None else space.region(system)
            assert region, "the cell holds the point"
            cells[label] = region
        walls = region.conditions
        pending += [(*piece, *walls[:i], wall.opposite) for i, wall in enumerate(walls) if wall not in piece]
    return cells


def _sample(space: Space, piece: Sequence[Condition]) -> dict[str, Fraction]:
    mask = space.cloud.satisfying(piece)
    point = space.cloud.first(mask) if mask else space.witness(piece)
    rational = {name: value for name, value in point.items() if isinstance(value, Fraction)}
    if len(rational) < len(point):
        raise Undecided("the assumptions hold only at irrational points here")
    return rational

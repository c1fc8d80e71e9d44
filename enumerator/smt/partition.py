"""Partitions of a space into open cells: finding them, intersecting them, and proving them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Any, TypeVar

import z3

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import Polynomial, evaluate
from enumerator.smt.solver import satisfiable
from enumerator.smt.space import Region, Space

Piece = tuple[Condition, ...]
"""Strict conditions that all hold. A cell is a union of pieces."""

Label = TypeVar("Label", bound=Hashable)
Classifier = Callable[[dict[str, Fraction]], tuple[Label, Sequence[Polynomial]]]
"""Gives a point's label, and polynomials that are all positive exactly inside that label's cell.

None of them may be negative at the point, or zero everywhere.
"""


def partition(space: Space, classify: Classifier[Label]) -> dict[Label, Region]:
    """Label a point, cut its cell away, and go on until it is proved that only boundaries are left."""
    cells: dict[Label, Region] = {}
    pending: list[Piece] = [()]
    while pending:
        piece = pending.pop()
        space.budget.check()
        if not space.feasible(piece):
            continue
        point = space.cloud.first(mask) if (mask := space.cloud.satisfying(piece)) else space.rational_witness(piece)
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
        pending += _outside(piece, region.conditions)
    return cells


def refinements(space: Space, partitions: Iterable[Sequence[Piece]]) -> Iterator[list[Piece]]:
    """The nonempty intersections of one piece from each partition so far, after each partition."""
    pieces: list[Piece] = [()]
    for partition in partitions:
        space.budget.check()
        meets = (tuple(dict.fromkeys(piece + part)) for piece in pieces for part in partition)
        pieces = list(filter(space.feasible, meets))
        yield pieces


def sampled_parts(space: Space, partitions: Iterable[Sequence[Piece]]) -> int:
    """How many pieces of the last refinement hold a sample. There are at least that many."""
    masks = [space.cloud.satisfying(())]
    for partition in partitions:
        parts = list(map(space.cloud.satisfying, partition))
        masks = [shared for mask in masks for part in parts if (shared := mask & part)]
    return len(masks)


def overlap(space: Space, cells: Sequence[Sequence[Piece]]) -> bool:
    """Whether some point lies in two of the cells. False is z3's proof that they are disjoint."""
    if not _linear(space, cells):
        pairs = (pair for one, other in combinations(cells, 2) for pair in product(one, other))
        return any(space.feasible(one + other) for one, other in pairs)
    solver = _linear_solver(space)
    context = solver.ctx
    earlier, clashes = z3.BoolVal(False, context), []
    for pieces in cells:
        inside = _join(z3.Z3_mk_or, [_join(z3.Z3_mk_and, _formulas(space, p), context) for p in pieces], context)
        clashes.append(_join(z3.Z3_mk_and, [earlier, inside], context))
        earlier = _join(z3.Z3_mk_or, [earlier, inside], context)
    solver.add(_join(z3.Z3_mk_or, clashes, context))
    return satisfiable(solver, space.budget)


def gap(space: Space, cells: Sequence[Sequence[Piece]]) -> bool:
    """Whether the cells miss more than points of their walls. False is z3's proof that they do not."""
    pieces = [piece for pieces in cells for piece in pieces]
    if not _linear(space, cells):
        return _left_over(space, pieces)
    solver = _linear_solver(space)
    for piece in pieces:
        solver.add(_join(z3.Z3_mk_or, _formulas(space, [wall.opposite for wall in piece]), solver.ctx))
    return satisfiable(solver, space.budget)


def _left_over(space: Space, pieces: Sequence[Piece]) -> bool:
    """Cut the pieces away one by one, since z3 is slow on a nonlinear query with many alternatives."""
    pending: list[Piece] = [()]
    while pending:
        if space.feasible(rest := pending.pop()):
            likeliest = sorted(pieces, key=lambda piece: -space.cloud.satisfying(rest + piece).bit_count())
            walls = next((piece for piece in likeliest if space.feasible(rest + piece)), None)
            if walls is None:
                return True
            pending += _outside(rest, walls)
    return False


def _outside(piece: Piece, walls: Piece) -> list[Piece]:
    """Disjoint parts of the piece, in each of which one of the walls fails strictly."""
    return [(*piece, *walls[:i], wall.opposite) for i, wall in enumerate(walls) if wall not in piece]


def _linear(space: Space, cells: Sequence[Sequence[Piece]]) -> bool:
    conditions = {*space.assumptions, *(wall for pieces in cells for piece in pieces for wall in piece)}
    return all(condition.linear for condition in conditions)


def _linear_solver(space: Space) -> Any:
    context = space.solver.formula(Condition(space.ring.constant(1))).ctx
    solver = z3.SimpleSolver(context)
    solver.set("arith.solver", 2)  # the plain simplex, which is the quicker one on few variables
    solver.add(_formulas(space, space.assumptions))
    return solver


def _formulas(space: Space, conditions: Iterable[Condition]) -> list[Any]:
    return list(map(space.solver.formula, conditions))


def _join(connective: Any, formulas: Sequence[Any], context: Any) -> Any:
    """As `z3.And` and `z3.Or`, whose checks on their arguments take longer than these proofs."""
    operands = (z3.Ast * len(formulas))(*(formula.as_ast() for formula in formulas))
    return z3.BoolRef(connective(context.ref(), len(formulas), operands), context)

"""Every face of a set of walls: by roots on a line, by polygons on a plane, and by z3 in general."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import pairwise

from enumerator import limits
from enumerator.algebra.conditions import Condition
from enumerator.algebra.intervals import solve
from enumerator.algebra.numbers import enclosure, roots_of, simplest_between
from enumerator.errors import InputError
from enumerator.geometry.polygons import Sheet
from enumerator.geometry.walls import FIX_MORE, Face, Walls
from enumerator.networks.responses import Edge
from enumerator.smt.partition import Piece, refinements, sampled_parts
from enumerator.smt.space import Space


def faces(walls: Walls, space: Space) -> list[Face]:
    if is_line(space):
        return _on_line(walls, space)
    if is_flat(walls, space):
        check_walls(walls, limits.LINES)
        return list(Sheet(space.names, space.assumptions, walls.conditions).faces(walls.conditions))
    check_walls(walls, limits.SOLVED_WALLS)
    found = _refine(space, [[(wall,), (wall.opposite,)] for wall in walls.conditions])
    return [sum(1 << index for index, wall in enumerate(walls.conditions) if wall in piece) for piece in found]


def network_pieces(edges: Sequence[Edge], space: Space) -> list[Piece]:
    """A network takes one edge from each opponent, so its cell is the intersection of their domains."""
    choices = defaultdict(list)
    for edge in edges:
        choices[edge.player, edge.opponents].append(edge.domain.conditions)
    return _refine(space, dict.fromkeys(tuple(sorted(domains)) for domains in choices.values()))


def _refine(space: Space, partitions: Collection[Sequence[Piece]]) -> list[Piece]:
    """The common refinement of the partitions, unless it is past the limit."""
    _check_parts(sampled_parts(space, partitions), space)
    pieces: list[Piece] = [()]
    for pieces in refinements(space, partitions):
        _check_parts(len(pieces), space)
    return pieces


def _check_parts(count: int, space: Space) -> None:
    if count > limits.SOLVED_FACES:
        raise InputError(
            f"With {', '.join(space.names)} free, the boundaries cut the space into more than "
            f"{limits.SOLVED_FACES:,} parts, which is the limit. {FIX_MORE}"
        )


def check_walls(walls: Walls, limit: int) -> None:
    if (count := len(walls.conditions)) > limit:
        raise InputError(f"This slice has {count:,} boundaries, and the limit for its kind is {limit:,}. {FIX_MORE}")


def is_flat(walls: Walls, space: Space) -> bool:
    """Whether the faces are polygons."""
    return walls.straight and is_sheet(space)


def is_line(space: Space) -> bool:
    """Whether one parameter is free, and the assumptions leave it no isolated value."""
    if len(space.names) != 1:
        return False
    return all(part.low is None or part.low != part.high for part in solve(space.names[0], space.assumptions))


def is_sheet(space: Space) -> bool:
    """Whether two parameters are free, in a polygon with an interior."""
    linear = all(assumption.linear for assumption in space.assumptions)
    return len(space.names) == 2 and linear and Sheet(space.names, space.assumptions).polygon() is not None


def _on_line(walls: Walls, space: Space) -> list[Face]:
    conditions: list[Condition] = [*walls.conditions, *space.assumptions]
    roots = sorted({root for condition in conditions for root in roots_of(condition.polynomial)}) or [Fraction(0)]
    ends = [enclosure(roots[0], Fraction(1))[0] - 2, *roots, enclosure(roots[-1], Fraction(1))[1] + 2]
    points = ({space.names[0]: simplest_between(low, high)} for low, high in pairwise(ends))
    allowed = (point for point in points if all(assumption.holds(point) for assumption in space.assumptions))
    return list(dict.fromkeys(map(walls.face_at, allowed)))

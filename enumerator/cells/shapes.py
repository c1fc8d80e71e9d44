"""The outlines and areas of cells on a plane."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np

from enumerator import limits
from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import make_ring, rational
from enumerator.budget import Budget
from enumerator.cells.faces import check_walls
from enumerator.game.ranges import Range
from enumerator.geometry.decomposition import Decomposition, Floats
from enumerator.geometry.polygons import Corner, Sheet, edges
from enumerator.geometry.walls import Face, Walls

Inside = tuple[int, ...]
"""The indices of the domains that hold."""

_UNSEEN = 1e-4  # of the height of the diagram


@dataclass
class Shape:
    """Points are scaled so that the diagram is the unit square."""

    inside: dict[str, Fraction]
    """One exact point, which is not scaled."""
    area: Fraction | float = Fraction(0)
    """A fraction is exact."""
    error: float = 0.0
    tiles: list[Floats] = field(default_factory=list)
    """Anticlockwise loops that fill the shape."""
    outline: list[Floats] = field(default_factory=list)
    joins: list[tuple[int, int]] = field(default_factory=list)
    """The pairs of tiles that share an edge."""

    def parts(self) -> list[list[Floats]]:
        """The tiles of each connected part."""
        part = np.arange(len(self.tiles))
        for one, other in self.joins:
            part[part == part[one]] = part[other]
        return [[self.tiles[index] for index in np.flatnonzero(part == name)] for name in np.unique(part)]


def shapes(
    domains: Sequence[Sequence[Condition]], assumptions: Sequence[Condition], axes: Sequence[Range], budget: Budget
) -> dict[Inside, Shape]:
    """Divide the part of the axes' rectangle that the assumptions allow, by the domains that hold."""
    conditions = [condition for domain in (*domains, assumptions) for condition in domain]
    if all(condition.linear for condition in conditions):
        return _straight(Walls([_scaled(domain, axes) for domain in domains]), _scaled(assumptions, axes), axes)
    # The sweep is simplest when it solves for the parameter of lower degree.
    degrees = [max(c.polynomial.degrees()[_index(c, axis)] for c in conditions) for axis in axes]
    swept = axes[::-1] if degrees[0] < degrees[1] else axes
    walls = Walls([_scaled(domain, swept) for domain in (*domains, assumptions)])

    @cache
    def allowed(face: Face) -> Inside | None:
        inside = walls.domains(face)
        return inside[:-1] if len(domains) in inside else None

    found = _curved(walls, allowed, swept, budget)
    if swept is not axes:
        for shape in found.values():
            shape.tiles, shape.outline = ([line[::-1, ::-1] for line in part] for part in (shape.tiles, shape.outline))
    return found


def _straight(walls: Walls, assumptions: list[Condition], axes: Sequence[Range]) -> dict[Inside, Shape]:
    check_walls(walls, limits.LINES)
    x, y = make_ring("xy").gens()
    square = [Condition(side) for side in (x, 1 - x, y, 1 - y)]
    found: dict[Inside, Shape] = {}
    borders: dict[Inside, dict[tuple[Corner, Corner], int]] = defaultdict(dict)
    for face, (corners, area) in Sheet("xy", [*square, *assumptions]).tiles(walls.conditions):
        assert area
        if (inside := walls.domains(face)) not in found:
            found[inside] = Shape(_unscaled([sum(c, Fraction(0)) / len(c) for c in zip(*corners, strict=True)], axes))
        found[inside].area += area
        tile = len(found[inside].tiles)
        found[inside].tiles.append(np.array(corners, dtype=float))
        # Tiles meet edge to edge, so an edge inside a shape comes once in each direction.
        for start, end in edges(corners):
            if (end, start) in borders[inside]:
                found[inside].joins.append((borders[inside].pop((end, start)), tile))
            else:
                borders[inside][start, end] = tile
    for inside, shape in found.items():
        shape.outline = [np.array(edge, dtype=float) for edge in borders[inside]]
    return found


def _curved(
    walls: Walls, label: Callable[[Face], Inside | None], axes: Sequence[Range], budget: Budget
) -> dict[Inside, Shape]:
    sweep = Decomposition([wall.polynomial for wall in walls.conditions], make_ring("xy").gen(1))
    found: dict[Inside, Shape] = {}
    sides: dict[tuple[Inside, float], list[tuple[float, float, int]]] = defaultdict(list)
    for band in budget.track("Measuring cells", sweep.bands(label, budget)):
        if band.label is None:
            continue
        shape = found.setdefault(band.label, Shape(_unscaled(band.inside, axes)))
        (lower, below), (upper, above) = (sweep.trace(band, arc) for arc in band.arcs)
        shape.area += max(0.0, float(np.trapezoid(*upper.T[::-1]) - np.trapezoid(*lower.T[::-1])))
        shape.error += below + above
        shape.tiles.append(np.concatenate([lower, upper[::-1]]))
        shape.outline += [lower, upper]
        for cut, end in ((band.start, 0), (band.end, -1)):
            sides[band.label, float(cut.low)].append((lower[end, 1], upper[end, 1], len(shape.tiles) - 1))
    # A cut is part of the outline where the shape lies on just one side of it.
    for (inside, x), touching in sides.items():
        spans = np.sort([side[:2] for side in touching], axis=None).reshape(-1, 2)
        pairs = combinations(touching, 2)
        found[inside].joins += [(a[2], b[2]) for a, b in pairs if min(a[1], b[1]) - max(a[0], b[0]) > _UNSEEN]
        found[inside].outline += [np.array([[x, low], [x, high]]) for low, high in spans if high - low > _UNSEEN]
    return found


def _scaled(conditions: Sequence[Condition], axes: Sequence[Range]) -> list[Condition]:
    """In x and y, which run from 0 to 1 along the axes."""
    ring = make_ring("xy")
    images = {
        a.name: rational(a.low) + rational(a.high - a.low) * unit for a, unit in zip(axes, ring.gens(), strict=True)
    }
    return [
        Condition(
            c.polynomial.compose(*(images.get(n, ring.constant(0)) for n in c.polynomial.context().names()), ctx=ring)
        )
        for c in conditions
    ]


def _unscaled(point: Sequence[Fraction], axes: Sequence[Range]) -> dict[str, Fraction]:
    return {axis.name: axis.low + (axis.high - axis.low) * share for axis, share in zip(axes, point, strict=True)}


def _index(condition: Condition, axis: Range) -> int:
    return condition.polynomial.context().variable_to_index(axis.name)

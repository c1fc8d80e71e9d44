"""Convex polygons cut by lines, in integers."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import gcd
from typing import NamedTuple

from enumerator.algebra.conditions import Condition
from enumerator.geometry.walls import Face

Vector = tuple[int, int, int]
"""The point (x/w, y/w) with w > 0, or the half-plane ax + by + c > 0."""
Corner = tuple[Fraction, Fraction]


class Polygon(NamedTuple):
    """Corners run anticlockwise. An unbounded polygon has no area, and lists its finite corners."""

    corners: tuple[Corner, ...]
    area: Fraction | None


class Sheet:
    """The part of the plane of two parameters that linear assumptions allow."""

    def __init__(self, names: Sequence[str], assumptions: Sequence[Condition], walls: Sequence[Condition] = ()):
        """Only the `walls`, and their opposites, may cut it later."""
        self._names = names
        # By Cramer's rule, no two of the lines meet this far out. So a square can stand for the plane.
        largest = max((abs(n) for c in (*assumptions, *walls) for n in self._line(c)), default=1)
        far = self._far = 2 * largest**2 + 1
        self._whole = self._clip([(-far, -far, 1), (far, -far, 1), (far, far, 1), (-far, far, 1)], assumptions)

    def polygon(self, conditions: Iterable[Condition] = ()) -> Polygon | None:
        """Where the conditions hold, or None if that has no interior."""
        return self._polygon(vertices) if (vertices := self._clip(self._whole, conditions)) else None

    def spans(self) -> list[tuple[Fraction, Fraction] | None]:
        """The least and greatest value of each parameter; None where it is unbounded."""
        columns = ([Fraction(vertex[axis], vertex[2]) for vertex in self._whole] for axis in (0, 1))
        return [(min(values), max(values)) if max(map(abs, values)) < self._far else None for values in columns]

    def faces(self, walls: Sequence[Condition]) -> Iterator[Face]:
        return (face for face, _ in self._split(walls))

    def tiles(self, walls: Sequence[Condition]) -> Iterator[tuple[Face, Polygon]]:
        return ((face, self._polygon(vertices)) for face, vertices in self._split(walls))

    def _split(self, walls: Sequence[Condition]) -> Iterator[tuple[Face, list[Vector]]]:
        """Each half inherits only the lines that cross the whole, so small polygons meet few lines."""
        lines = [(1 << index, self._line(wall)) for index, wall in enumerate(walls)]
        pending = [(0, self._whole, lines)] if self._whole else []
        while pending:
            face, vertices, lines = pending.pop()
            crossing = []
            for bit, line in lines:
                heights = _heights(line, vertices)
                if min(heights) >= 0:
                    face |= bit
                elif max(heights) > 0:
                    crossing.append((bit, line))
            if not crossing:
                yield face, vertices
                continue
            bit, (a, b, c) = crossing.pop(0)
            pending += [
                (face, _cut(vertices, (-a, -b, -c)), crossing),
                (face | bit, _cut(vertices, (a, b, c)), crossing),
            ]

    def _clip(self, vertices: list[Vector], conditions: Iterable[Condition]) -> list[Vector]:
        for condition in conditions:
            vertices = _cut(vertices, self._line(condition))
        return vertices

    def _line(self, condition: Condition) -> Vector:
        a, b, c = condition.normal(self._names)
        return a, b, c

    def _polygon(self, vertices: list[Vector]) -> Polygon:
        finite = [(x, y, w) for x, y, w in vertices if max(abs(x), abs(y)) < self._far * w]
        corners = tuple((Fraction(x, w), Fraction(y, w)) for x, y, w in finite)
        if len(finite) < len(vertices):
            return Polygon(corners, None)
        twice = sum((x * v - y * u for (x, y), (u, v) in edges(corners)), Fraction(0))
        return Polygon(corners, twice / 2)


def edges(corners: Sequence[Corner]) -> Iterator[tuple[Corner, Corner]]:
    return zip(corners, (*corners[1:], *corners[:1]), strict=True)


def _heights(line: Vector, vertices: list[Vector]) -> list[int]:
    a, b, c = line
    return [a * x + b * y + c * w for x, y, w in vertices]


def _cut(vertices: list[Vector], line: Vector) -> list[Vector]:
    """The part inside the half-plane; empty if it has no interior."""
    heights = _heights(line, vertices)
    if max(heights, default=0) <= 0:
        return []
    kept = []
    for index, (vertex, height) in enumerate(zip(vertices, heights, strict=True)):
        previous, before = vertices[index - 1], heights[index - 1]
        if before * height < 0:
            x, y, w = (abs(before) * new + abs(height) * old for new, old in zip(vertex, previous, strict=True))
            divisor = gcd(x, y, w)
            kept.append((x // divisor, y // divisor, w // divisor))
        if height >= 0:
            kept.append(vertex)
    return kept

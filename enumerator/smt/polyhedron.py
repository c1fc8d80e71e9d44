"""The linear assumptions as a product of polyhedra, each spanned by vertices and rays.

Every point of a polyhedron is a nonnegative mix of its generators. That gives samples, and the sign test.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import symbols

Vector = tuple[int, ...]

_MAX_RAYS = 64  # past this a constraint is left out, which only costs time


@dataclass(frozen=True)
class Polyhedron:
    """Generators in homogeneous coordinates: one entry for each name, then the common denominator."""

    names: tuple[str, ...]
    rays: tuple[Vector, ...]
    lines: tuple[Vector, ...]
    tight: bool
    """Whether no linear assumption was left out."""


def polyhedra(names: Sequence[str], assumptions: Sequence[Condition]) -> list[Polyhedron]:
    """One polyhedron for each group of names that linear assumptions tie together."""
    linear = [a for a in assumptions if a.polynomial.total_degree() == 1]
    groups = [{name} for name in names]
    for assumption in linear:
        tied = set(symbols(assumption.polynomial))
        merged = tied.union(*(group for group in groups if group & tied))
        groups = [group for group in groups if not group & tied] + [merged]
    return [_span(tuple(name for name in names if name in group), linear) for group in groups]


def quickly_feasible(names: Sequence[str], conditions: Sequence[Condition]) -> bool | None:
    """Whether inequalities hold together, judged at one point without a solver; None if that cannot tell.

    The sum of the generators is in the relative interior, where a linear inequality is strict if it ever is.
    """
    point: dict[str, Fraction] = {}
    tight = all(condition.linear for condition in conditions)
    for factor in polyhedra(names, conditions):
        *centre, denominator = map(sum, zip((0,) * (len(factor.names) + 1), *factor.rays, strict=True))
        if not denominator:
            return False
        point |= {name: Fraction(x, denominator) for name, x in zip(factor.names, centre, strict=True)}
        tight &= factor.tight
    return all(condition.holds(point) for condition in conditions) or (False if tight else None)


def _span(names: tuple[str, ...], linear: list[Condition]) -> Polyhedron:
    """The double description method: cut the whole space by one half-space at a time."""
    size = len(names) + 1
    *lines, origin = (tuple(int(i == j) for j in range(size)) for i in range(size))
    rays, normals, tight = [origin], [origin], True
    for normal in (a.normal(names) for a in linear if symbols(a.polynomial)[0] in names):
        if crossing := [line for line in lines if _dot(normal, line)]:
            line = max(crossing, key=lambda line: _dot(normal, line) > 0)
            pivot = line if _dot(normal, line) > 0 else tuple(-x for x in line)
            lines = [_meet(normal, pivot, other) for other in lines if other != line]
            rays = [*(_meet(normal, pivot, ray) for ray in rays), pivot]
        elif len(cut := _cut(rays, normals, normal)) <= max(_MAX_RAYS, len(rays)):
            rays = cut
        else:
            tight = False
            continue
        normals.append(normal)
    return Polyhedron(names, tuple(rays), tuple(lines), tight)


def _cut(rays: list[Vector], normals: list[Vector], normal: Vector) -> list[Vector]:
    faces = {ray: {n for n in normals if _dot(n, ray) == 0} for ray in rays}
    inside = [ray for ray in rays if _dot(normal, ray) > 0]
    outside = [ray for ray in rays if _dot(normal, ray) < 0]
    adjacent = ((a, b) for a in inside for b in outside if sum(faces[a] & faces[b] <= f for f in faces.values()) == 2)
    return [ray for ray in rays if ray not in outside] + [_meet(normal, a, b) for a, b in adjacent]


def _meet(normal: Vector, inside: Vector, other: Vector) -> Vector:
    """`other`, moved along `inside` until it lies on the hyperplane."""
    a, b = _dot(normal, inside), _dot(normal, other)
    vector = [a * y - b * x for x, y in zip(inside, other, strict=True)]
    divisor = gcd(*vector)
    return tuple(x // divisor for x in vector)


def _dot(a: Vector, b: Vector) -> int:
    return sum(x * y for x, y in zip(a, b, strict=True))

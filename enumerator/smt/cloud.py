"""Rational sample points, and exactly which of them satisfy a condition."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import Monomial
from enumerator.smt.polyhedron import Polyhedron

_GENERIC_POINTS = 4096
_SIMPLE_POINTS = 1024
# Coordinates outside [1/_RANGE, _RANGE] could underflow in a product, so floats do not judge them.
_RANGE = 2.0**100
_TINY = 1e-250


class Cloud:
    """Points inside the assumptions. A set of them is an integer with one bit for each point."""

    def __init__(
        self,
        names: Sequence[str],
        factors: Sequence[Polyhedron],
        assumptions: Iterable[Condition],
        simple: bool,
    ) -> None:
        """Generic points rarely lie on a boundary; `simple` ones have small numbers, the smallest first."""
        self._size = _SIMPLE_POINTS if simple else _GENERIC_POINTS
        random = np.random.default_rng(0)
        top, bottom = np.zeros((2, len(names), self._size), dtype=object)
        for factor in factors:
            mixed = _mix(factor, random, self._size, simple)
            rows = [names.index(name) for name in factor.names]
            top[rows], bottom[rows] = mixed[:-1], mixed[-1]
        bottom[bottom == 0] = 1
        if simple:
            height = (abs(top) + bottom + 2 * (top < 0)) // np.gcd(top, bottom)
            order = np.argsort(height.sum(axis=0), kind="stable")
            top, bottom = top[:, order], bottom[:, order]
        self._top, self._bottom = top, bottom
        self._rows = {name: row for row, name in enumerate(names) if any(name in f.names for f in factors)}
        moderate = (top == 0) | ((abs(top) < bottom * int(_RANGE)) & (abs(top) * int(_RANGE) > bottom))
        self._floats = (np.where(moderate, top, 0) / bottom).astype(float)
        self._floats[~moderate] = np.nan
        self._monomials: dict[Monomial, NDArray[np.float64]] = {}
        self._masks: dict[Condition, int] = {}
        self._inside = (1 << self._size) - 1
        self._inside = self.satisfying(assumptions)

    def satisfying(self, conditions: Iterable[Condition]) -> int:
        mask = self._inside
        for condition in conditions:
            if (known := self._masks.get(condition)) is None:
                known = self._masks[condition] = self._mask(condition)
            mask &= known
        return mask

    def first(self, mask: int) -> dict[str, Fraction]:
        return self._point((mask & -mask).bit_length() - 1)

    def _point(self, index: int) -> dict[str, Fraction]:
        return {n: Fraction(self._top[row, index], self._bottom[row, index]) for n, row in self._rows.items()}

    def _mask(self, condition: Condition) -> int:
        """Floats settle a sign only beyond their rounding error; fractions settle the rest."""
        if condition.relation == ">=":
            return ~self.satisfying([condition.negation])
        largest = max((abs(c.numerator) for _, c in condition.terms), default=1)
        coefficients = np.array([c.numerator / largest for _, c in condition.terms])
        table = np.array([self._monomial(m) for m, _ in condition.terms]).reshape(-1, self._size)
        roundings = len(coefficients) + 3 * int(condition.polynomial.total_degree()) + 4
        with np.errstate(all="ignore"):
            values = coefficients @ table
            error = (abs(coefficients) * roundings * 2.0**-52 + _TINY) @ abs(table) + _TINY
            sure = abs(values) > error
        holds = sure & (values > 0) & (condition.relation != "=")
        for index in np.flatnonzero(~sure).tolist():
            holds[index] = self._inside >> index & 1 and condition.holds(self._point(index))
        return int.from_bytes(np.packbits(holds, bitorder="little").tobytes(), "little")

    def _monomial(self, monomial: Monomial) -> NDArray[np.float64]:
        if monomial not in self._monomials:
            product = np.ones(self._size)
            with np.errstate(all="ignore"):
                for row in np.repeat(range(len(monomial)), monomial):
                    product *= self._floats[row]
                    product[(abs(product) < _TINY) & (product != 0)] = np.nan
            self._monomials[monomial] = product
        return self._monomials[monomial]


def _mix(factor: Polyhedron, random: np.random.Generator, size: int, simple: bool) -> NDArray[np.object_]:
    """Random integer combinations of the generators, one in each column. Uneven weights reach the corners."""
    generators = np.array([*factor.rays, *factor.lines], dtype=object).reshape(-1, len(factor.names) + 1)
    shape = (len(generators), size)
    largest = random.choice([2, 3, 4, 6, 9, 19], size) if simple else 2**24
    unevenness = random.choice([1, 2] if simple else [1, 2, 4], size)
    weights = 1 + (largest * random.random(shape) ** unevenness).astype(np.int64)
    weights[len(factor.rays) :] *= random.choice([-1, 0, 0, 1] if simple else [-1, 1], shape)[len(factor.rays) :]
    vertices = np.flatnonzero(generators[:, -1])
    if simple and len(vertices) == 1:
        weights[vertices] = random.choice([1, 1, 1, 2], size)
    mixed: NDArray[np.object_] = generators.T @ weights.astype(object)
    return mixed

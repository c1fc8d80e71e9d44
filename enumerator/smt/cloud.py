"""Rational sample points, and exactly which of them satisfy a condition."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import Monomial
from enumerator.smt.matrices import coefficient_matrix
from enumerator.smt.polyhedron import Polyhedron

_GENERIC_POINTS = 4096
_SIMPLE_POINTS = 1024
# Coordinates outside [1/_RANGE, _RANGE] could underflow in a product, so floats do not judge them.
_RANGE = 2.0**100
_TINY = 1e-250
_NEAREST = 2
_BATCH = 32  # conditions, whose values then stay in the processor's cache


class Cloud:
    """Points inside the assumptions. A set of them is an integer with one bit for each point."""

    def __init__(
        self,
        names: Sequence[str],
        factors: Sequence[Polyhedron],
        assumptions: Collection[Condition],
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
        self._exact: dict[int, list[fmpq]] = {}
        self._masks: dict[Condition, int] = {}
        self._inside = (1 << self._size) - 1
        self._inside = self.satisfying(assumptions)

    def satisfying(self, conditions: Collection[Condition]) -> int:
        mask = self._inside
        for condition in conditions:
            if (known := self._masks.get(condition)) is None:
                self.evaluate(conditions)
                known = self._masks[condition]
            mask &= known
        return mask

    def evaluate(self, conditions: Iterable[Condition]) -> None:
        """Prepare for questions about the conditions, which is quicker for many at once."""
        new = [condition for condition in conditions if condition not in self._masks]
        weak = [condition for condition in new if condition.relation == ">="]
        others = [condition for condition in new if condition.relation != ">="]
        for start in range(0, len(others), _BATCH):
            self._evaluate(others[start : start + _BATCH])
        for condition in weak:
            self._masks[condition] = ~self.satisfying([condition.negation])

    def first(self, mask: int) -> dict[str, Fraction]:
        index = (mask & -mask).bit_length() - 1
        return {n: Fraction(self._top[row, index], self._bottom[row, index]) for n, row in self._rows.items()}

    def nearest(self, conditions: Iterable[Condition]) -> NDArray[np.float64]:
        """In rows, as floats, a few points that meet many of the conditions."""
        mask = self._inside
        for condition in conditions:
            mask = mask & self.satisfying([condition]) or mask
        bits = np.frombuffer(mask.to_bytes(self._size // 8, "little"), dtype=np.uint8)
        return self._floats.T[np.flatnonzero(np.unpackbits(bits, bitorder="little"))[:_NEAREST]]

    def _evaluate(self, conditions: Sequence[Condition]) -> None:
        """Floats settle a sign only beyond their rounding error; fractions settle the rest."""
        monomials, coefficients = coefficient_matrix([condition.terms for condition in conditions])
        table = np.array(list(map(self._monomial, monomials))).reshape(-1, self._size)
        roundings = len(monomials) + 3 * max(map(sum, monomials), default=0) + 4
        with np.errstate(all="ignore"):
            values = coefficients @ table
            # Scaled last, so that the error overflows whenever the value does.
            error = (abs(coefficients) + _TINY) @ abs(table)
            error *= roundings * 2.0**-52
            error += _TINY
            above, below = values > error, values < -error
        for condition, positive, negative in zip(conditions, _masks(above), _masks(below), strict=True):
            mask = 0 if condition.relation == "=" else positive
            unsure = self._inside & ~(positive | negative)
            while unsure:
                index = unsure.bit_length() - 1
                mask |= condition.admits(condition.polynomial(*self._coordinates(index))) << index
                unsure ^= 1 << index
            self._masks[condition] = mask

    def _coordinates(self, index: int) -> list[fmpq]:
        if index not in self._exact:
            self._exact[index] = list(map(fmpq, self._top[:, index], self._bottom[:, index]))
        return self._exact[index]

    def _monomial(self, monomial: Monomial) -> NDArray[np.float64]:
        if monomial not in self._monomials:
            product = np.ones(self._size)
            with np.errstate(all="ignore"):
                for row in np.repeat(range(len(monomial)), monomial):
                    product *= self._floats[row]
                    product[(abs(product) < _TINY) & (product != 0)] = np.nan
            self._monomials[monomial] = product
        return self._monomials[monomial]


def _masks(rows: NDArray[np.bool_]) -> list[int]:
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(rows, axis=1, bitorder="little")]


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

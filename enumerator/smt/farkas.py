"""Proofs without a solver that conditions never hold together, in the manner of Farkas's lemma.

Where the conditions hold, any sum of their polynomials with positive weights is positive. So they hold nowhere if
the sign test shows that one such sum is never positive. The weights may themselves be polynomials.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import Polynomial
from enumerator.smt.polyhedron import Polyhedron
from enumerator.smt.signs import SignTest

# Past these sizes, z3 is the quicker way.
_MAX_CONDITIONS = 4
_MAX_TRIES = 10


class Farkas:
    """`inside` says that no point of the space lies on the boundary of the polyhedra."""

    def __init__(self, factors: Sequence[Polyhedron], sign_test: SignTest, inside: bool) -> None:
        self._sign_test, self._inside = sign_test, inside
        self._directions = [
            {name: step for name, step in zip(factor.names, vector, strict=False) if step}
            for factor in factors
            for vector in (*factor.rays, *factor.lines)
            if vector[-1] == 0
        ]
        self._slopes: dict[Condition, list[Polynomial]] = {}
        self._signs: dict[str, int | None] = {}

    def refutes(self, conditions: Sequence[Condition]) -> bool:
        """True is a proof that they never hold together. False says nothing."""
        strict = any(condition.relation == ">" for condition in conditions)
        for total in self._sums(conditions):
            sign = self._sign(total)
            if (sign == 0 and strict) or (sign == -1 and (strict or self._inside)):
                return True
        return False

    def _sums(self, conditions: Sequence[Condition]) -> Iterator[Polynomial]:
        """The plain sum; then, of n conditions, sums that are level along n − 1 unbounded directions of the space."""
        polynomials = [condition.polynomial for condition in conditions]
        yield _total(polynomials)
        # On the boundary a weight could vanish, and take the only strict inequality with it.
        if not self._inside or not 2 <= len(conditions) <= _MAX_CONDITIONS:
            return
        rows = [row for row in zip(*map(self._slopes_of, conditions), strict=True) if sum(map(bool, row)) > 1]
        for chosen in islice(combinations(rows, len(conditions) - 1), _MAX_TRIES):
            first, *others = weights = _cofactors(chosen)
            if (sign := self._sign(first)) and all(self._sign(weight) == sign for weight in others):
                yield sign * _dot(weights, polynomials)

    def _slopes_of(self, condition: Condition) -> list[Polynomial]:
        """The derivative in each direction."""
        if condition not in self._slopes:
            self._slopes[condition] = [
                _total(step * condition.polynomial.derivative(name) for name, step in direction.items())
                for direction in self._directions
            ]
        return self._slopes[condition]

    def _sign(self, polynomial: Polynomial) -> int | None:
        key = str(polynomial)
        if key not in self._signs:
            self._signs[key] = self._sign_test(polynomial)
        return self._signs[key]


def _cofactors(rows: Sequence[Sequence[Polynomial]]) -> list[Polynomial]:
    """A vector at right angles to n − 1 rows of length n, by Cramer's rule."""
    columns = range(len(rows) + 1)
    minors = (_determinant([[*row[:column], *row[column + 1 :]] for row in rows]) for column in columns)
    return [-minor if column % 2 else minor for column, minor in enumerate(minors)]


def _determinant(rows: Sequence[Sequence[Polynomial]]) -> Polynomial:
    first, *others = rows
    return _dot(first, _cofactors(others)) if others else first[0]


def _dot(one: Sequence[Polynomial], other: Sequence[Polynomial]) -> Polynomial:
    return _total(a * b for a, b in zip(one, other, strict=True))


def _total(polynomials: Iterable[Polynomial]) -> Polynomial:
    first, *others = polynomials
    return sum(others, first)

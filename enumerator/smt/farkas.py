"""Proofs without a solver that conditions never hold together, in the manner of Farkas's lemma.

Where the conditions hold, any sum of their polynomials with positive weights is positive. So they hold nowhere if
the sign test shows that one such sum is never positive. The weights may themselves be polynomials.
"""

from collections.abc import Collection, Iterator, Sequence

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import Polynomial
from enumerator.smt.polyhedron import Polyhedron
from enumerator.smt.signs import SignTest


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
        self._slopes: dict[tuple[Condition, int], tuple[Polynomial, int | None]] = {}

    def refutes(self, conditions: Collection[Condition]) -> bool:
        """True is a proof that they never hold together. False says nothing."""
        strict = any(condition.relation == ">" for condition in conditions)
        for total in self._sums(conditions):
            sign = self._sign_test(total)
            if (sign == 0 and strict) or (sign == -1 and (strict or self._inside)):
                return True
        return False

    def _sums(self, conditions: Collection[Condition]) -> Iterator[Polynomial]:
        """The plain sum; then, of a pair, each sum that is level along one unbounded direction of the space."""
        first, *others = (condition.polynomial for condition in conditions)
        yield sum(others, first)
        # On the boundary a weight could vanish, and take the only strict inequality with it.
        if len(conditions) == 2 and self._inside:
            one, other = conditions
            for direction in range(len(self._directions)):
                one_weight, one_sign = self._slope(other, direction)
                other_weight, other_sign = self._slope(one, direction)
                if {one_sign, other_sign} == {1, -1}:
                    yield one_weight * one.polynomial + other_weight * other.polynomial

    def _slope(self, condition: Condition, direction: int) -> tuple[Polynomial, int | None]:
        """The size and the sign of the derivative in a direction, if the sign test finds that it keeps one sign."""
        if (condition, direction) not in self._slopes:
            polynomial = condition.polynomial
            first, *others = (step * polynomial.derivative(name) for name, step in self._directions[direction].items())
            slope = sum(others, first)
            sign = self._sign_test(slope)
            self._slopes[condition, direction] = slope * (sign or 0), sign
        return self._slopes[condition, direction]

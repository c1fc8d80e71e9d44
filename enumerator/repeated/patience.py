"""The patient limit: what holds for every δ close enough to 1.

Written in powers of 1 − δ, a polynomial has there the sign of its first coefficient that is not zero.
"""

from collections.abc import Iterable, Iterator

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import DELTA, Polynomial, coefficients, fraction, symbols, variable
from enumerator.errors import Undecided
from enumerator.smt.space import Space


def expansion(polynomial: Polynomial) -> Iterator[Polynomial]:
    """The coefficients of the powers of 1 − δ, lowest first, without those that are zero."""
    impatience = 1 - variable(polynomial.context(), DELTA)
    while polynomial:
        if coefficient := polynomial.subs({DELTA: 1}):
            yield coefficient
        polynomial = (polynomial - coefficient) / impatience


def leading(polynomial: Polynomial) -> Polynomial:
    """What decides the sign in the limit, wherever it does not vanish."""
    return next(expansion(polynomial), polynomial)


def patient_sign(polynomial: Polynomial) -> int:
    """Of a polynomial in δ alone."""
    number = leading(polynomial).leading_coefficient()
    return (number > 0) - (number < 0)


class PatientSpace(Space):
    """δ is not one of its names. It takes polynomials in δ, and gives conditions without it."""

    def positive(self, polynomial: Polynomial) -> Condition | bool:
        if DELTA not in symbols(polynomial):
            return super().positive(polynomial)
        first = leading(polynomial)
        inside = super().positive(first)
        if first.is_constant() or inside is True or not self._holds_on_boundary(polynomial, first):
            return inside
        return self.nonnegative(first)

    def positives(self, polynomials: Iterable[Polynomial]) -> list[Condition | bool]:
        given = list(polynomials)
        if any(DELTA in symbols(polynomial) for polynomial in given):
            return list(map(self.positive, given))
        return super().positives(given)

    def sign(self, polynomial: Polynomial) -> int | None:
        if DELTA not in symbols(polynomial):
            return super().sign(polynomial)
        return next((sign for sign in map(super().sign, expansion(polynomial)) if sign != 0), 0)

    def _holds_on_boundary(self, polynomial: Polynomial, first: Polynomial) -> bool:
        """Whether the polynomial is positive where its first coefficient vanishes."""
        if len(self.names) == 1 and first.total_degree() == 1:
            offset, slope = coefficients(first)
            (name,), root = self.names, -offset / slope
            allowed = all(assumption.holds({name: fraction(root)}) for assumption in self.assumptions)
            return allowed and patient_sign(polynomial.subs({name: root})) > 0
        boundary: list[Condition] = []
        holds = fails = False
        for coefficient in expansion(polynomial):
            if boundary:
                holds = holds or self.feasible([*boundary, Condition(coefficient)])
                fails = fails or self.feasible([*boundary, Condition(-coefficient)])
            boundary += [Condition(coefficient, ">="), Condition(-coefficient, ">=")]
            if not self.feasible(boundary):
                break
        else:
            fails = True
        if holds and fails:
            raise Undecided(
                f"as delta nears 1, a deviation loses on only a part of the boundary {Condition(first, '=')}, which no "
                "one condition describes. Fix more parameters, or leave delta free"
            )
        return holds

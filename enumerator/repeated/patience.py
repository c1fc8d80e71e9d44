"""The patient limit: what holds for every δ close enough to 1.

Written in powers of 1 − δ, a polynomial has there the sign of its first coefficient that is not zero.
"""

from collections.abc import Collection, Iterable, Iterator

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import DELTA, Polynomial, coefficients, fraction, symbols, variable
from enumerator.errors import Undecided
from enumerator.smt.space import Region, Space


def expansion(polynomial: Polynomial) -> Iterator[Polynomial]:
    """The coefficients of the powers of 1 − δ, lowest first, without those that are zero."""
    impatience = 1 - variable(polynomial.context(), DELTA)
    while polynomial:
        if coefficient := polynomial.subs({DELTA: 1}):
            yield coefficient
        polynomial = (polynomial - coefficient) / impatience


def leading(polynomial: Polynomial) -> Polynomial:
    """What decides the sign in the limit, wherever it does not vanish."""
    return polynomial.subs({DELTA: 1}) or next(expansion(polynomial), polynomial)


def patient_sign(polynomial: Polynomial) -> int:
    """Of a polynomial in δ alone."""
    number = leading(polynomial).leading_coefficient()
    return (number > 0) - (number < 0)


class _Borderline(Condition):
    """The closure of where a loss is positive, or in a weak game not negative, if that has only some of its boundary.

    Whether the rest of the boundary matters depends on the other conditions, so it is left to `PatientSpace.region`.
    """

    def __init__(self, loss: Polynomial, ties_hold: bool) -> None:
        super().__init__(leading(loss), ">=")
        self.loss, self.ties_hold = loss, ties_hold
        self._key += f", by {loss}, {ties_hold}"


class PatientSpace(Space):
    """δ is not one of its names. It takes polynomials in δ, and gives conditions without it."""

    def positive(self, polynomial: Polynomial) -> Condition | bool:
        return self.positives([polynomial])[0]

    def positives(self, polynomials: Iterable[Polynomial]) -> list[Condition | bool]:
        return self._in_limit(list(polynomials), ties_hold=False)

    def nonnegative(self, polynomial: Polynomial) -> Condition | bool:
        return self._in_limit([polynomial], ties_hold=True)[0]

    def sign(self, polynomial: Polynomial) -> int | None:
        if DELTA not in symbols(polynomial):
            return super().sign(polynomial)
        return next((sign for sign in map(super().sign, expansion(polynomial)) if sign != 0), 0)

    def region(self, conditions: Collection[Condition]) -> Region | None:
        settled = {condition for condition in conditions if not isinstance(condition, _Borderline)}
        pending = sorted(condition for condition in conditions if isinstance(condition, _Borderline))
        while pending:
            context, unsettled = [*settled, *(Condition(other.polynomial, ">=") for other in pending)], []
            for condition in pending:
                holds = self._on_boundary(condition.loss, condition.ties_hold, context)
                if holds is None:
                    unsettled.append(condition)
                else:
                    settled.add(Condition(condition.polynomial, ">=" if holds else ">"))
            if len(unsettled) == len(pending):
                raise Undecided(
                    f"as delta nears 1, it holds on only a part of the boundary {Condition(pending[0].polynomial, '=')}"
                    ", which no list of conditions describes. Fix more parameters, or leave delta free"
                )
            pending = unsettled
        return super().region(settled)

    def _in_limit(self, polynomials: list[Polynomial], ties_hold: bool) -> list[Condition | bool]:
        firsts = list(map(leading, polynomials))
        sides = super().positives([*firsts, *(-first for first in firsts)])
        found: list[Condition | bool] = []
        for polynomial, first, above, below in zip(polynomials, firsts, sides, sides[len(firsts) :], strict=False):
            exact = above is True or below is True or polynomial == first
            holds = ties_hold if exact else self._on_boundary(polynomial, ties_hold, [])
            if holds is None:
                found.append(_Borderline(polynomial, ties_hold))
            else:
                found.append((below.negation if isinstance(below, Condition) else not below) if holds else above)
        return found

    def _on_boundary(self, loss: Polynomial, ties_hold: bool, context: list[Condition]) -> bool | None:
        """Whether the loss suffices where its first coefficient vanishes; None if at only some of those points."""
        first = leading(loss)
        if len(self.names) == 1 and first.total_degree() == 1:
            offset, slope = coefficients(first)
            (name,), root = self.names, -offset / slope
            if not all(condition.holds({name: fraction(root)}) for condition in (*self.assumptions, *context)):
                return ties_hold
            sign = patient_sign(loss.subs({name: root}))
            return sign > 0 if sign else ties_hold
        boundary, verdicts = list(context), set()
        for power, coefficient in enumerate(expansion(loss)):
            for sign in (1, -1) if power else ():
                if self.feasible([*boundary, Condition(sign * coefficient)]):
                    verdicts.add(sign > 0)
            boundary += [Condition(coefficient, ">="), Condition(-coefficient, ">=")]
            if len(verdicts) > 1 or not self.feasible(boundary):
                break
        else:
            verdicts.add(ties_hold)
        return None if len(verdicts) > 1 else verdicts.pop() if verdicts else ties_hold

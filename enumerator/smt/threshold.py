"""A region's conditions solved for the discount factor, or for the only free parameter."""

from contextlib import suppress
from dataclasses import dataclass
from string import digits
from weakref import WeakKeyDictionary

from enumerator.algebra.conditions import Condition
from enumerator.algebra.intervals import Interval, solve
from enumerator.algebra.polynomials import DELTA, Polynomial, factors, symbols, write
from enumerator.algebra.ratios import Ratio
from enumerator.errors import Undecided
from enumerator.smt.space import Space


@dataclass(frozen=True)
class Threshold:
    """`patience` above or below `bound`: a polynomial in δ alone against a quotient without δ."""

    patience: Polynomial
    above: bool
    bound: Ratio
    strict: bool = True

    def __str__(self) -> str:
        return f"{write(self.patience)} {'>' if self.above else '<'}{'=' * (not self.strict)} {self.bound}"


@dataclass(frozen=True)
class Solved:
    """Where conditions hold: `intervals` of the only free parameter, or else the `thresholds` that exist."""

    thresholds: tuple[Threshold, ...] = ()
    parameter: str | None = None
    intervals: tuple[Interval, ...] = ()


_THRESHOLDS: WeakKeyDictionary[Space, dict[Condition, Threshold | None]] = WeakKeyDictionary()
"""The regions of one space share most of their conditions."""


def solved(conditions: tuple[Condition, ...], space: Space) -> Solved:
    if len(space.names) == 1:
        (name,) = space.names
        return Solved(parameter=name, intervals=tuple(solve(name, [*space.assumptions, *conditions])))
    known = _THRESHOLDS.setdefault(space, {})
    known |= {condition: _threshold(condition, space) for condition in conditions if condition not in known}
    return Solved(tuple(filter(None, map(known.get, conditions))))


def _threshold(condition: Condition, space: Space) -> Threshold | None:
    """Write the condition as offset + patience(δ)·slope > 0, with a slope whose sign never changes."""
    discounts = [name for name in symbols(condition.polynomial) if name.rstrip(digits) == DELTA]
    discount = DELTA if DELTA in discounts or len(discounts) != 1 else discounts[0]
    offset = condition.polynomial.subs({discount: 0})
    unit, pairs = factors(condition.polynomial - offset)
    patience, slope = space.ring.constant(1), space.ring.constant(unit)
    for factor, power in pairs:
        if symbols(factor) == [discount]:
            patience *= factor**power
        else:
            slope *= factor**power
    if patience.is_constant() or discount in symbols(slope):
        return None
    if patience.coeffs()[-1] < 0:
        patience, slope = -patience, -slope
    with suppress(Undecided):  # the condition itself is reported either way
        if sign := space.sign(slope):
            return Threshold(patience, sign > 0, Ratio(-offset * sign, slope * sign), condition.relation == ">")
    return None

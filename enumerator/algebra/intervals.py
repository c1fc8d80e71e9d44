"""Conditions in one parameter, solved exactly."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise
from math import ceil, floor

from flint import fmpq_poly

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Number, enclosure, roots_of, simplest_between
from enumerator.algebra.polynomials import coefficients, rational

_SLACK = Fraction(1, 100)


@dataclass(frozen=True)
class Interval:
    """An end is None where the interval is unbounded."""

    low: Number | None
    high: Number | None
    includes_low: bool = False
    includes_high: bool = False


def solve(name: str, conditions: Iterable[Condition]) -> list[Interval]:
    """The values of `name` at which all the conditions hold, as disjoint intervals in increasing order."""
    return narrow(name, conditions)[0]


def narrow(name: str, conditions: Iterable[Condition]) -> tuple[list[Interval], list[Condition]]:
    """As `solve`, with the conditions that cut something away. It stops reading once nothing is left."""
    zeros: dict[Condition, set[Number]] = {}
    intervals, seen = [Interval(None, None)], set()
    for condition in conditions:
        if condition not in seen and not _plainly_holds(condition, intervals[0], intervals[-1]):
            roots = set() if condition.polynomial.is_zero() else set(roots_of(condition.polynomial))
            if (narrower := _where_all_hold(name, zeros | {condition: roots})) != intervals:
                intervals, zeros[condition] = narrower, roots
            if not intervals:
                break
        seen.add(condition)
    return intervals, list(zeros)


def _plainly_holds(condition: Condition, first: Interval, last: Interval) -> bool:
    """Descartes' rule of signs on a span of the intervals. It is far cheaper than finding roots."""
    if first.low is None or last.high is None or condition.relation == "=":
        return False
    start, end = rational(enclosure(first.low, _SLACK)[0]), rational(enclosure(last.high, _SLACK)[1])
    on_unit = fmpq_poly(coefficients(condition.polynomial))(fmpq_poly([start, end - start]))
    signs = fmpq_poly(on_unit.coeffs()[::-1])(fmpq_poly([1, 1])).coeffs()
    ends = [0] * first.includes_low + [1] * last.includes_high
    return bool(signs) and min(signs) >= 0 and all(on_unit(x) > 0 for x in ends)


def _where_all_hold(name: str, zeros: dict[Condition, set[Number]]) -> list[Interval]:
    roots = sorted({root for found in zeros.values() for root in found})
    pieces: list[tuple[bool, Interval]] = []
    for low, high in pairwise([None, *roots, None]):
        # No polynomial changes sign between neighbouring roots, nor at a root of another.
        sample = {name: _inside(low, high)}
        holds = {c: c.holds(sample) for c in zeros}
        pieces.append((all(holds.values()), Interval(low, high)))
        if high is not None:
            at_root = all(c.admits(0) if high in zeros[c] else holds[c] for c in zeros)
            pieces.append((at_root, Interval(high, high, True, True)))
    runs = ([piece for _, piece in run] for kept, run in groupby(pieces, key=lambda p: p[0]) if kept)
    return [Interval(run[0].low, run[-1].high, run[0].includes_low, run[-1].includes_high) for run in runs]


def _inside(low: Number | None, high: Number | None) -> Fraction:
    if low is None:
        return Fraction(0 if high is None else floor(enclosure(high, Fraction(1))[0]) - 1)
    if high is None:
        return Fraction(ceil(enclosure(low, Fraction(1))[1]) + 1)
    return simplest_between(low, high)

"""Conditions in one parameter, solved exactly."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import filterfalse, groupby, pairwise
from math import ceil, floor

from flint import fmpq_poly

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Number, enclosure, roots_of, simplest_between
from enumerator.algebra.polynomials import coefficients, rational

_SLACK = Fraction(1, 100)
_LOW_DEGREE = 12  # up to which roots are cheap to find


@dataclass(frozen=True)
class Interval:
    """An end is None where the interval is unbounded."""

    low: Number | None
    high: Number | None
    includes_low: bool = False
    includes_high: bool = False


_LINE = Interval(None, None)


def solve(name: str, conditions: Iterable[Condition]) -> list[Interval]:
    """The values of `name` at which all the conditions hold, as disjoint intervals in increasing order."""
    return narrow(name, conditions)[0]


def narrow(name: str, conditions: Iterable[Condition]) -> tuple[list[Interval], list[Condition]]:
    """As `solve`, with the conditions that cut something away. It stops reading once nothing is left."""
    intervals, cutting, seen = [_LINE], [], set[Condition]()
    for condition in filterfalse(seen.__contains__, conditions):
        seen.add(condition)
        if condition.polynomial.total_degree() > _LOW_DEGREE and _plainly_holds(condition, intervals[0], intervals[-1]):
            continue
        narrower = _intersection(intervals, _solutions(name, condition))
        if narrower != intervals:
            intervals = narrower
            cutting.append(condition)
        if not intervals:
            break
    return intervals, cutting


def member(interval: Interval) -> Number:
    """A simple fraction inside the interval, or else its only point."""
    if interval.low is not None and interval.low == interval.high:
        return interval.low
    return _inside(interval.low, interval.high)


def _plainly_holds(condition: Condition, first: Interval, last: Interval) -> bool:
    """Descartes' rule of signs on a span of the intervals. It is far cheaper than finding roots."""
    if first.low is None or last.high is None or condition.relation == "=":
        return False
    start, end = rational(enclosure(first.low, _SLACK)[0]), rational(enclosure(last.high, _SLACK)[1])
    on_unit = fmpq_poly(coefficients(condition.polynomial))(fmpq_poly([start, end - start]))
    signs = fmpq_poly(on_unit.coeffs()[::-1])(fmpq_poly([1, 1])).coeffs()
    ends = [0] * first.includes_low + [1] * last.includes_high
    return bool(signs) and min(signs) >= 0 and all(on_unit(x) > 0 for x in ends)


@lru_cache(maxsize=2**15)
def _solutions(name: str, condition: Condition) -> tuple[Interval, ...]:
    roots = [] if condition.polynomial.is_zero() else roots_of(condition.polynomial)
    pieces: list[tuple[bool, Interval]] = []
    for low, high in pairwise([None, *roots, None]):
        pieces.append((condition.holds({name: _inside(low, high)}), Interval(low, high)))
        if high is not None:
            pieces.append((condition.admits(0), Interval(high, high, True, True)))
    runs = ([piece for _, piece in run] for kept, run in groupby(pieces, key=lambda p: p[0]) if kept)
    return tuple(Interval(run[0].low, run[-1].high, run[0].includes_low, run[-1].includes_high) for run in runs)


def _intersection(first: Sequence[Interval], second: Sequence[Interval]) -> list[Interval]:
    return [shared for one in first for other in second if (shared := _overlap(one, other))]


def _overlap(one: Interval, other: Interval) -> Interval | None:
    if one.low == other.low:
        start = other if one.includes_low else one
    else:
        start = other if one.low is None or (other.low is not None and one.low < other.low) else one
    if one.high == other.high:
        end = other if one.includes_high else one
    else:
        end = other if one.high is None or (other.high is not None and other.high < one.high) else one
    low, high = start.low, end.high
    if low is None or high is None or low < high or (low == high and start.includes_low and end.includes_high):
        return Interval(low, high, start.includes_low, end.includes_high)
    return None


def _inside(low: Number | None, high: Number | None) -> Fraction:
    if low is None:
        return Fraction(0 if high is None else floor(enclosure(high, Fraction(1))[0]) - 1)
    if high is None:
        return Fraction(ceil(enclosure(low, Fraction(1))[1]) + 1)
    return simplest_between(low, high)

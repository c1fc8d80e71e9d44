"""Conditions in one parameter, solved exactly."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise
from math import ceil, floor

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Number, enclosure, roots_of, simplest_between


@dataclass(frozen=True)
class Interval:
    """An end is None where the interval is unbounded."""

    low: Number | None
    high: Number | None
    includes_low: bool = False
    includes_high: bool = False


def solve(name: str, conditions: Iterable[Condition]) -> list[Interval]:
    """The values of `name` at which all the conditions hold, as disjoint intervals in increasing order."""
    zeros = {c: set() if c.polynomial.is_zero() else set(roots_of(c.polynomial)) for c in conditions}
    roots = sorted({root for found in zeros.values() for root in found})
    pieces: list[tuple[bool, Interval]] = []
    for low, high in pairwise([None, *roots, None]):
        # No polynomial changes sign between neighbouring roots, nor at a root of another.
        holds = {c: c.holds({name: _inside(low, high)}) for c in zeros}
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

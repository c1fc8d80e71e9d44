"""The sign of a polynomial on pieces of a range, from its values at a few points.

It is negative throughout a piece if all its Bernstein coefficients there are, and those are linear in the values.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from math import cos, pi

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_poly

from enumerator.algebra.intervals import Interval
from enumerator.algebra.numbers import enclosure
from enumerator.algebra.polynomials import rational
from enumerator.census.search.floats import Floats

Span = tuple[Fraction | None, Fraction | None]
"""A closed interval. An end is None where it is unbounded."""

_SPANS = 16
_SLACK = Fraction(1, 10**6)


def covering(allowed: Sequence[Interval], cuts: Iterable[Fraction]) -> list[Span]:
    """Spans that cover the intervals, with no cut inside one. In an unbounded range they grow geometrically."""
    first, last = allowed[0].low, allowed[-1].high
    low = None if first is None else enclosure(first, _SLACK)[0]
    high = None if last is None else enclosure(last, _SLACK)[1]
    if low is not None and high is not None:
        ends = {low + (high - low) * Fraction(step, _SPANS) for step in range(_SPANS + 1)}
    else:
        origin = low or high or Fraction(0)
        ends = {origin + Fraction(sign * 2**step, 16) for sign in (-1, 0, 1) for step in range(_SPANS)}
    inside = sorted(end for end in ends.union(cuts) if (low is None or low <= end) and (high is None or end <= high))
    return list(pairwise([*[None] * (low is None), *inside, *[None] * (high is None)])) or [(low, high)]


def sample_points(spans: Sequence[Span], count: int) -> list[fmpq]:
    """Near the Chebyshev points of a bounded range, or of a stretch of an unbounded one."""
    low, high = spans[0][0], spans[-1][1]
    start = low if low is not None else (high or Fraction(0)) - 1
    length = (high - start if high is not None else 0) or 1
    places = (Fraction(round(2**20 * (1 - cos(pi * (step + 0.5) / count))), 2**21) for step in range(count))
    return [rational(start + length * place) for place in places]


def to_bernstein(points: Sequence[fmpq], spans: Sequence[Span]) -> Floats:
    """`[point, coefficient, span]`: the weight of each value in each coefficient, which is scaled to be moderate."""
    powers = range(len(points))
    to_powers = fmpq_mat([[point**power for point in points] for power in powers]).inv()
    tables = []
    for low, high in spans:
        # As y runs over the positive numbers, top(y)/bottom(y) runs over the span.
        if low is not None and high is not None:
            top, bottom = fmpq_poly([rational(low), rational(high)]), fmpq_poly([1, 1])
        else:
            top, bottom = fmpq_poly([rational(low or high or 0), 1 if high is None else -1]), fmpq_poly([1])
        images = [top**power * bottom ** (powers[-1] - power) for power in powers]
        exact = (to_powers * fmpq_mat([[image[power] for power in powers] for image in images])).tolist()
        scales = [max(map(abs, column)) or 1 for column in zip(*exact, strict=True)]
        tables.append([[float(entry / scale) for entry, scale in zip(row, scales, strict=True)] for row in exact])
    return np.moveaxis(np.array(tables), 0, 2)

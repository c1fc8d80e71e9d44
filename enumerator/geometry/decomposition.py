"""The unit square cut by algebraic curves: a cylindrical decomposition.

Curves cross, turn back or end only above roots of their resultants. Between two such roots they lie in one fixed
order, so one exact vertical line tells what is in each band. Floats only draw the bands and measure them.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, groupby, pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from flint import fmpq, fmpq_poly
from numpy.typing import NDArray

from enumerator import limits
from enumerator.algebra.numbers import FIRST_BITS, root_bounds
from enumerator.algebra.polynomials import Polynomial, coefficients, fraction, rational
from enumerator.budget import Budget
from enumerator.errors import InputError
from enumerator.geometry.walls import FIX_MORE, Face

Label = TypeVar("Label", bound=Hashable)
Floats = NDArray[np.float64]


_SEGMENTS = tuple(2**power for power in range(3, 13))
_MEAN_ERROR = 1e-5
_INSET = fmpq(1, 2**40)


class _Root(NamedTuple):
    """It lies between `low` and `high`, and is real root number `rank` of polynomial number `source`."""

    low: fmpq
    high: fmpq
    source: int
    rank: int


@dataclass
class Band(Generic[Label]):
    """What lies between two arcs, from the cut `start` to the cut `end`."""

    label: Label
    start: _Root
    end: _Root
    arcs: tuple[_Root, _Root]
    inside: tuple[Fraction, Fraction]


class Decomposition:
    """The walls are polynomials in x and y, in that order."""

    def __init__(self, walls: Sequence[Polynomial], y: Polynomial) -> None:
        factors, self._flips = {str(edge): edge for edge in (y, y - 1)}, dict.fromkeys(map(str, (y, y - 1)), 0)
        for index, wall in enumerate(walls):
            for factor, power in wall.factor()[1]:
                factors[key := str(factor / factor.leading_coefficient())] = factor
                self._flips[key] = self._flips.get(key, 0) | (power % 2) << index
        if len(factors) > limits.CURVES:
            raise InputError(
                f"This slice has {len(factors):,} boundary curves; the limit is {limits.CURVES}. {FIX_MORE}"
            )
        self._factors, self._keys = list(factors.values()), list(factors)
        self._curves = list(map(_by_power, self._factors))
        # The lowest power of y decides a wall's sign just above the bottom edge.
        self._bottom = [next(filter(None, _by_power(wall)), fmpq_poly()) for wall in walls]

    def bands(self, label: Callable[[Face], Label], budget: Budget) -> list[Band[Label]]:
        """Neighbours with the same label are joined."""
        bands: list[Band[Label]] = []
        growing: dict[tuple[Label, int, int], Band[Label]] = {}
        for start, end in budget.track("Tracing boundaries", list(pairwise(self._cuts())), FIX_MORE):
            budget.check()
            x, earlier, growing = _between(start, end), growing, {}
            for name, run in groupby(self._column(x), key=lambda sector: label(sector[0])):
                sectors = list(run)
                lower, upper = sectors[0][1], sectors[-1][2]
                if band := earlier.get(key := (name, lower.source, upper.source)):
                    band.end = end
                else:
                    inside = fraction(x), fraction(_between(lower, sectors[0][2]))
                    bands.append(band := Band(name, start, end, (lower, upper), inside))
                # A curve that is linear in y has one arc, which goes on across the cut. Others may have turned.
                if len(self._curves[lower.source]) == len(self._curves[upper.source]) == 2:
                    growing[key] = band
        return bands

    def trace(self, band: Band[Label], arc: _Root) -> tuple[Floats, float]:
        """Points along the arc, and an estimate of the area between it and their chords."""
        width = band.end.low - band.start.high
        points = np.empty((0, 2))
        for segments in _SEGMENTS:
            # The points crowd towards the ends, where an arc may turn vertical.
            shares = (1 - np.cos(np.linspace(0, np.pi, segments + 1))) / 2
            known, points = points, np.empty((segments + 1, 2))
            fresh = slice(1, None, 2) if len(known) else slice(None)
            points[: 2 * len(known) : 2] = known
            steps = (min(max(rational(Fraction(share)), _INSET), 1 - _INSET) for share in shares[fresh])
            xs = [band.start.high + width * step for step in steps]
            points[fresh] = [(float(x), float(root_bounds(self._at(arc.source, x))[arc.rank][0])) for x in xs]
            (u, v), (s, t) = (points[1::2] - points[:-1:2]).T, (points[2::2] - points[:-1:2]).T
            error = float(abs(u * t - v * s).sum() / 2)
            if error <= _MEAN_ERROR * float(width):
                break
        return points, error

    def _cuts(self) -> list[_Root]:
        curves = [factor for factor in self._factors if factor.degrees()[1]]
        critical = [factor for factor in self._factors if not factor.degrees()[1]]
        critical += [curve.resultant(curve.derivative(1), 1) for curve in curves]
        critical += [one.resultant(other, 1) for one, other in combinations(curves, 2)]
        factors = [fmpq_poly([0, 1]), fmpq_poly([-1, 1])]
        for polynomial in critical:
            factors += [factor for factor, _ in fmpq_poly(coefficients(polynomial)).factor()[1]]
        return _unit_roots(list({str(f / f.leading_coefficient()): f for f in factors}.values()))

    def _column(self, x: fmpq) -> Iterator[tuple[Face, _Root, _Root]]:
        face = sum((bottom(x) > 0) << index for index, bottom in enumerate(self._bottom))
        for lower, upper in pairwise(_unit_roots([self._at(source, x) for source in range(len(self._curves))])):
            yield face, lower, upper
            face ^= self._flips[self._keys[upper.source]]

    def _at(self, source: int, x: fmpq) -> fmpq_poly:
        return fmpq_poly([coefficient(x) for coefficient in self._curves[source]])


def _by_power(polynomial: Polynomial) -> list[fmpq_poly]:
    """The coefficient of each power of y."""
    across, up = (range(int(degree) + 1) for degree in polynomial.degrees())
    return [fmpq_poly([polynomial[i, j] for i in across]) for j in up]


def _unit_roots(polynomials: Sequence[fmpq_poly]) -> list[_Root]:
    """The roots from 0 to 1, in disjoint intervals. No root may be repeated; 0 and 1 must be among them."""
    precision = FIRST_BITS
    while True:
        roots = [
            _Root(low, high, source, rank)
            for source, polynomial in enumerate(polynomials)
            for rank, (low, high) in enumerate(root_bounds(polynomial, precision))
            if high >= 0 and low <= 1
        ]
        roots.sort()
        if all(one.high < other.low for one, other in pairwise(roots)):
            return roots
        precision *= 2


def _between(one: _Root, other: _Root) -> fmpq:
    """A short binary fraction."""
    scale = 2 ** int((1 / (other.low - one.high)).ceil()).bit_length()
    return fmpq((one.high * scale).floor() + 1, scale)

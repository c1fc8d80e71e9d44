"""Exact real numbers: fractions, and irrational roots of integer polynomials."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, total_ordering
from itertools import count
from math import floor
from typing import Any

from flint import arb, arb_poly, ctx, fmpq, fmpq_poly, fmpz_poly

from enumerator.algebra import polynomials
from enumerator.algebra.polynomials import Polynomial, fraction, rational, write_terms

Bounds = tuple[fmpq, fmpq]
"""A number lies between the two, ends included."""

FIRST_BITS = 64
"""The precision at which roots are first isolated. It is doubled as often as a question needs."""


@total_ordering
@dataclass(frozen=True)
class Algebraic:
    """A real root of an irreducible polynomial of degree two or more."""

    coefficients: tuple[int, ...]
    """Coprime integers, constant term first; the last is positive."""
    rank: int
    """How many real roots of the polynomial are smaller."""

    @property
    def polynomial(self) -> str:
        summands = [((power,), Fraction(c)) for power, c in enumerate(self.coefficients) if c]
        first, *rest = (write_terms(("x",), [term]) for term in reversed(summands))
        return first + "".join(f" - {term[1:]}" if term[0] == "-" else f" + {term}" for term in rest)

    @property
    def low(self) -> Fraction:
        """This is the polynomial's only root between the short decimals `low` and `high`."""
        return self._decimals[0]

    @property
    def high(self) -> Fraction:
        return self._decimals[1]

    def exceeds(self, value: Fraction | int) -> bool:
        exact = rational(value)
        return next(exact < low for low, high in self.bounds() if not low <= exact <= high)

    def bounds(self) -> Iterator[Bounds]:
        """Ever narrower, without end."""
        yield self._first_bounds
        for doubling in count(1):
            yield _ends(self.ball(FIRST_BITS << doubling))

    def ball(self, bits: int) -> arb:
        return _isolated(self.coefficients, bits)[self.rank]

    def __float__(self) -> float:
        return next(float(low) for low, high in self.bounds() if float(low) == float(high))

    def __lt__(self, other: "Number | int") -> bool:
        if not isinstance(other, Algebraic):
            return not self.exceeds(other)
        if self.coefficients == other.coefficients:
            return self.rank < other.rank
        pairs = zip(self.bounds(), other.bounds(), strict=True)
        return next(high < start for (low, high), (start, end) in pairs if high < start or end < low)

    def to_sympy(self) -> Any:
        import sympy

        return sympy.rootof(sympy.Poly(self.coefficients[::-1], sympy.Symbol("x")), self.rank)

    @cached_property
    def _first_bounds(self) -> Bounds:
        return _ends(self.ball(FIRST_BITS))

    @cached_property
    def _decimals(self) -> tuple[Fraction, Fraction]:
        roots = list(map(_ends, _isolated(self.coefficients, FIRST_BITS)))
        scale = 100
        while True:
            low, high = _outwards(roots[self.rank], fmpq(1, scale))
            if sum(low <= end and start <= high for start, end in roots) == 1:
                return fraction(low), fraction(high)
            scale *= 10


Number = Fraction | Algebraic
Point = Mapping[str, Number]


def real_roots(coefficients: Sequence[Fraction | int]) -> list[Number]:
    """The distinct real roots, in increasing order, of a nonzero polynomial given constant term first."""
    roots: list[Number] = []
    for factor, _ in fmpq_poly([rational(c) for c in coefficients]).numer().factor()[1]:
        roots += roots_of_irreducible(factor)
    return sorted(roots)


def roots_of(polynomial: Polynomial) -> list[Number]:
    """The distinct real roots of a nonzero polynomial in at most one parameter."""
    return real_roots(list(map(fraction, polynomials.coefficients(polynomial))))


def simplest_between(low: Number, high: Number) -> Fraction:
    """The fraction with the smallest denominator strictly between two different numbers."""
    width = Fraction(1, 2**32)
    while (start := enclosure(low, width)[1]) >= (end := enclosure(high, width)[0]):
        width *= width
    if start < 0 < end:
        return Fraction(0)
    if end <= 0:
        return -simplest_between(-end, -start)
    whole = floor(start)
    if whole + 1 < end:
        return Fraction(whole + 1)
    if start == whole:
        return whole + Fraction(1, floor(1 / (end - whole)) + 1)
    return whole + 1 / simplest_between(1 / (end - whole), 1 / (start - whole))


def enclosure(number: Number, width: Fraction) -> tuple[Fraction, Fraction]:
    """Fractions at most `width` apart with the number between them, ends included."""
    if isinstance(number, Algebraic):
        step = rational(width) / 4
        low, high = _outwards(next((low, high) for low, high in number.bounds() if high - low <= step), step)
        return fraction(low), fraction(high)
    return number, number


def roots_of_irreducible(polynomial: fmpz_poly) -> list[Number]:
    """In increasing order. The coefficients must be coprime, and the leading one positive."""
    coefficients = tuple(map(int, polynomial.coeffs()))
    if len(coefficients) == 2:
        return [Fraction(-coefficients[0], coefficients[1])]
    return [Algebraic(coefficients, rank) for rank in range(len(_isolated(coefficients, FIRST_BITS)))]


def root_bounds(polynomial: fmpq_poly, bits: int = FIRST_BITS) -> list[Bounds]:
    """Disjoint bounds on the real roots, in increasing order. Unlike `real_roots`, this does not factor."""
    if polynomial.degree() <= 1:
        return [(root := -polynomial[0] / polynomial[1], root)] if polynomial.degree() == 1 else []
    return list(map(_ends, _real_balls(polynomial.numer(), bits)))


def quotient_bounds(numerator: fmpq_poly, denominator: fmpq_poly, power: int, at: Number) -> Iterator[Bounds]:
    """Ever narrower bounds on numerator/denominator**power at a number, where the denominator must not vanish."""
    for doubling in count():
        bits = FIRST_BITS << doubling
        with ctx.workprec(bits):
            point = at.ball(bits) if isinstance(at, Algebraic) else arb(rational(at))
            ball = arb_poly(numerator)(point) / arb_poly(denominator)(point) ** power
        if ball.is_finite():
            yield _ends(ball)


@lru_cache(maxsize=2**15)
def _isolated(coefficients: tuple[int, ...], bits: int) -> list[arb]:
    return _real_balls(fmpz_poly(list(coefficients)), bits)


def _real_balls(polynomial: fmpz_poly, bits: int) -> list[arb]:
    """Disjoint balls, one around each real root, in increasing order."""
    with ctx.workprec(bits):
        roots: Any = polynomial.complex_roots()
    # Arb gives real roots an imaginary part of exactly zero.
    return sorted((root.real for root, _ in roots if root.imag.is_zero()), key=_ends)


def _ends(ball: arb) -> Bounds:
    middle, radius = ball.mid().fmpq(), ball.rad().fmpq()
    return middle - radius, middle + radius


def _outwards(bounds: Bounds, step: fmpq) -> Bounds:
    """Widened to multiples of the step."""
    low, high = bounds
    return (low / step).floor() * step, (high / step).ceil() * step

"""Exact real numbers: fractions, and irrational roots of integer polynomials."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import total_ordering
from math import ceil, floor
from typing import Any

from flint import arb, fmpq, fmpq_poly, fmpz_poly

from enumerator.algebra import polynomials
from enumerator.algebra.polynomials import Polynomial, fraction, rational, write_terms


@total_ordering
@dataclass(frozen=True, eq=False)
class Algebraic:
    """The only root between `low` and `high` of an irreducible polynomial of degree two or more."""

    coefficients: tuple[int, ...]
    """Coprime integers, constant term first; the last is positive."""
    low: Fraction
    high: Fraction

    @property
    def polynomial(self) -> str:
        summands = [((power,), Fraction(c)) for power, c in enumerate(self.coefficients) if c]
        first, *rest = (write_terms(("x",), [term]) for term in reversed(summands))
        return first + "".join(f" - {term[1:]}" if term[0] == "-" else f" + {term}" for term in rest)

    def exceeds(self, value: Fraction) -> bool:
        if not self.low < value < self.high:
            return value <= self.low
        polynomial = fmpq_poly(list(self.coefficients))
        return (polynomial(rational(value)) > 0) == (polynomial(rational(self.low)) > 0)

    def narrowed(self, width: Fraction) -> "Algebraic":
        """The same number in an interval no wider than `width`."""
        low, high = self.low, self.high
        while high - low > width:
            middle = (low + high) / 2
            low, high = (middle, high) if self.exceeds(middle) else (low, middle)
        return Algebraic(self.coefficients, low, high)

    def __float__(self) -> float:
        return float(self.narrowed((self.high - self.low) / 2**80).low)

    def __eq__(self, other: object) -> bool:
        same = isinstance(other, Algebraic) and self.coefficients == other.coefficients
        return same and isinstance(other, Algebraic) and self.exceeds(other.low) > self.exceeds(other.high)

    def __hash__(self) -> int:
        return hash(self.coefficients)

    def __lt__(self, other: "Number | int") -> bool:
        if not isinstance(other, Algebraic):
            return not self.exceeds(Fraction(other))
        if self == other:
            return False
        while self.exceeds(other.low) and not self.exceeds(other.high):
            other = other.narrowed((other.high - other.low) / 2)
        return not self.exceeds(other.low)

    def to_sympy(self) -> Any:
        import sympy

        polynomial = sympy.Poly(self.coefficients[::-1], sympy.Symbol("x"))
        return sympy.rootof(polynomial, polynomial.count_roots(sup=self.low))


Number = Fraction | Algebraic
Point = Mapping[str, Number]


def real_roots(coefficients: Sequence[Fraction | int]) -> list[Number]:
    """The distinct real roots, in increasing order, of a nonzero polynomial given constant term first."""
    roots: list[Number] = []
    for factor, _ in fmpq_poly([rational(c) for c in coefficients]).numer().factor()[1]:
        roots += _roots_of_irreducible(factor)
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
        narrow = number.narrowed(width)
        return narrow.low, narrow.high
    return number, number


def real_balls(polynomial: fmpz_poly) -> list[arb]:
    """Disjoint balls at the working precision, one around each real root, in increasing order."""
    # Arb gives real roots an imaginary part of exactly zero.
    roots: Any = polynomial.complex_roots()
    return [root.real for root, _ in roots if root.imag.is_zero()]


def ball_ends(ball: arb) -> tuple[fmpq, fmpq]:
    middle, radius = ball.mid().fmpq(), ball.rad().fmpq()
    return middle - radius, middle + radius


def _roots_of_irreducible(polynomial: fmpz_poly) -> list[Number]:
    coefficients = tuple(int(c) for c in polynomial.coeffs())
    if len(coefficients) == 2:
        return [Fraction(-coefficients[0], coefficients[1])]
    tight = [(fraction(low), fraction(high)) for low, high in map(ball_ends, real_balls(polynomial))]
    return [Algebraic(coefficients, *_widen(interval, tight)) for interval in tight]


def _widen(
    interval: tuple[Fraction, Fraction], intervals: list[tuple[Fraction, Fraction]]
) -> tuple[Fraction, Fraction]:
    """The shortest decimal end points that still keep the other roots out."""
    scale = 100
    while True:
        low, high = Fraction(floor(interval[0] * scale), scale), Fraction(ceil(interval[1] * scale), scale)
        if sum(low <= end and start <= high for start, end in intervals) == 1:
            return low, high
        scale *= 10

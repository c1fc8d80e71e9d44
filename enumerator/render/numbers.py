"""Exact numbers as people read them."""

from decimal import Context
from fractions import Fraction
from math import isqrt

from flint import fmpz

from enumerator.algebra.numbers import Algebraic, Number
from enumerator.algebra.polynomials import rational

_SHORT_CHARACTERS = 9
_SHORT_SURD_CHARACTERS = 16


def number(value: Number) -> str:
    """A plain formula for a number. One that needs more than a square root is rounded."""
    if isinstance(value, Fraction):
        plain = is_short(value) or value.denominator == 1
        return f"{rational(value)}" if plain else f"{rational(value)} ({decimal(value)})"
    if (surd := _surd(value)) is None:
        return f"{float(value):.6g}..."
    return surd if len(surd) <= _SHORT_SURD_CHARACTERS else f"{surd} (~={float(value):.6g})"


def short(value: Fraction) -> str:
    """A fraction that is easy to read, or else its first digits."""
    return str(value) if is_short(value) else decimal(value)


def decimal(value: Fraction) -> str:
    """Six digits, marked if that rounds it."""
    rounded = Context(prec=6).divide(value.numerator, value.denominator)
    return f"{rounded:g}" if Fraction(rounded) == value else f"~={rounded:g}"


def is_short(value: Fraction) -> bool:
    # FLINT writes any number of digits, where Python stops at 4,300.
    return len(str(rational(value))) <= _SHORT_CHARACTERS


def _surd(value: Algebraic) -> str | None:
    """The quadratic formula, in lowest terms."""
    if len(value.coefficients) != 3 or max(map(abs, value.coefficients)) > 10**6:
        return None
    c, b, a = value.coefficients
    discriminant = b * b - 4 * a * c
    square_free = 1
    for prime, power in fmpz(discriminant).factor():
        square_free *= int(prime) ** (power % 2)
    centre, spread = Fraction(-b, 2 * a), Fraction(isqrt(discriminant // square_free), 2 * a)
    denominator = (centre.denominator * spread).denominator * centre.denominator
    offset, multiple = int(centre * denominator), int(spread * denominator)
    root = f"{multiple}*sqrt({square_free})".removeprefix("1*")
    if not value.exceeds(centre):
        top = f"{offset} - {root}" if offset else f"-{root}"
    else:
        top = f"{root} {'-' if offset < 0 else '+'} {abs(offset)}" if offset else root
    return top if denominator == 1 else f"({top})/{denominator}" if offset else f"{top}/{denominator}"

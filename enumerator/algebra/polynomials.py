"""Polynomials with rational coefficients in named parameters, on FLINT."""

import copyreg
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

Polynomial = fmpq_mpoly
Ring = fmpq_mpoly_ctx
Monomial = tuple[int, ...]
"""One exponent for each name of the ring."""

DELTA, EPSILON = "delta", "epsilon"


def make_ring(names: Iterable[str]) -> Ring:
    return Ring.get(tuple(names), "lex")


def variable(ring: Ring, name: str) -> Polynomial:
    return ring.gen(ring.variable_to_index(name))


def rational(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def constant(ring: Ring, value: Fraction | int) -> Polynomial:
    return ring.constant(rational(value))


def value_of(polynomial: Polynomial) -> Fraction:
    """The value of a constant polynomial."""
    assert polynomial.is_constant()
    return fraction(polynomial.leading_coefficient())


def symbols(polynomial: Polynomial) -> list[str]:
    """The names that occur, in the ring's order."""
    names = polynomial.context().names()
    return [name for name, degree in zip(names, polynomial.degrees(), strict=True) if degree > 0]


def terms(polynomial: Polynomial) -> list[tuple[Monomial, Fraction]]:
    return [(tuple(map(int, monomial)), fraction(value)) for monomial, value in polynomial.terms()]


def coefficients(polynomial: Polynomial) -> list[fmpq]:
    """Of a polynomial in at most one parameter, constant term first."""
    assert len(symbols(polynomial)) <= 1
    by_power = {int(sum(monomial)): value for monomial, value in polynomial.terms()}
    return [by_power.get(power, fmpq()) for power in range(max(by_power, default=0) + 1)]


def evaluate(polynomial: Polynomial, point: Mapping[str, Fraction]) -> Fraction:
    """The value at a point, which must give every name that occurs."""
    return value_of(polynomial.subs({name: rational(point[name]) for name in symbols(polynomial)}))


def substitute(polynomial: Polynomial, images: Mapping[str, Polynomial]) -> Polynomial:
    if not images or polynomial.is_constant():
        return polynomial
    ring = polynomial.context()
    return polynomial.compose(*(images.get(name, variable(ring, name)) for name in ring.names()))


def content(numbers: Iterable[fmpq]) -> fmpq:
    """The positive number that divides them into coprime integers."""
    return reduce(fmpq.gcd, numbers, fmpq()) or fmpq(1)


def primitive(polynomial: Polynomial) -> Polynomial:
    return polynomial / content(polynomial.coeffs())


def write(polynomial: Polynomial) -> str:
    """The polynomial as `R + delta*T`: lowest powers of δ and ε first, then positive terms first."""
    if polynomial.is_constant():
        return str(polynomial)
    return write_terms(polynomial.context().names(), terms(polynomial))


def write_terms(names: tuple[str, ...], summands: Iterable[tuple[Monomial, Fraction]]) -> str:
    rates = [index for index, name in enumerate(names) if name in (DELTA, EPSILON)]

    def position(term: tuple[Monomial, Fraction]) -> tuple[object, ...]:
        monomial, coefficient = term
        return [monomial[index] for index in rates], coefficient < 0, [-power for power in monomial]

    text = ""
    for monomial, coefficient in sorted(summands, key=position):
        factors = [n if k == 1 else f"{n}**{k}" for n, k in zip(names, monomial, strict=True) if k]
        if abs(coefficient) != 1 or not factors:
            factors.insert(0, str(abs(coefficient)))
        signs = (" + ", " - ") if text else ("", "-")
        text += signs[coefficient < 0] + "*".join(factors)
    return text or "0"


def to_sympy(polynomial: Polynomial) -> Any:
    import sympy

    generators = [sympy.Symbol(name) for name in polynomial.context().names()]
    return sympy.Poly.from_dict(dict(terms(polynomial)), *generators, domain="QQ").as_expr()


def _rebuild(names: tuple[str, ...], summands: Any) -> Polynomial:
    return make_ring(names).from_dict(summands)


# FLINT's multivariate types do not pickle, and games and results travel to worker processes.
copyreg.pickle(Polynomial, lambda p: (_rebuild, (p.context().names(), p.to_dict())))
copyreg.pickle(Ring, lambda ring: (make_ring, (ring.names(),)))

"""Polynomials with rational coefficients in named parameters, on FLINT."""

import copyreg
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from string import digits
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

Polynomial = fmpq_mpoly
Ring = fmpq_mpoly_ctx
Monomial = tuple[int, ...]
"""One exponent for each name of the ring."""
Term = tuple[Monomial, Fraction]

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


def terms(polynomial: Polynomial) -> list[Term]:
    """Read from FLINT's text, which is several times quicker than its objects for every exponent."""
    if polynomial.is_zero():
        return []
    names = polynomial.context().names()
    return [_read_term(names, text) for text in str(polynomial).replace(" - ", " + -").split(" + ")]


@lru_cache(maxsize=4096)
def _read_term(names: tuple[str, ...], text: str) -> Term:
    """Such as `-3/2*x^2*y`."""
    coefficient = Fraction(-1 if text.startswith("-") else 1)
    exponents = [0] * len(names)
    for factor in text.removeprefix("-").split("*"):
        if factor[0].isdigit():
            coefficient *= fraction(fmpq(factor))
        else:
            name, _, power = factor.partition("^")
            exponents[names.index(name)] = int(power or 1)
    return tuple(exponents), coefficient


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


def factors(polynomial: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    """A constant, and the irreducible factors with their powers. Each factor is primitive and leads with a plus."""
    degrees = polynomial.degrees()
    if 1 not in degrees:
        return polynomial.factor()
    # a·x + b is irreducible once a and b are coprime, and a gcd costs far less than factoring.
    common = polynomial.gcd(polynomial.derivative(len(degrees) - 1 - degrees[::-1].index(1)))
    unit, shared = _recurring_factors(polynomial.context(), str(common))
    rest = polynomial / common
    scale = content(rest.coeffs()) * (1 if rest.leading_coefficient() > 0 else -1)
    return unit * scale, [*shared, (rest / scale, 1)]


@lru_cache(maxsize=256)
def _recurring_factors(ring: Ring, text: str) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    return Polynomial(text, ring).factor()


def write(polynomial: Polynomial) -> str:
    """The polynomial as `R + delta*T`: lowest powers of δ and ε first, then positive terms first."""
    if polynomial.is_constant():
        return str(polynomial)
    return write_terms(polynomial.context().names(), terms(polynomial))


def write_terms(names: tuple[str, ...], summands: Iterable[Term]) -> str:
    rates = [index for index, name in enumerate(names) if name.rstrip(digits) in (DELTA, EPSILON)]

    def position(term: Term) -> tuple[object, ...]:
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

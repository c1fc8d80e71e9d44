"""Polynomials with rational coefficients, and inequalities between them."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import gcd, lcm, prod
from typing import NamedTuple

Term = tuple[tuple[str, ...], Fraction | int]
"""The sorted names, each as often as its power, and the coefficient."""
Polynomial = frozenset[Term]

NAME = "[A-Za-z][A-Za-z0-9_]*"
NUMBER = "[0-9]+(?:/[0-9]+)?"
_FACTOR = re.compile(rf"({NUMBER})|({NAME})(?:\*\*([0-9]{{1,3}}))?")


def collect(terms: Iterable[Term]) -> Polynomial:
    sums: dict[tuple[str, ...], Fraction | int] = {}
    for names, coefficient in terms:
        sums[names] = sums.get(names, 0) + coefficient
    # Whole numbers are kept as integers, which are many times quicker than fractions.
    return frozenset((names, c.numerator if c.denominator == 1 else c) for names, c in sums.items() if c)


def constant(value: Fraction | int) -> Polynomial:
    return collect([((), value)])


ZERO, ONE = constant(0), constant(1)


def plus(*summands: Polynomial) -> Polynomial:
    return collect(term for summand in summands for term in summand)


def minus(a: Polynomial, b: Polynomial) -> Polynomial:
    return plus(a, times(b, constant(-1)))


def times(a: Polynomial, *others: Polynomial) -> Polynomial:
    for b in others:
        a = dot([(a, b)])
    return a


def dot(pairs: Iterable[tuple[Polynomial, Polynomial]]) -> Polynomial:
    """The sum of the products."""
    return collect((tuple(sorted(m + n)), c * d) for a, b in pairs for m, c in a for n, d in b)


def primitive(polynomial: Polynomial) -> Polynomial:
    """The positive multiple whose coefficients are coprime integers."""
    above, below = lcm(*(c.denominator for _, c in polynomial)), gcd(*(c.numerator for _, c in polynomial))
    return collect((names, c * above // below) for names, c in polynomial)


def parse(text: str) -> Polynomial:
    """A sum of terms, written exactly like `-R + 3/2*delta**2*T - 1`."""
    terms = []
    coefficient: Fraction | int
    for term in text.replace(" - ", " + -").split(" + "):
        names, coefficient = list[str](), -1 if term.startswith("-") else 1
        for factor in re.split(r"(?<!\*)\*(?!\*)", term.removeprefix("-")):
            if not (match := _FACTOR.fullmatch(factor)):
                raise ValueError(f"'{factor}' is not a number or a power of a name")
            if match[1]:
                coefficient *= Fraction(match[1]) if "/" in factor else int(factor)
            else:
                names += [match[2]] * int(match[3] or 1)
        terms.append((tuple(sorted(names)), coefficient))
    return collect(terms)


class Inequality(NamedTuple):
    """A primitive polynomial that is above zero or, unless `strict`, at zero."""

    polynomial: Polynomial
    strict: bool

    @property
    def negation(self) -> "Inequality":
        return Inequality(minus(ZERO, self.polynomial), not self.strict)

    def holds(self, point: Mapping[str, Fraction]) -> bool:
        value = sum(c * prod(point[name] for name in names) for names, c in self.polynomial)
        return value > 0 if self.strict else value >= 0


def positive(polynomial: Polynomial, strict: bool = True) -> Inequality:
    return Inequality(primitive(polynomial), strict)


def parse_inequality(text: str) -> Inequality:
    left, relation, right = re.split(" (>=?) ", text)
    return positive(minus(parse(left), parse(right)), relation == ">")

"""Polynomials and chains of comparisons, read as people type them. Nothing is evaluated as code."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from math import comb
from typing import NamedTuple

from enumerator import limits
from enumerator.algebra.conditions import Condition, Relation
from enumerator.algebra.polynomials import (
    DELTA,
    EPSILON,
    Polynomial,
    Ring,
    constant,
    make_ring,
    value_of,
    variable,
)
from enumerator.errors import InputError, excerpt, unknown

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<separator>[,;]|&&?|and\b)
    | (?P<name>[A-Za-z][A-Za-z0-9_]*|[α-ωΑ-Ω](?:_?[0-9]+)?)
    | (?P<relation>[<>=]=|[<>=])
    | (?P<operator>\*\*|[-+*/^()])
    | (?P<stray>\S))""",
    re.VERBOSE,
)
_SPELLINGS = str.maketrans(
    {
        "−": "-",
        "–": "-",
        "‑": "-",
        "×": "*",
        "·": "*",
        "⋅": "*",
        "÷": "/",
        "≥": ">=",
        "⩾": ">=",
        "≤": "<=",
        "⩽": "<=",
    }
    | {"ϵ": "ε", "µ": "μ"}
    | {subscript: f"_{digit}" for digit, subscript in enumerate("₀₁₂₃₄₅₆₇₈₉")}
)
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹]+")
_RELATIONS: dict[str, tuple[int, Relation]] = {
    ">": (1, ">"),
    ">=": (1, ">="),
    "<": (-1, ">"),
    "<=": (-1, ">="),
    "=": (1, "="),
    "==": (1, "="),
}
_BITS = (10**limits.DIGITS).bit_length()


@dataclass(frozen=True)
class Assumption:
    """One comparison, with its own text and that of the chain in which it was typed."""

    condition: Condition
    text: str
    chain: str


def names_in(text: str) -> set[str]:
    return {token.text for token in _Parser(text, make_ring(())).tokens if token.kind == "name"}


def parse_polynomial(text: str, ring: Ring) -> Polynomial:
    parser = _Parser(text, ring)
    polynomial = parser.sum()
    parser.expect("end", "an operator or the end")
    return polynomial


def parse_number(text: str) -> Fraction:
    if names_in(text):
        raise InputError(f"Expected a number such as 0.9 or 3/4, but got '{excerpt(text)}'.")
    return value_of(parse_polynomial(text, make_ring(())))


def parse_assumptions(text: str, ring: Ring) -> list[Assumption]:
    """Chains such as `T > R > P`, separated by commas."""
    parser = _Parser(text, ring)
    assumptions = parser.chain()
    while parser.take("separator"):
        assumptions += parser.chain()
    parser.expect("end", "a comparison or the end")
    return assumptions


def resolve_name(typed: str, known: Iterable[str]) -> str:
    """The known name that was meant: `δ` is `delta`, and case is ignored where that leaves one choice."""
    choices, name = list(known), _spell(typed.strip().translate(_SPELLINGS))
    matches = [name] if name in choices else [choice for choice in choices if choice.lower() == name.lower()]
    if len(matches) != 1:
        raise unknown("parameter", name, choices)
    return matches[0]


def is_one_of(typed: str, names: Iterable[str]) -> bool:
    return _spell(typed.strip().translate(_SPELLINGS)).lower() in map(str.lower, names)


def _spell(name: str) -> str:
    """A Greek letter's name in Latin letters."""
    if not re.match("[α-ωΑ-Ω]", name):
        return name
    letter = unicodedata.name(name[0], "").split(" ")[-1].replace("LAMDA", "LAMBDA")
    return (letter.lower() if name[0].islower() else letter.title()) + name[1:]


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class _Parser:
    """Recursive descent that checks the size of each result before it computes it."""

    def __init__(self, text: str, ring: Ring) -> None:
        if len(text) > limits.EXPRESSION_LENGTH:
            raise InputError(
                f"An expression has {len(text):,} characters. The limits are {limits.EXPRESSION_LENGTH:,} "
                f"characters and {limits.NESTING} levels of brackets."
            )
        text = _SUPERSCRIPTS.sub(lambda match: "^" + unicodedata.normalize("NFKC", match[0]), text)
        self.text, self.ring = " ".join(text.translate(_SPELLINGS).split()), ring
        self.tokens = [
            _Token(kind, _spell(match[kind]), *match.span(kind))
            for match in _TOKEN.finditer(self.text)
            if (kind := match.lastgroup)
        ]
        self.tokens.append(_Token("end", "", len(self.text), len(self.text)))
        self.position = self.depth = 0

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def take(self, *wanted: str) -> _Token | None:
        token = self.next
        if (token.text if token.kind == "operator" else token.kind) not in wanted:
            return None
        self.position += 1
        return token

    def expect(self, wanted: str, description: str) -> _Token:
        if token := self.take(wanted):
            return token
        found = f"'{excerpt(self.next.text)}'" if self.next.text else "nothing"
        raise self.error(f"Syntax error: expected {description}, but found {found}", self.next)

    def error(self, message: str, token: _Token) -> InputError:
        start = max(0, token.start - 40)
        return InputError(f"{message}.\n  {self.text[start : start + 70]}\n  {' ' * (token.start - start)}^")

    def chain(self) -> list[Assumption]:
        sides, relations = [self._side()], [self.expect("relation", "a comparison such as > or <=")]
        sides.append(self._side())
        while token := self.take("relation"):
            relations.append(token)
            sides.append(self._side())
        links = list(zip(relations, pairwise(sides), strict=True))
        chain = sides[0][1] + "".join(f" {token.text} {text}" for token, (_, (_, text)) in links)
        assumptions = []
        for token, ((left, left_text), (right, right_text)) in links:
            sign, relation = _RELATIONS[token.text]
            if relation == "=" and (left - right).total_degree() > 1:
                raise self.error("An equation must be linear; fix a value with --at instead", token)
            text = f"{left_text} {token.text} {right_text}"
            assumptions.append(Assumption(Condition(sign * (left - right), relation), text, chain))
        return assumptions

    def _side(self) -> tuple[Polynomial, str]:
        start = self.next.start
        return self.sum(), self.text[start : self.next.start].strip()

    def sum(self) -> Polynomial:
        total = self._product()
        while token := self.take("+", "-"):
            total = total + self._product() if token.text == "+" else total - self._product()
            self._check_size(token, total.total_degree(), len(total), _bits(total))
        return total

    def _product(self) -> Polynomial:
        product = self._signed()
        while token := self.take("*", "/") or self._juxtaposed():
            factor = self._signed()
            if token.text == "/":
                factor = constant(self.ring, 1 / self._divisor(factor, token))
            degree = product.total_degree() + factor.total_degree()
            self._check_size(token, degree, len(product) * len(factor), _bits(product) + _bits(factor))
            product = product * factor
        return product

    def _juxtaposed(self) -> _Token | None:
        """`2R`, `δT` and `δ(T - R)` are products. `sqrt(2)` and `a b` are not."""
        last, token = self.tokens[self.position - 1], self.next
        if token.kind != "name" and token.text != "(":
            return None
        if last.kind == "name" and token.text == "(":
            if last.end - last.start > 1 and last.text not in (DELTA, EPSILON):
                raise self.error("Syntax error: functions are not supported; write * for a product", last)
        elif last.kind == "name" and last.end < token.start:
            raise self.error("Syntax error: expected an operator between two names", token)
        return token

    def _signed(self) -> Polynomial:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise self.error(f"The expression nests deeper than the limit of {limits.NESTING}", self.next)
        token = self.take("+", "-")
        value = self._power() if token is None else self._signed() * (-1 if token.text == "-" else 1)
        self.depth -= 1
        return value

    def _power(self) -> Polynomial:
        base = self._atom()
        if not (token := self.take("**", "^")):
            return base
        exponent = self._signed()
        if not exponent.is_constant() or value_of(exponent).denominator != 1:
            raise self.error("An exponent must be a whole number", token)
        power = int(value_of(exponent))
        if power < 0:
            base, power = constant(self.ring, 1 / self._divisor(base, token)), -power
        self._check_size(token, base.total_degree() * power, 1, max(_bits(base), 1) * power)
        self._check_size(token, 0, comb(max(len(base), 1) + power - 1, power), 0)
        return base**power

    def _atom(self) -> Polynomial:
        if token := self.take("number"):
            digits, _, exponent = token.text.lower().partition("e")
            if len(token.text) > limits.DIGITS or len(digits) + abs(int(exponent or 0)) > limits.DIGITS:
                raise self.error(f"A number is past the limit of {limits.DIGITS} digits", token)
            self._check_not_product(token)
            return constant(self.ring, Fraction(token.text))
        if token := self.take("name"):
            if self.next.text == "(":
                self._juxtaposed()
            return variable(self.ring, resolve_name(token.text, self.ring.names()))
        self.expect("(", "a number, a name or (")
        inner = self.sum()
        self.expect(")", "a closing bracket")
        return inner

    def _check_not_product(self, token: _Token) -> None:
        """`2R` is a product, so with a parameter e, `2e-1` has two meanings."""
        match = re.fullmatch(r"([0-9.]+)([eE][0-9]*)([-+][0-9]+)?", token.text)
        if match and match[2] in self.ring.names():
            product = f"{match[1]}*{match[2]}" + re.sub("([-+])", r" \1 ", match[3] or "")
            raise self.error(
                f"{token.text} could be a number, or use the parameter {match[2]}. "
                f"Write {Decimal(token.text):f} or {product}",
                token,
            )

    def _divisor(self, polynomial: Polynomial, token: _Token) -> Fraction:
        if not polynomial.is_constant():
            raise self.error("Only numbers can divide; multiply out, or name the quotient", token)
        if polynomial.is_zero():
            raise self.error("Division by zero", token)
        return value_of(polynomial)

    def _check_size(self, token: _Token, degree: int, terms: int, bits: int) -> None:
        if degree > limits.DEGREE or terms > limits.TERMS or bits > _BITS:
            raise self.error(
                f"The expression is too large. The limits are degree {limits.DEGREE}, {limits.TERMS:,} terms "
                f"and {limits.DIGITS} digits",
                token,
            )


def _bits(polynomial: Polynomial) -> int:
    return max((coefficient.height_bits() for coefficient in polynomial.coeffs()), default=0)

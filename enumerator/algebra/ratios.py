"""Quotients of polynomials, in lowest terms."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from enumerator.algebra.polynomials import Polynomial, evaluate, primitive, to_sympy, write


class Ratio:
    """A rational function. Cancelling may change the denominator's sign, so compare it by value only."""

    def __init__(self, numerator: Polynomial, denominator: Polynomial) -> None:
        common = numerator.gcd(denominator)
        numerator, denominator = numerator / common, denominator / common
        scale = denominator.leading_coefficient() / primitive(denominator).leading_coefficient()
        if write(denominator).startswith("-"):
            scale = -scale
        self.numerator, self.denominator = numerator / scale, denominator / scale

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        top, bottom = write(self.numerator), write(self.denominator)
        if bottom == "1":
            return top
        return f"{_bracket(top, ' /')}/{_bracket(bottom, ' *')}"

    def __repr__(self) -> str:
        return f"Ratio({self})"

    def at(self, point: Mapping[str, Fraction]) -> Fraction:
        return evaluate(self.numerator, point) / evaluate(self.denominator, point)

    def to_sympy(self) -> Any:
        return to_sympy(self.numerator) / to_sympy(self.denominator)


def _bracket(text: str, loose: str) -> str:
    return f"({text})" if any(mark in text for mark in loose) else text

"""Quotients of polynomials, in lowest terms."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from enumerator.algebra.polynomials import Polynomial, content, evaluate, to_sympy, write


class Ratio:
    """A rational function. Its denominator may have either sign."""

    def __init__(self, numerator: Polynomial, denominator: Polynomial) -> None:
        common = denominator if denominator.is_constant() else numerator.gcd(denominator)
        self.numerator, self.denominator = numerator / common, denominator / common
        if not self.denominator.is_one():
            scale = content([*self.numerator.coeffs(), *self.denominator.coeffs()])
            scale *= -1 if write(self.denominator).startswith("-") else 1
            self.numerator, self.denominator = self.numerator / scale, self.denominator / scale

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        top, bottom = write(self.numerator), write(self.denominator)
        if bottom == "1":
            return top
        return f"{_bracket(top, ' ')}/{_bracket(bottom, ' *')}"

    def __repr__(self) -> str:
        return f"Ratio({self})"

    def at(self, point: Mapping[str, Fraction]) -> Fraction:
        return evaluate(self.numerator, point) / evaluate(self.denominator, point)

    def to_sympy(self) -> Any:
        return to_sympy(self.numerator) / to_sympy(self.denominator)


def _bracket(text: str, loose: str) -> str:
    return f"({text})" if any(mark in text for mark in loose) else text

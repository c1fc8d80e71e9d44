"""A polynomial compared with zero."""

import operator
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from flint import fmpq

from enumerator.algebra.polynomials import (
    Polynomial,
    Term,
    evaluate,
    primitive,
    terms,
    to_sympy,
    write_terms,
)

Relation = Literal[">", ">=", "="]
_COMPARE = {">": operator.gt, ">=": operator.ge, "=": operator.eq}


class Condition:
    """`polynomial > 0`, `>= 0` or `= 0`, scaled to coprime integers so that equal conditions compare equal."""

    def __init__(self, polynomial: Polynomial, relation: Relation = ">") -> None:
        self.polynomial = primitive(polynomial)
        self.relation = relation
        self._key = f"{self.polynomial} {relation} 0"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Condition) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __lt__(self, other: "Condition") -> bool:
        """Simpler conditions sort first."""
        return self._rank < other._rank

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Condition({self})"

    @cached_property
    def terms(self) -> list[Term]:
        return terms(self.polynomial)

    @cached_property
    def negation(self) -> "Condition":
        assert self.relation != "=", "the negation of an equation is not one condition"
        return Condition(-self.polynomial, ">=" if self.relation == ">" else ">")

    @cached_property
    def opposite(self) -> "Condition":
        """The open side of the boundary on which this condition fails."""
        return Condition(-self.polynomial)

    @property
    def linear(self) -> bool:
        return bool(self.polynomial.total_degree() <= 1)

    def normal(self, names: Sequence[str]) -> tuple[int, ...]:
        """Of a linear condition: the coefficient of each name, and then the constant term."""
        ring = self.polynomial.context().names()
        by_name = {ring[monomial.index(1)] if any(monomial) else "": int(c) for monomial, c in self.terms}
        return tuple(by_name.get(name, 0) for name in (*names, ""))

    def admits(self, value: Fraction | fmpq | int) -> bool:
        """Whether the condition holds where its polynomial takes this value."""
        return bool(_COMPARE[self.relation](value, 0))

    def holds(self, point: Mapping[str, Fraction]) -> bool:
        return self.admits(evaluate(self.polynomial, point))

    def to_sympy(self) -> Any:
        import sympy

        expression = to_sympy(self.polynomial)
        left = sympy.Add(*(term for term in sympy.Add.make_args(expression) if term.as_coeff_Mul()[0] > 0))
        return sympy.Rel(left, left - expression, "==" if self.relation == "=" else self.relation)

    @cached_property
    def _rank(self) -> tuple[int, int, int, str]:
        return int(self.polynomial.total_degree()), len(self.polynomial), len(self._key), self._key

    @cached_property
    def _text(self) -> str:
        names = self.polynomial.context().names()
        left = write_terms(names, ((monomial, c) for monomial, c in self.terms if c > 0))
        right = write_terms(names, ((monomial, -c) for monomial, c in self.terms if c < 0))
        return f"{left} {self.relation} {right}"

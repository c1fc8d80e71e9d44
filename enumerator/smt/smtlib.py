"""Conditions as standard SMT-LIB 2 text, the one form in which they reach a solver."""

from collections.abc import Iterable

from enumerator.algebra.conditions import Condition


def symbol(name: str) -> str:
    """The prefix keeps a parameter called `and` or `abs` from being read as an operator."""
    return f"x_{name}"


def declarations(names: Iterable[str]) -> str:
    return "".join(f"(declare-const {symbol(name)} Real)\n" for name in names)


def formula(condition: Condition) -> str:
    names = condition.polynomial.context().names()
    summands = []
    for monomial, coefficient in condition.terms:
        number = f"{coefficient}.0" if coefficient > 0 else f"(- {-coefficient}.0)"
        factors = [symbol(name) for name, power in zip(names, monomial, strict=True) for _ in range(power)]
        summands.append(_apply("*", [number, *factors]))
    return f"({condition.relation} {_apply('+', summands or ['0.0'])} 0.0)"


def script(names: Iterable[str], conditions: Iterable[Condition]) -> str:
    """A whole query: can all the conditions hold?"""
    assertions = "".join(f"(assert {formula(condition)})\n" for condition in conditions)
    return f"(set-logic QF_NRA)\n{declarations(names)}{assertions}(check-sat)\n"


def _apply(operator: str, operands: list[str]) -> str:
    return operands[0] if len(operands) == 1 else f"({operator} {' '.join(operands)})"

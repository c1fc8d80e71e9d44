"""Queries as standard SMT-LIB 2 text."""

import re
from collections.abc import Iterable
from math import comb
from typing import NamedTuple

from enumerator.certificates.checker.game import DELTA, Game
from enumerator.certificates.checker.polynomials import Inequality, Polynomial, collect
from enumerator.certificates.checker.rejection import require


class Query(NamedTuple):
    name: str
    formulas: list[str]
    answer: str = "unsat"
    """What the solver must say of the formulas together with the assumptions."""


def apply(operator: str, operands: Iterable[str]) -> str:
    """SMT-LIB's operators take two operands or more."""
    match list(operands):
        case []:
            return {"and": "true", "or": "false", "+": "0.0"}[operator]
        case [only]:
            return only
        case several:
            return f"({operator} {' '.join(several)})"


def atoms(game: Game, inequalities: Iterable[Inequality]) -> list[str]:
    return sorted(map(_in_limit if game.patient else _atom, inequalities))


def conjunction(game: Game, inequalities: Iterable[Inequality]) -> str:
    return apply("and", atoms(game, inequalities))


def script(game: Game, formulas: Iterable[str]) -> str:
    """It is unsatisfiable if the formulas never hold together under the assumptions."""
    assertions = [f"(assert {formula})" for formula in (*atoms(game, game.assumptions), *formulas)]
    used = set(re.findall(r"x_(\w+)", " ".join(assertions)))
    require(used <= {*game.parameters}, "a formula uses a name that is not among the parameters")
    lines = [
        "(set-logic QF_NRA)",
        *(f"(declare-const x_{name} Real)" for name in game.parameters),
        *assertions,
        "(check-sat)",
    ]
    return "\n".join(lines) + "\n"


def _atom(inequality: Inequality) -> str:
    return f"({'>' if inequality.strict else '>='} {_sum(inequality.polynomial)} 0.0)"


def _in_limit(inequality: Inequality) -> str:
    """For every δ close enough to 1, a polynomial in powers of 1 − δ has the sign of its first nonzero coefficient."""
    polynomial = inequality.polynomial
    degree = max((names.count(DELTA) for names, _ in polynomial), default=0)
    formula = _atom(inequality._replace(polynomial=_coefficient(polynomial, degree)))
    for power in reversed(range(degree)):
        coefficient = _sum(_coefficient(polynomial, power))
        formula = f"(or (> {coefficient} 0.0) (and (= {coefficient} 0.0) {formula}))"
    return formula


def _coefficient(polynomial: Polynomial, power: int) -> Polynomial:
    """Of that power of 1 − δ, by the binomial theorem."""
    return collect(
        (tuple(name for name in names if name != DELTA), (-1) ** power * comb(names.count(DELTA), power) * c)
        for names, c in polynomial
    )


def _sum(polynomial: Polynomial) -> str:
    """The prefix keeps a parameter called `abs` from being read as an operator."""
    terms = (
        apply("*", [f"{c}.0" if c > 0 else f"(- {-c}.0)", *(f"x_{name}" for name in names)])
        for names, c in sorted(polynomial)
    )
    return apply("+", terms)

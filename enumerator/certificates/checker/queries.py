"""Queries as standard SMT-LIB 2 text."""

import re
from collections.abc import Iterable

from enumerator.certificates.checker.game import Game, require
from enumerator.certificates.checker.polynomials import Inequality


def apply(operator: str, operands: Iterable[str]) -> str:
    """SMT-LIB's operators take two operands or more."""
    match list(operands):
        case []:
            return {"and": "true", "or": "false", "+": "0.0"}[operator]
        case [only]:
            return only
        case several:
            return f"({operator} {' '.join(several)})"


def atom(inequality: Inequality) -> str:
    """The prefix keeps a parameter called `abs` from being read as an operator."""
    terms = (
        apply("*", [f"{c}.0" if c > 0 else f"(- {-c}.0)", *(f"x_{name}" for name in names)])
        for names, c in sorted(inequality.polynomial)
    )
    return f"({'>' if inequality.strict else '>='} {apply('+', terms)} 0.0)"


def atoms(inequalities: Iterable[Inequality]) -> list[str]:
    return sorted(map(atom, inequalities))


def conjunction(inequalities: Iterable[Inequality]) -> str:
    return apply("and", atoms(inequalities))


def query(game: Game, formulas: Iterable[str]) -> str:
    """The script that is unsatisfiable if the formulas never hold together under the assumptions."""
    assertions = [f"(assert {formula})" for formula in (*atoms(game.assumptions), *formulas)]
    used = set(re.findall(r"x_(\w+)", " ".join(assertions)))
    require(used <= {*game.parameters}, "a formula uses a name that is not among the parameters")
    lines = [
        "(set-logic QF_NRA)",
        *(f"(declare-const x_{name} Real)" for name in game.parameters),
        *assertions,
        "(check-sat)",
    ]
    return "\n".join(lines) + "\n"

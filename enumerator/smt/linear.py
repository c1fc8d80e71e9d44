"""Boolean combinations of linear inequalities, as SMT-LIB text, and a search for their models in rounds of z3."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from time import monotonic
from typing import Literal

import z3

from enumerator.budget import Budget
from enumerator.errors import Undecided
from enumerator.smt.solver import satisfiable

Formula = str


def all_of(*formulas: Formula) -> Formula:
    return formulas[0] if len(formulas) == 1 else f"(and true {' '.join(formulas)})"


def any_of(*formulas: Formula) -> Formula:
    return f"(or false {' '.join(formulas)})"


def implies(premise: Formula, conclusion: Formula) -> Formula:
    return f"(=> {premise} {conclusion})"


def same(first: Formula, second: Formula) -> Formula:
    return f"(= {first} {second})"


def at_most(count: int, formulas: Iterable[Formula]) -> Formula:
    return f"((_ at-most {count}) {' '.join(formulas)})"


def less(term: str, factor: Fraction | int, other: str) -> str:
    """The term `term − factor·other`."""
    return f"(- {term} (* {_number(factor)} {other}))"


def compared(term: str, relation: Literal[">", ">=", "<="], bound: Fraction | int) -> Formula:
    return f"({relation} {term} {_number(bound)})"


class Problem:
    """Collects variables and formulas. Names are made of numbers and our own words, never of users' text."""

    def __init__(self) -> None:
        self._sorts: dict[str, str] = {}
        self._formulas: list[Formula] = []

    def boolean(self, *key: str | int) -> Formula:
        return self._declare(key, "Bool")

    def real(self, *key: str | int) -> str:
        return self._declare(key, "Real")

    def require(self, *formulas: Formula) -> None:
        self._formulas += formulas

    def script(self) -> str:
        declarations = (f"(declare-const {name} {sort})" for name, sort in self._sorts.items())
        return "\n".join([*declarations, *(f"(assert {formula})" for formula in self._formulas)])

    def _declare(self, key: Sequence[str | int], sort: str) -> str:
        name = "_".join(map(str, key))
        self._sorts[name] = sort
        return name


class Models:
    """Lists the ways to pick one true Boolean from each group, such that the problem can be satisfied."""

    def __init__(self, problem: Problem, groups: Iterable[Sequence[Formula]]) -> None:
        self._context = z3.Context()
        self._solver = z3.SimpleSolver(self._context)
        # The simplex-based arithmetic, without relevancy filtering, is several times quicker on these problems.
        self._solver.set("arith.solver", 2, "relevancy", 0)
        self._solver.from_string(problem.script())
        self._groups = [[z3.Bool(name, self._context) for name in group] for group in groups]
        self.exhausted = False
        """Set on proof that there is no further model."""

    def next(self, conflicts: int, budget: Budget) -> list[int] | None:
        """A new model's pick from each group; None if there is none, or if z3 meets this many conflicts first.

        z3 keeps what it learns for the next call. Conflicts, unlike seconds, are the same on every run.
        """
        deadline = monotonic() + budget.solver_seconds()
        self._solver.set("max_conflicts", conflicts)
        try:
            self.exhausted = not satisfiable(self._solver, budget)
        except Undecided:
            if monotonic() < deadline and "max-conflicts" in self._solver.reason_unknown():
                return None
            raise
        if self.exhausted:
            return None
        model = self._solver.model()
        picks = [next(i for i, flag in enumerate(group) if z3.is_true(model.eval(flag))) for group in self._groups]
        self._solver.add(z3.Or([z3.Not(group[i]) for group, i in zip(self._groups, picks, strict=True)]))
        return picks


def _number(value: Fraction | int) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size

"""Quantifier-free queries to z3."""

import signal
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil
from typing import Any

import z3

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Number, real_roots
from enumerator.budget import Budget
from enumerator.errors import Undecided
from enumerator.smt import smtlib

_LONGEST_MS = 2**31 - 1
_INTERRUPTING_SECONDS = 0.05


class Solver:
    """Decides conditions over the reals `names`."""

    def __init__(self, names: Sequence[str], budget: Budget) -> None:
        self.names = tuple(names)
        self.budget = budget
        # A private context makes the models independent of whatever else the process has solved.
        self._context = z3.Context()
        self._tactic = z3.Tactic("qfnra-nlsat", self._context)
        self._parser = z3.ParserContext(self._context)
        self._parser.from_string(smtlib.declarations(names))
        self._formulas: dict[Condition, Any] = {}

    def solve(self, conditions: Iterable[Condition], clauses: Iterable[Iterable[Condition]] = ()) -> "Model | None":
        """A point where all the conditions hold, and one from each clause; None on proof that there is none."""
        solver = self._tactic.solver()
        formulas = [self.formula(condition) for condition in conditions]
        formulas += [z3.Or(*map(self.formula, clause), self._context) for clause in clauses]
        for formula in formulas:
            z3.Z3_solver_assert(self._context.ref(), solver.solver, formula.as_ast())
        return Model(self, solver.model()) if satisfiable(solver, self.budget) else None

    def formula(self, condition: Condition) -> Any:
        if condition not in self._formulas:
            (self._formulas[condition],) = self._parser.from_string(f"(assert {smtlib.formula(condition)})")
        return self._formulas[condition]

    def variable(self, name: str) -> Any:
        return z3.Real(smtlib.symbol(name), self._context)


class Model:
    """A point that z3 found. Its coordinates may be irrational."""

    def __init__(self, solver: Solver, model: Any) -> None:
        self._solver, self._model = solver, model

    def satisfies(self, condition: Condition) -> bool:
        return bool(z3.is_true(self._model.eval(self._solver.formula(condition), model_completion=True)))

    @property
    def point(self) -> dict[str, Number]:
        return {
            name: _number(self._model.eval(self._solver.variable(name), model_completion=True))
            for name in self._solver.names
        }


def satisfiable(solver: Any, budget: Budget) -> bool:
    """Run a z3 solver within the budget; `unknown` raises."""
    seconds = budget.solver_seconds()
    # z3's own handler of Ctrl-C swallows the signal whenever the query still gets its answer.
    solver.set("timeout", ceil(min(seconds * 1000, _LONGEST_MS)), "ctrl_c", False)
    answer = solver.check() if signal.getsignal(signal.SIGINT) == signal.SIG_IGN else _interruptible_check(solver)
    if answer != z3.unknown:
        return bool(answer == z3.sat)
    raise Undecided(f"z3 gave no answer within {seconds:.3g} s ({solver.reason_unknown()})")


def _interruptible_check(solver: Any) -> Any:
    """Python handles a signal only between calls of a library, so another thread makes the call."""
    from concurrent.futures import ThreadPoolExecutor, wait

    with ThreadPoolExecutor(1) as thread:
        answer = thread.submit(solver.check)
        try:
            return answer.result()
        finally:
            # Repeated, because z3 forgets an interruption that comes before the query starts.
            while not answer.done():
                solver.interrupt()
                wait([answer], _INTERRUPTING_SECONDS)


def _number(value: Any) -> Number:
    if z3.is_rational_value(value):
        return Fraction(value.as_fraction())
    return real_roots([c.as_fraction() for c in value.poly()])[int(value.index()) - 1]

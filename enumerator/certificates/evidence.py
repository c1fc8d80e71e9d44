"""Gathers the values, factorisations and cores that the checker needs, from the census's own algebra."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Point
from enumerator.algebra.polynomials import Polynomial, content, rational, symbols, write
from enumerator.budget import Budget
from enumerator.certificates.checker import polynomials as plain
from enumerator.certificates.checker.cores import Cores, System
from enumerator.certificates.checker.game import Game
from enumerator.certificates.checker.polynomials import Inequality
from enumerator.certificates.checker.values import Quotient, Values
from enumerator.errors import InputError, Undecided
from enumerator.game.game import RATES
from enumerator.repeated.cycles import walk
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.q_values import q_values
from enumerator.repeated.streams import Value
from enumerator.smt.space import Space

# Here z3 only makes the evidence smaller, so a query that stalls is not worth waiting for.
_SHRINKING_SECONDS = 3.0


def statement(repeated: RepeatedGame, space: Space) -> dict[str, Any]:
    game = repeated.game
    return {
        "name": game.name,
        "actions": game.actions,
        "payoffs": [[write(payoff) for payoff in row] for row in game.payoffs],
        "parameters": space.names,
        "assumptions": [str(assumption) for assumption in space.assumptions],
        "delta": write(repeated.players[0].discount),
        "epsilon": write(repeated.players[0].exploration),
        "memory": repeated.memory,
        "learner": repeated.learner,
    }


def system_of(conditions: Iterable[Condition]) -> System:
    return frozenset(plain.parse_inequality(str(condition)) for condition in conditions)


class Evidence:
    """Inequalities are formed by the checker's code, so that the cores name exactly those that it will meet."""

    def __init__(self, repeated: RepeatedGame, budget: Budget) -> None:
        self.repeated = repeated
        self.space = repeated.space(replace(budget, timeout=min(budget.timeout, _SHRINKING_SECONDS)))
        self.stated = statement(repeated, self.space)
        self.game = Game(self.stated)
        self.cores = Cores()
        self._table: list[list[Quotient]] = []
        self._rows: dict[tuple[tuple[str, str], ...], int] = {}
        self._paths: dict[object, int] = {}
        self._products: list[list[str]] = []
        self._condition = cache(lambda q: Condition(self._on_flint(q.polynomial), ">" if q.strict else ">="))
        reduce = cache(self._reduce)
        self.values = Values(self.game, self._table, lambda loss: reduce(plain.primitive(loss)))
        self.prove(frozenset(), self.game.ranges)

    def json(self) -> dict[str, Any]:
        cores = [sorted(str(self._condition(inequality)) for inequality in core) for core in self.cores.listed]
        return {"values": list(self._rows), "products": sorted(self._products), "cores": cores}

    def witness(self, point: Point) -> dict[str, str]:
        if not all(isinstance(point[name], Fraction) for name in self.space.names):
            raise InputError(
                "A witness here is irrational, and certificates check witnesses in rationals. "
                "Loosen the assumptions that pin a parameter, or drop --certificate."
            )
        return {name: str(point[name]) for name in self.space.names}

    def rows(self, play: Play, states: Sequence[int]) -> list[tuple[int, int]]:
        """Each state with the row of its value."""
        if self.repeated.noisy:
            return list(zip(states, self._solve(play, states), strict=True))
        rows = []
        for state in states:
            path, loop = walk(self.repeated, play, state)
            if (key := (loop, *(play[visited] for visited in path))) not in self._paths:
                (self._paths[key],) = self._solve(play, [state])
            rows.append((state, self._paths[key]))
        return rows

    def refute(self, system: System, pivots: Collection[Inequality]) -> bool | None:
        """Whether the system holds nowhere, or None if z3 cannot tell. If so, a core with one of `pivots` says it."""
        if self.cores.refute(system, pivots):
            return True
        never = (pivot for pivot in pivots if self._never(self._condition(pivot)))
        if alone := min(never, key=self._condition, default=None):
            self.cores.add(frozenset([alone]))
            return True
        inequalities = {self._condition(inequality): inequality for inequality in system}
        try:
            found = self.space.conflict([c for c in inequalities if not c.polynomial.is_constant()])
        except Undecided:
            return None
        if found is not None:
            core = frozenset(inequalities[condition] for condition in found)
            self.cores.add(core | {min(core.intersection(pivots) or pivots, key=self._condition)})
        return found is not None

    def deny(self, system: System, pivots: Collection[Inequality]) -> None:
        """Record a system that the result says holds nowhere. Where z3 cannot shrink it, cvc5 gets all of it."""
        refuted = self.refute(system, pivots)
        assert refuted is not False, "z3 contradicts the result that is being certified"
        if not refuted:
            self.cores.add(system)

    def prove(self, premises: System, conclusions: Iterable[Inequality]) -> None:
        for conclusion in sorted(conclusions, key=self._condition):
            if not self.cores.imply(premises, conclusion):
                self.deny(premises | {conclusion.negation}, [conclusion.negation])

    def _never(self, condition: Condition) -> bool:
        if condition.relation == ">":
            return self.space.positive(condition.polynomial) is False
        return self.space.positive(-condition.polynomial) is True

    def _solve(self, play: Play, states: Sequence[int]) -> list[int]:
        tables = [q_values(self.repeated, play, player) for player in self.game.players]
        return [
            self._row(tuple(self._value(table[state], player, play[state]) for player, table in enumerate(tables)))
            for state in states
        ]

    def _value(self, q: Sequence[Value], player: int, outcome: int) -> tuple[str, str]:
        """A state's value from its Q-values, which share their denominator when players explore."""
        own = self.repeated.players[player]
        numerator, denominator = q[self.game.outcomes[outcome][player]]
        if self.game.sarsa:
            numerator += own.exploration / len(q) * sum(value.numerator - numerator for value in q)
        denominator *= 1 - own.discount
        scale = content(denominator.coeffs())
        return write(numerator / scale), write(denominator / scale)

    def _row(self, row: tuple[tuple[str, str], ...]) -> int:
        if row not in self._rows:
            self._rows[row] = len(self._table)
            self._table.append([(plain.parse(above), plain.parse(below)) for above, below in row])
            self.prove(frozenset(), [plain.positive(below) for _, below in self._table[-1]])
        return self._rows[row]

    def _reduce(self, loss: plain.Polynomial) -> plain.Polynomial:
        """Divide out the factors in δ and ε that keep their sign."""
        rest, dropped = self._on_flint(loss), []
        for factor, power in rest.factor()[1]:
            with suppress(Undecided):  # keeping a factor is always right
                if set(symbols(factor)) <= set(RATES) and (sign := self.space.sign(factor)):
                    rest /= (sign * factor) ** power
                    dropped += [write(sign * factor)] * power
        if not dropped:
            return loss
        self.prove(frozenset(), [plain.positive(plain.parse(text)) for text in dropped])
        self._products.append([write(rest), *dropped])
        return plain.primitive(plain.parse(write(rest)))

    def _on_flint(self, polynomial: plain.Polynomial) -> Polynomial:
        ring = self.space.ring
        names = ring.names()
        return ring.from_dict({tuple(map(monomial.count, names)): rational(c) for monomial, c in polynomial})

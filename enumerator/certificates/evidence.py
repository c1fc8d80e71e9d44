"""Gathers the values, factorisations and cores that the checker needs, from the census's own algebra."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import Polynomial, content, rational, symbols, write
from enumerator.budget import Budget
from enumerator.certificates.checker import polynomials as plain
from enumerator.certificates.checker.cores import Cores, System
from enumerator.certificates.checker.game import Game
from enumerator.certificates.checker.polynomials import Inequality
from enumerator.certificates.checker.values import Quotient, Values
from enumerator.certificates.size import by_chance
from enumerator.certificates.statement import statement
from enumerator.errors import Undecided
from enumerator.repeated.environments.environment import Environment, Lottery
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.play.cycles import walk
from enumerator.repeated.values.state_values import state_values
from enumerator.repeated.values.streams import Value

# Here z3 only makes the evidence smaller, so a query that stalls is not worth waiting for.
_SHRINKING_SECONDS = 3.0


def system_of(conditions: Iterable[Condition]) -> System:
    return frozenset(plain.parse_inequality(str(condition)) for condition in conditions)


class Evidence:
    """Inequalities are formed by the checker's code, so that the cores name exactly those that it will meet."""

    def __init__(self, repeated: RepeatedGame, budget: Budget, symmetric: bool = False) -> None:
        self.repeated = repeated
        self.space = repeated.space(replace(budget, timeout=min(budget.timeout, _SHRINKING_SECONDS)))
        self.stated = statement(repeated, self.space, symmetric)
        self.game = Game(self.stated)
        self.cores = Cores()
        self._table: list[list[Quotient]] = []
        self._rows: dict[tuple[tuple[str, str], ...], int] = {}
        self._paths: dict[object, int] = {}
        self._rewards = _reward_numbers(repeated.environment)
        lotteries = (lottery for subgame in repeated.environment.subgames for lottery in subgame.lotteries)
        self._in_chances = {
            *repeated.game.rates,
            *(n for lottery in lotteries for b in lottery for n in symbols(b.chance)),
        }
        self._products: list[list[str]] = []
        self._condition = cache(lambda q: Condition(self._on_flint(q.polynomial), ">" if q.strict else ">="))
        self._parse = cache(plain.parse)
        reduce = cache(self._reduce)
        self.values = Values(self.game, self._table, lambda loss: reduce(plain.primitive(loss)))
        self.prove(frozenset(), self.game.ranges())

    def json(self) -> dict[str, Any]:
        cores = [sorted(str(self._condition(inequality)) for inequality in core) for core in self.cores.listed]
        return {"values": list(self._rows), "products": sorted(self._products), "cores": cores}

    def rows(self, play: Play, states: Sequence[int]) -> list[tuple[int, int]]:
        """Each state with the row of its value."""
        if by_chance(self.repeated):
            return list(zip(states, self._solve(play, states), strict=True))
        rows, faced = [], self.repeated.environment.faced
        for state in states:
            path, loop = walk(self.repeated, play, state)
            if (key := (loop, *(self._rewards[faced[at]][play[at]] for at in path))) not in self._paths:
                (self._paths[key],) = self._solve(play, [state])
            rows.append((state, self._paths[key]))
        return rows

    def refute(self, system: System, pivots: Collection[Inequality]) -> bool | None:
        """Whether the system holds nowhere, or None if z3 cannot tell. If so, a core with one of `pivots` says it."""
        if self.cores.refute(system, pivots):
            return True
        never = (pivot for pivot in pivots if self._simplified(pivot) is False)
        if alone := min(never, key=self._condition, default=None):
            self.cores.add(frozenset([alone]))
            return True
        try:
            convert = self._simplified if self.game.patient else self._condition
            inequalities = {convert(inequality): inequality for inequality in sorted(system, key=self._condition)}
            conditions = [c for c in inequalities if isinstance(c, Condition) and not c.polynomial.is_constant()]
            found = self.space.conflict(conditions)
        except Undecided:
            return None
        if found is not None:
            core = frozenset(inequalities[condition] for condition in found)
            self.cores.add(core | {min(core.intersection(pivots) or pivots, key=self._condition)})
        return found is not None

    def deny(self, system: System, pivots: Collection[Inequality]) -> None:
        """Record a system that the result says holds nowhere. Where z3 cannot shrink it, cvc5 gets all of it."""
        refuted = self.refute(system, pivots)
        assert refuted is not False or self.game.patient, "z3 contradicts the result that is being certified"
        if not refuted:
            self.cores.add(system)

    def prove(self, premises: System, conclusions: Iterable[Inequality]) -> None:
        for conclusion in sorted(conclusions, key=self._condition):
            if not self.cores.imply(premises, conclusion):
                self.deny(premises | {conclusion.negation}, [conclusion.negation])

    def _simplified(self, inequality: Inequality) -> Condition | bool:
        """In the patient limit it has no δ, and may then hold on more of its boundary than the inequality does."""
        polynomial = self._condition(inequality).polynomial
        return self.space.positive(polynomial) if inequality.strict else self.space.nonnegative(polynomial)

    def _solve(self, play: Play, states: Sequence[int]) -> list[int]:
        columns = []
        for process, player in zip(self.repeated.valued, self.repeated.players, strict=True):
            values = map(state_values(process, player.discount, play), states)
            columns.append(_written(list(values), player.discount))
        return list(map(self._row, zip(*columns, strict=True)))

    def _row(self, row: tuple[tuple[str, str], ...]) -> int:
        if row not in self._rows:
            self._rows[row] = len(self._table)
            self._table.append([(self._parse(above), self._parse(below)) for above, below in row])
            self.prove(frozenset(), [plain.positive(below) for _, below in self._table[-1]])
        return self._rows[row]

    def _reduce(self, loss: plain.Polynomial) -> plain.Polynomial:
        """Divide out the factors in rates and chances that keep their sign."""
        if self.game.patient:
            return loss  # its queries read a few coefficients, which factors do not make harder
        rest, dropped = self._on_flint(loss), []
        for factor, power in rest.factor()[1]:
            with suppress(Undecided):  # keeping a factor is always right
                if set(symbols(factor)) <= self._in_chances and (sign := self.space.sign(factor)):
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


def _written(values: Sequence[Value], discount: Polynomial) -> list[tuple[str, str]]:
    """As discounted sums. The values must share a denominator."""
    denominator = values[0].denominator * (1 - discount)
    numerators = [value.numerator for value in values]
    # Whole numbers are quicker to check, but one path's value must keep the denominator that other paths have.
    scaled = [denominator, *numerators] if len(values) > 1 else [denominator]
    scale = content(number for polynomial in scaled for number in polynomial.coeffs())
    # FLINT's own text is many times quicker to get than that of reports.
    below, *aboves = (str(polynomial / scale).replace("^", "**") for polynomial in (denominator, *numerators))
    return [(above, below) for above in aboves]


def _reward_numbers(environment: Environment) -> list[list[int]]:
    """By subgame and outcome, where transitions are certain. Equal numbers have equal payoffs and take equal time."""
    numbers: dict[object, int] = {}

    def number(lottery: Lottery) -> int:
        drawn = tuple((str(branch.chance), *map(str, branch.payoffs)) for branch in lottery)
        return numbers.setdefault((drawn, lottery[0].successor in environment.within_round), len(numbers))

    return [list(map(number, subgame.lotteries)) for subgame in environment.subgames]

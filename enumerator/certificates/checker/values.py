"""State values, checked by substitution into their Bellman equations, and the inequalities that they give."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from enumerator.certificates.checker.game import Game, Play, require
from enumerator.certificates.checker.polynomials import ONE, ZERO, Polynomial, constant, plus, times

Quotient = tuple[Polynomial, Polynomial]
"""A numerator, and a denominator that is proved positive."""
Known = dict[int, int]
"""For each state whose value is established, its row in the table of values."""


class Deviation(NamedTuple):
    player: int
    kept: int
    taken: int
    """The intended outcomes, without and with the deviation."""
    successors: tuple[int, ...]
    """The states that can follow `kept`, and then those that can follow `taken`."""


class Values:
    def __init__(self, game: Game, table: Sequence[Sequence[Quotient]], reduce: Callable[[Polynomial], Polynomial]):
        """A row of `table` has each player's value. `reduce` may divide by whatever is proved positive."""
        self.game, self.table, self._reduce = game, table, reduce
        outcomes, everyone = range(len(game.outcomes)), set(game.players)
        self._acting = [[game.chances(o, everyone - {i}) for o in outcomes] for i in game.players]
        self._following = [game.chances(o, everyone) for o in outcomes]
        self.deviations = cache(self._deviations)
        self._solves, self._loss = cache(self._substitute), cache(self._subtract)

    def successors(self, state: int, intended: int) -> list[int]:
        return [self.game.successor(state, outcome) for outcome in self._following[intended]]

    def extend(self, known: Known, play: Play, claimed: Iterable[tuple[int, int]]) -> Known:
        """Add pairs of a state and a row. Every successor needs a value too, so the equations have one solution."""
        new = dict(claimed)
        known = new | known
        for state in new:
            onward = tuple(known[successor] for successor in self.successors(state, play[state]))
            require(self._solves(known[state], play[state], onward), f"value {known[state]} fails its Bellman equation")
        return known

    def loss(self, deviation: Deviation, known: Known) -> Polynomial | None:
        """A polynomial with the sign of Q(kept) − Q(taken); None while a value that it needs is not known."""
        onward = tuple(map(known.get, deviation.successors))
        return None if None in onward else self._loss(*deviation[:3], onward)

    def _deviations(self, state: int, kept: int) -> list[Deviation]:
        return [
            Deviation(i, kept, taken, tuple(self.game.successor(state, o) for o in (*acting[kept], *acting[taken])))
            for i, acting in enumerate(self._acting)
            for taken in self.game.lines[kept][i]
            if taken != kept
        ]

    def _substitute(self, row: int, intended: int, onward: tuple[int, ...]) -> bool:
        rows = dict(zip(self._following[intended], onward, strict=True))
        for player in self.game.players:
            chances = self._following[intended] if self.game.sarsa else self._acting[player][intended]
            if _difference([self.table[row][player]], self._expected(player, chances, rows)):
                return False
        return True

    def _subtract(self, player: int, kept: int, taken: int, onward: tuple[int, ...]) -> Polynomial:
        keeping, taking = self._acting[player][kept], self._acting[player][taken]
        rows = dict(zip((*keeping, *taking), onward, strict=True))
        return self._reduce(_difference(self._expected(player, keeping, rows), self._expected(player, taking, rows)))

    def _expected(self, player: int, chances: dict[int, Polynomial], rows: dict[int, int]) -> list[Quotient]:
        """The terms of the expected payoff plus the discounted value of the next state."""
        terms = []
        for outcome, chance in chances.items():
            numerator, denominator = self.table[rows[outcome]][player]
            terms.append((times(chance, self.game.payoffs[outcome][player]), ONE))
            terms.append((times(chance, self.game.delta, numerator), denominator))
        return terms


def _difference(left: list[Quotient], right: list[Quotient]) -> Polynomial:
    """The numerator of sum(left) − sum(right), over the product of the distinct denominators."""
    sums: dict[Polynomial, Polynomial] = {}
    for numerator, denominator in [*left, *((times(n, constant(-1)), d) for n, d in right)]:
        sums[denominator] = plus(sums.get(denominator, ZERO), numerator)
    total, common = ZERO, ONE
    for denominator, numerator in sums.items():
        total, common = plus(times(total, denominator), times(numerator, common)), times(common, denominator)
    return total

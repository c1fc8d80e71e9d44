"""State values, checked by substitution into their Bellman equations, and the inequalities that they give."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import lcm
from typing import NamedTuple

from enumerator.certificates.checker.game import Game, Play, Subgame
from enumerator.certificates.checker.polynomials import ONE, ZERO, Polynomial, constant, dot, minus, times
from enumerator.certificates.checker.prospects import prospect
from enumerator.certificates.checker.rejection import require

Quotient = tuple[Polynomial, Polynomial]
"""A numerator, and a denominator that is proved positive."""
Known = dict[int, int]
"""For each state whose value is established, its row in the table of values."""


@dataclass(frozen=True, eq=False)
class Form:
    """A constant plus a weighted sum of one player's values. It names no states, so that many of them share it."""

    player: int
    constant: Polynomial
    weights: tuple[Polynomial, ...]


class Deviation(NamedTuple):
    loss: Form
    """Q(kept) − Q(taken), in the values of `successors`."""
    successors: tuple[int, ...]
    downward: bool
    """Whether the action taken has a lower number than the action kept."""


class Equations(NamedTuple):
    residuals: tuple[Form, ...]
    """Each player's is zero, in the values of the state itself and then of `successors`."""
    successors: tuple[int, ...]


class Values:
    def __init__(self, game: Game, table: Sequence[Sequence[Quotient]], reduce: Callable[[Polynomial], Polynomial]):
        """A row of `table` has each player's value. `reduce` may divide by whatever is proved positive."""
        self.game, self.table, self._reduce = game, table, reduce
        self._prospect, self._form = cache(prospect), cache(_whole_form)
        self._equations, self.deviations = cache(self._bellman), cache(self._deviations)
        self._solves, self._loss = cache(self._substitute), cache(self._reduced)

    def successors(self, state: int, intended: int) -> tuple[int, ...]:
        """The states on whose values this one's depends."""
        return self._equations(self.game.subgames[state], intended).successors

    def extend(self, known: Known, play: Play, claimed: Iterable[tuple[int, int]]) -> Known:
        """Add pairs of a state and a row. Every successor needs a value too, so the equations have one solution."""
        new = dict(claimed)
        known = new | known
        for state in new:
            residuals, successors = self._equations(self.game.subgames[state], play[state])
            rows = known[state], *map(known.__getitem__, successors)
            require(self._solves(residuals, rows), f"value {known[state]} fails its Bellman equation")
        return known

    def added(self, play: Play, state: int, outcome: int) -> list[Deviation]:
        """The deviations from an outcome, unless `play` already has it in a state with the same subgame."""
        subgame = self.game.subgames[state]
        return [] if outcome in map(play.get, subgame.states) else self.deviations(subgame, outcome)

    def loss(self, deviation: Deviation, known: Known) -> Polynomial | None:
        """A polynomial with the sign of Q(kept) − Q(taken); None while a value that it needs is not known."""
        rows = tuple(map(known.get, deviation.successors))
        return None if None in rows else self._loss(deviation.loss, rows)

    def _bellman(self, subgame: Subgame, intended: int) -> Equations:
        game = self.game
        prospects = [self._prospect(game, subgame, intended, player, game.sarsa) for player in game.players]
        successors = tuple(sorted({state for _, weights in prospects for state in weights}))
        residuals = (
            self._form(player, reward, (constant(-1), *(weights.get(state, ZERO) for state in successors)))
            for player, (reward, weights) in enumerate(prospects)
        )
        return Equations(tuple(residuals), successors)

    def _deviations(self, subgame: Subgame, kept: int) -> list[Deviation]:
        deviations = []
        for player in self.game.players:
            keeping = self._prospect(self.game, subgame, kept, player, False)
            for taken in subgame.line(kept, player):
                if taken != kept:
                    taking = self._prospect(self.game, subgame, taken, player, False)
                    successors = tuple(keeping.weights | taking.weights)
                    weights = tuple(
                        minus(keeping.weights.get(s, ZERO), taking.weights.get(s, ZERO)) for s in successors
                    )
                    loss = self._form(player, minus(keeping.reward, taking.reward), weights)
                    deviations.append(Deviation(loss, successors, taken < kept))
        return deviations

    def _substitute(self, residuals: tuple[Form, ...], rows: tuple[int, ...]) -> bool:
        return not any(self._numerator(residual, rows) for residual in residuals)

    def _reduced(self, loss: Form, rows: tuple[int, ...]) -> Polynomial:
        return self._reduce(self._numerator(loss, rows))

    def _numerator(self, form: Form, rows: tuple[int, ...]) -> Polynomial:
        """Of the form's value, over the product of the distinct denominators."""
        terms = defaultdict(list, {ONE: [(form.constant, ONE)]})
        for weight, row in zip(form.weights, rows, strict=True):
            numerator, denominator = self.table[row][form.player]
            terms[denominator].append((weight, numerator))
        total, common = ZERO, ONE
        for denominator, pairs in terms.items():
            total, common = dot([(total, denominator), (dot(pairs), common)]), times(common, denominator)
        return total


def _whole_form(player: int, offset: Polynomial, weights: tuple[Polynomial, ...]) -> Form:
    """Only a form's sign matters, and whole numbers are many times quicker than fractions."""
    scale = constant(lcm(*(c.denominator for polynomial in (offset, *weights) for _, c in polynomial)))
    return Form(player, times(offset, scale), tuple(times(weight, scale) for weight in weights))

"""Stochastic games: each state has its own actions, and each outcome draws the payoffs and the next state."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import NamedTuple

from enumerator.algebra.polynomials import Polynomial
from enumerator.errors import InputError
from enumerator.game.game import Game, Outcome

NO_CHOICE = "-"
"""The label of the one action of a player who does not move."""


class Branch(NamedTuple):
    """One way in which a round can end."""

    chance: Polynomial
    payoffs: tuple[Polynomial, ...]
    successor: int


Lottery = tuple[Branch, ...]
"""Its chances sum to 1, and none is zero everywhere."""


@dataclass(frozen=True, eq=False)
class Table:
    """What is played in a state. States may share one."""

    actions: tuple[tuple[int, ...], ...]
    """The actions open to each player, as places in the game's `actions`."""
    lotteries: tuple[Lottery, ...]
    """For each of `outcomes`. The polynomials are as they were given: pass them through `Game.reduce`."""

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return list(product(*self.actions))


@dataclass(frozen=True, eq=False)
class StochasticGame(Game):
    """`actions` lists each player's labels over all states. There is no one matrix, so `payoffs` is empty."""

    states: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()
    """One for each state."""

    @cached_property
    def symmetric(self) -> bool:
        """Whether every exchange of players leaves each state's expected payoffs and transitions as they are."""
        return all(map(self._is_symmetric, set(self.tables)))

    def _is_symmetric(self, table: Table) -> bool:
        if len(set(table.actions)) > 1:
            return False
        means = dict(zip(table.outcomes, map(self.mean, table.lotteries), strict=True))
        # Exchanges of neighbours generate all the others.
        for one, other in pairwise(self.players):
            order = [*self.players[:one], other, one, *self.players[other + 1 :]]
            for outcome, (payoffs, chances) in means.items():
                if means[tuple(outcome[p] for p in order)] != ([payoffs[p] for p in order], chances):
                    return False
        return True

    def mean(self, lottery: Lottery) -> tuple[list[Polynomial], dict[int, Polynomial]]:
        """Each player's expected payoff, and the chance of each next state."""
        zero = lottery[0].chance * 0
        payoffs = [self.reduce(sum((b.chance * b.payoffs[p] for b in lottery), zero)) for p in self.players]
        chances: dict[int, Polynomial] = {}
        for chance, _, successor in lottery:
            chances[successor] = chances.get(successor, 0) + self.reduce(chance)
        return payoffs, chances


def tables_of(game: Game) -> tuple[Table, ...]:
    """A game without states has one, to which every outcome leads back."""
    if isinstance(game, StochasticGame):
        return game.tables
    certain = game.ring.constant(1)
    lotteries = tuple((Branch(certain, payoffs, 0),) for payoffs in game.payoffs)
    return (Table(tuple(tuple(range(count)) for count in game.shape), lotteries),)


def require_one_state(game: Game, purpose: str) -> None:
    if isinstance(game, StochasticGame):
        raise InputError(
            f"{purpose} needs a game with one payoff table, but {game.name} has states. Write one state's payoffs as "
            "a game of its own, or use `absorbing` or `check`."
        )

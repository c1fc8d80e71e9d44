"""A game played for ever: an environment and its players.

A *strategy* lists one action for each place in its owner's view. A *play* lists, for each state, the outcome that
a profile of strategies intends there.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import get_args

import numpy as np

from enumerator import limits
from enumerator.algebra.polynomials import DELTA, EPSILON, Polynomial
from enumerator.budget import Budget
from enumerator.errors import InputError, unknown
from enumerator.game.assumptions import fix
from enumerator.game.cooperation import cooperative_outcome
from enumerator.game.game import RATES, Game, Outcome
from enumerator.repeated.environment import Environment, Integers, Play
from enumerator.repeated.memory import history, own_first, remembering
from enumerator.repeated.player import WAITS, Learner, Player
from enumerator.repeated.process import Process
from enumerator.smt.space import Space

__all__ = ["Integers", "Learner", "Play", "RepeatedGame", "Strategy", "repeat"]

Strategy = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class RepeatedGame:
    game: Game
    memory: int
    learner: Learner
    cooperate: Outcome | None
    weak: bool = False
    """Whether ties count as best responses, which gives the subgame-perfect profiles."""

    @cached_property
    def environment(self) -> Environment:
        return remembering(self.game, self.memory)

    @cached_property
    def players(self) -> tuple[Player, ...]:
        views = (own_first(self.game, self.memory, player) for player in self.game.players)
        return tuple(Player(self.discount, self.exploration, self.learner, view) for view in views)

    @cached_property
    def acting(self) -> tuple[Process, ...]:
        """For each player, what an action brings now: the others explore, and the player does not."""
        return tuple(self._process(player, explores=False) for player in range(len(self.players)))

    @cached_property
    def valued(self) -> tuple[Process, ...]:
        """For each player, later rounds as its learner values them. Expected SARSA counts its own exploration."""
        return tuple(
            self._process(index, explores=True) if player.learner == "sarsa" else self.acting[index]
            for index, player in enumerate(self.players)
        )

    def _process(self, player: int, explores: bool) -> Process:
        rates = [other.exploration for other in self.players]
        rates[player] *= int(explores)
        return Process(self.environment, player, rates)

    @cached_property
    def symmetric(self) -> bool:
        """Whether the players can change places."""
        return self.game.symmetric

    @cached_property
    def discount(self) -> Polynomial:
        return self.game.parameter(DELTA)

    @cached_property
    def exploration(self) -> Polynomial:
        return self.game.parameter(EPSILON)

    @cached_property
    def width(self) -> int:
        """The number of outcomes of one round."""
        return len(self.game.outcomes)

    @cached_property
    def states(self) -> int:
        return self.environment.states

    @cached_property
    def linear(self) -> bool:
        """Whether every payoff is linear in the parameters."""
        return all(payoff.total_degree() <= 1 for row in self.game.payoffs for payoff in row)

    @cached_property
    def numeric(self) -> bool:
        """Whether every payoff is a number."""
        return all(payoff.is_constant() for row in self.game.payoffs for payoff in row)

    def successor(self, state: int, outcome: int) -> int:
        return self.environment.successor(state, outcome)

    def action(self, state: int, outcome: int, player: int) -> int:
        return self.environment.subgame(state).outcomes[outcome][player]

    def choices(self, state: int, outcome: int, player: int) -> range:
        """The outcome for each of the player's actions, while the others keep to theirs."""
        return self.environment.subgame(state).deviations[outcome][player]

    def states_in_order(self, player: int) -> list[int]:
        """Every state, in the order of the player's view."""
        return list(np.argsort(self.players[player].view, kind="stable").tolist())

    def space(self, budget: Budget) -> Space:
        return self.game.space(budget, RATES)

    def require_point(self, purpose: str) -> None:
        self.game.require_fixed(self.game.free(RATES), purpose)

    def at(self, values: dict[str, Fraction]) -> "RepeatedGame":
        """The same game with more parameters fixed."""
        return replace(self, game=fix(self.game, values))

    @cached_property
    def actions(self) -> Integers:
        """`actions[outcome, player]`."""
        return np.array(self.game.outcomes, dtype=np.min_scalar_type(self.width))

    @cached_property
    def views(self) -> Integers:
        """`views[player, s]` is the state that the player numbers `s`."""
        return np.array([player.representatives for player in self.players])

    @cached_property
    def deviations(self) -> Sequence[Sequence[range]]:
        return self.environment.subgames[0].deviations

    def play(self, profile: Sequence[Strategy]) -> list[int]:
        outcomes = np.zeros(self.states, dtype=np.intp)
        for player, strategy, counts in zip(self.players, profile, self.environment.shapes.T, strict=True):
            outcomes = outcomes * counts + np.where(player.view == WAITS, 0, np.array(strategy)[player.view])
        return list(outcomes.tolist())

    def strategies(self, plays: Integers, player: int) -> Integers:
        """The player's strategy in each row of `plays`."""
        states = self.players[player].representatives
        subgames = np.array(self.environment.faced)[states]
        return np.asarray(self.environment.actions[subgames, plays[..., states], player])

    def history(self, state: int) -> list[int]:
        """The outcomes that a state remembers, oldest first."""
        return history(self.game, self.memory, state)

    def outcome_label(self, outcome: int, player: int = 0) -> str:
        """`CD`, or `high/low` for longer labels, with the player's own action first."""
        labels = [own[action] for own, action in zip(self.game.actions, self.game.outcomes[outcome], strict=True)]
        labels.insert(0, labels.pop(player))
        return self._separator.join(labels)

    def state_labels(self, player: int = 0) -> list[str]:
        """The states in the player's own order, as `DC,CC`. Without memory the one state is `*`."""
        latest = self.views[player, : self.width] % self.width
        rounds = [self.outcome_label(outcome, player) for outcome in latest]
        return [",".join(history) or "*" for history in product(rounds, repeat=self.memory)]

    @cached_property
    def _separator(self) -> str:
        """Two prices of 4 must not read as 44. Actions' own numbers join, as they do in a strategy."""
        labelled = (pair for labels in self.game.actions for pair in enumerate(labels))
        return "" if all(len(label) == 1 and (label.isalpha() or label == str(a)) for a, label in labelled) else "/"


def repeat(game: Game, budget: Budget, memory: int = 1, learner: Learner = "q", explore: bool = False) -> RepeatedGame:
    """The game repeated for ever. ε is 0 unless the game fixes it or `explore` keeps it free."""
    if learner not in get_args(Learner):
        raise unknown("learner", learner, get_args(Learner))
    if memory < 0:
        raise InputError(f"--memory must be 0 or more, but it is {memory}.")
    width = len(game.outcomes)
    if memory > limits.STATES.bit_length() or width**memory > limits.STATES:
        raise InputError(
            f"Memory {memory} gives {width}^{memory} states, and the limit is {limits.STATES:,}. Lower --memory; "
            "`check` and `find` reach further than the commands that list profiles."
        )
    if not explore and EPSILON not in game.bound:
        if EPSILON in game.free():
            raise InputError("An assumption uses epsilon, which is 0 by default. Add --explore to keep it free.")
        game = fix(game, {EPSILON: Fraction(0)})
    return RepeatedGame(game, memory, learner, cooperative_outcome(game, budget))

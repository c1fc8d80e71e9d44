"""The repeated game: its states, and each player's view of them.

A state is the last `memory` outcomes, numbered as digits with the oldest first. A *strategy* lists one action
for each state in its owner's view. A *play* lists, for each state in player 1's view, the outcome that a
profile of strategies chooses there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from enumerator import limits
from enumerator.algebra.polynomials import DELTA, EPSILON, Polynomial
from enumerator.budget import Budget
from enumerator.errors import InputError, unknown
from enumerator.game.assumptions import fix
from enumerator.game.cooperation import cooperative_outcome
from enumerator.game.game import RATES, Game, Outcome
from enumerator.smt.space import Space

Learner = Literal["q", "sarsa"]
Strategy = tuple[int, ...]
Play = Sequence[int]
Integers = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class RepeatedGame:
    game: Game
    memory: int
    learner: Learner
    cooperate: Outcome | None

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
        return int(self.width**self.memory)

    @cached_property
    def linear(self) -> bool:
        """Whether every payoff is linear in the parameters."""
        return all(payoff.total_degree() <= 1 for row in self.game.payoffs for payoff in row)

    def successor(self, state: int, outcome: int) -> int:
        return (state * self.width + outcome) % self.states

    def space(self, budget: Budget) -> Space:
        return self.game.space(budget, RATES)

    def require_point(self, purpose: str) -> None:
        self.game.require_fixed(self.game.free(RATES), purpose)

    def at(self, values: dict[str, Fraction]) -> "RepeatedGame":
        """The same game with more parameters fixed."""
        return RepeatedGame(fix(self.game, values), self.memory, self.learner, self.cooperate)

    @cached_property
    def actions(self) -> Integers:
        """`actions[outcome, player]`."""
        return np.array(self.game.outcomes, dtype=np.min_scalar_type(self.width))

    @cached_property
    def views(self) -> Integers:
        """`views[player, s]` is the state that the player numbers `s`."""
        table = np.arange(self.width).reshape(self.game.shape)
        rounds = np.array([np.moveaxis(table, player, 0).ravel() for player in self.game.players])
        views = np.zeros((len(rounds), 1), dtype=np.intp)
        for _ in range(self.memory):
            views = (views[:, :, None] * self.width + rounds[:, None, :]).reshape(len(rounds), -1)
        return views

    @cached_property
    def deviations(self) -> list[list[list[int]]]:
        """`deviations[outcome][player][action]` is the outcome when that player alone takes that action."""
        strides = [self.width // int(size) for size in np.cumprod(self.game.shape)]
        return [
            [
                [index + (action - own) * stride for action in range(count)]
                for own, count, stride in zip(outcome, self.game.shape, strides, strict=True)
            ]
            for index, outcome in enumerate(self.game.outcomes)
        ]

    def play(self, profile: Sequence[Strategy]) -> list[int]:
        actions = np.zeros(self.views.shape, dtype=np.intp)
        np.put_along_axis(actions, self.views, np.array(profile), axis=1)
        return list(np.ravel_multi_index(tuple(actions), self.game.shape).tolist())

    def strategies(self, plays: Integers, player: int) -> Integers:
        """The player's strategy in each row of `plays`."""
        return self.actions[:, player][plays[..., self.views[player]]]

    def history(self, state: int) -> list[int]:
        """The outcomes that a state remembers, oldest first."""
        return [state // self.width**age % self.width for age in reversed(range(self.memory))]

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

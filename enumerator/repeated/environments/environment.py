"""Where the players act: states, the actions open in each, and the lottery that each outcome draws.

States with the same actions, payoffs and transitions face one *subgame*. An *outcome* is one action for each
player, numbered within its subgame with the last player's action changing fastest. A *move* is an outcome of one
subgame, numbered `subgame * width + outcome`. Nothing outside a constructor knows what a state's number means.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enumerator.game.game import Outcome
from enumerator.game.states import Branch, Lottery

__all__ = ["Branch", "Environment", "Flags", "Integers", "Lottery", "Play", "Subgame"]

Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Play = Sequence[int]
"""The outcome that a profile of strategies intends in each state."""


@dataclass(frozen=True, eq=False)
class Subgame:
    actions: tuple[tuple[str, ...], ...]
    """Each player's labels. A player who waits has one action."""
    lotteries: tuple[Lottery, ...]
    """By outcome."""
    rounds: Sequence[Outcome] = ()
    """By outcome, the actions that are then in force, as places in the game's `actions`."""

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.actions))

    @cached_property
    def outcomes(self) -> Sequence[Outcome]:
        return _outcomes(self.shape)

    @cached_property
    def deviations(self) -> Sequence[Sequence[range]]:
        """`deviations[outcome][player][action]` is the outcome when that player alone takes that action."""
        return _deviations(self.shape)

    @cached_property
    def successors(self) -> list[int]:
        """Every state that a round here can lead to."""
        return sorted({branch.successor for lottery in self.lotteries for branch in lottery})


@dataclass(frozen=True, eq=False)
class Environment:
    subgames: tuple[Subgame, ...]
    faced: tuple[int, ...]
    """The subgame of each state."""
    mirror: tuple[int, ...] | None = None
    """With two players, each state as it would be if they changed places, where every state has such an image."""
    within_round: frozenset[int] = frozenset()
    """The states inside a tree. The step into one takes no time, and so is not discounted."""

    @property
    def states(self) -> int:
        return len(self.faced)

    def subgame(self, state: int) -> Subgame:
        return self.subgames[self.faced[state]]

    @cached_property
    def width(self) -> int:
        """The most outcomes in one subgame."""
        return max(len(subgame.lotteries) for subgame in self.subgames)

    @cached_property
    def deterministic(self) -> bool:
        """Whether every outcome decides the next state."""
        lotteries = (lottery for subgame in self.subgames for lottery in subgame.lotteries)
        return all(branch.successor == lottery[0].successor for lottery in lotteries for branch in lottery)

    @cached_property
    def numeric(self) -> bool:
        """Whether every chance is a number."""
        lotteries = (lottery for subgame in self.subgames for lottery in subgame.lotteries)
        return all(branch.chance.is_constant() for lottery in lotteries for branch in lottery)

    def successor(self, state: int, outcome: int) -> int:
        """The next state, in a `deterministic` environment."""
        return self.subgames[self.faced[state]].lotteries[outcome][0].successor

    @cached_property
    def successors(self) -> Integers:
        """`successors[state, outcome]`, in a `deterministic` environment. Outcomes that a state lacks lead to 0."""
        table = np.zeros((len(self.subgames), self.width), dtype=np.intp)
        for row, subgame in zip(table, self.subgames, strict=True):
            row[: len(subgame.lotteries)] = [lottery[0].successor for lottery in subgame.lotteries]
        return table[list(self.faced)]

    @cached_property
    def actions(self) -> Integers:
        """`actions[subgame, outcome, player]`. Outcomes that a subgame lacks are all 0."""
        players = len(self.subgames[0].shape)
        table = np.zeros((len(self.subgames), self.width, players), dtype=np.min_scalar_type(self.width))
        for rows, subgame in zip(table, self.subgames, strict=True):
            rows[: len(subgame.outcomes)] = subgame.outcomes
        return table

    @cached_property
    def shapes(self) -> Integers:
        """`shapes[state, player]` is the number of actions."""
        return np.array([subgame.shape for subgame in self.subgames])[list(self.faced)]


@lru_cache(maxsize=64)
def _outcomes(shape: tuple[int, ...]) -> list[Outcome]:
    return list(product(*map(range, shape)))


@lru_cache(maxsize=64)
def _deviations(shape: tuple[int, ...]) -> list[list[range]]:
    strides = [prod(shape[player + 1 :]) for player in range(len(shape))]
    return [
        [
            range(index - own * stride, index + (count - own) * stride, stride)
            for own, count, stride in zip(outcome, shape, strides, strict=True)
        ]
        for index, outcome in enumerate(_outcomes(shape))
    ]

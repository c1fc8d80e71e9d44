"""A numeric game as integer arrays, and the smaller game that has the same equilibria."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enumerator import limits
from enumerator.errors import InputError
from enumerator.game.game import Game
from enumerator.stage.polytope import touches

# Past this many outcomes, a linear program for each action would delay the refusal of a game that is too large.
_PROGRAM_ENTRIES = 3_600


@dataclass(frozen=True, eq=False)
class Payoffs:
    arrays: tuple[NDArray[Any], ...]
    """Each player's payoffs, shifted and scaled to positive Python integers, with an axis for each player."""
    classes: tuple[tuple[tuple[int, ...], ...], ...]
    """For each player and action here, the game's own actions that it stands for."""

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.classes))

    def variable_name(self, player: int, action: int) -> str:
        """What conditions call the action's probability."""
        return f"x{player + 1}_{self.classes[player][action][0]}"

    @cached_property
    def ranks(self) -> NDArray[np.intp]:
        """Machine integers in the same order as each player's payoffs."""
        return np.array([np.unique(array, return_inverse=True)[1].reshape(self.shape) for array in self.arrays])

    @cached_property
    def fractions(self) -> list[NDArray[np.float64]]:
        """Each player's payoffs as correctly rounded shares of its greatest."""
        return [(array / array.max()).astype(float) for array in self.arrays]


def integer_payoffs(game: Game, purpose: str) -> Payoffs:
    arrays = [np.array(own, dtype=object).reshape(game.shape) + 1 for own in game.whole_payoffs(purpose)]
    return Payoffs(tuple(arrays), tuple(tuple((action,) for action in range(size)) for size in game.shape))


def reduced(payoffs: Payoffs) -> Payoffs:
    """Without strictly dominated actions, and with one action for those that give everyone the same payoffs."""
    shape = None
    while shape != payoffs.shape:
        shape = payoffs.shape
        for step in (_equivalent, _undominated):
            for player in range(len(shape)):
                payoffs = _regrouped(payoffs, player, step(payoffs, player))
    return payoffs


def _equivalent(payoffs: Payoffs, player: int) -> list[list[int]]:
    groups: dict[bytes, list[int]] = {}
    for action, block in enumerate(np.moveaxis(payoffs.ranks, player + 1, 0)):
        groups.setdefault(block.tobytes(), []).append(action)
    return list(groups.values())


def _undominated(payoffs: Payoffs, player: int) -> list[list[int]]:
    if (size := payoffs.shape[player]) > limits.MIXED_ACTIONS:
        raise InputError(
            f"Player {player + 1} has {size:,} different actions to mix; the limit is {limits.MIXED_ACTIONS:,}."
        )
    rows = np.moveaxis(payoffs.ranks[player], player, 0).reshape(size, -1)
    kept = [action for action, row in enumerate(rows) if not (rows > row).all(axis=1).any()]
    if rows.size <= _PROGRAM_ENTRIES:
        # A mixture dominates an action exactly when the action is a best response to no belief.
        matrix = np.moveaxis(payoffs.arrays[player], player, 0).reshape(size, -1).tolist()
        plainly_best = (rows == rows.max(axis=0)).any(axis=1)
        kept = [action for action in kept if plainly_best[action] or touches(matrix, action)]
    return [[action] for action in kept]


def _regrouped(payoffs: Payoffs, player: int, groups: list[list[int]]) -> Payoffs:
    if len(groups) == payoffs.shape[player]:
        return payoffs
    merged = tuple(tuple(sorted(a for action in group for a in payoffs.classes[player][action])) for group in groups)
    return Payoffs(
        tuple(array.take([group[0] for group in groups], axis=player) for array in payoffs.arrays),
        (*payoffs.classes[:player], merged, *payoffs.classes[player + 1 :]),
    )

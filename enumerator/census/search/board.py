"""An environment as the tables of indices that the search reads, with the restrictions that tie its choices.

A *line* is the moves that one player chooses among while the others keep to their actions.
"""

from functools import cached_property

import numpy as np

from enumerator.census.search.groups import Groups
from enumerator.errors import InputError
from enumerator.repeated.environments.environment import Flags, Integers
from enumerator.repeated.environments.player import WAITS
from enumerator.repeated.game import RepeatedGame


class Board:
    def __init__(self, repeated: RepeatedGame, symmetric: bool = False) -> None:
        """With `symmetric`, all players use one strategy."""
        if symmetric and not repeated.symmetric:
            raise InputError("This game is not symmetric, so its profiles have no symmetry class. Drop --symmetric.")
        self.repeated, self.symmetric = repeated, symmetric
        environment = self.environment = repeated.environment
        self.states, self.width, self.players = environment.states, environment.width, len(repeated.players)
        self.subgames = len(environment.subgames)
        self.moves = self.subgames * self.width
        self.faced = np.array(environment.faced)
        self.shapes = np.array([subgame.shape for subgame in environment.subgames])
        self.legal: Flags = np.arange(self.width) < self.shapes.prod(axis=1)[:, None]
        """`legal[subgame, outcome]`."""
        self.processes = repeated.acting if self.states == 1 else repeated.valued
        """Their worths rank a player's actions as its Q-values do, or tie them all if SARSA always explores."""
        self.deterministic = all(process.deterministic for process in self.processes)
        self.shared = self.subgames < self.states
        """Whether states share subgames. If not, as with moves in turn, only bounds can prune."""
        self.exchangeable = self.players == 2 and repeated.symmetric and self._views_are_mirrored()
        """Whether the mirror image of an equilibrium is one too."""
        self.mirrored = symmetric and self.exchangeable
        """Whether each state must play as its mirror image does."""

    def _views_are_mirrored(self) -> bool:
        first, second = self.repeated.players
        return self.environment.mirror is not None and np.array_equal(second.view[self.mirror_states], first.view)

    @cached_property
    def entangled(self) -> bool:
        """Whether chance or ties join the choices outside the core too, so that each family is one profile."""
        return self.tied or not self.deterministic

    @cached_property
    def by_subgame(self) -> Groups:
        return Groups(self.faced)

    @cached_property
    def successors(self) -> Integers:
        """The state that each move leads to, or with chance, one of them."""
        table = np.zeros(self.legal.shape, dtype=np.intp)
        subgames = self.environment.subgames
        table[self.legal] = [lottery[0].successor for subgame in subgames for lottery in subgame.lotteries]
        return table.ravel()

    @cached_property
    def by_successor(self) -> Groups:
        return Groups(self.successors, self.states)

    @cached_property
    def actions(self) -> Integers:
        """`actions[player, move]`."""
        return self.environment.actions.reshape(self.moves, -1).T.astype(np.intp)

    def deviation(self, player: int, moves: Integers, step: int) -> Integers:
        """The moves with the player's action `step` places on. A player without so many actions stays put."""
        own, counts = self.actions[player, moves], self._counts[player, moves]
        other = np.where(step < counts, (own + step) % counts, own)
        return np.asarray(moves + (other - own) * self._strides[player, moves])

    @cached_property
    def lines(self) -> Groups:
        """Over the rows (player, move)."""
        rows = np.arange(self.players * self.moves)
        firsts = rows - (self.actions * self._strides).ravel()
        return Groups(np.unique(firsts, return_inverse=True)[1])

    @cached_property
    def _counts(self) -> Integers:
        return self.shapes.T.repeat(self.width, axis=1)

    @cached_property
    def _strides(self) -> Integers:
        return np.asarray(np.cumprod(self._counts[::-1], axis=0)[::-1] // self._counts)

    @cached_property
    def mirror_states(self) -> Integers:
        return np.array(self.environment.mirror)

    @cached_property
    def mirror_subgames(self) -> Integers:
        images = np.zeros(self.subgames, dtype=np.intp)
        images[self.faced] = self.faced[self.mirror_states]
        return images

    @cached_property
    def mirror_moves(self) -> Integers:
        first, second = self.actions
        outcomes = np.where(self.legal.ravel(), second * self._counts[0] + first, np.arange(self.moves) % self.width)
        return np.asarray(self.mirror_subgames.repeat(self.width) * self.width + outcomes)

    @cached_property
    def mirror_choices(self) -> Integers:
        """The image of each row (state, outcome)."""
        outcomes = self.mirror_moves.reshape(-1, self.width)[self.faced] % self.width
        return np.asarray(self.mirror_states[:, None] * self.width + outcomes).ravel()

    @cached_property
    def tied(self) -> bool:
        """Whether choices are tied in another way than as mirror images."""
        return bool(self._digits.max() + 1 < self._digits.size)

    @cached_property
    def by_action(self) -> Groups:
        """From the rows (player, state, outcome) to the rows (player, state, action)."""
        most = int(self.shapes.max())
        actions = self.actions.reshape(self.players, -1, self.width)[:, self.faced]
        firsts = np.arange(self._digits.size).reshape(*self._digits.shape, 1) * most
        return Groups((firsts + actions).ravel(), self._digits.size * most)

    @cached_property
    def ties(self) -> Groups:
        """Over the rows (player, state, action): those that one digit of a strategy decides together."""
        actions = np.arange(self.shapes.max())
        return Groups((self._digits[..., None] * len(actions) + actions).ravel())

    @cached_property
    def _digits(self) -> Integers:
        """`_digits[player, state]` numbers the digits of all the strategies."""
        views = np.array([player.view for player in self.repeated.players])
        shared = self.symmetric and not self.mirrored
        places = views if shared else views + np.arange(self.players)[:, None] * self.states
        apart = -1 - np.arange(views.size).reshape(views.shape)
        return np.unique(np.where(views == WAITS, apart, places), return_inverse=True)[1].reshape(views.shape)

"""From candidates to families: every deviation from every played move is compared with it, exactly.

Without chance, a deviation leads to one state and then back into the core. So each comparison belongs to one option
of that state. At a point, floats settle the comparisons that are clear beyond their error bound.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import Polynomial
from enumerator.census.search.board import Board
from enumerator.census.search.families import Families
from enumerator.census.search.floats import FloatGame
from enumerator.census.search.groups import once_each
from enumerator.census.search.screen import Screen, can_screen
from enumerator.census.search.systems import NEVER, Systems
from enumerator.census.search.walks import Walks
from enumerator.repeated.environments.environment import Flags, Integers
from enumerator.repeated.values.q_values import losses
from enumerator.smt.space import Space


class _Contest(NamedTuple):
    """One deviation by one player, in some families of a batch."""

    player: int
    slot: int
    """Of the played move, among the places of all the menus."""
    rows: Integers
    kept: Integers
    taken: Integers
    """The move that is played, and the deviation."""


class Judge:
    def __init__(self, board: Board, game: FloatGame | None, space: Space) -> None:
        self._board, self.game, self._space = board, game, space
        self.systems, self._walks = Systems(), Walks(board)
        self._screen = Screen(board, space) if can_screen(board, space) else None
        self._compared: dict[tuple[int, ...], int] = {}

    def __call__(self, candidates: Families) -> Families:
        """The candidates that have profiles left, with the options that remain and their conditions."""
        families = candidates.take(np.arange(len(candidates)))
        if self._space.names:
            families.systems = np.zeros(families.options.shape, dtype=np.int32)
        moves = families.examples(self._board)
        alive = np.ones(len(families), bool)
        (self._judge_options if self._board.deterministic else self._judge_profiles)(families, moves, alive)
        offered = self._board.by_subgame.reduce(np.logical_or, families.options.swapaxes(0, 1)).swapaxes(0, 1)
        return families.take(alive & (offered >= (families.menus >= 0)).all(axis=(1, 2)))

    def _judge_options(self, families: Families, moves: Integers, alive: Flags) -> None:
        board, game, length = self._board, self.game, families.menus.shape[2]
        # With a row for each place in a menu, numpy's inner loops run over the batch.
        options = np.ascontiguousarray(families.options.reshape(-1, length).T)
        worths, error = game.menu_worths(families.menus, families.options) if game else (np.zeros(0), 0)
        for player, slot, rows, kept, taken in self._contests(families, alive):
            states = board.successors[taken]
            columns = rows * board.states + states
            still_open = options.take(columns, axis=1)
            if game:
                subgame, place = divmod(slot, length)
                lead = worths[player, place].take(rows * board.subgames + subgame) - game.rewards[player].take(taken)
                onward = worths[player].take(rows * board.subgames + board.faced[states], axis=1)
                loss = lead - game.discounts[player, 0, 0] * onward
                still_open &= loss > -error
                doubtful = still_open & (loss < error)
            else:
                doubtful = still_open
            if doubtful.any():
                places, entries = np.nonzero(doubtful)
                option = rows[entries], states[entries], places
                targets = families.menus[rows[entries], board.faced[states[entries]], places]
                streams = self._walks.streams(
                    player, np.append(kept[entries], targets), moves, np.tile(rows[entries], 2)
                )
                rewards = self._walks.rewards[player][taken[entries]]
                found = once_each(partial(self._compare, player), rewards, *streams.reshape(2, -1))
                still_open[places, entries] = found != NEVER
                if families.systems is not None:
                    families.systems[option] = self.systems.union(families.systems[option], found.clip(0))
            for row, flags in zip(options, still_open, strict=True):
                row[columns] = flags
            alive[rows] = still_open.any(axis=0)
        families.options = options.T.reshape(families.options.shape)

    def _judge_profiles(self, families: Families, moves: Integers, alive: Flags) -> None:
        """With chance, each candidate is one profile, whose values need a linear system."""
        board, repeated = self._board, self._board.repeated
        doubtful = np.full(len(families), self.game is None)
        if game := self.game:
            worths, error = game.move_worths(moves)
            for player, _, rows, kept, taken in self._contests(families, alive):
                loss = worths[player, kept, rows] - worths[player, taken, rows]
                alive[rows] = loss > -error
                doubtful[rows] |= loss < error
        elif self._screen:
            alive &= self._screen.survivors(families)
        for row in np.flatnonzero(alive & doubtful).tolist():
            play = (moves[row] % board.width).tolist()
            system: set[Condition] = set()
            for player in range(1 if board.mirrored else board.players):
                if NEVER in (numbers := self._conditions(losses(repeated, play, player))):
                    alive[row] = False
                    break
                system.update(*map(self.systems.__getitem__, numbers))
            if families.systems is not None:
                families.systems[row, 0] = families.options[row, 0] * self.systems.number(system)

    def _contests(self, families: Families, alive: Flags) -> Iterator[_Contest]:
        """Among the families that are still `alive` when each is reached."""
        board = self._board
        for slot, played in enumerate(families.menus.reshape(len(families), -1).T.copy()):
            for player, most in enumerate(board.shapes.max(axis=0).tolist()):
                for step in range(1, most):
                    rows = np.flatnonzero(alive & (played >= 0))
                    taken = board.deviation(player, played[rows], step)
                    if not (real := taken != played[rows]).any():
                        break
                    yield _Contest(player, slot, rows[real], played[rows[real]], taken[real])

    def _compare(self, player: int, comparisons: list[tuple[int, ...]]) -> list[int]:
        """The conditions under which each deviation loses. It is a reward, the stream kept, and the stream after."""
        streams, owner = self._walks.valued[player], 0 if self._board.exchangeable else player
        keys = [(owner, kept, streams.after(reward, onward)) for reward, kept, onward in comparisons]
        new = [key for key in keys if key not in self._compared]
        gaps = [self._walks.loss(player, kept, taken) for _, kept, taken in new]
        self._compared.update(zip(new, self._conditions(gaps), strict=True))
        return [self._compared[key] for key in keys]

    def _conditions(self, gaps: list[Polynomial]) -> list[int]:
        space = self._space
        answers = map(space.nonnegative, gaps) if self._board.repeated.weak else space.positives(gaps)
        return [self.systems.number([a]) if isinstance(a, Condition) else 0 if a else NEVER for a in answers]

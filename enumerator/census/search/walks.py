"""Exact values of play without chance, for many walks at once. Walks with the same rewards are valued once."""

from functools import cached_property

import numpy as np

from enumerator.algebra.polynomials import Polynomial
from enumerator.census.search.board import Board
from enumerator.census.search.groups import different_rows
from enumerator.repeated.environments.environment import Integers
from enumerator.repeated.values.streams import Streams


class Walks:
    """Two moves past the board's own, `worst` and `best`, stand for play that is not decided yet.

    They repeat for ever, with a reward that bounds every equilibrium's value at a point from below or from above.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self.worst, self.best = board.moves, board.moves + 1

    def streams(self, player: int, firsts: Integers, moves: Integers, rows: Integers) -> Integers:
        """The stream of rewards that opens with each of `firsts`, and goes on as `moves[row, state]` plays."""
        successors = np.append(self._board.successors, [0, 0])
        steps, loops = [firsts], np.full(len(firsts), -1)
        while (walking := loops < 0).any():
            following = np.where(steps[-1] < self.worst, moves[rows, successors[steps[-1]]], steps[-1])
            for position, earlier in enumerate(steps):
                loops[walking & (earlier == following)] = position
            steps.append(np.where(loops < 0, following, -1))
        rewards = np.append(self.rewards[player], -1)[steps]
        walks, places = different_rows(np.vstack([loops, rewards]).T.astype(np.min_scalar_type(-self.best)))
        streams = self.valued[player]
        numbers = [streams.lasso(walk[:loop], walk[loop : walk.index(-1)]) for loop, *walk in walks.tolist()]
        return np.asarray(np.array(numbers)[places])

    def loss(self, player: int, kept: int, taken: int) -> Polynomial:
        """Positive where the first stream is worth more."""
        return self.valued[player].value(kept).advantage(self.valued[player].value(taken))

    @cached_property
    def valued(self) -> list[Streams]:
        """Two players who can change places share theirs."""
        repeated = self._board.repeated
        own = [
            Streams(p.discount, process.rewards[0])
            for p, process in zip(repeated.players, self._board.processes, strict=True)
        ]
        return own[:1] * 2 if self._board.exchangeable else own

    @cached_property
    def rewards(self) -> list[Integers]:
        """By player and move, the number that its streams give the reward."""
        board = self._board
        tables = np.zeros((board.players, board.moves), dtype=np.intp)
        for table, process in zip(tables, board.processes, strict=True):
            table[board.legal.ravel()] = np.concatenate(process.rewards[1])
        if board.exchangeable:
            tables[1] = tables[0, board.mirror_moves]
        return [np.append(table, self._extremes(player, table)) for player, table in enumerate(tables)]

    def _extremes(self, player: int, numbers: Integers) -> Integers:
        """The least reward that the player can be held to in a round, and the greatest of all."""
        board = self._board
        rewards = board.processes[0 if board.exchangeable else player].rewards[0]
        order = np.array(sorted(range(len(rewards)), key=lambda number: rewards[number].leading_coefficient()))
        ranks = np.tile(np.argsort(order)[numbers], board.players)
        best_replies = board.lines.spread(np.maximum, ranks).reshape(board.players, -1)[player]
        return np.asarray(order[[best_replies[board.legal.ravel()].min(), -1]])

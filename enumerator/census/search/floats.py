"""The players' processes at a numeric point, in floating point, with proved bounds on the rounding.

Each player's rewards are moved into [0, 1], and values are (1 − δ) times discounted sums, so they lie there too.
Arrays run over players first and over a batch last.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import log, log1p
from sys import float_info
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from enumerator.algebra.polynomials import Polynomial, value_of
from enumerator.census.search.board import Board
from enumerator.repeated.environments.environment import Flags, Integers
from enumerator.repeated.process import Process

Floats = NDArray[np.floating[Any]]
Point = Mapping[Any, fmpq]

_COARSE_STEP = 2e-5  # single precision is twice as quick, and will do if rewards typically differ by more
_LEAST_IMPATIENCE = Fraction(1, 2**40)  # 1 − δ; below it, rounding hides what one round brings


def is_numeric(board: Board) -> bool:
    """Whether floats can say anything."""
    if board.environment.within_round:
        return False  # steps inside a round are not discounted, so nothing here contracts
    discounts = [player.discount for player in board.repeated.players]
    if not all(discount.is_constant() and 1 - value_of(discount) > _LEAST_IMPATIENCE for discount in discounts):
        return False
    prospects = (prospect for process in board.processes for row in process.prospects for prospect in row)
    return all(number.is_constant() for reward, chances in prospects for number in (reward, *chances.values()))


class FloatGame:
    def __init__(self, board: Board, precision: type[np.floating[Any]] = np.float64) -> None:
        """Single precision is for boards without chance."""
        self._board, self.precision = board, precision
        discounts = [value_of(player.discount) for player in board.repeated.players]
        self._discounts = np.array(discounts, dtype=float).reshape(-1, 1, 1)
        self.discounts = self._discounts.astype(precision)
        self.log_discounts = np.array([[_logarithm(discount)] for discount in discounts])
        """High powers of δ come from these, since they would magnify the rounding of δ itself."""
        units = (unit_rewards(board, [process], [{}]).ravel() for process in board.processes)
        rewards = [float(1 - discount) * own for discount, own in zip(discounts, units, strict=True)]
        self.rewards = np.array(rewards, dtype=precision)
        """`rewards[player, move]`, times 1 − δ."""
        self.chances = None if board.deterministic else np.array([chances_at(board, p, {}) for p in board.processes])
        """`chances[player, move, state]`."""
        self.margin = float(np.finfo(precision).eps) * (8 if board.deterministic else 8 + board.states)
        """More than twice the rounding error of one round's reward plus a discounted mean of values."""

    @cached_property
    def sufficient_precision(self) -> type[np.floating[Any]]:
        """For pruning, where too little precision only costs time."""
        steps = (np.diff(np.unique(rewards)) for rewards in self.rewards)
        coarse = self.chances is None and all(np.median(own) > _COARSE_STEP for own in steps if len(own))
        return np.float32 if coarse else np.float64

    def worth(self, values: Floats) -> Floats:
        """From the states' values to the moves'."""
        onward = values[:, self._board.successors] if self.chances is None else self.chances @ values
        onward *= self.discounts
        onward += self.rewards[..., None]
        return onward

    def follow(self, moves: Integers, followed: Flags, bounds: Floats) -> None:
        """Narrow `bounds[side, player, state]`, lower and upper, given that the `followed` states play their moves."""
        entries = np.flatnonzero(followed)
        flat = bounds.reshape(2, len(self.rewards), -1)
        if self.chances is None:
            (low, high), error = self._walked(moves.take(entries), entries, followed, flat)
        else:
            solutions, error = self._solved(moves, followed, bounds)
            low, high = solutions.reshape(flat.shape).take(entries, axis=2)
        for lows, highs, new_low, new_high in zip(*flat, low - error, high + error, strict=True):
            lows[entries], highs[entries] = np.maximum(lows[entries], new_low), np.minimum(highs[entries], new_high)

    def _walked(self, moves: Integers, entries: Integers, followed: Flags, bounds: Floats) -> tuple[Floats, float]:
        size = followed.shape[1]
        successors = self._board.successors[moves] * size + entries % size
        goes_on = followed.take(successors)
        # A walk that leaves the followed states takes the bounds there, and then stays at an added entry worth 0.
        ends = bounds.take(successors, axis=2) * ~goes_on
        rewards = np.zeros((*ends.shape[:2], len(entries) + 1), self.precision)
        rewards[..., :-1] = self.rewards.take(moves, axis=1) + self.discounts[..., 0] * ends
        places = np.full(followed.size + 1, len(entries))
        places[entries] = np.arange(len(entries))
        sums, error = self._summed(rewards, places[np.append(successors, -1)])
        return sums[..., :-1], error

    def move_worths(self, moves: Integers) -> tuple[Floats, float]:
        """`[player, move, row]` where each state plays as in that row of `moves`, and the error of a difference."""
        values, error = self._solved(moves.T, np.ones(moves.T.shape, bool), np.zeros((1, 1, 1)))
        return self.worth(values), 2 * (error + self.margin)

    def menu_worths(self, menus: Integers, options: Flags) -> tuple[Floats, float]:
        """As `move_worths` without chance, but only for the menus' moves, by place and then family and subgame."""
        size, subgames, length = menus.shape
        moves, rows = menus.reshape(-1, length).T.ravel(), np.tile(np.arange(size).repeat(subgames), length)
        states = self._board.successors[moves]
        following = (options.argmax(axis=2)[rows, states] * size + rows) * subgames + self._board.faced[states]
        worths, error = self._summed(self.rewards.take(moves, axis=1), following)
        return worths.reshape(len(worths), length, -1), 2 * (error + self.margin)

    def _summed(self, rewards: Floats, following: Integers) -> tuple[Floats, float]:
        """Discounted sums along the map `following`. Each pass doubles the number of rounds that are summed."""
        sums, exponents, error = rewards, self.log_discounts, 2 * self.margin
        while (weights := np.exp(exponents)).max() > self.margin:
            sums += weights.astype(self.precision) * sums.take(following, axis=-1, mode="wrap")
            following, exponents, error = following[following], 2 * exponents, error + self.margin / 2
        return sums, error

    def _solved(self, moves: Integers, followed: Flags, ends: Floats) -> tuple[Floats, float]:
        """The values if the `followed` states play their moves and the others are worth `ends`, and their error.

        The process contracts by δ, so a solution's error is at most its residual over 1 − δ.
        """
        assert self.chances is not None
        rewards = np.where(followed, self.rewards.take(moves, axis=1), ends)
        matrices = (
            np.identity(len(moves)) - self._discounts[..., None] * self.chances[:, moves.T] * followed.T[..., None]
        )
        rights = rewards.reshape(-1, *rewards.shape[-3:]).transpose(1, 3, 2, 0)
        solutions = np.linalg.solve(matrices, rights)
        residual = np.abs(matrices @ solutions - rights).max() + 2 * self.margin
        values = solutions.transpose(3, 0, 2, 1).reshape(rewards.shape)
        return values, float(residual / -np.expm1(self.log_discounts.max()))


def _logarithm(discount: Fraction) -> float:
    return log1p(-float(1 - discount)) if 2 * discount > 1 else log(max(float(discount), float_info.min))


def number_at(polynomial: Polynomial, point: Point) -> fmpq:
    return (polynomial if polynomial.is_constant() else polynomial.subs(point)).leading_coefficient()


def unit_rewards(board: Board, processes: Sequence[Process], points: Sequence[Point]) -> Floats:
    """`[process, point, move]`, for one player, moved into [0, 1] together, which changes no comparison."""
    exact = [[[number_at(reward, point) for reward in process.rewards[0]] for point in points] for process in processes]
    numbers = [number for rows in exact for row in rows for number in row]
    least, spread = min(numbers), (max(numbers) - min(numbers)) or 1
    table = np.zeros((len(processes), len(points), board.moves))
    for own, rows, process in zip(table, exact, processes, strict=True):
        units = np.array([[float((number - least) / spread) for number in row] for row in rows])
        own[:, board.legal.ravel()] = units[:, np.concatenate(process.rewards[1])]
    return table


def chances_at(board: Board, process: Process, point: Point) -> Floats:
    """`[move, state]`."""
    table = np.zeros((board.subgames, board.width, board.states))
    for rows, prospects in zip(table, process.prospects, strict=True):
        for row, (_, chances) in zip(rows, prospects, strict=False):
            row[list(chances)] = [float(number_at(chance, point)) for chance in chances.values()]
    return table.reshape(board.moves, board.states)

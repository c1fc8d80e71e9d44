"""One player's exact best responses to many opponents at once, at a point.

Q-values depend on a state only through its *situation*: its subgame, and the others' intended actions. So each
opponent poses a small decision process on situations.

Policy iteration runs in floats first. Its answer stands where the best action leads by more than twice the
bound in `_error`, and the same iteration in integers settles the rest.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, islice
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz_mat
from numpy.typing import NDArray

from enumerator.algebra.polynomials import value_of
from enumerator.repeated.environments.environment import Environment, Flags, Integers
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.process import Process

_Numbers = NDArray[Any]
"""Floats, or Python's integers."""

_BATCH_ENTRIES = 2**18  # a batch's matrices stay in the processor's cache
_FLOAT_ROUNDS = 30  # rounding could make floats circle for ever
_FLOAT_DISCOUNT = 1 - 2.0**-24  # nearer to 1, floats prove nothing and their systems turn singular
_ROUNDING = 2.0**-52


class Responder:
    """Set up once for a player, and then asked batch after batch."""

    def __init__(self, repeated: RepeatedGame, player: int) -> None:
        repeated.require_point("A best response")
        environment = repeated.environment
        assert not environment.within_round, "the error bound needs every step to be discounted"
        self._faced, self._digits = np.array(environment.faced), repeated.players[player].representatives
        self._discount = value_of(repeated.players[player].discount)
        lines, self._situation = _situations(environment, player)
        self._exact, self._rounded = _problems(repeated, player, lines)
        self._size = len(lines)
        self.batch = max(_BATCH_ENTRIES // max(self._size**2, self._rounded.acting.rewards.size, repeated.states), 1)

    def respond(self, plays: Integers) -> tuple[Integers, Flags]:
        """A best strategy against the others in each play, and whether it has a tie, which the lowest action wins."""
        onward = self._situation[self._faced, plays]
        situations = onward[:, self._digits]
        start = np.zeros((len(plays), self._size), dtype=np.intp)
        q_values, values = self._rounded.optimise(onward, start, _FLOAT_ROUNDS)
        policy = q_values.argmax(axis=2)
        margin = 2 * self._error(onward, q_values, values)
        close = (q_values.max(axis=2, keepdims=True) - q_values) * float(1 - self._discount) <= margin[:, None, None]
        tied = close.sum(axis=2) != 1
        if len(doubts := np.flatnonzero(np.take_along_axis(tied, situations, axis=1).any(axis=1))):
            q_values, _ = self._exact.optimise(onward[doubts], policy[doubts])
            policy[doubts] = q_values.argmax(axis=2)
            tied[doubts] = (q_values == q_values.max(axis=2, keepdims=True)).sum(axis=2) > 1
        ties = np.take_along_axis(tied, situations, axis=1).any(axis=1)
        return np.take_along_axis(policy, situations, axis=1), np.asarray(ties)

    def _error(self, onward: Integers, q_values: _Numbers, values: _Numbers) -> _Numbers:
        """(1 − δ) times a bound on the distance from `q_values`, one backup of `values`, to the optimal ones.

        Bellman's operator T contracts by δ, so any V lies within ‖TV − V‖/(1 − δ) of the optimum. A backup is a
        weighted mean of a reward and the successors' values, each below 1 + ‖V‖, which bounds its rounding.
        """
        problem = self._rounded
        if problem.valued is not problem.acting:
            q_values = problem.back_up(problem.valued, onward, values, np.ones(len(values)))
        backed_up, terms = q_values.max(axis=2), len(problem.valued.chances)
        relative = (terms + 16) * _ROUNDING + abs(float(self._discount - Fraction(problem.discount)))
        rounding = relative * (1 + np.abs(values).max(axis=1))
        return np.asarray(np.abs(backed_up - values).max(axis=1) + 2 * rounding)


class _Table(NamedTuple):
    """A process by situation and own action. An action that the situation lacks earns less than any other."""

    rewards: _Numbers
    successors: Integers
    """This and `chances` have a first axis for the branches."""
    chances: _Numbers


@dataclass(frozen=True)
class _Problem:
    """In integers, rewards and chances are each scaled by a positive constant, which changes no comparison."""

    acting: _Table
    valued: _Table
    discount: Any
    unit: int
    """δ times a chance is `discount / unit` times its entry."""
    solve: Callable[[_Numbers, _Numbers], tuple[_Numbers, _Numbers]]
    tolerance: float

    def optimise(self, onward: Integers, policy: Integers, rounds: int | None = None) -> tuple[_Numbers, _Numbers]:
        """Q-values `[n, situation, action]` and values. `onward[n, state]` is the situation in a state."""
        q_values = np.zeros((len(policy), *self.acting.rewards.shape), dtype=self.acting.rewards.dtype)
        values = np.zeros(policy.shape, dtype=q_values.dtype)
        rows = np.arange(len(policy))
        for _ in islice(count(), rounds):
            found, values[rows] = self.evaluate(onward[rows], policy)
            q_values[rows] = found
            best = found.argmax(axis=2)
            gain = np.take_along_axis(found, best[..., None], 2) - np.take_along_axis(found, policy[..., None], 2)
            improvable = (gain > self.tolerance).any(axis=(1, 2))
            rows, policy = rows[improvable], best[improvable]
            if not len(rows):
                break
        return q_values, values

    def evaluate(self, onward: Integers, policy: Integers) -> tuple[_Numbers, _Numbers]:
        (total, size), table = policy.shape, self.valued
        situations = np.arange(size)
        moves = situations * table.rewards.shape[1] + policy
        matrices = np.zeros(total * size * size, dtype=table.rewards.dtype)
        rows = np.arange(0, matrices.size, size).reshape(total, size)
        matrices[rows + situations] = self.unit
        first_states = np.arange(0, onward.size, onward.shape[1])[:, None]
        for successors, chances in zip(table.successors, table.chances, strict=True):
            columns = onward.take(first_states + successors.take(moves))
            matrices[rows + columns] -= (self.discount * chances).take(moves)
        # The solution is the values over `unit`, so `discount` times it is δ times the values.
        values, denominators = self.solve(matrices.reshape(total, size, size), table.rewards.take(moves))
        return self.back_up(self.acting, onward, values, denominators), values

    def back_up(self, table: _Table, onward: Integers, values: _Numbers, denominators: _Numbers) -> _Numbers:
        by_state = self.discount * np.take_along_axis(values, onward, axis=1)
        q_values = table.rewards * denominators[:, None, None]
        for successors, chances in zip(table.successors, table.chances, strict=True):
            q_values += by_state[:, successors] * chances
        return np.asarray(q_values)


_Line = tuple[int, range]
"""A subgame, and its outcome for each own action."""


def _situations(environment: Environment, player: int) -> tuple[list[_Line], Integers]:
    """The situations, and the number of each subgame's and outcome's."""
    numbers: dict[_Line, int] = {}
    table = np.zeros((len(environment.subgames), environment.width), dtype=np.intp)
    for index, subgame in enumerate(environment.subgames):
        for outcome, lines in enumerate(subgame.deviations):
            table[index, outcome] = numbers.setdefault((index, lines[player]), len(numbers))
    return list(numbers), table


def _problems(repeated: RepeatedGame, player: int, lines: list[_Line]) -> tuple[_Problem, _Problem]:
    """In integers and in floats. Rewards are moved into [0, 1] before rounding, so their scale is harmless."""
    processes = dict.fromkeys([repeated.acting[player], repeated.valued[player]])
    prospects = [prospect for process in processes for row in process.prospects for prospect in row]
    rewards = [reward.leading_coefficient() for reward, _ in prospects]
    least, reward_scale = min(rewards), lcm(*(int(reward.q) for reward in rewards))
    chance_scale = lcm(*(int(c.leading_coefficient().q) for _, chances in prospects for c in chances.values()))
    spread = int((max(rewards) - least) * reward_scale) or 1
    shape = max(len(chances) for _, chances in prospects), len(lines), max(len(line) for _, line in lines)

    def in_integers(process: Process) -> _Table:
        table = _Table(np.full(shape[1:], -spread, object), np.zeros(shape, np.intp), np.zeros(shape, object))
        for situation, (subgame, line) in enumerate(lines):
            for action, (reward, chances) in enumerate(map(process.prospects[subgame].__getitem__, line)):
                table.rewards[situation, action] = int((reward.leading_coefficient() - least) * reward_scale)
                for branch, (successor, chance) in enumerate(chances.items()):
                    table.successors[branch, situation, action] = successor
                    table.chances[branch, situation, action] = int(chance.leading_coefficient() * chance_scale)
        return table

    whole = list(map(in_integers, processes))
    # Python rounds a quotient of integers correctly, whatever their size.
    floats = [_Table((r / spread).astype(float), s, (c / chance_scale).astype(float)) for r, s, c in whole]
    delta = value_of(repeated.players[player].discount)
    rounded = min(float(delta), _FLOAT_DISCOUNT)
    return (
        _Problem(whole[0], whole[-1], delta.numerator, delta.denominator * chance_scale, _solve_exactly, 0),
        _Problem(floats[0], floats[-1], rounded, 1, _solve_roughly, 64 * _ROUNDING / (1 - rounded)),
    )


def _solve_roughly(matrices: _Numbers, rights: _Numbers) -> tuple[_Numbers, _Numbers]:
    return np.linalg.solve(matrices, rights[..., None])[..., 0], np.ones(len(rights))


def _solve_exactly(matrices: _Numbers, rights: _Numbers) -> tuple[_Numbers, _Numbers]:
    """The numerators of each solution, and their positive common denominator."""
    size, solutions = rights.shape[1], []
    for matrix, right in zip(matrices.reshape(len(rights), -1).tolist(), rights.tolist(), strict=True):
        solution: Any = fmpz_mat(size, size, matrix).solve(fmpz_mat(size, 1, right))
        numerators, denominator = solution.numer_denom()
        solutions.append([*map(int, numerators.entries()), int(denominator)])
    table = np.array(solutions, dtype=object)
    return table[:, :-1], table[:, -1]

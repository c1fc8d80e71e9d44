"""One player's exact best responses to many opponents at once, at a point.

Everything is in the player's own view, where outcome `a·R + r` pairs the own action `a` with the others' joint
action `r`, one of R. Q-values depend on a state only through its *situation*: the suffix that the next state
keeps, and the others' intended `r`. So each opponent poses a small decision process on situations.

Policy iteration runs in floats first. Its answer stands where the best action leads by more than twice the
bound in `_error`, and the same iteration in integers settles the rest.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import count, islice
from math import lcm
from typing import Any

import numpy as np
from flint import fmpz_mat
from numpy.typing import NDArray

from enumerator.algebra.polynomials import value_of
from enumerator.repeated.game import Integers, RepeatedGame

Flags = NDArray[np.bool_]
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
        self._exact, self._rounded = _processes(repeated, player)
        self._discount = value_of(repeated.discount)
        self._joint = repeated.width // repeated.game.shape[player]
        self._view = repeated.views[player]
        outcomes = np.moveaxis(np.arange(repeated.width).reshape(repeated.game.shape), player, 0)
        self._rivals = np.argsort(outcomes, axis=None) % self._joint
        suffixes = max(repeated.states // repeated.width, 1)
        self._suffix = np.arange(repeated.states) % suffixes
        self._successors = np.arange(suffixes * repeated.width).reshape(suffixes, -1) % repeated.states
        self._situations = suffixes * self._joint
        self.batch = max(_BATCH_ENTRIES // (self._situations * max(self._situations, repeated.width)), 1)

    def respond(self, plays: Integers) -> tuple[Integers, Flags]:
        """A best strategy against the others in each play, and whether it has a tie, which the lowest action wins."""
        situations = self._suffix * self._joint + self._rivals[plays[:, self._view]]
        onward = situations[:, self._successors]
        start = np.zeros((len(plays), self._situations), dtype=np.intp)
        q_values, values = self._rounded.optimise(onward, start, _FLOAT_ROUNDS)
        policy = q_values.argmax(axis=2)
        margin = 2 * self._error(q_values, values)
        close = (q_values.max(axis=2, keepdims=True) - q_values) * float(1 - self._discount) <= margin[:, None, None]
        tied = close.sum(axis=2) != 1
        if len(doubts := np.flatnonzero(np.take_along_axis(tied, situations, axis=1).any(axis=1))):
            q_values, _ = self._exact.optimise(onward[doubts], policy[doubts])
            policy[doubts] = q_values.argmax(axis=2)
            tied[doubts] = (q_values == q_values.max(axis=2, keepdims=True)).sum(axis=2) > 1
        ties = np.take_along_axis(tied, situations, axis=1).any(axis=1)
        return np.take_along_axis(policy, situations, axis=1), np.asarray(ties)

    def _error(self, q_values: _Numbers, values: _Numbers) -> _Numbers:
        """(1 − δ) times a bound on the distance from `q_values`, one backup of `values`, to the optimal ones.

        Bellman's operator T contracts by δ, so any V lies within ‖TV − V‖/(1 − δ) of the optimum. A backup is a
        weighted mean of fewer terms than there are outcomes, each below 1 + ‖V‖, which bounds its rounding.
        """
        process = self._rounded
        backed_up = (q_values @ process.own.T).max(axis=2)
        relative = (process.payoffs.size + 16) * _ROUNDING + abs(float(self._discount - Fraction(process.discount)))
        rounding = relative * (1 + np.abs(values).max(axis=1))
        return np.asarray(np.abs(backed_up - values).max(axis=1) + 2 * rounding)


@dataclass(frozen=True)
class _Process:
    """In integers, each table is scaled by a positive constant, which changes no comparison."""

    payoffs: _Numbers
    """By own action and the others' joint action."""
    own: _Numbers
    """From the intended action to the chance of each, as the learner values its later play."""
    others: _Numbers
    """From the intended joint action to the chance of each."""
    discount: Any
    unit: int
    """δ is `discount / unit`."""
    solve: Callable[[_Numbers, _Numbers], tuple[_Numbers, _Numbers]]
    tolerance: float

    def optimise(self, onward: Integers, policy: Integers, rounds: int | None = None) -> tuple[_Numbers, _Numbers]:
        """Q-values `[n, situation, action]` and values. `onward[n, suffix, outcome]` is the next situation."""
        q_values = np.zeros((*policy.shape, len(self.own)), dtype=self.payoffs.dtype)
        values = np.zeros(policy.shape, dtype=self.payoffs.dtype)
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
        (total, size), (actions, joint) = policy.shape, self.payoffs.shape
        suffix, intended = np.divmod(np.arange(size), joint)
        matrices = np.zeros((total, size, size), dtype=self.payoffs.dtype)
        rows = np.arange(0, matrices.size, size).reshape(total, size)
        matrices.reshape(-1)[rows + np.arange(size)] = self.unit * self.own[0].sum() * self.others[0].sum()
        for action in range(actions):
            weight = (self.discount * self.own[:, action])[policy]
            for realised in range(joint):
                columns = onward[:, suffix, action * joint + realised]
                matrices.reshape(-1)[rows + columns] -= weight * self.others[intended, realised]
        rewards = self.own @ self.payoffs @ self.others.T
        # The solution is the values over `unit`, so `discount` times it is δ times the values.
        values, denominators = self.solve(matrices, rewards[policy, intended])
        later = np.take_along_axis(values, onward.reshape(total, -1), axis=1).reshape(total, -1, actions, joint)
        returns = self.payoffs * denominators[:, None, None, None] + self.discount * later
        q_values = (returns.reshape(-1, joint) @ self.others.T).reshape(returns.shape)
        return q_values.swapaxes(2, 3).reshape(total, size, actions), values


def _processes(repeated: RepeatedGame, player: int) -> tuple[_Process, _Process]:
    """In integers and in floats. Payoffs are moved into [0, 1] before rounding, so their scale is harmless."""
    game, delta, epsilon = repeated.game, value_of(repeated.discount), value_of(repeated.exploration)
    table = np.array([row[player] for row in game.numeric_payoffs("A best response")]).reshape(game.shape)
    table = np.moveaxis(table, player, 0).reshape(game.shape[player], -1) - table.min()
    scale = lcm(*(payoff.denominator for payoff in table.flat))
    payoffs = np.array([[int(payoff * scale) for payoff in row] for row in table], dtype=object)
    own = _trembles(game.shape[player], epsilon if repeated.learner == "sarsa" else Fraction(0))
    kernels = (_trembles(game.shape[other], epsilon) for other in game.players if other != player)
    others = reduce(np.kron, kernels, _trembles(1, Fraction(0)))
    exact = _Process(payoffs, own, others, delta.numerator, delta.denominator, _solve_exactly, 0)
    # Python rounds a quotient of integers correctly, whatever their size.
    payoffs, own, others = payoffs / (payoffs.max() or 1), own / own[0].sum(), others / others[0].sum()
    rounded = min(float(delta), _FLOAT_DISCOUNT)
    noise = 64 * _ROUNDING / (1 - rounded)
    return exact, _Process(
        payoffs.astype(float), own.astype(float), others.astype(float), rounded, 1, _solve_roughly, noise
    )


def _trembles(actions: int, epsilon: Fraction) -> _Numbers:
    """From the intended action to the chance of each, in whole numbers."""
    slip = epsilon / actions
    kept = slip.denominator - actions * slip.numerator
    return np.asarray(np.identity(actions, dtype=object) * kept + slip.numerator)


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

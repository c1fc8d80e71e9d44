"""The compiled inner loops. Each advances a `Session` in place, so Python regains control between slices of steps.

Indices are unsigned, which spares numba's test for negative ones, and `shape` is a tuple, so loops over the players
unroll. Compiled code stays in this one file because numba's cache notices no change in another.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit

from enumerator.learning.records import Records, Session

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Index: Any = np.uint64

_HALF, _LOW_HALF = _Index(32), _Index(2**32 - 1)
_NEGLIGIBLE = 1e-30  # keeps a decaying ε clear of subnormal floats, which are slow
_CEILINGS = np.array([np.inf, -np.inf])


def _compiled(function: _Function, inline: str = "never") -> _Function:
    # These two flags simplify comparisons. They reorder no arithmetic, so every machine rounds alike.
    options = {"fastmath": {"nnan", "nsz"}, "error_model": "numpy", "nogil": True, "inline": inline}
    try:
        return cast(_Function, njit(cache=True, **options)(function))
    except RuntimeError:  # numba found no folder that it can write, so each process compiles afresh
        return cast(_Function, njit(**options)(function))


def _inlined(function: _Function) -> _Function:
    return _compiled(function, "always")


@_compiled
def _draw(random: Any) -> Any:
    """The next 64 bits of SFC64 and its next state, as a tuple so that it stays in registers."""
    a, b, c, counter = random
    bits = a + b + counter
    rotated = (c << _Index(24)) | (c >> _Index(40))
    return bits, (b ^ (b >> _Index(11)), c + (c << _Index(3)), rotated + bits, counter + _Index(1))


@_inlined
def _rank(row: Any, cells: Records, count: int) -> None:
    greedy, best, rival = 0, cells[row.first].q, -np.inf
    for action in range(1, count):
        value = cells[_Index(row.first + action)].q
        rival = max(rival, min(value, best))
        greedy = action if value > best else greedy
        best = max(best, value)
    row.greedy, row.best, row.rival = greedy, best, rival


@_compiled
def epsilon_greedy(
    session: Session, steps: int, epsilon: float, cooling: float, alpha: float | None, sarsa: bool | None
) -> int:
    """Returns the number of the last step that changed a strategy, or 0. Each step multiplies ε by `cooling`.

    Without `alpha` this is part of a batch: the step size is 1/n, and the strategies stay as they are.
    `sarsa` is True or None, because numba compiles a test for None away.
    """
    shape, discount, remembers, rows, cells, moves, position = session
    state, random, changed = position[0], (position[1], position[2], position[3], position[4]), 0
    for step in range(steps):
        threshold, outcome = _Index(np.int64(epsilon * 2.0**32)), _Index(0)
        for player in range(len(shape)):
            # Half of the bits decide whether to explore, and the others pick the action. Masks and the table of
            # ceilings stand in for branches that no processor could predict.
            bits, random = _draw(random)
            explores = ((bits >> _HALF) - threshold) >> _HALF
            drawn = (bits & _LOW_HALF) * _Index(shape[player]) >> _HALF
            intended = _Index(rows[state + _Index(player)].acting)
            outcome = outcome * _Index(shape[player]) + (intended ^ ((intended ^ drawn) & explores))
        outcome *= _Index(len(shape))
        following = rows[state].shifted + outcome * remembers
        for player in range(len(shape)):
            row, ahead = rows[state + _Index(player)], rows[following + _Index(player)]
            move = moves[outcome + _Index(player)]
            cell, onward = cells[row.first + move.action], ahead.best
            if sarsa is not None:
                total = 0.0
                for action in range(shape[player]):
                    total += cells[_Index(ahead.first + action)].q
                onward = (1 - epsilon) * onward + epsilon / shape[player] * total
            if alpha is None:
                cell.visits += 1
                rate = 1 / cell.visits
            else:
                rate = alpha
            cell.q = value = (1 - rate) * cell.q + rate * (move.payoff + discount * onward)
            row.best = cells[_Index(row.first) + row.greedy].q
            row.rival = max(row.rival, min(value, _CEILINGS[_Index(move.action == row.greedy)]))
            if row.rival >= row.best:
                _rank(row, cells, shape[player])
                if alpha is not None and row.acting != row.greedy:
                    row.acting, changed = row.greedy, step + 1
        moves[outcome].played += _Index(1)
        state, epsilon = following, max(epsilon * cooling, _NEGLIGIBLE)
    position[0] = state
    position[1], position[2], position[3], position[4] = random
    return changed


@_compiled
def batches(
    session: Session, done: int, until: int, batch: int, epsilon: float, alpha: float, sarsa: bool | None
) -> None:
    """The steps from `done` to `until`. After each `batch` of them, the acting table moves to the learning one."""
    while done < until:
        steps = min(until - done, batch - done % batch)
        epsilon_greedy(session, steps, epsilon, 1.0, None, sarsa)
        done += steps
        if done % batch:
            continue
        for index in range(len(session.rows)):
            row, best = session.rows[index], -np.inf
            row.previous = row.acting
            for action in range(session.shape[index % len(session.shape)]):
                cell = session.cells[row.first + action]
                cell.visits, cell.acting_q = 0, (1 - alpha) * cell.acting_q + alpha * cell.q
                if cell.acting_q > best:
                    row.acting, best = action, cell.acting_q


@_compiled
def softmax(session: Session, steps: int, tau: float, alpha: float, fastest: float) -> None:
    """Play in proportion to exp(τQ). An action of probability x learns at the rate min(α/x, `fastest`)."""
    shape, discount, remembers, rows, cells, moves, position = session
    state, random = position[0], (position[1], position[2], position[3], position[4])
    weights, rates = np.empty(max(shape)), np.empty(len(shape))
    for _ in range(steps):
        outcome = _Index(0)
        for player in range(len(shape)):
            row, total = rows[state + _Index(player)], 0.0
            for action in range(shape[player]):
                gap = cells[_Index(row.first + action)].q - row.best
                weights[action] = np.exp(tau * gap) if gap else 1.0
                total += weights[action]
            bits, random = _draw(random)
            left, chosen = np.int64(bits >> _Index(11)) * 2.0**-53 * total, _Index(0)
            for action in range(shape[player] - 1):
                left -= weights[action]
                chosen += _Index(left >= 0)
            rates[player] = min(alpha * total / weights[chosen], fastest)
            outcome = outcome * _Index(shape[player]) + chosen
        outcome *= _Index(len(shape))
        following = rows[state].shifted + outcome * remembers
        for player in range(len(shape)):
            row, move, rate = rows[state + _Index(player)], moves[outcome + _Index(player)], rates[player]
            cell, onward = cells[row.first + move.action], rows[following + _Index(player)].best
            cell.q = (1 - rate) * cell.q + rate * (move.payoff + discount * onward)
            _rank(row, cells, shape[player])
        moves[outcome].played += _Index(1)
        state = following
    position[0] = state
    position[1], position[2], position[3], position[4] = random

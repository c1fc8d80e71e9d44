"""The compiled inner loop. It advances a `Session` in place, so Python regains control between slices of steps.

Indices are unsigned, which spares numba's test for negative ones. Compiled code stays in this one file because
numba's cache notices no change in another.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit

from enumerator.learning.records import Features, Floats, Session

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Index: Any = np.uint64

_HALF, _LOW_HALF = _Index(32), _Index(2**32 - 1)
_NEGLIGIBLE = 1e-30  # keeps a decaying ε clear of subnormal floats, which are slow
_ONE = _Index(1)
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


@_compiled
def _uniform(bits: Any) -> Any:
    """In [0, 1)."""
    return np.int64(bits >> _Index(11)) * 2.0**-53


@_compiled
def _below(count: Any, bits: Any) -> Any:
    """A whole number below `count`, from the low half of the bits."""
    return (bits & _LOW_HALF) * _Index(count) >> _HALF


@_compiled
def threshold(chance: float) -> Any:
    """The high half of the bits lies below this with that chance."""
    return _Index(np.int64(chance * 2.0**32))


@_inlined
def _rank(row: Any, q: Floats) -> None:
    greedy, best, rival = 0, q[row.first], -np.inf
    for action in range(1, row.actions):
        value = q[_Index(row.first + action)]
        rival = max(rival, min(value, best))
        greedy = action if value > best else greedy
        best = max(best, value)
    row.greedy, row.best, row.rival = greedy, best, rival


@_inlined
def _any_tied(row: Any, q: Floats, best: float, bits: Any) -> Any:
    """One of the actions that are worth `best`, drawn uniformly."""
    tied = 0
    for action in range(row.actions):
        tied += q[_Index(row.first + action)] == best
    left, chosen = np.int64(_below(tied, bits)), 0
    for action in range(row.actions):
        left -= q[_Index(row.first + action)] == best
        chosen += left >= 0
    return _Index(chosen)


@_inlined
def _softmax_choice(learner: Any, row: Any, q: Floats, weights: Floats, bits: Any) -> Any:
    """In proportion to exp(τQ). An action of probability x learns at the rate min(α/x, `fastest`)."""
    total = 0.0
    for action in range(row.actions):
        gap = q[_Index(row.first + action)] - row.best
        weights[action] = np.exp(learner.tau * gap) if gap else 1.0
        total += weights[action]
    left, chosen = _uniform(bits) * total, _Index(0)
    for action in range(row.actions - 1):
        left -= weights[action]
        chosen += _Index(left >= 0)
    learner.rate = min(learner.alpha * total / weights[chosen], learner.fastest)
    return chosen


@_inlined
def _drawn_branch(lottery: Any, bounds: Floats, luck: float) -> Any:
    branch = _Index(lottery.first)
    for earlier in range(lottery.branches - 1):
        branch += _Index(luck >= bounds[_Index(lottery.first + earlier)])
    return branch


@_inlined
def _exploring_value(learner: Any, row: Any, q: Floats) -> Any:
    total, epsilon = 0.0, learner.epsilon * learner.expects
    for action in range(row.actions):
        total += q[_Index(row.first + action)]
    return (1 - epsilon) * row.best + epsilon / row.actions * total


@_compiled
def _learn_every_action(session: Session, player: int, last: Any, outcome: Any, luck: float, targets: Floats) -> None:
    """Each action moves towards what it would have earned against the same actions of the others, and the same luck.

    Without a rate, the step size is 1/n.
    """
    rows, q, branches, count = session.rows, session.q, session.branches, len(session.players)
    learner = session.learners[player]
    row, stride = rows[learner.row], 1
    for later in range(player + 1, count):
        stride *= rows[session.learners[later].row].actions
    lowest = np.int64(branches[last].outcomes + outcome) - np.int64(learner.action) * stride
    for action in range(row.actions):
        drawn = _drawn_branch(session.lotteries[lowest + action * stride], session.bounds, luck)
        branch = branches[np.int64(drawn) * count + player]
        ahead = rows[branch.row]
        onward = _exploring_value(learner, ahead, q) if learner.expects else ahead.best
        targets[action] = branch.payoff + branch.discount * onward
    for action in range(row.actions):
        cell = row.first + action
        session.visits[cell] += 1
        rate = learner.rate or 1 / session.visits[cell]
        q[cell] = (1 - rate) * q[cell] + rate * targets[action]


@_compiled
def advance(
    session: Session,
    steps: int,
    softmax: bool | None,
    batch: bool | None,
    cooling: bool | None,
    sarsa: bool | None,
    waits: bool | None,
    chance: bool | None,
    binary: bool | None,
    ties: bool | None,
    errors: bool | None,
    synchronous: bool | None,
) -> int:
    """Returns the number of the last step that changed a strategy, or 0. The flags are the run's `Features`."""
    players, learners, rows, q, branches, position, lotteries, bounds, visits, _, _ = session
    last, random, changed = position[0], (position[1], position[2], position[3], position[4]), 0
    scratch = np.empty(max(players))
    for step in range(steps):
        outcome = _Index(0)
        for player in range(len(players)):
            learner, place = learners[player], branches[last + _Index(player)].row
            row = rows[place]
            if waits is not None and not row.actions:
                continue
            count = _Index(row.actions) if binary is None else _Index(2)
            bits, random = _draw(random)
            if softmax is not None:
                action = _softmax_choice(learner, row, q, scratch, bits)
            else:
                action = _Index(row.acting)
                if ties is not None and row.rival >= row.best and learner.random_ties:
                    more, random = _draw(random)
                    action = _any_tied(row, q, row.best, more)
                # Half of the bits decide whether to explore, and the others pick the action. Masks and the table of
                # ceilings stand in for branches that no processor could predict.
                explores = ((bits >> _HALF) - learner.threshold) >> _HALF
                action ^= (action ^ _below(count, bits)) & explores
            learner.row, learner.action = place, action
            if waits is not None:
                learner.earned, learner.weight = 0.0, 1.0
            if errors is not None and learner.error and row.actions > 1:
                bits, random = _draw(random)
                if bits >> _HALF < threshold(learner.error):
                    action = (action + _ONE + _below(row.actions - 1, bits)) % _Index(row.actions)
            outcome = outcome * count + action

        drawn, luck = branches[last].outcomes + outcome, 0.0
        if chance is not None:
            bits, random = _draw(random)
            luck = _uniform(bits)
            drawn = _drawn_branch(lotteries[drawn], bounds, luck)
        drawn *= _Index(len(players))

        for player in range(len(players)):
            learner, branch = learners[player], branches[drawn + _Index(player)]
            ahead, earned, weight = rows[branch.row], branch.payoff, branch.discount
            if waits is not None:
                earned, weight = learner.earned + learner.weight * earned, learner.weight * weight
                learner.earned, learner.weight = earned, weight
                if not ahead.actions:
                    continue
            row, action = rows[learner.row], learner.action
            if synchronous is not None and learner.synchronous:
                _learn_every_action(session, player, last, outcome, luck, scratch)
                row.rival = np.inf
            else:
                cell, rate = _Index(row.first) + action, learner.rate
                if batch is not None:
                    visits[cell] += 1
                    rate = 1 / visits[cell]
                onward = ahead.best if sarsa is None else _exploring_value(learner, ahead, q)
                q[cell] = value = (1 - rate) * q[cell] + rate * (earned + weight * onward)
                if binary is None:
                    row.best = q[_Index(row.first) + row.greedy]
                    row.rival = max(row.rival, min(value, _CEILINGS[_Index(action == row.greedy)]))
            if binary is not None:
                first, second = q[row.first], q[_Index(row.first) + _ONE]
                row.best, row.greedy = max(first, second), second > first
            elif row.rival >= row.best:
                _rank(row, q)
            else:
                continue
            if batch is None and row.acting != row.greedy:
                row.acting, changed = row.greedy, step + 1

        if cooling is not None:
            for player in range(len(players)):
                learner = learners[player]
                learner.epsilon = epsilon = max(learner.epsilon * learner.cooling, _NEGLIGIBLE)
                learner.threshold = threshold(epsilon)
        branches[drawn].played += _ONE
        last = drawn
    position[0] = last
    position[1], position[2], position[3], position[4] = random
    return changed


@_compiled
def batches(session: Session, done: int, until: int, size: int, features: Features) -> None:
    """The steps from `done` to `until`, in batches of this size."""
    while done < until:
        steps = min(until - done, size - done % size)
        advance(session, steps, *features[:])  # numba unpacks only a plain tuple
        done += steps
        if not done % size:
            _end_batch(session)


@_compiled
def _end_batch(session: Session) -> None:
    """Each acting table moves towards the learning one, unless inertia holds it."""
    position, acting_q = session.position, session.acting_q
    random = (position[1], position[2], position[3], position[4])
    session.visits[:] = 0
    for learner in session.learners:
        inert = False
        if learner.inertia:
            bits, random = _draw(random)
            inert = _uniform(bits) < learner.inertia
        for place in range(learner.rows[0], learner.rows[1]):
            row, best = session.rows[place], -np.inf
            session.previous[place] = row.acting
            if inert:
                continue
            for action in range(row.actions):
                cell = row.first + action
                acting_q[cell] = (1 - learner.alpha) * acting_q[cell] + learner.alpha * session.q[cell]
                if acting_q[cell] > best:
                    row.acting, best = action, acting_q[cell]
            if learner.random_ties:
                bits, random = _draw(random)
                row.acting = _any_tied(row, acting_q, best, bits)
    position[1], position[2], position[3], position[4] = random

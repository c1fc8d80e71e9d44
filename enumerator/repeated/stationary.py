"""The stationary distribution of ε-greedy play, in closed form and as ε → 0."""

from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from enumerator.algebra.linear import solve_linear
from enumerator.algebra.polynomials import Polynomial, fraction
from enumerator.algebra.ratios import Ratio
from enumerator.repeated.game import Integers, Play, RepeatedGame
from enumerator.repeated.q_values import trembles

_NEVER = 2**13  # the order in ε of a transition that cannot happen; two of them still add up in 16 bits
_BATCH_ENTRIES = 2**19


def stationary(repeated: RepeatedGame, play: Play, epsilon: Polynomial) -> list[Ratio]:
    """Each state's share at a positive ε, which may be symbolic."""
    one, count = repeated.game.ring.constant(1), repeated.states
    balance = [[one * (state == source) for source in range(count)] for state in range(count)]
    for source, intended in enumerate(play):
        for outcome, chance in trembles(repeated, intended, repeated.game.players, epsilon).items():
            balance[repeated.successor(source, outcome)][source] -= chance
    # One balance equation follows from the rest; in its place, the last state gets weight 1.
    balance[-1] = [one * (source == count - 1) for source in range(count)]
    weights, _ = solve_linear(balance, balance[-1])
    total = sum(weights, one * 0)
    return [Ratio(weight, total) for weight in weights]


def limit_distribution(repeated: RepeatedGame, play: Play) -> list[Fraction]:
    """Each state's share as ε → 0."""
    weights = _tree_weights(repeated, np.array([play]), exact=True)[0]
    total = weights.sum()
    return [fraction(weight / total) for weight in weights]


def cooperation(repeated: RepeatedGame, plays: Integers) -> list[Fraction | None]:
    """For each play, the probability as ε → 0 that everyone cooperated in the latest round."""
    if repeated.cooperate is None or not len(plays):
        return [None] * len(plays)
    target, size = repeated.game.index(repeated.cooperate), max(1, _BATCH_ENTRIES // repeated.states**2)
    pairs: list[tuple[int, int]] = []
    for batch in np.split(plays, range(size, len(plays), size)):
        weights = _tree_counts(repeated, batch)
        # In the long run, choosing an outcome is as frequent as having just seen it.
        pairs += zip((weights * (batch == target)).sum(axis=1).tolist(), weights.sum(axis=1).tolist(), strict=True)
    shares = {pair: Fraction(*map(int, pair)) for pair in set(pairs)}
    return [shares[pair] for pair in pairs]


def _tree_counts(repeated: RepeatedGame, plays: Integers) -> NDArray[Any]:
    """The weights are whole numbers, so floats give them exactly while the rounding error stays below 1/2.

    State reduction never subtracts, which bounds the relative error on n states by a few n³ units of
    rounding (O'Cinneide 1993); 8n³ leaves a margin.
    """
    with np.errstate(all="ignore"):
        weights = _tree_weights(repeated, plays, exact=False)
        sure = weights.max(axis=1) * 8 * repeated.states**3 * 2.0**-53 < 0.5
    counts = np.rint(np.where(sure[:, None], weights, 0)).astype(np.int64)
    if sure.all():
        return counts
    counts = counts.astype(object)
    counts[~sure] = _tree_weights(repeated, plays[~sure], exact=True)
    return counts


def _tree_weights(repeated: RepeatedGame, plays: Integers, exact: bool) -> NDArray[Any]:
    """For each play and state, the leading coefficient of its sum over spanning trees; 0 if of higher order.

    The Markov chain tree theorem makes these proportional to the limit distribution. They come from
    Grassmann–Taksar–Heyman state reduction on leading terms c·εⁿ, with the plays on the last axis.
    """
    order, size = _transitions(repeated, plays, exact)
    count, pivots = repeated.states, size[0, 0] * 0 + 1
    for k in range(count - 1, 0, -1):
        leaving_order, leaving = _leading(order[k, :k], size[k, :k])
        pivots = pivots * leaving
        # Every outcome has some chance, so which transitions exist is the same for all plays.
        sources, targets = np.flatnonzero(order[:k, k, 0] < _NEVER), np.flatnonzero(order[k, :k, 0] < _NEVER)
        order[sources, k] -= leaving_order
        size[sources, k] /= leaving
        through, direct = order[sources, k, None] + order[k, targets], order[sources[:, None], targets]
        # Exact products are costly, and most paths through k are of too high an order to count.
        near = np.nonzero((through <= direct).any(axis=2))
        through, direct, rows, columns = through[near], direct[near], sources[near[0]], targets[near[1]]
        kept, added = size[rows, columns], size[rows, k] * size[k, columns]
        size[rows, columns] = np.where(direct <= through, kept, 0) + np.where(through <= direct, added, 0)
        order[rows, columns] = np.minimum(through, direct)
    mass_order, mass = np.zeros_like(order[0]), np.tile(pivots, (count, 1))
    for k in range(1, count):
        mass_order[k], mass[k] = _leading(mass_order[:k] + order[:k, k], mass[:k] * size[:k, k])
    return np.where(mass_order == mass_order.min(axis=0), mass, 0).T


def _leading(orders: Integers, sizes: NDArray[Any]) -> tuple[Integers, NDArray[Any]]:
    """The leading term of a sum over the first axis."""
    lowest = orders.min(axis=0)
    return lowest, np.where(orders == lowest, sizes, 0).sum(axis=0)


def _transitions(repeated: RepeatedGame, plays: Integers, exact: bool) -> tuple[Integers, NDArray[Any]]:
    """Leading terms in ε/L, where L is a common multiple of the action counts that makes them whole."""
    shape, count = repeated.game.shape, repeated.states
    slip = np.array([lcm(*shape) // actions for actions in shape])
    order = np.full((count, count, len(plays)), _NEVER, dtype=np.int16)
    size = np.full(order.shape, fmpq(0) if exact else 0.0, dtype=object if exact else float)
    intended, rows = np.unique(plays, return_inverse=True)
    slipped = repeated.actions[:, None, :] != repeated.actions[None, intended, :]
    orders, sizes = slipped.sum(axis=2), np.where(slipped, slip, 1).prod(axis=2)
    sizes = np.frompyfunc(fmpq, 1, 1)(sizes.astype(object)) if exact else sizes
    for state, row in enumerate(rows.reshape(plays.shape).T):
        successors = [repeated.successor(state, outcome) for outcome in range(repeated.width)]
        order[state, successors], size[state, successors] = orders[:, row], sizes[:, row]
    return order, size

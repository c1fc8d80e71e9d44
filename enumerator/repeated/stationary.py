"""The share of time in each state: with the players' noise, and as that noise vanishes.

In the limit all players tremble at one rate ε. If the game itself has several recurrent classes, play starts in the
first state.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from enumerator.algebra.polynomials import EPSILON, Polynomial, fraction, variable
from enumerator.algebra.quantities import Quantity
from enumerator.algebra.ratios import Ratio
from enumerator.markov.chains import long_run_shares, recurrent_classes
from enumerator.markov.rare import Terms, never, tree_weights, whole_tree_weights
from enumerator.repeated.game import Integers, Play, RepeatedGame
from enumerator.repeated.process import Noise, Process
from enumerator.repeated.values import check_chain_size

_BATCH_ENTRIES = 2**19


def stationary(process: Process, play: Play) -> list[Ratio]:
    """Each state's share under the noise of the process."""
    return long_run_shares([process.prospect(state, outcome).chances for state, outcome in enumerate(play)], 0)


def stationary_in_epsilon(repeated: RepeatedGame, play: Play) -> list[Ratio]:
    """Each state's share when all explore at a symbolic rate ε, and nobody errs."""
    check_chain_size(repeated.states, numeric=False)
    epsilon = variable(repeated.game.ring, EPSILON)
    return stationary(Process(repeated.environment, 0, [Noise(epsilon, epsilon * 0)] * len(repeated.players)), play)


def limit_distribution(repeated: RepeatedGame, play: Play) -> Sequence[Quantity]:
    """Each state's share as ε → 0."""
    if not repeated.environment.numeric:
        return list(map(_at_zero, stationary_in_epsilon(repeated, play)))
    weights = tree_weights(*_Slips(repeated).terms(np.array([play]), exact=True))[1][0]
    total = weights.sum()
    return [fraction(weight / total) for weight in weights]


def cooperation(repeated: RepeatedGame, plays: Integers) -> list[Fraction | None]:
    """For each play, the share of rounds in which everyone cooperates, as ε → 0.

    None if the game has no cooperative action, or if the share depends on a free parameter.
    """
    if repeated.cooperate is None or not len(plays):
        return [None] * len(plays)
    if not repeated.environment.numeric:
        return [_constant_share(repeated, play) for play in plays.tolist()]
    slips, size = _Slips(repeated), max(1, _BATCH_ENTRIES // repeated.states**2)
    pairs: list[tuple[int, int]] = []
    for batch in np.split(plays, range(size, len(plays), size)):
        weights = slips.weights(batch)
        cooperative = repeated.all_cooperating[np.arange(repeated.states), batch]
        pairs += zip((weights * cooperative).sum(axis=1).tolist(), weights.sum(axis=1).tolist(), strict=True)
    shares = {pair: Fraction(*pair) for pair in set(pairs)}
    return [shares[pair] for pair in pairs]


def _constant_share(repeated: RepeatedGame, play: Play) -> Fraction | None:
    ring = repeated.game.ring
    numerator, denominator = ring.constant(0), ring.constant(1)
    for state, share in enumerate(map(_at_zero, stationary_in_epsilon(repeated, play))):
        if repeated.all_cooperating[state, play[state]]:
            numerator = numerator * share.denominator + share.numerator * denominator
            denominator *= share.denominator
    total = Ratio(numerator, denominator)
    return total.at({}) if total.numerator.is_constant() and total.denominator.is_constant() else None


def _at_zero(share: Ratio) -> Ratio:
    """A share is bounded and in lowest terms, so ε does not divide its denominator."""

    def without(polynomial: Polynomial) -> Polynomial:
        return polynomial.subs({EPSILON: 0})

    return Ratio(without(share.numerator), without(share.denominator))


class _Slips:
    """The leading terms of the transitions, in a unit of ε and a multiple of the chances that make them whole."""

    def __init__(self, repeated: RepeatedGame) -> None:
        self._environment = environment = repeated.environment
        subgames = environment.subgames
        self._unit = lcm(*(count for subgame in subgames for count in subgame.shape))
        chances = (b.chance for subgame in subgames for lottery in subgame.lotteries for b in lottery)
        self._scale = lcm(*(int(chance.leading_coefficient().q) for chance in chances))
        states = range(environment.states)
        classes = recurrent_classes(lambda state: environment.subgame(state).successors, states)
        # A return to the start that is rarer than any path of slips selects the classes that the start leads to.
        self._restart = None if classes == [list(states)] else len(states) * len(repeated.players) + 1

    def weights(self, plays: Integers) -> NDArray[Any]:
        return whole_tree_weights(lambda chosen, exact: self.terms(plays[chosen], exact), len(plays))[1]

    def terms(self, plays: Integers, exact: bool) -> Terms:
        count, faced = self._environment.states, np.array(self._environment.faced)
        order = np.zeros((count, count, len(plays)), dtype=np.int16 if self._restart is None else np.int64)
        order += never(order)
        size = np.full(order.shape, fmpq(0) if exact else 0.0, dtype=object if exact else float)
        if self._restart is not None:
            order[:, 0], size[:, 0] = self._restart, size[0, 0, 0] + 1
        for index, subgame in enumerate(self._environment.subgames):
            states = np.flatnonzero(faced == index)
            intended = np.flatnonzero(np.bincount(plays[:, states].ravel()))
            orders, sizes = self._by_successor(index, intended, exact)
            for state in states:
                row = np.searchsorted(intended, plays[:, state])
                order[state, subgame.successors], size[state, subgame.successors] = orders[:, row], sizes[:, row]
        return order, size

    def _by_successor(self, index: int, intended: Integers, exact: bool) -> Terms:
        """A row for each of the subgame's successors, and a column for each intended outcome."""
        subgame, actions = self._environment.subgames[index], self._environment.actions[index]
        branches = sorted(
            (branch.successor, taken, int(branch.chance.leading_coefficient() * self._scale))
            for taken, lottery in enumerate(subgame.lotteries)
            for branch in lottery
        )
        successors, taken, chances = map(list, zip(*branches, strict=True))
        slipped = actions[taken, None, :] != actions[None, intended, :]
        slip = np.array([self._unit // count for count in subgame.shape], dtype=object)
        orders = slipped.sum(axis=2)
        sizes = np.where(slipped, slip, 1).prod(axis=2) * np.array(chances, dtype=object)[:, None]
        _, firsts, groups = np.unique(successors, return_index=True, return_inverse=True)
        lowest = np.minimum.reduceat(orders, firsts)
        totals = np.add.reduceat(np.where(orders == lowest[groups], sizes, 0), firsts)
        if exact:
            return lowest, np.asarray(np.frompyfunc(fmpq, 1, 1)(totals))
        # A size that floats would round makes the weights unsure, and so exact.
        return lowest, np.where(totals < 2**53, totals, np.nan).astype(float)

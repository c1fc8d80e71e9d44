"""The share of time in each state: with the players' noise, and as that noise vanishes.

In the limit all players tremble at one rate ε. If the game itself has several recurrent classes, play starts in the
first state.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property
from math import lcm

import numpy as np
from flint import fmpq

from enumerator.algebra.polynomials import EPSILON, Polynomial, fraction, variable
from enumerator.algebra.quantities import Quantity
from enumerator.algebra.ratios import Ratio
from enumerator.markov.chains import long_run_shares, recurrent_classes
from enumerator.markov.rare import Terms, leading_term, never, rounded_tree_weights, tree_weights
from enumerator.markov.slips import Slips, marked_shares
from enumerator.repeated.environments.mixtures import MixedPlay, outcomes_of
from enumerator.repeated.game import Integers, RepeatedGame
from enumerator.repeated.play.long_run import LongRun
from enumerator.repeated.process import Noise, Process
from enumerator.repeated.values.state_values import check_chain_size

_BATCH_ENTRIES = 2**19
_BATCH_POINTS = 2**17  # states of all the plays in a batch, whose arrays then stay in the processor's cache
_PATHS_FOR_A_POINT = 32  # with more, reducing the whole chain is quicker
_FOLLOWED_OUTCOMES = 64


def stationary(process: Process, play: MixedPlay) -> list[Ratio]:
    """Each state's share under the noise of the process."""
    return long_run_shares([process.prospect(state, outcome).chances for state, outcome in enumerate(play)], 0)


def stationary_in_epsilon(repeated: RepeatedGame, play: MixedPlay) -> list[Ratio]:
    """Each state's share when all explore at a symbolic rate ε, and nobody errs."""
    check_chain_size(repeated.states, numeric=False)
    epsilon = variable(repeated.game.ring, EPSILON)
    return stationary(Process(repeated.environment, 0, [Noise(epsilon, epsilon * 0)] * len(repeated.players)), play)


def limit_distribution(repeated: RepeatedGame, play: MixedPlay) -> Sequence[Quantity]:
    """Each state's share as ε → 0."""
    if not repeated.environment.numeric:
        return list(map(_at_zero, stationary_in_epsilon(repeated, play)))
    weights = tree_weights(*_Trembles(repeated).mixed_terms(play))[1][0]
    total = weights.sum()
    return [fraction(weight / total) for weight in weights]


def cooperation(repeated: RepeatedGame, plays: Integers) -> list[Fraction | None]:
    """For each play, the share of rounds in which everyone cooperates, as ε → 0.

    None if the game has no cooperative action, or if the share depends on a free parameter.
    """
    if repeated.cooperate is None or not len(plays):
        return [None] * len(plays)
    if not repeated.environment.numeric or repeated.environment.within_round:
        return [LongRun(repeated, play, limit_distribution(repeated, play)).cooperation() for play in plays.tolist()]
    plays, places = _without_mirror_images(repeated, plays)
    trembles, size = _Trembles(repeated), max(1, _BATCH_POINTS // repeated.states)
    batches = (trembles.quick_shares(batch) for batch in np.split(plays, range(size, len(plays), size)))
    numerators, denominators = map(np.concatenate, zip(*batches, strict=True))
    shares = np.empty(len(plays), dtype=object)
    shares[numerators == 0], shares[numerators == denominators] = Fraction(0), Fraction(1)
    partial = np.flatnonzero((numerators > 0) & (numerators < denominators))
    shares[partial] = list(map(cache(Fraction), numerators[partial].tolist(), denominators[partial].tolist()))
    left, size = np.flatnonzero(denominators == 0), max(1, _BATCH_ENTRIES // repeated.states**2)
    for start in range(0, len(left), size):
        shares[left[start : start + size]] = trembles.shares(plays[left[start : start + size]])
    return list(shares[places].tolist())


def _without_mirror_images(repeated: RepeatedGame, plays: Integers) -> tuple[Integers, Integers]:
    """One of each play and its image, which agree, and the place among them of each that was given."""
    environment, width = repeated.environment, repeated.environment.width
    fits = width**repeated.states < 2**63 and repeated.cooperate and len(set(repeated.cooperate)) == 1
    if not (fits and repeated.symmetric and environment.mirror and not repeated.layout.stages):
        return plays, np.arange(len(plays))
    powers = width ** np.arange(repeated.states)
    swapped = np.arange(width, dtype=plays.dtype).reshape(repeated.game.shape).T.ravel()
    keys = np.minimum(plays @ powers, swapped.take(plays) @ powers[list(environment.mirror)])
    distinct, places = np.unique(keys, return_inverse=True)
    chosen = np.empty(len(distinct), dtype=np.intp)
    chosen[places] = np.arange(len(plays))
    return plays.take(chosen, axis=0), places


def _at_zero(share: Ratio) -> Ratio:
    """A share is bounded and in lowest terms, so ε does not divide its denominator."""

    def without(polynomial: Polynomial) -> Polynomial:
        return polynomial.subs({EPSILON: 0})

    return Ratio(without(share.numerator), without(share.denominator))


class _Trembles:
    """The leading terms of the transitions, in a unit of ε and a multiple of the chances that make them whole."""

    def __init__(self, repeated: RepeatedGame) -> None:
        self._environment = environment = repeated.environment
        subgames, self._cooperating = environment.subgames, repeated.all_cooperating
        self._unit = lcm(*(count for subgame in subgames for count in subgame.shape))
        chances = (b.chance for subgame in subgames for lottery in subgame.lotteries for b in lottery)
        self._scale = lcm(*(int(chance.leading_coefficient().q) for chance in chances))
        states = range(environment.states)
        classes = recurrent_classes(lambda state: environment.subgame(state).successors, states)
        # A return to the start that is rarer than any path of slips selects the classes that the start leads to.
        self._restart = None if classes == [list(states)] else len(states) * len(repeated.players) + 1

    def quick_shares(self, plays: Integers) -> tuple[Integers, Integers]:
        """Of cooperation, as numerators and denominators. A denominator is 0 where `shares` is needed."""
        environment = self._environment
        if not environment.deterministic or self._restart is not None or environment.width > _FOLLOWED_OUTCOMES:
            return np.zeros(len(plays), dtype=np.int64), np.zeros(len(plays), dtype=np.int64)
        moves = plays + np.arange(environment.states) * environment.width
        effort = _PATHS_FOR_A_POINT * max(plays.size, _BATCH_POINTS)
        return marked_shares(moves, environment.successors, self._cooperating, self._slips, effort)

    def shares(self, plays: Integers) -> list[Fraction]:
        """Of cooperation, by reducing the whole chain."""
        weights = rounded_tree_weights(*self.terms(plays, exact=False))[1].astype(object)
        if len(unsure := np.flatnonzero(weights.sum(axis=1) == 0)):
            weights[unsure] = tree_weights(*self.terms(plays[unsure], exact=True))[1]
        cooperative = self._cooperating[np.arange(plays.shape[1]), plays]
        pairs = zip((weights * cooperative).sum(axis=1), weights.sum(axis=1), strict=True)
        return [Fraction(int(part), int(whole)) for part, whole in pairs]

    @cached_property
    def _slips(self) -> list[Slips]:
        """For each order from 1, by state and intended outcome. Here an outcome's one successor is certain."""
        environment = self._environment
        actions, shapes = environment.actions[list(environment.faced)], environment.shapes
        slipped = actions[:, :, None, :] != actions[:, None, :, :]
        sizes = np.where(slipped, self._unit / shapes[:, None, None, :], 1).prod(axis=3)
        sizes *= np.arange(environment.width) < shapes.prod(axis=1)[:, None, None]
        targets, found = np.broadcast_to(environment.successors[:, None, :], sizes.shape), []
        for order in range(1, shapes.shape[1] + 1):
            own = np.where(slipped.sum(axis=3) == order, sizes, 0).reshape(-1, environment.width)
            places = np.argsort(own == 0, axis=1, kind="stable")[:, : np.count_nonzero(own, axis=1).max()]
            found.append(
                Slips(np.take_along_axis(targets.reshape(own.shape), places, 1), np.take_along_axis(own, places, 1))
            )
        return found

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

    def mixed_terms(self, play: MixedPlay) -> Terms:
        """Of one play, exactly: the sum over pure plays, of which the k-th has each state's k-th outcome."""
        draws = [outcomes_of(self._environment.subgame(state), intention) for state, intention in enumerate(play)]
        most = max(map(len, draws))
        outcomes = np.array([[*draw, *[min(draw)] * (most - len(draw))] for draw in draws])
        order, size = self.terms(outcomes.T, exact=True)
        if most == 1:
            return order, size
        chances = np.array([[*draw.values(), *[fmpq()] * (most - len(draw))] for draw in draws])
        order, size = leading_term(np.moveaxis(order, 2, 0), np.moveaxis(size * chances[:, None, :], 2, 0))
        return order[..., None], size[..., None]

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
        return lowest, np.minimum(totals, 2**53).astype(float)

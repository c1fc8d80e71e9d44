"""What each player earns, and how often it cooperates, in the stationary distribution of noisy play."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import compress

import numpy as np

from enumerator.algebra.polynomials import Polynomial, constant
from enumerator.algebra.quantities import Quantity, quantity
from enumerator.algebra.ratios import Ratio
from enumerator.repeated.environments.mixtures import MixedPlay, outcomes_of
from enumerator.repeated.game import RepeatedGame


class LongRun:
    """Averages for one round, over the outcomes that happen and not those that were intended."""

    def __init__(self, repeated: RepeatedGame, play: MixedPlay, shares: Iterable[Quantity]) -> None:
        """`shares` is the stationary distribution over states."""
        self._repeated = repeated
        ring = repeated.game.ring
        one = ring.constant(1)
        ratios = [Ratio(constant(ring, share), one) if isinstance(share, Fraction) else share for share in shares]
        common = one
        for share in ratios:
            common *= share.denominator / share.denominator.gcd(common)
        weights = [share.numerator * (common / share.denominator) for share in ratios]
        self._denominator = sum(compress(weights, repeated.starts_round), one * 0)
        self._by_state = {
            (state, outcome): weight * chance
            for state, weight in enumerate(weights)
            if weight
            for outcome, chance in outcomes_of(repeated.environment.subgame(state), play[state]).items()
        }
        self._weights: dict[tuple[int, int], Polynomial] = {}
        for (state, outcome), weight in self._by_state.items():
            move = repeated.environment.faced[state], outcome
            self._weights[move] = self._weights.get(move, 0) + weight

    def cooperation(self) -> Fraction | None:
        """The share of rounds in which all intend to cooperate; None if it depends on a free parameter."""
        cooperative = (weight for move, weight in self._by_state.items() if self._repeated.all_cooperating[move])
        share = Ratio(sum(cooperative, self._denominator * 0), self._denominator)
        return share.at({}) if share.numerator.is_constant() and share.denominator.is_constant() else None

    def payoffs(self) -> tuple[Quantity, ...]:
        return tuple(map(self._payoff, self._repeated.game.players))

    def cooperation_rates(self) -> tuple[Quantity, ...] | None:
        """None if the game has no cooperative action, and in a tree, where a player need not move in every round."""
        if self._repeated.cooperate is None or self._repeated.environment.within_round:
            return None
        return tuple(map(self._rate, self._repeated.game.players))

    def _payoff(self, player: int) -> Quantity:
        prospects = self._repeated.realised[player].prospects
        return self._average(lambda subgame, intended: prospects[subgame][intended].reward, self._repeated.numeric)

    def _rate(self, player: int) -> Quantity:
        repeated, chances = self._repeated, {}
        for index in {subgame for subgame, _ in self._weights}:
            subgame = repeated.environment.subgames[index]
            flags = repeated.cooperating[index, : len(subgame.lotteries), player].tolist()
            taken = np.fromiter(map(repeated.game.ring.constant, map(int, flags)), object)
            chances[index] = repeated.realised[player].by_intention(subgame, taken)
        return self._average(lambda subgame, intended: chances[subgame][intended], numeric=True)

    def _average(self, by_move: Callable[[int, int], Polynomial], numeric: bool) -> Quantity:
        total = sum((weight * by_move(*move) for move, weight in self._weights.items()), self._denominator * 0)
        return quantity(Ratio(total, self._denominator), numeric and self._repeated.numeric_noise)

"""What each player earns, and how often it cooperates, in the stationary distribution of noisy play."""

from collections.abc import Callable, Iterable
from fractions import Fraction

import numpy as np

from enumerator.algebra.polynomials import Polynomial, constant
from enumerator.algebra.quantities import Quantity, quantity
from enumerator.algebra.ratios import Ratio
from enumerator.repeated.game import Play, RepeatedGame


class LongRun:
    """Averages for one round, over the outcomes that happen and not those that were intended."""

    def __init__(self, repeated: RepeatedGame, play: Play, shares: Iterable[Quantity]) -> None:
        """`shares` is the stationary distribution over states."""
        self._repeated = repeated
        ring = repeated.game.ring
        one = ring.constant(1)
        ratios = [Ratio(constant(ring, share), one) if isinstance(share, Fraction) else share for share in shares]
        self._denominator = one
        for share in ratios:
            self._denominator *= share.denominator / share.denominator.gcd(self._denominator)
        self._weights: dict[tuple[int, int], Polynomial] = {}
        for subgame, intended, share in zip(repeated.environment.faced, play, ratios, strict=True):
            if weight := share.numerator * (self._denominator / share.denominator):
                self._weights[subgame, intended] = self._weights.get((subgame, intended), 0) + weight

    def payoffs(self) -> tuple[Quantity, ...]:
        return tuple(map(self._payoff, self._repeated.game.players))

    def cooperation_rates(self) -> tuple[Quantity, ...] | None:
        """None if the game has no cooperative action."""
        return None if self._repeated.cooperate is None else tuple(map(self._rate, self._repeated.game.players))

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

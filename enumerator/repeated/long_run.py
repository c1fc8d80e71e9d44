"""What each player earns, and how often it cooperates, in the stationary distribution of ε-greedy play."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from enumerator.algebra.polynomials import Polynomial, constant
from enumerator.algebra.quantities import Quantity, quantity
from enumerator.algebra.ratios import Ratio
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.q_values import trembles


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
        self._weights: dict[int, Polynomial] = {}
        for intended, share in zip(play, ratios, strict=True):
            if weight := share.numerator * (self._denominator / share.denominator):
                self._weights[intended] = self._weights.get(intended, 0) + weight
        self._chances = {
            intended: trembles(repeated, intended, repeated.game.players, repeated.exploration)
            for intended in self._weights
        }

    def payoffs(self) -> tuple[Quantity, ...]:
        game = self._repeated.game
        return tuple(self._average(own, self._repeated.numeric) for own in zip(*game.payoffs, strict=True))

    def cooperation_rates(self) -> tuple[Quantity, ...] | None:
        """None if the game has no cooperative action."""
        game, cooperate = self._repeated.game, self._repeated.cooperate
        if cooperate is None:
            return None
        return tuple(
            self._average([int(outcome[player] == action) for outcome in game.outcomes], numeric=True)
            for player, action in enumerate(cooperate)
        )

    def _average(self, by_outcome: Sequence[Polynomial | int], numeric: bool) -> Quantity:
        total = self._repeated.game.ring.constant(0)
        for intended, chances in self._chances.items():
            expected = sum(chance * by_outcome[outcome] for outcome, chance in chances.items())
            total += self._weights[intended] * expected
        return quantity(Ratio(total, self._denominator), numeric and self._repeated.exploration.is_constant())

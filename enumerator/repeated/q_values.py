"""A player's Q-values under a profile, in closed form.

Q(s, a) is the value of taking action a in state s and then following the profile, while the others act
ε-greedily. Q-learning values its own later actions as greedy; Expected SARSA values them as ε-greedy.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from flint import fmpq

from enumerator import limits
from enumerator.algebra.linear import solve_linear
from enumerator.algebra.polynomials import Polynomial
from enumerator.algebra.ratios import Ratio
from enumerator.errors import InputError
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.streams import Streams, Value


class QTable:
    """By state, in player 1's view, and then by the player's own action. A row is computed when first read."""

    def __init__(self, repeated: RepeatedGame, play: Play, player: int) -> None:
        self._value = (_greedy if repeated.exploration.is_zero() else _exploring)(repeated, play, player)
        self._choices = [repeated.deviations[outcome][player] for outcome in play]
        self._situations = situations(repeated, play, player)
        self._rows: dict[int, list[Value]] = {}
        self._numbers: dict[int, list[fmpq]] = {}
        self._discount = repeated.discount

    def __getitem__(self, state: int) -> list[Value]:
        if (situation := self._situations[state]) not in self._rows:
            self._rows[situation] = [self._value(state, outcome) for outcome in self._choices[state]]
        return self._rows[situation]

    def numbers(self, state: int) -> list[fmpq]:
        """A row at a point, as discounted sums."""
        if (situation := self._situations[state]) not in self._numbers:
            scale = 1 - self._discount.leading_coefficient()
            self._numbers[situation] = [value.number / scale for value in self[state]]
        return self._numbers[situation]


class Deviation(NamedTuple):
    player: int
    state: int
    action: int
    kept: Value
    taken: Value

    @property
    def loss(self) -> Polynomial:
        """Positive exactly where the profile's own action is strictly better."""
        return self.kept.advantage(self.taken)

    def gain(self, repeated: RepeatedGame) -> Ratio:
        """The deviation's Q-value less that of the profile's own action."""
        return total(self.taken.minus(self.kept), repeated)


def total(value: Value, repeated: RepeatedGame) -> Ratio:
    """The discounted sum itself, without the factor 1 − δ."""
    return Ratio(value.numerator, value.denominator * (1 - repeated.discount))


def q_values(repeated: RepeatedGame, play: Play, player: int) -> QTable:
    return QTable(repeated, play, player)


def situations(repeated: RepeatedGame, play: Play, player: int) -> list[int]:
    """A number for each state. States with the same suffix and the same actions by the others share Q-values."""
    return [repeated.successor(state, repeated.deviations[outcome][player][0]) for state, outcome in enumerate(play)]


def representatives(repeated: RepeatedGame, play: Play, player: int) -> dict[int, int]:
    """One state for each situation."""
    return {situation: state for state, situation in enumerate(situations(repeated, play, player))}


def deviations(
    repeated: RepeatedGame, play: Play, player: int, table: QTable, states: Iterable[int] | None = None
) -> Iterator[Deviation]:
    """Every other action in each of `states`; by default in all, in the player's own order."""
    for state in repeated.views[player].tolist() if states is None else states:
        own = repeated.game.outcomes[play[state]][player]
        for action, value in enumerate(table[state]):
            if action != own:
                yield Deviation(player, state, action, table[state][own], value)


def trembles(
    repeated: RepeatedGame, intended: int, explorers: Collection[int], epsilon: Polynomial
) -> dict[int, Polynomial]:
    """The probability of each outcome when `explorers` act ε-greedily and the rest as intended."""
    chances = {intended: repeated.game.ring.constant(1)}
    for player in explorers:
        slip = epsilon / repeated.game.shape[player]
        stay = 1 - epsilon + slip
        chances = {
            realised: chance * (stay if realised == outcome else slip)
            for outcome, chance in chances.items()
            for realised in repeated.deviations[outcome][player]
        }
    return chances


def _greedy(repeated: RepeatedGame, play: Play, player: int) -> Callable[[int, int], Value]:
    streams = Streams(repeated)
    onward = streams.of(play, range(repeated.states))
    return lambda state, now: streams.value(streams.after(now, onward[repeated.successor(state, now)]), player)


def _exploring(repeated: RepeatedGame, play: Play, player: int) -> Callable[[int, int], Value]:
    game, delta, epsilon = repeated.game, repeated.discount, repeated.exploration
    numeric = delta.is_constant() and epsilon.is_constant()
    if repeated.states > (limit := limits.EXPLORING_NUMERIC_STATES if numeric else limits.EXPLORING_STATES):
        raise InputError(
            f"With exploration, {repeated.states:,} states are past the limit of {limit}. "
            + ("Lower --memory." if numeric else "Fix both delta and epsilon with --at, or lower --memory.")
        )
    zero = game.ring.constant(0)
    others = [other for other in game.players if other != player]
    explorers = game.players if repeated.learner == "sarsa" else others
    matrix = [[zero + (state == column) for column in range(repeated.states)] for state in range(repeated.states)]
    rewards = [zero] * repeated.states
    for state, intended in enumerate(play):
        for outcome, chance in trembles(repeated, intended, explorers, epsilon).items():
            matrix[state][repeated.successor(state, outcome)] -= delta * chance
            rewards[state] += chance * game.payoffs[outcome][player]
    values, denominator = solve_linear(matrix, rewards)

    def q_value(state: int, intended: int) -> Value:
        expected = zero
        for outcome, chance in trembles(repeated, intended, others, epsilon).items():
            onward = values[repeated.successor(state, outcome)]
            expected += chance * (game.payoffs[outcome][player] * denominator + delta * onward)
        return Value((1 - delta) * expected, denominator)

    return q_value

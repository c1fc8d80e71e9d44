"""A player's Q-values under a profile, in closed form.

Q(s, a) is the value of taking action a in state s and then following the profile, while the others act
ε-greedily. Q-learning values its own later actions as greedy; Expected SARSA values them as ε-greedy.
"""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from enumerator import limits
from enumerator.algebra.linear import solve_linear
from enumerator.algebra.polynomials import Polynomial
from enumerator.algebra.ratios import Ratio
from enumerator.errors import InputError
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.streams import Streams, Value

QTable = list[list[Value]]
"""By state, in player 1's view, and then by the player's own action."""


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
    value = _greedy(repeated, play, player) if repeated.exploration.is_zero() else _exploring(repeated, play, player)
    rows = {
        situation: [value(state, outcome) for outcome in repeated.deviations[play[state]][player]]
        for situation, state in representatives(repeated, play, player).items()
    }
    return [rows[situation] for situation in situations(repeated, play, player)]


def situations(repeated: RepeatedGame, play: Play, player: int) -> list[int]:
    """A number for each state. States with the same suffix and the same actions by the others share Q-values."""
    return [repeated.successor(state, repeated.deviations[outcome][player][0]) for state, outcome in enumerate(play)]


def representatives(repeated: RepeatedGame, play: Play, player: int) -> dict[int, int]:
    """One state for each situation."""
    return {situation: state for state, situation in enumerate(situations(repeated, play, player))}


def deviations(repeated: RepeatedGame, play: Play, player: int, table: QTable) -> Iterator[Deviation]:
    """Every other action in every state, with the states in the player's own order."""
    for state in repeated.views[player].tolist():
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

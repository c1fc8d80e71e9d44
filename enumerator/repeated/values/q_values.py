"""A player's Q-values under a profile, in closed form.

Q(s, a) is the value of taking action a in state s and then following the profile, while the others act
ε-greedily. Q-learning values its own later actions as greedy; Expected SARSA values them as ε-greedy.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, cmp_to_key
from typing import NamedTuple

from flint import fmpq

from enumerator.algebra.polynomials import Polynomial
from enumerator.algebra.ratios import Ratio
from enumerator.repeated.environments.mixtures import Choice, Intention, MixedPlay, actions_of, alternatives, choice_of
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.patience import patient_sign
from enumerator.repeated.values.state_values import state_values
from enumerator.repeated.values.streams import Value


class QTable:
    """By state, and then by the player's own action. A row is computed when first read."""

    def __init__(self, repeated: RepeatedGame, play: MixedPlay, player: int) -> None:
        self._repeated, self._play, self._player = repeated, play, player
        self._discount = repeated.players[player].discount
        self._impatience = 1 - self._discount
        self._situations = situations(repeated, play, player)
        self._rows: dict[int, list[Value]] = {}
        self._numbers: dict[int, list[fmpq]] = {}

    def __reduce__(self) -> tuple[type["QTable"], tuple[RepeatedGame, MixedPlay, int]]:
        """Its values are closures, which are made again when they are first read."""
        return QTable, (self._repeated, self._play, self._player)

    def __getitem__(self, state: int) -> list[Value]:
        if (situation := self._situations[state]) not in self._rows:
            options = alternatives(self._repeated.environment.subgame(state), self._play[state], self._player)
            self._rows[situation] = [self._value(state, intention) for intention in options]
        return self._rows[situation]

    def choice(self, state: int) -> Choice:
        """The profile's own."""
        return choice_of(self._repeated.environment.subgame(state), self._play[state], self._player)

    def kept(self, state: int) -> Value:
        """The value of that choice."""
        own = self.choice(state)
        return self._value(state, self._play[state]) if isinstance(own, tuple) else self[state][own]

    def kept_number(self, state: int) -> fmpq:
        """That value at a point, as a discounted sum."""
        row = self.numbers(state)
        return sum((chance * row[action] for action, chance in actions_of(self.choice(state)).items()), fmpq())

    def numbers(self, state: int) -> list[fmpq]:
        """A row at a point, as discounted sums."""
        if (situation := self._situations[state]) not in self._numbers:
            scale = 1 - self._discount.leading_coefficient()
            self._numbers[situation] = [value.number / scale for value in self[state]]
        return self._numbers[situation]

    def best(self, state: int) -> list[int]:
        """The actions with the highest value, at a point or in the patient limit."""
        if self._discount.is_constant():
            numbers = self.numbers(state)
            highest = max(numbers)
            return [action for action, number in enumerate(numbers) if number == highest]
        row = self[state]
        top = max(row, key=cmp_to_key(_patient_order))
        return [action for action, value in enumerate(row) if top.advantage(value).is_zero()]

    @cached_property
    def _onward(self) -> Callable[[int], Value]:
        return state_values(self._repeated.valued[self._player], self._discount, self._play)

    def _value(self, state: int, intention: Intention) -> Value:
        process = self._repeated.acting[self._player]
        reward, chances = process.prospect(state, intention)
        values = list(map(self._onward, chances))
        weights, denominator = process.discounted(chances, self._discount).values(), values[0].denominator
        later = (weight * value.numerator for weight, value in zip(weights, values, strict=True))
        return Value(sum(later, self._impatience * reward * denominator), denominator)


def _patient_order(one: Value, other: Value) -> int:
    return patient_sign(one.advantage(other))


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
        return total(self.taken.minus(self.kept), repeated.players[self.player].discount)


def total(value: Value, discount: Polynomial) -> Ratio:
    """The discounted sum itself, without the factor 1 − δ."""
    return Ratio(value.numerator, value.denominator * (1 - discount))


def q_values(repeated: RepeatedGame, play: MixedPlay, player: int) -> QTable:
    return QTable(repeated, play, player)


def situations(repeated: RepeatedGame, play: MixedPlay, player: int) -> list[int]:
    """A number for each state. States with one subgame and the same actions by the others share Q-values."""
    environment, numbers = repeated.environment, dict[tuple[int, Intention], int]()
    return [
        numbers.setdefault((subgame, alternatives(environment.subgames[subgame], intention, player)[0]), len(numbers))
        for subgame, intention in zip(environment.faced, play, strict=True)
    ]


def losses(repeated: RepeatedGame, play: MixedPlay, player: int) -> list[Polynomial]:
    """The loss of every deviation. States in which the same move is played share theirs, so one of them serves."""
    one_for_each = {move: state for state, move in enumerate(zip(repeated.environment.faced, play, strict=True))}
    table = q_values(repeated, play, player)
    return [deviation.loss for deviation in deviations(repeated, player, table, one_for_each.values())]


def deviations(
    repeated: RepeatedGame, player: int, table: QTable, states: Iterable[int] | None = None
) -> Iterator[Deviation]:
    """Every other action in each of `states`; by default in all, in the player's own order.

    Where the player mixes, every action is one. None of them gains exactly if all that it draws are best.
    """
    for state in repeated.states_in_order(player) if states is None else states:
        own, kept = table.choice(state), table.kept(state)
        for action, value in enumerate(table[state]):
            if action != own:
                yield Deviation(player, state, action, kept, value)

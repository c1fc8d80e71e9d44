"""Play without exploration: a prefix of outcomes and then a cycle, whose value is a geometric sum."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from flint import fmpq

from enumerator.algebra.polynomials import Polynomial
from enumerator.repeated.game import Play, RepeatedGame


class Value(NamedTuple):
    """(1 − δ) times a discounted sum of payoffs. The denominator is positive."""

    numerator: Polynomial
    denominator: Polynomial

    def advantage(self, other: "Value") -> Polynomial:
        """A polynomial with the sign of `self − other`."""
        if self.denominator == other.denominator:
            return self.numerator - other.numerator
        return self.numerator * other.denominator - other.numerator * self.denominator

    def minus(self, other: "Value") -> "Value":
        shared = self.denominator == other.denominator
        return Value(self.advantage(other), self.denominator if shared else self.denominator * other.denominator)

    @property
    def number(self) -> fmpq:
        """The value at a point."""
        return self.numerator.leading_coefficient() / self.denominator.leading_coefficient()


class Streams:
    """Numbers the infinite sequences of outcomes, so that equal ones are valued once."""

    def __init__(self, repeated: RepeatedGame) -> None:
        self._repeated = repeated
        self._discount = repeated.discount
        self._numbers: dict[tuple[int, int], int] = {}
        self._links: list[tuple[int, int]] = []
        self._cycles: dict[tuple[int, ...], int] = {}
        self._values: list[dict[int, Value]] = [{} for _ in repeated.game.players]

    def after(self, outcome: int, rest: int) -> int:
        """The stream that opens with `outcome` and goes on as `rest`."""
        link = outcome, rest
        if (stream := self._numbers.get(link)) is None:
            stream = self._numbers[link] = len(self._links)
            self._links.append(link)
        return stream

    def of(self, play: Play | Mapping[int, int], states: Collection[int]) -> dict[int, int]:
        """The stream from each of `states`, which play must not leave."""
        width, count = self._repeated.width, self._repeated.states
        streams: dict[int, int] = {}
        for state in states:
            path = []
            while state not in streams and state not in path:
                path.append(state)
                state = (state * width + play[state]) % count
            if (stream := streams.get(state)) is None:
                stream = self._cycle(tuple(play[s] for s in path[path.index(state) :]))
            for earlier in reversed(path):
                stream = streams[earlier] = self.after(play[earlier], stream)
        return streams

    def value(self, stream: int, player: int) -> Value:
        known, pending = self._values[player], []
        while stream not in known:
            pending.append(stream)
            stream = self._links[stream][1]
        value = known[stream]
        for earlier in reversed(pending):
            now = self._repeated.game.payoffs[self._links[earlier][0]][player] * value.denominator
            value = known[earlier] = Value(now + self._discount * (value.numerator - now), value.denominator)
        return value

    def _cycle(self, outcomes: tuple[int, ...]) -> int:
        """A cycle of states never repeats a shorter cycle of outcomes, since its states would repeat too."""
        if outcomes not in self._cycles:
            first, length = len(self._links), len(outcomes)
            for shift, outcome in enumerate(outcomes):
                self._cycles[outcomes[shift:] + outcomes[:shift]] = self.after(outcome, first + (shift + 1) % length)
            game = self._repeated.game
            for player in game.players:
                numerator = denominator = game.ring.constant(0)
                for outcome in reversed(outcomes):
                    numerator = game.payoffs[outcome][player] + self._discount * numerator
                    denominator = 1 + self._discount * denominator
                self._values[player][first] = Value(numerator, denominator)
        return self._cycles[outcomes]

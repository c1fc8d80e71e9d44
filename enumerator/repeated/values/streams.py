"""Play without chance: a prefix of rewards and then a cycle, whose value is a geometric sum."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from enumerator.algebra.polynomials import Polynomial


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

    def after(self, reward: Polynomial, discount: Polynomial) -> "Value":
        """The value of one round's reward, followed by this."""
        now = reward * self.denominator
        return Value(now + discount * (self.numerator - now), self.denominator)

    @property
    def number(self) -> fmpq:
        """The value at a point."""
        return self.numerator.leading_coefficient() / self.denominator.leading_coefficient()


class Streams:
    """Numbers the infinite sequences of rewards, so that equal ones are valued once.

    A reward is given by its place in `rewards`.
    """

    def __init__(self, discount: Polynomial, rewards: Sequence[Polynomial]) -> None:
        self._discount, self._rewards = discount, rewards
        self._numbers: dict[tuple[int, int], int] = {}
        self._links: list[tuple[int, int]] = []
        self._cycles: dict[tuple[int, ...], int] = {}
        self._values: dict[int, Value] = {}

    def after(self, reward: int, rest: int) -> int:
        """The stream that opens with `reward` and goes on as `rest`."""
        link = reward, rest
        if (stream := self._numbers.get(link)) is None:
            stream = self._numbers[link] = len(self._links)
            self._links.append(link)
        return stream

    def lasso(self, prefix: Sequence[int], cycle: Sequence[int]) -> int:
        """The stream that opens with `prefix` and then repeats `cycle` for ever."""
        stream = self._repeating(tuple(cycle))
        for reward in reversed(prefix):
            stream = self.after(reward, stream)
        return stream

    def value(self, stream: int) -> Value:
        pending = []
        while stream not in self._values:
            pending.append(stream)
            stream = self._links[stream][1]
        value = self._values[stream]
        for earlier in reversed(pending):
            reward = self._rewards[self._links[earlier][0]]
            value = self._values[earlier] = value.after(reward, self._discount)
        return value

    def _repeating(self, cycle: tuple[int, ...]) -> int:
        if cycle not in self._cycles:
            rotations = [cycle[shift:] + cycle[:shift] for shift in range(len(cycle))]
            period = len(set(rotations))
            self._cycles[cycle] = self._repeating(cycle[:period]) if period < len(cycle) else self._add(rotations)
        return self._cycles[cycle]

    def _add(self, rotations: list[tuple[int, ...]]) -> int:
        first = len(self._links)
        for shift, rotation in enumerate(rotations):
            self._cycles[rotation] = self.after(rotation[0], first + (shift + 1) % len(rotations))
        numerator = denominator = self._discount * 0
        for reward in reversed(rotations[0]):
            numerator = self._rewards[reward] + self._discount * numerator
            denominator = 1 + self._discount * denominator
        self._values[first] = Value(numerator, denominator)
        return first

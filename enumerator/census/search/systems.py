"""Sets of conditions, numbered so that arrays can hold them."""

from collections.abc import Iterable

import numpy as np

from enumerator.algebra.conditions import Condition
from enumerator.census.search.groups import once_each
from enumerator.repeated.environment import Integers
from enumerator.smt.space import System

NEVER = -1
"""In place of a number: conditions that hold nowhere."""


class Systems:
    """Number 0 is the empty set, which always holds. A set is kept as an integer with a bit for each condition."""

    def __init__(self) -> None:
        self._conditions: list[Condition] = []
        self._bits: dict[Condition, int] = {}
        self._sets, self._numbers = [0], {0: 0}

    def __getitem__(self, number: int) -> System:
        members, bits = [], self._sets[number]
        while bits:
            members.append(self._conditions[place := bits.bit_length() - 1])
            bits ^= 1 << place
        return frozenset(members)

    def number(self, conditions: Iterable[Condition]) -> int:
        bits = 0
        for condition in conditions:
            if condition not in self._bits:
                self._bits[condition] = 1 << len(self._conditions)
                self._conditions.append(condition)
            bits |= self._bits[condition]
        return self._number(bits)

    def union(self, first: Integers, second: Integers) -> Integers:
        sets, joined = self._sets, np.maximum(first, second)
        mixed = np.flatnonzero((first > 0) & (second > 0) & (first != second))
        joined[mixed] = once_each(
            lambda pairs: [self._number(sets[a] | sets[b]) for a, b in pairs], first[mixed], second[mixed]
        )
        return joined

    def _number(self, bits: int) -> int:
        if (number := self._numbers.setdefault(bits, len(self._sets))) == len(self._sets):
            self._sets.append(bits)
        return number

"""Sets of conditions, numbered so that arrays can hold them."""

from collections.abc import Iterable

import numpy as np

from enumerator.algebra.conditions import Condition
from enumerator.census.search.groups import once_each
from enumerator.repeated.environments.environment import Integers
from enumerator.smt.space import System

NEVER = -1
"""In place of a number: conditions that hold nowhere."""


class Systems:
    """Number 0 is the empty set, which always holds."""

    def __init__(self) -> None:
        self._sets: list[System] = [frozenset()]
        self._numbers = {self._sets[0]: 0}

    def __getitem__(self, number: int) -> System:
        return self._sets[number]

    def number(self, conditions: Iterable[Condition]) -> int:
        system = frozenset(conditions)
        if (number := self._numbers.setdefault(system, len(self._sets))) == len(self._sets):
            self._sets.append(system)
        return number

    def union(self, first: Integers, second: Integers) -> Integers:
        sets, joined = self._sets, np.maximum(first, second)
        mixed = np.flatnonzero((first > 0) & (second > 0) & (first != second))
        joined[mixed] = once_each(
            lambda pairs: [self.number(sets[a] | sets[b]) for a, b in pairs], first[mixed], second[mixed]
        )
        return joined

"""Cores: sets of inequalities that never hold together under the assumptions. Each becomes one query."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from enumerator.certificates.checker.polynomials import Inequality

System = frozenset[Inequality]


class Cores:
    def __init__(self, cores: Iterable[System] = ()) -> None:
        self.listed: list[System] = []
        self._containing: dict[Inequality, list[System]] = defaultdict(list)
        self._negation = cache(lambda inequality: inequality.negation)
        for core in cores:
            self.add(core)

    def add(self, core: System) -> None:
        self.listed.append(core)
        for inequality in core:
            self._containing[inequality].append(core)

    def refute(self, system: System, pivots: Iterable[Inequality]) -> bool:
        """Whether the system holds a core that has one of `pivots`."""
        return any(core <= system for pivot in pivots for core in self._containing[pivot])

    def imply(self, premises: System, conclusion: Inequality) -> bool:
        denial = self._negation(conclusion)
        return conclusion in premises or self.refute(premises | {denial}, [denial])

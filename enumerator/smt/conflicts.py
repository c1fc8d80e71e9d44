"""Whether conditions that no sample meets hold nowhere. The cheapest proof is tried first, and each is remembered."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from enumerator.algebra.conditions import Condition
from enumerator.algebra.intervals import narrow
from enumerator.budget import Budget
from enumerator.smt.cloud import Cloud
from enumerator.smt.descent import reaches
from enumerator.smt.farkas import Farkas

if TYPE_CHECKING:
    from enumerator.smt.solver import Model, Solver

System = frozenset[Condition]
"""Conditions that must all hold."""


class Conflicts:
    """A *core* is a few conditions that are proved never to hold together with the assumptions."""

    def __init__(
        self,
        names: Sequence[str],
        assumptions: Sequence[Condition],
        cloud: Cloud,
        farkas: Farkas,
        solver: Callable[[], Solver],
        budget: Budget,
    ) -> None:
        self._names, self._assumptions = names, assumptions
        self._budget = budget
        self._cloud, self._farkas, self._solver = cloud, farkas, solver
        self._cores: dict[Condition, list[System]] = defaultdict(list)
        """Each under its least simple condition."""
        self._models: dict[System, Model] = {}

    def core(self, system: System, order: Iterable[Condition]) -> System | None:
        """A core within the system; None if it holds somewhere. Of the known cores, `order` picks the one."""
        for condition in order:
            for known in self._cores.get(condition, ()):
                if known <= system:
                    return known
        ordered = sorted(system)
        core = self._by_roots(ordered) if len(self._names) == 1 else self._pair(ordered) or self._larger(ordered)
        if core:
            self._cores[max(core)].append(core)
        return core

    def _by_roots(self, ordered: Sequence[Condition]) -> System | None:
        """With one parameter, the proposed core and then the rest cut the line until nothing is left."""
        self._budget.check()
        left, cutting = narrow(self._names[0], [*self._assumptions, *sorted(self._proposed(ordered)), *ordered])
        return None if left else frozenset(cutting).intersection(ordered)

    def _pair(self, ordered: Sequence[Condition]) -> System | None:
        masks = {condition: mask for condition in ordered if (mask := self._cloud.satisfying([condition]))}
        for (one, one_mask), (other, other_mask) in combinations(masks.items(), 2):
            if not one_mask & other_mask and self._farkas.refutes([one, other]):
                return frozenset([one, other])
        return None

    def _larger(self, ordered: Sequence[Condition]) -> System | None:
        core = self._proposed(ordered)
        if core and self._farkas.refutes(sorted(core)):
            return core
        # Weak conditions that no sample meets have, as a rule, no interior for floats to find.
        strict = any(condition.relation == ">" for condition in core)
        if strict and reaches([*self._assumptions, *ordered], self._cloud.nearest(ordered)):
            return None
        # Each point that z3 finds in the core adds a condition that excludes it.
        while model := self._solve(core):
            violated = next((c for c in ordered if c not in core and not model.satisfies(c)), None)
            if violated is None:
                return None
            core |= {violated}
        return core

    def _proposed(self, ordered: Sequence[Condition]) -> System:
        """A few simple conditions that no sample meets together."""
        core = frozenset(ordered)
        for condition in reversed(ordered):
            if not self._cloud.satisfying(core - {condition}):
                core -= {condition}
        return core

    def _solve(self, system: System) -> Model | None:
        model = self._models.get(system) or self._solver().solve([*self._assumptions, *sorted(system)])
        if model:
            self._models[system] = model
        return model

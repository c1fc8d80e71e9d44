"""The parameter space that the assumptions allow, and exact questions about conditions on it."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Point, enclosure
from enumerator.algebra.polynomials import Polynomial, Ring
from enumerator.budget import Budget
from enumerator.errors import InputError, Undecided
from enumerator.smt.cloud import Cloud
from enumerator.smt.polyhedron import Polyhedron, SignTest, polyhedra

if TYPE_CHECKING:
    from enumerator.smt.solver import Model, Solver

System = frozenset[Condition]
"""Conditions that must all hold."""

_SHORT_FACTOR = 2  # terms; such factors recur, so their signs are soon known
_DENOMINATORS = (1, 2, 3, 4, 5, 10, 20, 50, *(10**2**k for k in range(1, 9)))


@dataclass(frozen=True, eq=False)
class Region:
    """A nonempty part of the space. None of its conditions follows from the others and the assumptions."""

    conditions: tuple[Condition, ...]
    witness: Point


class Space:
    """Samples can show that conditions hold somewhere. That they hold nowhere always rests on a proof.

    A method that needs z3 raises `Undecided` when z3 gives no answer.
    """

    def __init__(self, ring: Ring, names: Sequence[str], assumptions: Sequence[Condition], budget: Budget):
        self.ring, self.names, self.assumptions = ring, tuple(names), tuple(sorted(set(assumptions)))
        self.budget = budget
        self._open = all(assumption.relation == ">" for assumption in assumptions)
        self._positive: dict[str, Condition | bool] = {}
        self._signs: dict[str, int | None] = {}
        self._cores: dict[Condition, list[System]] = defaultdict(list)
        self._models: dict[System, Model] = {}
        self._regions: dict[int, list[Region]] = defaultdict(list)
        self._described: dict[System, Region] = {}

    @cached_property
    def solver(self) -> Solver:
        from enumerator.smt.solver import Solver  # many runs never need z3

        return Solver(self.names, self.budget)

    @cached_property
    def cloud(self) -> Cloud:
        return Cloud(self.ring.names(), self._polyhedra, self.assumptions, simple=False)

    def positive(self, polynomial: Polynomial) -> Condition | bool:
        """`polynomial > 0` without its factors of constant sign; True or False where that is quick to prove."""
        if polynomial.is_constant():
            return polynomial.leading_coefficient() > 0
        key = str(polynomial)
        if key not in self._positive:
            self._positive[key] = self._simplify(polynomial)
        return self._positive[key]

    def positives(self, polynomials: Iterable[Polynomial]) -> list[Condition | bool]:
        """`positive` of each polynomial."""
        return list(map(self.positive, polynomials))

    def system(self, polynomials: Iterable[Polynomial]) -> System | None:
        """The conditions that all the polynomials are positive; None if one of them plainly never is."""
        conditions = set()
        for condition in map(self.positive, polynomials):
            if isinstance(condition, Condition):
                conditions.add(condition)
            elif not condition:
                return None
        return frozenset(conditions)

    def sign(self, polynomial: Polynomial) -> int | None:
        """1, 0 or -1 if the polynomial has that sign everywhere, and otherwise None."""
        if polynomial.is_constant():
            return (polynomial.leading_coefficient() > 0) - (polynomial.leading_coefficient() < 0)
        key = str(polynomial)
        if key not in self._signs:
            self._signs[key] = self._prove_sign(polynomial)
        return self._signs[key]

    def vanishes(self, polynomial: Polynomial) -> bool:
        """Whether the polynomial is zero everywhere. Only inequalities that pin a value can hide that."""
        return polynomial.is_zero() or (not self._open and self.sign(polynomial) == 0)

    def feasible(self, conditions: Collection[Condition]) -> bool:
        return self.conflict(conditions) is None

    def implies(self, premises: Iterable[Condition], conclusion: Condition) -> bool:
        return not self.feasible([*premises, conclusion.negation])

    def conflict(self, conditions: Collection[Condition]) -> System | None:
        """A few of the conditions that are proved never to hold together; None if all of them can."""
        if self.cloud.satisfying(conditions):
            return None
        system = frozenset(conditions)
        ordered = sorted(system, reverse=True)
        for condition in ordered:
            for known in self._cores.get(condition, ()):
                if known <= system:
                    return known
        # The samples propose a small core. Each point that z3 finds in it adds a condition that excludes it.
        core = system
        for condition in ordered:
            if not self.cloud.satisfying(core - {condition}):
                core -= {condition}
        while model := self._solve(core):
            violated = next((c for c in reversed(ordered) if c not in core and not model.satisfies(c)), None)
            if violated is None:
                return None
            core |= {violated}
        self._cores[max(core)].append(core)
        return core

    def irredundant(self, conditions: Iterable[Condition]) -> tuple[Condition, ...]:
        """The same region without the conditions that follow from the rest; the simplest are kept."""
        kept = sorted(set(conditions))
        for condition in kept[::-1]:
            rest = [other for other in kept if other is not condition]
            if self.implies(rest, condition):
                kept = rest
        return tuple(kept)

    def region(self, conditions: Collection[Condition]) -> Region | None:
        """Where the conditions hold, or None if nowhere. Equal sets of points give the same object."""
        if not self.names:
            return self._described.setdefault(frozenset(), Region((), {}))
        if not self.feasible(conditions):
            return None
        kept = self.irredundant(conditions)
        if (system := frozenset(kept)) not in self._described:
            lookalikes = self._regions[self.cloud.satisfying(kept)]
            region = next((r for r in lookalikes if self._coincide(r, kept)), None)
            if region is None:
                lookalikes.append(region := Region(kept, self.witness(kept)))
            self._described[system] = region
        return self._described[system]

    def regions(self, systems: Sequence[Collection[Condition]], advice: str = "") -> list[Region | Undecided | None]:
        """`region` of each system, or the reason why it is left open.

        It reports progress. With `advice`, it refuses early if the budget will not last.
        """
        order = list(range(len(systems)))
        random.Random(0).shuffle(order)  # so that the first few show the pace of all
        answers: list[Region | Undecided | None] = [None] * len(systems)
        for index in self.budget.track("Deciding conditions", order, advice):
            try:
                self.budget.check()
                answers[index] = self.region(systems[index])
            except Undecided as reason:
                answers[index] = reason
        return answers

    def witness(self, conditions: Collection[Condition]) -> Point:
        """A simple point that meets feasible conditions. It is rational if they have an interior."""
        if mask := self._simple_cloud.satisfying(conditions):
            return self._simple_cloud.first(mask)
        required = [*self.assumptions, *sorted(conditions)]
        point: Point
        if mask := self.cloud.satisfying(conditions):
            point = self.cloud.first(mask)
        else:
            interior = [Condition(c.polynomial) for c in required]
            model = self.solver.solve(interior) or self.solver.solve(required)
            assert model, "the conditions must be feasible"
            point = model.point
        for denominator in _DENOMINATORS:
            width = Fraction(1, denominator**2)
            rounded = {n: enclosure(x, width)[0].limit_denominator(denominator) for n, x in point.items()}
            if all(condition.holds(rounded) for condition in required):
                return rounded
        return point

    def rational_witness(self, conditions: Collection[Condition]) -> dict[str, Fraction]:
        """A witness at which a game can be solved in fractions."""
        point = self.witness(conditions) if self.names else {}
        rational = {name: value for name, value in point.items() if isinstance(value, Fraction)}
        if pinned := [name for name in point if name not in rational]:
            raise InputError(
                f"Responses and regions are found from rational points, but the assumptions pin {pinned[0]} by a "
                "nonlinear equation. Loosen them, or use `absorbing` or `check`."
            )
        return rational

    @cached_property
    def _polyhedra(self) -> list[Polyhedron]:
        return polyhedra(self.names, self.assumptions)

    @cached_property
    def _sign_test(self) -> SignTest:
        return SignTest(self.ring.names(), self._polyhedra)

    @cached_property
    def _simple_cloud(self) -> Cloud:
        return Cloud(self.ring.names(), self._polyhedra, self.assumptions, simple=True)

    def _solve(self, system: System) -> Model | None:
        model = self._models.get(system) or self.solver.solve([*self.assumptions, *sorted(system)])
        if model:
            self._models[system] = model
        return model

    def _prove_sign(self, polynomial: Polynomial) -> int | None:
        sign = self._sign_test(polynomial)
        if sign == 0 or (sign and self._open):
            return sign
        above, below = Condition(polynomial), Condition(-polynomial)
        match self.feasible([above]), self.feasible([below]):
            case False, False:
                return 0
            case True, False if self.implies([], above):
                return 1
            case False, True if self.implies([], below):
                return -1
        return None

    def _simplify(self, polynomial: Polynomial) -> Condition | bool:
        sign = self._sign_test(polynomial)
        if sign is not None and (sign <= 0 or self._open):
            return sign > 0
        unit, factors = polynomial.factor()
        kept: list[Polynomial] = []
        for index, (factor, power) in enumerate(sorted(factors, key=lambda pair: len(pair[0])), start=1):
            # Keeping a factor is always right. One that is left alone is the condition, to be decided when needed.
            sign = None
            if kept or index < len(factors) or len(factor) <= _SHORT_FACTOR:
                with suppress(Undecided):
                    sign = self.sign(factor)
            if sign is None:
                kept.append(factor ** (2 - power % 2))
            else:
                unit *= sign**power
        if not kept or unit == 0:
            return unit > 0
        return Condition(prod(kept, start=self.ring.constant(unit)))

    def _coincide(self, region: Region, conditions: Sequence[Condition]) -> bool:
        rational = {name: x for name, x in region.witness.items() if isinstance(x, Fraction)}
        if len(rational) == len(self.names) and not all(c.holds(rational) for c in conditions):
            return False
        pairs = ((region.conditions, conditions), (conditions, region.conditions))
        return all(c in premises or self.implies(premises, c) for premises, claims in pairs for c in claims)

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

from enumerator.algebra import intervals
from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Point, enclosure
from enumerator.algebra.polynomials import Polynomial, Ring, factors, primitive
from enumerator.budget import Budget
from enumerator.errors import InputError, Undecided
from enumerator.smt.cloud import Cloud
from enumerator.smt.conflicts import Conflicts
from enumerator.smt.conflicts import System as System
from enumerator.smt.farkas import Farkas
from enumerator.smt.polyhedron import Polyhedron, polyhedra
from enumerator.smt.signs import SignTest

if TYPE_CHECKING:
    from enumerator.smt.solver import Solver

_Sides = tuple[Condition | bool, Condition | bool]
"""Where a polynomial is positive, and where it is negative."""

_SHORT_FACTOR = 2  # terms; such factors recur, so their signs are soon known
_BLOCK = 256  # systems, whose conditions meet the samples together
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
        self._sides: dict[str, _Sides] = {}
        self._conditions: dict[Condition, Condition] = {}
        """One object for equal conditions, so that sets of them compare quickly."""
        self._signs: dict[str, int | None] = {}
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
        return self.positives([polynomial])[0]

    def nonnegative(self, polynomial: Polynomial) -> Condition | bool:
        """As `positive`, for `polynomial >= 0`."""
        negative = self.positive(-polynomial)
        return negative.negation if isinstance(negative, Condition) else not negative

    def positives(self, polynomials: Iterable[Polynomial]) -> list[Condition | bool]:
        """`positive` of each polynomial, which is quicker for many at once."""
        new: dict[str, Polynomial] = {}
        places = []
        for upright, flipped in map(_upright, polynomials):
            key = str(upright)
            places.append((key, flipped))
            if upright.is_constant():
                self._sides[key] = upright.is_one(), False
            elif key not in self._sides:
                new[key] = upright
        signs = self._sign_test.many(list(new.values())) if new else []
        for (key, upright), sign in zip(new.items(), signs, strict=True):
            self._sides[key] = self._simplify(upright, sign)
        return [self._sides[key][flipped] for key, flipped in places]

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
        if self.cloud.satisfying(conditions):
            return True
        system = frozenset(conditions)
        return self._conflicts.core(system, order=system) is None

    def implies(self, premises: Iterable[Condition], conclusion: Condition) -> bool:
        return not self.feasible([*premises, conclusion.negation])

    def conflict(self, conditions: Collection[Condition]) -> System | None:
        """A few of the conditions that are proved never to hold together; None if all of them can."""
        if self.cloud.satisfying(conditions):
            return None
        system = frozenset(conditions)
        return self._conflicts.core(system, order=sorted(system, reverse=True))

    def irredundant(self, conditions: Iterable[Condition]) -> tuple[Condition, ...]:
        """The same region without the conditions that follow from the rest; the simplest are kept."""
        kept = sorted(set(conditions))
        if len(self.names) == 1:
            # One pass drops all that follow from simpler ones.
            _, cutting = intervals.narrow(self.names[0], [*self.assumptions, *kept])
            kept = [condition for condition in cutting if condition not in self.assumptions]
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
        for done, index in enumerate(self.budget.track("Deciding conditions", order, advice)):
            try:
                self.budget.check()
                if self.names and done % _BLOCK == 0:
                    self.cloud.evaluate(set().union(*(systems[i] for i in order[done : done + _BLOCK])))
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
            found = self._point(interior) or self._point(required)
            assert found, "the conditions must be feasible"
            point = found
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
    def _conflicts(self) -> Conflicts:
        farkas = Farkas(self._polyhedra, self._sign_test, inside=self._open)
        return Conflicts(self.names, self.assumptions, self.cloud, farkas, lambda: self.solver, self.budget)

    @cached_property
    def _simple_cloud(self) -> Cloud:
        return Cloud(self.ring.names(), self._polyhedra, self.assumptions, simple=True)

    def _point(self, conditions: Sequence[Condition]) -> Point | None:
        if len(self.names) == 1:
            solutions = intervals.solve(self.names[0], conditions)
            return {self.names[0]: intervals.member(solutions[0])} if solutions else None
        model = self.solver.solve(conditions)
        return model.point if model else None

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

    def _simplify(self, polynomial: Polynomial, sign: int | None) -> _Sides:
        """`sign` is what the sign test says."""
        if sign == 0 or (sign and self._open):
            return sign > 0, sign < 0
        unit, pairs = factors(polynomial)
        kept: list[tuple[Polynomial, int]] = []
        for index, (factor, power) in enumerate(sorted(pairs, key=lambda pair: len(pair[0])), start=1):
            # Keeping a factor is always right. One that is left alone is the condition, to be decided when needed.
            factor_sign = None
            if kept or index < len(pairs) or len(factor) <= _SHORT_FACTOR:
                with suppress(Undecided):
                    factor_sign = self.sign(factor)
            if factor_sign is None:
                kept.append((factor, 2 - power % 2))
            else:
                unit *= factor_sign**power
        if not kept or unit == 0:
            return unit > 0, unit < 0
        if all(power == 2 for _, power in kept):
            sign = 1 if unit > 0 else -1
        above = Condition(prod((factor**power for factor, power in kept), start=self.ring.constant(unit)))
        above = self._conditions.setdefault(above, above)
        below = self._conditions.setdefault(above.opposite, above.opposite)
        # A polynomial that has a sign, but may vanish, never has the other sign.
        return sign != -1 and above, sign != 1 and below

    def _coincide(self, region: Region, conditions: Sequence[Condition]) -> bool:
        rational = {name: x for name, x in region.witness.items() if isinstance(x, Fraction)}
        if len(rational) == len(self.names) and not all(c.holds(rational) for c in conditions):
            return False
        pairs = ((region.conditions, conditions), (conditions, region.conditions))
        return all(c in premises or self.implies(premises, c) for premises, claims in pairs for c in claims)


def _upright(polynomial: Polynomial) -> tuple[Polynomial, bool]:
    """Its multiple with coprime integers that leads with a plus, and whether that is a negative multiple."""
    flipped = polynomial.leading_coefficient() < 0
    return primitive(-polynomial if flipped else polynomial), flipped

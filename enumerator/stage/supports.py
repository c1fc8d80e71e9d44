"""Equilibria of any number of players, support by support."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from math import prod
from operator import mul

import numpy as np

from enumerator import limits
from enumerator.algebra.conditions import Condition, Relation
from enumerator.algebra.numbers import Number, Point
from enumerator.algebra.polynomials import Polynomial, variable
from enumerator.budget import Budget
from enumerator.errors import InputError, Undecided, magnitude
from enumerator.smt.solver import Solver
from enumerator.stage.exclusion import excluded
from enumerator.stage.groebner import groebner, normal_form
from enumerator.stage.mixed import Mixed, Support, UndecidedSupport
from enumerator.stage.payoffs import Payoffs
from enumerator.stage.strata import SolutionSet, accumulates, graded_ring, strata


def support_equilibria(
    payoffs: Payoffs, budget: Budget, nash: bool = True
) -> tuple[list[Mixed], list[UndecidedSupport]]:
    """For each support, pure ones too: its separate equilibria, and one entry for all of its continua.

    Without `nash`, unused actions may be better, which gives the rest points of the replicator equation.
    """
    if (count := prod(2**size - 1 for size in payoffs.shape)) > limits.SUPPORTS:
        raise InputError(
            f"The players can mix in {magnitude(count)} ways (supports); the limit is {limits.SUPPORTS:,}."
        )
    search = _Search(payoffs, budget, nash)
    supports = sorted(product(*map(_subsets, payoffs.shape)), key=lambda support: sum(map(len, support)))
    for support in budget.track("Solving supports", supports):
        try:
            search.solve(support)
        except Undecided as reason:
            search.undecided.append(UndecidedSupport("mixed", support, str(reason)))
    return [*(search.judged(*point) for point in search.points), *search.continua.values()], search.undecided


class _Search:
    def __init__(self, payoffs: Payoffs, budget: Budget, nash: bool) -> None:
        self.payoffs, self.budget, self.nash = payoffs, budget, nash
        self.points: list[tuple[Support, Point]] = []
        self.continua: dict[Support, Mixed] = {}
        self.undecided: list[UndecidedSupport] = []

    def solve(self, support: Support) -> None:
        if any(self._dominated(support, player) for player in range(len(support))) or excluded(self._gains(support)):
            return
        system, points = self._system(support), []
        convex = all(polynomial.total_degree() <= 1 for polynomial in (*system.zero, *system.nonnegative))
        for stratum in strata(system, self.budget):
            if stratum.free and support not in self.continua:
                witness, conditions = self._profile(stratum.witness), _describe(system, len(support), self.budget)
                self.continua[support] = Mixed(witness, continuum=True, isolated=False, conditions=conditions)
                if convex:
                    return
            if not stratum.free and stratum.witness not in points:
                points.append(stratum.witness)
        self.points += [(support, p) for p in points if not (support in self.continua and self._limit(support, p))]

    def judged(self, support: Support, point: Point) -> Mixed:
        """Equilibria near a point use all of its actions, and infinitely many of them would share a support."""
        found = Mixed(self._profile(point), continuum=False, isolated=None)
        try:
            if any(
                self._limit(other, point) for other in self.continua if other != support and _within(support, other)
            ):
                return replace(found, isolated=False)
        except Undecided as reason:
            self.undecided.append(UndecidedSupport("isolated", support, str(reason)))
            return found
        unsettled = any(entry.question == "mixed" and _within(support, entry.support) for entry in self.undecided)
        return found if unsettled else replace(found, isolated=True)

    def _limit(self, support: Support, point: Point) -> bool:
        system = self._system(support)
        closed = replace(system, nonnegative=[*system.nonnegative, *system.positive], positive=[])
        return accumulates(closed, point, self.budget)

    def _dominated(self, support: Support, player: int) -> bool:
        """Every action in the others' supports is really played, so weak dominance there is strict."""
        ranks = self._against(self.payoffs.ranks[player], support, player)
        used = ranks[list(support[player])]
        rivals = (ranks if self.nash else used)[:, None]
        return bool(((rivals >= used).all(axis=2) & (rivals > used).any(axis=2)).any())

    def _gains(self, support: Support) -> np.ndarray:
        """At each outcome of the support, the gain from each action in place of each one that is used."""
        gains = []
        for player, fractions in enumerate(self.payoffs.fractions):
            shape = [1 if other == player else len(actions) for other, actions in enumerate(support)]
            rows = self._against(fractions, support, player)
            used = rows[list(support[player])]
            differences = ((rows if self.nash else used)[:, None] - used).reshape(-1, *shape)
            gains.append(np.broadcast_to(differences, (len(differences), *map(len, support))))
        return np.concatenate(gains)

    def _system(self, support: Support) -> SolutionSet:
        """Each player's last probability is one less the others."""
        names = [
            [self.payoffs.variable_name(player, action) for action in actions] for player, actions in enumerate(support)
        ]
        ring = graded_ring([*(own[-1] for own in names), *(name for own in names for name in own[:-1])])
        free = [[variable(ring, name) for name in own[:-1]] for own in names]
        chances = [[*own, ring.constant(1) - sum(own)] for own in free]
        zero = [variable(ring, own[-1]) - mixture[-1] for own, mixture in zip(names, chances, strict=True)]
        nonnegative = []
        for player, actions in enumerate(support):
            others = product(*chances[:player], *chances[player + 1 :])
            weights = [prod(factors, start=ring.constant(1)) for factors in others]
            rows = self._against(self.payoffs.arrays[player], support, player).tolist()
            values = [sum(map(mul, row, weights), start=ring.constant(0)) for row in rows]
            zero += [values[actions[-1]] - values[action] for action in actions[:-1]]
            nonnegative += [values[actions[-1]] - v for a, v in enumerate(values) if self.nash and a not in actions]
        return SolutionSet(ring, zero, nonnegative, [chance for mixture in chances for chance in mixture])

    def _against(self, array: np.ndarray, support: Support, player: int) -> np.ndarray:
        """A row for each of the player's actions, and a column for each outcome of the others' supports."""
        size = self.payoffs.shape[player]
        block = array[np.ix_(*support[:player], range(size), *support[player + 1 :])]
        return np.moveaxis(block, player, 0).reshape(size, -1)

    def _profile(self, point: Point) -> tuple[tuple[Number, ...], ...]:
        return tuple(
            tuple(point.get(self.payoffs.variable_name(player, action), Fraction()) for action in range(size))
            for player, size in enumerate(self.payoffs.shape)
        )


def _describe(system: SolutionSet, players: int, budget: Budget) -> tuple[Condition, ...]:
    """The conditions, without the sums to one, the factors that are probabilities, and what the rest imply."""

    def simplified(polynomials: Sequence[Polynomial], relation: Relation) -> list[Condition]:
        for chance in system.positive:
            polynomials = [p / chance if (p % chance).is_zero() else p for p in polynomials]
        return sorted({Condition(p, relation) for p in polynomials if not p.is_constant()})

    equations = simplified(system.zero[players:], "=")
    basis = groebner([equation.polynomial for equation in equations], budget)
    inequalities = simplified([normal_form(polynomial, basis) for polynomial in system.nonnegative], ">=")
    solver, given = Solver(system.ring.names(), budget), [*equations, *map(Condition, system.positive)]
    for condition in inequalities[::-1]:
        rest = [other for other in inequalities if other != condition]
        if not solver.solve([*given, *rest, condition.negation]):
            inequalities = rest
    return (*equations, *inequalities)


def _subsets(size: int) -> Iterator[tuple[int, ...]]:
    return (subset for length in range(1, size + 1) for subset in combinations(range(size), length))


def _within(support: Support, other: Support) -> bool:
    return all(set(inner) <= set(outer) for inner, outer in zip(support, other, strict=True))

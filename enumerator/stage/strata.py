"""The real solutions of polynomial equations and inequalities, split into points and smooth pieces.

A reduced lexicographic Gröbner basis holds a triangular set: its least member for each leading variable. Where
their initials and separants are nonzero, the solutions are those of that set (Wang's W-characteristic set), and by
the implicit function theorem a manifold on which the other variables are free. Where one of them or an inequality
vanishes, it joins the equations; the ideal grows, so the splitting ends.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Algebraic, Point
from enumerator.algebra.polynomials import Polynomial, Ring, constant, make_ring, symbols, variable
from enumerator.budget import Budget
from enumerator.smt.solver import Solver
from enumerator.stage.groebner import groebner, head, normal_form
from enumerator.stage.roots import is_finite, real_solutions

_DISTANCE = "distance"
_FIRST_RADIUS = Fraction(1, 2**12)


@dataclass(frozen=True)
class SolutionSet:
    ring: Ring
    zero: Sequence[Polynomial]
    nonnegative: Sequence[Polynomial]
    positive: Sequence[Polynomial]

    def conditions(self) -> list[Condition]:
        return [
            *(Condition(polynomial, "=") for polynomial in self.zero),
            *(Condition(polynomial, ">=") for polynomial in self.nonnegative),
            *map(Condition, self.positive),
        ]

    def moved(self, ring: Ring) -> "SolutionSet":
        """The same system in a ring with another order or more variables."""
        parts = (self.zero, self.nonnegative, self.positive)
        return SolutionSet(ring, *([polynomial.project_to_context(ring) for polynomial in part] for part in parts))


@dataclass(frozen=True)
class Stratum:
    witness: Point
    free: frozenset[str] = frozenset()
    """Coordinates on the stratum near each of its points; none if it is one point."""


def graded_ring(names: Sequence[str]) -> Ring:
    """The order in which Gröbner bases are cheapest."""
    return Ring.get(tuple(names), "degrevlex")


def strata(system: SolutionSet, budget: Budget) -> Iterator[Stratum]:
    """Points and manifolds whose union is the set of solutions. They may overlap."""
    waiting, seen = [list(system.zero)], set()
    while waiting:
        basis = groebner(waiting.pop(), budget)
        key = frozenset(str(polynomial / polynomial.leading_coefficient()) for polynomial in basis)
        if key in seen or key == {"1"}:
            continue
        seen.add(key)
        if is_finite(basis, system.ring.nvars()):
            yield from _points(replace(system, zero=basis), budget)
            continue
        solver = Solver(system.ring.names(), budget)
        inequalities = [p for p in system.nonnegative if not normal_form(p, basis).is_zero()]
        if not solver.solve(replace(system, zero=basis, nonnegative=inequalities).conditions()):
            continue
        free, degeneracies = _triangulate(basis, system.ring, budget)
        inside = SolutionSet(system.ring, basis, [], [*inequalities, *system.positive]).conditions()
        if model := solver.solve(inside, [(Condition(p), Condition(-p)) for p in degeneracies]):
            yield Stratum(model.point, free)
        waiting += [[*basis, polynomial] for polynomial in (*degeneracies, *inequalities)]


def accumulates(system: SolutionSet, point: Point, budget: Budget) -> bool:
    """Whether a compact set of solutions has other points arbitrarily near `point`.

    If it has not, some other point is nearest, and the distance cannot be free on the stratum that holds that one.
    The strata on which it is not free take finitely many distances, so the radius shrinks finitely often.
    """
    around, radius = _with_distance(system, point), _FIRST_RADIUS
    distance = variable(around.ring, _DISTANCE)
    while True:
        near = replace(around, positive=[*around.positive, distance, constant(around.ring, radius) - distance])
        found = list(strata(near, budget))
        fixed = [stratum.witness[_DISTANCE] for stratum in found if _DISTANCE not in stratum.free]
        if not fixed:
            return bool(found)
        while min(fixed) <= radius:
            radius /= 2


def _points(system: SolutionSet, budget: Budget) -> Iterator[Stratum]:
    for root in real_solutions(system.zero, budget):
        if all(root.sign(p) > 0 for p in system.positive) and all(root.sign(p) >= 0 for p in system.nonnegative):
            yield Stratum(dict(zip(system.ring.names(), root.numbers(), strict=True)))


def _triangulate(basis: Sequence[Polynomial], ring: Ring, budget: Budget) -> tuple[frozenset[str], list[Polynomial]]:
    """The free variables, and the irreducible factors of the initials and separants."""
    lexicographic = groebner([p.project_to_context(make_ring(ring.names())) for p in basis], budget)
    chain = {symbols(p)[0]: p for p in sorted(lexicographic, key=head, reverse=True)}
    factors: dict[str, Polynomial] = {}
    for name, polynomial in chain.items():
        separant = initial = polynomial.derivative(name)
        while name in symbols(initial):
            initial = initial.derivative(name)
        factors |= {str(factor): factor for p in (initial, separant) for factor, _ in p.factor()[1]}
    return frozenset(ring.names()) - chain.keys(), [factor.project_to_context(ring) for factor in factors.values()]


def _with_distance(system: SolutionSet, point: Point) -> SolutionSet:
    """Adds, as the least variable, a measure of the distance from a point with nonnegative solutions around it."""
    irrational = {f"{name}_centre": x for name, x in point.items() if isinstance(x, Algebraic)}
    ring = graded_ring([*system.ring.names(), *irrational, _DISTANCE])
    moved, distance = system.moved(ring), variable(ring, _DISTANCE)
    zero, positive = list(moved.zero), list(moved.positive)
    for name, x in irrational.items():
        centre = variable(ring, name)
        zero.append(sum((c * centre**power for power, c in enumerate(x.coefficients)), start=0 * centre))
        positive += [centre - constant(ring, x.low), constant(ring, x.high) - centre]
    for name in system.ring.names():
        value = point.get(name, Fraction())
        centre = constant(ring, value) if isinstance(value, Fraction) else variable(ring, f"{name}_centre")
        offset = variable(ring, name) - centre
        # Probabilities cannot pass 0 or 1, and there a linear term keeps the degree down.
        distance -= offset if value == 0 else -offset if value == 1 else offset**2
    return SolutionSet(ring, [*zero, distance], moved.nonnegative, positive)

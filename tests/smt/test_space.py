"""The shortcuts that spare the solver must agree with it."""

import random
from fractions import Fraction

import pytest

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import make_ring
from enumerator.budget import Budget
from enumerator.smt.polyhedron import quickly_feasible
from enumerator.smt.solver import Solver
from enumerator.smt.space import Space

NAMES = ("x", "y", "z")
RING = make_ring(NAMES)
x, y, z = RING.gens()


def linear(rng):
    while (found := sum(rng.randint(-1, 1) * term for term in (x, y, z, x**0))).is_constant():
        pass
    return found


def conditions(rng, count):
    return [Condition(linear(rng), rng.choice([">", ">="])) for _ in range(count)]


def test_one_point_decides_linear_assumptions():
    rng, solver, seen = random.Random(0), Solver(NAMES, Budget()), set()
    for _ in range(300):
        system = conditions(rng, rng.randint(0, 7))
        seen.add(answer := quickly_feasible(NAMES, system))
        assert answer == bool(solver.solve(system))
    assert seen == {True, False}


def test_one_point_never_refutes_a_curved_assumption():
    assert quickly_feasible(NAMES, [Condition(x * y - 100)]) is None


@pytest.mark.parametrize("seed", range(25))
def test_a_simplified_condition_is_equivalent_to_its_polynomial(seed):
    rng, solver = random.Random(seed), Solver(NAMES, Budget())
    while not solver.solve(assumptions := conditions(rng, 3)):
        pass
    space = Space(RING, NAMES, assumptions, Budget())
    for _ in range(4):
        factors = [rng.choice([linear(rng), *(a.polynomial for a in assumptions)]) for _ in range(3)]
        original = Condition(factors[0] * factors[1] ** rng.randint(1, 2) * factors[2])
        simple = space.positive(original.polynomial)
        if isinstance(simple, bool):
            simple = Condition(RING.constant(int(simple)))
        assert not solver.solve([*assumptions, original, simple.negation])
        assert not solver.solve([*assumptions, simple, original.negation])


def test_a_region_too_thin_for_samples_is_found_with_a_rational_witness():
    space = Space(RING, NAMES, [Condition(x), Condition(1 - x)], Budget())
    sliver = [Condition(2 * x**2 - 1), Condition(10**30 + 1 - 2 * 10**30 * x**2), Condition(2 * x - 1)]
    region = space.region(sliver)
    assert set(region.conditions) == set(sliver[:2])
    assert isinstance(region.witness["x"], Fraction)
    assert all(condition.holds(region.witness) for condition in sliver)


def test_equal_regions_get_the_same_conditions():
    space = Space(RING, NAMES, [], Budget())
    assert space.region([Condition(x), Condition(y)]) is space.region([Condition(x * y), Condition(x + y)])

"""The shortcuts that spare the solver must agree with it."""

import random
from fractions import Fraction

import numpy as np
import pytest

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Algebraic
from enumerator.algebra.polynomials import make_ring
from enumerator.budget import Budget
from enumerator.smt.descent import reaches
from enumerator.smt.farkas import Farkas
from enumerator.smt.polyhedron import polyhedra, quickly_feasible
from enumerator.smt.signs import SignTest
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
@pytest.mark.parametrize(("relation", "simplify"), [(">", Space.positive), (">=", Space.nonnegative)])
def test_a_simplified_condition_is_equivalent_to_its_polynomial(seed, relation, simplify):
    rng, solver = random.Random(seed), Solver(NAMES, Budget())
    while not solver.solve(assumptions := conditions(rng, 3)):
        pass
    space = Space(RING, NAMES, assumptions, Budget())
    for _ in range(4):
        factors = [rng.choice([linear(rng), *(a.polynomial for a in assumptions)]) for _ in range(3)]
        original = Condition(factors[0] * factors[1] ** rng.randint(1, 2) * factors[2], relation)
        simple = simplify(space, original.polynomial)
        if isinstance(simple, bool):
            simple = Condition(RING.constant(int(simple)))
        assert not solver.solve([*assumptions, original, simple.negation])
        assert not solver.solve([*assumptions, simple, original.negation])


def test_a_square_is_never_negative_but_may_vanish():
    space = Space(RING, NAMES, [], Budget())
    square = (x - y) ** 2
    assert space.positives([square, -square]) == [Condition(square), False]
    assert (space.nonnegative(square), space.nonnegative(-square)) == (True, Condition(-square, ">="))


def discounted(rng):
    """Like a comparison of values: linear in y and z, with coefficients that are polynomials in x."""
    return sum(rng.choice([-1, 0, 0, 1]) * x**power * payoff for power in range(3) for payoff in (y, z)) or y


def ordered(relation):
    return [Condition(x, relation), Condition(1 - x, relation), Condition(y - z, relation), Condition(z, relation)]


@pytest.mark.parametrize("large", [1, 2**60, 10**400])
def test_the_sign_test_gives_many_polynomials_the_signs_that_it_gives_each(large):
    rng, test = random.Random(0), SignTest(NAMES, polyhedra(NAMES, ordered(">")))
    polynomials = [discounted(rng) * large + rng.choice([0, x * z, -x * z]) for _ in range(200)]
    polynomials = list(filter(None, polynomials))
    signs = test.many(polynomials)
    assert signs == list(map(test, polynomials))
    assert set(signs) == {1, -1, None}


@pytest.mark.parametrize("relation", [">", ">="])
@pytest.mark.parametrize("size", [2, 3])
def test_a_weighted_sum_refutes_only_what_the_solver_refutes(relation, size):
    rng, solver, assumptions = random.Random(0), Solver(NAMES, Budget()), ordered(relation)
    factors = polyhedra(NAMES, assumptions)
    farkas = Farkas(factors, SignTest(NAMES, factors), inside=relation == ">")
    systems = [[Condition(discounted(rng), rng.choice([">", ">="])) for _ in range(size)] for _ in range(300)]
    systems.append([Condition(y - 2 * z, ">="), Condition(2 * z - y, ">=")])
    refuted = list(filter(farkas.refutes, systems))
    assert len(refuted) > 10
    assert not any(solver.solve([*assumptions, *system]) for system in refuted)


def test_polynomial_weights_refute_three_conditions_of_which_any_two_can_hold():
    factors = polyhedra(NAMES, [Condition(x)])
    farkas = Farkas(factors, SignTest(NAMES, factors), inside=True)
    assert farkas.refutes([Condition(y - x * z), Condition(z), Condition(-(1 + x) * y - z)])
    assert not farkas.refutes([Condition(y - x * z), Condition(z), Condition((1 + x) * y - z)])


def test_descent_reaches_a_small_region_and_no_empty_one():
    ball, start = Condition(1 - 100 * (x - 3) ** 2 - 100 * (y - 1) ** 2), [np.array([2.0, 2.0, 0.0])]
    assert reaches([ball], start)
    assert not reaches([ball, Condition(x - 4)], start)


def test_descent_does_not_trust_floats():
    zero_at_start = Condition((2**53 + 3) * x - (2**53 + 1) * y - 2 * z)  # the coefficients round to a sum of 2
    assert not reaches([zero_at_start], [np.ones(3)])


@pytest.mark.parametrize("relation", [">", ">="])
def test_regions_are_exact_and_irredundant(relation):
    rng, solver, assumptions = random.Random(1), Solver(NAMES, Budget()), ordered(relation)
    pool = [Condition(sign * p, r) for p in map(discounted, [rng] * 8) for sign in (1, -1) for r in (">", ">=")]
    systems = [rng.sample(pool, 3) for _ in range(60)]
    regions = Space(RING, NAMES, assumptions, Budget()).regions(systems)
    assert any(regions)
    for system, region in zip(systems, regions, strict=True):
        assert bool(region) == bool(solver.solve([*assumptions, *system]))
        if region:
            kept = set(region.conditions)
            assert not any(solver.solve([*assumptions, *kept, c.negation]) for c in system)
            assert not any(solver.solve([*assumptions, *system, c.negation]) for c in kept)
            assert all(solver.solve([*assumptions, *kept - {c}, c.negation]) for c in kept)


def test_a_region_without_interior_has_a_witness_on_its_boundary():
    space = Space(RING, NAMES, ordered(">"), Budget())
    line = [space.nonnegative(sign * (1 + x) * (101 * x * y - 97 * z)) for sign in (1, -1)]
    witness = space.region(line).witness
    assert 101 * witness["x"] * witness["y"] == 97 * witness["z"]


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


@pytest.mark.parametrize("seed", range(5))
def test_one_parameter_is_decided_without_the_solver(seed, monkeypatch):
    rng, solver, assumptions = random.Random(seed), Solver(["x"], Budget()), [Condition(x), Condition(1 - x, ">=")]
    walls = [sum(rng.randint(-4, 4) * x**power for power in range(4)) for _ in range(5)]
    walls += [2 * x**2 - 1, (2 * x - 1) ** 2, 2 * 10**30 * x**2 - 10**30 - 1]
    pool = [Condition(sign * wall, relation) for wall in walls for sign in (1, -1) for relation in (">", ">=")]
    systems = [rng.sample(pool, 3) for _ in range(40)] + [[c, c.opposite.negation, c.negation] for c in pool[::4]]
    systems += [[c.negation, c.opposite.negation] for c in pool[::4]]
    monkeypatch.delattr(Space, "solver")
    regions = Space(RING, ["x"], assumptions, Budget()).regions(systems)
    for system, region in zip(systems, regions, strict=True):
        assert bool(region) == bool(solver.solve([*assumptions, *system]))
        if region:
            kept = set(region.conditions)
            assert not any(solver.solve([*assumptions, *kept, c.negation]) for c in system)
            assert all(solver.solve([*assumptions, *kept - {c}, c.negation]) for c in kept)
            assert isinstance(region.witness["x"], Algebraic) or all(c.holds(region.witness) for c in system)

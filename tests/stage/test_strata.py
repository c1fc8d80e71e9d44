import random
from fractions import Fraction

import pytest
import sympy

from enumerator.algebra.numbers import real_roots
from enumerator.algebra.polynomials import make_ring, to_sympy
from enumerator.budget import Budget
from enumerator.stage.groebner import groebner
from enumerator.stage.strata import SolutionSet, accumulates, graded_ring, strata

RING = graded_ring("xy")
x, y = RING.gens()


@pytest.mark.parametrize(("ring", "order"), [(graded_ring("xyz"), "grevlex"), (make_ring("xyz"), "lex")])
def test_groebner_bases_match_sympy(ring, order):
    generator, variables = random.Random(0), sympy.symbols("x y z")
    for _ in range(15):
        equations = [
            ring.from_dict({tuple(generator.choices((0, 0, 1, 1, 2), k=3)): generator.randint(1, 3) for _ in range(3)})
            for _ in range(generator.choice((2, 2, 3)))
        ]
        expected = sympy.groebner(list(map(to_sympy, equations)), *variables, order=order, domain="QQ")
        assert {to_sympy(p / p.leading_coefficient()) for p in groebner(equations, Budget())} == set(expected.exprs)


def test_a_lone_point_beside_a_curve_is_found_and_isolated():
    # The cubic y² = x²(x − 1/10000) has a real branch that passes close to its isolated point, the origin.
    curve = SolutionSet(RING, [10000 * y**2 - x**2 * (10000 * x - 1)], [x, 1 - x, y], [])
    found = list(strata(curve, Budget()))
    origin = {"x": Fraction(0), "y": Fraction(0)}
    assert any(stratum.free for stratum in found)
    assert origin in [stratum.witness for stratum in found if not stratum.free]
    assert not accumulates(curve, origin, Budget())
    assert accumulates(curve, {"x": Fraction(1, 10000), "y": Fraction(0)}, Budget())


def test_nearness_is_decided_at_irrational_points():
    arc = SolutionSet(RING, [x**2 + y**2 - 1], [x, y, x - y], [])
    half, third = real_roots([-1, 0, 2])[1], real_roots([-1, 0, 3])[1]
    assert accumulates(arc, {"x": half, "y": half}, Budget())
    assert not accumulates(arc, {"x": half, "y": third}, Budget())

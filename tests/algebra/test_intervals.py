import random
from fractions import Fraction

import pytest
import sympy

from enumerator.algebra.conditions import Condition
from enumerator.algebra.intervals import solve
from enumerator.algebra.numbers import real_roots, simplest_between
from enumerator.algebra.polynomials import make_ring

(x,) = make_ring(["x"]).gens()


@pytest.mark.parametrize("seed", range(30))
def test_the_intervals_hold_exactly_the_solutions(seed):
    rng = random.Random(seed)

    def polynomial():
        return (rng.randint(1, 3) * x - rng.randint(-3, 3)) ** rng.randint(1, 2) * (x**2 - rng.randint(-1, 4))

    conditions = [Condition(x + 2, rng.choice([">", ">="])), Condition(2 - x, rng.choice([">", ">="]))]
    conditions += [Condition(rng.choice([1, 1, -1]) * polynomial(), rng.choice([">", ">="])) for _ in range(3)]
    intervals = solve("x", conditions)
    for value in (Fraction(k, 12) for k in range(-30, 31)):
        found = [
            i
            for i in intervals
            if i.low < value < i.high or (i.includes_low and i.low == value) or (i.includes_high and i.high == value)
        ]
        assert len(found) == all(condition.holds({"x": value}) for condition in conditions)


@pytest.mark.parametrize("seed", range(10))
def test_real_roots_are_those_of_sympy(seed):
    rng = random.Random(seed)
    coefficients = [rng.randint(-9, 9) for _ in range(6)] + [1]
    expected = sorted(set(sympy.Poly(coefficients[::-1], sympy.Symbol("x")).real_roots()), key=float)
    assert list(map(float, real_roots(coefficients))) == pytest.approx(list(map(float, expected)), abs=1e-12)


def test_close_roots_stay_apart():
    low, high = real_roots([10**40 - 2, -2 * 10**40, 10**40])
    assert low < 1 < high
    assert simplest_between(low, high) == 1


def test_solving_stops_reading_once_nothing_is_left():
    (x,) = make_ring(["x"]).gens()
    conditions = iter([Condition(x), Condition(-x), Condition(x - 1)])
    assert solve("x", conditions) == []
    assert list(conditions) == [Condition(x - 1)]

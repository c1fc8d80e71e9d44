"""Irrational roots are compared, enclosed and written exactly."""

import pickle
from fractions import Fraction
from itertools import islice

import sympy
from flint import fmpq, fmpq_poly

from enumerator.algebra.numbers import enclosure, quotient_bounds, real_roots

ROOT_TWO = real_roots([-2, 0, 1])[1]


def test_numbers_closer_than_the_first_precision_are_ordered():
    scale = 10**100
    below, above = (real_roots([-2 * scale + shift, 0, scale])[1] for shift in (1, -1))
    low, high = enclosure(ROOT_TWO, Fraction(1, scale**2))
    assert sorted([above, high, ROOT_TWO, below, low]) == [below, low, ROOT_TWO, high, above]


def test_a_root_is_the_same_number_whatever_polynomial_gave_it():
    other = real_roots([-6, 6, 3, -3])[2]  # 3(x² − 2)(1 − x)
    assert len({ROOT_TWO, other, pickle.loads(pickle.dumps(other))}) == 1
    assert other != real_roots([-2, 0, 1])[0]


def test_an_enclosure_is_as_narrow_as_asked():
    for width in (Fraction(1), Fraction(1, 7), Fraction(1, 10**60)):
        low, high = enclosure(ROOT_TWO, width)
        assert low**2 < 2 < high**2
        assert high - low <= width


def test_the_written_interval_holds_no_other_root():
    first, second = real_roots([10**8 - 2, -2 * 10**8, 10**8])
    assert (ROOT_TWO.low, ROOT_TWO.high) == (Fraction("1.41"), Fraction("1.42"))
    assert first.low < first < first.high < second
    assert first < second.low < second < second.high


def test_each_root_of_a_cubic_is_the_same_in_sympy_and_in_floats():
    for root in real_roots([1, -3, 0, 1]):
        assert float(sympy.N(root.to_sympy(), 30)) == float(root)


def test_the_bounds_on_a_quotient_close_in_on_it():
    x = fmpq_poly([0, 1])
    first, second = islice(quotient_bounds(3 * x**2, x, 4, ROOT_TWO), 2)
    assert first[0] < second[0] < fmpq(3, 2) < second[1] < first[1]

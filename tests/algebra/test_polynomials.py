"""The quick ways to read and factor a polynomial must agree with FLINT's own."""

import random
from math import prod

import pytest
from flint import fmpq

from enumerator.algebra.polynomials import factors, fraction, make_ring, terms

RING = make_ring(["x", "x_1", "e10"])


def polynomial(rng, degree, size):
    monomials = [tuple(rng.randint(0, degree) for _ in range(3)) for _ in range(size)]
    return RING.from_dict({m: fmpq(rng.choice([-1, 1, 2, -12, 7**60]), rng.choice([1, 1, 3])) for m in monomials})


@pytest.mark.parametrize("size", range(5))
def test_the_terms_are_flints(size):
    rng = random.Random(size)
    for _ in range(40):
        sample = polynomial(rng, rng.choice([0, 1, 12]), size)
        assert terms(sample) == [(monomial, fraction(value)) for monomial, value in sample.terms()]


def test_a_coefficient_may_have_more_digits_than_python_reads():
    assert terms(RING.constant(10**5000)) == [((0, 0, 0), 10**5000)]


def test_the_factors_are_flints():
    rng = random.Random(0)
    for _ in range(200):
        sample = prod(polynomial(rng, 1, rng.randint(1, 2)) for _ in range(rng.randint(1, 3)))
        (unit, pairs), (expected_unit, expected_pairs) = factors(sample), sample.factor()
        assert (unit, sorted(map(str, pairs))) == (expected_unit, sorted(map(str, expected_pairs)))

"""Against exact fractions."""

from fractions import Fraction
from operator import add, mul, sub

import numpy as np
import pytest
from flint import arb, fmpq, fmpq_mat

from enumerator.algebra.enclosures import EPSILON, Enclosure, Preconditioned, around, exactly

exact = np.vectorize(Fraction, otypes=[object])


def holds(enclosure, values):
    return bool(((exact(enclosure.low) <= values) & (values <= exact(enclosure.high))).all())


def floats(seed, *shape):
    random = np.random.default_rng(seed)
    return random.normal(size=shape) * 10.0 ** random.integers(-8, 8, shape)


@pytest.mark.parametrize("operation", [add, sub, mul])
def test_an_operation_holds_its_exact_result_at_every_pair_of_ends(operation):
    a, b = (Enclosure(*np.sort(floats(seed, 2, 300), axis=0)) for seed in (0, 1))
    for x in (a.low, a.high):
        for y in (b.low, b.high):
            assert holds(operation(a, b), operation(exact(x), exact(y)))


def test_sums_and_matrix_products_hold_their_exact_results():
    a, b = floats(2, 20, 6, 6), floats(3, 20, 6, 2)
    assert holds(exactly(a).sum(1), exact(a).sum(axis=1))
    assert holds(a @ exactly(b), exact(a) @ exact(b))


def test_a_solution_holds_that_of_every_matrix_in_the_enclosure():
    random = np.random.default_rng(4)
    middle, side = random.normal(size=(4, 4)) + 3 * np.eye(4), random.normal(size=(4, 1))
    found = Preconditioned(around(middle, 0.05)).solve(exactly(side))
    assert found.radius.max() < 0.5
    for signs in random.choice([-0.05, 0.05], (50, 4, 4)):
        matrix, column = (
            fmpq_mat([[fmpq(*x.as_integer_ratio()) for x in row] for row in own]) for own in (middle + signs, side)
        )
        assert holds(found, np.array([[Fraction(str(x))] for x in matrix.solve(column).entries()]))


def test_an_enclosure_that_holds_a_singular_matrix_is_not_regular():
    matrices = around(np.array([[[1.0, 0.9], [0.9, 1.0]]] * 2), np.array([0.01, 0.05])[:, None, None])
    assert Preconditioned(matrices).regular().tolist() == [True, False]


def test_numpys_exp_and_power_are_as_accurate_as_the_proofs_assume():
    values = np.random.default_rng(5).uniform(-150, 1, 500)
    for found, expected in (
        (np.exp(values), [arb(x).exp() for x in values]),
        (values ** np.full(500, 31), [arb(x) ** 31 for x in values]),
    ):
        assert max(float(abs(arb(x) / y - 1).mid()) for x, y in zip(found, expected, strict=True)) < 8 * EPSILON

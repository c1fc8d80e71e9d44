import pytest

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import make_ring
from enumerator.budget import Budget
from enumerator.smt.partition import gap, overlap
from enumerator.smt.space import Space

RING = make_ring("xy")
X, Y = RING.gens()


@pytest.mark.parametrize("wall", [Y - X, Y - X**2], ids=["straight", "curved"])
def test_the_proofs_notice_an_overlap_and_a_gap_too_thin_for_any_sample(wall):
    space = Space(RING, "xy", [Condition(side) for side in (X, 1 - X, Y, 1 - Y)], Budget())

    def cells(shift):
        below = Condition(shift - 10**12 * wall)
        return [[(Condition(wall),)], [(below, Condition(2 * X - 1)), (below, Condition(2 - 3 * X))]]

    assert [(overlap(space, cells(shift)), gap(space, cells(shift))) for shift in (0, 1, -1)] == [
        (False, False),
        (True, False),
        (False, True),
    ]

"""Unions of regions, where samples cannot tell the answer."""

from fractions import Fraction

import enumerator
from enumerator.algebra.conditions import Condition
from enumerator.algebra.intervals import Interval
from enumerator.algebra.polynomials import variable
from enumerator.budget import Budget
from enumerator.smt.unions import Union, united_intervals

SPACE = enumerator.load("pd", at="R=3,P=1,S=0").space(Budget(max_time=1e6), ["delta"])
DELTA, T = (variable(SPACE.ring, name) for name in ("delta", "T"))


def pieces(*systems):
    union = Union(SPACE)
    formulas = [[(frozenset([condition]),) for condition in system] for system in systems]
    union.cover(formulas, lambda place, _: SPACE.region(systems[place]))
    return sorted(sorted(map(str, piece)) for piece in union.pieces)


def test_a_wall_stays_unless_its_own_points_are_covered():
    wall, side = Condition(2 * DELTA - 1), Condition(T - 4)
    assert len(pieces([side, wall], [side, wall.opposite])) == 2
    assert pieces([side, wall], [side, wall.opposite], [side, wall.negation, wall.opposite.negation]) == [["T > 4"]]


def test_overlapping_pieces_merge_into_one_with_a_wall_from_each():
    first = [Condition(5 * DELTA - 1), Condition(3 - 5 * DELTA)]
    second = [Condition(5 * DELTA - 2), Condition(4 - 5 * DELTA)]
    assert pieces(first, second) == [["4 > 5*delta", "5*delta > 1"]]


def test_a_piece_too_thin_for_any_sample_is_found():
    thin = [Condition(10**12 * DELTA - 1), Condition(2 - 10**12 * DELTA)]
    assert len(pieces([Condition(2 * DELTA - 1)], thin)) == 2


def test_intervals_are_joined_only_where_no_point_is_missing():
    one, two, three = map(Fraction, (1, 2, 3))
    apart = [Interval(None, one), Interval(one, two)]
    assert united_intervals(apart[::-1]) == apart
    assert united_intervals([*apart, Interval(one, one, True, True), Interval(one, three)]) == [Interval(None, three)]

"""Selten's Horse, against Lazaric et al. and against values that AUTO-07p confirms."""

from functools import cache

import numpy as np
import pytest
from pytest import approx

import enumerator

EXPECTED = {
    6: [("fold", 3.0465169401), ("hopf", 3.0639215162), ("homoclinic", 3.07235487), ("fold", 3.1736178110)],
    8: [("hopf", 3.0395257587), ("fold", 3.0646911006), ("snic", 3.0646911006), ("fold", 3.2172028702)],
    4.5: [
        ("fold", 3.0367742687),
        ("hopf", 3.0988505244),
        ("homoclinic", 3.10105334),
        ("cycle-fold", 3.10105487),
        ("fold", 3.1393947956),
    ],
    0.6: [],
}


@cache
def diagram(tau):
    return enumerator.bifurcate("horse", vary="p=2.9:5", at={"tau": tau})


@pytest.mark.parametrize("tau", EXPECTED)
def test_every_bifurcation_is_found_at_its_reference_value(tau):
    assert diagram(tau).complete
    assert [(point.kind, point.at["p"]) for point in diagram(tau).points] == [
        (kind, approx(value, abs=1e-7 if kind == "homoclinic" else 1e-8)) for kind, value in EXPECTED[tau]
    ]


def test_the_intervals_are_those_of_table_1():
    found = [
        (sorted(point.stability for point in interval.rest_points), [cycle.stable for cycle in interval.cycles])
        for interval in diagram(6).intervals
    ]
    assert found == [
        (["stable"], []),
        (["saddle", "stable", "stable"], []),
        (["saddle", "saddle", "stable"], [True]),
        (["saddle", "saddle", "stable"], []),
        (["stable"], []),
    ]


def test_a_supercritical_hopf_point_starts_the_family_that_ends_in_the_homoclinic_orbit():
    hopf, (family,) = diagram(6).points[1], diagram(6).families
    assert (hopf.criticality, hopf.frequency) == ("supercritical", approx(0.82638453, abs=1e-8))
    assert family.ends == ("hopf", "homoclinic")
    assert all(family.stable)


def test_two_cycles_coexist_between_the_homoclinic_orbit_and_the_fold_of_cycles():
    assert sorted(cycle.stable for cycle in diagram(4.5).intervals[3].cycles) == [False, True]


def test_unstable_cycles_are_found_when_their_hopf_point_lies_outside_the_range():
    narrow = enumerator.bifurcate("horse", vary="p=3.115:3.116", at="tau=4")
    _, homoclinic, hopf, _ = diagram(4).points
    assert hopf.criticality == "subcritical" and hopf.at["p"] > 3.116
    assert [(point.kind, point.at) for point in narrow.points] == [("homoclinic", approx(homoclinic.at, abs=1e-7))]


@pytest.mark.parametrize(("p", "period"), [(3.065, 7.821697), (3.07, 9.597293)])
def test_the_period_of_the_cycle_scales_with_the_learning_rate(p, period):
    (cycle,) = enumerator.flow("horse", at={"p": p, "tau": 6, "alpha": 0.3}, samples=50).cycles
    assert cycle.period * 0.3 == approx(period, abs=1e-6)


def test_the_original_game_has_one_rest_point_which_attracts_everything():
    result = enumerator.flow("horse", at="p=5,tau=6", samples=100)
    (point,) = result.rest_points
    assert [own[0] for own in point.strategies] == approx([0.000377, 0.108029, 0.216009], abs=1e-6)
    assert point.stable and result.basins == (1,)


@cache
def plane():
    return enumerator.bifurcate("horse", vary=["p=2.9:3.4", "tau=1:10"])


def test_the_plane_has_a_cusp_a_bogdanov_takens_point_and_a_generalized_hopf_point():
    assert plane().complete
    assert {point.kind: tuple(point.at.values()) for point in plane().points} == {
        "cusp": approx((3.1068511345, 2.7402082812), abs=1e-8),
        "bogdanov-takens": approx((3.1240628147, 3.7661649047), abs=1e-8),
        "generalized-hopf": approx((3.1159363738, 4.0068170646), abs=1e-8),
    }
    assert sorted(curve.kind for curve in plane().curves) == ["cycle-fold", "fold", "homoclinic", "hopf"]


@pytest.mark.parametrize(
    ("kind", "start", "end", "crossings"),
    [
        ("homoclinic", "bogdanov-takens", "snic", {4.5: 3.10105334, 6: 3.07235487}),
        ("cycle-fold", "generalized-hopf", "homoclinic", {4.5: 3.10105487}),
    ],
)
def test_a_curve_of_cycles_leaves_its_special_point_and_holds_the_reference_values(kind, start, end, crossings):
    (curve,) = (curve for curve in plane().curves if curve.kind == kind)
    (origin,) = (point for point in plane().points if point.kind == start)
    p, tau = curve.values[curve.values[:, 1].argsort()].T
    assert set(curve.ends) == {start, end} and (p[0], tau[0]) == tuple(origin.at.values())
    assert np.interp([*crossings], tau, p) == approx([*crossings.values()], abs=5e-7)


def test_a_homoclinic_curve_that_crosses_no_line_is_sought_beside_its_bogdanov_takens_point(monkeypatch):
    monkeypatch.setattr("enumerator.dynamics.plane_regimes.THINNEST", 2)
    vary = ["p=3.12:3.13:2", "tau=3.7:3.8:2"]
    assert [curve.kind for curve in enumerator.bifurcate("horse", vary=vary).curves][-1] == "homoclinic"
    monkeypatch.setattr("enumerator.dynamics.cycle_curves.BESIDE", ())
    (loss,) = enumerator.bifurcate("horse", vary=vary).undecided
    assert "homoclinic" in loss.what and loss.at["tau"] == approx(3.7661649047)


def test_each_region_of_the_plane_has_the_attractors_that_flow_finds_there():
    def kinds(rest_points, cycles):
        return sum(point.stable for point in rest_points), sum(cycle.stable for cycle in cycles)

    found = [kinds(region.regime.rest_points, region.regime.cycles) for region in plane().regions]
    assert sorted(found) == [(0, 1), (1, 0), (1, 0), (1, 1), (1, 1), (2, 0), (2, 0)]
    for region, expected in zip(plane().regions, found, strict=True):
        if region.regime.high - region.regime.low > 1e-3:
            result = enumerator.flow("horse", at=region.at, samples=100)
            assert kinds(result.rest_points, result.cycles) == expected

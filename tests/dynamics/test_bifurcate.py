"""Games other than the Horse, against closed forms and direct integration."""

import csv
import io
import json
from collections import Counter
from math import cos, pi

import numpy as np
import pytest
from pytest import approx

import enumerator
from enumerator.continuation.ring_system import solve_ring
from tests.dynamics import direct
from tests.dynamics.direct import sloping_arrays, sloping_game

BATTLE = direct.game_of((2, 2), lambda i, j: [(3, 2), (2, 3)][i] if i == j else (0, 0))
SHAPLEY = direct.arrays_of((3, 3), lambda i, j: (i == j, j == (i + 1) % 3))
DOUBLING = enumerator.from_arrays(
    [[[5, 1], [2, 1]], [["p", 5], [9, 5]]],
    [[[10, 0], [9, 1]], [[7, 4], [7, 8]]],
    [[[8, "5-p"], [5, 0]], [[7, 0], [7, 3]]],
)


def places(diagram):
    return [(point.kind, *point.at.values()) for point in diagram.points]


def multipliers(arrays, tau, cycle):
    def once_round(profile):
        return direct.solve(arrays, tau, profile, cycle.period)

    assert once_round(cycle.orbit[0]) == approx(cycle.orbit[0], abs=1e-5)
    return np.linalg.eigvals(direct.derivative(once_round, arrays[0].shape, cycle.orbit[0]))


def test_the_battle_of_the_sexes_has_a_pitchfork_whose_side_branches_are_followed():
    diagram = enumerator.bifurcate(BATTLE, vary="tau=0:200")
    assert places(diagram) == [("branch", approx(0.8081359848, abs=1e-8))]
    assert [len(interval.attractors) for interval in diagram.intervals] == [1, 2]
    assert [(branch.values[0], branch.values[-1]) for branch in diagram.branches] in (
        [approx((0, 200)), approx((200, 200))],
        [approx((200, 200)), approx((0, 200))],
    )


def test_shapleys_game_has_a_hopf_point_and_cycles_that_scipy_confirms():
    diagram = enumerator.bifurcate(enumerator.from_arrays(*SHAPLEY), vary="tau=1:8")
    assert places(diagram) == [("hopf", approx(6, abs=1e-8))]
    interval = diagram.intervals[1]
    (cycle,) = interval.cycles
    assert (interval.sample, cycle.period) == (7, approx(3.237130, abs=1e-6))
    assert direct.same_values([1, *cycle.multipliers], multipliers(SHAPLEY, 7, cycle), 1e-4)


def test_a_ring_of_four_players_starts_to_cycle_where_its_eigenvalues_say():
    ring = direct.game_of((2,) * 4, lambda a, b, c, d: (a == b, b == c, c == d, d != a))
    assert places(enumerator.bifurcate(ring, vary="tau=0:4")) == [("hopf", approx(2 / cos(pi / 4), abs=1e-8))]


def test_the_multiple_branch_point_of_a_symmetric_game_is_one_point():
    diagram = enumerator.bifurcate(enumerator.from_arrays(np.eye(4, dtype=int)), vary="tau=0:6")
    assert Counter(point.kind for point in diagram.points) == {"fold": 4, "branch": 1}
    assert diagram.points[-1].at["tau"] == approx(4, abs=1e-8)
    assert [len(interval.rest_points) for interval in diagram.intervals] == [1, 9, 15]


def test_branches_that_rounding_stops_beside_a_branch_point_are_not_lost():
    minority = direct.game_of((2,) * 3, lambda *outcome: [-outcome.count(own) for own in outcome])
    diagram = enumerator.bifurcate(minority, vary="tau=0:8")
    assert diagram.complete and places(diagram) == [("branch", approx(2, abs=1e-8))]


def test_a_branch_that_is_not_joined_to_the_first_is_found():
    arrays = direct.random_arrays((5, 5), 2)
    diagram = enumerator.bifurcate(enumerator.from_arrays(*arrays), vary="tau=0:5")
    (fold,) = diagram.points
    assert fold.kind == "fold" and len(diagram.branches) == 2
    assert abs(direct.spectrum(arrays, fold.at["tau"], fold.strategies)).min() < 1e-5


def test_a_family_goes_on_past_a_fold_at_which_its_multiplier_races_across_the_unit_circle(monkeypatch):
    monkeypatch.setattr("enumerator.dynamics.diagram.GENERATIONS", 0)
    monkeypatch.setattr("enumerator.dynamics.diagram.PASSES", 1)
    diagram = enumerator.bifurcate(sloping_game((4, 4), 5), vary="p=-1.01:-0.97", at="tau=6")
    (family,) = diagram.families
    assert family.ends == ("hopf", "homoclinic")
    assert {point.kind for point in diagram.points} == {"hopf", "period-doubling", "cycle-fold", "homoclinic"}
    assert {loss.what for loss in diagram.undecided} == {"the cycles from a period-doubling point"}


def test_a_period_doubling_has_the_multiplier_minus_one_and_starts_a_family(monkeypatch):
    monkeypatch.setattr("enumerator.continuation.attractors.LEGS", (50, 50))
    diagram = enumerator.bifurcate(sloping_game((4, 4), 0), vary="p=-1.66:-1.64:2", at="tau=6")
    (point,), (parent, child) = diagram.points, diagram.families
    assert (point.kind, child.ends[0]) == ("period-doubling", "period-doubling")
    assert child.values[0] == point.at["p"]
    assert child.cycles[0].period == approx(2 * point.period, rel=1e-3)
    base, slope = sloping_arrays((4, 4), 0)
    cycle = parent.cycles[parent.values.index(point.at["p"])]
    assert abs(multipliers(base + point.at["p"] * slope, 6, cycle) + 1).min() < 1e-3


@pytest.mark.parametrize("vary", ["p=-10:10", "p=-12:-1", "p=-8.2:-7.7"])
def test_a_period_doubling_is_listed_once_with_the_shorter_period_whichever_family_meets_it(vary):
    diagram = enumerator.bifurcate(DOUBLING, vary=vary, at="tau=10")
    near = [(point.kind, point.at["p"], point.period) for point in diagram.points if point.at["p"] < -7.5]
    assert diagram.complete
    assert near == [("period-doubling", approx(-7.966081, abs=1e-6), approx(2.376726, abs=1e-5))]


def test_a_curve_of_period_doublings_bounds_a_region_and_ends_where_one_parameter_finds_them():
    plane = enumerator.bifurcate(DOUBLING, vary=["p=-8.5:-6.6:2", "tau=6:10:2"])
    (curve,) = plane.curves
    assert (curve.kind, sorted(curve.values[[0, -1], 0])) == ("period-doubling", approx([-7.966081, -6.967272]))
    assert [len(region.regime.cycles) for region in plane.regions] == [1, 2]
    shown = json.loads(enumerator.show(plane, "json"))
    rows = list(csv.DictReader(io.StringIO(enumerator.show(plane, "csv"))))
    assert [region["at"]["tau"] for region in shown["regions"]] == [
        float(row["tau"]) for row in rows if row["kind"] == "rest-point"
    ]


def test_a_game_in_which_nothing_matters_has_no_bifurcation():
    diagram = enumerator.bifurcate(enumerator.from_arrays([[7, 7], [7, 7]]), vary="tau=0:10")
    (interval,) = diagram.intervals
    assert [point.strategies for point in interval.attractors] == [((0.5, 0.5), (0.5, 0.5))]


def test_breaking_the_symmetry_of_a_pitchfork_unfolds_it_into_a_cusp(run_json, tmp_path):
    (tmp_path / "battle.toml").write_text('payoffs = [[["a", 2], [0, 0]], [[0, 0], [2, 3]]]')
    result = run_json("bifurcate", tmp_path / "battle.toml", "--vary", "a=2:4:2", "--vary", "tau=0:3:2")
    assert [(p["kind"], p["at"]) for p in result["points"]] == [("cusp", approx({"a": 3, "tau": 0.8081359848}))]


def test_a_lost_branch_is_reported_with_the_reason(run, monkeypatch):
    monkeypatch.setattr("enumerator.continuation.arclength.STEPS", 3)
    result = run("bifurcate", "horse", "--vary", "p=4:5:2", "--at", "tau=6")
    assert result.status == 3 and "a branch of rest points" in result.out and "did not end within" in result.out


def test_an_attractor_that_is_not_identified_leaves_the_result_incomplete(monkeypatch):
    monkeypatch.setattr("enumerator.continuation.attractors.LEGS", (0.01,))
    for result in (
        enumerator.bifurcate(BATTLE, vary="tau=2:3:2"),
        enumerator.flow(BATTLE, at="tau=2", samples=10),
    ):
        assert {loss.what for loss in result.undecided} == {"an attractor"}


def test_a_cycle_that_turns_up_too_late_to_be_followed_is_reported(monkeypatch):
    monkeypatch.setattr("enumerator.dynamics.diagram.PASSES", 1)
    diagram = enumerator.bifurcate("horse", vary="p=3.069:3.07:2", at="tau=6")
    assert {loss.what for loss in diagram.undecided} == {"the family of a cycle"}


def test_running_out_of_time_leaves_the_result_incomplete(run, tmp_path):
    options = "--vary", "p=3:5", "--at", "tau=6", "--max-time", 1e-9, "--figure", tmp_path / "a.png"
    result = run("bifurcate", "horse", *options)
    assert result.status == 3 and "--max-time" in result.out


def test_json_csv_and_the_figure_show_the_same_diagram(run, run_json, tmp_path):
    command = "bifurcate", "sh", "--vary", "T=2.1:3.9", "--at", "R=4,P=2,S=0,tau=5"
    result = run_json(*command, "--figure", tmp_path / "a.svg")
    rows = list(csv.DictReader(io.StringIO(run(*command, "--format", "csv").out)))
    (fold,) = result["points"]
    assert (rows[0]["kind"], float(rows[0]["T"])) == ("fold", fold["at"]["T"])
    assert len(rows) - 1 == sum(len(interval["rest_points"]) for interval in result["intervals"]) == 4
    assert "<!-- fold -->" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize("count", [2, 37, 64])
def test_cyclic_reduction_solves_the_ring_system(count):
    n, random = 8, np.random.default_rng(count)
    blocks, weights, corner = (random.normal(size=size) for size in [(count, n, 2 * n + 3), (count, 2, n), (2, 3)])
    x, s = solve_ring(blocks, weights, corner)
    unknowns = np.concatenate([np.roll(x, 1, axis=0), x, np.broadcast_to(s, (count, 2, 1))], axis=1)
    assert blocks[..., :-1] @ unknowns == approx(blocks[..., -1:], abs=1e-8)
    assert (weights @ x).sum(axis=0) + corner[:, :2] @ s == approx(corner[:, 2:], abs=1e-8)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["horse", "--at", "tau=6"], "one parameter or two"),
        (["horse", "--vary", "p=5:3", "--at", "tau=6"], "is empty"),
        (["horse", "--vary", "p=3:5"], "needs a number for tau"),
        (["horse", "--vary", "tau=1:5"], "needs a number for p"),
        (["horse", "--vary", "tau=-1:5", "--at", "p=3"], "tau must be 0 or more"),
        (["horse", "--vary", "p=3:5", "--at", "p=3,tau=6"], "cannot vary it"),
        (["horse", "--vary", "alpha=1:2", "--at", "p=3,tau=6"], "Vary tau or a payoff parameter"),
        (["horse", "--vary", "q=3:5", "--at", "tau=6"], "Unknown parameter"),
        (["pd", "--vary", "T=1:5", "--at", "R=3,P=1,S=0,tau=1"], "T > R"),
        (["bertrand", "--actions", 30, "--vary", "tau=0:1"], "the limits"),
    ],
)
def test_bad_input_is_refused_with_its_cause(refusal, options, message):
    assert message in refusal("bifurcate", *options)

import csv
import io

import numpy as np
import pytest
from pytest import approx

import enumerator
from enumerator.render.figures.portrait import portrait_figure
from tests.dynamics import direct

STAG_HUNT = "R=4,T=3,P=2,S=0"


@pytest.mark.parametrize(("shape", "seed"), [((2, 2, 2, 2), 0), ((5, 5), 2), ((3, 2, 4), 2)])
def test_rest_points_and_eigenvalues_agree_with_the_equation_in_probabilities(shape, seed):
    arrays = direct.random_arrays(shape, seed)
    result = enumerator.flow(enumerator.from_arrays(*arrays), at="tau=3,alpha=2", samples=0)
    assert result.complete and len(result.rest_points) > 1
    for point in result.rest_points:
        assert abs(direct.velocity(arrays, 3, np.concatenate(point.strategies))).max() < 1e-10
        assert direct.same_values(point.eigenvalues, 2 * direct.spectrum(arrays, 3, point.strategies), 1e-4)


@pytest.mark.parametrize(("at", "tau"), [("tau=1,alpha=0.5", 1), ("alpha=0.5", None)])
def test_a_trajectory_agrees_with_scipy(at, tau):
    arrays, start = direct.random_arrays((3, 2), 4), [[0.2, 0.3, 0.5], [0.9, 0.1]]
    game = enumerator.from_arrays(*arrays)
    (trajectory,) = enumerator.flow(game, at=at, replicator=not tau, starts=[start], time=3, samples=0).trajectories
    assert trajectory.times[-1] == approx(3)
    for time in (1.234, 3):
        assert trajectory.at(time) == approx(direct.solve(arrays, tau, np.concatenate(start), time / 2), abs=1e-6)


def test_every_support_of_a_coordination_game_has_a_rest_point_when_tau_is_large():
    result = enumerator.flow(enumerator.from_arrays(np.eye(6, dtype=int)), at="tau=200", samples=600)
    assert len(result.rest_points) == 2**6 - 1
    assert [share for share in result.basins if share] == approx([1 / 6] * 6, abs=0.05)


def test_the_replicator_has_the_four_corners_and_the_mixed_equilibrium_of_a_stag_hunt():
    result = enumerator.flow("sh", at=STAG_HUNT, replicator=True, samples=0)
    found = {(round(3 * p.strategies[0][0]), round(3 * p.strategies[1][0])): p.stability for p in result.rest_points}
    assert found == {(0, 0): "stable", (3, 3): "stable", (0, 3): "unstable", (3, 0): "unstable", (1, 1): "saddle"}


def test_the_replicators_eigenvalues_hold_on_the_faces():
    arrays = direct.random_arrays((3, 2, 2), 3)
    result = enumerator.flow(enumerator.from_arrays(*arrays), replicator=True, samples=0)
    assert len(result.rest_points) > 12
    for point in result.rest_points:
        assert direct.same_values(point.eigenvalues, direct.spectrum(arrays, None, point.strategies), 1e-4)


def test_a_basin_is_the_area_under_the_saddles_stable_manifold():
    # x' = x(1 − x)(3y − 1) conserves h(x) − h(y), where h(x) = −ln(27x(1 − x)²/4).
    x = (np.arange(1000) + 0.5) / 1000
    height = np.sign(3 * x - 1) * -np.log(27 * x * (1 - x) ** 2 / 4)
    result = enumerator.flow("sh", at=STAG_HUNT, replicator=True, samples=4000)
    assert max(result.basins) == approx((np.add.outer(height, height) > 0).mean(), abs=0.02)
    assert result.unsettled == 0


def test_the_horses_replicator_settles_on_its_two_continua_of_equilibria():
    result = enumerator.flow("horse", at="p=3.25", replicator=True, samples=200)
    reached = [point for point, share in zip(result.rest_points, result.basins, strict=True) if share]
    assert [(point.stability, point.strategies[0][0]) for point in reached] == [("continuum", 0), ("continuum", 1)]


@pytest.mark.filterwarnings("error")
def test_a_large_tau_does_not_overflow(run_json):
    result = run_json("flow", "horse", "--at", "p=3.25,τ=200", "--trajectories", 2, "--samples", 50)
    assert [point["stable"] for point in result["rest_points"]] == [True, False, False]
    # The last is near the mixed equilibrium, which the paper overlooks.
    assert [own[0] for own in result["rest_points"][-1]["strategies"]] == approx([4 / 25, 2 / 7, 4 / 5], abs=0.01)


@pytest.mark.parametrize("at", ["R=104,T=103,P=102,S=100,tau=5", "R=4e19,T=3e19,P=2e19,S=0,tau=5e-19"])
def test_shifting_payoffs_or_scaling_them_against_tau_changes_nothing(at):
    assert enumerator.flow("sh", at=at).rest_points == enumerator.flow("sh", at=f"{STAG_HUNT},tau=5").rest_points


@pytest.mark.parametrize(
    "start", ["0.25,0.5", "1/4,3/4; 1/2,1/2", "0.25; 0.5", [0.25, 0.5], np.array([[1, 3], [2, 2]]) / 4]
)
def test_a_start_can_be_written_in_several_ways(start):
    (trajectory,) = enumerator.flow("sh", at=f"{STAG_HUNT},tau=1", starts=[start], samples=0).trajectories
    assert trajectory.at(0) == approx([0.25, 0.75, 0.5, 0.5])


def test_a_trajectory_that_is_cut_short_of_the_time_asked_for_is_reported(run, monkeypatch):
    monkeypatch.setattr("enumerator.dynamics.flow.STEPS", 5)
    command = "flow", "horse", "--at", "p=5,tau=6", "--trajectories", 1, "--samples", 0
    assert run(*command).status == 0
    result = run(*command, "--time", 60)
    assert result.status == 3 and "the end of trajectory 1" in result.out


def test_many_long_trajectories_share_a_bounded_number_of_steps(monkeypatch):
    monkeypatch.setattr("enumerator.dynamics.flow.KEPT", 6 * 5_000)
    result = enumerator.flow("horse", at="p=3.07,tau=6", trajectories=100, time=1e6, samples=0)
    assert 5_000 <= sum(len(trajectory.times) for trajectory in result.trajectories) <= 5_100
    assert len(result.undecided) == 100


def test_trajectories_stop_when_time_runs_out():
    result = enumerator.flow("horse", at="p=5,tau=6", trajectories=1, samples=0, max_time=1e-9)
    assert len(result.trajectories[0].times) <= 2
    assert "time ran out" in [loss.reason for loss in result.undecided]


def test_csv_has_a_full_row_for_each_rest_point_cycle_and_step(run):
    text = run("flow", "horse", "--at", "p=3.07,tau=6", "--trajectories", 1, "--samples", 20, "--format", "csv").out
    header, *rows = csv.reader(io.StringIO(text))
    assert {len(row) for row in rows} == {len(header)}
    assert {row[0] for row in rows} == {"rest-point", "cycle-low", "cycle-high", "trajectory"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("plot", "labels"), [("3:r", 1), ("1,3", 2), ("", 3)])
def test_a_portrait_has_an_axis_for_each_probability(tmp_path, plot, labels):
    enumerator.flow("horse", at="p=5,tau=6", samples=0, trajectories=1, figure=tmp_path / "a.svg", plot=plot)
    assert (tmp_path / "a.svg").read_text().count("), player") == labels


def test_players_with_three_actions_are_drawn_on_their_simplices():
    game = enumerator.from_arrays(*direct.random_arrays((3, 3), 1))
    result = enumerator.flow(game, at="tau=1", starts=["0.2,0.3; 0.9,0.05"], samples=0)
    panels = portrait_figure([result]).axes
    starts = [line.get_xydata()[0] for axes in panels for line in axes.lines if line.get_label() == "start"]
    assert np.array(starts) == approx(np.array([(0.55, 0.5 * 0.75**0.5), (0.075, 0.05 * 0.75**0.5)]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--at", "p=3"], "needs a number for tau"),
        (["--at", "tau=6"], "needs a number for p"),
        (["--at", "p=3,tau=-1"], "tau must be 0 or more"),
        (["--at", "p=3,tau=1e9"], "the limit is"),
        (["--at", "p=3,tau=1,alpha=0"], "must be positive"),
        (["--at", "p=3,tau=1", "--replicator"], "has no tau"),
        (["--at", "p=3,tau=1", "--start", "0.5,0.5"], "does not fit"),
        (["--at", "p=3,tau=1", "--start", "0.5,0.6;0.5;0.5"], "sum to 11/10"),
        (["--at", "p=3,tau=1", "--start", "0,0.5,0.5"], "must be above 0"),
        (["--at", "p=3,tau=1", "--time", "nan"], "--time must be positive"),
        (["--at", "p=3,tau=1", "--samples", "1000000"], "from 0 to 100,000"),
        (["--at", "p=3,tau=1", "--figure", "a.png", "--plot", "4:l"], "Unknown probability"),
        (["--at", "p=3,tau=1", "--figure", "a.gif"], "figure format"),
    ],
)
def test_bad_input_is_refused_with_its_cause(refusal, options, message):
    assert message in refusal("flow", "horse", *options)

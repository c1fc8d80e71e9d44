"""Learners with settings of their own, and chaos."""

import json

import numpy as np
import pytest
from pytest import approx

import enumerator
from tests.dynamics import direct

COORDINATION = enumerator.from_arrays([["3/2", 0], [0, 1]], [[1, 0], [0, 2]])


def rock_paper_scissors(first_tie, second_tie):
    wins = [[None, -1, 1], [1, None, -1], [-1, 1, None]]
    return enumerator.from_arrays(
        [[first_tie if win is None else win for win in row] for row in wins],
        [[second_tie if win is None else -win for win in row] for row in wins],
    )


def test_unequal_learners_follow_the_equation_in_probabilities():
    arrays, start = direct.random_arrays((3, 2), 4), [[0.2, 0.3, 0.5], [0.9, 0.1]]
    at = "tau1=2,temperature2=2,alpha1=0.3,alpha2=1.5"
    result = enumerator.flow(enumerator.from_arrays(*arrays), at=at, starts=[start], time=3, samples=0)
    taus, alphas = (2, 0.5), (0.3, 1.5)
    assert result.trajectories[0].at(3) == approx(
        direct.solve(arrays, taus, np.concatenate(start), 3, alphas), abs=1e-6
    )
    for point in result.rest_points:
        assert direct.same_values(point.eigenvalues, direct.spectrum(arrays, taus, point.strategies, alphas), 1e-4)


def test_unequal_rates_scale_the_replicators_eigenvalues():
    arrays = direct.random_arrays((3, 2), 4)
    result = enumerator.flow(enumerator.from_arrays(*arrays), at="alpha2=3", replicator=True, samples=0)
    for point in result.rest_points:
        assert direct.same_values(point.eigenvalues, direct.spectrum(arrays, None, point.strategies, (1, 3)), 1e-4)


def test_one_players_rate_can_change_stability_though_it_moves_no_rest_point():
    arrays = direct.arrays_of((2,) * 3, lambda a, b, c: (a == b, b == c, c != a))
    diagram = enumerator.bifurcate(enumerator.from_arrays(*arrays), vary="alpha1=1/100:1", at="tau=5", log="alpha1")
    (hopf,) = diagram.points
    rate = hopf.at["alpha1"]
    # The Routh–Hurwitz boundary of (s + α)(s + 1)² + α(τ/2)³.
    assert (hopf.kind, (2 + rate) * (1 + 2 * rate)) == ("hopf", approx(rate * (1 + 2.5**3)))
    assert hopf.frequency == approx((1 + 2 * rate) ** 0.5)


def test_temperature_is_one_over_tau():
    by_tau, by_temperature = (
        enumerator.bifurcate(COORDINATION, vary=vary) for vary in ("tau=1/2:20", "temperature=1/20:2")
    )
    assert by_temperature.proved
    assert [1 / point.at["temperature"] for point in by_temperature.points] == approx([by_tau.points[0].at["tau"]])


@pytest.mark.parametrize(
    ("name", "ends", "power", "log"), [("tau", "0.1:6", 1, ""), ("temperature", "0.01:100", -1, "temperature")]
)
def test_one_tau_for_each_player_gives_the_cusp_of_a_coordination_game(name, ends, power, log, tmp_path):
    plane = enumerator.bifurcate(
        COORDINATION,
        vary=[f"{name}1={ends}", f"{name}2={ends}"],
        log=[f"{log}1,{log}2"] if log else [],
        figure=tmp_path / "a.svg",
    )
    (cusp,) = plane.points
    assert (cusp.kind, [value**power for value in cusp.at.values()]) == ("cusp", approx([2.71323974, 0.81014201]))
    assert plane.complete and not plane.proved


def test_sato_and_crutchfields_learners_are_chaotic():
    at = "alpha1=0.019,alpha2=0.01,tau1=1/0.019,tau2=100"
    result = enumerator.flow(rock_paper_scissors("0.5", "-0.3"), at=at, samples=16)
    shown = json.loads(enumerator.show(result, "json"))
    assert result.complete and shown["chaotic"] and "and chaos" in enumerator.show(result)
    assert abs(shown["lyapunov"] - 0.052) < shown["lyapunov_error"] < 0.01


def test_orbits_that_circle_for_ever_are_unsettled_and_have_the_exponent_zero_and_are_not_chaos():
    pennies = direct.game_of((2, 2), lambda i, j: (i == j, i != j))
    result = enumerator.flow(pennies, replicator=True, samples=8)
    assert result.unsettled == 1 and not result.growth.chaotic
    assert abs(result.lyapunov) < result.growth.error < 0.02


def test_there_is_no_exponent_when_every_start_settles(run_json):
    assert run_json("flow", "horse", "--at", "p=5,tau=6", "--samples", 10)["lyapunov"] is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["flow", "--at", "tau1=1,tau2=1"], "needs a number for tau3"),
        (["flow", "--at", "tau=1,tau4=1"], "the game has 3 players"),
        (["flow", "--at", "tau=1,temperature=1"], "Keep one"),
        (["flow", "--at", "tau=1,tau1=1,tau2=1,tau3=1"], "every player has their own"),
        (["flow", "--at", "temperature=0"], "must be positive"),
        (["flow", "--at", "tau=1,alpha2=1e-5"], "which is the limit"),
        (["flow", "--at", "tau=1", "--unequal"], "a setting for one player"),
        (["flow", "--at", "temperature1=1", "--replicator"], "has no temperature1"),
        (["bifurcate", "--vary", "tau=0:1", "--log", "tau"], "must start above 0"),
        (["bifurcate", "--vary", "tau=1:2", "--log", "p"], "Unknown parameter"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(refusal, options, message):
    assert message in refusal(options[0], "horse", "--at", "p=3", *options[1:])

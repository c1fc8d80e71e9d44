"""The standard outputs, against plain loops over each run's strategies."""

import pickle
from statistics import fmean

import numpy as np
import pytest

import enumerator
from enumerator import learn
from enumerator.learning.curves import window_ends
from enumerator.learning.settings import make_learners
from enumerator.render.figures.learning import learning_figure
from enumerator.repeated.values.q_values import q_values
from tests.brute_force import digits

PRICES, DELTA = 4, 0.95


@pytest.fixture(scope="module")
def result():
    return learn("calvano", actions=PRICES, algorithm="online", decay=1e-4, stable=5000, runs=30, deviate=True)


class Pair:
    """One run's final strategies. A state is the last pair of prices, player 1's first."""

    def __init__(self, game, run):
        self.payoffs = np.array(game.numeric_payoffs(""), dtype=float).reshape(PRICES, PRICES, 2)
        self.first, self.second = (np.array(list(own), dtype=int).reshape(PRICES, PRICES) for own in run.strategies)
        self.cycle = [divmod(outcome, PRICES) for outcome in run.cycle]

    def after(self, state):
        return self.first[state], self.second[state[::-1]]

    def path(self, outcome, length):
        return [outcome, *self.path(self.after(outcome), length - 1)] if length else []

    def value(self, outcome, player):
        return sum(DELTA**time * self.payoffs[later][player] for time, later in enumerate(self.path(outcome, 500)))

    def loss(self, state, player):
        played = self.after(state)
        best = max(self.value((played[0], own) if player else (own, played[1]), player) for own in range(PRICES))
        return (best - self.value(played, player)) / abs(best)


def test_the_q_loss_is_that_of_summed_payoffs(result):
    for run in result.details[:4]:
        pair = Pair(result.plan.repeated.game, run)
        on_path = fmean(pair.loss(state, player) for state in pair.cycle for player in (0, 1))
        overall = fmean(pair.loss(state, player) for state in np.ndindex(PRICES, PRICES) for player in (0, 1))
        assert run.q_loss == pytest.approx((on_path, overall), abs=1e-8)
    assert all((run.q_loss.on_path == 0) == run.one_shot_on_path for run in result.details)


def test_runs_are_classed_by_the_length_of_their_cycle(result):
    def length(run):
        own, other = divmod(run.cycle[0], PRICES)
        return {1: "1, symmetric" if own == other else "1, asymmetric", 2: "2"}.get(len(run.cycle), "3 or more")

    assert len(result.cycle_lengths) > 2
    for group in result.cycle_lengths:
        gains = [float(run.profit_gain) for run in result.details if group.length in (length(run), "all")]
        assert (group.share.runs, group.profit_gain.mean) == (len(gains), pytest.approx(fmean(gains)))


def test_the_impulse_response_is_the_mean_of_each_runs_paths_in_prices(result):
    game, paths, losing = result.plan.repeated.game, [], []
    prices = np.array(game.actions[0], dtype=float)
    for run in result.details:
        pair, own, loses = Pair(game, run), [], []
        for state in pair.cycle:
            intended, rival = pair.after(state)
            deviation = max(set(range(PRICES)) - {intended}, key=lambda action: pair.payoffs[action, rival, 0]), rival
            own.append(prices[np.array([state, *pair.path(deviation, 15)])])
            loses.append(pair.value(deviation, 0) < pair.value((intended, rival), 0))
        paths.append(np.mean(own, axis=0))
        losing.append(fmean(loses))
    impulse = result.impulse
    np.testing.assert_allclose(
        [[level.mean for level in own] for own in impulse.levels], np.mean(paths, 0).T, atol=1e-4
    )
    assert impulse.unprofitable.mean == pytest.approx(fmean(losing))
    assert (impulse.nash, impulse.monopoly) == (pytest.approx([1.472927] * 2), pytest.approx([1.924981] * 2))


def test_a_deviation_under_random_demand_is_followed_in_outputs():
    impulse = learn("cournot", actions=3, steps=5000, runs=5, deviator=2, deviate_to="87.5").impulse
    assert impulse.runs
    assert (impulse.unit, impulse.levels[1][1].mean, impulse.nash) == ("output", pytest.approx(87.5), [100, 100])


def test_the_curve_averages_to_what_was_earned_while_learning():
    result = learn("klein", steps=5000, runs=5)
    assert [window.step for window in result.curve] == list(range(100, 5001, 100))
    assert result.curve[-1].epsilon == pytest.approx([1e-6] * 2)
    assert fmean(window.profit_gain.mean for window in result.curve) == pytest.approx(result.learning.profit_gain.mean)


def test_a_curve_has_few_windows_however_long_the_run():
    assert len(list(window_ends(make_learners("online", [{"steps": 10**13}])))) < 1000


def test_the_json_and_the_figure_hold_the_standard_outputs(result, run_json):
    found = run_json("learn", "klein", "--steps", "2000", "--runs", "2", "--deviate")
    assert (found["algorithm"], len(found["curve"]), len(found["impulse"]["levels"][0])) == ("online", 50, 16)
    assert all(run["profit_gain"] == pytest.approx(4 * sum(run["payoffs"])) for run in found["details"])
    *_, curve, impulse = learning_figure(pickle.loads(pickle.dumps(result))).axes
    assert curve.lines[0].get_ydata()[0] == result.curve[0].profit_gain.mean
    assert list(impulse.lines[1].get_ydata()) == [level.mean for level in result.impulse.levels[1]]
    assert {text.get_text() for text in impulse.texts} == {"Nash", "Monopoly"}
    assert "Runs by cycle length" in enumerator.show(result)


def test_kleins_experiment_gives_his_profit_and_nash_runs_that_are_not_perfect():
    result = learn("klein", runs=60)
    low, high = result.final.profit_gain.interval
    assert low < 0.108 / 0.125 < high
    assert result.verdicts["nash_on_path"].interval[0] < 2 / 3 < result.verdicts["nash_on_path"].interval[1]
    assert all(run.q_loss.overall > 0 for run in result.details)


@pytest.mark.parametrize(
    ("game", "model"),
    [
        ("klein", {"actions": 4}),
        ("ecological", {"at": "f=1.2,c=5,q=0.2,r=0.1,m=-5,delta=0.9"}),
        ("donation", {"at": "b=3,c=1,delta=0.9", "error": 0.05, "epsilon": 0.1, "learner": "sarsa"}),
    ],
    ids=str,
)
def test_the_q_loss_in_other_models_is_that_of_the_exact_values(game, model):
    result = learn(game, algorithm="online", steps=40, runs=6, **model)
    repeated = result.plan.repeated
    for run in result.details:
        play, losses = repeated.play(digits(run.strategies)), []
        for player, state in np.ndindex(2, repeated.states):
            if len(row := q_values(repeated, play, player).numbers(state)) > 1:
                losses.append(float((max(row) - row[repeated.action(state, play[state], player)]) / abs(max(row))))
        assert run.q_loss.overall == pytest.approx(fmean(losses))
    assert any(run.q_loss.overall for run in result.details)

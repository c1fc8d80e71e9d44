import random
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import enumerator
from enumerator import learn
from enumerator.learning.estimates import mean, share
from tests.brute_force import BruteForce, digits, two_by_two
from tests.random_games import random_payoffs, write_game

POINT = "T=1,R=0.9,P=0.1,S=0,delta=0.65"
ALL_D, GRIM, WSLS = (("0000",) * 2, ("0001",) * 2, ("1001",) * 2)


def consistent(hits, total, chance):
    return stats.binomtest(hits, total, float(chance)).pvalue > 0.001


@pytest.mark.parametrize(
    ("batch", "runs", "published"), [(10**3, 512, 0.70), (10**4, 512, 0.90), (10**5, 256, 0.99), (10**6, 40, 1)]
)
def test_one_batch_gives_the_best_response_as_often_as_an_independent_implementation(batch, runs, published):
    result = learn("pd", at=POINT, batch=batch, batches=1, init="zero", runs=runs)
    hits, theirs = sum(run.responded[0] for run in result.details), round(256 * published)
    assert stats.fisher_exact([[hits, runs - hits], [theirs, 256 - theirs]]).pvalue > 0.01


def test_agreement_is_measured_against_the_exact_response_at_the_runs_own_epsilon_and_learner():
    result = learn("pd", at="T=4,R=3,P=1,S=0,delta=0.5", epsilon=0.4, learner="sarsa", batch=300, batches=1, runs=40)
    exact = BruteForce(two_by_two(4, 3, 1, 0), "1/2", epsilon="2/5", learner="sarsa")
    for run in result.details:
        responses = [exact.best_response(digits(run.initial), player) for player in (0, 1)]
        assert run.responded == tuple(a == b for a, b in zip(responses, digits(run.strategies), strict=True))
    assert 0 < result.agreement.runs < 40


def test_the_basins_beside_the_runs_are_the_published_ones():
    result = learn("pd", at=POINT, batch=10**6, batches=1, runs=1)
    assert (result.basins.epsilon, result.greedy_basins.epsilon) == (Fraction(1, 10), 0)
    for basins in (result.basins, result.greedy_basins):
        assert {s: 256 * basin for s, basin in basins.absorbing.items()} == {ALL_D: 169, GRIM: 1, WSLS: 4}
        assert basins.cycling == Fraction(82, 256)


@pytest.mark.parametrize("learner", ["q", "sarsa"])
def test_large_batches_match_the_basins_at_their_own_epsilon_and_not_those_at_zero(learner):
    result = learn(
        "pd", at="T=1,R=0.75,P=0.25,S=0,delta=0.55", epsilon=0.7, learner=learner, batch=20_000, batches=5, runs=300
    )
    hits = sum(run.strategies == ALL_D for run in result.details)
    assert consistent(hits, 300, result.basins.basin(ALL_D))
    assert not consistent(hits, 300, result.greedy_basins.basin(ALL_D))


def test_a_fixed_epsilon_stays_exact():
    result = learn("pd", at=f"{POINT},epsilon=1/3", batch=10, runs=1)
    assert result.basins.epsilon == result.plan.repeated.game.fixed["epsilon"] == Fraction(1, 3)


def test_runs_on_a_limit_cycle_are_counted_as_unsettled():
    result = learn("pd", at=POINT, epsilon=0.3, batch=100_000, batches=3, runs=5, start_from=["all-d", "wsls"])
    assert result.unsettled.runs == 5
    assert [(o.strategies, o.settled_runs, o.absorbing) for o in result.outcomes] == [(("1001", "0000"), 0, False)]


def test_calvanos_experiment_gives_high_profits_without_equilibrium():
    result = learn("calvano", algorithm="online", runs=12)
    settings = result.plan.settings
    assert (settings.alpha, settings.decay, settings.stable, settings.init) == (0.15, 4e-6, 100_000, "uniform")
    assert result.plan.discounts == [Fraction(19, 20)] * 2
    assert result.unsettled.runs == result.verdicts["absorbing"].runs == result.verdicts["nash_on_path"].runs == 0
    assert consistent(result.verdicts["one_shot_on_path"].runs, 12, 33 / 60)
    assert 0.7 < result.final.profit_gain.mean < 0.95


@pytest.mark.parametrize("algorithm", ["batch", "online", "boltzmann"])
@pytest.mark.parametrize(("rewards", "best"), [((0, 2), "1"), ((2, 0), "0")])
def test_learners_follow_the_games_payoffs(tmp_path, algorithm, rewards, best):
    payoffs = {(a, b): (rewards[a], rewards[b]) for a in (0, 1) for b in (0, 1)}
    game, tau = write_game(tmp_path / "game.toml", payoffs), 1 if algorithm == "boltzmann" else None
    result = learn(game, at="delta=0.5", algorithm=algorithm, memory=1, tau=tau, runs=2)
    assert [(o.strategies, o.runs, o.absorbing) for o in result.outcomes] == [((best * 4,) * 2, 2, True)]
    assert [payoff.mean for payoff in result.final.payoffs] == [2, 2]


@pytest.mark.parametrize(
    ("shape", "memory", "at"),
    [((3, 2), 2, "delta=0.6"), ((2, 2, 2), 1, "delta=0.8"), ((2, 2), 1, "delta=0.9,epsilon=0.2")],
)
def test_check_reads_the_saved_tables_and_gives_the_same_verdicts(tmp_path, shape, memory, at):
    game = write_game(tmp_path / "game.toml", random_payoffs(random.Random(5), shape))
    options = {"at": at, "memory": memory}
    result = learn(game, algorithm="online", stable=300, steps=3000, runs=4, save_q=tmp_path / "q", **options)
    for run in result.details:
        files = [tmp_path / "q" / f"run-{run.number}-player-{player + 1}.npy" for player in range(len(shape))]
        checked = enumerator.check(game, *files, start=result.plan.repeated.state_labels()[run.state], **options)
        assert checked.strategies == run.strategies
        assert [v.holds for v in checked.verdicts] == [run.absorbing, run.nash_on_path, run.one_shot_on_path]


def test_adjusted_boltzmann_learners_follow_the_flow_and_plain_ones_do_not():
    def largest_gap(update):
        result = learn("horse", at="p=5,tau=2", algorithm="boltzmann", update=update, alpha=2e-5, steps=200_000, runs=1)
        trace = result.details[0].trace
        (path,) = enumerator.flow(
            "horse", at="p=5,tau=2", starts=[trace[0].reshape(3, 2).tolist()], time=4
        ).trajectories
        return abs(path.at(np.linspace(0, 4, len(trace))) - trace).max()

    assert largest_gap("adjusted") < 0.02 < 0.08 < largest_gap("plain")


def test_boltzmann_learners_reach_the_horses_rest_point():
    result = learn("horse", at="p=5,tau=6", algorithm="boltzmann", runs=6)
    ends = np.mean([run.trace[-1, ::2] for run in result.details], axis=0)
    np.testing.assert_allclose(ends, (0.000377, 0.108029, 0.216009), atol=0.02)
    assert result.unsettled.runs == 0


def test_boltzmann_learners_on_shapleys_cycle_do_not_settle():
    game = enumerator.from_arrays(np.eye(3, dtype=int), np.roll(np.eye(3, dtype=int), -1, axis=0))
    assert learn(game, algorithm="boltzmann", tau=12, runs=3).unsettled.runs == 3


def test_a_grid_point_is_the_run_at_that_point():
    grid = learn("pd", at="T=1,R=0.9,P=0.1,S=0", vary=["delta=0.25:0.65:2", "batch=100:300:2"], runs=10)
    single = learn("pd", at=POINT, batch=100, runs=10)
    assert grid.points[2].plan.varied == {"delta": Fraction(13, 20), "batch": 100}
    assert (grid.points[2].outcomes, grid.points[2].learning) == (single.outcomes, single.learning)
    assert (grid.runs, grid.steps) == (40, 2 * 10 * 20 * (100 + 300))


@pytest.mark.parametrize("scale", ["1e19", "1e-12"])
def test_the_scale_of_the_payoffs_changes_no_outcome(scale):
    def outcomes(unit):
        at = {name: value * Fraction(unit) for name, value in zip("TRPS", (5, 3, 1, 0), strict=True)}
        return learn("pd", at=at | {"delta": 0.7}, batch=1000, runs=20).outcomes

    assert outcomes(scale) == outcomes(1)


@pytest.mark.parametrize(("hits", "total"), [(0, 7), (3, 10), (10, 10), (169, 256)])
def test_shares_have_wilsons_interval(hits, total):
    assert share(hits, total).interval == pytest.approx(stats.binomtest(hits, total).proportion_ci(method="wilson"))


def test_means_have_students_interval_within_what_is_possible():
    values = [0.1, 0.7, 0.2, 0.0]
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean(values, -9, 9).interval == pytest.approx((low, high))
    assert mean(values, 0, 1).interval == pytest.approx((0, high))
    assert mean([3.0], 0, 9) == (3, None)

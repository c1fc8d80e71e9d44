import random
from fractions import Fraction
from math import prod

import pytest

import enumerator
from tests.brute_force import BruteForce
from tests.random_games import random_payoffs, write_game

NOISY = "b=3,c=1,delta=0.9,epsilon=0.02"


@pytest.mark.parametrize(("shape", "memory"), [((2, 2), 0), ((2, 3), 1), ((2, 2), 2), ((2, 2, 2), 1)])
def test_payoffs_with_exploration_are_those_of_the_brute_force(shape, memory, tmp_path):
    rng, epsilon = random.Random(f"{shape}{memory}"), Fraction(1, 7)
    payoffs = random_payoffs(rng, shape)
    brute = BruteForce(payoffs, 0, memory, epsilon)
    profile = [tuple(rng.randrange(count) for _ in brute.histories) for count in shape]
    expected = [0] * len(shape)
    for history, share in zip(brute.histories, brute.stationary(profile), strict=True):
        intended = [own[brute.own_order[player].index(history)] for player, own in enumerate(profile)]
        for outcome, rewards in payoffs.items():
            chance = prod(
                epsilon / n + (1 - epsilon) * (a == b) for a, b, n in zip(outcome, intended, shape, strict=True)
            )
            expected = [total + share * chance * reward for total, reward in zip(expected, rewards, strict=True)]
    game = write_game(tmp_path / "game.toml", payoffs)
    result = enumerator.check(game, *profile, memory=memory, at={"delta": 0.5, "epsilon": epsilon})
    assert list(result.payoffs) == expected


def test_noise_costs_win_stay_lose_shift_some_cooperation(run, run_json):
    arguments = ("check", "donation", "wsls", "--learner", "sarsa", "--at", NOISY)
    slip = Fraction(1, 100)
    # The players intend to cooperate unless exactly one of them slipped in the round before.
    intends = 1 - 2 * slip * (1 - slip)
    rate = intends * (1 - slip) + (1 - intends) * slip
    found, shown = run_json(*arguments), run(*arguments).out
    assert found["cooperation_rates"] == [str(rate)] * 2
    assert found["payoffs"] == [str((3 - 1) * rate)] * 2
    assert "1.94119" in shown
    assert "Play without exploration" in shown


def test_closed_forms_give_the_values_at_a_point():
    free = enumerator.check("donation", "grim", "tft", explore=True)
    fixed = enumerator.check("donation", "grim", "tft", at=NOISY)
    point = {"b": Fraction(3), "c": Fraction(1), "epsilon": Fraction(1, 50)}
    assert tuple(payoff.at(point) for payoff in free.payoffs) == fixed.payoffs
    assert tuple(rate.at(point) for rate in free.cooperation_rates) == fixed.cooperation_rates


def test_without_exploration_the_payoffs_are_the_limit():
    assert enumerator.check("pd", "tft", at="T=5,R=3,P=1,S=0").payoffs == (Fraction(9, 4),) * 2


def test_values_at_a_point_are_fractions():
    result = enumerator.check("donation", "tft", at=NOISY, deviate=True)
    values = [
        *result.stationary.values(),
        *result.payoffs,
        *result.paths[0].cycle.payoffs,
        *enumerator.absorbing("donation", at=NOISY).profiles[0].cycles[0].payoffs,
        *enumerator.count("bertrand", at="delta=0.9").cycles[0].cycle.payoffs,
        *result.cooperation_rates,
        *result.q_values[0]["CC"].values(),
        *(violation.gain for violation in result.violations),
        *(path.punishment.gain for path in result.paths),
    ]
    assert set(map(type, values)) == {Fraction}

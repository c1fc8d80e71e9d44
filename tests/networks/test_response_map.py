import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from enumerator.api.options import prepare_repeated
from enumerator.networks.response_map import responders, response_map, tabulated
from tests.brute_force import BruteForce, digits, two_by_two
from tests.random_games import random_payoffs, write_game


def repeated_game(tmp_path, payoffs, delta, memory=1, epsilon=0, learner="q"):
    path = write_game(tmp_path / "game.toml", payoffs)
    return prepare_repeated(path, at={"delta": delta, "epsilon": epsilon}, memory=memory, learner=learner)


def assert_agrees(tmp_path, payoffs, *setting, sample=16):
    found, brute = response_map(*repeated_game(tmp_path, payoffs, *setting)), BruteForce(payoffs, *setting)
    rng = random.Random(0)
    for player, tied in enumerate(found.tied):
        chosen = rng.sample(range(tied.size), min(sample, tied.size)) + np.flatnonzero(tied)[:2].tolist()
        for edge in found.edges(player, np.array(chosen)):
            profile = digits([*edge.opponents[:player], edge.response, *edge.opponents[player:]])
            rows = brute.q_values(profile, player)
            # A strategy that is greedy in its own Q-values is optimal.
            assert profile[player] == tuple(row.index(max(row)) for row in rows)
            assert edge.tied == any(row.count(max(row)) > 1 for row in rows)


@pytest.mark.parametrize(("epsilon", "learner"), [(0, "q"), (Fraction(1, 3), "q"), (Fraction(1, 3), "sarsa")])
@pytest.mark.parametrize(
    ("shape", "memory"), [((2, 2), 1), ((2, 3), 1), ((3, 2), 1), ((1, 3), 1), ((4, 3), 0), ((2, 3, 2), 0)]
)
def test_responses_and_ties_are_those_of_brute_force(tmp_path, shape, memory, epsilon, learner):
    payoffs = random_payoffs(random.Random(str(shape)), shape, spread=2)
    assert_agrees(tmp_path, payoffs, Fraction(1, 2), memory, epsilon, learner)


@pytest.mark.parametrize(
    ("shape", "memory", "epsilon", "learner"),
    [((2, 2), 2, 0, "q"), ((3, 3), 1, Fraction(1, 10), "q"), ((2, 2, 2), 1, Fraction(1, 5), "sarsa")],
)
def test_large_games_agree_with_brute_force_on_a_sample(tmp_path, shape, memory, epsilon, learner):
    payoffs = random_payoffs(random.Random(3), shape)
    assert_agrees(tmp_path, payoffs, Fraction(4, 5), memory, epsilon, learner, sample=8)


@pytest.mark.parametrize("epsilon", [0, Fraction(1, 10**30), 1])
@pytest.mark.parametrize("delta", [1 - Fraction(1, 10**n) for n in (3, 7, 13, 150)] + [Fraction(1, 10**350)])
def test_extreme_rates_are_exact(tmp_path, delta, epsilon):
    assert_agrees(tmp_path, two_by_two(3, 2, 1, 1), delta, 1, epsilon, "sarsa", sample=8)


@pytest.mark.parametrize(("offset", "response", "tied"), [(-1, "0000", False), (0, "0000", True), (1, "0001", False)])
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (10**19, 0), (Fraction(1, 10**12), 100), (10**350, -1)])
def test_grims_threshold_is_resolved_far_below_rounding(tmp_path, scale, shift, offset, response, tied):
    payoffs = two_by_two(*(payoff * scale + shift for payoff in (5, 3, 1, 0)))
    found = response_map(*repeated_game(tmp_path, payoffs, Fraction(1, 2) + Fraction(offset, 10**40)))
    assert found.edges(0)[1] == (0, ("0001",), response, tied)


def test_equal_payoffs_tie_everywhere(tmp_path):
    repeated, budget = repeated_game(tmp_path, two_by_two(7, 7, 7, 7), Fraction(9, 10))
    found = response_map(repeated, budget)
    assert found.tied[0].all() and not found.responses[0].any()


@pytest.mark.parametrize(("shape", "memory"), [((2, 3), 1), ((12, 2, 3), 0)])
def test_a_map_is_rebuilt_from_its_edges(tmp_path, shape, memory):
    repeated, budget = repeated_game(tmp_path, random_payoffs(random.Random(2), shape, 2), Fraction(1, 2), memory)
    found = response_map(repeated, budget)
    edges = [edge for player in responders(repeated) for edge in found.edges(player)]
    rebuilt = tabulated(repeated, edges)
    for player, field in product(repeated.game.players, ("responses", "tied")):
        assert np.array_equal(getattr(rebuilt, field)[player], getattr(found, field)[player])
    with pytest.raises(ValueError, match="no edge"):
        tabulated(repeated, edges[1:])

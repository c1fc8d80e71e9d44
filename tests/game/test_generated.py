from fractions import Fraction
from math import exp

import numpy as np
import pytest

import enumerator
from enumerator import InputError
from enumerator.game.sources.groups import members
from enumerator.game.sources.pricing import profit_gain, profit_scale

F = Fraction


def payoffs(game):
    return game.numeric_payoffs("The test")


def test_bertrand_pays_the_lower_price_and_splits_a_tie():
    game = enumerator.load("bertrand", actions=4)
    assert [row[0] for row in payoffs(game)[4:8]] == [0, 6, 12, 12]
    assert game.symmetric


def test_calvano_is_the_published_logit_duopoly():
    nash, monopoly = 1.472927, 1.924981
    prices = np.linspace(nash - (monopoly - nash) / 10, monopoly + (monopoly - nash) / 10, 15)
    expected = [(p - 1) * exp(8 - 4 * p) / (exp(8 - 4 * p) + exp(8 - 4 * q) + 1) for p in prices for q in prices]
    found = [row[0] for row in payoffs(enumerator.load("calvano"))]
    assert list(map(float, found)) == pytest.approx(expected, abs=1e-6)
    assert all((profit * 10**12).denominator == 1 for profit in found)


def test_the_profit_gain_runs_from_nash_to_the_best_common_action():
    bertrand = enumerator.load("bertrand")
    assert [profit_gain(bertrand, payoffs(bertrand)[index]) for index in (0, 4, 8)] == [0, F(3, 4), 1]
    assert list(map(float, profit_scale(enumerator.load("calvano")))) == pytest.approx([0.222927, 0.337490], abs=1e-6)
    assert profit_gain(enumerator.load("pd", at="T=5,R=3,P=1,S=0"), [F(3), F(3)]) is None
    assert profit_gain(enumerator.load("three-prices"), [F(3), F(3)]) is None


def test_generated_games_are_listed_and_alone_take_a_size(run_json, refusal):
    assert {"bertrand", "calvano", "horse"} <= {entry["name"] for entry in run_json("games")["games"]}
    assert "bertrand, calvano" in refusal("equilibria", "pd", "--actions", 3)
    assert "at least 2" in refusal("equilibria", "calvano", "--actions", 1)
    assert "limit" in refusal("equilibria", "calvano", "--actions", 10**9)


def ranking(game, player):
    """The player's payoffs from best to worst, as (own action, other's action)."""
    chain = list(dict.fromkeys(assumption.chain for assumption in game.assumptions))[-player]
    outcome = {str(row[player]): o[:: 1 - 2 * player] for o, row in zip(game.outcomes, game.payoffs, strict=True)}
    return tuple(outcome[name] for name in chain.split(" > "))


@pytest.mark.parametrize(("group", "count"), [("symmetric-2x2", 12), ("ordinal-2x2", 144)])
def test_an_atlas_has_every_ordering_with_the_best_payoff_against_action_one(group, count):
    games = list(map(enumerator.load, members(group)))
    rankings = {(ranking(game, 0), ranking(game, 1)) for game in games}
    assert len(rankings) == len(games) == count
    assert all(own[0][1] == 1 and len(set(own)) == 4 for pair in rankings for own in pair)


def test_arrays_and_a_function_give_the_same_exact_game():
    arrays = enumerator.from_arrays(np.array([[0, 0, 0], [0, 0.1, 0.2]]), [[0, 1, 2], [1, 2, 3]])
    function = enumerator.from_function(lambda a, b: (a * b / 10, a + b), range(2), np.arange(3))
    assert payoffs(arrays) == payoffs(function)
    assert payoffs(arrays)[4] == (F(1, 10), 2)
    assert payoffs(enumerator.from_arrays(np.float32([[0.1]]))) == [(F(1, 10),) * 2]


def test_one_matrix_is_a_symmetric_game_with_the_details_of_a_file():
    game = enumerator.from_arrays([["R", "S"], ["T", "P"]], actions=["C", "D"], assume="T>R>P>S", cooperate="C")
    assert (game.symmetric, game.cooperate, len(enumerator.absorbing(game).profiles)) == (True, (0, 0), 3)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: enumerator.from_arrays(np.ones((2, 3)), np.ones((3, 2))), "2×3, 3×2"),
        (lambda: enumerator.from_arrays(np.ones((2, 3))), "square"),
        (lambda: enumerator.from_arrays(np.eye(2), [[1, 2], [np.nan, 4]]), r"player 2's array\[1\]\[0\] is nan"),
        (lambda: enumerator.from_function(lambda a, b: a, range(2), range(2)), r"payoff\(0, 0\) should return 2"),
        (lambda: enumerator.from_function(lambda a, b: (a, b), 2, 2), "range"),
    ],
)
def test_a_table_of_the_wrong_shape_or_with_nan_is_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()

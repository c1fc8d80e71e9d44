import random

import numpy as np
import pytest

from enumerator.api.options import prepare_repeated
from enumerator.repeated.play.stationary import cooperation, limit_distribution
from tests.random_games import as_stochastic_game, random_rules


def uneven_game(seed):
    rules = random_rules(random.Random(seed), [(2, 2), (3, 1), (2, 3), (1, 2), (2, 2)], certain=True)
    return as_stochastic_game(rules, cooperate=0)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("pd", {"memory": 0}),
        ("pd", {"memory": 2}),
        ("pd", {"memory": 3}),
        ("pd", {"memory": 3, "turns": True}),
        ("bertrand", {"actions": 4}),
        ("public-goods", {}),
        ("two-state", {"memory": 1}),
        *((uneven_game(seed), {}) for seed in range(6)),
    ],
)
def test_following_slips_gives_the_cooperation_of_the_whole_chain(game, options):
    repeated, _ = prepare_repeated(game, **options)
    rng, states = np.random.default_rng(0), np.arange(repeated.states)
    outcomes = repeated.environment.shapes.prod(axis=1)
    # Few different outcomes make cycles that only several slips leave.
    plays = rng.integers(outcomes, size=(60, repeated.states))
    plays[30:] = np.where(rng.random(plays[30:].shape) < 0.8, (states % 2) * (outcomes - 1), plays[30:])
    expected = [
        sum(np.array(limit_distribution(repeated, play))[repeated.all_cooperating[states, play]])
        for play in plays.tolist()
    ]
    assert cooperation(repeated, plays) == expected

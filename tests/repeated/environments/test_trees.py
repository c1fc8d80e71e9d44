import json
import random
from fractions import Fraction
from itertools import product

import pytest

import enumerator
from enumerator.budget import Budget
from enumerator.repeated.checking.check import check
from enumerator.repeated.serialise import pack, unpack
from tests.brute_force import World, digits

LEADER = """
assume = ["b > c > 0"]
[tree.root]
player = 1
moves = { D = "afterD", C = "afterC" }
[tree.afterD]
player = 2
moves = { D = [0, 0], C = ["b", "-c"] }
[tree.afterC]
player = 2
moves = { D = ["-c", "b"], C = ["b - c", "b - c"] }
"""
# Player 2 may stay out. Otherwise chance may end the round, and if not, both move together, player 2 first in the file.
ENTRY = """
[tree.root]
player = 2
moves = { out = [1, 2], in = "luck" }
[tree.luck]
chance = { bad = "1/3", good = "2/3" }
moves = { bad = [0, -1], good = "second" }
[tree.second]
player = 2
moves = { l = "left", r = "right" }
[tree.left]
player = 1
information = "first"
moves = { u = [4, 3], d = [5, 0] }
[tree.right]
player = 1
information = "first"
moves = { u = [-2, 6], d = [2, 1] }
"""


def written(tmp_path, text):
    (tmp_path / "tree.toml").write_text(text)
    return tmp_path / "tree.toml"


def entry_world(delta, error):
    together = {(0, 0): (2, (4, 3)), (1, 0): (3, (5, 0)), (0, 1): (4, (-2, 6)), (1, 1): (5, (2, 1))}
    rules = {}
    for leaf in range(6):
        entering = [(Fraction(1, 3), (0, -1), (0, 1)), (Fraction(2, 3), (0, 0), (1, leaf))]
        rules[0, leaf] = {(0, 0): [(1, (1, 2), (0, 0))], (0, 1): entering}
    for leaf in range(6):
        rules[1, leaf] = {outcome: [(1, paid, (0, end))] for outcome, (end, paid) in together.items()}
    world = World(rules, lambda player, state: state if state[0] or player else None, [delta] * 2, error=error)
    world.within_round = {state for state in rules if state[0]}
    return world


@pytest.mark.parametrize("seed", range(6))
def test_each_move_of_a_tree_is_valued_where_it_is_made(tmp_path, seed):
    rng, delta, error = random.Random(seed), Fraction(4, 5), Fraction(seed % 2, 10)
    world = entry_world(delta, error)
    profile = [tuple(rng.randrange(2) for _ in digits) for digits in world.digits]
    result = enumerator.check(written(tmp_path, ENTRY), *profile, at={"delta": delta}, error=error)
    unpacked = unpack(json.loads(json.dumps(pack(result.repeated))))
    for found in (result, check(unpacked, unpacked.space(Budget()), profile)):
        for player in (0, 1):
            expected = list(world.q_values(profile, player).values())
            assert [found.q_row(player, state) for state in range(12)] == expected
    if error:
        shares = dict(zip(world.states, world.shares(profile, restart=Fraction(1, 10**12)), strict=True))
        earned = sum(share * p * paid[0] for s, share in shares.items() for p, paid, _ in world.step(profile, s))
        rounds = sum(share for state, share in shares.items() if not state[0])
        assert result.payoffs[0] == pytest.approx(earned / rounds)


@pytest.mark.parametrize("seed", range(8))
def test_nash_in_a_tree_holds_for_the_discounts_of_the_brute_force(tmp_path, seed):
    rng, error = random.Random(seed), Fraction(seed % 2, 10)
    profile = [tuple(int(rng.random() < 0.4) for _ in digits) for digits in entry_world(0, error).digits]
    paths = enumerator.check(written(tmp_path, ENTRY), *profile, error=error).paths
    for delta in (Fraction(1, 5), Fraction(9, 10)):
        world = entry_world(delta, error)
        gains = [list(world.gains(profile, player).values()) for player in (0, 1)]
        at_the_point = enumerator.check(written(tmp_path, ENTRY), *profile, error=error, at={"delta": delta}).paths
        for path, there in zip(paths, at_the_point, strict=True):
            holds = all(condition.holds({"delta": delta}) for condition in path.verdicts.nash_on_path.conditions)
            assert (
                holds == there.verdicts.nash_on_path.holds == all(own[s][1] == 0 for own in gains for s in path.states)
            )


def test_a_repeated_tree_remembers_only_the_moves_that_were_made(tmp_path):
    result = enumerator.check(written(tmp_path, LEADER), "all-c")
    assert result.repeated.state_labels(0) == ["start: DD", "start: DC", "start: CD", "start: CC"]
    assert (result.verdict, result.cooperation) == ("never", 1)
    assert [(path.cycle.labels, str(path.cycle.payoffs[0])) for path in result.paths] == [(("CC",), "b - c")]


def test_a_follower_who_conditions_on_the_past_must_be_indifferent(tmp_path):
    game, grim = written(tmp_path, LEADER), ("0001", "00000001")
    assert enumerator.check(game, *grim).verdict == "never"
    assert sorted(map(str, enumerator.check(game, *grim, weak=True).conditions)) == ["c >= delta*b", "delta*b >= c"]


def test_memory_is_declined_where_a_move_needs_beliefs():
    with pytest.raises(enumerator.InputError, match=r"would need beliefs.*export"):
        enumerator.check("horse", "0")
    assert enumerator.check("horse", "0", memory=0).repeated.states == 1


def test_a_tree_of_simultaneous_moves_is_its_normal_form(tmp_path):
    together = written(tmp_path, LEADER.replace("player = 2", 'player = 2\ninformation = "unseen"'))
    assert enumerator.check(together, "grim").conditions == enumerator.check("donation", "grim").conditions


@pytest.mark.parametrize("weak", [False, True])
def test_a_trees_census_at_a_point_is_that_of_the_brute_force(tmp_path, weak):
    payoffs = {(0, 0): (0, 0), (0, 1): (3, -1), (1, 0): (-1, 3), (1, 1): (2, 2)}
    rules = {(0, leaf): {(a, 0): [(1, (0, 0), (1 + a, leaf))] for a in (0, 1)} for leaf in payoffs}
    rules |= {
        (1 + a, leaf): {(0, b): [(1, payoffs[a, b], (0, (a, b)))] for b in (0, 1)}
        for a, _ in payoffs
        for leaf in payoffs
    }
    world = World(rules, lambda player, state: state if bool(state[0]) == player else None, [Fraction(1, 2)] * 2)
    world.within_round = {state for state in rules if state[0]}
    found = enumerator.absorbing(written(tmp_path, LEADER), at="b=3,c=1,delta=1/2", weak=weak).profiles
    listed = {digits(profile.strategies) for profile in found}
    assert len(listed) > weak
    assert all(world.is_absorbing(profile, weak) for profile in listed)
    others = random.Random(0).sample(sorted(set(product(*map(world.strategies, (0, 1)))) - listed), 150)
    assert not any(world.is_absorbing(profile, weak) for profile in others)

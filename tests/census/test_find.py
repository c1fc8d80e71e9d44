import json
import random
from fractions import Fraction
from itertools import product

import pytest

import enumerator
from enumerator.api.options import prepare_repeated
from enumerator.census.constraints import solver_steps
from enumerator.census.goal import Goal
from tests.brute_force import BruteForce, digits, two_by_two
from tests.random_games import as_game, tying_payoffs

PD = "T=5,R=3,P=1,S=0"
EVERY = 10_000


def ends_in(brute, profile, history):
    """The set of rounds that play repeats in the end."""
    seen = []
    while history not in seen:
        seen.append(history)
        (outcome,) = brute.chances(profile, history)
        history = (*history, outcome)[1:]
    return {past[-1] for past in seen[seen.index(history) :]}


def assert_recovers(found, brute, rounds):
    (profile,) = (digits(p.strategies) for p in found.profiles)
    assert brute.is_absorbing(profile)
    assert all(ends_in(brute, profile, history) == rounds for history in brute.histories)


@pytest.mark.parametrize(
    ("shape", "memory", "symmetric"),
    [
        ((2, 2), 0, False),
        ((2, 2), 1, False),
        ((1, 3), 1, False),
        ((2, 3), 1, False),
        ((3, 3), 0, True),
        ((3, 3), 1, True),
        ((2, 2, 2), 1, False),
        ((2, 2, 2), 1, True),
    ],
)
def test_an_exhaustive_search_is_the_census_filtered(shape, memory, symmetric):
    draw, seen = random.Random(f"{shape}{memory}"), 0
    for delta in ("1/2", "2/3", "0.9", "0.9"):
        game, options = as_game(tying_payoffs(shape, draw, symmetric)), {"at": {"delta": delta}, "memory": memory}
        census = enumerator.absorbing(game, symmetric=symmetric, **options).profiles
        cycles = sorted({cycle.labels for profile in census for cycle in profile.cycles})
        for cycle, recovers in product([("a" * len(shape),), *cycles[:2], *cycles[-1:]], [False, True]):
            found = enumerator.find(game, play=cycle, symmetric=symmetric, recovers=recovers, limit=EVERY, **options)
            plays = {profile.strategies: [c.labels for c in profile.cycles] for profile in census}
            expected = [key for key, own in plays.items() if (own == [cycle] if recovers else cycle in own)]
            assert found.exhaustive
            assert sorted(profile.strategies for profile in found.profiles) == expected
            seen += found.count
    assert seen


@pytest.mark.parametrize(("symmetric", "published"), [(False, 51), (True, 19)])
def test_memory_two_has_the_reference_counts_and_all_pass_brute_force(symmetric, published):
    found = enumerator.find("pd", memory=2, at=f"{PD},delta=0.9", symmetric=symmetric, limit=EVERY)
    assert (found.count, found.exhaustive) == (published, True)
    brute = BruteForce(two_by_two(5, 3, 1, 0), "0.9", memory=2)
    assert all(brute.is_absorbing(digits(profile.strategies)) for profile in found.profiles)


def test_three_players_have_the_reference_count():
    assert enumerator.find("public-goods", at="r=2,delta=0.9", limit=EVERY).count == 178


def test_alternation_that_recovers_needs_memory_three():
    query = {"at": f"{PD},delta=0.9", "play": "CD,DC", "recovers": True}
    assert not enumerator.find("pd", memory=2, **query).profiles
    brute = BruteForce(two_by_two(5, 3, 1, 0), "0.9", memory=3)
    assert_recovers(enumerator.find("pd", memory=3, **query), brute, {(0, 1), (1, 0)})


def test_an_asymmetric_game_recovers_cooperation_at_memory_three():
    payoffs = {(0, 0): (3, 7), (0, 1): (11, 3), (1, 0): (0, 11), (1, 1): (8, 8)}
    found = enumerator.find(as_game(payoffs), memory=3, at="delta=0.8", play="bb", recovers=True)
    assert found.profiles[0].memory == 3
    assert_recovers(found, BruteForce(payoffs, "0.8", memory=3), {(1, 1)})


def test_four_players_can_take_turns():
    payoffs = {o: tuple(Fraction(3 * sum(o), 4) - own for own in o) for o in product(range(2), repeat=4)}
    found = enumerator.find(as_game(payoffs), at="delta=0.9", play="bbaa,aabb", recovers=True)
    assert_recovers(found, BruteForce(payoffs, "0.9"), {(1, 1, 0, 0), (0, 0, 1, 1)})


def test_eight_prices_sustain_the_highest():
    game = enumerator.load("bertrand", actions=8)
    payoffs = dict(zip(game.outcomes, game.numeric_payoffs("the test"), strict=True))
    found = enumerator.find(game, at="delta=0.9", play="8/8", recovers=True)
    assert_recovers(found, BruteForce(payoffs, "0.9"), {(7, 7)})


@pytest.mark.parametrize(("delta", "exists"), [("1/2", False), ("0.500000000000000000001", True)])
def test_no_memory_sustains_cooperation_up_to_grims_threshold(run_json, delta, exists):
    found = run_json("find", "pd", "--memory", 3, "--at", f"{PD},delta={delta}", "--play", "CC")
    assert (found["complete"], found["exhaustive"], len(found["profiles"])) == (True, not exists, exists)


def test_it_is_proved_that_mild_punishments_cannot_recover_at_memory_three():
    found = enumerator.find("pd", memory=3, at="T=9,R=5,P=4,S=2,delta=0.95", play="CC", recovers=True)
    assert (found.count, found.exhaustive) == (0, True)


@pytest.mark.parametrize(
    ("shape", "memory", "symmetric"), [((2, 2), 2, True), ((2, 3), 1, False), ((2, 2), 1, False), ((2, 2, 2), 1, True)]
)
def test_z3_alone_finds_what_the_tree_does(shape, memory, symmetric):
    draw, seen = random.Random(f"z3{shape}"), 0
    for delta in ("1/2", "0.9", "0.9"):
        game, options = as_game(tying_payoffs(shape, draw, symmetric)), {"at": {"delta": delta}, "memory": memory}
        repeated, budget = prepare_repeated(game, **options)
        census = enumerator.absorbing(game, symmetric=symmetric, **options).profiles
        for cycle in sorted({cycle.outcomes for profile in census for cycle in profile.cycles})[:2]:
            for recovers in (False, True):
                steps = solver_steps(repeated, Goal(cycle, symmetric, recovers), budget)
                expected = [
                    play
                    for play, cycles in zip(census.plays.tolist(), census.cycles, strict=True)
                    if cycle in [own.outcomes for own in cycles] and not (recovers and len(cycles) > 1)
                ]
                assert sorted(play for step in steps for play in step) == sorted(expected)
                seen += len(expected)
    assert seen


def test_a_cycle_that_needs_more_memory_is_explained(run):
    result = run("find", "pd", "--at", f"{PD},delta=0.9", "--play", "CC,CC,DD")
    assert result.status == 0
    assert "None exists: memory 1 is too short" in result.out


def test_a_search_that_runs_out_of_time_claims_nothing(run):
    query = ("find", "pd", "--memory", 3, "--at", f"{PD},delta=0.9", "--play", "CD,DC", "--recovers", "--timeout", 1e-6)
    table, data = run(*query), run(*query, "--format", "json")
    assert (table.status, data.status) == (3, 3)
    assert "none exists" not in table.out.lower()
    found = json.loads(data.out)
    assert (found["complete"], found["exhaustive"]) == (False, False)
    assert "--timeout" in found["undecided"][0]["reason"]


def test_the_limit_stops_the_search_at_the_same_profiles_every_time(run_json):
    first, again = (run_json("find", "pd", "--memory", 2, "--at", f"{PD},delta=0.9", "--limit", 7) for _ in range(2))
    assert first == again
    assert (len(first["profiles"]), first["complete"], first["exhaustive"]) == (7, True, False)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("pd --play CC", ["a number for T, R, P, S, delta"]),
        (f"pd --at {PD},delta=0.9 --play CX", ["Unknown action of player 2"]),
        (f"pd --at {PD},delta=0.9 --recovers", ["--play"]),
        (f"pd --at {PD},delta=0.9 --limit 0", ["--limit"]),
        (f"pd --at {PD},delta1=0.9,delta2=0.8 --symmetric", ["not symmetric"]),
        ("bertrand --actions 30 --at delta=0.9", ["810,000", "`check`"]),
    ],
)
def test_a_refusal_gives_the_cause_and_the_way_on(refusal, arguments, words):
    message = refusal("find", *arguments.split())
    assert all(word in message for word in words), message

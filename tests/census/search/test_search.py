"""The one search against the brute force, on every kind of environment."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import enumerator
from enumerator.api.options import prepare_repeated
from enumerator.census.count import tally
from enumerator.census.search.search import Search
from tests.brute_force import BruteForce, World, digits, one_state, two_by_two, with_memory
from tests.models import KINDS, random_model
from tests.random_games import as_game, random_payoffs, tying_payoffs

PD = "T=5,R=3,P=1,S=0"


def listed(result):
    return [digits(profile.strategies) for profile in result.profiles]


def assert_all_commands_give(expected, game, **options):
    census = enumerator.absorbing(game, **options)
    assert listed(census) == sorted(expected)
    counted = enumerator.count(game, sample=5, **options)
    assert counted.count == len(expected)
    cycles = Counter(cycle.labels for profile in census.profiles for cycle in profile.cycles)
    assert sum((Counter({e.cycle.labels: e.pairs}) for e in counted.cycles), Counter()) == cycles
    assert {digits(profile.strategies) for profile in counted.samples} <= expected
    found = enumerator.find(game, limit=10_000, **options)
    assert found.exhaustive
    assert sorted(listed(found)) == sorted(expected)


@pytest.mark.parametrize("kind", KINDS)
def test_random_environments_have_the_equilibria_of_the_brute_force(kind):
    seen = 0
    for seed in range(6):
        model = random_model(kind, seed)
        if model.repeated().profile_count > 300:
            continue
        perfect = model.world.absorbing(weak=True)
        for weak, expected in ((True, perfect), (False, set(filter(model.world.is_absorbing, perfect)))):
            assert_all_commands_give(expected, model.game, weak=weak, **model.options)
            if model.repeated().symmetric:
                alike = {profile for profile in expected if len(set(profile)) == 1}
                assert_all_commands_give(alike, model.game, weak=weak, symmetric=True, **model.options)
            seen += len(expected)
    assert seen


@pytest.mark.parametrize("kind", KINDS)
def test_conditions_on_delta_select_the_equilibria_at_a_point(kind):
    for seed in (0, 3):
        model = random_model(kind, seed)
        if model.repeated().profile_count > 300:
            continue
        point = model.options["at"]
        options = model.options | {"at": {name: value for name, value in point.items() if name != "delta"}}
        for weak in (False, True):
            census = enumerator.absorbing(model.game, weak=weak, **options)
            holding = [digits(p.strategies) for p in census.profiles if all(c.holds(point) for c in p.conditions)]
            assert holding == listed(enumerator.absorbing(model.game, weak=weak, **model.options))


@pytest.mark.parametrize("seed", range(8))
def test_ties_at_memory_one_give_the_subgame_perfect_profiles(seed):
    rng = random.Random(seed)
    payoffs, delta = tying_payoffs((2, 2), rng, symmetric=seed % 2), rng.choice(["1/2", "1/3", "2/3"])
    expected = World(*with_memory(one_state(payoffs), (1, 1)), [delta] * 2).absorbing(weak=True)
    assert_all_commands_give(expected, as_game(payoffs), at={"delta": delta}, weak=True)
    if seed % 2:
        alike = {profile for profile in expected if profile[0] == profile[1]}
        assert_all_commands_give(alike, as_game(payoffs), at={"delta": delta}, weak=True, symmetric=True)


@pytest.mark.parametrize(("shape", "memory"), [((3, 3), 1), ((2, 2), 2), ((2, 2, 2), 1), ((3, 3), 0)])
def test_the_symmetric_search_finds_what_a_filter_would_keep(shape, memory):
    rng, seen = random.Random(f"{shape}"), 0
    for delta in ("1/2", "2/3", "0.9", "0.99"):
        game, options = as_game(tying_payoffs(shape, rng, symmetric=True)), {"at": {"delta": delta}, "memory": memory}
        everything = enumerator.absorbing(game, **options).profiles
        alike = {digits(own) for own in everything.strategies() if len(set(own)) == 1}
        assert_all_commands_give(alike, game, symmetric=True, **options)
        seen += len(alike)
    assert seen


@pytest.mark.parametrize("shape", [(4, 4), (2, 5), (4, 3)])
def test_the_tree_the_matchings_and_exact_arithmetic_alone_agree(shape):
    def ranked(search):
        found = tally(search, {})
        return found["count"], found["families"], sorted(found["cycles"])

    rng, seen = random.Random(f"{shape}"), 0
    for delta in ("1/2", "3/4", "0.95", "0.99999", "0.99999999999"):
        game = as_game(tying_payoffs(shape, rng, symmetric=shape == (4, 4)))
        repeated, budget = prepare_repeated(game, at={"delta": delta})
        quick, bounded, exact = (Search(repeated, repeated.space(budget)) for _ in range(3))
        assert quick.by_matchings
        bounded.by_matchings = exact.by_matchings = False
        exact.game = exact.judge.game = None
        assert ranked(quick) == ranked(bounded) == ranked(exact)
        seen += ranked(quick)[0]
    assert seen


@pytest.mark.parametrize("learner", ["q", "sarsa"])
@pytest.mark.parametrize(("shape", "memory"), [((2, 2), 1), ((2, 3), 1), ((3, 1), 1), ((2, 3, 2), 0), ((3,), 0)])
def test_exploring_players_have_the_absorbing_profiles_of_the_brute_force(shape, memory, learner):
    payoffs = random_payoffs(random.Random(1), shape)
    # Coordination on the diagonal leaves several profiles to find.
    payoffs |= {o: tuple(10 + o[0] for _ in shape) for o in payoffs if len(set(o)) == 1}
    found = enumerator.absorbing(as_game(payoffs), memory=memory, learner=learner, at="delta=0.7,epsilon=0.1")
    assert found.count
    assert listed(found) == sorted(BruteForce(payoffs, "0.7", memory, "0.1", learner).absorbing())


@pytest.mark.parametrize("memory", [0, 1])
def test_sarsa_that_always_explores_still_prefers_defection(memory):
    found = enumerator.absorbing("pd", memory=memory, learner="sarsa", at=f"{PD},delta=0.9,epsilon=1")
    assert listed(found) == sorted(BruteForce(two_by_two(5, 3, 1, 0), "0.9", memory, 1, "sarsa").absorbing()) != []


@pytest.mark.parametrize("impatience", [Fraction(1, 10**k) for k in (3, 5, 7, 11, 13, 30)] + [1 - Fraction(1, 10**30)])
def test_extreme_discounts_lose_no_profile(impatience):
    payoffs, delta = {(0, 0): (2, 2), (0, 1): (3, 0), (1, 0): (0, 3), (1, 1): (4, 4)}, 1 - impatience
    assert listed(enumerator.absorbing(as_game(payoffs), at={"delta": delta})) == sorted(
        BruteForce(payoffs, delta).absorbing()
    )


@pytest.mark.parametrize("symmetric", [False, True])
def test_views_that_are_not_mirror_images_are_searched_whole(symmetric):
    game = enumerator.from_arrays([[1, 5], [0, 3]], actions=["A", "B"], cooperate=["A", "B"])
    options = {"view": "count", "at": "delta=0.9"}
    pairs = product(map("".join, product("01", repeat=4)), repeat=2)
    candidates = (pair for pair in pairs if not symmetric or pair[0] == pair[1])
    expected = {digits(pair) for pair in candidates if enumerator.check(game, *pair, **options).verdict == "always"}
    assert_all_commands_give(expected, game, symmetric=symmetric, **options)


def test_a_comparison_in_the_patient_limit_lists_what_the_census_does():
    game = enumerator.from_arrays([[0, "x"], ["y", "y"]], [["x", 1], [2, "y"]])
    assert listed(enumerator.compare(game, at="delta=1")) == listed(enumerator.absorbing(game, at="delta=1")) != []


def test_a_search_in_parts_gives_the_same_on_workers_and_resumes(run_json, tmp_path, monkeypatch):
    query = ("sh", "--memory", 2, "--at", "T=3,R=4,P=2,S=0,delta=0.7")
    whole, census = run_json("count", *query), run_json("absorbing", *query, "--symmetric")
    monkeypatch.setattr("enumerator.census.search.estimates.estimates", lambda _: [12])
    parted = run_json("count", *query, "--store", tmp_path, "--sample", 20)
    assert {key: parted[key] for key in whole} == whole
    assert run_json("count", *query, "--jobs", 2, "--sample", 20) == parted
    assert run_json("absorbing", *query, "--symmetric", "--jobs", 2) == census
    assert len(list(tmp_path.iterdir())) > 4
    monkeypatch.delattr("enumerator.census.count.job_search")
    assert run_json("count", *query, "--store", tmp_path, "--sample", 20) == parted


def test_matchings_can_be_shared_out(monkeypatch):
    monkeypatch.setattr("enumerator.census.search.estimates.estimates", lambda _: [12])
    assert enumerator.count("bertrand", actions=4, at="delta=0.95").count == 170_267


@pytest.mark.parametrize(
    ("game", "options", "expected"),
    [
        ("pd", {"at": "T=2,R=1,P=0,S=-1,delta=1/2", "weak": True}, 6),
        ("T>R>P=S", {"at": "T=5,R=3,P=1,delta=0.9"}, 0),
        ("T>R>P=S", {"at": "T=5,R=3,P=1,delta=0.9", "weak": True}, 29),
        ("sh", {"at": "T=3,R=4,P=2,S=0,delta1=0.9,delta2=0.2"}, 12),
        ("donation", {"at": "b=3,c=1,delta=0.9", "turns": True, "memory": 2}, 1),
        ("donation", {"at": "b=3,c=1,delta=0.99", "turns": True, "memory": 2, "error": 0.01}, 1),
        ("public-goods", {"at": "r=2,delta=0.9", "view": "count", "symmetric": True}, 5),
        ("public-goods", {"at": "r=3,delta=0.9", "view": "count", "symmetric": True, "players": 4}, 12),
        ("public-goods", {"at": "r=3,delta=0.9", "view": "count", "symmetric": True, "players": 5}, 29),
        ("two-state", {"at": "b1=2,b2=1.2,c=1,delta=0.9", "memory": 1}, 3),
        ("klein", {"at": "delta=0.95", "actions": 6}, 1),
        ("klein", {"at": "delta=0.5"}, 2),
        ("klein", {"at": "delta=0.8"}, 0),
        ("klein", {"at": "delta=0.8", "weak": True}, 6),
    ],
)
def test_other_models_have_the_reference_counts(game, options, expected):
    assert enumerator.absorbing(game, **options).count == expected

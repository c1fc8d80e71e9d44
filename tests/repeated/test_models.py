import json
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import enumerator
from enumerator.api.options import prepare_repeated
from enumerator.budget import Budget
from enumerator.repeated.checking.check import check
from enumerator.repeated.notation.strategies import parse_strategy
from enumerator.repeated.play.stationary import cooperation
from enumerator.repeated.serialise import pack, unpack
from tests.brute_force import World, digits
from tests.models import KINDS, random_model

CASES = list(product(KINDS, range(6)))
TINY = Fraction(1, 10**12)


def checked(repeated, profile):
    return check(repeated, repeated.space(Budget()), profile)


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_q_values_and_verdicts_are_those_of_the_brute_force(kind, seed):
    model = random_model(kind, seed)
    world, profile = model.world, model.random_profile()
    for weak in (False, True):
        result = checked(model.repeated(weak=weak), profile)
        assert (result.verdict == "always") == world.is_absorbing(profile, weak)
    copy = checked(unpack(json.loads(json.dumps(pack(result.repeated)))), profile)
    assert (copy.repeated.weak, copy.repeated.symmetric) == (True, result.repeated.symmetric)
    for player in world.players:
        expected = list(world.q_values(profile, player).values())
        for found in (result, copy):
            assert [found.q_row(player, state) for state in range(len(expected))] == expected


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_shares_of_time_are_those_of_the_brute_force(kind, seed):
    model = random_model(kind, seed)
    world, profile = model.world, model.random_profile()
    result = checked(model.repeated(), profile)
    trembling = World(world.rules, world.sees, world.deltas, [TINY] * len(world.deltas))
    limit = trembling.shares(profile, restart=TINY**20)
    assert list(result.stationary_limit.values()) == pytest.approx(limit, abs=1e-8)
    assert cooperation(result.repeated, np.array([result.play])) == [result.cooperation]
    shares = world.shares(profile, restart=TINY) if result.repeated.noisy else limit
    assert list(result.stationary.values()) == pytest.approx(shares, abs=1e-8)
    steps = [world.step(profile, state) for state in world.states]
    for player in world.players:
        earned = sum(share * p * paid[player] for share, step in zip(shares, steps, strict=True) for p, paid, _ in step)
        assert result.payoffs[player] == pytest.approx(earned, abs=1e-7)


@pytest.mark.parametrize("seed", range(0, 12, 2))
def test_a_recurrent_class_has_the_payoffs_of_the_brute_force(seed):
    model = random_model("states", seed)
    world, profile = model.world, model.random_profile()
    repeated = model.repeated()
    (path,) = check(repeated, repeated.space(Budget()), profile, start=0).paths
    flows = zip(world.shares(profile, restart=TINY), world.states, strict=True)
    earned = sum(share * p * paid[0] for share, state in flows for p, paid, _ in world.step(profile, state))
    payoffs = [cycle.payoffs[0] for cycle in path.cycles]
    assert min(payoffs) - 1e-8 < earned < max(payoffs) + 1e-8
    assert repeated.environment.deterministic or all(sum(cycle.shares) == 1 for cycle in path.cycles)


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_best_responses_are_those_of_the_brute_force_or_are_refused(kind, seed):
    model = random_model(kind, seed)
    repeated, world = model.repeated(), model.world
    if repeated.restricted:
        with pytest.raises(enumerator.InputError, match="no strategy expresses"):
            enumerator.network(model.game, **model.options)
        return
    _, *others = model.random_profile()
    opponent = ["".join(map(str, other)) for other in others]
    best = {own for own in world.strategies(0) if world.responds((own, *others), 0, weak=True)}
    for weak, expected in ((True, best), (False, {min(best)})):
        edges = enumerator.responses(model.game, opponent=opponent, weak=weak, **model.options).edges
        assert {(digits([edge.response])[0], edge.tied) for edge in edges} == {(own, len(best) > 1) for own in expected}


@pytest.mark.parametrize(("game", "options"), [("two-state", {"memory": 1}), ("pd", {"turns": True, "memory": 3})])
def test_the_mirror_of_a_symmetric_game_exchanges_the_players(game, options):
    repeated, _ = prepare_repeated(game, **options)
    environment = repeated.environment
    assert repeated.symmetric
    assert (repeated.players[0].view == repeated.players[1].view[list(environment.mirror)]).all()
    for state, image in enumerate(environment.mirror):
        one, other = environment.subgame(state), environment.subgame(image)
        for outcome, (branch,) in zip(one.outcomes, one.lotteries, strict=True):
            (swapped,) = other.lotteries[other.outcomes.index(outcome[::-1])]
            assert swapped == (branch.chance, branch.payoffs[::-1], environment.mirror[branch.successor])


@pytest.mark.parametrize("options", [{"unequal": True}, {"memory": "2,1"}, {"at": "epsilon1=0.1"}])
def test_unequal_players_cannot_change_places(options):
    assert not prepare_repeated("pd", **options)[0].symmetric


@pytest.mark.parametrize(
    ("game", "options", "name", "expected"),
    [
        ("pd", {"view": "others"}, "tft", "01"),
        ("pd", {"view": "others", "memory": 2}, "01", "0101"),
        ("pd", {"turns": True}, "tft", "01"),
        ("pd", {"turns": True, "memory": 2}, "wsls", "1001"),
        ("public-goods", {"view": "count", "players": 4}, "wsls", "10000001"),
        ("two-state", {"memory": 1}, "grim", "0001000"),
        ("two-state", {"memory": 1}, "10", "1111000"),
        ("ecological", {}, "all-c", "10"),
    ],
)
def test_names_and_shorter_strategies_follow_the_view(game, options, name, expected):
    repeated, _ = prepare_repeated(game, **options)
    assert [parse_strategy(name, repeated, player) for player in (0, 1)] == [digits([expected])[0]] * 2


def test_the_ecological_thresholds_are_those_of_the_closed_forms():
    at = "f=1.2,c=5,q=0.02,r=0.0001,delta=0.99"
    (cooperating,) = enumerator.check("ecological", "all-c", at=at).domain.solved.intervals
    (defecting,) = enumerator.check("ecological", "all-d", at=at).domain.solved.intervals
    assert (cooperating.low, round(float(cooperating.high), 6)) == (None, -0.999404)
    assert (round(float(defecting.low), 6), defecting.high) == (-5.919416, 0)


def test_tit_for_tat_is_subgame_perfect_only_on_a_line():
    result = enumerator.check("donation", "tft", weak=True)
    assert sorted(map(str, result.conditions)) == ["c >= delta*b", "delta*b >= c"]
    assert enumerator.check("donation", "tft").verdict == "never"


@pytest.mark.parametrize(("name", "least"), [("all-or-none", 1.5258), ("wsls", 2.0412)])
def test_thresholds_with_errors_in_the_patient_limit_are_the_published_ones(name, least):
    result = enumerator.check("donation", name, memory=2, error=0.01, at="c=1,delta=1")
    assert round(float(result.domain.solved.intervals[0].low), 4) == least


@pytest.mark.parametrize("weak", [False, True])
def test_the_patient_limit_agrees_with_a_discount_near_one_on_its_boundaries_too(weak):
    for strategy in map("".join, product("01", repeat=4)):
        conditions = enumerator.check("sh", strategy, at="P=1,S=0,R=4,delta=1", weak=weak).conditions
        for temptation in (Fraction(step, 2) for step in range(3, 8)):
            at = {"P": 1, "S": 0, "R": 4, "T": temptation}
            near = enumerator.check("sh", strategy, at=at | {"delta": 1 - TINY}, weak=weak).verdict == "always"
            assert all(condition.holds(at) for condition in conditions) == near


def test_a_boundary_that_is_only_partly_included_is_settled_by_the_other_conditions_or_left_undecided():
    repeated, budget = prepare_repeated("donation", at="delta=1")
    space, names = repeated.space(budget), dict(zip(repeated.game.ring.names(), repeated.game.ring.gens(), strict=True))
    b, c, delta = names["b"], names["c"], names["delta"]
    borderline = space.positive(b - 2 * c + (1 - delta) * (c - 1))
    for other, expected in ((c - 1, "b >= 2*c"), (1 - c, "b > 2*c")):
        assert expected in map(str, space.region([borderline, space.positive(other)]).conditions)
    with pytest.raises(enumerator.Undecided, match="only a part of the boundary"):
        space.region([borderline])


def test_a_weak_threshold_includes_its_bound():
    (threshold,) = enumerator.check("donation", "grim", weak=True).domain.solved.thresholds
    assert str(threshold) == "delta >= c/b"


@pytest.mark.parametrize(
    ("command", "game", "options", "message"),
    [
        ("responses", "pd", {"unequal": True, "at": "delta=0.9"}, "name delta1, delta2 instead"),
        ("responses", "pd", {"at": "delta1=1"}, "For the limit"),
        ("responses", "pd", {"at": "delta=1", "assume": "delta > 1/2"}, "no assumption may be about delta"),
        ("responses", "pd", {"error": "T"}, "needs a new name"),
        ("responses", "pd", {"error": 1.5}, r"error must lie in \[0, 1\]"),
        ("responses", "pd", {"memory": "1,2,3"}, "3 numbers for 2 players"),
        ("responses", "pd", {"memory": "1.5"}, "whole numbers"),
        ("responses", "pd", {"turns": True, "view": "own"}, "cannot be combined"),
        ("responses", "pd", {"players": 3}, "applies only to"),
        ("responses", "public-goods", {"turns": True}, "two players"),
        ("responses", "two-state", {"turns": True}, "has states"),
        ("responses", "two-state", {"view": "own"}, "the memory is 0"),
        ("equilibria", "two-state", {}, "has states"),
        ("export", "cournot", {}, "has states"),
    ],
)
def test_what_cannot_be_combined_is_refused_with_the_reason(command, game, options, message):
    with pytest.raises(enumerator.InputError, match=message):
        getattr(enumerator, command)(game, **options)

import pickle
import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import enumerator
from enumerator.budget import Budget
from enumerator.repeated.checking.check import check
from enumerator.repeated.environments.mixtures import as_choice
from tests.models import KINDS, random_model

AXELROD = "T=5,R=3,P=1,S=0"
GENEROUS = "P(C|DD)=1/3, P(C|DC)=1, P(C|CD)=1/3, P(C|CC)=1"


def memory_one(*chances):
    """From the literature's order."""
    return ", ".join(f"P(C|{state})={p}" for state, p in zip(["CC", "CD", "DC", "DD"], chances, strict=True))


def mixed(rng, action, count):
    weights = [rng.randint(0, 2) + (other == action) for other in range(count)]
    return tuple(Fraction(weight, sum(weights)) for weight in weights)


@pytest.mark.parametrize(("kind", "seed"), list(product(KINDS, range(3))))
def test_values_verdicts_and_shares_are_those_of_the_brute_force(kind, seed):

    model = random_model(kind, seed)
    world, repeated = model.world, model.repeated(weak=True)
    profile = [
        [mixed(model.rng, *pair) for pair in zip(strategy, repeated.action_counts(player), strict=True)]
        for player, strategy in enumerate(model.random_profile())
    ]
    result = check(repeated, repeated.space(Budget()), [tuple(map(as_choice, own)) for own in profile])
    assert enumerator.check(model.game, *result.strategies, **model.options).play == result.play
    for player in world.players:
        table = world.q_values(profile, player)
        assert [result.q_row(player, state) for state in range(repeated.states)] == list(table.values())
    gains = [list(world.gains(profile, player).values()) for player in world.players]
    on_path = [own[state] for own in gains for path in result.paths for state in path.states]
    assert result.verdicts.absorbing.holds == all(once == 0 for own in gains for once, _ in own)
    assert result.verdicts.nash_on_path.largest_gain == max(best for _, best in on_path)
    if not repeated.noisy:
        world.epsilons = [Fraction(1, 10**12)] * len(profile)
    shares = world.shares(profile, Fraction(1, 10**60))
    assert max(abs(a - b) for a, b in zip(result.stationary.values(), shares, strict=True)) < 1e-9


def test_an_extortioner_takes_three_times_the_others_surplus():
    """Press and Dyson (2012), with χ = 3."""
    rng, extortion = random.Random(0), memory_one("11/13", "1/2", "7/26", 0)
    for _ in range(5):
        other = memory_one(*(Fraction(rng.randint(1, 9), 10) for _ in range(4)))
        own, others = enumerator.check("pd", extortion, other, at=f"{AXELROD},delta=0.9").payoffs
        assert own - 1 == 3 * (others - 1)
    result = enumerator.check("pd", extortion, "all-c", at=f"{AXELROD},delta=0.9")
    assert result.payoffs == result.paths[0].cycle.payoffs == (Fraction(41, 11), Fraction(21, 11))
    assert result.cooperation_rates == (Fraction(7, 11), 1)


def test_generous_tit_for_tat_may_forgive_up_to_a_third():
    """Nowak and Sigmund (1992): min(1 − (T − R)/(R − S), (R − P)/(T − P))."""

    def is_nash(q):
        result = enumerator.check("pd", memory_one(1, q, 1, q), at=f"{AXELROD},delta=1", start="CC")
        return result.verdicts.nash_on_path.holds

    assert [is_nash(q) for q in ("0.333", "0.334")] == [True, False]


def test_it_is_subgame_perfect_only_where_it_leaves_the_other_indifferent(run):
    """That is, at q = 1 − c/(δb)."""
    strategy = "P(C|*C)=1, P(C|*D)=1/2"
    (only,) = enumerator.check("donation", strategy, at="b=3,c=1", weak=True).domain.solved.intervals
    assert only.low == only.high == Fraction(2, 3)
    assert "subgame-perfect, though" in run("check", "donation", strategy, "--at", "b=3,c=1,delta=2/3").out
    assert enumerator.check("donation", strategy).verdict == "never"


@pytest.mark.parametrize(
    "given",
    [
        GENEROUS,
        "p(c|*c) = 1; p(d|*d) = 2/3",
        "P(C)=1 P(C|CD)=1/3 P(C|DD)=1/3 P(D|DD)=2/3",
        [[2 / 3, 1 / 3], [0, 1], [1 - 1 / 3, 1 / 3], [0, 1]],
        [[Fraction(2, 3), Fraction(1, 3)], [0, 1]] * 2,
        np.array([[2 / 3, 1 / 3], [0, 1]] * 2, dtype=np.float32),
        "state,C,D\nCC,1,0\nCD,1/3,2/3\nDC,1,0\nDD,1/3,2/3\n",
        "state,P(C),P(D)\nCC,1,0\nCD,1/3,2/3\nDC,1,0\nDD,0.333333333333333,0.666666666666667\n",
        "state,P(C)\nCC,1\nCD,1/3\nDC,1\nDD,1/3\n",
        ",prob_D\nCC,0\nCD,2/3\nDC,0\nDD,2/3\n",
    ],
)
def test_one_strategy_is_read_from_text_arrays_and_files(given, tmp_path):
    if isinstance(given, str) and "\n" in given:
        (path := tmp_path / "mixed.csv").write_text(given)
        given = path
    assert enumerator.check("pd", given, at=f"{AXELROD},delta=0.9").strategies == (GENEROUS, GENEROUS)


def test_certain_chances_are_a_pure_strategy():
    assert enumerator.check("pd", memory_one(1, 0, 0, 0)).strategies == ("0001", "0001")


def test_a_mixed_result_pickles_and_has_a_graph():
    result = pickle.loads(pickle.dumps(enumerator.check("pd", GENEROUS, at=f"{AXELROD},delta=0.9")))
    assert result.to_networkx().edges["DD", "CC"] == {"outcome": "CC", "chance": "1/9"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1,1/3,1,1/3"], "P(C|CC)=1"),
        (["(1, 0.3, 1, 0.3)"], "papers differ in their order"),
        (["gtft"], "how generous"),
        (["P(C|CC)=1"], "no probability in the state DD"),
        (["P(C)=1.5"], "[0, 1]"),
        (["P(C)=q"], "Expected a number"),
        (["P(C)=0.3, P(D)=0.6"], "add up to 9/10"),
        (["P(C|C*)=1, P(C|*C)=0"], "P(C|CC)=… two values"),
        (["P(X)=1"], "Unknown action 'X'"),
        ([GENEROUS, "--deviate"], "a player mixes"),
    ],
)
def test_bad_chances_are_explained(arguments, message, refusal):
    assert message in " ".join(refusal("check", "pd", *arguments).split())


def test_a_softmax_over_many_prices_is_refused_with_the_way_on():
    weights = np.random.default_rng(0).random((225, 15))
    with pytest.raises(enumerator.InputError, match=r"too large.*--greedy"):
        enumerator.check("calvano", weights / weights.sum(axis=1, keepdims=True), at="delta=0.95")


def test_other_commands_decline_a_mixed_strategy(refusal, tmp_path):
    assert "only `check`" in " ".join(refusal("responses", "pd", "--opponent", GENEROUS).split())
    np.save(table := tmp_path / "q.npy", [[0.4, 0.6]] * 4)
    assert "--greedy" in refusal("draw", "states", "pd", table, "-o", tmp_path / "states.svg")
    enumerator.draw("states", "pd", table, greedy=True, output=tmp_path / "states.svg")
    assert "All-C" in (tmp_path / "states.svg").read_text()

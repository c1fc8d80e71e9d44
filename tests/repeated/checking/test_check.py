import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy

import enumerator
from enumerator.algebra.intervals import Interval
from enumerator.repeated.checking.verdicts import Judge
from tests.brute_force import BruteForce, digits, two_by_two
from tests.random_games import random_discount, random_payoffs, write_game

POINT = "T=5,R=3,P=1,S=0,delta=0.9"


def inside(value, intervals):
    return any(
        (i.low < value < i.high) or (i.includes_low and value == i.low) or (i.includes_high and value == i.high)
        for i in intervals
    )


def test_check_agrees_with_the_census_on_every_pair():
    census = {p.strategies: p for p in enumerator.absorbing("hd").profiles}
    strategies = ["".join(bits) for bits in product("01", repeat=4)]
    game = enumerator.load("hd")
    for pair in [*census, *random.Random(0).sample(list(product(strategies, repeat=2)), 40)]:
        result = enumerator.check(game, *pair)
        assert (result.verdict == "never") == (pair not in census) == bool(result.violations)
        if pair in census:
            assert (result.conditions, result.cooperation) == (census[pair].conditions, census[pair].cooperation)


@pytest.mark.parametrize(
    ("shape", "memory", "epsilon", "learner"),
    [
        ((2, 2), 0, 0, "q"),
        ((2, 2), 2, 0, "q"),
        ((3, 2), 1, 0, "q"),
        ((4, 4), 1, 0, "q"),
        ((2, 3, 2), 1, 0, "q"),
        ((2, 3), 1, Fraction(1, 7), "q"),
        ((2, 2, 2), 1, Fraction(1, 7), "sarsa"),
    ],
)
def test_q_values_and_verdicts_are_those_of_the_brute_force(shape, memory, epsilon, learner, tmp_path):
    rng = random.Random(f"{shape}{memory}")
    payoffs, delta = random_payoffs(rng, shape, 3), random_discount(rng)
    brute, game = BruteForce(payoffs, delta, memory, epsilon, learner), write_game(tmp_path / "game.toml", payoffs)
    profile = [tuple(rng.randrange(count) for _ in brute.histories) for count in shape]
    for turn in range(4):
        options = {"memory": memory, "learner": learner, "at": {"delta": delta, "epsilon": epsilon}}
        result = enumerator.check(game, *profile, **options)
        path = [brute.histories[state] for path in result.paths for state in path.states]
        anywhere, on_path, by_best = [], [], []
        for player in brute.players:
            table = brute.q_values(profile, player)
            assert [list(row.values()) for row in result.q_values[player].values()] == table
            responding = [*profile[:player], brute.best_response(profile, player), *profile[player + 1 :]]
            rows = zip(brute.own_order[player], profile[player], table, brute.q_values(responding, player), strict=True)
            for history, own, row, best in rows:
                gains = [value - row[own] for action, value in enumerate(row) if action != own]
                anywhere += gains
                on_path += gains * (history in path)
                by_best += [max(best) - row[own]] * (history in path)
        assert [v.largest_gain for v in result.verdicts] == [max(anywhere), max(by_best), max(on_path)]
        assert [v.holds for v in result.verdicts] == [max(anywhere) < 0, max(by_best) <= 0, max(on_path) <= 0]
        assert Judge(result.repeated, result.play).holds([s for p in result.paths for s in p.states]) == tuple(
            v.holds for v in result.verdicts
        )
        assert sorted(v.gain for v in result.violations) == sorted(gain for gain in anywhere if gain >= 0)
        if epsilon:
            assert list(result.stationary.values()) == brute.stationary(profile)
        profile[turn % len(shape)] = brute.best_response(profile, turn % len(shape))


def test_the_sets_of_discounts_hold_exactly_where_the_verdicts_do():
    payoffs, rng, seen = "T=4,R=3,P=1,S=0", random.Random(1), set()
    absorbing = enumerator.absorbing("pd", memory=2, at=payoffs).profiles
    for profile in rng.sample(absorbing, 12):
        (path,) = enumerator.check("pd", *profile.strategies, memory=2, at=payoffs, start="CC").paths
        for delta in (Fraction(1, 3), Fraction(1, 2), random_discount(rng)):
            at = f"{payoffs},delta={delta}"
            there = enumerator.check("pd", *profile.strategies, memory=2, at=at, start="CC").verdicts
            truth = BruteForce(two_by_two(4, 3, 1, 0), delta, 2).is_absorbing(digits(profile.strategies))
            assert inside(delta, path.verdicts.absorbing.discounts) == truth
            assert inside(delta, path.verdicts.one_shot_on_path.discounts) == there.one_shot_on_path.holds
            seen.add((truth, there.one_shot_on_path.holds))
    assert len(seen) == 3


def test_the_three_notions_differ():
    def holds(strategies, start):
        return [v.holds for v in enumerator.check("pd", *strategies, at=POINT, start=start).verdicts]

    assert holds(["grim"], "CC") == [True, True, True]
    assert holds(["tft"], "CC") == [False, True, True]
    assert holds(["1101"], "CC") == [False, False, True]


def test_a_tie_is_named_and_is_not_absorbing(run, run_json):
    arguments = ("check", "pd", "grim", "--at", "T=0.4,R=0.3,P=0.2,S=0.1,delta=0.5")
    found = run_json(*arguments)
    assert found["verdict"] == "never"
    assert found["violations"][0] == {"player": 1, "state": "CC", "action": "D", "gain": "0", "tie": True}
    assert "because of a tie" in run(*arguments).out


def test_tit_for_tat_fails_on_two_deviations_that_cannot_both_lose():
    result = enumerator.check("pd", "tft")
    first, second = (violation.gain.to_sympy() for violation in result.violations)
    assert result.joint
    assert sympy.simplify(first + second) == 0


def test_stationary_distributions_are_the_published_ones():
    e = sympy.Symbol("epsilon")
    expected = [1 - (5 - 2 * e) * e / 4, (2 - e) * e / 4, (2 - e) * e / 4, e / 4]
    grim = enumerator.check("pd", "grim", explore=True)
    assert [share.to_sympy() for share in grim.stationary.values()] == [sympy.expand(x) for x in expected]
    assert list(grim.stationary_limit.values()) == [1, 0, 0, 0]
    assert set(map(str, enumerator.check("pd", "tft").stationary_in_epsilon.values())) == {"1/4"}


@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 3), (2, 2, 2)])
def test_the_limit_is_near_the_distribution_at_a_tiny_epsilon(shape, tmp_path):
    rng = random.Random(str(shape))
    payoffs = random_payoffs(rng, shape)
    brute, game = BruteForce(payoffs, 0, epsilon=Fraction(1, 10**12)), write_game(tmp_path / "game.toml", payoffs)
    for _ in range(8):
        sticky = [[own[-1][i] if rng.random() < 0.6 else rng.randrange(count) for own in brute.own_order[i]]
                  for i, count in enumerate(shape)]  # fmt: skip
        limit = enumerator.check(game, *sticky, at="delta=0.5").stationary_limit.values()
        assert max(abs(a - b) for a, b in zip(limit, brute.stationary(sticky), strict=True)) < 1e-9


@pytest.mark.parametrize("memory", [3, 4])
def test_all_or_none_needs_the_whole_punishment_to_deter(memory):
    result = enumerator.check("pd", "all-or-none", memory=memory)
    relation, (d, T, R, P) = result.domain.to_sympy(), sympy.symbols("delta T R P")
    assert sympy.expand(relation.lhs - relation.rhs - sum(d**k for k in range(1, memory + 1)) * (R - P)) == R - T
    assert result.cooperation == 1


def test_thresholds_are_exact_algebraic_numbers(run_json):
    found = run_json("check", "pd", "all-or-none", "--memory", 2, "--at", "T=4,R=3,P=2,S=0")
    assert found["absorbing"]["delta"][0]["low"]["polynomial"] == "x**2 + x - 1"


def test_a_forced_deviation_is_followed_until_play_settles(run_json, tmp_path):
    figure = tmp_path / "punishment.svg"
    (path,) = run_json("check", "pd", "wsls", "--at", POINT, "--deviate", "--deviator", 2, "--figure", figure)["paths"]
    assert path["punishment"]["outcomes"] == ["CD", "DD", "CC", "CC"]
    assert (path["punishment"]["returns"], path["punishment"]["gain"]) == (True, "1/5")
    assert "<svg" in figure.read_text()
    (path,) = enumerator.check("pd", "grim", at=POINT, start="CC", deviate=True).paths
    assert not path.punishment.returns
    assert path.verdicts.one_shot_on_path.discounts == (Interval(Fraction(1, 2), Fraction(1), includes_low=True),)


@pytest.mark.parametrize(
    "text",
    [
        "0\n1\n0\n1\n",
        "0,1,0,1\n",
        "0,1\n0,1\n",
        "D\nC\nD\nC\n",
        "action\n0.0\n1.0\n0.0\n1.0\n",
        "2,1\n1,2\n2,1\n1,2\n",
        ",0,1\n0,2,1\n1,1,2\n2,2,1\n3,1,2\n",
        "state,C,D\nCC,2,1\nCD,1,2\nDC,2,1\nDD,1,2\n",
        "action,state\n1,CC\n0,CD\n1,DC\n0,DD\n",
        "\ufeffD;C\r\n0,5;0,25\r\n0,25;0,5\r\n0,5;0,25\r\n0,25;0,5\r\n\r\n",
    ],
)
def test_policies_and_q_tables_are_read_from_csv(text, tmp_path):
    (path := tmp_path / "policy.csv").write_text(text, newline="")
    assert enumerator.check("pd", path).strategies == ("0101", "0101")


def test_arrays_may_unfold_the_states_and_list_player_one_first(tmp_path):
    q_table = np.eye(2)[[0, 1, 0, 1]]
    np.save(path := tmp_path / "q.npy", q_table.reshape(2, 2, 2).astype(np.float32))
    assert enumerator.check("pd", path, q_table).strategies == ("0101", "0101")
    assert enumerator.check("pd", path, state_order="player").strategies == ("0101", "0011")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (np.zeros((2, 4)), "a Q-table (4, 2)"),
        (np.array([[0, 1], [0, 1], [0, np.nan], [1, 0]]), "[2, 1]"),
        (np.array([0, 1, 2, 1]), "from 0 to 1"),
        (np.array([0, 0.5, 1, 1]), "[1]"),
        (np.array([{}, {}], dtype=object), "not an array of numbers"),
    ],
)
def test_a_bad_table_is_refused_with_the_shape_or_the_cell(table, message, refusal, tmp_path):
    np.save(path := tmp_path / "bad.npy", table)
    assert message in refusal("check", "pd", path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["010"], "4 states"),
        (["grimm"], "Did you mean 'grim'"),
        (["tf2t"], "--memory 2"),
        (["grim", "tft", "wsls"], "Expected 2"),
        (["grim", "--start", "CX"], "'X'"),
        (["grim", "--start", "CC,DD"], "2 rounds"),
        (["missing.npy"], "missing.npy"),
        (["grim", "--memory", "6"], "1,024"),
    ],
)
def test_bad_strategies_and_states_are_explained(arguments, message, refusal):
    assert message in refusal("check", "pd", *arguments)

import re
from fractions import Fraction
from itertools import product
from math import prod, sqrt

import numpy as np
import pytest
import z3

import enumerator
from enumerator.algebra.numbers import Algebraic
from enumerator.budget import Budget
from enumerator.stage.payoffs import integer_payoffs
from enumerator.stage.polytope import vertices
from enumerator.stage.supports import support_equilibria

F = Fraction


def random_game(seed, shape, values):
    return enumerator.from_arrays(*np.random.default_rng(seed).integers(0, values, (len(shape), *shape)))


def regret(game, profile):
    """The most that anyone gains by deviating, from the definition."""
    table = dict(zip(game.outcomes, game.numeric_payoffs("The test"), strict=True))
    gains = []
    for player, own in enumerate(profile):
        values = [0] * len(own)
        for outcome, payoffs in table.items():
            others = prod(profile[other][action] for other, action in enumerate(outcome) if other != player)
            values[outcome[player]] += others * payoffs[player]
        gains.append(max(values) - sum(chance * value for chance, value in zip(own, values, strict=True)))
    return max(gains)


def floats(profile):
    return [[float(chance) for chance in own] for own in profile]


def first_actions(entry):
    return tuple(own[0] for own in entry.witness)


def test_the_horse_has_two_pure_equilibria_for_every_p(run_json):
    found = run_json("equilibria", "horse")
    assert [(e["labels"], e["conditions"], e["sequential"]) for e in found["pure"]] == [
        (["l", "r", "l"], [], None),
        (["r", "r", "r"], [], None),
    ]
    assert found["mixed"] is None


@pytest.mark.parametrize("p", [F(2), F(3), F(25, 8), F(13, 4), F(7, 2), F(5)])
def test_the_horse_has_the_known_mixed_equilibria(p):
    found = enumerator.equilibria("horse", at={"p": p})
    interior = [(2 * (7 - 2 * p) / (29 - 7 * p), (7 - 2 * p) / (5 - p), 1 / (p - 2))] if 3 < p < 3.5 else []
    assert [first_actions(e) for e in found.mixed if e.isolated] == interior
    continua = {e.support: list(map(str, e.conditions)) for e in found.mixed if not e.isolated}
    bound = min(F(2, 3), 1 / (p - 2)) if p > 2 else F(2, 3)
    assert continua == {
        ((0,), (0, 1), (0,)): ["1 >= 2*x2_0"],
        ((1,), (1,), (0, 1)): [f"{bound.numerator} >= {bound.denominator}*x3_0"],
    } | ({((0, 1), (0, 1), (0,)): ["2*x2_0 = 1", "4*x1_0 >= 1"]} if p == 3 else {})
    assert [(e.isolated, e.sequential) for e in found.pure] == [(False, p <= 3), (False, True)]


def test_pure_equilibria_come_with_their_conditions():
    game = enumerator.from_arrays([["P", "T"], ["S", "R"]], assume="T > P")
    found = {e.actions: sorted(map(str, e.conditions)) for e in enumerator.equilibria(game).pure}
    assert found == {(0, 0): ["P >= S"], (0, 1): ["S >= P", "T >= R"], (1, 0): ["S >= P", "T >= R"], (1, 1): ["R >= T"]}
    assert [e.actions for e in enumerator.equilibria("pd").pure] == [(0, 0)]


def test_an_equilibrium_that_holds_at_one_parameter_value_is_kept():
    game = enumerator.from_arrays([["a", 0], [0, 0]], [["-a", 0], [0, 0]])
    assert enumerator.equilibria(game).pure[0].witness == {"a": 0}


def test_a_continuum_is_reported_as_one():
    found = enumerator.equilibria(enumerator.from_arrays([[1, 0], [1, 2]], [[2, 0], [0, 1]]))
    assert [(e.actions, e.isolated) for e in found.pure] == [((0, 0), False), ((1, 1), True)]
    (continuum,) = found.mixed
    assert (continuum.support, continuum.isolated) == (((0, 1), (0,)), False)
    assert continuum.vertices == (((F(1, 3), F(2, 3)), (1, 0)), ((1, 0),))


def test_time_can_run_out_after_the_vertices_are_found(monkeypatch):
    monkeypatch.setattr("enumerator.stage.bimatrix.vertices", lambda matrix, _: vertices(matrix, Budget()))
    monkeypatch.setattr("enumerator.stage.bimatrix._intersections", lambda sets, _: set(sets))
    assert not enumerator.equilibria(enumerator.from_arrays(np.eye(3)), max_time=1e-9).complete


def test_a_coordination_game_has_an_equilibrium_on_every_common_support():
    found = enumerator.equilibria(enumerator.from_arrays(np.diag(range(1, 7))))
    assert len(found.pure) + len(found.mixed) == 2**6 - 1


@pytest.mark.parametrize("seed", range(30))
def test_polytopes_and_supports_agree_on_two_players(seed):
    game = random_game(seed, (3, 3), 3 if seed % 3 else 50)
    found = enumerator.equilibria(game)
    entries, undecided = support_equilibria(integer_payoffs(game, "The test"), Budget())
    assert not undecided
    assert {e.witness for e in found.mixed if e.isolated} == {e.witness for e in entries if e.isolated and not e.pure}
    assert {tuple((a,) for a in e.actions): e.isolated for e in found.pure} == {
        e.support: e.isolated for e in entries if e.pure
    }
    assert all(regret(game, e.witness) == 0 for e in found.mixed)
    for entry in (e for e in entries if not e.isolated):
        assert any(all(set(a) <= set(b) for a, b in zip(entry.support, e.support, strict=True)) for e in found.mixed)


@pytest.mark.parametrize("seed", range(25))
def test_three_players_miss_no_equilibrium_on_a_grid(seed):
    game = random_game(seed, (2, 2, 2), 3)
    entries, undecided = support_equilibria(integer_payoffs(game, "The test"), Budget())
    assert not undecided
    assert all(regret(game, floats(entry.witness)) < 1e-9 for entry in entries)
    for chances in product([F(0), F(1, 3), F(1, 2), F(2, 3), F(1)], repeat=3):
        profile = tuple((chance, 1 - chance) for chance in chances)
        support = tuple(tuple(a for a in (0, 1) if own[a]) for own in profile)
        point = {f"x{player + 1}_0": chance for player, chance in enumerate(chances)}
        listed = any(
            all(c.holds(point) for c in e.conditions) if e.continuum else e.witness == profile
            for e in entries
            if e.support == support
        )
        assert listed == (regret(game, profile) == 0)


def advantages(*functions):
    """The game in which each player's first action pays a function of the others' more than its second does."""

    def payoff(*outcome):
        first = [1 - action for action in outcome]
        return [own * function(*first) for own, function in zip(first, functions, strict=True)]

    return enumerator.from_function(payoff, *[range(2)] * len(functions))


def test_one_support_can_hold_two_irrational_equilibria():
    game = advantages(lambda x, y, z: 5 * y * z - 1, lambda x, y, z: x + z - 1, lambda x, y, z: x - y)
    inner = [e for e in enumerator.equilibria(game).mixed if e.support == ((0, 1),) * 3]
    assert [(e.isolated, e.witness[0][0].polynomial) for e in inner] == [(True, "5*x**2 - 5*x + 1")] * 2
    assert [float(e.witness[2][0]) for e in inner] == pytest.approx([(1 + sqrt(0.2)) / 2, (1 - sqrt(0.2)) / 2])


def test_a_double_root_is_one_equilibrium():
    game = advantages(lambda x, y, z: 4 * y * z - 1, lambda x, y, z: x + z - 1, lambda x, y, z: x - y)
    inner = [e for e in enumerator.equilibria(game).mixed if e.support == ((0, 1),) * 3]
    assert [(first_actions(e), e.isolated) for e in inner] == [((F(1, 2),) * 3, True)]


def test_a_complex_curve_with_one_real_point_is_no_continuum():
    # With u, v, w, t the distances from 1/2, the equations come to w = u, t = v and u² + v² = 0.
    game = advantages(
        lambda a, b, c, d, e: b - d,
        lambda a, b, c, d, e: a - c,
        lambda a, b, c, d, e: 2 * e - 1,
        lambda a, b, c, d, e: 1 - 2 * e,
        lambda a, b, c, d, e: (2 * a - 1) * (2 * c - 1) + (2 * b - 1) * (2 * d - 1),
    )
    inner = [e for e in enumerator.equilibria(game).mixed if e.support == ((0, 1),) * 5]
    assert [(first_actions(e), e.continuum, e.isolated) for e in inner] == [((F(1, 2),) * 5, False, True)]


def test_equivalent_actions_turn_an_irrational_point_into_a_continuum():
    game = advantages(lambda x, y, z: 5 * y * z - 1, lambda x, y, z: x + z - 1, lambda x, y, z: x - y)
    doubled = enumerator.from_arrays(*(a[[0, 0, 1]] for a in integer_payoffs(game, "The test").arrays))
    found = enumerator.equilibria(doubled)
    inner = [e for e in found.mixed if e.support == ((0, 1, 2), (0, 1), (0, 1))]
    assert found.equivalent == (((0, 1),), (), ())
    assert len(inner) == 2
    assert all(e.continuum and isinstance(e.witness[0][0], Algebraic) for e in inner)
    assert all(regret(doubled, floats(e.witness)) < 1e-9 for e in inner)


@pytest.mark.parametrize("shape", [(2, 2, 2, 2), (3, 3, 2), (7, 5)])
def test_a_generic_game_has_an_odd_number_of_equilibria(shape):
    for seed in range(3):
        game = random_game(seed, shape, 10**6)
        found = enumerator.equilibria(game)
        assert (len(found.pure) + len(found.mixed)) % 2 == 1
        assert all(e.isolated and regret(game, floats(e.witness)) < 1e-6 for e in found.mixed)


def test_bertrand_unravels_to_the_lowest_price():
    found = enumerator.equilibria("bertrand", actions=30)
    assert ([(e.actions, e.isolated) for e in found.pure], found.mixed) == ([((0, 0), True)], ())


def test_an_action_that_only_ties_with_a_mixture_is_kept():
    found = enumerator.equilibria(enumerator.from_arrays([[2, 0], [0, 2], [1, 1]], [[0, 1], [1, 0], [0, 0]]))
    assert [e.support for e in found.mixed] == [((0, 1, 2), (0, 1))]


@pytest.mark.parametrize("seed", range(4))
def test_bisection_rules_out_no_support_that_holds_an_equilibrium(monkeypatch, seed):
    game = random_game(seed, (3, 3, 2), 4 if seed % 2 else 1000)
    found = enumerator.equilibria(game).mixed
    assert found
    monkeypatch.setattr("enumerator.stage.supports.excluded", lambda gains: False)
    assert enumerator.equilibria(game).mixed == found


def test_rest_points_include_profiles_that_are_not_nash():
    payoffs = integer_payoffs(enumerator.load("pd", at="T=5,R=3,P=1,S=0"), "The test")
    assert len(support_equilibria(payoffs, Budget(), nash=False)[0]) == 4


def test_running_out_of_time_is_reported(run, tmp_path):
    enumerator.export(random_game(0, (3, 3, 3), 1000), tmp_path / "game.nfg")
    result = run("equilibria", tmp_path / "game.nfg", "--max-time", "1e-9", "--format", "json")
    assert result.status == 3
    assert '"complete": false' in result.out
    assert '"question": "mixed"' in result.out


@pytest.mark.parametrize("shape", [(5, 5, 5), (50, 50)])
def test_a_game_too_large_to_mix_is_refused_with_the_way_out(shape):
    game = random_game(0, shape, 1000)
    with pytest.raises(enumerator.InputError, match=r"limit.*--pure"):
        enumerator.equilibria(game)
    assert enumerator.equilibria(game, pure=True).mixed is None


def stated(folder, name):
    """The longest list of profiles that SOURCES.md gives for a file."""
    section = (folder / "SOURCES.md").read_text().split(f"### {name}\n")[1].split("\n#")[0]
    text = max(re.findall(r"`(\[\[.*)`", section), key=len)
    mixtures = [tuple(map(F, group.split(","))) for group in re.findall(r"\(([^()]*)\)", text)]
    players = len(enumerator.load(folder / name).shape)
    return {tuple(mixtures[start : start + players]) for start in range(0, len(mixtures), players)}


@pytest.mark.parametrize(
    "name",
    [
        "6x6_game_with_75_eq.nfg",
        "2x2x2_nfg_from_local_max_cut_2_pure_1_mixed_eq.nfg",
        "mixed_behavior_game.efg",
        "2_player_non_zero_sum_missing_term_outcome.efg",
    ],
)
def test_equilibria_match_gambit(gambit_games, name):
    found = enumerator.equilibria(gambit_games / name)
    sizes = found.game.shape
    pure = {
        tuple(tuple(int(a == b) for b in range(n)) for a, n in zip(e.actions, sizes, strict=True)) for e in found.pure
    }
    assert pure | {e.witness for e in found.mixed} == stated(gambit_games, name)
    assert all(e.isolated for e in (*found.pure, *found.mixed))


def test_the_irrational_equilibrium_of_nau_et_al(gambit_games, run_json):
    (entry,) = run_json("equilibria", gambit_games / "nau2004_sec4.nfg")["mixed"]
    assert entry["witness"][2][0] == {"polynomial": "2*x**2 + 23*x - 9", "interval": ["37/100", "19/50"]}
    (found,) = enumerator.equilibria(gambit_games / "nau2004_sec4.nfg").mixed
    root = sqrt(601)
    assert list(map(float, first_actions(found))) == pytest.approx(
        [(53 - root) / 46, (root - 13) / 24, (root - 23) / 4]
    )


def test_pure_counts_and_sizes_match_every_gambit_sample(gambit_games):
    rows = re.findall(r"^\| (\S+fg) \| \S+ \| (\S+) \| (\d+) ", (gambit_games / "SOURCES.md").read_text(), re.MULTILINE)
    assert len(rows) == len(list(gambit_games.glob("*fg")))
    for name, size, count in rows:
        found = enumerator.equilibria(gambit_games / name)
        assert ("x".join(map(str, found.game.shape)), len(found.pure), found.complete) == (size, int(count), True)
        assert all(regret(found.game, floats(e.witness)) < 1e-9 or "large" in name for e in found.mixed)


def z3_finds_another_nearby(game, profile, radius):
    variables = [[z3.Real(f"p{i}_{a}") for a in range(size)] for i, size in enumerate(game.shape)]
    solver, table = z3.SolverFor("QF_NRA"), dict(zip(game.outcomes, game.numeric_payoffs("The test"), strict=True))
    for player, own in enumerate(variables):
        values = [0] * len(own)
        for outcome, payoffs in table.items():
            others = prod(variables[other][action] for other, action in enumerate(outcome) if other != player)
            values[outcome[player]] += others * int(payoffs[player])
        solver.add(sum(own) == 1, *(x >= 0 for x in own))
        solver.add(*(z3.Or(x == 0, value >= rival) for x, value in zip(own, values, strict=True) for rival in values))
    offsets = [
        x - z3.RealVal(c) for own, at in zip(variables, profile, strict=True) for x, c in zip(own, at, strict=True)
    ]
    solver.add(*(z3.And(d < radius, d > -radius) for d in offsets), z3.Or([d != 0 for d in offsets]))
    return solver.check() == z3.sat


@pytest.mark.parametrize("seed", range(12))
def test_isolation_agrees_with_a_direct_search_nearby(seed):
    game = random_game(seed, (2, 2, 2 + seed % 2), 3)
    entries, _ = support_equilibria(integer_payoffs(game, "The test"), Budget())
    rational = [e for e in entries if all(isinstance(x, F) for own in e.witness for x in own)]
    assert [e.isolated for e in rational] == [not z3_finds_another_nearby(game, e.witness, 1e-6) for e in rational]

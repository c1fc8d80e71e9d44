"""The census against published values and the brute force."""

import random
import re
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
import sympy
import z3

import enumerator
from tests.brute_force import BruteForce, digits, two_by_two
from tests.random_games import random_discount, random_payoffs, write_game

STAG_HUNT = [0, 17, 36, 53, 66, 83, 102, 119, 136, 153, 172, 189, 202, 219, 238, 255]
HAWK_DOVE = [15, 30, 43, 58, 77, 92, 105, 120, 135, 150, 153, 163, 178, 197, 212, 225, 240]
census = cache(enumerator.absorbing)


def holding(result, point):
    domains = {p.domain for p in result.profiles}
    inside = {domain for domain in domains if all(c.holds(point) for c in domain.conditions)}
    return {digits(p.strategies) for p in result.profiles if p.domain in inside}


def listed(result):
    return {digits(p.strategies) for p in result.profiles}


def payoffs_at(point):
    return two_by_two(*(point[name] for name in "TRPS"))


@pytest.mark.parametrize(
    ("ordering", "pairs"),
    [
        ("T>R>P>S", [0, 17, 153]),
        ("R>T>P>S", STAG_HUNT),
        ("T>R>S>P", HAWK_DOVE),
        ("R>T>S>P", [136, 153, 255]),
        ("T>S>R>P", [pair for pair in HAWK_DOVE if pair != 153]),
        ("R>P>T>S", STAG_HUNT),
        ("R>S>T>P", [136, 153, 255]),
    ],
)
def test_memory_one_has_the_published_pairs(ordering, pairs):
    assert [int("".join(p.strategies), 2) for p in census(ordering).profiles] == pairs


def test_the_prisoners_dilemma_has_the_published_conditions_and_classes(run_json):
    found = [(p["conditions"], p["symmetry"], p["behaviour"]) for p in run_json("absorbing", "pd")["profiles"]]
    assert found == [
        ([], "Sym", "NCC"),
        (["R + delta*T > T + delta*P"], "Sym", "NCC"),
        (["R + delta*R > T + delta*P"], "Sym", "CC"),
    ]


@pytest.mark.parametrize(("game", "count", "symmetric"), [("pd", 544, 54), ("sh", 66123, 1029), ("hd", 65926, 26)])
def test_memory_two_has_the_reference_counts_and_true_witnesses(game, count, symmetric):
    result = enumerator.absorbing(game, memory=2)
    assert result.complete
    assert (result.count, sum(p.symmetry == "Sym" for p in result.profiles)) == (count, symmetric)
    for profile in random.Random(0).sample(result.profiles, 8):
        brute = BruteForce(payoffs_at(profile.witness), profile.witness["delta"], memory=2)
        assert brute.is_absorbing(digits(profile.strategies))


@pytest.mark.parametrize(
    ("game", "options", "count"),
    [
        ("three-prices", {}, 2202),
        ("pd", {"memory": 2, "at": "T=5,R=3,P=1,S=0,delta=0.9"}, 51),
        ("pd", {"memory": 2, "at": "T=4,R=3,P=1,S=0,delta=0.9"}, 193),
        ("sh", {"memory": 2, "at": "T=3,R=4,P=2,S=0,delta=0.7"}, 13934),
        ("public-goods", {"at": "r=2,delta=0.9"}, 178),
    ],
)
def test_larger_games_have_the_reference_counts(game, options, count):
    assert enumerator.absorbing(game, **options).count == count


def test_memory_two_conditions_select_the_census_at_a_point():
    point = {"T": 4, "R": 3, "P": 1, "S": 0, "delta": Fraction(9, 10)}
    assert holding(census("pd", memory=2), point) == listed(enumerator.absorbing("pd", memory=2, at=point))


@pytest.mark.parametrize(
    ("strategy", "condition"),
    [
        ("0000000000001111", "delta**2*(T - P) - (T - R)"),
        ("1111000000001111", "delta**2*(R - P) - (T - R)"),
        ("1001000000001001", "(delta + delta**2)*(R - P) - (T - R)"),
    ],
)
def test_memory_two_has_the_reference_conditions(strategy, condition):
    (profile,) = (p for p in census("pd", memory=2).profiles if p.strategies == (strategy, strategy))
    relation = profile.domain.to_sympy()
    assert sympy.expand(relation.lhs - relation.rhs - sympy.sympify(condition)) == 0


@pytest.mark.parametrize("seed", range(12))
def test_conditions_hold_exactly_for_the_strict_mutual_best_responses(seed):
    rng = random.Random(seed)
    names = rng.sample("TRPS", 4)
    options = {"explore": True, "learner": rng.choice(["q", "sarsa"])} if seed % 4 == 0 else {}
    result = enumerator.absorbing(">".join(names), **options)
    for _ in range(4):
        point = dict(zip(names, sorted(rng.sample(range(9), 4), reverse=True), strict=True))
        point |= {"delta": random_discount(rng), "epsilon": Fraction(rng.randint(1, 9), 20) if options else 0}
        brute = BruteForce(payoffs_at(point), point["delta"], 1, point["epsilon"], result.repeated.learner)
        assert holding(result, point) == brute.absorbing()


@pytest.mark.parametrize(
    ("shape", "memory", "epsilon"),
    [((2, 2), 1, 0), ((2, 3), 1, 0), ((1, 3), 1, 0), ((3,), 1, 0), ((3, 2, 2), 0, 0), ((2, 3), 1, "1/10")],
)
def test_random_games_with_a_parameter_agree_with_the_brute_force(shape, memory, epsilon, tmp_path):
    rng = random.Random(str(shape))
    base, slope = random_payoffs(rng, shape, 4), random_payoffs(rng, shape, 1)
    symbolic = {o: [f"{a} + ({b})*x**2" for a, b in zip(base[o], slope[o], strict=True)] for o in base}
    game = write_game(tmp_path / "game.toml", symbolic)
    result = enumerator.absorbing(game, memory=memory) if not epsilon else None
    for x in (0, Fraction(3, 2)):
        point = {"x": Fraction(x), "delta": random_discount(rng), "epsilon": Fraction(epsilon)}
        payoffs = {o: [a + b * x**2 for a, b in zip(base[o], slope[o], strict=True)] for o in base}
        expected = BruteForce(payoffs, point["delta"], memory, point["epsilon"]).absorbing()
        assert listed(enumerator.absorbing(game, memory=memory, at=point)) == expected
        assert result is None or holding(result, point) == expected


@pytest.mark.parametrize("game", ["sh", "hd"])
def test_no_condition_follows_from_the_others(game):
    variables = {name: z3.Real(name) for name in ("T", "R", "P", "S", "delta")}

    def formula(condition):
        left, right = (sympy.lambdify(list(variables), sympy.sympify(side, {"S": sympy.Symbol("S")}))
                       for side in str(condition).split(">"))  # fmt: skip
        return left(*variables.values()) > right(*variables.values())

    result = census(game)
    assumed = [formula(a.condition) for a in result.repeated.game.constraints(["delta"])]
    assert any(len(p.conditions) > 1 for p in result.profiles)
    for conditions in {p.conditions for p in result.profiles}:
        for dropped in conditions:
            solver = z3.SolverFor("QF_NRA")
            solver.add(*assumed, *(z3.Not(formula(c)) if c is dropped else formula(c) for c in conditions))
            assert solver.check() == z3.sat


@pytest.mark.parametrize("game", ["sh", "hd"])
def test_cooperation_is_the_limit_of_the_stationary_distribution(game):
    brute = BruteForce(two_by_two(0, 0, 0, 0), Fraction(1, 2), epsilon=Fraction(1, 10**9))
    assert census(game).count > 10
    for profile in census(game).profiles:
        assert abs(brute.stationary(digits(profile.strategies))[-1] - profile.cooperation) < 1e-7


def test_the_symmetry_classes_are_those_of_the_paper():
    classes = {int("".join(p.strategies), 2): p.symmetry for p in [*census("hd").profiles, *census("sh").profiles]}
    assert [classes[pair] for pair in (153, 36, 43, 15)] == ["Sym", "CM", "CS", "Com"]


@pytest.mark.parametrize("seed", range(6))
def test_relabelling_swapping_and_rescaling_map_the_absorbing_set(seed, tmp_path):
    rng, shape = random.Random(seed), (2, 3)
    payoffs, at = random_payoffs(rng, shape), {"delta": Fraction(9, 10)}
    for common in range(2):
        payoffs[common, common] = (rng.randint(5, 12), rng.randint(5, 12))
    rows, columns = rng.sample(range(2), 2), rng.sample(range(3), 3)
    changed = {(columns[b], rows[a]): (v * 10**19 - 7, Fraction(u, 10**12) + 100) for (a, b), (u, v) in payoffs.items()}

    def image(strategy, own, other):
        moves = dict(zip(product(own, other), strategy, strict=True))
        return tuple(own[moves[state]] for state in sorted(moves))

    before = listed(enumerator.absorbing(write_game(tmp_path / "before.toml", payoffs), at=at))
    after = listed(enumerator.absorbing(write_game(tmp_path / "after.toml", changed), at=at))
    assert before
    assert after == {(image(second, columns, rows), image(first, rows, columns)) for first, second in before}


def test_sarsa_has_the_conditions_of_barfuss_and_meylahn():
    result = enumerator.absorbing("pd", at="R=1,P=0", explore=True, learner="sarsa")
    rng, seen = random.Random(0), set()
    for _ in range(200):
        T, S = 1 + Fraction(rng.randint(1, 40), 40), -Fraction(rng.randint(1, 40), 40)
        d, e = random_discount(rng), Fraction(rng.randint(1, 20), 50)
        wsls = 2 * d * (1 - e) ** 2 + e * (S + T - 1) > 2 * (T - 1)
        grim = (
            min(
                2 + 2 * (d - 1) * T + d * e**2 * (S + T) + e * (S + T - 1 - d * S - 3 * d * T),
                2 * (d - 1) * S + d * e**2 * (S + T) + e * (S + T - 1 - 3 * d * S - d * T),
            )
            > 0
        )
        found = {first for first, _ in holding(result, {"T": T, "S": S, "delta": d, "epsilon": e})}
        assert ((1, 0, 0, 1) in found, (0, 0, 0, 1) in found) == (wsls, grim)
        seen.add((wsls, grim))
    assert len(seen) == 4


def test_filters_keep_only_symmetric_or_cooperative_profiles():
    everything = census("sh").profiles
    for option, keep in [("symmetric", lambda p: p.symmetry == "Sym"), ("cc", lambda p: p.behaviour == "CC")]:
        assert 0 < census("sh", **{option: True}).count < len(everything)
        assert [p.strategies for p in census("sh", **{option: True}).profiles] == [
            p.strategies for p in filter(keep, everything)
        ]


def test_too_many_sets_of_conditions_are_refused_before_they_fill_the_memory(refusal, monkeypatch):
    monkeypatch.setattr("enumerator.limits.SYSTEMS", 2)
    monkeypatch.setattr("enumerator.census.listing._MANY_SYSTEMS", 1)
    assert "more than 2 different sets of conditions" in refusal("absorbing", "sh")


def test_simplifying_conditions_on_the_way_changes_no_region(monkeypatch):
    plain = census("three-prices")
    monkeypatch.setattr("enumerator.census.listing._MANY_SYSTEMS", 50)
    simplified = enumerator.absorbing("three-prices")
    assert listed(simplified) == listed(plain)
    for profile in plain.profiles[::200]:
        assert holding(simplified, profile.witness) == holding(plain, profile.witness)


def test_a_list_too_long_to_write_points_to_count(refusal):
    message = refusal("absorbing", "bertrand", "--actions", 5, "--at", "delta=0.95")
    assert "the limit for a list is 16,000,000. `count` counts them" in message


def test_a_refusal_gives_sizes_that_grow_with_the_game(refusal):
    sizes = [re.search(r"among \S+e(\d+)", refusal("absorbing", "public-goods", "--players", n))[1] for n in (5, 6)]
    assert sizes == ["48", "115"]


@pytest.mark.parametrize(
    ("actions", "epsilon", "able"), [(5, 0, ["count", "find"]), (9, 0, ["find"]), (24, 0, []), (5, 0.1, [])]
)
def test_a_refusal_names_only_commands_that_can_answer(refusal, actions, epsilon, able):
    message = refusal("network", "bertrand", "--actions", actions, "--at", f"delta=0.9,epsilon={epsilon}")
    assert [name for name in ("count", "find") if f"`{name}`" in message] == able

import ast
import random
import sys
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import enumerator
from enumerator.budget import Budget
from enumerator.certificates import checker
from enumerator.certificates.checker.game import Game
from enumerator.certificates.checker.polynomials import parse_inequality
from enumerator.certificates.write import certify_census, prepare_evidence
from enumerator.smt.space import Space
from tests.brute_force import BruteForce, digits


def certified(folder, game, **options):
    census = enumerator.absorbing(game, certificate=folder / "proof", **options)
    result = enumerator.verify(folder / "proof")
    assert result.verified, result.failed
    claim = result.claim
    proved = {tuple(p["strategies"]): claim["groups"][p["group"]]["conditions"] for p in claim["profiles"]}
    assert proved == {p.strategies: list(map(str, p.conditions)) for p in census.profiles}
    return proved


@pytest.mark.parametrize(
    ("game", "options", "count"),
    [
        ("pd", {}, 3),
        ("sh", {}, 16),
        ("hd", {}, 17),
        ("sh", {"memory": 0}, 2),
        ("pd", {"explore": True}, 3),
        ("pd", {"explore": True, "learner": "sarsa"}, 3),
        ("public-goods", {"at": "r=2,delta=0.9"}, 178),
        ("bertrand", {"at": "delta=0.95"}, 73),
        ("pd", {"memory": 2, "at": "T=5,R=3,P=1,S=0,delta=0.9"}, 51),
    ],
)
def test_certificates_prove_the_reference_counts(tmp_path, game, options, count):
    assert len(certified(tmp_path, game, **options)) == count


@pytest.mark.parametrize(
    "options",
    [
        {"assume": "2R = T + S"},
        {"assume": ["T >= 2R", "S >= 0"]},
        {"assume": "delta = epsilon", "explore": True},
        {"at": "epsilon=1"},
        {"at": "T=0.4,R=0.3,P=0.2,S=0.1,delta=0.5"},
    ],
)
def test_equations_weak_assumptions_and_ties_are_certified(tmp_path, options):
    assert ("0000", "0000") in certified(tmp_path, "pd", **options)


@pytest.mark.parametrize(("epsilon", "learner"), [(0, "q"), ("1/5", "q"), ("1/5", "sarsa")])
@pytest.mark.parametrize("seed", range(3))
def test_what_is_proved_for_an_asymmetric_game_agrees_with_brute_force(tmp_path, seed, epsilon, learner):
    draw = random.Random(seed).randint
    payoffs = {(i, j): (draw(0, 5) + 3 * (i == j), draw(0, 5) + 3 * (i == j)) for i, j in product((0, 1), repeat=2)}
    (tmp_path / "game.toml").write_text(f"payoffs = {[[list(payoffs[i, j]) for j in (0, 1)] for i in (0, 1)]}")
    proved = certified(tmp_path, tmp_path / "game.toml", at=f"epsilon={epsilon}", learner=learner)
    for delta in (Fraction(1, 3), Fraction(9, 10)):
        holding = {s for s, own in proved.items() if all(parse_inequality(c).holds({"delta": delta}) for c in own)}
        assert set(map(digits, holding)) == BruteForce(payoffs, delta, 1, epsilon, learner).absorbing()


def test_parameters_may_be_named_like_smtlib_operators(tmp_path):
    (tmp_path / "game.toml").write_text('payoffs = [["abs", 0], [0, "ite**2"]]\nassume = ["abs > 0", "ite > 1"]')
    assert len(certified(tmp_path, tmp_path / "game.toml", memory=0)) == 2


def test_cvc5_settles_what_z3_leaves_open_while_the_evidence_is_gathered(tmp_path, monkeypatch):
    def give_up(*_):
        raise enumerator.Undecided

    census = enumerator.absorbing("hd")
    monkeypatch.setattr(Space, "conflict", give_up)
    certify_census(tmp_path, census, prepare_evidence(census.repeated, tmp_path, Budget()))
    assert len(enumerator.verify(tmp_path).claim["profiles"]) == 17


def test_the_matching_lemma_leaves_32_of_the_256_profiles(pd):
    game, plays = Game(pd.claim["game"]), [{}]
    for state in game.states:
        plays = [{**play, state: outcome} for play in plays for outcome in game.choices(play, state)]
    assert len(plays) == 32


def test_a_stored_certificate_of_version_1_still_verifies(run_json):
    result = run_json("verify", Path(__file__).parent / "version-1")
    assert (result["verified"], result["failed"], result["claim"]["version"]) == (True, [], 1)


def test_the_checker_imports_nothing_from_the_census():
    allowed = (checker.__name__, "cvc5", "enumerator.budget", "enumerator.errors", "enumerator.limits")
    imported = [
        f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for path in Path(checker.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]
    foreign = {name for name in imported if name.split(".")[0] not in sys.stdlib_module_names}
    assert "cvc5" in foreign
    assert {name for name in foreign if not name.startswith(allowed)} == set()

import csv
import io
import json
import random
from fractions import Fraction

import pytest

import enumerator
from enumerator.api.options import prepare_repeated
from enumerator.errors import Undecided
from enumerator.game.sources.groups import ORDINAL, SYMMETRIC
from enumerator.repeated.serialise import pack, unpack
from enumerator.smt.solver import Solver
from tests.brute_force import BruteForce, digits

_STAG_HUNT = "0 17 36 53 66 83 102 119 136 153 172 189 202 219 238 255"
_HAWK_DOVE = "15 30 43 58 77 92 105 120 135 150 153 163 178 197 212 225 240"
PUBLISHED = {
    "pd": "0 17 153",
    "sh": _STAG_HUNT,
    "assurance": _STAG_HUNT,
    "hd": _HAWK_DOVE,
    "battle": _HAWK_DOVE.replace(" 153", ""),
    "concord": "136 153 255",
    "harmony": "136 153 255",
}


@pytest.fixture(autouse=True)
def private_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    return enumerator.compare("ordinal-2x2", store=tmp_path_factory.mktemp("atlas"))


def absorbing_in(comparison, game):
    return [profile.strategies for profile in comparison.profiles if game in profile.games]


def test_only_wsls_is_absorbing_in_all_three_dilemmas(run_json):
    found = run_json("compare", "pd", "sh", "hd")
    assert found["games"] == ["pd", "sh", "hd"]
    assert [p["strategies"] for p in found["profiles"] if len(p["games"]) == 3] == found["common"] == [["1001"] * 2]


def test_the_symmetric_games_have_the_reference_pairs():
    comparison = enumerator.compare("symmetric-2x2")
    assert comparison.games == SYMMETRIC
    for game, numbers in PUBLISHED.items():
        assert [int("".join(pair), 2) for pair in absorbing_in(comparison, game)] == list(map(int, numbers.split()))


def test_exchanging_the_players_exchanges_the_atlas(atlas):
    assert len(atlas.games) == 144
    for name, (row, column) in ORDINAL.items():
        assert sorted(pair[::-1] for pair in absorbing_in(atlas, name)) == absorbing_in(atlas, f"{column}-vs-{row}")


@pytest.mark.parametrize("name", random.Random(0).sample(sorted(ORDINAL), 6))
def test_brute_force_confirms_the_atlas_at_witnesses_and_finds_nothing_else(atlas, name):
    census = enumerator.absorbing(name).profiles
    assert [profile.strategies for profile in census] == absorbing_in(atlas, name)
    for profile in census[:3]:
        at = profile.witness
        cells = {(0, 0): "PP", (0, 1): "TS", (1, 0): "ST", (1, 1): "RR"}
        payoffs = {outcome: (at[f"{own}1"], at[f"{other}2"]) for outcome, (own, other) in cells.items()}
        found = BruteForce(payoffs, at["delta"]).absorbing()
        assert digits(profile.strategies) in found <= set(map(digits, absorbing_in(atlas, name)))


@pytest.mark.parametrize(
    "options",
    [
        {"at": "delta=0.3", "assume": "2R > T + S"},
        {"assume": ["T = R + 1", "delta < 1/2"], "at": "S=0"},
        {"at": "epsilon=0.3,delta=0.6,S=0,T=3", "learner": "sarsa"},
        {"memory": 0},
    ],
)
def test_the_options_apply_to_every_game(options):
    comparison = enumerator.compare("pd", "hd", **options)
    for game in comparison.games:
        assert absorbing_in(comparison, game) == [p.strategies for p in enumerator.absorbing(game, **options).profiles]


def test_the_dilemma_has_544_pairs_at_memory_two():
    assert enumerator.compare("pd", memory=2).counts == {"pd": 544}


def test_a_game_survives_the_trip_through_json():
    repeated, _ = prepare_repeated("pd", assume="T = 2R - 1/3", at={"delta": Fraction(2, 3)}, memory=2)
    game, copy = repeated.game, unpack(json.loads(json.dumps(pack(repeated))))
    assert (copy.game.payoffs, copy.game.bound, copy.memory) == (game.payoffs, game.bound, 2)
    assert [a.condition for a in copy.game.assumptions] == [a.condition for a in game.assumptions]


def test_two_workers_give_the_same_table(run):
    assert run("compare", "pd", "sh", "hd", "--jobs", 2).out == run("compare", "pd", "sh", "hd").out != ""


def test_games_with_one_name_are_told_apart():
    low, high = (enumerator.load("pd", at=f"T=5,R=3,P=1,S=0,delta={delta}") for delta in (0.4, 0.6))
    assert list(enumerator.compare(low, high).counts.values()) == [1, 2]


def test_an_undecided_profile_is_neither_in_nor_out(run, monkeypatch):
    def give_up(*_):
        raise Undecided("no answer")

    games = list(map(enumerator.load, ["pd", "sh"]))
    monkeypatch.setattr(Solver, "solve", give_up)
    comparison = enumerator.compare(*games)
    rows = {tuple(row[:2]): row[2:] for row in csv.reader(io.StringIO(enumerator.show(comparison, "csv")))}
    assert not comparison.complete
    assert (rows["0000", "0000"][0], rows["1001", "1001"][0]) == ("true", "undecided")
    assert "at least" in enumerator.show(comparison)


def test_games_that_the_time_did_not_reach_are_listed(run):
    result = run("compare", "pd", "sh", "--max-time", 1e-9, "--format", "json")
    assert result.status == 3
    assert [entry["game"] for entry in json.loads(result.out)["undecided"]] == ["pd", "sh"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("pd three-prices", ["pd is 2×2", "three-prices is 3×3"]),
        ("pd sh --at T=5,R=3", ["game sh", "R > T"]),
        ("pd sh --memory 3", ["3.4e38 profiles", "`find`"]),
        ("pd shh", ["Did you mean 'sh'"]),
    ],
)
def test_a_refusal_gives_the_cause_and_the_way_on(refusal, arguments, words):
    message = refusal("compare", *arguments.split())
    assert all(word in message for word in words), message

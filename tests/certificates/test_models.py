"""Certificates of the models beyond one matrix that equal players play together."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

import enumerator
from enumerator.certificates.checker.game import Game
from enumerator.certificates.checker.polynomials import parse_inequality
from enumerator.certificates.size import candidates
from tests.brute_force import digits
from tests.certificates.test_census import certified
from tests.certificates.test_rejection import objects_in
from tests.models import KINDS, random_model

COMMONS, TRUST = (Path(__file__).parent / f"{name}.toml" for name in ("commons", "trust"))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("seed", "weak"), [(0, True), (1, False), (2, False)])
def test_what_is_proved_for_a_random_model_agrees_with_brute_force(tmp_path, kind, seed, weak):
    model = random_model(kind, seed)
    proved = certified(tmp_path, model.game, weak=weak, **model.options)
    assert set(map(digits, proved)) == model.world.absorbing(weak)


@pytest.mark.parametrize(
    ("game", "options", "count"),
    [
        ("ecological", {}, 2),
        ("two-state", {"memory": 1, "at": "b1=2,b2=1.2,c=1,delta=0.9"}, 3),
        ("donation", {"turns": True, "memory": 2, "error": "0.01", "at": "b=3,c=1,delta=0.99"}, 1),
        ("T>R>P>S", {"weak": True, "at": "T=2,R=1,P=0,S=-1,delta=1/2"}, 6),
        ("T>R>P=S", {"weak": True, "at": "T=5,R=3,P=1,delta=0.9"}, 29),
        ("sh", {"at": "T=3,R=4,P=2,S=0,delta1=0.9,delta2=0.2"}, 12),
        ("pd", {"at": "delta=1"}, 3),
        ("pd", {"memory": 2, "symmetric": True, "at": "T=5,R=3,P=1,S=0,delta=0.9"}, 19),
    ],
)
def test_certificates_prove_the_reference_counts(tmp_path, game, options, count):
    assert len(certified(tmp_path, game, **options)) == count


def test_the_commons_is_certified_with_free_chances(tmp_path):
    assert certified(tmp_path, COMMONS) == {}  # nothing matters when poor, so every profile has a tie there
    proved = certified(tmp_path, COMMONS, weak=True)
    assert len(proved) == 8
    (condition,) = map(parse_inequality, proved["10", "10"])
    assert condition == parse_inequality("delta*b + delta*c*q >= c + delta*b*q + delta*c*r")


def test_a_repeated_tree_is_certified(tmp_path):
    proved = certified(tmp_path, TRUST, weak=True)
    assert proved["000", "000"] == []
    # In Grim, sharing always costs s and earns 3 - s in later rounds, so player 2 must be indifferent.
    tie = ["s >= 1", "3*delta >= s", "s >= 3*delta"]
    assert set(map(parse_inequality, proved["001", "001"])) == set(map(parse_inequality, tie))


def test_counting_strategies_are_certified_among_symmetric_profiles(tmp_path):
    certified(tmp_path, "public-goods", players=4, view="count", symmetric=True, at="r=3,delta=0.9")
    result = enumerator.verify(tmp_path / "proof")
    assert len(result.claim["profiles"]) == 12
    assert ["10000001"] * 4 in [profile["strategies"] for profile in result.claim["profiles"]]
    assert "12 symmetric absorbing profiles" in str(result)


def test_the_limit_breaks_a_tie_in_average_payoffs_by_the_way_there(copy_of):
    # At T + P = 2R, WSLS ties on average with defecting once, and loses at every δ below 1.
    folder = copy_of("absorbing", "pd", at="delta=1", weak=True)
    (group,) = (group for group in folder.claim["groups"] if group["conditions"] == ["2*R > T + P"])
    assert enumerator.verify(folder.path).verified
    group["conditions"] = ["2*R >= T + P"]
    closed = {"2*R > T + P": "2*R >= T + P", "T + P >= 2*R": "T + P > 2*R"}
    folder.evidence["cores"] = [[closed.get(text, text) for text in core] for core in folder.evidence["cores"]]
    folder.rewrite_queries()
    assert folder.rejection() == "cvc5 found a counterexample"


def test_conditions_that_hold_only_at_an_irrational_point_are_found_by_cvc5(copy_of):
    folder = copy_of("absorbing", "pd", assume=["T**2 >= 2", "T**2 <= 2"], memory=0)
    assert folder.claim["groups"] == [{"conditions": []}]
    assert enumerator.verify(folder.path).verified
    folder.claim["game"]["assumptions"].append("T**2 > 3")
    folder.rewrite_queries()
    assert folder.rejection() == "cvc5 found that the conditions hold nowhere"


@pytest.mark.parametrize(
    ("game", "options"),
    [
        (COMMONS, {"weak": True, "at": "b=3,c=1,r=1/10"}),
        ("ecological", {"at": "f=1.2,c=5,q=0.02,r=0.0001"}),
        ("donation", {"turns": True}),
        ("donation", {"weak": True}),
        ("pd", {"at": "T=5,R=4,P=1,S=0", "unequal": True}),
        ("pd", {"at": "R=1,P=0,delta=1"}),
    ],
)
def test_regions_are_certified(tmp_path, game, options):
    result = enumerator.regions(game, certificate=tmp_path, **options)
    verdict = enumerator.verify(tmp_path)
    assert verdict.verified, verdict.failed
    assert len(verdict.claim["regions"]) == result.count > 1


def test_with_ties_a_region_still_cannot_omit_a_profile_that_holds_inside_it(copy_of):
    folder = copy_of("regions", "donation", weak=True)
    region = max(folder.claim["regions"], key=lambda region: len(region["groups"]))
    region["groups"].pop(0)
    folder.rewrite_queries()
    assert folder.rejection() == "cvc5 found a counterexample"


def two_states(second_row):
    """One player, whose two states have the same payoffs and the same successor after the first action."""

    def state(name, last):
        first = [{"chance": "1", "payoffs": ["0"], "next": "a"}]
        return {"name": name, "actions": [["x", "y"]], "outcomes": [first, last]}

    rates = {"parameters": [], "assumptions": [], "delta": "1/2", "epsilon": "0", "memory": 0, "learner": "q"}
    states = [state("a", [{"chance": "1", "payoffs": ["0"], "next": "b"}]), state("b", second_row)]
    return Game({"actions": [["x", "y"]], "states": states, **rates})


@pytest.mark.parametrize(
    ("row", "choices"),
    [
        ([("1", "0", "b")], [0]),
        ([("1", "0", "a")], [0, 1]),
        ([("1", "7", "b")], [0, 1]),
        ([("1/2", "0", "b"), ("1/2", "0", "a")], [0, 1]),
    ],
)
def test_the_matching_lemma_applies_only_where_whole_rows_are_equal(row, choices):
    game = two_states([{"chance": chance, "payoffs": [paid], "next": to} for chance, paid, to in row])
    assert game.choices({0: 0}, 1) == choices


@pytest.mark.parametrize(
    ("change", "count"),
    [({}, 32), ({"weak": True}, 256), ({"memory": 2}, 2**20), ({"memory": 2, "symmetric": True}, 2048)],
)
def test_the_estimate_of_candidates_is_near_their_number(pd, change, count):
    estimate = candidates(Game(pd.claim["game"] | change), 10**9)
    assert Fraction(2, 3) < Fraction(estimate, count) < Fraction(3, 2)


MODELS = {
    "states": ("absorbing", "ecological", {}),
    "commons": ("absorbing", COMMONS, {"weak": True}),
    "turns": ("absorbing", "sh", {"turns": True}),
    "tree": ("absorbing", TRUST, {"weak": True}),
    "weak": ("absorbing", "donation", {"weak": True}),
    "discounts": ("absorbing", "pd", {"unequal": True}),
    "exploration": ("absorbing", "pd", {"at": "T=4,R=3,P=1,S=0,epsilon1=1/10"}),
    "memories": ("absorbing", "sh", {"memory": "1,0"}),
    "error": ("absorbing", "donation", {"error": "1/10"}),
    "view": ("absorbing", "sh", {"view": "others"}),
    "patient": ("absorbing", "pd", {"at": "delta=1"}),
    "counting": ("sustain", "public-goods", {"view": "count", "symmetric": True, "at": "r=2"}),
}


@pytest.fixture
def model(request, copy_of):
    command, game, options = MODELS[request.param]
    return copy_of(command, game, **options)


each_model = pytest.mark.parametrize("model", MODELS, indirect=True)


@each_model
def test_an_untouched_certificate_verifies(model):
    model.save()
    assert enumerator.verify(model.path).verified


@each_model
def test_a_dropped_profile_is_rejected(model):
    dropped = model.claim["profiles"].pop()
    if all(profile["group"] != dropped["group"] for profile in model.claim["profiles"]):
        del model.claim["groups"][dropped["group"]]
        for profile in model.claim["profiles"]:
            profile["group"] -= profile["group"] > dropped["group"]
    assert model.rejection() == f"profile {' '.join(dropped['strategies'])} is neither listed nor refuted"


@each_model
def test_an_added_profile_is_rejected(model):
    listed = [profile["strategies"] for profile in model.claim["profiles"]]
    flipped = (
        [f"{own[0][:i]}{1 - int(own[0][i])}{own[0][i + 1 :]}", *own[1:]] for own in listed for i in range(len(own[0]))
    )
    model.claim["profiles"].append({"strategies": next(own for own in flipped if own not in listed), "group": 0})
    assert "is listed, but the tree does not reach it" in model.rejection()


@each_model
def test_a_changed_condition_is_rejected(model):
    group = max(model.claim["groups"], key=lambda group: len(group["conditions"]))
    group["conditions"] = [] if group["conditions"] else ["0 > 1"]
    del group["witness"]
    assert "are not proved exact" in model.rejection()


@each_model
def test_a_flipped_weak_is_rejected(model):
    model.claim["game"]["weak"] = not model.claim["game"].get("weak")
    assert model.rejection()


def branch(model, state, outcome):
    return model.claim["game"]["states"][state]["outcomes"][outcome][0]


@pytest.mark.parametrize(
    ("model", "state", "outcome", "change", "reason"),
    [
        ("states", 0, 3, {"next": "degraded"}, "Bellman|KeyError|no core"),
        ("states", 1, 0, {"chance": "2*r"}, "do not add up to 1"),
        ("states", 1, 0, {"payoffs": ["m", "0"]}, "Bellman"),
        ("commons", 0, 0, {"next": "rich"}, "Bellman|no core|not proved exact"),
        ("commons", 0, 0, {"leaf": "rich"}, "either a next state or a leaf"),
        ("tree", 1, 0, {"leaf": "keep"}, "Bellman|KeyError|no core"),
        ("tree", 0, 1, {"next": "start"}, "leads backwards"),
        ("tree", 1, 1, {"payoffs": ["s", "3"]}, "Bellman|not proved exact"),
    ],
    indirect=["model"],
)
def test_a_changed_transition_is_rejected(model, state, outcome, change, reason):
    branch(model, state, outcome).update(change)
    assert re.search(reason, model.rejection())


@pytest.mark.parametrize("model", ["commons"], indirect=True)
def test_a_chance_must_be_proved_not_to_be_negative(model):
    one, other = model.claim["game"]["states"][1]["outcomes"][0]
    one["chance"], other["chance"] = "2*r", "1 - 2*r"
    assert "a chance in [0, 1]" in model.rejection()


@pytest.mark.parametrize(
    ("model", "change"),
    [
        ("turns", {"turns": False}),
        ("turns", {"memory": 2}),
        ("turns", {"view": "own"}),
        ("tree", {"leaves": ["send/share", "send/keep", "keep"]}),
        ("weak", {"turns": True}),
        ("discounts", {"delta": ["delta2", "delta1"]}),
        ("discounts", {"delta": ["delta1"]}),
        ("exploration", {"epsilon": ["0", "1/10"]}),
        ("memories", {"memory": [0, 1]}),
        ("error", {"error": "1/5"}),
        ("error", {"error": "2"}),
        ("view", {"view": "joint"}),
        ("view", {"cooperate": ["C", "C"]}),
        ("patient", {"patient": False}),
        ("discounts", {"patient": True}),
        ("counting", {"symmetric": False}),
        ("counting", {"cooperate": ["D", "D", "D"]}),
    ],
    indirect=["model"],
)
def test_evidence_for_another_model_is_rejected(model, change):
    model.claim["game"] |= change
    assert model.rejection()


@pytest.mark.parametrize("model", ["tree", "counting"], indirect=True)
def test_no_new_object_can_carry_a_key_that_goes_unchecked(model):
    for entry in list(objects_in(model.claim)):
        entry["behaviour"] = "1"
        assert re.search("unknown key 'behaviour'|exactly the parameters", model.rejection())
        del entry["behaviour"]


def test_version_1_has_none_of_the_later_keys(pd):
    pd.claim["version"] = 1
    pd.claim["game"]["weak"] = False
    assert "unknown key 'weak'" in pd.rejection()

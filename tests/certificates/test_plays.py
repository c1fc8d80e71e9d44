import pytest

import enumerator
from tests.certificates.test_models import COMMONS, TRUST


def proved(folder):
    result = enumerator.verify(folder)
    assert result.verified, result.failed
    return {",".join(map("".join, play["cycle"])): play["pieces"] for play in result.claim["plays"]}


@pytest.mark.parametrize("recovers", [False, True])
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("hd", {}),
        ("sh", {"weak": True, "at": "delta=1"}),
        ("sh", {"turns": True, "weak": True}),
        ("donation", {"error": "1/10"}),
        ("two-state", {"memory": 1}),
        (COMMONS, {"weak": True}),
        (TRUST, {"weak": True}),
    ],
)
def test_every_row_of_the_table_is_proved(tmp_path, game, options, recovers):
    result = enumerator.sustain(game, recovers=recovers, certificate=tmp_path, **options)
    assert result.plays
    assert list(proved(tmp_path).values()) == [
        [list(map(str, p.conditions)) for p in row.pieces] for row in result.plays
    ]


def test_cooperation_with_recovery_needs_the_condition_of_wsls(tmp_path, run):
    assert run("sustain", "pd", "--recovers", "--certificate", tmp_path).status == 0
    assert proved(tmp_path) == {"DD": [[]], "CC": [["R + delta*R > T + delta*P"]]}
    assert "ends in that play from every state" in " ".join(run("verify", tmp_path).out.split())


@pytest.mark.parametrize(("play", "rows"), [("CC", 1), ("CD", 0)])
def test_a_question_about_one_play_gets_the_certificate_of_all(tmp_path, play, rows):
    assert enumerator.sustain("pd", play=play, certificate=tmp_path).count == rows
    assert set(proved(tmp_path)) == {"DD", "CC"}


@pytest.fixture
def plays(copy_of):
    return copy_of("sustain", "pd")


@pytest.mark.parametrize(
    "pieces",
    [
        [[]],
        [],
        [["R + delta*R > T + delta*P"]],
        [["R + delta*T >= T + delta*P"]],
        [["R + delta*T > T + delta*P"], ["2*delta > 1"]],
    ],
)
def test_a_wider_or_narrower_union_is_rejected(plays, pieces):
    plays.claim["plays"][1]["pieces"] = pieces
    plays.rewrite_queries()
    assert plays.rejection() == "cvc5 found a counterexample"


def test_a_union_may_be_cut_into_other_pieces(plays):
    plays.claim["plays"][0]["pieces"] = [["2*delta > 1"], ["1 >= 2*delta"]]
    plays.save()
    plays.rewrite_queries()
    assert enumerator.verify(plays.path).verified


def test_a_dropped_play_is_rejected(plays):
    plays.claim["plays"].pop()
    assert plays.rejection() == "the play C/C is sustained, but not listed"


@pytest.mark.parametrize(
    ("cycle", "reason"), [([["C", "D"]], "no profile sustains it"), ([["D", "D"], ["D", "D"]], "listed twice")]
)
def test_an_added_play_is_rejected(plays, cycle, reason):
    plays.claim["plays"].append({"cycle": cycle, "pieces": [[]]})
    assert reason in plays.rejection()


def test_a_false_claim_of_recovery_is_rejected(plays):
    plays.claim["recovers"] = True
    plays.rewrite_queries()
    assert plays.rejection() == "cvc5 found a counterexample"


def test_the_rounds_of_a_recurrent_class_cannot_be_claimed_to_have_an_order(copy_of):
    folder = copy_of("sustain", "ecological")
    folder.claim["ordered"] = True
    assert "fixed order" in folder.rejection()


def test_a_census_that_is_too_large_is_refused(tmp_path, refusal):
    assert "at most 20,000,000 candidates" in refusal("sustain", "bertrand", "--actions", 4, "--certificate", tmp_path)
    assert not any(tmp_path.iterdir())


def test_a_limit_whose_boundaries_depend_on_other_conditions_is_certified(tmp_path):
    game = enumerator.from_arrays([[0, "x"], ["y", "y"]], [["x", 1], [2, "y"]])
    result = enumerator.sustain(game, at="delta=1", certificate=tmp_path)
    assert len(proved(tmp_path)) == result.count > 0

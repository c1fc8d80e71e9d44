"""Each edit turns a good certificate into one that claims, or rests on, something false."""

import json
import re

import pytest

import enumerator

GRIM, WSLS = 1, 2


def drop_wsls(folder):
    del folder.claim["profiles"][WSLS], folder.claim["groups"][WSLS]


def test_a_dropped_profile_is_rejected(pd):
    drop_wsls(pd)
    assert pd.rejection() == "profile 1001 1001 is neither listed nor refuted"


def test_a_dropped_profile_is_rejected_when_its_leaf_is_marked_refuted(pd):
    drop_wsls(pd)
    leaves = [node for node in pd.tree if node[1] == "absorbing"]
    leaves[-1][1] = "refuted"
    assert "no core refutes" in pd.rejection()


def test_an_added_profile_is_rejected(pd):
    pd.claim["profiles"].append({"strategies": ["0101", "0101"], "group": GRIM})
    assert "0101 0101 is listed, but" in pd.rejection()


@pytest.mark.parametrize(
    "conditions",
    [[], ["R + delta*T >= T + delta*P"], ["R + delta*T > T + delta*S"], ["R + delta*T > T + delta*P", "2*delta > 1"]],
)
def test_a_changed_condition_is_rejected_though_the_witness_meets_it(pd, conditions):
    pd.claim["groups"][GRIM] = {
        "conditions": conditions,
        "witness": {"T": "5", "R": "4", "P": "1", "S": "0", "delta": "9/10"},
    }
    assert pd.rejection() == "the conditions of profile 0001 0001 are not proved exact"


def test_a_changed_condition_is_rejected_by_cvc5_when_a_false_core_supports_it(pd):
    pd.claim["groups"][GRIM]["conditions"] = []
    pd.evidence["cores"].append(["T + delta*P >= R + delta*T"])
    pd.rewrite_queries()
    assert pd.rejection() == "cvc5 found a counterexample"


@pytest.mark.parametrize("change", [{"delta": "1/1000"}, {"S": "100"}, {"delta": "1"}])
def test_a_false_witness_is_rejected(pd, change):
    pd.claim["groups"][GRIM]["witness"] |= change
    assert pd.rejection() == "the witness of group 1 is false"


def test_a_false_value_is_rejected(pd):
    pd.evidence["values"][0][1][0] += " + 1"
    assert "Bellman" in pd.rejection()


def test_a_value_whose_denominator_is_not_proved_positive_is_rejected(pd):
    pd.evidence["values"][0][0] = ["0", "0"]
    assert pd.rejection() == "0 is not proved positive"


def test_a_dropped_factor_must_be_proved_positive(pd):
    pd.evidence["products"].append(["T - R", "1 - delta - delta**2"])
    assert pd.rejection() == "1 - delta - delta**2 is not proved positive"


@pytest.mark.parametrize(
    "change",
    [
        {"payoffs": [["P", "P"], ["T", "S"], ["S", "T"], ["R", "R + 1"]]},
        {"delta": "1/2"},
        {"epsilon": "1/10"},
        {"memory": 2},
        {"assumptions": ["delta > 0", "1 > delta", "T > R", "R > P"]},
    ],
)
def test_evidence_for_another_game_is_rejected(pd, change):
    pd.claim["game"] |= change
    assert pd.rejection()


def test_a_weaker_assumption_is_rejected_by_cvc5_when_the_files_agree_with_it(pd):
    pd.claim["game"]["assumptions"].remove("P > S")
    pd.rewrite_queries()
    assert pd.rejection() == "cvc5 found a counterexample"


def test_no_line_of_the_tree_can_be_left_out(pd):
    tree = pd.tree
    for line in range(len(tree)):
        pd.tree = tree[:line] + tree[line + 1 :]
        assert pd.rejection()


def test_a_swapped_weakened_or_missing_query_is_rejected(pd):
    first, second = (pd.path / "queries" / f"core-{number}.smt2" for number in (0, 1))
    for text in (second.read_text(), first.read_text().replace("(check-sat)", "(assert false)\n(check-sat)")):
        first.write_text(text)
        assert pd.rejection() == "queries/core-0.smt2 is not the query that the claim needs"
    first.unlink()
    assert pd.rejection() == "core-0.smt2 is missing"


@pytest.mark.parametrize("text", ['len("abc") > 0', "T**99999 > 0", "1/0 > 0", "T > R > P", "unlisted > 0", 7, None])
def test_a_malformed_formula_is_rejected_and_never_evaluated(pd, text):
    pd.evidence["cores"].append([text])
    assert pd.rejection()


def objects_in(value):
    """Every object, with the first entry of a list standing for the rest."""
    if isinstance(value, dict):
        yield value
        for entry in value.values():
            yield from objects_in(entry)
    elif isinstance(value, list) and value:
        yield from objects_in(value[0])


def test_no_object_can_carry_a_key_that_goes_unchecked(copy_of):
    folder = copy_of("regions", "pd", at="T=5,R=3,P=1,S=0")
    objects = [*objects_in(folder.claim), *objects_in(folder.evidence)]
    assert len(objects) == 9
    for entry in objects:
        entry["behaviour"] = "1"
        assert re.search("unknown key 'behaviour'|exactly the parameters", folder.rejection())
        del entry["behaviour"]
    folder.save()
    assert enumerator.verify(folder.path).verified


def test_an_object_cannot_stand_in_for_a_list_or_a_label(pd):
    group = pd.claim["groups"][GRIM]
    group["conditions"] = dict.fromkeys(group["conditions"], "and it is CC")
    assert pd.rejection() == "claim.groups[1].conditions is not a list"
    pd.claim["game"]["name"] = {"behaviour": "CC"}
    assert pd.rejection() == "claim.game.name is not text"


def test_a_rejection_is_reported_with_exit_status_2(pd, run):
    drop_wsls(pd)
    pd.save()
    result = run("verify", pd.path, "--format", "json")
    report = json.loads(result.out)
    assert (result.status, report["verified"], len(report["failed"])) == (2, False, 1)


def test_an_unknown_from_cvc5_gives_exit_status_3(pd, run):
    # True, since the arithmetic mean is at least the geometric, but far too hard for cvc5.
    pd.evidence["cores"].append(["S > 0", "5*T**3*R**3*P**3*S**3*delta**3 > T**15 + R**15 + P**15 + S**15 + delta**15"])
    pd.save()
    pd.rewrite_queries()
    result = run("verify", pd.path, "--timeout", 1, "--format", "json")
    report = json.loads(result.out)
    assert (result.status, report["verified"], report["complete"], report["failed"]) == (3, False, False, [])
    assert report["undecided"][-1]["file"] == f"queries/core-{len(pd.evidence['cores']) - 1}.smt2"


def test_running_out_of_time_is_not_a_verdict(pd):
    result = enumerator.verify(pd.path, max_time=1e-9)
    assert (result.verified, result.complete, result.failed) == (False, False, ())


def test_a_folder_that_is_no_certificate_is_bad_input(tmp_path, refusal):
    assert "claim.json is missing" in refusal("verify", tmp_path / "nowhere")
    for text in ("", "[]", '{"format": "other"}', '{"format": 1, "format": "equilibrium-enumerator certificate"}'):
        (tmp_path / "claim.json").write_text(text)
        assert "is not a certificate" in refusal("verify", tmp_path)


def test_a_later_format_asks_for_an_upgrade(pd, refusal):
    pd.claim["version"] = 3
    pd.save()
    assert "format version 3" in refusal("verify", pd.path)

import pytest

import enumerator


@pytest.fixture
def networks(copy_of):
    return copy_of("regions", "pd", by="network")


@pytest.mark.parametrize(
    ("game", "options", "count"),
    [
        ("pd", {}, 12),
        ("sh", {"by": "equilibria"}, 6),
        ("hd", {"by": "equilibria"}, 12),
        ("battle", {}, 3),
        ("pd", {"at": "T=0.4,R=0.3,P=0.2,S=0.1,delta=0.5"}, 1),
    ],
)
def test_certificates_prove_the_reference_partitions(tmp_path, game, options, count):
    result = enumerator.regions(game, certificate=tmp_path, **options)
    claim = enumerator.verify(tmp_path).claim
    assert len(claim["regions"]) == count
    for cell, region in zip(result.cells, claim["regions"], strict=True):
        assert region["pieces"] == [list(map(str, piece)) for piece in cell.pieces]
        assert [tuple(p["strategies"]) for p in claim["profiles"] if p["group"] in region["groups"]] == cell.absorbing


def test_networks_that_tie_everywhere_are_certified(tmp_path, run):
    assert run("regions", "T>R>P=S", "--certificate", tmp_path).status == 0
    result = run("verify", tmp_path)
    assert result.status == 0
    assert "regions" in result.out.splitlines()[0]


def refuted(folder):
    """The queries for which cvc5 finds a counterexample, once the files agree with the edited claim."""
    folder.save()
    folder.rewrite_queries()
    return [finding.file for finding in enumerator.verify(folder.path).failed]


def test_a_dropped_region_leaves_a_gap(networks):
    networks.claim["regions"].pop()
    assert networks.rejection() == "queries/cover.smt2 is not the query that the claim needs"
    assert refuted(networks) == ["queries/cover.smt2"]


def test_a_widened_region_is_rejected(networks):
    region = networks.claim["regions"][0]
    region["pieces"][0].pop()
    assert refuted(networks) == [f"queries/region-{region['number']}.smt2"]


@pytest.mark.parametrize("group", range(3))
def test_a_wrong_absorbing_set_is_rejected(networks, group):
    region = networks.claim["regions"][0]
    region["groups"] = list({*region["groups"]} ^ {group})
    assert refuted(networks) == [f"queries/region-{region['number']}.smt2"]


def test_a_wrong_best_response_is_rejected(networks):
    edges, region = networks.claim["edges"], networks.claim["regions"][0]
    wrong = next(index for index in range(len(edges)) if index not in region["edges"])
    region["edges"] = [wrong if edges[i]["opponents"] == edges[wrong]["opponents"] else i for i in region["edges"]]
    assert refuted(networks) == [f"queries/region-{region['number']}.smt2"]


def test_a_response_that_loses_a_tie_is_rejected(copy_of):

    folder = copy_of("regions", "T=R=P=S")
    edge = next(edge for edge in folder.claim["edges"] if edge["opponents"] == ["0000"])
    edge["response"] = "1111"
    assert refuted(folder) == ["queries/region-1.smt2"]


def test_a_network_needs_every_opponent(networks):
    networks.claim["regions"][0]["edges"].pop()
    assert "lacks or repeats an opponent" in networks.rejection()


def test_a_region_needs_a_true_witness(networks):
    first, second, *_ = networks.claim["regions"]
    first["witness"] = second["witness"]
    assert networks.rejection() == f"the witness of region {first['number']} is false"


def test_a_region_cannot_be_counted_twice(networks):
    networks.claim["regions"].append(networks.claim["regions"][0] | {"number": 13})
    assert networks.rejection() == "two regions are alike"


def test_an_empty_piece_cannot_pass_for_a_boundary(networks):
    networks.claim["regions"][0]["pieces"].append(["0 > 0"])
    assert networks.rejection() == "a boundary is the whole space"

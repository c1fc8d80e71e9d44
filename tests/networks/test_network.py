import csv
import io
import shutil
import subprocess
from collections import Counter
from fractions import Fraction

import networkx
import pytest

import enumerator

POINT = "T=1,R=0.9,P=0.1,S=0,delta=0.65"
PAYOFFS = "T=5,R=3,P=1,S=0"


def shares(entries):
    return {" ".join(entry["strategies"]): Fraction(entry["basin"]) for entry in entries}


def total(result):
    return sum(Fraction(entry["basin"]) for entry in result["absorbing"] + result["weak"]) + Fraction(result["cycling"])


def test_the_prisoners_dilemma_has_its_known_basins(run_json):
    result = run_json("network", "pd", "--at", POINT)
    out_of_256 = {profile: 256 * basin for profile, basin in shares(result["absorbing"]).items()}
    assert out_of_256 == {"0000 0000": 169, "0001 0001": 1, "1001 1001": 4}
    assert result["cycle_lengths"] == [{"length": 2, "count": 3, "basin": "41/128"}]
    assert (result["cycling"], result["cooperative"], result["weak"], result["ties"]) == ("41/128", "1/64", [], 0)
    components = {tuple(entry["cycle"]): entry["share"] for entry in result["components"]}
    assert components == {("0000",): "13/16", ("0001",): "1/16", ("1001",): "1/8"}


@pytest.mark.parametrize(
    ("arguments", "count"),
    [
        (("pd", "--memory", 2, "--at", f"{PAYOFFS},delta=0.9"), 51),
        (("sh", "--memory", 2, "--at", "T=3,R=4,P=2,S=0,delta=0.7"), 13_934),
        (("bertrand", "--actions", 3, "--at", "delta=0.95", "--moves", "alternating"), 73),
        (("public-goods", "--at", "r=2,delta=0.9"), 178),
    ],
)
def test_larger_games_have_their_known_counts_and_basins_that_sum_to_one(run_json, arguments, count):
    result = run_json("network", *arguments)
    assert (len(result["absorbing"]), total(result)) == (count, 1)
    assert Fraction(result["cycling"]) == sum(Fraction(entry["basin"]) for entry in result["cycle_lengths"])


def test_a_point_on_a_boundary_names_the_tie(run, run_json):
    arguments = "network", "pd", "--at", "T=0.4,R=0.3,P=0.2,S=0.1,delta=0.5"
    result = run_json(*arguments)
    assert "0001 0001" not in shares(result["absorbing"])
    assert result["ties"] == sum(edge["tied"] for edge in result["edges"]) == 3
    grim = {"player": 1, "opponent": "0001", "response": "0000", "tied": True, "states": {"CC": ["D", "C"]}}
    assert grim in result["tied_edges"]
    assert "CC: D = C" in run(*arguments).out


def test_a_fixed_point_that_rests_on_a_tie_is_weak(run_json):
    result = run_json("network", "T>R>P=S", "--at", "T=5,R=3,P=0,delta=0.9")
    assert "0000 0000" in shares(result["weak"]) and "0000 0000" not in shares(result["absorbing"])
    assert total(result) == 1


def test_alternating_moves_never_miscoordinate(run_json):
    result = run_json("network", "pd", "--at", POINT, "--moves", "alternating", "--first", 2)
    assert [16 * basin for basin in shares(result["absorbing"]).values()] == [13, 1, 2]
    assert (result["cycling"], result["first"]) == ("0", 2)


@pytest.mark.parametrize(("delta", "holds"), [("0.78125", False), ("0.78125000000000000001", True)])
def test_wsls_appears_at_barfuss_and_meylahns_threshold(delta, holds):
    # 2(T − 1) < 2δ(1 − ε)² + ε(S + T − 1) comes to δ > 25/32 here.
    result = enumerator.network("pd", at=f"T=1.5,R=1,P=0,S=-0.5,delta={delta},epsilon=0.2", learner="sarsa")
    assert (("1001", "1001") in dict(result.absorbing)) == holds


@pytest.mark.parametrize(
    ("at", "vary"),
    [(PAYOFFS, "delta=0.25:0.75:3"), (f"{PAYOFFS},delta=0.6", "ε=0:0.5:3"), ("R=3,P=1,S=0,delta=0.6", "T=4:8:3")],
)
def test_a_curve_is_the_network_at_each_point(run, run_json, at, vary):
    points = run_json("network", "pd", "--at", at, "--vary", vary)["points"]
    assert len(points) == 3 and points[0]["absorbing"] != points[2]["absorbing"]
    for point in points:
        ((name, value),) = point.pop("at").items()
        assert point.items() <= run_json("network", "pd", "--at", f"{at},{name}={value}").items()
    sums = Counter()
    for row in csv.DictReader(io.StringIO(run("network", "pd", "--at", at, "--vary", vary, "--format", "csv").out)):
        sums[row[name]] += Fraction(row["basin"])
    assert list(sums.values()) == [1, 1, 1]


def test_exported_graphs_give_the_same_basins_in_networkx(run, tmp_path):
    single, mutual = tmp_path / "single.graphml", tmp_path / "mutual.graphml"
    assert run("network", "pd", "--at", POINT, "--graph", single, "--mutual-graph", mutual).status == 0
    graph = networkx.read_graphml(single)
    assert graph.has_edge("0101", "1111") and graph.nodes["1001"] == {"name": "WSLS"}
    graph = networkx.read_graphml(mutual)
    assert graph.number_of_edges() == 256 and graph.nodes["1001 1001"]["number"] == 153
    for node, attributes in graph.nodes(data=True):
        if attributes["kind"] != "transient":
            assert Fraction(attributes["basin"]) == Fraction(1 + len(networkx.ancestors(graph, node)), 256)


def test_alternating_moves_have_an_edge_for_each_mover():
    graph = enumerator.network("pd", at=POINT, moves="alternating").to_networkx(mutual=True)
    moves = {player: target for _, target, player in graph.out_edges("0101 0110", data="player")}
    assert graph.number_of_edges() == 512 and moves == {1: "1001 0110", 2: "0101 1111"}


def test_the_table_of_responses_gives_the_graph_of_all_possible_edges():
    graph = enumerator.responses("pd").to_networkx()
    assert (len(graph), graph.number_of_edges(), graph.in_degree("0000")) == (16, 25, 16)
    assert graph.edges["0001", "0001"]["conditions"] == "R + delta*T > T + delta*P"
    assert set(enumerator.network("pd", at=POINT).to_networkx().edges) < set(graph.edges)


def test_a_checked_profile_gives_its_state_graph():
    assert set(enumerator.check("pd", "tft").to_networkx().edges) == {
        ("DD", "DD"), ("DC", "CD"), ("CD", "DC"), ("CC", "CC")
    }  # fmt: skip


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_reads_dot_whatever_the_names(run, tmp_path):
    game = tmp_path / "game.toml"
    game.write_text(r"""name = 'a" -> "b\'
actions = ['x"\', "<y>\u0001"]
payoffs = [[[2, 1], [0, 0]], [[0, 0], [1, 2]]]""")
    for name in ("network.dot", "network.graphml"):
        assert run("network", game, "--at", "delta=0.5", "--graph", tmp_path / name).status == 0
    laid_out = subprocess.run(["dot", "-Tplain", tmp_path / "network.dot"], capture_output=True, text=True, check=True)
    assert Counter(line.split()[0] for line in laid_out.stdout.splitlines())["edge"] == 32
    assert networkx.read_graphml(tmp_path / "network.graphml").nodes["2:0000"]["name"] == 'All-x"\\'


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("pd", "--at", PAYOFFS), "needs a number for delta"),
        (("pd", "--at", POINT, "--explore"), "needs a number for epsilon"),
        (("pd", "--at", POINT, "--memory", 3), "1.8e19 opponents"),
        (("public-goods", "--at", "r=2,delta=0.9", "--memory", 2), "6.3e57 profiles"),
        (("pd", "--at", POINT, "--first", 2), "--moves alternating"),
        (("pd", "--at", POINT, "--moves", "alternating", "--first", 3), "no player 3"),
        (("pd", "--at", POINT, "--vary", "delta=0.1:0.9"), "delta is fixed"),
        (("pd", "--at", PAYOFFS, "--vary", "delat=0.1:0.9"), "Did you mean 'delta'"),
        (("pd", "--at", PAYOFFS, "--vary", "delta=0.5:1.5"), "delta must lie in (0, 1)"),
        (("pd", "--at", "R=3,P=1,S=0,delta=0.5", "--vary", "T=2:5"), "T > R"),
    ],
)
def test_bad_requests_are_refused_with_the_cause(refusal, arguments, message):
    assert message in refusal("network", *arguments)


@pytest.mark.parametrize(
    ("option", "name", "memory", "message"),
    [
        ("--graph", "kept.txt", 1, "graph format"),
        ("--figure", "kept.txt", 1, "figure format"),
        ("--mutual-graph", "kept.dot", 2, "4.3e9 edges"),
    ],
)
def test_a_refusal_leaves_the_file_alone(refusal, tmp_path, option, name, memory, message):
    (path := tmp_path / name).write_text("kept")
    assert message in refusal("network", "pd", "--at", POINT, "--memory", memory, option, path)
    assert path.read_text() == "kept"

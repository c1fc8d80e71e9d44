import csv
import io
import random
from fractions import Fraction
from functools import cache
from itertools import pairwise, product

import pytest
import sympy

import enumerator
from enumerator.algebra.numbers import Algebraic
from tests.brute_force import BruteForce, digits, two_by_two

ORDERS = {"pd": "TRPS", "sh": "RTPS", "hd": "TRSP"}
regions = cache(enumerator.regions)


def random_point(draw, order):
    payoffs = sorted((Fraction(n, 997) for n in draw.sample(range(-5000, 5000), 4)), reverse=True)
    return dict(zip(order, payoffs, strict=True)) | {"delta": Fraction(draw.randrange(1, 1009), 1009)}


def cell_at(result, point):
    (cell,) = (c for c in result.cells if any(all(wall.holds(point) for wall in piece) for piece in c.pieces))
    return cell


def brute_force(point, **options):
    return BruteForce(two_by_two(*(point[name] for name in "TRPS")), point["delta"], **options)


def assert_network_is_right(cell, truth):
    for edge in cell.edges:
        opponent, response = digits([*edge.opponents, edge.response])
        assert truth.best_response([opponent, opponent], edge.player) == response


def absorbing_at(game, at, **options):
    return [profile.strategies for profile in enumerator.absorbing(game, at=at, **options).profiles]


@pytest.mark.parametrize(
    ("game", "networks", "sets"),
    [("pd", 12, 3), ("sh", 12, 6), ("hd", 12, 12), ("concord", 12, 3), ("battle", 3, 3), ("assurance", 3, 3)],
)
def test_the_numbers_of_networks_and_of_equilibrium_sets_are_the_known_ones(game, networks, sets):
    fine, coarse = regions(game), regions(game, by="equilibria")
    assert (fine.count, coarse.count, fine.complete, coarse.complete) == (networks, sets, True, True)
    assert [cell.number for cell in fine.cells] == list(range(1, networks + 1))
    assert {tuple(cell.absorbing) for cell in fine.cells} == {tuple(cell.absorbing) for cell in coarse.cells}


@pytest.mark.parametrize("game", ORDERS)
def test_cells_agree_with_brute_force_at_their_witnesses_and_at_random_points(game):
    draw, fine = random.Random(game), regions(game)
    for point in [*(cell.witness for cell in fine.cells), *(random_point(draw, ORDERS[game]) for _ in range(8))]:
        cell, truth = cell_at(fine, point), brute_force(point)
        assert_network_is_right(cell, truth)
        assert set(map(digits, cell.absorbing)) == truth.absorbing()
        assert cell_at(regions(game, by="equilibria"), point).absorbing == cell.absorbing


def table_7(R, P, d):
    """As printed, but for region 2, whose last inequality is printed the wrong way round."""
    return [
        d < P and d + R < 1 + d * P,
        d < P and d + R > 1 + d * P and R * (1 + d) < 1 + d * P,
        P < d < P * (1 + d) and d + R < 1 + d * P,
        d > P and 1 + d * P < d + R and d * R < P and 1 + d * P > R * (1 + d),
        P * (1 + d) < d and 1 + d * P > R + d,
        1 + d * P < R + d and R * (1 + d) < 1,
        d < P * (1 + d) and R * (1 + d) < 1 + d * P and d * R > P,
        R * (1 + d) < 1 + d * P and d > P * (1 + d) and d + R > 1 + d * P and (P + R > 1 or R * (1 + d) > 1),
        d < P and 1 + d * P < R * (1 + d) and d * R < P,
        d > P and 1 + d * P < R * (1 + d) and d * R < P,
        P < d < P * (1 + d) and d * R > P and R * (1 + d) > 1 + d * P,
        1 + d * P < R * (1 + d) and P * (1 + d) < d,
    ]


def test_the_cells_of_the_prisoners_dilemma_are_table_7_with_its_numbers():
    draw, seen = random.Random(7), set()
    for _ in range(600):
        P, R = sorted(Fraction(n, 10007) for n in draw.sample(range(1, 10007), 2))
        point = {"T": Fraction(1), "R": R, "P": P, "S": Fraction(0), "delta": Fraction(draw.randrange(1, 1009), 1009)}
        seen.add(number := cell_at(regions("pd"), point).number)
        assert table_7(R, P, point["delta"])[number - 1]
    assert len(seen) == 12


def test_the_regions_column_is_that_of_tables_1_3_and_5(run, run_json):
    assert [p["regions"] for p in run_json("absorbing", "pd")["profiles"]] == [
        list(range(1, 13)),
        [2, 4, *range(6, 13)],
        [9, 10, 11, 12],
    ]
    assert "2, 4, 6–12" in run("responses", "pd").out
    table_5 = {
        "10011001": {4, 5, 9, 10},
        "00011110": {1, 3, 7},
        "01101001": {3, 7},
        "01111000": {3, 5, 6, 7, 8, 10, 11, 12},
        "01001101": set(range(1, 9)),
        "00101011": {7, 8, 12},
    }
    # The paper leaves region 6 out of the second row, whose condition follows from the third's.
    table_3 = {"01110111": {1, 5, 6}, "11101110": set(range(5, 13)), "01100110": {6, 8}}
    for game, table in (("sh", table_3), ("hd", table_5)):
        ours = {"".join(p["strategies"]): set(p["regions"]) for p in run_json("absorbing", game)["profiles"]}
        assert {pair: ours[pair] for pair in table} == table


def test_the_regions_column_is_by_request_outside_the_papers_setting(run_json, refusal):
    noisy = ("absorbing", "pd", "--at", "T=5,R=4,P=1,S=0,epsilon=0.1")
    assert "regions" not in run_json(*noisy)["profiles"][0]
    assert "regions" not in run_json("absorbing", "pd", "--no-regions")["profiles"][0]
    assert "regions" not in run_json("absorbing", "pd", "--assume", "T*S > R*P")["profiles"][0]
    cells = run_json("regions", *noisy[1:])["regions"]
    for profile in run_json(*noisy, "--regions")["profiles"]:
        assert profile["regions"] == [cell["number"] for cell in cells if profile["strategies"] in cell["absorbing"]]
    assert "Drop --regions" in refusal("absorbing", "public-goods", "--regions")


def test_a_slice_keeps_the_numbers_of_the_whole_space():
    cells = regions("sh", at="R=9,T=8,S=0").cells
    assert len(cells) > 1
    for cell in cells:
        point = {"R": Fraction(9), "T": Fraction(8), "S": Fraction(0), **cell.witness}
        assert cell.number == cell_at(regions("sh"), point).number


@pytest.mark.parametrize(("game", "by"), [("pd", "network"), ("sh", "equilibria"), ("hd", "equilibria")])
def test_every_condition_of_a_piece_is_needed(game, by):
    draw = random.Random(0)
    points = [random_point(draw, ORDERS[game]) for _ in range(600)]
    pieces = [piece for cell in regions(game, by=by).cells for piece in cell.pieces]
    fails = {wall: {i for i, p in enumerate(points) if not wall.holds(p)} for wall in {w for p in pieces for w in p}}
    assert fails
    for piece in pieces:
        for wall in piece:
            assert fails[wall].difference(*(fails[other] for other in piece if other != wall))


def test_basins_are_those_of_walking_all_256_pairs():
    for cell in regions("hd").cells:
        respond = {edge.opponents[0]: edge.response for edge in cell.edges}
        pairs = list(product(respond, repeat=2))
        for _ in range(32):
            pairs = [(respond[b], respond[a]) for a, b in pairs]
        assert dict(cell.basins.absorbing) == {pair: Fraction(pairs.count(pair), 256) for pair in cell.absorbing}
    assert [256 * point.basin for point in regions("pd").cells[11].basins.absorbing] == [169, 1, 4]


@pytest.mark.parametrize("learner", ["q", "sarsa"])
def test_cells_with_exploration_agree_with_brute_force(learner):
    payoffs = {"T": Fraction(3, 2), "R": 1, "P": 0, "S": Fraction(-1, 5)}
    result, draw = enumerator.regions("pd", at=payoffs, explore=True, learner=learner), random.Random(learner)
    assert result.complete
    for _ in range(6):
        point = {name: Fraction(draw.randrange(1, 101), 101) for name in ("delta", "epsilon")}
        cell, truth = cell_at(result, point), brute_force(payoffs | point, epsilon=point["epsilon"], learner=learner)
        assert_network_is_right(cell, truth)
        assert set(map(digits, cell.absorbing)) == truth.absorbing()


def test_an_asymmetric_game_has_both_players_responses(tmp_path):
    path = tmp_path / "game.toml"
    path.write_text('payoffs = [[[1, 2], ["a", 0]], [[0, 3], [3, 4]]]\nassume = ["a > 3"]')
    cells = enumerator.regions(path).cells
    assert len(cells) > 1
    for cell in cells:
        payoffs = {(0, 0): (1, 2), (0, 1): (cell.witness["a"], 0), (1, 0): (0, 3), (1, 1): (3, 4)}
        truth = BruteForce(payoffs, cell.witness["delta"])
        assert len(cell.edges) == 32
        assert_network_is_right(cell, truth)


def test_three_players_without_memory_have_basins():
    (cell,) = regions("public-goods", memory=0).cells
    assert cell.basins.absorbing == ((("0", "0", "0"), 1),)


def test_memory_two_has_exact_intervals_of_delta():
    result = regions("pd", memory=2, at="T=4,R=3,P=2,S=0")
    intervals = [interval for cell in result.cells for interval in cell.intervals]
    assert (result.complete, intervals[0].low, intervals[-1].high) == (True, 0, 1)
    assert all(left.high == right.low for left, right in pairwise(intervals))
    golden = result.cells[1].intervals[0].high
    assert isinstance(golden, Algebraic)
    assert sympy.simplify(golden.to_sympy() - (sympy.sqrt(5) - 1) / 2) == 0
    for cell in result.cells[1::6]:
        assert cell.absorbing == absorbing_at("pd", f"T=4,R=3,P=2,S=0,delta={cell.witness['delta']}", memory=2)


def test_three_actions_have_polygons_that_tile_the_slice():
    fixed, draw = "a=0,b=1,c=2,d=3,e=4,f=5,g=6,delta=0.8", random.Random(3)
    result = enumerator.regions("three-prices", at=fixed, assume="i < 20")
    assert result.complete
    whole = [cell for cell in result.cells if len(cell.pieces) == 1]
    rest = [polygon.area for cell in result.cells if cell not in whole for polygon in cell.polygons]
    assert sum(cell.polygons[0].area for cell in whole) <= 98 <= sum(c.polygons[0].area for c in whole) + sum(rest)
    for cell in whole:
        for h, i in cell.polygons[0].corners:
            assert not any(wall.opposite.holds({"h": h, "i": i}) for wall in cell.pieces[0])
    for _ in range(5):
        h, i = sorted(Fraction(n, 101) for n in draw.sample(range(607, 2020), 2))
        assert cell_at(result, {"h": h, "i": i}).absorbing == absorbing_at("three-prices", f"{fixed},h={h},i={i}")


def test_polygons_by_network_have_the_area_of_the_slice_and_unbounded_ones_none():
    assert sum(cell.polygons[0].area for cell in regions("pd", at="T=1,S=0,delta=0.65").cells) == Fraction(1, 2)
    areas = [cell.polygons[0].area for cell in regions("pd", at="R=1,P=0,delta=0.5", by="equilibria").cells]
    assert areas == [None] * 3


def test_the_stag_hunt_at_memory_two_has_over_900_cells(run_json):
    result = run_json("regions", "sh", "--memory", 2, "--at", "R=1,S=0,delta=0.65", "--by", "equilibria")
    assert result["complete"]
    assert result["count"] > 900
    cell = result["regions"][0]
    at = "R=1,S=0,delta=0.65," + ",".join(f"{name}={value}" for name, value in cell["witness"].items())
    listed = sorted(tuple(profile) for index in cell["absorbing"] for profile in result["groups"][index]["profiles"])
    assert listed == absorbing_at("sh", at, memory=2)


@pytest.mark.parametrize(
    ("temptation", "assumption", "tie"), [("3 - (x - 1)^2", "0 < x < 2", 1), ("3 - x", "0 <= x < 1", 0)]
)
def test_a_tie_that_no_open_cell_shows_stays_out_of_every_piece(tmp_path, temptation, assumption, tie):
    path = tmp_path / "game.toml"
    path.write_text(f'payoffs = [[1, "{temptation}"], [0, 3]]\nassume = ["{assumption}"]')
    (cell,) = enumerator.regions(path, by="equilibria", memory=0, at="delta=0.5").cells
    assert len(cell.absorbing) == 2
    assert not all(wall.holds({"x": Fraction(tie)}) for wall in cell.pieces[0])


def test_a_point_on_a_boundary_names_its_ties(run, run_json):
    arguments = ("regions", "pd", "--at", "T=0.4,R=0.3,P=0.2,S=0.1,delta=0.5")
    assert "Grim → All-D (tied)" in run(*arguments).out
    (cell,) = run_json(*arguments)["regions"]
    assert cell["absorbing"] == [["0000", "0000"]]
    assert [edge["opponent"] for edge in cell["network"] if edge["tied"]] == ["0001", "0100", "0101"]


def test_csv_has_a_row_for_each_cell(run):
    rows = list(csv.DictReader(io.StringIO(run("regions", "pd", "--format", "csv").out)))
    assert (len(rows), rows[-1]["basins"]) == (12, "169/256; 1/256; 1/64")


def test_requests_too_large_are_refused_with_the_parameters_to_fix(refusal, monkeypatch):
    assert '--at "T=…,R=…,P=…,S=…"' in refusal("regions", "pd", "--memory", 2, "--by", "equilibria")
    assert '--at "R=…"' in refusal("regions", "pd", "--memory", 2, "--at", "T=1,P=0.1,S=0")
    assert "--by equilibria" in refusal("regions", "three-prices", "--by", "network")
    assert "allow 6 free parameters" in refusal("regions", "pd-vs-sh", "--explore")
    monkeypatch.setattr("enumerator.limits.SOLVED_FACES", 5)
    assert "more than 5 parts" in refusal("regions", "pd")


def test_samples_show_that_there_are_too_many_faces_before_z3_looks_for_any(refusal, monkeypatch):
    monkeypatch.setattr("enumerator.limits.SOLVED_FACES", 5)
    monkeypatch.delattr("enumerator.cells.faces.refinements")
    assert "more than 5 parts" in refusal("regions", "pd")


def test_a_parameter_pinned_to_an_irrational_value_is_refused_and_not_blamed_on_the_time(refusal, run_json):
    pinned = ("pd", "--at", "T=5,R=3,P=1,S=0", "--assume", "1 <= 2*delta**2 <= 1")
    for command in ("regions", "responses"):
        assert "pin delta" in refusal(command, *pinned)
    assert run_json("absorbing", *pinned)["count"] == 2


def test_a_space_that_lies_wholly_on_boundaries_is_refused(refusal, tmp_path):
    (path := tmp_path / "axes.toml").write_text('payoffs = [["a", 0], [0, "b"]]\nassume = ["0 <= a*b <= 0"]')
    for by in ("network", "equilibria"):
        assert "lies on boundaries" in refusal("regions", path, "--memory", 0, "--by", by)


def test_running_out_of_time_is_reported_and_lists_no_cell(run):
    result = run("regions", "pd", "--max-time", 1e-9, "--format", "json")
    assert result.status == 3
    assert '"complete": false' in result.out
    assert '"regions": []' in result.out

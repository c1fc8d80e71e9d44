import random
from fractions import Fraction
from itertools import combinations
from math import log, pi, sqrt

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.path import Path
from matplotlib.text import Text

import enumerator
from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import make_ring
from enumerator.budget import Budget
from enumerator.cells.shapes import shapes
from enumerator.game.ranges import Range
from enumerator.render.figures.phase import phase_figure
from tests.brute_force import BruteForce, digits, two_by_two

U, V = make_ring("uv").gens()
SQUARE = [Range(name, Fraction(-2), Fraction(2)) for name in "uv"]


def patch_at(diagram, point):
    scaled = [float((point[axis.name] - axis.low) / (axis.high - axis.low)) for axis in diagram.axes]
    (patch,) = (p for p in diagram.patches if any(Path(tile).contains_point(scaled) for tile in p.shape.tiles))
    return patch


def random_point(diagram, draw):
    return {a.name: a.low + (a.high - a.low) * Fraction(draw.randrange(1, 1009), 1009) for a in diagram.axes}


def test_straight_boundaries_give_exact_shares(run_json):
    result, delta = run_json("phase", "pd", "--at", "delta=0.65", "--by", "equilibria"), Fraction(13, 20)
    # Grim and WSLS each hold in a triangle of height 1, whose base ends at R = 1.
    grim, wsls = delta, 1 - 1 / (1 + delta)
    assert [Fraction(region["share"]) for region in result["regions"]] == [1 - grim, grim - wsls, wsls]
    assert (result["tolerance"], result["at"]["T"], result["at"]["S"]) == (0, "1", "0")


def test_curved_boundaries_give_shares_within_the_stated_tolerance():
    # With b = 1, Grim needs δ > c and WSLS δ > c/(1 − c).
    diagram = enumerator.phase("donation", by="equilibria")
    assert 0 < diagram.tolerance <= 1e-4
    assert [p.share for p in diagram.patches] == pytest.approx([0.5, log(2) - 0.5, 1 - log(2)], abs=diagram.tolerance)


def test_the_sweep_measures_curves_that_turn_cross_and_touch():
    discs = [[Condition(1 - U**2 - V**2)], [Condition((1 - (U - 1) ** 2 - V**2) * (U - V) ** 2)]]
    found, lens = shapes(discs, [], SQUARE, Budget()), 2 * pi / 3 - sqrt(3) / 2
    expected = {(0, 1): lens, (0,): pi - lens, (1,): pi - lens, (): 16 - 2 * pi + lens}
    for inside, shape in found.items():
        assert shape.area == pytest.approx(expected.pop(inside) / 16, abs=shape.error)
        assert [all(c.holds(shape.inside) for c in disc) for disc in discs] == [0 in inside, 1 in inside]
    assert not expected
    assert sum(np.hypot(*np.diff(line, axis=0).T).sum() for line in found[0, 1].outline) == pytest.approx(pi / 3, 1e-3)


def test_a_cell_thinner_than_any_pixel_is_found():
    sliver = [Condition(V - U**2), Condition(U**2 - V + (1 + 0 * U) / 10**30)]
    assert set(shapes([sliver], [], SQUARE, Budget())) == {(), (0,)}


def test_a_cell_in_separate_parts_has_each_of_them():
    for wall in ([Condition(U * V)], [Condition(U**2 - 1)]):
        assert len(shapes([wall], [], SQUARE, Budget())[0,].parts()) == 2


@pytest.mark.parametrize(
    ("game", "options", "payoffs"),
    [
        ("hd", {"at": "R=0.7"}, lambda p: (1, Fraction(7, 10), 0, p["S"])),
        ("pd", {"at": "delta=0.6", "vary": ["Dg=0:2", "Dr=0:2"]}, lambda p: (1 + p["Dg"], 1, 0, -p["Dr"])),
        ("sh", {"at": "Dr=0.5", "vary": ["delta", "Dg"]}, lambda p: (1 + p["Dg"], 1, 0, Fraction(-1, 2))),
        ("pd", {"at": "T=3,R=2,P=0,S=-1", "explore": True, "by": "equilibria"}, lambda p: (3, 2, 0, -1)),
    ],
)
def test_what_is_drawn_at_a_random_point_is_what_brute_force_finds(game, options, payoffs):
    diagram, draw = enumerator.phase(game, **options), random.Random(1)
    for _ in range(6):
        point = {"delta": Fraction(3, 5), "epsilon": 0} | random_point(diagram, draw)
        truth = BruteForce(two_by_two(*payoffs(point)), point["delta"], epsilon=point["epsilon"])
        assert set(map(digits, diagram.labels.absorbing(patch_at(diagram, point).label))) == truth.absorbing()


def test_a_diagram_of_many_curved_cells_has_the_cells_that_z3_finds_and_a_colour_bar():
    diagram, cells = enumerator.phase("public-goods"), enumerator.regions("public-goods").cells
    assert [(p.number, diagram.labels.absorbing(p.label)) for p in diagram.patches] == [
        (cell.number, cell.absorbing) for cell in cells
    ]
    assert sum(patch.shape.area for patch in diagram.patches) == pytest.approx(1, abs=diagram.tolerance)
    assert phase_figure([diagram]).axes[1].get_ylabel().startswith("Absorbing profiles")


@pytest.mark.parametrize("delta", ["0.1", "0.65", "0.99"])
def test_all_twelve_numbers_are_written_and_none_overlap(delta):
    figure = phase_figure([enumerator.phase("pd", at={"delta": delta})])
    FigureCanvasAgg(figure).draw()
    labels = figure.axes[0].texts
    assert [label.get_text() for label in labels] == [str(number) for number in range(1, 13)]
    assert not any(a.overlaps(b) for a, b in combinations(map(Text.get_window_extent, labels), 2))


@pytest.mark.parametrize(("name", "opening"), [("a.pdf", b"%PDF"), ("a.svg", b"<?xml"), ("a.png", b"\x89PNG")])
def test_each_figure_format_is_written_and_holds_no_raster(run, tmp_path, name, opening):
    assert run("phase", "pd", "--at", "delta=0.5", "--by", "equilibria", "-o", tmp_path / name).status == 0
    assert (tmp_path / name).read_bytes().startswith(opening)
    assert b"<image" not in (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "name", "message"),
    [
        ("pd --at delta=0.5 --vary R=2:3", "a.png", "slice is empty"),
        ("pd --at delta=0.5 --assume 2R>=1 --assume 2R<=1", "a.png", "slice is empty"),
        ("pd --at delta=0.5 --vary Q=0:1", "a.png", "Unknown parameter 'Q'"),
        ("pd --at delta=0.5 --vary delta", "a.png", "cannot be an axis"),
        ("pd --at delta=0.5 --vary R --vary R", "a.png", "two different axes"),
        ("pd --at delta=0.5 --vary Dg --vary Dr=0:1", "a.png", "--vary Dg=LOW:HIGH"),
        ("pd --at delta=0.5 --vary R=0:1e350", "a.png", "too large"),
        ("three-prices --vary Dg", "a.png", "symmetric 2×2"),
        ("pd", "a.png", '--at "delta=…"'),
        ("pd --at T=5,R=3,P=1,S=0", "a.png", "only delta is free"),
        ("pd --at delta=0.5", "a.jpg", ".pdf, .svg, .png"),
    ],
)
def test_bad_input_is_explained_and_leaves_the_file_alone(refusal, tmp_path, arguments, name, message):
    (tmp_path / name).write_text("earlier")
    assert message in refusal("phase", *arguments.split(), "--output", tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_an_axis_that_an_equation_gives_is_refused_with_the_parameters_to_vary(refusal):
    assert "Vary T or R or P" in refusal("phase", "pd", "--assume", "R + P = T + S", "--vary", "S")

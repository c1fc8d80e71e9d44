import random
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import Circle, FancyArrowPatch

import enumerator
from enumerator.render.figures.basins import basin_figure
from enumerator.render.figures.graphs import in_degrees
from tests.random_games import random_payoffs, write_game

POINT = "T=1,R=0.9,P=0.1,S=0,delta=0.65"


def assert_legible(figure, nodes, edges):
    """Every node and edge is drawn, nothing leaves the page, and neither nodes nor labels overlap."""
    (axes,), renderer = figure.axes, FigureCanvasAgg(figure).get_renderer()
    discs = [patch for patch in axes.patches if isinstance(patch, Circle)]
    assert (len(discs), sum(isinstance(patch, FancyArrowPatch) for patch in axes.patches)) == (nodes, edges)
    centres, radii = np.array([complex(*disc.center) for disc in discs]), np.array([disc.radius for disc in discs])
    assert (abs(centres - centres[:, None]) < radii + radii[:, None]).sum() == nodes
    boxes = [text.get_window_extent(renderer) for text in (*axes.texts, *figure.legends)]
    boxes = [box for box in boxes if box.width]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)


@pytest.mark.parametrize(
    ("game", "at", "moves"),
    [("pd", POINT, "simultaneous"), ("hd", "T=1,R=0.95,P=0,S=0.7,delta=0.65", "alternating")],
)
def test_the_two_networks_are_legible(game, at, moves):
    assert_legible(basin_figure(enumerator.network(game, at=at, moves=moves)), 16 + 256, 16 + 256)


@pytest.mark.parametrize("seed", range(3))
def test_networks_of_asymmetric_games_are_legible(tmp_path, seed):
    path = write_game(tmp_path / "game.toml", random_payoffs(random.Random(seed), (2, 2), 3))
    assert_legible(basin_figure(enumerator.network(path, at="delta=0.8")), 32 + 256, 32 + 256)


def test_all_25_possible_edges_are_drawn():
    assert_legible(enumerator.draw("edges", "sh"), 16, 25)


def test_state_graphs_are_legible():
    assert_legible(enumerator.draw("states", "pd", "tf2t", "wsls", memory=2), 16, 16)
    assert_legible(enumerator.draw("states", "three-prices", "021102210", "120012201"), 9, 9)


def test_region_twelve_shows_its_basins():
    figure = enumerator.draw("region", "pd", 12)
    assert {"All-D\n169", "Grim\n1", "WSLS\n4"} <= {text.get_text() for text in figure.axes[0].texts}


def test_in_degrees_are_the_papers():
    pd, sh, hd = (in_degrees(enumerator.responses(game)) for game in ("pd", "sh", "hd"))
    assert (max(pd), max(sh), sh[5], pd.total()) == (16, 5, 2, 16) and sh == hd


def test_the_curve_plots_each_basin():
    figure = basin_figure(enumerator.network("pd", at="T=1,R=0.9,P=0.1,S=0", vary="delta=0.05:0.65:2"))
    heights = {line.get_label(): 256 * line.get_ydata()[-1] for line in figure.axes[0].lines}
    assert heights == {"All-D": 169, "Grim": 1, "WSLS": 4, "Cycling": 82}


def test_a_network_too_large_to_draw_ranks_its_basins():
    figure = basin_figure(enumerator.network("bertrand", actions=3, at="delta=0.95"))
    assert sum(bar.get_width() for bar in figure.axes[0].patches) == pytest.approx(1)


@pytest.mark.parametrize(("suffix", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_draw_writes_each_format(run, tmp_path, suffix, start):
    assert run("draw", "degrees", "pd", "sh", "-o", tmp_path / f"degrees.{suffix}").status == 0
    assert (tmp_path / f"degrees.{suffix}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("edges", "pd", "--memory", 2), "65,536 strategies"),
        (("edges", "pd", "sh"), "takes one game"),
        (("edges", "public-goods"), "two players"),
        (("region", "pd"), "one number"),
        (("region", "pd", 13), "Unknown region"),
        (("states", "pd"), "Expected 2 strategies"),
        (("states", "pd", "tft", "--memory", 5), "1,024 states"),
        (("states", "pd", "tft", "--first", 2), "only to `draw region`"),
    ],
)
def test_a_refused_drawing_leaves_the_file_alone(refusal, tmp_path, arguments, message):
    (path := tmp_path / "kept.png").write_text("kept")
    assert message in refusal("draw", *arguments, "-o", path)
    assert path.read_text() == "kept"


@pytest.mark.parametrize(
    ("game", "strategy", "memory", "nodes", "edges"),
    [("pd", "grim", 3, 2, 4), ("pd", "tft", 1, 4, 16), ("pd", "all-or-none", 2, 3, 6), ("calvano", "grim", 1, 2, 4)],
)
def test_automata_are_legible(game, strategy, memory, nodes, edges):
    assert_legible(enumerator.draw("automaton", game, strategy, memory=memory), nodes, edges)


def test_an_automaton_too_large_to_read_is_refused(refusal, tmp_path):
    digits = f"{random.Random(0).getrandbits(64):064b}"
    assert "can show 16" in refusal("draw", "automaton", "pd", digits, "--memory", 3, "-o", tmp_path / "a.png")


def test_figures_of_a_profile_follow_turns_and_views_and_refuse_chance(refusal, tmp_path):
    assert_legible(enumerator.draw("states", "pd", "01", turns=True), 4, 4)
    assert_legible(enumerator.draw("states", "pd", "01", view="others"), 4, 4)
    assert_legible(enumerator.draw("automaton", "pd", "01", turns=True), 4, 8)
    for kind in ("states", "automaton"):
        assert "decide the next state" in refusal("draw", kind, "ecological", "10", "-o", tmp_path / "a.png")

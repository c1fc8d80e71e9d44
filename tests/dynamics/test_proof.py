"""No rest point is missing, at a point or over a range."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq
from scipy.special import expit

import enumerator
from enumerator.algebra.enclosures import Enclosure
from enumerator.budget import Budget
from enumerator.dynamics.all_branches import all_branches
from enumerator.dynamics.learners import SETTINGS
from enumerator.dynamics.model import make_model
from enumerator.dynamics.proof.charts import Boxes, Charts
from enumerator.dynamics.proof.zones import zones
from enumerator.game.ranges import parse_ranges
from tests.dynamics import direct

HIDDEN_FOLDS = enumerator.from_arrays([[11, 5], [0, "8-p"]], [["10-p", 4], ["2-p", 3]])
SEVEN = """
14 46 42 94 23 57 18  19 53 31 3 73 42 33  13 58 14 65 80 27 61  15 96 46 33 30 49 53  7 37 81 56 43 17 0
36 46 5 27 73 17 66  29 22 76 11 93 97 22  80 18 28 7 91 70 56  34 52 19 34 37 21 62  40 61 19 7 85 71 36
32 25 55 30 12 37 20  92 18 2 64 65 56 67  23 55 52 35 23 23 98  91 25 10 77 63 35 26
"""


def model_of(game, vary, at=""):
    loaded = enumerator.load(game, at=at, settings=SETTINGS)
    return make_model(loaded, parse_ranges(vary, loaded, SETTINGS))


def coordination(size):
    return enumerator.from_arrays(np.eye(size, dtype=int))


@pytest.mark.parametrize(
    ("game", "vary", "at"),
    [
        (direct.sloping_game((3, 2, 2), 0), "p=-2:2", "tau=2"),
        (direct.sloping_game((4, 1, 2), 1), "temperature=1/2:2", "p=1"),
        (enumerator.from_arrays([["p**3-2*p", 0], [0, "1-p**2"]]), "p=-2:2", "tau=3"),
    ],
)
def test_the_enclosures_hold_the_gains_and_the_jacobian_at_every_point_of_a_box(game, vary, at):
    model, random = model_of(game, vary, at), np.random.default_rng(0)
    field, charts, n = model.field, Charts(model.field), model.field.dimension
    ends = np.concatenate([random.uniform(-3, 0, (2, n, 200)), random.uniform(0.5, 2, (2, 1, 200))], axis=1)
    boxes = Boxes(random.integers(len(charts.entries), size=200), Enclosure(*np.sort(ends, axis=0)))
    survey = charts.survey(charts.table(boxes.charts, boxes.sides[-1]), boxes.sides[:-1])

    def gains(sides):
        points = charts.points(Boxes(boxes.charts, Enclosure(sides, sides)))
        weights = (field(points) + points[:, :-1]) @ field.simplices.embedding
        return field.simplices.logits(np.take_along_axis(weights, charts.entries[boxes.charts], axis=1)).T

    for shares in random.uniform(-1, 2, (20, n + 1, 200)).clip(0, 1):
        sides = ends[0] + shares * (ends[1] - ends[0])
        slopes = [(gains(sides + step) - gains(sides - step)) / 2e-6 for step in 1e-6 * np.eye(n, n + 1)[..., None]]
        jacobian = np.swapaxes(slopes, 0, 1) - np.eye(n)[..., None]
        assert Enclosure(gains(sides), gains(sides)).inside(survey.gains).all()
        assert Enclosure(jacobian, jacobian).inside(survey.jacobian.widened(1e-7)).all()


@pytest.mark.parametrize("seed", range(8))
def test_a_two_by_two_game_has_the_rest_points_that_a_scan_of_one_logit_finds(seed):
    (a, b), (c, d) = np.random.default_rng(seed).integers(1, 10, (2, 2))
    first, second = 0.4 * seed + 0.3, 2.5 - 0.3 * seed

    def gap(u):
        y = expit(second * ((c + d) * expit(u) - d))
        return first * ((a + b) * y - b) - u

    grid = np.linspace(-40, 40, 20_001)
    roots = [brentq(gap, *grid[k : k + 2]) for k in np.flatnonzero(np.diff(gap(grid) > 0))]
    game = enumerator.from_arrays(np.diag([a, b]), np.diag([c, d]))
    result = enumerator.flow(game, at={"tau1": first, "tau2": second}, samples=0)
    assert result.proved
    assert [point.strategies[0][0] for point in result.rest_points] == approx(expit(roots), abs=1e-9)


@pytest.mark.parametrize(("tau", "count"), [(0, 1), (2.74, 1), (2.75, 7), (1e6, 7)])
def test_rest_points_on_the_borders_of_charts_are_proved_once_each(tau, count):
    result = enumerator.flow(coordination(3), at={"tau": tau}, samples=0)
    assert (result.proved, len(result.rest_points)) == (True, count)


def test_a_singular_rest_point_is_listed_but_not_proved(run, tmp_path):
    (tmp_path / "a.toml").write_text("payoffs = [[1, 0], [0, 1]]")
    shown = run("flow", tmp_path / "a.toml", "--at", "tau=2", "--samples", 0).out
    assert "at least 1 rest point" in shown and "Not proved" in shown and "singular" in shown


def test_a_game_too_large_to_prove_has_a_rest_point_at_each_nash_equilibrium_and_says_that_more_may_exist(monkeypatch):
    monkeypatch.setattr("enumerator.limits.PROVED_DIMENSION", 4)
    monkeypatch.setattr("enumerator.dynamics.rest_search.ROUNDS", 0)
    arrays = np.array(SEVEN.split(), dtype=int).reshape(2, 7, 7)
    result = enumerator.flow(enumerator.from_arrays(*arrays), at="tau=500", samples=0)
    assert (result.proved, len(result.rest_points)) == (False, 7)
    assert "at least 7 rest points" in enumerator.show(result) and "unproved" in enumerator.show(result, "csv")


def test_the_branch_from_a_low_tau_gives_a_rest_point_without_any_other_start(monkeypatch):
    monkeypatch.setattr("enumerator.limits.PROVED_DIMENSION", 0)
    monkeypatch.setattr("enumerator.dynamics.rest_search.ROUNDS", 0)
    monkeypatch.setattr("enumerator.api.flow.nash_starts", lambda *_, **__: [])
    (point,) = enumerator.flow("horse", at="p=5,tau=6", samples=0).rest_points
    assert [own[0] for own in point.strategies] == approx([0.000377, 0.108029, 0.216009], abs=1e-6)


@pytest.mark.parametrize("vary", ["p=0:3", "p=-50:50", "p=-5000:5000"])
def test_a_closed_branch_is_found_however_wide_the_range(vary):
    diagram = enumerator.bifurcate(HIDDEN_FOLDS, vary=vary, at="tau=2")
    assert diagram.proved and diagram.complete
    assert [(point.kind, point.at["p"]) for point in diagram.points] == [
        ("fold", approx(0.71598384, abs=1e-8)),
        ("fold", approx(1.74634089, abs=1e-8)),
    ]


def test_a_pitchfork_that_opens_and_closes_within_a_sliver_of_the_range_is_found():
    # The symmetric rest point is unstable where the diagonal exceeds 2/τ, that is for |p − 1/3| < 1/1000.
    payoff = "3 - 1e6*(p - 1/3)**2"
    game = enumerator.from_arrays([[payoff, 0], [0, payoff]], [[2, 0], [0, 2]])
    branches, unproved = all_branches(model_of(game, "p=0:1/2", "tau=1"), 24, Budget())
    assert unproved is None
    assert sorted(event.point[-1] for event in branches.bifurcations) == approx([1 / 3 - 1e-3, 1 / 3 + 1e-3], abs=1e-8)


def test_a_multiple_branch_point_leaves_the_diagram_unproved_and_is_named(run, tmp_path):
    (tmp_path / "a.toml").write_text("payoffs = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]")
    shown = run("bifurcate", tmp_path / "a.toml", "--vary", "tau=2.5:3.5").out
    assert "4 bifurcations found" in shown and "Not proved" in shown and "near tau = 3" in shown


@pytest.mark.parametrize("tau", [2.745, 2.8, 6])
def test_the_box_round_a_fold_is_proved_and_never_holds_the_next_one(tau):
    model = model_of("horse", "p=3:3.2", f"tau={tau}")
    charts, (branches, _) = Charts(model.field), all_branches(model, 24, Budget())
    folds = np.array([event.point for event in branches.bifurcations if event.kind == "fold"])
    own, places = charts.locate(folds)
    for k, (zone, proved) in enumerate(zones(charts, folds, np.array([True, True]), 0.2)):
        inside = charts.rechart(Boxes(own, Enclosure(places, places)), zone.charts[0]).inside(zone.sides).all(axis=0)
        assert proved and inside.tolist() == [k == 0, k == 1]


def test_a_branch_that_continuation_drops_is_never_called_proved(monkeypatch):
    monkeypatch.setattr("enumerator.dynamics.all_branches.ROUNDS", 1)
    branches, unproved = all_branches(model_of(HIDDEN_FOLDS, "p=-50:50", "tau=2"), 2, Budget())
    assert not branches.bifurcations and "p = 0.715984" in unproved


def bifurcations(shape, seed, tau, vary):
    branches, unproved = all_branches(model_of(direct.sloping_game(shape, seed), vary, f"tau={tau}"), 24, Budget())
    assert unproved is None
    return sorted((event.point[-1], event.kind) for event in branches.bifurcations)


@pytest.mark.parametrize(
    ("shape", "seed", "tau"),
    [
        *((shape, seed, tau) for shape in [(2, 2), (2, 2, 2), (3, 3), (3, 2, 2)] for seed, tau in enumerate([3, 10])),
        ((2, 2, 2, 2), 5, 60),
    ],
)
def test_widening_a_range_never_loses_a_bifurcation(shape, seed, tau):
    narrow = bifurcations(shape, seed, tau, "p=-4.5:-3.5" if tau == 60 else "p=-5:5")
    wide = bifurcations(shape, seed, tau, "p=-300:200")
    for value, kind in narrow:
        assert (approx(value, abs=1e-7), kind) in wide

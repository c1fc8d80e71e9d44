"""What can be sustained, against reference values, the brute force and the census."""

import csv
import io
import pickle
import random
from fractions import Fraction
from functools import cache

import pytest

import enumerator
from enumerator.budget import Budget
from enumerator.errors import Undecided
from enumerator.smt.unions import Union
from tests.brute_force import BruteForce, World, digits, one_state, two_by_two, with_memory
from tests.models import KINDS, random_model

sustain = cache(enumerator.sustain)
ORDERS = {"pd": "TRPS", "sh": "RTPS", "hd": "TRSP"}


def by_play(result):
    return {",".join(play.cycle.labels): [list(map(str, p.conditions)) for p in play.pieces] for play in result.plays}


def holds(domain, point):
    return all(condition.holds(point) for condition in domain.conditions)


def key(cycle):
    return cycle.labels, str(cycle.shares), str(cycle.payoffs)


def sustained_at(result, point, name=lambda cycle: cycle.labels):
    return {name(play.cycle) for play in result.plays if any(holds(piece, point) for piece in play.pieces)}


def in_census(census, recovers=False, name=lambda cycle: cycle.labels):
    lists = {profile.cycles for profile in census.profiles}
    return {name(cycle) for cycles in lists for cycle in cycles if not recovers or len(cycles) == 1}


def brute_cycles(world, profile):
    """By walking from every state, in a game of two actions."""
    found = set()
    for state in world.states:
        walk = []
        while state not in walk:
            walk.append(state)
            ((_, _, state),) = world.step(profile, state)
        rounds = ["".join("DC"[a] for a in past[-1]) for _, past in walk[walk.index(state) :]]
        rotations = (tuple(rounds[shift:] + rounds[:shift]) for shift in range(len(rounds)))
        found.add(min(rotations, key=lambda labels: [label.replace("D", "A") for label in labels]))
    return found


def small_point(rng, game):
    """Small numbers often lie on a boundary, where a union is most easily wrong."""
    values = sorted(rng.sample(range(7), 4), reverse=True)
    return dict(zip(ORDERS[game], values, strict=True)) | {"delta": Fraction(rng.choice(["1/3", "1/2", "2/3", "9/10"]))}


@pytest.mark.parametrize(
    ("recovers", "count", "conditions"),
    [
        (False, 8, ["R + d*T > T + d*P", "R + d**2*T > T + d**2*P", "R + d*S + d**2*T > T + d*P + d**2*P"]),
        (
            True,
            6,
            [
                "R + d*R + d**2*R > T + d*P + d**2*P",
                "R + d*R + d**2*R > T + d*T + d**2*P",
                "R + d*R + d*S + d**2*R > T + d*T + d*P + d**2*P",
            ],
        ),
    ],
)
def test_the_dilemma_at_memory_two_has_the_reference_conditions(recovers, count, conditions):
    found = by_play(sustain("pd", memory=2, recovers=recovers))
    assert (len(found), found["DD"], found["CD,CC"]) == (count, [[]], found["DC,CC"])
    assert [found[play] for play in ("CC", "DD,CC", "DC,CC")] == [[[c.replace("d", "delta")]] for c in conditions]


def test_the_stag_hunt_and_three_prices_have_the_reference_plays():
    assert sorted(map(len, by_play(sustain("sh", memory=2, recovers=False)).values())) == [1] * 10 + [2]
    assert sustain("sh", memory=2, recovers=True).count == 10
    prices = by_play(sustain("three-prices"))
    assert (len(prices), prices["high/high"]) == (12, [["h + delta*i > i + delta*c"]])
    assert sustain("three-prices", recovers=True).count == 12


@pytest.mark.parametrize("game", ORDERS)
@pytest.mark.parametrize("weak", [False, True])
def test_memory_one_agrees_with_the_brute_force(game, weak):
    rng = random.Random(game)
    for point in (small_point(rng, game) for _ in range(3)):
        payoffs = two_by_two(*(point[name] for name in "TRPS"))
        world = World(*with_memory(one_state(payoffs), (1, 1)), [point["delta"]] * 2)
        cycles = {profile: brute_cycles(world, profile) for profile in world.absorbing(weak)}
        for recovers, symmetric in ((False, False), (True, False), (False, True)):
            kept = [
                own for (a, b), own in cycles.items() if (len(own) == 1 or not recovers) and (a == b or not symmetric)
            ]
            result = sustain(game, weak=weak, recovers=recovers, symmetric=symmetric)
            assert sustained_at(result, point) == set().union(*kept)


@pytest.mark.parametrize("game", ORDERS)
def test_memory_two_agrees_with_a_count_at_each_point(game):
    result, rng = sustain(game, memory=2, recovers=False), random.Random(game)
    witnesses = [piece.witness for play in result.without_mirrors for piece in play.pieces]
    for point in [*(small_point(rng, game) for _ in range(5)), *rng.sample(witnesses, 3)]:
        counted = enumerator.count(game, memory=2, at=point)
        assert sustained_at(result, point) == {entry.cycle.labels for entry in counted.cycles}


def test_examples_are_absorbing_and_have_their_play_exactly_where_they_are_said_to():
    result, rng = sustain("hd", memory=2, recovers=False), random.Random(0)
    assert {play.example_suffices for play in result.plays} == {False, True}
    for play in result.plays:
        for point in [play.example.domain.witness, play.pieces[-1].witness]:
            payoffs, profile = two_by_two(*(point[name] for name in "TRPS")), digits(play.example.strategies)
            absorbing = BruteForce(payoffs, point["delta"], memory=2).is_absorbing(profile)
            assert absorbing == holds(play.example.domain, point) >= play.example_suffices
        assert play.cycle.labels in brute_cycles(World(*with_memory(one_state(payoffs), (2, 2)), [0, 0]), profile)
        for point in (small_point(rng, "hd") for _ in range(30)):
            assert any(holds(p, point) for p in play.pieces) == any(holds(e.domain, point) for e in play.cover)


def test_no_piece_lies_within_the_others():
    result = sustain("hd", memory=2, recovers=False)
    space = result.repeated.space(Budget())
    for play in (play for play in result.without_mirrors if len(play.pieces) > 1):
        for piece in play.pieces:
            outside = [[c.negation for c in other.conditions] for other in play.pieces if other is not piece]
            assert space.solver.solve([*space.assumptions, *piece.conditions], outside)


@pytest.mark.parametrize("kind", KINDS)
def test_every_model_agrees_with_its_census_at_a_point(kind):
    seen = 0
    for seed in (0, 1, 3, 4):
        model = random_model(kind, seed)
        if model.repeated().profile_count > 300:
            continue
        point = model.options["at"]
        free = model.options | {"at": {name: value for name, value in point.items() if name not in ("delta", "delta1")}}
        for weak, recovers in ((False, False), (True, True)):
            expected = in_census(enumerator.absorbing(model.game, weak=weak, **model.options), recovers, key)
            for options in (model.options, free):
                result = enumerator.sustain(model.game, weak=weak, recovers=recovers, **options)
                assert result.complete
                assert sustained_at(result, point, key) == expected
                for example in (play.example for play in result.plays):
                    assert model.world.is_absorbing(digits(example.strategies), weak) == holds(example.domain, point)
            seen += len(expected)
    assert seen


@pytest.mark.parametrize(
    ("game", "options", "points"),
    [
        ("donation", {"at": "c=1,delta=1", "error": "1/100"}, [{"b": b} for b in ("6/5", "2", "21/10", "5")]),
        ("donation", {"at": "c=1,delta=1", "memory": 2}, [{"b": b} for b in ("6/5", "3/2", "2", "3", "4")]),
        ("pd", {"at": "T=5,R=3,P=1,S=0", "unequal": True}, [{"delta1": "3/5", "delta2": d} for d in ("1/2", "3/5")]),
        ("klein", {"actions": 3, "weak": True}, [{"delta": delta} for delta in ("1/3", "1/2", "9/10")]),
        ("public-goods", {"view": "count", "symmetric": True}, [{"r": r, "delta": "9/10"} for r in ("6/5", "2")]),
    ],
)
def test_other_options_agree_with_the_census_at_points(game, options, points):
    result = enumerator.sustain(game, **options)
    assert result.complete
    for point in points:
        at = ",".join(filter(None, [options.get("at"), *map("=".join, point.items())]))
        expected = in_census(enumerator.absorbing(game, **options | {"at": at}))
        assert sustained_at(result, {name: Fraction(value) for name, value in point.items()}) == expected


@pytest.mark.parametrize("play", ["CC", "CC,CD", "CD,DC,CD,DC"])
@pytest.mark.parametrize("recovers", [False, True])
def test_one_play_has_the_row_that_it_has_among_all(play, recovers):
    rows = by_play(enumerator.sustain("pd", memory=2, play=play, recovers=recovers))
    label = {"CC": "CC", "CC,CD": "CD,CC", "CD,DC,CD,DC": "DC,CD"}[play]
    assert rows == {
        name: row for name, row in by_play(sustain("pd", memory=2, recovers=recovers)).items() if name == label
    }


def test_a_search_in_parts_finds_the_same_plays(tmp_path):
    options = {"memory": 2, "at": "T=4,R=3,P=1,S=0,delta=0.9", "recovers": True}
    whole = enumerator.sustain("pd", **options)
    assert list(by_play(enumerator.sustain("pd", store=tmp_path, **options))) == list(by_play(whole))
    assert sustained_at(whole, {}) == in_census(enumerator.absorbing("pd", memory=2, at=options["at"]), recovers=True)


def test_json_has_intervals_and_both_mirror_images(run_json):
    found = run_json("sustain", "pd", "--memory", 2, "--at", "T=5,R=3,P=1,S=0")
    plays = {",".join(play["cycle"]): play for play in found["plays"]}
    assert found["complete"]
    assert plays["CC"]["intervals"] == [{"low": "1/2", "high": "1", "includes_low": False, "includes_high": False}]
    assert (plays["CC"]["pieces"], plays["CC"]["payoffs"]) == ([["2*delta > 1"]], ["3", "3"])
    assert plays["CC"]["example"] == ["0001" * 4] * 2
    assert plays["DC,CC"]["example"] == plays["CD,CC"]["example"][::-1]


def test_the_table_folds_mirror_images_and_csv_has_every_piece():
    result = sustain("pd", memory=2, recovers=False)
    text = enumerator.show(result)
    assert ("\n DC → CC:" in text, "\n CD → CC:" in text, text.count("and its mirror image")) == (True, False, 1)
    assert "only in case (2)" in text
    rows = list(csv.DictReader(io.StringIO(enumerator.show(result, "csv"))))
    assert [row["play"] for row in rows] == [name for name, pieces in by_play(result).items() for _ in pieces]
    assert str(pickle.loads(pickle.dumps(result))) == text


def test_a_play_that_is_never_sustained_is_said_to_be_so(run):
    result = run("sustain", "pd", "--play", "CD")
    assert (result.status, result.out.splitlines()[0]) == (0, "Prisoner's dilemma: CD cannot be sustained")


def test_what_the_solver_leaves_open_is_reported(run, monkeypatch):
    def give_up(*_):
        raise Undecided("no answer")

    monkeypatch.setattr(Union, "_cover_exactly", give_up)
    result = run("sustain", "pd")
    assert result.status == 3
    assert "at least 2 plays" in result.out
    assert "perhaps elsewhere" in result.out
    assert "Complete" not in result.out


def test_the_figure_needs_one_free_parameter(run, refusal, tmp_path):
    assert "Fix all but one" in refusal("sustain", "pd", "--figure", tmp_path / "f.svg")
    assert run("sustain", "pd", "--at", "T=5,R=3,P=1,S=0", "--figure", tmp_path / "f.svg").status == 0
    assert "Average payoff per player" in (tmp_path / "f.svg").read_text("utf-8")


def test_a_paper_gets_a_caption_and_the_meaning_of_each_name():
    text = enumerator.show(sustain("pd", memory=2, recovers=True), "latex")
    assert "at memory 2: what can be sustained with recovery" in text
    assert "All-or-none: C after" in text


def test_the_explorer_page_has_the_table_or_says_that_time_ran_out(tmp_path, monkeypatch):
    page = tmp_path / "a.html"
    assert enumerator.report("hd", page, at="delta=0.65").complete
    text = page.read_text("utf-8")
    assert ("Sustainable exactly when" in text, "mirror image" in text) == (True, False)

    def too_late(*_):
        raise Undecided("no time")

    monkeypatch.setattr("enumerator.cells.explorer.sustain", too_late)
    assert not enumerator.report("two-state", page).complete
    assert "No time was left" in page.read_text("utf-8")

import csv
import io
import json
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.stats import chisquare

import enumerator
from enumerator.api.options import prepare_repeated
from enumerator.census.count import numbered_plays
from enumerator.census.search.search import Search
from enumerator.repeated.profiles import write_profiles
from tests.brute_force import BruteForce, digits, two_by_two
from tests.random_games import as_game, tying_payoffs

PD = "T=5,R=3,P=1,S=0"


def bertrand(prices):
    def profit(own, other):
        return Fraction((own + 1) * (2 * prices - own - 1) * (own <= other), 1 + (own == other))

    return {(a, b): (profit(a, b), profit(b, a)) for a, b in product(range(prices), repeat=2)}


@pytest.mark.parametrize(("prices", "published"), [(3, 73), (4, 170_267), (5, 20_997_612_781)])
def test_bertrand_has_the_reference_counts(prices, published):
    assert enumerator.count("bertrand", actions=prices, at="delta=0.95").count == published


@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (3, 1), (2, 2), (2, 3), (4, 2), (3, 3)])
def test_the_count_its_cycles_and_its_numbering_match_the_census_where_payoffs_tie(shape):
    draw, seen = random.Random(str(shape)), 0
    for delta in ["1/2", "1/2", "1/3", "2/3", "3/4", "0.95"] * 2:
        game, at = as_game(tying_payoffs(shape, draw)), {"delta": delta}
        profiles, counted = enumerator.absorbing(game, at=at).profiles, enumerator.count(game, at=at)
        assert counted.count == len(profiles)
        cycles = Counter(cycle.outcomes for profile in profiles for cycle in profile.cycles)
        assert {entry.cycle.outcomes: entry.pairs for entry in counted.cycles} == cycles
        repeated, budget = prepare_repeated(game, at=at)
        plays = np.array(
            numbered_plays(Search(repeated, repeated.space(budget)), {}, range(counted.count)), int
        ).reshape(-1, repeated.states)
        assert sorted(write_profiles(repeated, plays)) == [profile.strategies for profile in profiles]
        seen += counted.count
    assert seen


def test_the_count_matches_brute_force_with_unequal_actions():
    payoffs = {(0, 0): (3, 2), (0, 1): (0, 0), (0, 2): (4, 1), (1, 0): (1, 1), (1, 1): (2, 3), (1, 2): (3, 3)}
    expected = len(BruteForce(payoffs, "3/4").absorbing())
    assert enumerator.count(as_game(payoffs), at="delta=3/4").count == expected > 1


@pytest.mark.parametrize(("delta", "pairs"), [(-1, 1), (0, 1), (1, 2)])
def test_grim_counts_only_beyond_its_threshold_however_close(delta, pairs):
    at = {"T": "0.4", "R": "0.3", "P": "0.2", "S": "0.1", "delta": Fraction(1, 2) + Fraction(delta, 10**40)}
    assert enumerator.count("pd", at=at).count == pairs


@pytest.mark.parametrize(("scale", "shift"), [(10**19, 0), (Fraction(1, 10**12), 100), (10**350, -(10**351))])
def test_scaling_and_shifting_the_payoffs_changes_nothing(scale, shift):
    payoffs = {outcome: [scale * u + shift for u in row] for outcome, row in bertrand(3).items()}
    assert enumerator.count(as_game(payoffs), at="delta=0.95").count == 73


def test_equal_payoffs_leave_no_pair(run):
    result = run("count", "T=R=P=S", "--at", "T=1,delta=0.9", "--sample", 3)
    assert "0 absorbing pairs" in result.out
    assert "a tie is not absorbing" in result.out


def test_impatient_players_may_coordinate_on_anything_in_each_state():
    payoffs = {(a, b): (int(a == b),) * 2 for a, b in product(range(2), range(35))}
    assert enumerator.count(as_game(payoffs), at="delta=0.01").count == 2**70


def test_counts_past_64_bits_are_exact():
    payoffs = {(a, b): (int(a == b),) * 2 for a, b in product(range(5), range(6))}
    assert enumerator.count(as_game(payoffs), at="delta=0.01").count == 5**30


@pytest.mark.parametrize(
    ("delta", "symmetric", "published"), [("0.52", True, 2_459), ("0.9", True, 90_614), ("0.55", False, 63_613_917)]
)
def test_memory_three_has_the_reference_counts_and_true_samples(delta, symmetric, published):
    counted = enumerator.count("pd", memory=3, at=f"{PD},delta={delta}", symmetric=symmetric, sample=1)
    assert counted.count == published
    assert BruteForce(two_by_two(5, 3, 1, 0), delta, memory=3).is_absorbing(digits(counted.samples[0].strategies))


def test_three_players_are_counted_with_a_payoff_column_for_each(run):
    text = run("count", "public-goods", "--at", "r=2,delta=0.9", "--format", "csv").out
    first = next(csv.DictReader(io.StringIO(text)))
    assert (first["count"], first["cycle"], first["payoff_3"]) == ("178", "CCC", "1")


def test_samples_from_twenty_billion_pairs_are_absorbing():
    samples = enumerator.count("bertrand", actions=5, at="delta=0.95", sample=8).samples
    assert len({sample.strategies for sample in samples}) == 8
    assert all(BruteForce(bertrand(5), "0.95").is_absorbing(digits(sample.strategies)) for sample in samples)


def test_samples_are_uniform():
    drawn = Counter(p.strategies for p in enumerator.count("bertrand", at="delta=0.95", sample=3000).samples)
    assert len(drawn) == 73
    assert chisquare(list(drawn.values())).pvalue > 0.01


def test_the_seed_decides_the_samples(run_json):
    first, again, other = (
        run_json("count", "bertrand", "--at", "delta=0.95", "--sample", 5, "--seed", seed) for seed in (1, 1, 2)
    )
    assert first == again
    assert first["samples"] != other["samples"]


def test_the_most_profitable_cycle_comes_first(run_json):
    cycles = run_json("count", "pd", "--at", f"{PD},delta=0.6")["cycles"]
    assert cycles == [
        {"cycle": ["CC"], "payoffs": ["3", "3"], "count": 1},
        {"cycle": ["DD"], "payoffs": ["1", "1"], "count": 2},
    ]


def test_a_grid_matches_brute_force_with_one_worker_or_two(run_json, tmp_path):
    command = ("count", "pd", "--at", "R=3,P=1,S=0", "--vary", "T=4:5:2", "--vary", "delta=0.25:0.75:3")
    grid = run_json(*command, "--store", tmp_path / "one")
    assert grid == run_json(*command, "--jobs", 2, "--store", tmp_path / "two")
    assert len(grid["points"]) == 6
    for point in grid["points"]:
        payoffs = two_by_two(Fraction(point["at"]["T"]), 3, 1, 0)
        assert point["count"] == len(BruteForce(payoffs, point["at"]["delta"]).absorbing())


def test_a_grid_is_written_as_csv_and_drawn(run, tmp_path):
    figure = tmp_path / "grid.svg"
    command = ("count", "pd", "--at", PD, "--vary", "delta=0.4:0.6:2", "--store", tmp_path)
    text = run(*command, "--format", "csv", "--figure", figure).out
    rows = [(row["delta"], row["count"], row["cycle"], row["pairs"]) for row in csv.DictReader(io.StringIO(text))]
    assert rows == [("2/5", "1", "DD", "1"), ("3/5", "2", "CC", "1"), ("3/5", "2", "DD", "2")]
    assert "Average payoff" in figure.read_text()


def test_points_that_the_time_did_not_reach_are_listed(run, tmp_path):
    result = run("count", "pd", "--at", PD, "--vary", "delta=0.4:0.6:2", "--max-time", 1e-9, "--store", tmp_path)
    assert result.status == 3
    assert "2 points left" in result.out


def test_a_count_that_runs_out_of_time_is_undecided(run):
    result = run("count", "bertrand", "--at", "delta=0.9", "--max-time", 1e-9, "--format", "json")
    assert result.status == 3
    assert json.loads(result.out)["complete"] is False


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("bertrand --actions 9 --at delta=0.9", ["3.9e154 profiles", "--max-time", "`find`"]),
        (f"pd --memory 5 --at {PD},delta=0.9", ["months or more", "`check`"]),
        (f"pd --at {PD},delta1=0.9,delta2=0.8 --symmetric", ["not symmetric"]),
        ("bertrand", ["a number for delta"]),
        ("pd --vary delta=0.1:0.9", ["a number for T, R, P, S"]),
        ("bertrand --vary delta=0:1", ["0 < delta < 1"]),
        ("bertrand --vary delta=0.1:0.9 --at delta=0.5", ["delta is fixed"]),
        ("bertrand --vary delta=0.1:0.9 --vary delta=0.2:0.3", ["twice"]),
        ("bertrand --vary delta=0.1:0.9 --sample 2", ["one point"]),
        ("bertrand --at delta=0.9 --sample 1000000", ["100,000"]),
        ("bertrand --at delta=0.9 --sample 1 --seed -1", ["--seed"]),
        ("bertrand --at delta=0.9 --figure x.png", ["--vary"]),
    ],
)
def test_a_refusal_gives_the_cause_and_the_way_on(refusal, arguments, words):
    message = refusal("count", *arguments.split())
    assert all(word in message for word in words), message

import csv
import json
import multiprocessing
import subprocess
import sys

import pytest

from enumerator.learning import jobs

POINT = ("learn", "pd", "--at", "T=1,R=0.9,P=0.1,S=0,delta=0.65")
QUICK = (*POINT, "--batch", "1000", "--runs", "30")


def test_outcomes_account_for_every_run_and_step(run_json):
    result = run_json(*QUICK)
    assert (result["runs"], result["steps"]) == (30, 30 * 20 * 1000)
    assert sum(outcome["runs"] for outcome in result["outcomes"]) == len(result["details"]) == 30
    assert sum(outcome["settled_runs"] for outcome in result["outcomes"]) + result["unsettled"]["runs"] == 30
    absorbing = [["0000"] * 2, ["0001"] * 2, ["1001"] * 2]
    assert all(outcome["absorbing"] == (outcome["strategies"] in absorbing) for outcome in result["outcomes"])


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_one_seed_gives_one_output_on_any_workers(run_json, monkeypatch, method):
    alone = run_json(*QUICK, "--seed", "7")
    context = multiprocessing.get_context(method)
    monkeypatch.setattr(multiprocessing, "get_context", lambda: context)
    monkeypatch.setattr(jobs, "_CHUNK_STEPS", 500_000)
    assert run_json(*QUICK, "--seed", "7", "--jobs", "2") == alone
    assert run_json(*QUICK, "--seed", "8")["details"] != alone["details"]


def test_a_sweep_that_runs_out_of_time_says_so_and_resumes(run, run_json, tmp_path):
    command = (*POINT, "--runs", "20", "--store", tmp_path)
    whole = run_json(*command)
    lost = next(path for path in sorted(tmp_path.iterdir()) if '"runs": [0,' in path.read_text())
    lost.unlink()
    cut = run(*command, "--max-time", "1e-9", "--format", "json")
    partial = json.loads(cut.out)
    assert (cut.status, partial["complete"]) == (3, False)
    assert partial["undecided"] == [f"{20 - partial['runs']} of 20 runs"]
    assert partial["details"] == whole["details"][-partial["runs"] :]
    assert run_json(*command) == whole


@pytest.mark.parametrize("format", ["table", "json", "csv", "markdown", "latex"])
@pytest.mark.parametrize("more", [(), ("--vary", "alpha=0.5:1:2")])
def test_a_sweep_with_no_finished_run_is_reported_as_undecided(run, format, more):
    result = run(*QUICK, *more, "--max-time", "1e-9", "--format", format)
    assert result.status == 3
    assert "undecided" in result.err


def test_a_grid_has_a_csv_row_for_each_outcome_at_each_point(run):
    rows = list(csv.DictReader(run(*QUICK, "--vary", "epsilon=0.1:0.3:3", "--format", "csv").out.splitlines()))
    assert [sum(int(row["runs"]) for row in rows if row["epsilon"] == e) for e in ("1/10", "1/5", "3/10")] == [30] * 3


def test_a_games_own_parameter_keeps_the_name_of_a_setting(run_json, tmp_path):
    (game := tmp_path / "game.toml").write_text('payoffs = [[0, "alpha"], [1, "gamma"]]')
    result = run_json(
        "learn", game, "--at", "gamma=3,delta=0.5", "--vary", "alpha=2:4:2", "--batch", "64", "--runs", "1"
    )
    assert [(point["settings"]["alpha"], point["settings"]["epsilon"]) for point in result["points"]] == [
        (1, "1/2")
    ] * 2


@pytest.mark.parametrize(
    ("more", "label"),
    [
        (("--batch", "100"), "final profile"),
        (("--batch", "100", "--memory", "3"), "mean payoff"),
        (("--batch", "100", "--vary", "alpha=0.5:1:2"), "Exact basins"),
        (("--vary", "batch=10:20:2", "--vary", "alpha=0.5:1:2"), "batch size K"),
        (("--algorithm", "boltzmann", "--tau", "2", "--alpha", "0.01"), "learners"),
    ],
)
def test_each_kind_of_result_has_its_figure(run, tmp_path, more, label):
    assert run(*POINT, *more, "--runs", "2", "--figure", tmp_path / "figure.svg").status == 0
    assert label in (tmp_path / "figure.svg").read_text()


def test_a_second_process_takes_the_compiled_code_from_the_cache(run):
    assert run(*QUICK).status == 0
    script = (
        f"import enumerator; enumerator.learn('pd', at='{POINT[-1]}', batch=10, runs=1)\n"
        "from enumerator.learning.kernels import batches\n"
        "print(len(batches.stats.cache_hits), len(batches.stats.cache_misses))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["1", "0"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--runs 0", "--runs must be 1 or more"),
        ("--seed -1", "--seed 0 or more"),
        ("--runs 1000000000", "the limit for this game"),
        ("--batch 0", "batch must be a whole number"),
        ("--batch 1.5", "batch must be a whole number"),
        ("--batch many", "--batch"),
        ("--batch 1e12 --batches 1", "cannot end within --max-time"),
        ("--batch 1e12 --batches 1e12", "the limit is 1e+13"),
        ("--alpha 0", "alpha must lie in (0, 1]"),
        ("--alpha nan", "--alpha"),
        ("--epsilon 2", "epsilon must lie in [0, 1]"),
        ("--epsilon 0.1 --gamma 0.2", "Keep one"),
        ("--epsilon 0.1 --at epsilon=0.2", "more than once"),
        ("--decay 0.1", "--algorithm online"),
        ("--algorithm boltzmann", "need a number for tau"),
        ("--algorithm boltzmann --tau 1 --learner sarsa", "batch and online"),
        ("--algorithm boltzmann --tau 1 --from grim", "--algorithm batch or online"),
        ("--from grimm", "Did you mean 'grim'"),
        ("--vary delta=0.1:0.9", "--vary cannot vary it"),
        ("--vary alhpa=0.1:0.9", "Did you mean 'alpha'"),
        ("--vary alpha=0.1:1:200 --vary gamma=0:1:200", "the limit is 10,000"),
        ("--memory 9", "the limit is 4,096"),
        ("--figure out.gif", "End it in"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(refusal, arguments, cause):
    assert cause in refusal(*POINT, *arguments.split())


@pytest.mark.parametrize(
    ("at", "cause"),
    [
        ("T=5,R=3,P=1,S=0", "needs a number for delta"),
        ("delta=0.5", "needs a number for T, R, P, S"),
        ("T=1e200,R=3,P=1,S=0,delta=0.5", "floating point"),
        ("T=4e-330,R=3e-330,P=1e-330,S=0,delta=0.5", "all equal"),
    ],
)
def test_learners_need_numbers_that_floats_can_hold(refusal, at, cause):
    assert cause in refusal("learn", "pd", "--at", at)

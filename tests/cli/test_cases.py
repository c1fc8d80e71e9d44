"""Parameters and expressions as people type them, and runs that end badly."""

import itertools
import json
import os
import resource
import signal
import subprocess
import sys
import time

import pytest
import z3

import enumerator
from tests.parallel.work import children, wait_until

COMMAND = [sys.executable, "-m", "enumerator"]
PD = [["0000", "0000"], ["0001", "0001"], ["1001", "1001"]]


def strategies(found):
    return [profile["strategies"] for profile in found["profiles"]]


def symmetric_file(folder, P, T, S, R, assume=()):
    path = folder / "game.toml"
    path.write_text(f"payoffs = [['{P}', '{T}'], ['{S}', '{R}']]\nassume = {list(assume)}\n", encoding="utf-8")
    return path


@pytest.mark.parametrize("names", [("S", "E", "I", "N"), ("Q", "beta", "lambda", "a_1"), ("abs", "pi", "gamma", "O")])
def test_names_that_sympy_or_python_reserve_are_ordinary_symbols(names, run_json, tmp_path):
    T, R, P, S = names
    found = run_json("absorbing", symmetric_file(tmp_path, P, T, S, R, [" > ".join(names)]))
    assert strategies(found) == PD
    assert set(found["profiles"][1]["witness"]) == {*names, "delta"}


def test_a_payoff_is_never_evaluated(refusal, tmp_path):
    assert 'len("abc")' in refusal("absorbing", symmetric_file(tmp_path, 'len("abc")', 1, 2, 3))


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (["pd", "--assume", "2R > T + S"], ["pd", "--assume", "2*R > T + S"]),
        (["T ≥ R > P > S"], ["T >= R > P > S"]),
        (["pd", "--at", "δ=0.5"], ["pd", "--at", "delta=1/2"]),
        (["pd", "--assume", "delta^2 > 1/2"], ["pd", "--assume", "delta**2 > 1/2"]),
        (["pd", "--at", "S=−1"], ["pd", "--at", "S=-1"]),
        (["pd", "--at", "delta=2e-1"], ["pd", "--at", "delta=1/5"]),
        (["S<P<R<T"], ["T>R>P>S"]),
        (["t>r>p>s"], ["T>R>P>S"]),
        (["PD"], ["pd"]),
        (["pd", "--assume", "delta = 1/2"], ["pd", "--at", "delta=1/2"]),
    ],
)
def test_other_spellings_give_the_same_result(typed, plain, run_json):
    assert run_json("absorbing", *typed) == run_json("absorbing", *plain)


@pytest.mark.parametrize(
    ("arguments", "parts"),
    [
        (["T>R>P"], ["S is missing"]),
        (["pd", "--assume", "S > T"], ["S > T", "T > R > P > S"]),
        (["pd", "--at", "T=1,R=3"], ["T > R"]),
        (["pd", "--at", "delta=2"], ["(0, 1)"]),
        (["pd", "--at", "delta=0"], ["(0, 1)"]),
        (["pd", "--at", "epsilon=2"], ["[0, 1]"]),
        (["pd", "--at", "gama=0.9"], ["gama", "delta"]),
        (["pd", "--memory", "3"], ["3.4e38 profiles", "`check`", "`find`"]),
        (["pd", "--memory", "-1"], ["0 or more"]),
        (["pdd"], ["Did you mean 'pd'"]),
        (["pd", "--output", "table.xyz"], [".tex"]),
        (["sh", "--memory", "2", "--max-time", "0"], ["positive"]),
    ],
)
def test_bad_input_names_its_cause(arguments, parts, refusal):
    message = refusal("absorbing", *arguments)
    assert [part for part in parts if part not in message] == []


def test_orderings_with_ties_give_a_normal_result(run_json, tmp_path):
    assert strategies(run_json("absorbing", "T>R>P=S")) == [["1001", "1001"]]
    equal = run_json("absorbing", symmetric_file(tmp_path, 1, 1, 1, 1))
    assert (equal["count"], equal["complete"]) == (0, True)
    assert "all equal" in equal["reason"]


def test_an_exact_tie_in_decimals_is_not_absorbing(run_json):
    assert strategies(run_json("absorbing", "pd", "--at", "T=0.4,R=0.3,P=0.2,S=0.1,delta=0.5")) == PD[:1]


@pytest.mark.parametrize("change", ["{} + 100", "{}e19", "{}e-12"])
def test_shifted_and_scaled_payoffs_keep_the_conditions(change, run_json, tmp_path):
    plain = run_json("absorbing", symmetric_file(tmp_path, 1, 4, 0, 3))
    changed = run_json("absorbing", symmetric_file(tmp_path, *map(change.format, (1, 4, 0, 3))))
    assert strategies(changed) == PD
    assert [p["conditions"] for p in changed["profiles"]] == [p["conditions"] for p in plain["profiles"]]


def test_numeric_payoffs_give_exact_thresholds(run):
    out = run("absorbing", "pd", "--memory", 2, "--at", "T=4,R=3,P=2,S=0", "--symmetric").out
    assert "(√5 − 1)/2 < δ < 1" in out


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.mark.parametrize(
    "payoff",
    [
        "2**2**2**30",
        "(" * 100_000 + "1" + ")" * 100_000,
        "(" * 100 + "1" + ")" * 100,
        "1e999999999",
        "(a+b+c+d+e+f+g+h)**30",
        "x**1000",
        "+".join(f"x{i}" for i in range(500)),
        "1" + " " * 6_000_000,
    ],
    ids=lambda payoff: payoff[:12] + str(len(payoff)),
)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(payoff, tmp_path):
    command = [*COMMAND, "absorbing", symmetric_file(tmp_path, payoff, 1, 2, 3)]
    done = subprocess.run(command, preexec_fn=capped, capture_output=True, text=True)
    assert done.returncode == 2
    assert "limit" in done.stderr
    assert len(done.stderr) < 1000


def test_no_answer_from_the_solver_is_neither_yes_nor_no(monkeypatch):
    game = enumerator.load("pd", at="P=1,S=0")
    truth = {profile.strategies for profile in enumerator.absorbing(game, memory=2).profiles}
    monkeypatch.setattr(z3.Solver, "check", lambda self: z3.unknown)
    result = enumerator.absorbing(game, memory=2)
    listed, left_open = ({entry.strategies for entry in part} for part in (result.profiles, result.undecided))
    assert not result.complete
    assert listed <= truth <= listed | left_open


def test_a_query_that_outlasts_the_timeout_is_listed_with_status_three(run, monkeypatch):
    monkeypatch.setattr("enumerator.smt.farkas.Farkas.refutes", lambda *_: False)  # which leaves hundreds to z3
    result = run("absorbing", "pd", "--memory", 2, "--timeout", "0.000001", "--format", "json")
    found = json.loads(result.out)
    assert (result.status, found["complete"]) == (3, False)
    assert found["count"] + len(found["undecided"]) >= 544


def test_a_census_that_would_outlast_its_time_is_refused_early(refusal, monkeypatch):
    clock = itertools.count(time.monotonic())
    monkeypatch.setattr("enumerator.budget.monotonic", lambda: next(clock))
    message = refusal("absorbing", "pd", "--memory", 2)
    assert "--max-time is 600" in message
    assert "--at" in message


@pytest.mark.skipif(sys.platform != "linux", reason="it watches /proc to know that the run has begun")
def test_an_interrupt_leaves_no_traceback_and_keeps_the_old_file(tmp_path):
    (output := tmp_path / "census.json").write_text("good")
    command = [*COMMAND, "absorbing", "sh", "--memory", "2", "--output", output]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: children(process.pid))
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read().strip(), process.wait()) == ("Interrupted.", 130)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good"]


def test_a_full_disk_keeps_the_old_file(tmp_path):
    (output := tmp_path / "census.json").write_text("good")
    done = subprocess.run(
        [*COMMAND, "absorbing", "sh", "--output", output],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (2, f"Error: Cannot write {output}: File too large.\n")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good"]


def test_a_result_never_replaces_its_own_game(refusal, tmp_path):
    (path := tmp_path / "game.csv").write_text("1,5\n0,3\n")
    assert "replace the input" in refusal("absorbing", path, "--output", path)
    assert path.read_text() == "1,5\n0,3\n"


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    assert subprocess.run([*COMMAND, "absorbing", "pd"], stdout=writing, stderr=subprocess.PIPE).stderr == b""
    os.close(writing)

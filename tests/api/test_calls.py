"""Calls with a time limit, and results that travel between processes."""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import enumerator

pytestmark = pytest.mark.supervised

TESTS = Path(__file__).parents[1]
PAYOFFS = "T=5,R=3,P=1,S=0"
POINT = f"{PAYOFFS},delta=0.9"
RESULTS = [
    lambda: enumerator.games(),
    lambda: enumerator.absorbing("pd"),
    lambda: enumerator.responses("pd"),
    lambda: enumerator.check("pd", "wsls"),
    lambda: enumerator.check("pd", "wsls", at=POINT, deviate=True),
    lambda: enumerator.check("pd", "tft", at=f"{POINT},epsilon=0.1"),
    lambda: enumerator.compare("pd", "sh"),
    lambda: enumerator.count("pd", at=POINT, sample=2),
    lambda: enumerator.count("pd", at=PAYOFFS, vary="delta=0.3:0.9:2"),
    lambda: enumerator.find("pd", at=POINT),
    lambda: enumerator.regions("pd", at=PAYOFFS),
    lambda: enumerator.phase("pd", at="delta=0.9"),
    lambda: enumerator.network("pd", at=POINT),
    lambda: enumerator.network("pd", at=PAYOFFS, vary="delta=0.3:0.9:2"),
    lambda: enumerator.learn("pd", at=POINT, runs=2, batch=100),
    lambda: enumerator.learn("pd", at=PAYOFFS, vary="delta=0.3:0.9:2", runs=2, batch=100),
    lambda: enumerator.equilibria("horse", at="p=3"),
    lambda: enumerator.flow("pd", at=f"{PAYOFFS},tau=1", samples=10),
    lambda: enumerator.bifurcate("pd", at=PAYOFFS, vary="tau=1:2:2"),
    lambda: enumerator.verify(TESTS / "certificates" / "version-1"),
]


def python(*arguments, **options):
    environment = os.environ | {"PYTHONPATH": str(TESTS.parent)}
    done = subprocess.run([sys.executable, *arguments], capture_output=True, timeout=100, env=environment, **options)
    assert (done.returncode, done.stderr.decode()) == (0, "")
    return done.stdout


def test_every_result_pickles_and_shows_in_a_fresh_process():
    results = [make() for make in RESULTS]
    shown = list(map(str, results))  # first, so that what showing has cached must pickle too
    script = "import pickle, sys; pickle.dump(list(map(str, pickle.load(sys.stdin.buffer))), sys.stdout.buffer)"
    assert pickle.loads(python("-c", script, input=pickle.dumps(results))) == shown


def test_the_functions_pickle_for_a_pool_of_the_users_own():
    assert pickle.loads(pickle.dumps(enumerator.check)) is enumerator.check


def test_a_result_prints_whatever_its_digits_and_leaves_the_limit_as_it_was():
    limit = sys.get_int_max_str_digits()
    result = enumerator.check("pd", "wsls", memory=2, at=f"{PAYOFFS},delta=0.{'7' * 190},epsilon=0.{'3' * 190}")
    sys.set_int_max_str_digits(640)
    try:
        assert max(map(len, enumerator.show(result, "json").split('"'))) > 2 * 640
        assert "absorbing" in str(result).lower() and result._repr_html_()
        assert sys.get_int_max_str_digits() == 640
    finally:
        sys.set_int_max_str_digits(limit)


def test_the_limit_holds_inside_flint_and_the_next_call_works():
    prices = np.random.default_rng(0).integers(15, size=(2, 225))
    with pytest.raises(enumerator.Undecided, match=r"--max-time 1$"):
        enumerator.check("calvano", *prices, at="delta=0.95,epsilon=1e-300", max_time=1)
    assert enumerator.absorbing("pd", max_time=60).count == 3


def test_the_time_that_arguments_take_to_pickle_counts():
    given_up, finished = threading.Event(), []

    class Slow(str):
        def __reduce__(self):
            finished.append(given_up.wait(20))
            return str, ("pd",)

    with pytest.raises(enumerator.Undecided):
        enumerator.absorbing(Slow(), max_time=0.01)
    assert not finished
    given_up.set()


def test_progress_reaches_the_calling_thread_step_for_step():
    def steps(**limit):
        seen = []
        enumerator.responses("pd", progress=lambda *step: seen.append((threading.get_ident(), step)), **limit)
        return seen

    assert steps(max_time=60) == steps() != []


def test_threads_may_make_timed_calls_at_once():
    with ThreadPoolExecutor(2) as threads:
        counts = threads.map(lambda game: enumerator.absorbing(game, max_time=60).count, ["pd", "sh"] * 2)
    assert list(counts) == [3, enumerator.absorbing("sh").count] * 2


def test_a_timed_call_follows_the_working_folder_and_raises_input_errors(tmp_path, monkeypatch):
    with pytest.raises(enumerator.InputError, match="no file"):
        enumerator.absorbing("game.toml", max_time=60)
    monkeypatch.chdir(tmp_path)
    Path("game.toml").write_text('payoffs = [["1", "5"], ["0", "3"]]')
    assert enumerator.absorbing("game.toml", max_time=60).count == enumerator.absorbing("pd", at=PAYOFFS).count


@pytest.mark.parametrize("can_fork", [True, False])
def test_arguments_need_not_pickle(can_fork, monkeypatch):
    if not can_fork:
        monkeypatch.delattr(os, "fork")
    assert enumerator.absorbing("pd", assume=(text for text in ["2R < T + P"]), max_time=60).count == 2


def test_a_script_needs_no_main_guard_for_workers_or_for_its_own_classes(tmp_path):
    (script := tmp_path / "script.py").write_text("""
import multiprocessing
import enumerator

multiprocessing.set_start_method("spawn")
print(enumerator.compare("pd", "sh", jobs=2).counts["pd"])

class Name(str): ...
print(enumerator.absorbing(Name("pd"), max_time=60).count)

game = enumerator.from_function(lambda a, b: [2 * b - a, 2 * a - b], range(2), range(2))
print(str(enumerator.absorbing(game, max_time=60)) == str(enumerator.absorbing(game)))
""")
    assert python(script).split() == [b"3", b"3", b"True"]

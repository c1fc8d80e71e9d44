import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from enumerator.budget import Budget
from enumerator.errors import InputError
from enumerator.parallel.sweep import sweep
from tests.parallel.work import draw, other, signatures, wait_until


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


@pytest.fixture
def jobs(log):
    return [{"key": key, "log": str(log)} for key in range(4)]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_results_keep_their_order_and_values_on_workers(jobs, log):
    jobs[0]["sleep"] = 0.2
    on_workers = sweep("", draw, jobs, Budget(jobs=2))
    assert os.getpid() not in signatures(log)
    assert on_workers == sweep("", draw, jobs, Budget())
    assert len({value for _, value in on_workers}) == 4


def test_an_interrupted_sweep_resumes_and_then_leaves_the_cache_empty(jobs, log, cache):
    def interrupt(_stage, done, _total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sweep("", draw, jobs, Budget(progress=interrupt))
    resumed = sweep("", draw, jobs, Budget())
    assert len(signatures(log)) == 4
    assert not list(cache.rglob("*.json"))
    assert resumed == sweep("", draw, jobs, Budget())


def test_sweeps_that_share_a_store_never_take_each_others_chunks(jobs, log, tmp_path):
    store = tmp_path / "store"
    first = sweep("", draw, jobs, Budget(), store=store)
    assert sweep("", other, jobs, Budget(), store=store) == ["other"] * 4
    assert sweep("", draw, [job | {"key": 9} for job in jobs[:1]], Budget(), store=store)[0][0] == 9
    assert sweep("", draw, jobs, Budget(), store=store) == first
    assert len(signatures(log)) == 5


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:40],
        lambda text: "[]",
        lambda text: json.dumps(json.loads(text) | {"format": 2, "result": "wrong"}),
        lambda text: json.dumps(json.loads(text.replace('"key": 0', '"key": 1')) | {"result": "wrong"}),
    ],
)
def test_a_damaged_or_foreign_chunk_is_computed_again(jobs, tmp_path, damage):
    first = sweep("", draw, jobs[:1], Budget(), store=tmp_path / "store")
    (chunk,) = (tmp_path / "store").iterdir()
    chunk.write_text(damage(chunk.read_text()))
    assert sweep("", draw, jobs[:1], Budget(), store=tmp_path / "store") == first


def test_undecided_and_unfinished_results_are_not_stored(jobs, tmp_path):
    jobs[0]["fate"] = "undecided"
    results = sweep("", draw, jobs, Budget(), store=tmp_path / "store", final=lambda result: result[0] != 1)
    assert [result and result[0] for result in results] == [None, 1, 2, 3]
    assert len(list((tmp_path / "store").iterdir())) == 2


def test_only_a_store_that_the_user_chose_must_be_writable(jobs, cache):
    cache.write_text("a file where the folder should be")
    assert all(sweep("", draw, jobs, Budget()))
    with pytest.raises(InputError, match="folder for --store"):
        sweep("", draw, jobs, Budget(), store=cache / "store")


def test_the_time_limit_stops_workers_in_the_middle_of_a_job(jobs):
    jobs[1]["sleep"], start = 600, time.monotonic()
    assert sweep("", draw, jobs, Budget(max_time=1, jobs=2))[1] is None
    assert time.monotonic() - start < 30
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(("fate", "message"), [("bad", "This job is bad"), ("death", "A worker process died")])
def test_a_failure_on_a_worker_ends_the_sweep_with_its_cause(jobs, fate, message):
    jobs[0]["sleep"], jobs[1]["fate"] = 600, fate
    with pytest.raises(InputError, match=message):
        sweep("", draw, jobs, Budget(jobs=2))
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(("send", "number", "status"), [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -9)])
def test_no_worker_outlives_an_interrupted_or_killed_parent(jobs, log, send, number, status):
    script = f"""
import signal, sys
from enumerator.budget import Budget
from enumerator.parallel.sweep import sweep
from tests.parallel.work import draw
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    sweep("", draw, {[job | {"sleep": 600} for job in jobs]}, Budget(jobs=2))
except KeyboardInterrupt:
    sys.exit(130)
"""
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script], cwd=root, stderr=subprocess.PIPE, process_group=0) as parent:
        try:
            wait_until(lambda: len(signatures(log)) == 2)
        finally:
            send(parent.pid, number)
        # The workers hold the pipe too, so it ends only once they have.
        assert (parent.communicate(timeout=30)[1], parent.returncode) == (b"", status)

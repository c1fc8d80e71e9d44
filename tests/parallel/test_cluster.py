"""On a real Dask cluster, which each test starts on the loopback interface."""

import os
import re
import signal
import socket
import sys
import time
from pathlib import Path
from types import ModuleType

import pytest

import enumerator
from enumerator.budget import Budget
from enumerator.errors import InputError, Undecided
from enumerator.parallel import executors, sweep
from tests.parallel.work import draw

distributed = pytest.importorskip("distributed")


def start_cluster(workers, processes, threads=1):
    return distributed.LocalCluster(
        host="127.0.0.1",
        protocol="tcp",
        n_workers=workers,
        threads_per_worker=threads,
        processes=processes,
        dashboard_address="127.0.0.1:0",
        silence_logs=60,
    )


def test_learning_on_a_cluster_that_loses_a_worker_gives_the_same_result():
    options = {"at": "T=1,R=0.9,P=0.1,S=0", "vary": "delta=0.3:0.7:8", "batch": 10_000, "runs": 20}
    with start_cluster(2, processes=True) as cluster:
        victim, busy = cluster.workers[0], []

        def kill_a_worker(_stage, done, _total):
            if done == 6:
                busy.extend(cluster.scheduler.workers[victim.worker_address].processing)
                os.kill(victim.pid, signal.SIGKILL)

        result = enumerator.learn(
            "pd", scheduler=cluster.scheduler_address, progress=kill_a_worker, max_time=120, **options
        )
    assert busy
    assert enumerator.show(result, "json") == enumerator.show(enumerator.learn("pd", **options), "json")


def test_a_worker_with_threads_runs_one_job_at_a_time():
    with start_cluster(1, processes=False, threads=4) as cluster:
        start, jobs = time.monotonic(), [{"key": key, "sleep": 0.2} for key in range(4)]
        assert all(sweep.sweep("", draw, jobs, Budget(), scheduler=cluster.scheduler_address))
        assert time.monotonic() - start >= 0.8


def test_a_scheduler_that_stops_midway_gives_an_error():
    jobs = [{"key": key, "sleep": 0.1} for key in range(50)]
    with start_cluster(1, processes=False) as cluster:
        budget = Budget(max_time=60, progress=lambda *_: cluster.close())
        with pytest.raises(InputError, match="lost its scheduler"):
            sweep.sweep("", draw, jobs, budget, scheduler=cluster.scheduler_address)


def test_a_worker_that_lacks_the_code_gives_an_error(monkeypatch):
    module = ModuleType("installed_only_here")
    exec("def work(job, budget): return job", vars(module))
    work = sweep.Work("echo", 1, module.work)
    with start_cluster(1, processes=True) as cluster:
        monkeypatch.setitem(sys.modules, module.__name__, module)
        with pytest.raises(InputError, match="cannot import installed_only_here"):
            sweep.sweep("", work, [1], Budget(max_time=60), scheduler=cluster.scheduler_address)


def test_a_worker_with_another_version_is_refused():
    with pytest.raises(InputError, match="Install the same on both"):
        sweep._run_elsewhere("0.0.0", draw, {"inputs": {"key": 0}}, 1, 1)


def test_a_malformed_address_is_refused():
    with pytest.raises(InputError, match="Cannot reach"):
        sweep.sweep("", draw, [{"key": 0}], Budget(), scheduler="nonsense://")


@pytest.mark.parametrize("listening", [False, True], ids=["closed", "silent"])
def test_an_unreachable_scheduler_gives_an_error_within_seconds(refusal, monkeypatch, listening):
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 0.5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        if listening:
            reserved.listen()
        address, start = f"tcp://127.0.0.1:{reserved.getsockname()[1]}", time.monotonic()
        message = refusal("learn", "pd", "--at", "T=5,R=3,P=1,S=0,delta=0.9", "--scheduler", address)
    assert f"Cannot reach a Dask scheduler at '{address}'" in message
    assert time.monotonic() - start < 10


def test_a_scheduler_of_another_version_is_refused_with_both_versions():
    with start_cluster(0, processes=False) as cluster:
        cluster.scheduler.handlers["versions"] = lambda: {"packages": {"distributed": "2020.1.0"}}
        with pytest.raises(InputError, match=f"runs Dask 2020.1.0, and this is Dask {distributed.__version__}"):
            sweep.sweep("", draw, [{"key": 0}], Budget(max_time=5), scheduler=cluster.scheduler_address)


def test_the_manuals_slurm_command_is_too_large_only_without_a_cluster(refusal, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (Path(__file__).parents[2] / "docs" / "clusters.md").read_text("utf-8").replace("\\\n", "")
    words = re.search(r"^enumerator (.*) +--scheduler \"\$address\"", manual, re.MULTILINE)[1].split()
    assert "--scheduler" in refusal(*words)

    def reached(plans, *_arguments, **_options):
        raise Undecided(f"{sum(plan.runs for plan in plans):,} runs were planned")

    monkeypatch.setattr("enumerator.api.learn.conduct", reached)
    assert "100,000 runs were planned" in run(*words, "--scheduler", "tcp://127.0.0.1:0").err

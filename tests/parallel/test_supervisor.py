import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from enumerator.errors import InputError, Undecided
from enumerator.parallel.supervisor import supervise
from tests.parallel.work import alive, die, divide_by_zero, hold_the_lock, wait_until, write_for_ever

pytestmark = [pytest.mark.supervised, pytest.mark.parametrize("fork", [True, False], ids=["forked", "fresh"])]


def test_work_that_cannot_be_interrupted_is_killed(fork):
    workers = []
    with pytest.raises(Undecided, match="--max-time 1"):
        supervise(hold_the_lock, 1, lambda _stage, pid, _total: workers.append(pid), fork=fork)
    with pytest.raises(ProcessLookupError):
        os.kill(*workers, 0)


def test_work_that_is_stopped_leaves_no_half_written_file(fork, tmp_path):
    (path := tmp_path / "out").write_text("good")
    with pytest.raises(Undecided):
        supervise(partial(write_for_ever, path), 0.5, None, fork=fork)
    assert [left.read_text() for left in tmp_path.iterdir()] == ["good"]


def test_a_worker_that_dies_is_an_error(fork):
    with pytest.raises(InputError, match="process died"):
        supervise(die, 60, None, fork=fork)


def test_a_fault_keeps_its_type_and_its_traceback(fork):
    with pytest.raises(ZeroDivisionError, match="in divide_by_zero"):
        supervise(divide_by_zero, 60, None, fork=fork)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the worker ends once its library call returns")
def test_a_worker_that_cannot_be_interrupted_dies_with_its_supervisor(fork):
    script = f"""
from enumerator.parallel.supervisor import supervise
from tests.parallel.work import hold_the_lock
supervise(hold_the_lock, 600, lambda _stage, pid, _total: print(pid, flush=True), fork={fork})
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[2], stdout=subprocess.PIPE
    ) as parent:
        worker = int(parent.stdout.readline())
        parent.kill()
    try:
        wait_until(lambda: not alive(worker), 10)
    finally:
        if alive(worker):
            os.kill(worker, 9)

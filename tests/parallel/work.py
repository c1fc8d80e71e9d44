"""Jobs for the tests, in a module that workers can import."""

import itertools
import os
import time
from pathlib import Path

from enumerator.errors import InputError, Undecided
from enumerator.files import replacing
from enumerator.parallel.seeds import generator
from enumerator.parallel.sweep import Work


def _draw(job, _budget):
    """A random number. The job signs the log with its process, and then sleeps, fails or dies as it is told."""
    if log := job.get("log"):
        with Path(log).open("a") as file:
            print(os.getpid(), file=file)
    time.sleep(job.get("sleep", 0))
    match job.get("fate"):
        case "undecided":
            raise Undecided("out of time")
        case "bad":
            raise InputError("This job is bad.")
        case "death":
            os._exit(1)
    return (job["key"], generator(0, job["key"]).random())


def _other(job, _budget):
    return "other"


draw, other = Work("draw", 1, _draw), Work("other", 1, _other)


def signatures(log):
    return [int(line) for line in log.read_text().split()] if log.exists() else []


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def children(pid):
    return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))


def alive(pid):
    """A process that has ended may wait for ever to be reaped, in a container."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def hold_the_lock(progress):
    """Like a long call of FLINT, this never lets another thread or a signal handler run."""
    progress("pid", os.getpid(), 0)
    sum(itertools.repeat(0))


def write_for_ever(path, _progress):
    with replacing(path) as scratch:
        scratch.write_text("half")
        time.sleep(600)


def die(_progress):
    os._exit(1)


def divide_by_zero(_progress):
    return 1 / 0

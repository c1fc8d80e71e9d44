"""Jobs for the tests, in a module that workers can import."""

import os
import time
from pathlib import Path

from enumerator.errors import InputError, Undecided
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

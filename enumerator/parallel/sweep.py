"""One function over many inputs, with the same results wherever it runs and however often it is interrupted."""

import json
import pickle
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import TIMEOUT_MAX, Lock
from typing import Any, NamedTuple, TypedDict

from enumerator.budget import Budget
from enumerator.digits import any_digits
from enumerator.errors import InputError, Undecided
from enumerator.parallel.store import Job, open_store

# A Dask worker may have several threads, and z3 is not safe on more than one.
_ONE_JOB = Lock()


class Work(NamedTuple):
    """A kind of job. Its chunks are stored under its name and revision, which outlast releases and moves of code."""

    name: str
    revision: int
    """Raise it whenever the same inputs would give another result."""
    function: Callable[[Any, Budget], Any]
    """A module-level function from JSON data to JSON data other than None. The inputs alone decide its result."""


class SweepOptions(TypedDict, total=False):
    scheduler: str | None
    """The address of a Dask scheduler. Without it, `budget.jobs` local processes do the work."""
    store: str | Path | None
    """A folder that keeps finished chunks. Without it they stay in the user's cache until the sweep ends."""


def sweep(
    stage: str,
    work: Work,
    inputs: Sequence[Any],
    budget: Budget,
    *,
    scheduler: str | None = None,
    store: str | Path | None = None,
    final: Callable[[Any], bool] = lambda _result: True,
) -> list[Any]:
    """`work` on each input, in order. None stands for a job that raised `Undecided` or that the time did not reach.

    Only results that are `final` are stored, so one that a time limit cut short is computed again.
    """
    if scheduler is not None and not scheduler.strip():
        raise InputError("--scheduler is empty. Give an address, or drop it to use this machine.")
    chunks = open_store(store)
    jobs = [{"work": work.name, "revision": work.revision, "inputs": given} for given in inputs]
    results = [chunks.load(job) for job in jobs]
    waiting = {index: job for index, job in enumerate(jobs) if results[index] is None}
    with closing(_completed(work, waiting, budget, scheduler)) as completed:
        for done, (index, text) in enumerate(completed, start=len(jobs) - len(waiting) + 1):
            results[index] = result = json.loads(text)
            if result is not None and final(result):
                chunks.save(waiting.pop(index), result)
            if budget.progress:
                budget.progress(stage, done, len(jobs))
    if not waiting:
        chunks.finish(jobs)
    return results


def _completed(
    work: Work, jobs: Mapping[int, Job], budget: Budget, scheduler: str | None
) -> Generator[tuple[int, str], None, None]:
    workers = min(budget.jobs, len(jobs))
    if not scheduler and workers <= 1:
        for index, job in list(jobs.items()):
            if budget.remaining > 0:
                yield index, _run(work, job, replace(budget, progress=None))
        return

    from concurrent.futures import as_completed

    from enumerator.parallel.executors import cluster, local_workers

    with cluster(scheduler) if scheduler else local_workers(workers) as executor:
        futures = {
            executor.submit(pickle.loads, pickle.dumps(_Parcel(work, job, budget.timeout, budget.max_time))): index
            for index, job in jobs.items()
        }
        with suppress(TimeoutError):
            for future in as_completed(futures, min(budget.remaining, TIMEOUT_MAX)):
                yield futures.pop(future), future.result()


@any_digits()
def _run(work: Work, job: Job, budget: Budget) -> str:
    """Every result passes through JSON, so a fresh one cannot differ from a stored one."""
    try:
        return json.dumps(work.function(job["inputs"], budget))
    except Undecided:
        return json.dumps(None)


class _Parcel:
    """A job that runs when it is unpickled.

    Dask waits for ever on a task that a node cannot import. Sent as bytes, the job makes that an ordinary error,
    and the scheduler's own machine need not have this package.
    """

    def __init__(self, work: Work, job: Job, timeout: float, max_time: float) -> None:
        self._arguments = _version(), work, job, timeout, max_time

    def __reduce__(self) -> tuple[Any, ...]:
        return _run_elsewhere, self._arguments


def _run_elsewhere(version: str, work: Work, job: Job, timeout: float, max_time: float) -> str:
    if version != _version():
        raise InputError(f"A worker has version {_version()}, and this is {version}. Install the same on both.")
    with _ONE_JOB:
        return _run(work, job, Budget(timeout, max_time))


@cache
def _version() -> str:
    from importlib.metadata import version

    return version("equilibrium-enumerator")

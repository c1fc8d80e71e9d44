"""The parts of one search as the jobs of a sweep, which can run on many workers and resume."""

from collections.abc import Callable
from math import inf
from typing import Any, Unpack

from enumerator.budget import Budget, out_of_time
from enumerator.census.search.estimates import require_affordable
from enumerator.census.search.search import Part, Search
from enumerator.errors import Undecided
from enumerator.parallel.sweep import SweepOptions, Work, sweep
from enumerator.repeated.serialise import pack, unpack


def divide(search: Search, advice: str, **options: Unpack[SweepOptions]) -> list[Part] | None:
    """The parts to hand out, or None if the search had better run here in one piece."""
    workers = inf if options.get("scheduler") else search.budget.jobs if search.game else 1
    parts = search.parts(require_affordable(search, advice, workers))
    return parts if search.game and (len(parts) > 1 or any(options.values())) else None


def job_inputs(search: Search, parts: list[Part]) -> list[dict[str, Any]]:
    shared = {"game": pack(search.board.repeated), "symmetric": search.board.symmetric}
    return [shared | {"part": part} for part in parts]


def job_search(inputs: dict[str, Any], budget: Budget) -> Search:
    repeated = unpack(inputs["game"])
    return Search(repeated, repeated.space(budget), inputs["symmetric"])


def run_jobs(
    stage: str,
    work: Work,
    inputs: list[dict[str, Any]],
    budget: Budget,
    watch: Callable[[Any], bool] = lambda _result: True,
    **options: Unpack[SweepOptions],
) -> list[Any]:
    """Every job's result. `watch` sees each new one, and may refuse the rest by raising an error."""
    results = sweep(stage, work, inputs, budget, final=watch, **options)
    if left := results.count(None):
        reached = out_of_time(budget.max_time)
        raise Undecided(f"{reached} with {left:,} of {len(inputs):,} parts left, and will resume if it is run again")
    return results

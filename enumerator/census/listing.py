"""Every play that the search leaves, with the conditions that are still to be decided."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Unpack

import numpy as np

from enumerator import limits
from enumerator.budget import Budget
from enumerator.census.advice import FIX_PARAMETERS, further_commands
from enumerator.census.search.families import Families
from enumerator.census.search.fillings import count_profiles, list_profiles
from enumerator.census.search.jobs import divide, job_inputs, job_search, run_jobs
from enumerator.census.search.search import Search
from enumerator.census.search.systems import NEVER
from enumerator.errors import InputError, Undecided, magnitude
from enumerator.parallel.arrays import from_text, to_text
from enumerator.parallel.sweep import SweepOptions, Work
from enumerator.repeated.environments.environment import Integers
from enumerator.smt.space import Space, System

_MANY_SYSTEMS = 20_000  # past this, partial systems are simplified before they multiply


class Listing(NamedTuple):
    plays: Integers
    """In the order of their strategies."""
    families: Integers
    """For each play, a number that it shares only with plays of its family."""
    places: Integers
    """For each play, the place of its conditions in `systems`."""
    systems: list[System]


def listing(search: Search, space: Space, **options: Unpack[SweepOptions]) -> Listing:
    board, systems = search.board, search.judge.systems
    batches = _all_families(search, space, **options)
    if not batches:
        nothing = np.zeros(0, dtype=np.intp)
        return Listing(nothing.reshape(0, board.states), nothing, nothing, [])

    def add(first: Integers, second: Integers) -> Integers:
        joined = systems.union(first, second)
        return _simplified(joined, search, space) if len(joined) > _MANY_SYSTEMS else joined

    plays, families, numbers = list_profiles(Families.join(batches), board, add)
    digits = np.hstack([board.repeated.strategies(plays, player) for player in range(board.players)])
    order = np.lexsort(digits.T[::-1])
    different, places = np.unique(numbers[order], return_inverse=True)
    return Listing(plays[order], families[order], places, [systems[number] for number in different.tolist()])


def _simplified(numbers: Integers, search: Search, space: Space) -> Integers:
    """If there are many different systems, each is replaced by its irredundant conditions, or by `NEVER`."""
    systems, different = search.judge.systems, np.flatnonzero(np.bincount(numbers))
    if len(different) <= _MANY_SYSTEMS:
        return numbers
    if len(different) > limits.SYSTEMS:
        raise InputError(
            f"With {', '.join(space.names)} free, the candidates have more than {limits.SYSTEMS:,} different "
            "sets of conditions, which is the limit. Fix some parameters with --at, or order them with --assume."
        )
    regions = space.regions([systems[number] for number in different.tolist()], FIX_PARAMETERS)
    simpler = np.arange(different[-1] + 1, dtype=np.int32)
    for number, region in zip(different.tolist(), regions, strict=True):
        if not isinstance(region, Undecided):
            simpler[number] = systems.number(region.conditions) if region else NEVER
    return simpler[numbers]


def _all_families(search: Search, space: Space, **options: Unpack[SweepOptions]) -> list[Families]:
    repeated = search.board.repeated
    advice = "Fix some parameters with --at, lower --memory" if space.names else "Lower --memory, add --jobs"
    parts = divide(search, f"{advice}, or use `check` for one profile{further_commands(repeated)}.", **options)
    if parts is None:
        return _Tally(search).listable(search.families({}))
    running = _Tally(search)

    def watch(result: list[str]) -> bool:
        running.listable(map(_unpacked, result))
        return True

    results = run_jobs(
        "Searching", Work("families", 1, _job), job_inputs(search, parts), space.budget, watch, **options
    )
    return _Tally(search).listable(_unpacked(text) for result in results for text in result)


class _Tally:
    """Refuses a list as soon as it is known to be too long."""

    def __init__(self, search: Search) -> None:
        self._board, self._count = search.board, 0

    def listable(self, batches: Iterable[Families]) -> list[Families]:
        kept, repeated = [], self._board.repeated
        for families in batches:
            counts = count_profiles(families, self._board)
            self._count += int(counts.sum())
            if self._count > (most := limits.LISTED_DIGITS // self._board.states):
                kind = "candidate" if families.systems is not None else "absorbing"
                narrower = ", or add --symmetric" * (repeated.symmetric and not self._board.symmetric)
                raise InputError(
                    f"There are at least {magnitude(self._count)} {kind} profiles, and the limit for a list is "
                    f"{most:,}. `count` counts them at a point, and draws samples{narrower}."
                )
            kept += [families.take(counts > 0)] if counts.any() else []
        return kept


def _job(inputs: dict[str, Any], budget: Budget) -> list[str]:
    search = job_search(inputs, budget)
    batches = _Tally(search).listable(search.families(inputs["part"]))
    return [to_text(families.menus, families.options, families.doubled) for families in batches]


def _unpacked(text: str) -> Families:
    return Families(*from_text(text))

"""A search for absorbing profiles with stated properties, in games too large for a census.

Profiles with a shorter memory, or with few different outcomes, are quicker to find and easier to read. So narrow
searches take turns with the whole one, which alone can prove that there are no more.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, count, islice
from time import monotonic

import numpy as np

from enumerator import limits
from enumerator.budget import Budget
from enumerator.census.constraints import Encoding, Goal
from enumerator.errors import InputError, Undecided, magnitude
from enumerator.repeated.game import RepeatedGame, Strategy
from enumerator.repeated.profiles import EVERYWHERE, Profile, classify
from enumerator.smt.linear import Models

_CONFLICTS_A_TURN = 4_000
_SMALLEST_MENU = 4
_CLASSIFIED_STATES = 256  # the limit distribution takes cubic time


@dataclass(frozen=True)
class Found:
    repeated: RepeatedGame
    goal: Goal
    profiles: tuple[Profile, ...]
    """In the order in which they were found."""
    exhaustive: bool
    """Whether it is proved that there is no other."""
    undecided: str | None
    """Why the search stopped short of both the limit and a proof."""

    @property
    def count(self) -> int:
        return len(self.profiles)

    @property
    def complete(self) -> bool:
        return self.undecided is None


def find(repeated: RepeatedGame, budget: Budget, goal: Goal, limit: int = 1) -> Found:
    _check(repeated, goal, limit)
    plays, undecided = [], None
    try:
        for profile in islice(_profiles(repeated, goal, budget), limit):
            plays.append(repeated.play(profile))
            if budget.progress:
                budget.progress("Finding profiles", len(plays), limit)
    except Undecided:
        reached = f"--max-time {budget.max_time:g}" if budget.remaining <= 0 else f"--timeout {budget.timeout:g}"
        undecided = f"the search for {'another' if plays else 'a'} profile reached {reached}"
    judged = repeated if repeated.states <= _CLASSIFIED_STATES else replace(repeated, cooperate=None)
    profiles = classify(judged, np.array(plays), [EVERYWHERE] * len(plays)) if plays else []
    return Found(repeated, goal, tuple(profiles), undecided is None and len(plays) < limit, undecided)


@dataclass(frozen=True, eq=False)
class _Search:
    repeated: RepeatedGame
    goal: Goal
    menu: frozenset[int]

    @cached_property
    def models(self) -> Models:
        encoding = Encoding(self.repeated, self.goal, self.menu)
        return Models(encoding.problem, chain.from_iterable(encoding.strategies))

    def next(self, states: int, budget: Budget) -> tuple[Strategy, ...] | None:
        """A new profile, if one turn finds it, lifted to this many states."""
        if (actions := self.models.next(_CONFLICTS_A_TURN, budget)) is None:
            return None
        own = self.repeated.states
        return tuple(tuple(actions[first : first + own]) * (states // own) for first in range(0, len(actions), own))


def _profiles(repeated: RepeatedGame, goal: Goal, budget: Budget) -> Iterator[tuple[Strategy, ...]]:
    """Every profile that meets the goal. Each may take `budget.timeout` to find."""
    memories = range(min(1, repeated.memory), repeated.memory + 1)
    menus = list(_menus(repeated, goal))
    searches = [_Search(replace(repeated, memory=memory), goal, menu) for memory in memories for menu in menus]
    whole, seen, query = searches[-1], set(), _next_query(budget)
    for admitted in count(1):
        for search in searches[:admitted]:
            while profile := search.next(repeated.states, query):
                if profile not in seen:
                    seen.add(profile)
                    yield profile
                query = _next_query(budget)
            if search.models.exhausted:
                if search is whole:
                    return
                searches.remove(search)


def _next_query(budget: Budget) -> Budget:
    return replace(budget, max_time=budget.solver_seconds(), started=monotonic())


def _menus(repeated: RepeatedGame, goal: Goal) -> Iterator[frozenset[int]]:
    """The goal's outcomes with more and more others, those that tempt least to deviate first. The last has all."""
    payoffs = repeated.game.numeric_payoffs("find")

    def temptation(outcome: int) -> Fraction:
        lines = enumerate(repeated.deviations[outcome])
        return sum((max(payoffs[o][p] for o in line) - payoffs[outcome][p] for p, line in lines), Fraction())

    ranked, size = sorted(range(repeated.width), key=temptation), _SMALLEST_MENU
    while 2 * size <= repeated.width:
        yield frozenset([*goal.cycle, *ranked[:size]])
        size *= 2
    yield frozenset(ranked)


def _check(repeated: RepeatedGame, goal: Goal, limit: int) -> None:
    if not repeated.exploration.is_zero():
        raise InputError("find needs epsilon = 0. With exploration, use `absorbing --at`, or `check` for one profile.")
    if (moves := repeated.states * repeated.width) > limits.SEARCHED_MOVES:
        raise InputError(
            f"{repeated.states:,} states with {repeated.width:,} outcomes each give {magnitude(moves)} moves to "
            f"search, and the limit is {limits.SEARCHED_MOVES:,}. Lower --memory or --actions, or use `check` for "
            "one profile."
        )
    repeated.require_point("find")
    if goal.symmetric and not repeated.game.symmetric:
        raise InputError("This game is not symmetric, so its profiles have no symmetry class. Drop --symmetric.")
    if goal.recovers and not goal.cycle:
        raise InputError("--recovers needs a cycle to return to. Add --play, as in --play CC.")
    if not 1 <= limit <= limits.FOUND_PROFILES:
        raise InputError(f"--limit must be from 1 to {limits.FOUND_PROFILES:,}, but it is {limit:,}.")

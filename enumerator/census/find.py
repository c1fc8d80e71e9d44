"""A search for absorbing profiles with stated properties, in games too large for a census.

Profiles with a shorter memory, or with few different outcomes, are quicker to find and easier to read. So narrow
searches take turns with the whole tree and with z3, either of which can prove that there are no more.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, islice
from time import monotonic

import numpy as np

from enumerator import limits
from enumerator.budget import Budget, out_of_time
from enumerator.census.filtered import FilteredSearch
from enumerator.census.goal import Goal
from enumerator.census.profile_list import Profiles, profiles_at_point
from enumerator.census.search.families import Families
from enumerator.census.search.fillings import count_profiles, list_profiles, nth_profile
from enumerator.census.search.search import Search, check_searchable, single_moves
from enumerator.errors import InputError, Undecided
from enumerator.repeated.game import Play, RepeatedGame

_NODES_A_STEP = 128  # few, so that the search goes deep before it goes wide
_STEPS_A_TURN = 40
_SMALLEST_MENU = 4
_LISTED_AT_ONCE = 10_000
_CLASSIFIED_STATES = 256  # the limit distribution takes cubic time


@dataclass(frozen=True)
class Found:
    repeated: RepeatedGame
    goal: Goal
    profiles: Profiles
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
    check_searchable(repeated)
    repeated.game.require_fixed(repeated.free, "find")
    if not 1 <= limit <= limits.FOUND_PROFILES:
        raise InputError(f"--limit must be from 1 to {limits.FOUND_PROFILES:,}, but it is {limit:,}.")
    plays, undecided = [], None
    try:
        for play in islice(_plays(repeated, goal, budget), limit):
            plays.append(play)
            if budget.progress:
                budget.progress("Finding profiles", len(plays), limit)
    except Undecided:
        reached = f"--max-time {budget.max_time:g}" if budget.remaining <= 0 else f"--timeout {budget.timeout:g}"
        undecided = f"the search for {'another' if plays else 'a'} profile reached {reached}"
    unclassified = repeated.states > _CLASSIFIED_STATES and not repeated.extensions
    profiles = profiles_at_point(replace(repeated, cooperate=None) if unclassified else repeated, plays)
    return Found(repeated, goal, profiles, undecided is None and len(plays) < limit, undecided)


def _plays(repeated: RepeatedGame, goal: Goal, budget: Budget) -> Iterator[Play]:
    """Every play that meets the goal. Each may take `budget.timeout` to find."""
    narrowable = not repeated.extensions
    memories = range(min(1, repeated.memory), repeated.memory) if narrowable else ()
    menus = [*(_menus(repeated, goal) if narrowable else ()), None]
    games = [*(replace(repeated, memory=memory) for memory in memories), repeated]
    searches = [(game, _steps(game, goal, menu, budget)) for game in games for menu in menus]
    wholes = searches[-1:]
    goal_fixes_moves = bool(goal.moves(repeated)) or not goal.cycle
    if narrowable and repeated.memory and goal_fixes_moves and not repeated.noisy:
        wholes.append((repeated, _solver_steps(repeated, goal, budget)))
        searches.append(wholes[-1])
    seen, deadline = set(), monotonic() + budget.timeout
    for admitted in count(1):
        for search in searches[:admitted]:
            game, steps = search
            for _ in range(_STEPS_A_TURN):
                if (plays := next(steps, None)) is None:
                    searches.remove(search)
                    break
                for play in plays:
                    if (lifted := _lifted(play, game, repeated)) not in seen:
                        seen.add(lifted)
                        yield lifted
                        deadline = monotonic() + budget.timeout
                    budget.check()
                if monotonic() > deadline or budget.remaining <= 0:
                    raise out_of_time(budget.max_time)
            if any(whole not in searches for whole in wholes):
                return


def _steps(repeated: RepeatedGame, goal: Goal, menu: list[int] | None, budget: Budget) -> Iterator[Iterator[Play]]:
    """For each step of one search, the plays that it found."""
    search = FilteredSearch(repeated, repeated.space(budget), goal)
    board, tree = search.board, search.tree
    if board.states == 1:
        yield _members(search.judged(single_moves(board)), search)
        return
    allowed = None if menu is None else np.isin(range(board.width), menu)
    for leaves in tree.explore(tree.root(allowed), min(_NODES_A_STEP, tree.batch)):
        yield _members(search.judged(tree.families(leaves)), search) if len(leaves) else iter(())


def _solver_steps(repeated: RepeatedGame, goal: Goal, budget: Budget) -> Iterator[Iterator[Play]]:
    from enumerator.census.constraints import solver_steps  # most searches end before z3 is needed

    yield from solver_steps(repeated, goal, budget)


def _members(families: Families, search: Search) -> Iterator[Play]:
    counts = count_profiles(families, search.board).tolist() if families else []
    for place, size in enumerate(counts):
        family = families.take(np.array([place]))
        if size <= _LISTED_AT_ONCE:
            yield from list_profiles(family, search.board)[0].tolist()
        else:
            yield from (nth_profile(family, search.board, number) for number in range(size))


def _lifted(play: Play, short: RepeatedGame, repeated: RepeatedGame) -> tuple[int, ...]:
    """A play of a shorter memory, as one that ignores the older rounds."""
    if short is repeated:
        return tuple(play)
    strategies = (short.strategies(np.array(play), player) for player in short.game.players)
    places = (repeated.sight(p, short.memory).view[own.representatives] for p, own in enumerate(repeated.players))
    return tuple(repeated.plays([digits[own] for digits, own in zip(strategies, places, strict=True)]).tolist())


def _menus(repeated: RepeatedGame, goal: Goal) -> Iterator[list[int]]:
    """The goal's outcomes with more and more others, those that tempt least to deviate first."""
    payoffs = repeated.game.numeric_payoffs("find")

    def temptation(outcome: int) -> Fraction:
        best = (
            max(payoffs[o][player] for o in repeated.choices(0, outcome, player)) for player in repeated.game.players
        )
        return sum(best, Fraction()) - sum(payoffs[outcome])

    ranked, size = sorted(range(len(payoffs)), key=temptation), _SMALLEST_MENU
    while 2 * size <= len(payoffs):
        yield [*goal.cycle, *ranked[:size]]
        size *= 2

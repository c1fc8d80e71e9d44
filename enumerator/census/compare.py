"""Which profiles are absorbing, somewhere under the assumptions, in which games."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Unpack

from enumerator.budget import Budget
from enumerator.census.advice import FIX_PARAMETERS
from enumerator.census.listing import listing
from enumerator.census.profile_list import Column
from enumerator.census.search.search import Search, check_searchable
from enumerator.errors import InputError, Undecided
from enumerator.parallel.sweep import SweepOptions, Work, sweep
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.profiles import write_profiles
from enumerator.repeated.serialise import pack, unpack
from enumerator.smt.space import Space, System

_FEW_SYSTEMS = 8  # z3 decides this many sooner than the samples are drawn


class Shared(NamedTuple):
    strategies: tuple[str, ...]
    games: tuple[str, ...]
    """Those in which the profile is absorbing somewhere."""


class OpenIn(NamedTuple):
    game: str
    strategies: tuple[str, ...] | None
    """None if the whole game is undecided."""
    reason: str


@dataclass(frozen=True)
class Comparison:
    repeated: Mapping[str, RepeatedGame]
    profiles: tuple[Shared, ...]
    """In the order of their strategies."""
    undecided: tuple[OpenIn, ...]

    @property
    def games(self) -> tuple[str, ...]:
        return tuple(self.repeated)

    @property
    def complete(self) -> bool:
        return not self.undecided

    @cached_property
    def counts(self) -> dict[str, int]:
        counts = Counter(game for profile in self.profiles for game in profile.games)
        return {game: counts[game] for game in self.games}

    @property
    def common(self) -> list[tuple[str, ...]]:
        """The profiles that are absorbing in every game."""
        return [profile.strategies for profile in self.profiles if len(profile.games) == len(self.repeated)]


def compare(games: Mapping[str, RepeatedGame], budget: Budget, **options: Unpack[SweepOptions]) -> Comparison:
    _check_alike(games)
    work, inputs = Work("compare", 1, _job), list(map(pack, games.values()))
    results = sweep("Comparing games", work, inputs, budget, final=lambda result: not result["undecided"], **options)
    holders: dict[tuple[str, ...], list[str]] = defaultdict(list)
    undecided = []
    for name, result in zip(games, results, strict=True):
        if result is None:
            undecided.append(OpenIn(name, None, "the time ran out"))
            continue
        undecided += [OpenIn(name, tuple(strategies), reason) for strategies, reason in result["undecided"]]
        for strategies in result["absorbing"]:
            holders[tuple(strategies)].append(name)
    profiles = tuple(Shared(strategies, tuple(holders[strategies])) for strategies in sorted(holders))
    return Comparison(games, profiles, tuple(undecided))


def _check_alike(games: Mapping[str, RepeatedGame]) -> None:
    if not games:
        raise InputError("Name the games to compare, such as pd sh hd, or a group such as symmetric-2x2.")
    shapes = {repeated.game.shape: name for name, repeated in reversed(list(games.items()))}
    if len(shapes) > 1:
        sizes = " and ".join(f"{name} is {'×'.join(map(str, shape))}" for shape, name in sorted(shapes.items()))
        raise InputError(f"Only games with the same numbers of actions share strategies, but {sizes}.")
    check_searchable(next(iter(games.values())))


def _job(data: dict[str, Any], budget: Budget) -> dict[str, Any]:
    """The census without its conditions, which take most of its time."""
    repeated = unpack(data)
    space = repeated.space(budget)
    plays, _, places, systems = listing(Search(repeated, space), space)
    answers: list[bool | str] = []
    for system in budget.track("Deciding conditions", systems, FIX_PARAMETERS):
        try:
            # In the patient limit, only a region knows on which of its boundaries it holds.
            sampled = len(systems) > _FEW_SYSTEMS
            answers.append(bool(space.region(system)) if repeated.game.patient else _feasible(space, system, sampled))
        except Undecided as reason:
            answers.append(str(reason))
    candidates = list(zip(write_profiles(repeated, plays), Column(answers, places), strict=True))
    return {
        "absorbing": [strategies for strategies, answer in candidates if answer is True],
        "undecided": [(strategies, answer) for strategies, answer in candidates if isinstance(answer, str)],
    }


def _feasible(space: Space, system: System, sampled: bool) -> bool:
    if not system:
        return True  # assumptions that conflict are refused when a game is loaded
    if sampled:
        return space.feasible(system)
    return space.solver.solve([*space.assumptions, *sorted(system)]) is not None

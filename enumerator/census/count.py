"""The number of absorbing profiles at a point, and uniform draws from them, without listing them."""

import random
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple, Unpack

import numpy as np

from enumerator import limits
from enumerator.budget import Budget
from enumerator.census.cycles import FamilyCycles, shortest_first
from enumerator.census.profile_list import Profiles, profiles_at_point
from enumerator.census.search.board import Board
from enumerator.census.search.estimates import require_affordable
from enumerator.census.search.fillings import count_profiles, nth_profile
from enumerator.census.search.jobs import divide, job_inputs, job_search, run_jobs
from enumerator.census.search.search import Part, Search, check_searchable
from enumerator.errors import InputError
from enumerator.game.ranges import Range, grid_points
from enumerator.parallel.seeds import check_seed
from enumerator.parallel.sweep import SweepOptions, Work, sweep
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.play.cycles import Cycle
from enumerator.repeated.serialise import pack, unpack

Tally = dict[str, Any]
"""JSON data: `count`, `families`, and `cycles`, which pairs each cycle's code with its number of profiles."""

_ADVICE = "Add --jobs or --symmetric, lower --memory or --actions, or use `find` to search and `check` for one profile."


class Sustained(NamedTuple):
    """A cycle of play, and the number of absorbing profiles that have it."""

    cycle: Cycle
    pairs: int

    @property
    def payoffs(self) -> list[Fraction]:
        return [payoff if isinstance(payoff, Fraction) else payoff.at({}) for payoff in self.cycle.payoffs]


@dataclass(frozen=True)
class Count:
    repeated: RepeatedGame
    symmetric: bool
    count: int
    cycles: tuple[Sustained, ...]
    """The highest total payoff first."""
    families: int | None = None
    """None at the points of a grid."""
    samples: Profiles | tuple[()] = ()
    seed: int | None = None
    """None unless samples were asked for."""

    @property
    def best_steady(self) -> Sustained | None:
        """The most profitable cycle of one outcome."""
        return next((entry for entry in self.cycles if len(entry.cycle.outcomes) == 1), None)


@dataclass(frozen=True)
class CountGrid:
    repeated: RepeatedGame
    symmetric: bool
    names: tuple[str, ...]
    """The parameters that vary."""
    points: tuple[Count, ...]
    undecided: tuple[dict[str, Fraction], ...]
    """The points that the time did not reach."""

    @property
    def complete(self) -> bool:
        return not self.undecided

    def at(self, point: Count) -> dict[str, Fraction]:
        return {name: point.repeated.game.fixed[name] for name in self.names}


def count(
    repeated: RepeatedGame,
    budget: Budget,
    symmetric: bool = False,
    sample: int = 0,
    seed: int = 0,
    **options: Unpack[SweepOptions],
) -> Count:
    """`sample` profiles are drawn uniformly and independently, so one may come up twice."""
    check_searchable(repeated)
    _require_point(repeated)
    if not 0 <= sample <= limits.SAMPLED_PAIRS:
        raise InputError(
            f"--sample must be from 0 to {limits.SAMPLED_PAIRS:,}, but it is {sample:,}. Use several seeds for more."
        )
    check_seed(seed)
    search = Search(repeated, repeated.space(budget), symmetric)
    parts = divide(search, _ADVICE, **options)
    if parts is None:
        tallies = [tally(search, {})]
    else:
        tallies = run_jobs("Counting", Work("count-part", 1, _part_job), job_inputs(search, parts), budget, **options)
    starts = list(accumulate((part["count"] for part in tallies), initial=0))
    draw = random.Random(seed).randrange  # numpy's generators stop at 64 bits
    numbers = [draw(starts[-1]) for _ in range(sample if starts[-1] else 0)]
    plays = _drawn(search, parts, starts, numbers, **options) if numbers else []
    return Count(
        repeated,
        symmetric,
        starts[-1],
        _ranked(search.board, tallies),
        sum(part["families"] for part in tallies),
        profiles_at_point(repeated, plays) if plays else (),
        seed if sample else None,
    )


def count_grid(
    repeated: RepeatedGame, budget: Budget, ranges: Sequence[Range], symmetric: bool, **options: Unpack[SweepOptions]
) -> CountGrid:
    check_searchable(repeated)
    values = grid_points({varied.name: varied.grid() for varied in ranges})
    games = list(map(repeated.at, values))
    for game in games:
        _require_point(game)
    boards = [Board(game, symmetric) for game in games]
    inputs = [pack(game) | ({"symmetric": True} if symmetric else {}) for game in games]
    results = sweep("Counting grid points", Work("count", 1, _point_job), inputs, budget, **options)
    points = (
        Count(board.repeated, symmetric, result["count"], _ranked(board, [result]))
        for board, result in zip(boards, results, strict=True)
        if result
    )
    left = (point for point, result in zip(values, results, strict=True) if not result)
    return CountGrid(repeated, symmetric, tuple(varied.name for varied in ranges), tuple(points), tuple(left))


def tally(search: Search, part: Part) -> Tally:
    board, table = search.board, FamilyCycles(search.board)
    total, families, by_cycle = 0, 0, Counter[int]()
    for batch in search.families(part):
        counts = count_profiles(batch, board)
        total, families = total + int(counts.sum()), families + int(np.count_nonzero(counts))
        rows, numbers = table.of(batch.examples(board) % board.width)
        sums = np.zeros(len(table.codes), dtype=counts.dtype)
        np.add.at(sums, numbers, counts[rows])
        by_cycle.update({number: int(sums[number]) for number in np.flatnonzero(sums).tolist()})
    cycles = [(table.codes[number], profiles) for number, profiles in by_cycle.items()]
    return {"count": total, "families": families, "cycles": cycles}


def numbered_plays(search: Search, part: Part, numbers: Sequence[int]) -> list[list[int]]:
    """The plays with these numbers, which must increase, in the order in which the search meets them."""
    plays: list[list[int]] = []
    first = 0
    for batch in search.families(part):
        starts = list(accumulate(count_profiles(batch, search.board).tolist(), initial=first))
        for number in numbers[len(plays) : bisect_right(numbers, starts[-1] - 1)]:
            family = bisect_right(starts, number) - 1
            plays.append(nth_profile(batch.take(np.array([family])), search.board, number - starts[family]))
        first = starts[-1]
        if len(plays) == len(numbers):
            break
    return plays


def _drawn(
    search: Search, parts: list[Part] | None, starts: list[int], numbers: list[int], **options: Unpack[SweepOptions]
) -> list[list[int]]:
    """The parts that hold a draw are searched again."""
    different = sorted(set(numbers))
    if parts is None:
        plays = numbered_plays(search, {}, different)
    else:
        by_part = defaultdict(list)
        for number in different:
            part = bisect_right(starts, number) - 1
            by_part[part].append(number - starts[part])
        shared = job_inputs(search, parts)
        inputs = [shared[part] | {"numbers": own} for part, own in by_part.items()]
        results = run_jobs("Drawing samples", Work("draw", 1, _draw_job), inputs, search.budget, **options)
        plays = [play for result in results for play in result]
    by_number = dict(zip(different, plays, strict=True))
    return [by_number[number] for number in numbers]


def _require_point(repeated: RepeatedGame) -> None:
    repeated.game.require_fixed(repeated.free, "count")


def _part_job(inputs: dict[str, Any], budget: Budget) -> Tally:
    return tally(job_search(inputs, budget), inputs["part"])


def _draw_job(inputs: dict[str, Any], budget: Budget) -> list[list[int]]:
    return numbered_plays(job_search(inputs, budget), inputs["part"], inputs["numbers"])


def _point_job(inputs: dict[str, Any], budget: Budget) -> Tally:
    repeated = unpack(inputs)
    search = Search(repeated, repeated.space(budget), inputs.get("symmetric", False))
    require_affordable(search, _ADVICE)
    return tally(search, {})


def _ranked(board: Board, tallies: Iterable[Tally]) -> tuple[Sustained, ...]:
    table, counts = FamilyCycles(board), Counter[int]()
    for part in tallies:
        for code, profiles in part["cycles"]:
            counts[table.number(code)] += profiles
    entries = (Sustained(cycle, counts[number]) for number, cycle in enumerate(table.cycles))
    return tuple(sorted(entries, key=lambda entry: (-sum(entry.payoffs), shortest_first(entry.cycle))))

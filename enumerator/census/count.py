"""The number of absorbing pairs at a point, and uniform draws from them, without listing them."""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, groupby
from math import prod
from typing import Any, NamedTuple, Unpack

import numpy as np

from enumerator import limits
from enumerator.budget import Budget
from enumerator.census.candidates import Matching, counting_excess, further_commands, matchings
from enumerator.census.cores import CoreFinder, Cores, Exact
from enumerator.census.fillings import count_fillings, nth_filling
from enumerator.errors import InputError, Undecided, magnitude
from enumerator.game.ranges import Range, grid_points
from enumerator.parallel.seeds import check_seed
from enumerator.parallel.sweep import SweepOptions, Work, sweep
from enumerator.repeated.cycles import Cycle, make_cycle
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.profiles import EVERYWHERE, Profile, classify
from enumerator.repeated.serialise import pack, unpack

_ADVICE = "Use fewer actions, or raise --max-time."


class Sustained(NamedTuple):
    """A cycle of play, and the number of absorbing pairs that have it."""

    cycle: Cycle
    pairs: int

    @property
    def payoffs(self) -> list[Fraction]:
        return [payoff if isinstance(payoff, Fraction) else payoff.at({}) for payoff in self.cycle.payoffs]


@dataclass(frozen=True)
class Count:
    repeated: RepeatedGame
    count: int
    cycles: tuple[Sustained, ...]
    """The highest total payoff first."""
    samples: tuple[Profile, ...] = ()
    seed: int | None = None
    """None unless samples were asked for."""

    @property
    def best_steady(self) -> Sustained | None:
        """The most profitable cycle of one outcome."""
        return next((entry for entry in self.cycles if len(entry.cycle.outcomes) == 1), None)


@dataclass(frozen=True)
class CountGrid:
    repeated: RepeatedGame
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


class Tally:
    """Counts the absorbing plays matching by matching, which also numbers them from 0."""

    def __init__(self, repeated: RepeatedGame, budget: Budget, advice: str = "") -> None:
        """With `advice`, a count that will not finish in time is refused early."""
        self._finder, self._budget = CoreFinder(repeated), budget
        self._matchings = list(matchings(repeated))
        random.Random(0).shuffle(self._matchings)  # so that the first few show the pace of all
        self.cycles: Counter[tuple[int, ...]] = Counter()
        counts = map(self._add, budget.track("Counting by matching", self._matchings, advice))
        self._starts = list(accumulate(counts, initial=0))
        self.count = self._starts[-1]

    def plays(self, numbers: Sequence[int]) -> list[list[int]]:
        found: dict[int, list[int]] = {}
        ordered = self._budget.track("Drawing pairs", sorted(set(numbers)))
        for place, group in groupby(ordered, key=lambda number: bisect_right(self._starts, number) - 1):
            matching = self._matchings[place]
            cores, counts = self._count(matching)
            starts = list(accumulate(counts, initial=self._starts[place]))
            for number in group:
                self._budget.check()
                core = bisect_right(starts, number) - 1
                filling = nth_filling(cores.choices[core].tolist(), len(matching), number - starts[core])
                found[number] = [matching[target] for target in filling]
        return [found[number] for number in numbers]

    def _count(self, matching: Matching) -> tuple[Cores, Exact]:
        self._budget.check()
        cores = self._finder.of(matching)
        return cores, count_fillings(cores.choices, len(matching))

    def _add(self, matching: Matching) -> int:
        (maps, kept, _), counts = self._count(matching)
        walks = maps.numbers[:, kept]
        places, cores = np.nonzero(maps.is_cycle[walks] & (counts > 0))
        cycles, groups = np.unique(walks[places, cores], return_inverse=True)
        totals = np.zeros(len(cycles), dtype=object)
        np.add.at(totals, groups, counts[cores])
        for walk, total in zip(cycles.tolist(), totals, strict=True):
            self.cycles[tuple(matching[place] for place in maps.walks[walk].places)] += total
        return int(counts.sum())


def count(repeated: RepeatedGame, budget: Budget, sample: int = 0, seed: int = 0) -> Count:
    """`sample` pairs are drawn uniformly and independently, so one may come up twice."""
    check_countable(repeated)
    repeated.require_point("count")
    if not 0 <= sample <= limits.SAMPLED_PAIRS:
        raise InputError(
            f"--sample must be from 0 to {limits.SAMPLED_PAIRS:,}, but it is {sample:,}. Use several seeds for more."
        )
    check_seed(seed)
    try:
        tally = Tally(repeated, budget, _ADVICE)
        draw = random.Random(seed).randrange  # numpy's generators stop at 64 bits
        plays = tally.plays([draw(tally.count) for _ in range(sample if tally.count else 0)])
    except Undecided as reason:
        raise InputError(f"The count is unfinished: {reason}. {_ADVICE}") from None
    cycles = _ranked(repeated, tally.cycles.items())
    samples = classify(repeated, np.array(plays), [EVERYWHERE] * sample) if plays else []
    return Count(repeated, tally.count, cycles, tuple(samples), seed if sample else None)


def count_grid(
    repeated: RepeatedGame, budget: Budget, ranges: Sequence[Range], **options: Unpack[SweepOptions]
) -> CountGrid:
    check_countable(repeated)
    names = tuple(varied.name for varied in ranges)
    values = grid_points({varied.name: varied.grid() for varied in ranges})
    games = list(map(repeated.at, values))
    for game in games:
        game.require_point("count")
    results = sweep("Counting grid points", Work("count", 1, _count_job), list(map(pack, games)), budget, **options)
    points = (
        Count(game, result["count"], _ranked(game, result["cycles"]))
        for game, result in zip(games, results, strict=True)
        if result
    )
    left = (point for point, result in zip(values, results, strict=True) if not result)
    return CountGrid(repeated, names, tuple(points), tuple(left))


def check_countable(repeated: RepeatedGame) -> None:
    shape = repeated.game.shape
    pairs = prod(actions**repeated.states for actions in shape)
    others = "`absorbing --at` lists the absorbing profiles of a small game"
    if not repeated.exploration.is_zero():
        raise InputError(f"count needs epsilon = 0. With exploration, {others}, and `check` judges one profile.")
    if len(shape) != 2 or repeated.memory != 1:
        raise InputError(
            f"count is for two players at memory one, but this is a {len(shape)}-player game at memory "
            f"{repeated.memory}, with {magnitude(pairs)} profiles. Instead, {others}, and `find` searches a large one."
        )
    if excess := counting_excess(repeated):
        raise InputError(
            f"A {shape[0]}×{shape[1]} game has {magnitude(pairs)} pairs and {excess}, enough for six actions each. "
            f"Use `check` for one pair{further_commands(repeated)}."
        )


def _count_job(data: dict[str, Any], budget: Budget) -> dict[str, Any]:
    tally = Tally(unpack(data), budget)
    return {"count": tally.count, "cycles": list(tally.cycles.items())}


def _ranked(repeated: RepeatedGame, counts: Iterable[tuple[Sequence[int], int]]) -> tuple[Sustained, ...]:
    def rank(entry: Sustained) -> tuple[Any, ...]:
        return -sum(entry.payoffs), len(entry.cycle.outcomes), entry.cycle.outcomes

    return tuple(sorted((Sustained(make_cycle(repeated, cycle), pairs) for cycle, pairs in counts), key=rank))

"""What can be sustained: for each cycle of play, exactly where some absorbing profile has it.

A family has its cycles wherever each state has an option whose conditions hold. Those options may miss a move of the
menu, but the profile that they make is absorbing all the same.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Any, Unpack

import numpy as np

from enumerator.algebra.intervals import Interval
from enumerator.budget import Budget
from enumerator.census.advice import further_commands
from enumerator.census.cycles import shortest_first
from enumerator.census.examples import (
    COMPARED_FAMILIES,
    menu_sizes,
    mirror_cycle,
    mirror_plays,
    own_conditions,
    play_within,
    simplest_plays,
)
from enumerator.census.filtered import FilteredSearch
from enumerator.census.goal import Filter
from enumerator.census.search.families import Families
from enumerator.census.search.groups import different_rows
from enumerator.census.search.jobs import divide, job_inputs, run_jobs
from enumerator.errors import Undecided
from enumerator.parallel.arrays import from_text, to_text
from enumerator.parallel.sweep import SweepOptions, Work
from enumerator.repeated.game import Integers, RepeatedGame
from enumerator.repeated.play.cycles import Cycle
from enumerator.repeated.profiles import EVERYWHERE, Domain, make_domain, write_profiles
from enumerator.repeated.serialise import unpack
from enumerator.smt.space import Region, Space, System
from enumerator.smt.unions import Choice, Formula, Union, united_intervals

_TRIED_EXAMPLES = 4


@dataclass(frozen=True)
class Example:
    """An absorbing profile, and exactly where it is absorbing."""

    strategies: tuple[str, ...]
    play: tuple[int, ...]
    """The outcome in each state."""
    domain: Domain


@dataclass(frozen=True)
class SustainedPlay:
    cycle: Cycle
    pieces: tuple[Domain, ...]
    """Some absorbing profile has the cycle exactly where one of them holds. None lies within the others."""
    example: Example
    example_suffices: bool
    """Whether the example is absorbing in all of every piece."""
    cover: tuple[Example, ...]
    """Profiles with this cycle, whose domains together are the pieces together."""
    mirror: Cycle | None = None
    """The cycle with the two players swapped, if they can change places and it is another that is listed."""
    undecided: str | None = None
    """Why the pieces are only known to suffice: there may be more, and one may be redundant."""

    @property
    def intervals(self) -> list[Interval]:
        """The pieces as disjoint intervals, if one parameter is free."""
        return united_intervals([interval for piece in self.pieces for interval in piece.solved.intervals])


@dataclass(frozen=True)
class Sustainable:
    repeated: RepeatedGame
    wanted: Filter
    plays: tuple[SustainedPlay, ...]
    """The shortest cycles first, or with numeric payoffs, the most profitable."""
    undecided: tuple[tuple[Cycle, str], ...]
    """Each cycle that is not settled, with the reason. Those that are sustained somewhere are in `plays` too."""

    @property
    def count(self) -> int:
        return len(self.plays)

    @property
    def complete(self) -> bool:
        return not self.undecided

    @property
    def without_mirrors(self) -> list[SustainedPlay]:
        """The first of each two plays that are mirror images."""
        places = {play.cycle: place for place, play in enumerate(self.plays)}
        return [play for place, play in enumerate(self.plays) if not play.mirror or place < places[play.mirror]]


def sustain(repeated: RepeatedGame, space: Space, wanted: Filter, **options: Unpack[SweepOptions]) -> Sustainable:
    """Every cycle that passes the filter and is sustained somewhere."""
    search = FilteredSearch(repeated, space, wanted)
    if not (batches := _families(search, **options)):
        return Sustainable(repeated, wanted, (), ())
    families = Families.join(batches)
    by_cycle = _by_cycle(search, families)
    prover = _Prover(search, space, families)
    plays, undecided, done = [], [], set()
    for number in space.budget.track("Deciding plays", sorted(by_cycle, key=lambda n: len(search.cycles.codes[n]))):
        if number in done:
            continue
        image = mirror_cycle(search, number)
        cycle, mirror = search.cycles[number], search.cycles[image]
        found, reason = prover.decide(cycle, by_cycle[number])
        twins = image != number and image in by_cycle
        done.add(image)
        if found:
            plays += _with_mirror(search, found, mirror) if twins else [found]
        if reason:
            undecided += [(own, reason) for own in (cycle, mirror)[: 1 + twins]]
    return Sustainable(repeated, wanted, tuple(sorted(plays, key=_rank)), tuple(undecided))


def _rank(play: SustainedPlay) -> tuple[object, ...]:
    total = sum(payoff for payoff in play.cycle.payoffs if isinstance(payoff, Fraction))
    return -total, shortest_first(play.cycle)


def _families(search: FilteredSearch, **options: Unpack[SweepOptions]) -> list[Families]:
    repeated, wanted = search.board.repeated, search.wanted
    advice = "Fix more parameters with --at, lower --memory" if repeated.free else "Lower --memory, add --jobs"
    advice += " or --play" * (not wanted.cycle)
    parts = divide(search, f"{advice}, or use `check` for one profile{further_commands(repeated)}.", **options)
    if parts is None:
        return list(search.families({})) if repeated.free else _shortest_menus(search, search.families({}))
    inputs = [own | {"cycle": list(wanted.cycle), "recovers": wanted.recovers} for own in job_inputs(search, parts)]
    results = run_jobs("Searching", Work("sustain", 1, _job), inputs, search.budget, **options)
    return _shortest_menus(search, (Families(*from_text(text)) for result in results for text in result))


def _job(inputs: dict[str, Any], budget: Budget) -> list[str]:
    repeated = unpack(inputs["game"])
    wanted = Filter(tuple(inputs["cycle"]), inputs["symmetric"], inputs["recovers"])
    search = FilteredSearch(repeated, repeated.space(budget), wanted)
    kept = _shortest_menus(search, search.families(inputs["part"]))
    return [to_text(families.menus, families.options, families.doubled) for families in kept]


def _shortest_menus(search: FilteredSearch, batches: Iterable[Families]) -> list[Families]:
    """At a point, one family proves a cycle. A few are kept for each, to choose its example from."""
    kept: list[Families] = []
    for batch in batches:
        families = Families.join([*kept, batch])
        shortest = [rows[:COMPARED_FAMILIES] for rows in _by_cycle(search, families).values()]
        kept = [families.take(np.unique(np.concatenate(shortest)))]
    return kept


def _by_cycle(search: FilteredSearch, families: Families) -> dict[int, Integers]:
    """For the number of each wanted cycle, the families that have it, those with short menus first."""
    rows, numbers = search.cycles.of(families.examples(search.board) % search.board.width)
    order = np.lexsort([menu_sizes(families)[rows], numbers])
    different, starts = np.unique(numbers[order], return_index=True)
    groups = zip(different.tolist(), np.split(rows[order], starts[1:]), strict=True)
    return {number: own for number, own in groups if search.wanted.is_play(search.cycles[number])}


def _with_mirror(search: FilteredSearch, play: SustainedPlay, mirror: Cycle) -> list[SustainedPlay]:
    def swapped(example: Example) -> Example:
        return _example(search, mirror_plays(search.board, np.array(example.play)), example.domain)

    cover = tuple(map(swapped, play.cover))
    image = replace(play, cycle=mirror, example=swapped(play.example), cover=cover, mirror=play.cycle)
    return [replace(play, mirror=mirror), image]


def _example(search: FilteredSearch, play: Integers, domain: Domain) -> Example:
    (strategies,) = write_profiles(search.board.repeated, play[None])
    return Example(strategies, tuple(play.tolist()), domain)


class _Prover:
    """Decides one cycle at a time, among families whose conditions are decoded once."""

    def __init__(self, search: FilteredSearch, space: Space, families: Families) -> None:
        self._search, self._space, self._families = search, space, families
        self._system = cache(search.judge.systems.__getitem__)
        self._domain = cache(lambda region: make_domain(region, search.board.repeated.game, space))

    def decide(self, cycle: Cycle, rows: Integers) -> tuple[SustainedPlay | None, str | None]:
        """What is proved about a cycle that these families have, and why that may not be all."""
        search, families = self._search, self._families.take(rows)
        if families.systems is None:
            example = _example(search, simplest_plays(families, search.board)[0], EVERYWHERE)
            return SustainedPlay(cycle, (EVERYWHERE,), example, True, (example,)), None
        union, plays, reason = Union(self._space), dict[Region, Integers](), None

        def grow(place: int, system: System) -> Region | None:
            play = play_within(search, families.take(np.array([place])), system)
            if region := self._space.region(own_conditions(search, play)):
                plays.setdefault(region, play)
            return region

        try:
            self._space.budget.check()
            union.cover(self._formulas(families), grow)
            if not union.regions:
                return None, None
            regions = [self._space.region(piece) for piece in union.pieces]
            whole = (r for r in union.regions if all(union.within(p, [frozenset(r.conditions)]) for p in union.pieces))
            sufficient = next(whole, None)
            widest = sufficient or union.regions[0]
            simplest = self._simpler(families, union, widest) or (plays[widest], widest)
        except Undecided as error:
            if not union.regions:
                return None, str(error)
            regions, reason, sufficient = list(union.regions), str(error), None
            simplest = plays[union.regions[0]], union.regions[0]
        pieces = sorted(filter(None, regions), key=lambda region: (len(region.conditions), region.conditions))
        example = _example(search, simplest[0], self._domain(simplest[1]))
        cover = [_example(search, plays[region], self._domain(region)) for region in union.regions]
        suffices = sufficient is not None or pieces == [simplest[1]]
        domains = tuple(map(self._domain, pieces))
        play = SustainedPlay(cycle, domains, example, suffices, (example,) if suffices else tuple(cover), None, reason)
        return play, reason

    def _formulas(self, families: Families) -> list[Formula]:
        """For each family, the choices that its states have among systems."""
        assert families.systems is not None
        numbers = np.sort(np.where(families.options, families.systems, -1), axis=2)
        different, places = different_rows(numbers.reshape(-1, numbers.shape[2]))
        choices: list[Choice] = [
            tuple(self._system(number) for number in dict.fromkeys(row) if number >= 0) for row in different.tolist()
        ]
        self._space.cloud.evaluate(set().union(*(system for choice in choices for system in choice)))
        binding = {place for place, choice in enumerate(choices) if all(choice)}
        by_family = places.reshape(len(families), -1).tolist()
        return [sorted((choices[place] for place in sorted(binding.intersection(own))), key=len) for own in by_family]

    def _simpler(self, families: Families, union: Union, region: Region) -> tuple[Integers, Region] | None:
        """A simple play that is absorbing in all of the region, with its own."""
        assert families.systems is not None
        system = frozenset(region.conditions)
        wanted = union.samples(system)
        wide = [n for n in np.unique(families.systems).tolist() if not wanted & ~union.samples(self._system(n))]
        narrowed = replace(families, options=families.options & np.isin(families.systems, wide))
        narrowed = narrowed.take(np.flatnonzero(narrowed.options.sum(axis=2).min(axis=1)))
        for play in simplest_plays(narrowed, self._search.board)[:_TRIED_EXAMPLES] if len(narrowed) else ():
            try:
                own = self._space.region(own_conditions(self._search, play))
                if own and (own is region or union.within(system, [frozenset(own.conditions)])):
                    return play, own
            except Undecided:
                break  # the example in hand is as true
        return None

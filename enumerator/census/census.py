"""Every profile that is absorbing somewhere, with the exact conditions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Unpack

import numpy as np

from enumerator.census.advice import FIX_PARAMETERS
from enumerator.census.examples import mirror_cycle
from enumerator.census.filtered import FilteredSearch
from enumerator.census.goal import Filter
from enumerator.census.listing import listing
from enumerator.census.profile_list import Column, Profiles
from enumerator.census.search.search import Part
from enumerator.errors import InputError, Undecided
from enumerator.parallel.sweep import SweepOptions
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.play.cycles import Cycle
from enumerator.repeated.profiles import UndecidedProfile, make_domain, write_profiles
from enumerator.smt.space import Region, Space


@dataclass(frozen=True)
class Census:
    repeated: RepeatedGame
    profiles: Profiles
    """In the order of their strategies."""
    undecided: tuple[UndecidedProfile, ...]
    filters: tuple[str, ...] = ()
    """The classes that were asked for."""
    wanted: Filter = field(default_factory=Filter)
    mirrors: Mapping[Cycle, Cycle] = field(default_factory=dict)
    """Each cycle with the two players swapped, if they can change places."""

    @property
    def count(self) -> int:
        return len(self.profiles)

    @property
    def complete(self) -> bool:
        return not self.undecided


def census(
    repeated: RepeatedGame,
    space: Space,
    symmetric: bool = False,
    cooperative: bool = False,
    play: tuple[int, ...] = (),
    recovers: bool = False,
    **options: Unpack[SweepOptions],
) -> Census:
    """`symmetric` keeps only Sym profiles, and `cooperative` only CC ones. The rest are as in `Filter`."""
    if cooperative and repeated.cooperate is None:
        raise InputError("This game has no cooperative action. Set cooperate in its file, or drop --cc.")
    wanted = Filter(play, symmetric, recovers)
    if wanted.about_play and any(options.values()):
        raise InputError("With --play or --recovers, the search for a list is no sweep. Drop --scheduler and --store.")
    search = _ListSearch(repeated, space, wanted)
    plays, families, places, systems = listing(search, space, **options)
    answers = space.regions(systems, FIX_PARAMETERS)

    left = np.flatnonzero(np.array([isinstance(answer, Undecided) for answer in answers], bool)[places])
    reasons = (str(answers[place]) for place in places[left])
    undecided = tuple(map(UndecidedProfile, write_profiles(repeated, plays[left]), reasons))

    regions = list(dict.fromkeys(answer for answer in answers if isinstance(answer, Region)))
    numbers: dict[object, int] = {region: number for number, region in enumerate(regions)}
    region_places = np.array([numbers.get(answer, -1) for answer in answers], dtype=np.intp)[places]
    kept = np.flatnonzero(region_places >= 0)
    _, examples, family_places = np.unique(families[kept], return_index=True, return_inverse=True)
    cycles = Column(*search.cycles.lists(plays[kept[examples]])).take(family_places)
    domains = Column([make_domain(region, repeated.game, space) for region in regions], region_places[kept])
    profiles = Profiles(repeated, plays[kept], cycles, domains)
    if cooperative:
        profiles = profiles.take(np.flatnonzero(list(map(bool, profiles.cooperations))))
    known = tuple(search.cycles.cycles)
    mirrors = {cycle: search.cycles[mirror_cycle(search, number)] for number, cycle in enumerate(known)}
    return Census(repeated, profiles, undecided, ("Sym",) * symmetric + ("CC",) * cooperative, wanted, mirrors)


class _ListSearch(FilteredSearch):
    def parts(self, seconds: float) -> list[Part]:
        """The jobs of a list know no filter, and would refuse a long list before it is filtered."""
        return [{}] if self.wanted.about_play else super().parts(seconds)

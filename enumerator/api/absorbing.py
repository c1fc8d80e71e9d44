from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, prepare_repeated, several
from enumerator.cells.region_column import CensusWithRegions, census_with_regions
from enumerator.census.census import Census, census
from enumerator.census.goal import play_filter
from enumerator.errors import InputError
from enumerator.game.sources.load import Source
from enumerator.render.views.absorbing import CensusView

for _kind in (Census, CensusWithRegions):
    attach(_kind, CensusView)


def absorbing(
    game: Source,
    *,
    symmetric: bool = False,
    cc: bool = False,
    play: str | Sequence[str] | None = None,
    recovers: bool = False,
    regions: bool | None = None,
    certificate: str | Path | None = None,
    scheduler: str | None = None,
    store: str | Path | None = None,
    **options: Unpack[RepeatedOptions],
) -> Census:
    """Every profile that is absorbing somewhere under the assumptions, with its exact conditions.

    `symmetric` keeps only the Sym profiles, and `cc` only those that cooperate in the long run.
    `play` keeps those that have a cycle, such as "CC" or "CD,DC", and `recovers` those whose play leads to one and
    the same cycle from every state.
    `regions` adds the cells in which each is absorbing; by default, in linear symmetric 2×2 games at memory one.
    `certificate` names a folder for evidence that `verify` checks. At a point, a long search is a sweep, which
    takes `jobs`, `scheduler` and `store`.
    """
    repeated, budget = prepare_repeated(game, **options)
    if (scheduler or store) and (repeated.free or certificate):
        raise InputError("--scheduler and --store are for a search at a point, without a certificate. Drop them.")
    wanted = play_filter(repeated, None if play is None else several(play), symmetric, recovers)
    space = repeated.space(budget)
    if certificate is not None:
        from enumerator.api.certify import certified_census

        found = certified_census(repeated, space, Path(certificate), symmetric, filtered=cc or wanted.about_play)
    else:
        found = census(repeated, space, symmetric, cc, wanted.cycle, recovers, scheduler=scheduler, store=store)
    return census_with_regions(found, space, regions)

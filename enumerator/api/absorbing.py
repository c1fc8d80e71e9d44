from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, prepare_repeated
from enumerator.cells.region_column import CensusWithRegions, census_with_regions
from enumerator.census.census import Census, census
from enumerator.game.sources.load import Source
from enumerator.render.views.absorbing import CensusView

for _kind in (Census, CensusWithRegions):
    attach(_kind, CensusView)


def absorbing(
    game: Source,
    *,
    symmetric: bool = False,
    cc: bool = False,
    regions: bool | None = None,
    certificate: str | Path | None = None,
    **options: Unpack[RepeatedOptions],
) -> Census:
    """Every profile that is absorbing somewhere under the assumptions, with its exact conditions.

    `symmetric` keeps only the Sym profiles, and `cc` only those that cooperate in the long run.
    `regions` adds the cells in which each is absorbing; by default, in linear symmetric 2×2 games at memory one.
    `certificate` names a folder for evidence that `verify` checks.
    """
    repeated, budget = prepare_repeated(game, **options)
    space = repeated.space(budget)
    if certificate is not None:
        from enumerator.api.certify import certified_census

        found = certified_census(repeated, space, Path(certificate), filtered=symmetric or cc)
    else:
        found = census(repeated, space, symmetric, cc)
    return census_with_regions(found, space, regions)

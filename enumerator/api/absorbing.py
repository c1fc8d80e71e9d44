from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, prepare_repeated
from enumerator.games.load import Source
from enumerator.render.absorbing import CensusView
from enumerator.repeated.census import Census, census

attach(Census, CensusView)


def absorbing(game: Source, *, symmetric: bool = False, cc: bool = False, **options: Unpack[RepeatedOptions]) -> Census:
    """Every profile that is absorbing somewhere under the assumptions, with its exact conditions.

    `symmetric` keeps only the Sym profiles, and `cc` only those that cooperate in the long run.
    """
    repeated, budget = prepare_repeated(game, **options)
    return census(repeated, repeated.space(budget), symmetric, cc)

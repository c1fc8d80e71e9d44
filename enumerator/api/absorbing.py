from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, prepare_repeated
from enumerator.games.load import Source
from enumerator.render.absorbing import CensusView
from enumerator.repeated.census import Census, census

attach(Census, CensusView)


def absorbing(
    game: Source,
    *,
    symmetric: bool = False,
    cc: bool = False,
    certificate: str | Path | None = None,
    **options: Unpack[RepeatedOptions],
) -> Census:
    """Every profile that is absorbing somewhere under the assumptions, with its exact conditions.

    `symmetric` keeps only the Sym profiles, and `cc` only those that cooperate in the long run.
    `certificate` names a folder for evidence that `verify` checks.
    """
    repeated, budget = prepare_repeated(game, **options)
    if certificate is not None:
        from enumerator.api.certify import certified_census

        return certified_census(repeated, repeated.space(budget), Path(certificate), filtered=symmetric or cc)
    return census(repeated, repeated.space(budget), symmetric, cc)

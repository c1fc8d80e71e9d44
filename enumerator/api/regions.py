from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, prepare_repeated
from enumerator.cells import regions as partition
from enumerator.cells.labels import By
from enumerator.game.sources.load import Source
from enumerator.render.views.regions import RegionsView

attach(partition.Regions, RegionsView)


def regions(
    game: Source, *, by: By | None = None, certificate: str | Path | None = None, **options: Unpack[RepeatedOptions]
) -> partition.Regions:
    """The cells of parameter space on which the best-response network, or the set of absorbing profiles, is constant.

    `by` is "network" or "equilibria". By default it is "network" up to 2×2 games at memory one.
    `certificate` names a folder for evidence that `verify` checks.
    """
    repeated, budget = prepare_repeated(game, **options)
    if certificate is not None:
        from enumerator.api.certify import certified_regions

        return certified_regions(repeated, repeated.space(budget), Path(certificate), by)
    return partition.regions(repeated, repeated.space(budget), by)

"""The `certificate` argument of `absorbing` and `regions`."""

from pathlib import Path

from enumerator.cells.labels import By
from enumerator.cells.regions import Regions, regions
from enumerator.census.census import Census, census
from enumerator.certificates.write import certify_census, certify_regions, check_certifiable
from enumerator.errors import InputError
from enumerator.repeated.game import RepeatedGame
from enumerator.smt.space import Space


def certified_census(repeated: RepeatedGame, space: Space, folder: Path, filtered: bool) -> Census:
    if filtered:
        raise InputError("A certificate covers the whole census. Drop --symmetric and --cc, or drop --certificate.")
    check_certifiable(repeated, folder)
    result = census(repeated, space)
    certify_census(folder, result, space.budget)
    return result


def certified_regions(repeated: RepeatedGame, space: Space, folder: Path, by: By | None) -> Regions:
    check_certifiable(repeated, folder)
    result = regions(repeated, space, by)
    certify_regions(folder, result, space.budget)
    return result

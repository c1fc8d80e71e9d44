"""The `certificate` argument of `absorbing` and `regions`."""

from pathlib import Path

from enumerator.certificates.write import check_certifiable, write_certificate
from enumerator.errors import InputError
from enumerator.repeated.census import Census, census
from enumerator.repeated.game import RepeatedGame
from enumerator.smt.space import Space


def certified_census(repeated: RepeatedGame, space: Space, folder: Path, filtered: bool) -> Census:
    if filtered:
        raise InputError("A certificate covers the whole census. Drop --symmetric and --cc, or drop --certificate.")
    check_certifiable(repeated, folder)
    result = census(repeated, space)
    write_certificate(folder, result, space)
    return result

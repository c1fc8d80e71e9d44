"""The `certificate` argument of `absorbing`, `regions` and `sustain`."""

from dataclasses import replace
from pathlib import Path

from enumerator.cells.labels import By
from enumerator.cells.regions import Regions, regions
from enumerator.census.census import Census, census
from enumerator.census.goal import Filter
from enumerator.census.sustain import Sustainable, sustain
from enumerator.certificates.write import certify_census, certify_plays, certify_regions, prepare_evidence
from enumerator.errors import InputError
from enumerator.repeated.game import RepeatedGame
from enumerator.smt.space import Space


def certified_census(repeated: RepeatedGame, space: Space, folder: Path, symmetric: bool, filtered: bool) -> Census:
    if filtered:
        raise InputError(
            "A certificate covers the whole census, or all its symmetric profiles. Drop --cc, --play and --recovers, "
            "or use `sustain --certificate`."
        )
    evidence = prepare_evidence(repeated, folder, space.budget, symmetric)
    result = census(repeated, space, symmetric)
    certify_census(folder, result, evidence)
    return result


def certified_regions(repeated: RepeatedGame, space: Space, folder: Path, by: By | None) -> Regions:
    evidence = prepare_evidence(repeated, folder, space.budget)
    result = regions(repeated, space, by)
    certify_regions(folder, result, evidence)
    return result


def certified_plays(repeated: RepeatedGame, space: Space, folder: Path, wanted: Filter) -> Sustainable:
    """The certificate has every play, so that it also proves that the one asked about is never sustained."""
    evidence = prepare_evidence(repeated, folder, space.budget, wanted.symmetric)
    result = sustain(repeated, space, replace(wanted, cycle=()))
    certify_plays(folder, result, census(repeated, space, wanted.symmetric), evidence)
    kept = {play.cycle: play for play in result.plays if wanted.is_play(play.cycle)}
    plays = tuple(play if play.mirror in kept else replace(play, mirror=None) for play in kept.values())
    return replace(result, wanted=wanted, plays=plays)

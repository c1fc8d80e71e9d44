"""The paper's Regions column: the cells by network in which each row of a condition table holds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from enumerator.algebra.numbers import Point
from enumerator.cells.faces import network_pieces
from enumerator.cells.labels import Labels, contains, find_edges, find_groups, is_small
from enumerator.cells.numbering import in_paper_setting
from enumerator.census.census import Census
from enumerator.errors import InputError, Undecided
from enumerator.networks.responses import Edge, Responses
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.profiles import Domain
from enumerator.smt.space import Space

RegionNumbers = Mapping[Domain, tuple[int, ...]]


@dataclass(frozen=True)
class CensusWithRegions(Census):
    regions: RegionNumbers = field(default_factory=dict)


@dataclass(frozen=True)
class ResponsesWithRegions(Responses):
    regions: RegionNumbers = field(default_factory=dict)


def census_with_regions(census: Census, space: Space, wanted: bool | None = None) -> Census:
    points = _points(census.repeated, space, wanted) if census.complete else None
    if points is None:
        return census
    return CensusWithRegions(**vars(census), regions=region_numbers(census.profiles.domains.entries, points))


def responses_with_regions(
    found: Responses, space: Space, wanted: bool | None = None, whole: bool = False
) -> Responses:
    """`whole` says that the table has every opponent, so that its edges need not be found again."""
    points = _points(found.repeated, space, wanted, found.edges if whole else ()) if found.complete else None
    if points is None:
        return found
    return ResponsesWithRegions(**vars(found), regions=region_numbers((edge.domain for edge in found.edges), points))


def region_numbers(domains: Iterable[Domain], points: Mapping[int, Point]) -> RegionNumbers:
    """A domain is a union of cells, so one point of each cell tells."""
    return {domain: tuple(n for n, point in points.items() if contains(domain, point)) for domain in set(domains)}


def regions_of(result: Census | Responses) -> RegionNumbers:
    return result.regions if isinstance(result, CensusWithRegions | ResponsesWithRegions) else {}


def _points(
    repeated: RepeatedGame, space: Space, wanted: bool | None, edges: Sequence[Edge] = ()
) -> dict[int, Point] | None:
    """A point in each cell, by number. Unless asked, only where that is quick: in the paper's own setting."""
    quick = in_paper_setting(repeated) and repeated.linear and all(a.linear for a in space.assumptions)
    if not (quick and space.names if wanted is None else wanted):
        return None
    if not is_small(repeated):
        raise InputError("The Regions column is for games of up to four states. Drop --regions, or use `regions`.")
    try:
        labels = Labels(repeated, "network", find_groups(repeated, space), tuple(edges or find_edges(repeated, space)))
        points = [space.rational_witness(piece) for piece in network_pieces(labels.edges, space)]
        labelled = {labels.at(point): point for point in points}
        return {number: labelled[label] for label, number in labels.numbers(labelled, space).items()}
    except (InputError, Undecided):
        if wanted:
            raise
        return None  # the table is complete without a column that nobody asked for

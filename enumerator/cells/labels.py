"""What tells one cell from another: which absorbing profiles it has, or which best-response edges."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Literal, NamedTuple, get_args

from enumerator import limits
from enumerator.algebra.numbers import Point
from enumerator.cells.numbering import has_paper_regions, paper_number
from enumerator.census.census import census
from enumerator.errors import InputError, Undecided, unknown
from enumerator.networks.response_map import require_whole_views, strategy_counts
from enumerator.networks.responses import Edge, all_queries, responses
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.profiles import Domain
from enumerator.smt.space import Space

By = Literal["network", "equilibria"]
Strategies = tuple[str, ...]

SMALL_STATES = 4  # two actions each, at memory one
_FEW_PROFILES = 256


class Group(NamedTuple):
    """The profiles that are absorbing under the same conditions."""

    domain: Domain
    profiles: tuple[Strategies, ...]


class Label(NamedTuple):
    """What holds throughout a cell. Cells sort by it."""

    equilibria: int
    """The number of absorbing profiles."""
    groups: tuple[int, ...]
    edges: tuple[int, ...]


@dataclass(frozen=True)
class Labels:
    """The tables that labels index. By equilibria there are no edges."""

    repeated: RepeatedGame
    by: By
    groups: tuple[Group, ...] = ()
    edges: tuple[Edge, ...] = ()

    @cached_property
    def domains(self) -> list[Domain]:
        return [entry.domain for entries in (self.groups, self.edges) for entry in entries]

    def label(self, inside: Sequence[int]) -> Label:
        """The label where exactly these of the `domains` hold."""
        groups = tuple(index for index in inside if index < len(self.groups))
        edges = tuple(index - len(self.groups) for index in inside[len(groups) :])
        return Label(sum(len(self.groups[index].profiles) for index in groups), groups, edges)

    def at(self, point: Mapping[str, Fraction]) -> Label:
        return self.label([i for i, domain in enumerate(self.domains) if contains(domain, point)])

    def absorbing(self, label: Label) -> list[Strategies]:
        return sorted(profile for index in label.groups for profile in self.groups[index].profiles)

    def network(self, label: Label) -> list[Edge]:
        return [self.edges[index] for index in label.edges]

    def numbers(self, points: Mapping[Label, Mapping[str, Fraction]], space: Space) -> dict[Label, int]:
        """Number cells, given a point in each: as the paper does, along a line, or from the fewest equilibria up."""
        if self.by == "network" and has_paper_regions(self.repeated, space) and not any(e.tied for e in self.edges):
            numbers = {label: paper_number(self.repeated, point) for label, point in points.items()}
            return dict(sorted(numbers.items(), key=lambda item: item[1]))
        order = sorted(points, key=lambda label: [*points[label].values()]) if len(space.names) == 1 else sorted(points)
        return {label: number for number, label in enumerate(order, start=1)}


def contains(domain: Domain, point: Point) -> bool:
    """The point must be rational, as every cell's witness is."""
    rational = {name: value for name, value in point.items() if isinstance(value, Fraction)}
    return all(condition.holds(rational) for condition in domain.conditions)


def has_networks(repeated: RepeatedGame) -> bool:
    """Whether there are few enough opponents to find every response's conditions."""
    if repeated.weak:
        return False  # the domains of tied responses overlap, and so make no cells
    try:
        all_queries(repeated)
    except InputError:
        return False
    return True


def is_small(repeated: RepeatedGame) -> bool:
    """Whether the game is of the paper's size, so that z3 can find its cells with every parameter free."""
    digits = max(len(player.representatives) for player in repeated.players)
    return digits <= SMALL_STATES and has_networks(repeated)


def has_few_cells(repeated: RepeatedGame) -> bool:
    """Whether that holds for the cells by equilibria, which need no best responses."""
    profiles = prod(strategy_counts(repeated))
    return is_small(repeated) or (bool(repeated.extensions) and profiles <= _FEW_PROFILES)


def choose(by: By | None, repeated: RepeatedGame) -> By:
    """By default, the finer partition in a small game."""
    if by is not None and by not in get_args(By):
        raise unknown("partition", by, get_args(By))
    if by == "network":
        require_whole_views(repeated)
    if by == "network" and repeated.weak:
        raise InputError(
            "With --weak an opponent has several responses, so there is no one network. Use --by equilibria."
        )
    if by == "network" and not has_networks(repeated):
        raise InputError(
            f"This game has more than {limits.RESPONSE_OPPONENTS:,} opponents to respond to, which is the limit for "
            "cells by network. Use --by equilibria with all but one or two parameters fixed, or `network` at a point."
        )
    return by or ("network" if is_small(repeated) else "equilibria")


def find_labels(repeated: RepeatedGame, space: Space, by: By) -> Labels:
    return Labels(repeated, by, find_groups(repeated, space), find_edges(repeated, space) if by == "network" else ())


def find_groups(repeated: RepeatedGame, space: Space) -> tuple[Group, ...]:
    found = census(repeated, space)
    if found.undecided:
        raise Undecided(f"{len(found.undecided):,} profiles are undecided: {found.undecided[0].reason}")
    return grouped(zip(found.profiles.domains, found.profiles.strategies(), strict=True))


def grouped(profiles: Iterable[tuple[Domain, Strategies]]) -> tuple[Group, ...]:
    members: dict[Domain, list[Strategies]] = defaultdict(list)
    for domain, strategies in profiles:
        members[domain].append(strategies)
    return tuple(Group(domain, tuple(strategies)) for domain, strategies in members.items())


def find_edges(repeated: RepeatedGame, space: Space) -> tuple[Edge, ...]:
    found = responses(repeated, space)
    if found.undecided:
        raise Undecided(f"{len(found.undecided):,} opponents are undecided: {found.undecided[0].reason}")
    return found.edges

"""The edges of the best-response network: each response to each opponent, with its conditions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

import numpy as np

from enumerator import limits
from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import Polynomial
from enumerator.census.advice import FIX_PARAMETERS
from enumerator.errors import InputError, Undecided, magnitude
from enumerator.networks.edge_graph import edge_graph
from enumerator.networks.response_map import require_whole_views, strategy_counts
from enumerator.repeated.game import RepeatedGame, Strategy
from enumerator.repeated.notation.strategies import write_strategy
from enumerator.repeated.patience import leading
from enumerator.repeated.play.state_graph import Graph
from enumerator.repeated.profiles import Domain, UndecidedProfile, make_domain
from enumerator.repeated.values.best_response import best_response
from enumerator.repeated.values.q_values import losses
from enumerator.smt.partition import partition
from enumerator.smt.space import Region, Space

Query = tuple[int, Sequence[Strategy]]
"""A player, and the strategies of the others in player order."""


@dataclass(frozen=True)
class Edge:
    player: int
    """Counted from 0."""
    opponents: tuple[str, ...]
    response: str
    tied: bool
    """Whether another action is just as good in some state, throughout the domain."""
    domain: Domain


@dataclass(frozen=True)
class Responses:
    """The domains of one opponent's edges are disjoint, and leave out only their boundaries, where Q-values tie.

    In a `weak` game every best response has an edge, and the domains include their boundaries.
    """

    repeated: RepeatedGame
    edges: tuple[Edge, ...]
    undecided: tuple[UndecidedProfile, ...]

    @property
    def complete(self) -> bool:
        return not self.undecided

    def to_networkx(self) -> Graph:
        """Every possible edge, with its `conditions` as one string, which is empty if it always exists."""
        if self.undecided:
            raise Undecided("the graph would lack the edges that are undecided")
        marks = ({"tied": e.tied, "conditions": " and ".join(map(str, e.domain.conditions))} for e in self.edges)
        edges = zip(self.edges, marks, strict=True)
        return edge_graph(self.repeated, ((e.player, e.opponents, e.response, mark) for e, mark in edges))


def responses(repeated: RepeatedGame, space: Space, queries: Sequence[Query] | None = None) -> Responses:
    """By default, against every opponent: for each player, or in a symmetric game for the first."""
    require_whole_views(repeated)
    queries = queries or all_queries(repeated)
    if repeated.weak:
        _check_weak_size(repeated, queries)
    find = _weak_responses if repeated.weak else _cells
    domain = cache(lambda region: make_domain(region, repeated.game, space))
    edges, undecided = [], []
    for player, others in space.budget.track("Finding responses", queries, FIX_PARAMETERS):
        shape = list(repeated.most_actions)
        own = shape.pop(player)
        opponents = tuple(map(write_strategy, others, shape))
        try:
            for (response, tied), region in sorted(find(repeated, space, player, others).items()):
                edges.append(Edge(player, opponents, write_strategy(response, own), tied, domain(region)))
        except Undecided as reason:
            undecided.append(UndecidedProfile(opponents, f"player {player + 1}'s responses: {reason}"))
    return Responses(repeated, tuple(edges), tuple(undecided))


def all_queries(repeated: RepeatedGame, players: Sequence[int] = ()) -> list[Query]:
    require_whole_views(repeated)
    asked = players or ([0] if repeated.symmetric else repeated.game.players)
    if (count := opponent_count(repeated, asked)) > limits.RESPONSE_OPPONENTS:
        raise InputError(
            f"There are {magnitude(count)} opponents to respond to, and the limit for a table is "
            f"{limits.RESPONSE_OPPONENTS:,}. Name one with --opponent, or use `network` for all at a point."
        )
    return [
        (player, others)
        for player in asked
        for others in product(*(_strategies(repeated, other) for other in repeated.game.players if other != player))
    ]


def opponent_count(repeated: RepeatedGame, players: Sequence[int]) -> int:
    counts = strategy_counts(repeated)
    return sum(prod(counts) // counts[player] for player in players)


def _strategies(repeated: RepeatedGame, player: int) -> Iterator[Strategy]:
    return product(*map(range, repeated.action_counts(player)))


def _cells(
    repeated: RepeatedGame, space: Space, player: int, others: Sequence[Strategy]
) -> dict[tuple[Strategy, bool], Region]:
    start = repeated.play([*others[:player], next(_strategies(repeated, player)), *others[player:]])

    def classify(point: dict[str, Fraction]) -> tuple[tuple[Strategy, bool], list[Polynomial]]:
        play, _ = best_response(repeated.at(point), start, player)
        own_losses = losses(repeated, play, player)
        strict = [loss for loss in own_losses if not space.vanishes(loss)]
        response = tuple(repeated.strategies(np.array(play), player).tolist())
        walls = list(map(leading, strict)) if repeated.game.patient else strict
        return (response, len(strict) < len(own_losses)), walls

    return partition(space, classify)


def _weak_responses(
    repeated: RepeatedGame, space: Space, player: int, others: Sequence[Strategy]
) -> dict[tuple[Strategy, bool], Region]:
    """A response may be best only on a boundary, which no cell shows. So each strategy is tried."""
    found = {}
    for response in _strategies(repeated, player):
        space.budget.check()
        own_losses = losses(repeated, repeated.play([*others[:player], response, *others[player:]]), player)
        needs = list(map(space.nonnegative, own_losses))
        if False not in needs and (region := space.region({need for need in needs if isinstance(need, Condition)})):
            found[response, any(_always_ties(loss, region, space) for loss in own_losses)] = region
    return found


def _always_ties(loss: Polynomial, region: Region, space: Space) -> bool:
    loses = space.positive(loss)
    return not (space.region([*region.conditions, loses]) if isinstance(loses, Condition) else loses)


def _check_weak_size(repeated: RepeatedGame, queries: Sequence[Query]) -> None:
    counts = strategy_counts(repeated)
    if (pairs := sum(counts[player] for player, _ in queries)) > limits.WEAK_RESPONSES:
        raise InputError(
            f"With --weak every strategy is tried against every opponent, which makes {magnitude(pairs)} pairs; the "
            f"limit is {limits.WEAK_RESPONSES:,}. Name one --opponent, or drop --weak: ties are then marked."
        )

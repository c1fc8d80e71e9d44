"""The edges of the best-response network: each response to each opponent, with its conditions."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

from enumerator import limits
from enumerator.algebra.polynomials import Polynomial
from enumerator.census.sieve import ADVICE
from enumerator.errors import InputError, Undecided, magnitude
from enumerator.networks.edge_graph import edge_graph
from enumerator.repeated.best_response import best_response
from enumerator.repeated.game import RepeatedGame, Strategy
from enumerator.repeated.profiles import Domain, UndecidedProfile, make_domain
from enumerator.repeated.q_values import deviations, q_values
from enumerator.repeated.state_graph import Graph
from enumerator.repeated.strategies import write_strategy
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
    """The domains of one opponent's edges are disjoint, and leave out only their boundaries, where Q-values tie."""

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
    domain = cache(lambda region: make_domain(region, repeated.game, space))
    edges, undecided = [], []
    for player, others in space.budget.track("Finding responses", queries or all_queries(repeated), ADVICE):
        shape = list(repeated.game.shape)
        own = shape.pop(player)
        opponents = tuple(map(write_strategy, others, shape))
        try:
            for (response, tied), region in sorted(_cells(repeated, space, player, others).items()):
                edges.append(Edge(player, opponents, write_strategy(response, own), tied, domain(region)))
        except Undecided as reason:
            undecided.append(UndecidedProfile(opponents, f"player {player + 1}'s responses: {reason}"))
    return Responses(repeated, tuple(edges), tuple(undecided))


def all_queries(repeated: RepeatedGame, players: Sequence[int] = ()) -> list[Query]:
    game = repeated.game
    rivals = {p: game.shape[:p] + game.shape[p + 1 :] for p in players or ([0] if game.symmetric else game.players)}
    if (count := sum(prod(shape) ** repeated.states for shape in rivals.values())) > limits.RESPONSE_OPPONENTS:
        raise InputError(
            f"There are {magnitude(count)} opponents to respond to, and the limit for a table is "
            f"{limits.RESPONSE_OPPONENTS:,}. Name one with --opponent, or use `network` for all at a point."
        )
    return [
        (player, others)
        for player, shape in rivals.items()
        for others in product(*(product(range(actions), repeat=repeated.states) for actions in shape))
    ]


def _cells(
    repeated: RepeatedGame, space: Space, player: int, others: Sequence[Strategy]
) -> dict[tuple[Strategy, bool], Region]:
    start = repeated.play([*others[:player], (0,) * repeated.states, *others[player:]])

    def classify(point: dict[str, Fraction]) -> tuple[tuple[Strategy, bool], list[Polynomial]]:
        play, _ = best_response(repeated.at(point), start, player)
        losses = [d.loss for d in deviations(repeated, play, player, q_values(repeated, play, player))]
        strict = [loss for loss in losses if not space.vanishes(loss)]
        response = tuple(repeated.game.outcomes[play[state]][player] for state in repeated.views[player])
        return (response, len(strict) < len(losses)), strict

    return partition(space, classify)

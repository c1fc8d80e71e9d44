"""The best-response dynamics at one point, and along a grid of points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from enumerator import limits
from enumerator.budget import Budget
from enumerator.errors import InputError, Undecided, magnitude
from enumerator.networks import graphs
from enumerator.networks.basins import (
    Basins,
    Component,
    FixedPoint,
    LimitCycle,
    Moves,
    basins,
    check_walk_size,
    components,
    together,
)
from enumerator.networks.response_map import (
    BestResponse,
    ResponseMap,
    check_map_size,
    plays_of,
    read_number,
    responders,
    response_map,
    tabulated,
)
from enumerator.networks.responses import all_queries, opponent_count
from enumerator.networks.responses import responses as response_table
from enumerator.repeated.game import Integers, RepeatedGame
from enumerator.repeated.play.state_graph import Graph
from enumerator.repeated.play.stationary import cooperation
from enumerator.repeated.values.q_values import q_values

NAMED_TIES = 100  # each needs its own Q-values; the rest are counted, and marked in the graphs


class Tie(NamedTuple):
    edge: BestResponse
    actions: dict[str, tuple[str, ...]]
    """From each tied state, in the responder's view, to the actions that are equally good in it."""


@dataclass(frozen=True, eq=False)
class Network:
    responses: ResponseMap
    moves: Moves
    first: int
    """Counted from 0."""
    basins: Basins
    cooperation: tuple[Fraction | None, ...]
    """For each absorbing profile."""
    components: tuple[Component, ...] | None
    named_ties: tuple[Tie, ...]

    @property
    def repeated(self) -> RepeatedGame:
        return self.responses.repeated

    @property
    def absorbing(self) -> tuple[FixedPoint, ...]:
        return self.basins.absorbing

    @property
    def weak(self) -> tuple[FixedPoint, ...]:
        return self.basins.weak

    @property
    def cycles(self) -> tuple[LimitCycle, ...] | None:
        return self.basins.cycles

    @property
    def cycling(self) -> Fraction:
        return self.basins.cycling

    @property
    def cooperative(self) -> Fraction | None:
        """The basins of the absorbing profiles whose behaviour is CC, together."""
        if self.repeated.cooperate is None:
            return None
        return together(compress(self.absorbing, self.cooperation))

    @property
    def edge_count(self) -> int:
        return sum(self.responses.tied[player].size for player in responders(self.repeated))

    @property
    def ties(self) -> int:
        """How many of the edges are tied."""
        return sum(int(self.responses.tied[player].sum()) for player in responders(self.repeated))

    def to_networkx(self, mutual: bool = False) -> Graph:
        """The best-response network, or the mutual one."""
        if mutual:
            return graphs.mutual_graph(self.responses, self.moves, self.first)
        return graphs.response_graph(self.responses)


@dataclass(frozen=True, eq=False)
class NetworkGrid:
    """Networks on a grid of one parameter."""

    repeated: RepeatedGame
    """With that parameter free."""
    parameter: str
    points: dict[Fraction, Network]


def network(repeated: RepeatedGame, budget: Budget, moves: Moves = "simultaneous", first: int = 0) -> Network:
    if repeated.weak:
        raise InputError("A network has one response to each opponent, and lists its weak fixed points. Drop --weak.")
    repeated.game.require_fixed(repeated.free, "A network")
    check_walk_size(repeated)
    # The batched solver needs every step to be discounted, and by a number.
    batched = not (repeated.game.patient or repeated.environment.within_round)
    responses = (response_map if batched else _from_table)(repeated, budget)
    found = basins(responses, moves, first)
    shares = cooperation(repeated, _plays(repeated, [point.strategies for point in found.absorbing]))
    return Network(responses, moves, first, found, tuple(shares), components(responses), _name_ties(responses))


def curve(
    repeated: RepeatedGame, budget: Budget, parameter: str, grid: Sequence[Fraction], moves: Moves, first: int
) -> NetworkGrid:
    games = {value: repeated.at({parameter: value}) for value in grid}
    advice = "Ask for fewer STEPS in --vary, or raise --max-time."
    values = budget.track(f"Varying {parameter}", grid, advice)
    quiet = replace(budget, progress=None)
    return NetworkGrid(repeated, parameter, {value: network(games[value], quiet, moves, first) for value in values})


def _from_table(repeated: RepeatedGame, budget: Budget) -> ResponseMap:
    check_map_size(repeated)
    if (count := opponent_count(repeated, responders(repeated))) > limits.RESPONSE_OPPONENTS:
        cause, fix = (
            ("With delta = 1", "Give a delta below 1") if repeated.game.patient else ("In a tree", "Lower --memory")
        )
        raise InputError(
            f"{cause}, a network takes {limits.RESPONSE_OPPONENTS:,} opponents, and there are {magnitude(count)}. "
            f"{fix}, or use `absorbing` or `responses --opponent`."
        )
    table = response_table(repeated, repeated.space(budget), all_queries(repeated, responders(repeated)))
    if table.undecided:
        raise Undecided(table.undecided[0].reason)
    return tabulated(repeated, [(edge.player, edge.opponents, edge.response, edge.tied) for edge in table.edges])


def _plays(repeated: RepeatedGame, profiles: Sequence[Sequence[str]]) -> Integers:
    numbers = [[read_number(repeated, p, profile[p]) for profile in profiles] for p in repeated.game.players]
    return plays_of(repeated, list(np.array(numbers, dtype=np.intp)))


def _name_ties(responses: ResponseMap) -> tuple[Tie, ...]:
    edges = (
        edge
        for player in responders(responses.repeated)
        for edge in responses.edges(player, np.flatnonzero(responses.tied[player])[:NAMED_TIES])
    )
    return tuple(_name_tie(responses.repeated, edge) for edge in islice(edges, NAMED_TIES))


def _name_tie(repeated: RepeatedGame, edge: BestResponse) -> Tie:
    player = edge.player
    play = _plays(repeated, [(*edge.opponents[:player], edge.response, *edge.opponents[player:])])[0]
    table, actions = q_values(repeated, play.tolist(), player), {}
    for state, label in repeated.own_labels[player].items():
        if len(best := table.best(state)) > 1:
            actions[label] = tuple(repeated.environment.subgame(state).actions[player][action] for action in best)
    return Tie(edge, actions)

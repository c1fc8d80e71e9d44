"""The two networks as networkx graphs."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from enumerator import limits
from enumerator.errors import InputError, magnitude
from enumerator.networks.basins import Moves, basins, mutual_map
from enumerator.networks.edge_graph import edge_graph
from enumerator.networks.response_map import ResponseMap, responders, strategy_counts
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.play.state_graph import Graph


def response_graph(responses: ResponseMap) -> Graph:
    repeated = responses.repeated
    check_response_graph(repeated)
    edges = (edge for player in responders(repeated) for edge in responses.edges(player))
    return edge_graph(repeated, ((e.player, e.opponents, e.response, {"tied": e.tied}) for e in edges))


def mutual_graph(responses: ResponseMap, moves: Moves = "simultaneous", first: int = 0) -> Graph:
    """An edge from each profile, as in `0001 1001`, to the profile one step later.

    With alternating moves it is a multigraph, with an edge from each profile for each `player` who could move.
    """
    import networkx

    repeated, counts = responses.repeated, responses.counts
    check_mutual_graph(repeated, moves)
    nodes = list(map(" ".join, responses.write_profiles(np.arange(prod(counts)))))
    graph: Graph = (networkx.MultiDiGraph if moves == "alternating" else networkx.DiGraph)(name=repeated.game.name)
    graph.add_nodes_from((node, {"number": number, "kind": "transient"}) for number, node in enumerate(nodes))
    found = basins(responses, moves, first, listed=len(nodes))
    for kind, points in (("absorbing", found.absorbing), ("weak", found.weak)):
        graph.add_nodes_from((" ".join(p.strategies), {"kind": kind, "basin": str(p.basin)}) for p in points)
    for cycle in found.cycles or ():
        graph.add_nodes_from(map(" ".join, cycle.profiles), kind="cycle", basin=str(cycle.basin))

    def connect(images: Any, tied: Any, **attributes: int) -> None:
        edges = zip(nodes, images.ravel().tolist(), tied.ravel().tolist(), strict=True)
        graph.add_edges_from((node, nodes[image], {"tied": tie, **attributes}) for node, image, tie in edges)

    def spread(tables: Sequence[Any], player: int) -> Any:
        return np.broadcast_to(np.expand_dims(tables[player], player), counts)

    players = repeated.game.players
    if moves == "simultaneous":
        connect(mutual_map(responses), np.any([spread(responses.tied, player) for player in players], axis=0))
        return graph
    for player in players:
        profiles = list(np.indices(counts))
        profiles[player] = spread(responses.responses, player)
        connect(np.ravel_multi_index(profiles, counts), spread(responses.tied, player), player=player + 1)
    return graph


def check_response_graph(repeated: RepeatedGame) -> None:
    counts = strategy_counts(repeated)
    edges = sum(prod(counts) // counts[player] for player in responders(repeated))
    _check_edges("best-response", edges, "The basins need no graph")


def check_mutual_graph(repeated: RepeatedGame, moves: Moves) -> None:
    counts = strategy_counts(repeated)
    edges = prod(counts) * (len(counts) if moves == "alternating" else 1)
    _check_edges("mutual", edges, "The best-response network (--graph) determines it")


def _check_edges(network: str, edges: int, advice: str) -> None:
    if edges > limits.GRAPH_EDGES:
        raise InputError(
            f"The {network} network has {magnitude(edges)} edges, and the limit for a graph is {limits.GRAPH_EDGES:,}. "
            f"{advice}; or lower --memory."
        )

"""Best responses as a networkx graph. Nodes are strings, and attributes are what GraphML can hold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from enumerator.networks.response_map import others, responders
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.notation.strategies import strategy_names
from enumerator.repeated.play.state_graph import Graph


def edge_graph(repeated: RepeatedGame, edges: Iterable[tuple[int, Sequence[str], str, Mapping[str, object]]]) -> Graph:
    """An edge for each (player, opponents, response, attributes), from the opponent to the response.

    Unless two players share their responses, a node starts with its player, as in `2:0101`. With more than two,
    an edge leaves a profile of opponents, as in `2:0101 3:0000`.
    """
    import networkx

    graph: Graph = networkx.DiGraph(name=repeated.game.name)
    names = [strategy_names(repeated, player) for player in repeated.game.players]
    shared = len(responders(repeated)) == 1

    def node(player: int, digits: str) -> str:
        if (label := digits if shared else f"{player + 1}:{digits}") not in graph:
            graph.add_node(label, name=names[player].get(digits, ""), **{} if shared else {"player": player + 1})
        return label

    for player, opponents, response, attributes in edges:
        graph.add_edge(" ".join(map(node, others(repeated, player), opponents)), node(player, response), **attributes)
    return graph

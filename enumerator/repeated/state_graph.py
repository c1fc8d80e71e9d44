"""A profile's play as a networkx graph. Nodes are strings, and attributes are what GraphML can hold."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from enumerator.algebra.polynomials import write
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.process import expected

if TYPE_CHECKING:
    import networkx

Graph: TypeAlias = "networkx.DiGraph[str]"


def state_graph(repeated: RepeatedGame, play: Play) -> Graph:
    """An edge from each state, in player 1's view, to the next when nobody explores, with the `outcome` played.

    Where transitions are random, each edge also has its `chance`.
    """
    import networkx

    graph: Graph = networkx.DiGraph(name=repeated.game.name)
    labels = repeated.layout.names
    graph.add_nodes_from(labels)
    for state, outcome in enumerate(play):
        for successor, chance in expected(repeated.environment.subgame(state).lotteries[outcome], 0).chances.items():
            marks = {} if repeated.environment.deterministic else {"chance": write(chance)}
            graph.add_edge(labels[state], labels[successor], outcome=repeated.play_label(state, outcome), **marks)
    return graph

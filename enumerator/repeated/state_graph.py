"""A profile's play as a networkx graph. Nodes are strings, and attributes are what GraphML can hold."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from enumerator.repeated.game import Play, RepeatedGame

if TYPE_CHECKING:
    import networkx

Graph: TypeAlias = "networkx.DiGraph[str]"


def state_graph(repeated: RepeatedGame, play: Play) -> Graph:
    """An edge from each state, in player 1's view, to the next when nobody explores, with the `outcome` played."""
    import networkx

    graph: Graph = networkx.DiGraph(name=repeated.game.name)
    labels = repeated.state_labels()
    graph.add_nodes_from(labels)
    for state, outcome in enumerate(play):
        graph.add_edge(
            labels[state], labels[repeated.successor(state, outcome)], outcome=repeated.outcome_label(outcome)
        )
    return graph

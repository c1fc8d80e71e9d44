"""A profile's play as a networkx graph. Nodes are strings, and attributes are what GraphML can hold."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from enumerator.algebra.polynomials import write
from enumerator.repeated.environments.mixtures import MixedPlay, is_mixed, lottery_of, outcomes_of
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.process import expected

if TYPE_CHECKING:
    import networkx

Graph: TypeAlias = "networkx.DiGraph[str]"


def state_graph(repeated: RepeatedGame, play: MixedPlay) -> Graph:
    """An edge from each state, in player 1's view, to the next when nobody explores, with the `outcome` played.

    Where transitions are random or players mix, each edge also has its `chance`.
    """
    import networkx

    graph: Graph = networkx.DiGraph(name=repeated.game.name)
    labels = repeated.layout.names
    graph.add_nodes_from(labels)
    certain = repeated.environment.deterministic and not is_mixed(play)
    for state, intention in enumerate(play):
        subgame = repeated.environment.subgame(state)
        leads_to = {o: expected(subgame.lotteries[o], 0).chances for o in outcomes_of(subgame, intention)}
        for successor, chance in expected(lottery_of(subgame, intention), 0).chances.items():
            played = (repeated.play_label(state, o) for o, successors in leads_to.items() if successor in successors)
            marks = {} if certain else {"chance": write(chance)}
            graph.add_edge(labels[state], labels[successor], outcome=" or ".join(played), **marks)
    return graph

"""The `tree` table of a TOML game: one sub-table for each node at which someone moves."""

from collections import Counter
from typing import Any

from enumerator.errors import InputError, excerpt, unknown
from enumerator.game.build import distinct, errors_in, ring_for, to_polynomial
from enumerator.game.game import Game
from enumerator.game.normal_form import check_depth, check_probabilities, normal_form
from enumerator.game.readers.nested import payoff_text
from enumerator.game.tree import Chance, Decision, InformationSet, Leaf, Node, Tree

_DECISION_KEYS = ("player", "information", "moves")
_CHANCE_KEYS = ("chance", "moves")


def read_tree(name: str, nodes: Any) -> Game:
    if not isinstance(nodes, dict) or not nodes:
        raise InputError("tree should hold a table for each node, as in [tree.start].")
    texts = []
    for key, node in nodes.items():
        with errors_in(f"tree.{key}"):
            _check_node(node, nodes)
            leaves = [target for target in node["moves"].values() if isinstance(target, list)]
            texts += [payoff_text(cell, "a payoff") for leaf in leaves for cell in leaf]
            texts += [payoff_text(cell, "a probability") for cell in node.get("chance", {}).values()]
    builder = _Builder(nodes, texts)
    root = builder.node(_root(nodes), 0)
    if stranded := [key for key in nodes if key not in builder.built]:
        raise InputError(f"No path leads from the root to tree.{stranded[0]}. Its moves run in a circle.")
    tree = Tree(root, builder.players)
    named = {(node.get("player"), str(node["information"])) for node in nodes.values() if "information" in node}
    for information, members in tree.members.items():
        if len(members) == 1 and (information.player + 1, information.name) in named:
            raise InputError(
                f"Only one node of player {information.player + 1} has the information '{excerpt(information.name)}'. "
                "Check its spelling, or remove it if the player knows where it is."
            )
    return normal_form(name, tree, builder.ring)


def _check_node(node: Any, nodes: dict[str, Any]) -> None:
    if not isinstance(node, dict) or not isinstance(node.get("moves"), dict) or not node["moves"]:
        raise InputError('A node is a table with moves, as in moves = { left = [1, 0], right = "next" }.')
    keys = _CHANCE_KEYS if "chance" in node else _DECISION_KEYS
    for key in node:
        if key not in keys:
            raise unknown("key", key, keys)
    if "chance" in node and not (isinstance(node["chance"], dict) and node["chance"].keys() == node["moves"].keys()):
        raise InputError(f"chance should give a probability to each of the moves {', '.join(node['moves'])}.")
    for action, target in node["moves"].items():
        if not isinstance(target, list | str):
            raise InputError(f"The move {action} should name a node or list payoffs, not {excerpt(str(target))}.")
        if isinstance(target, str) and target not in nodes:
            raise unknown("node", target, nodes)


def _root(nodes: dict[str, Any]) -> str:
    arrivals = Counter(t for node in nodes.values() for t in node["moves"].values() if isinstance(t, str))
    if shared := [key for key, count in arrivals.items() if count > 1]:
        raise InputError(
            f"Several moves lead to tree.{shared[0]}. Give each its own node, and give the nodes the same "
            "information if the player cannot tell them apart."
        )
    roots = [key for key in nodes if key not in arrivals]
    if len(roots) != 1:
        found = f"there are {len(roots)}: {excerpt(', '.join(roots))}" if roots else "there is none"
        raise InputError(f"The root is the one node to which no move leads, but {found}.")
    return roots[0]


class _Builder:
    def __init__(self, nodes: dict[str, Any], texts: list[str]) -> None:
        self.nodes, self.ring = nodes, ring_for(texts)
        leaves = (t for node in nodes.values() for t in node["moves"].values() if isinstance(t, list))
        self.players = len(next(leaves, []))
        self.built: set[str] = set()
        self._sets: dict[tuple[int, str], InformationSet] = {}

    def node(self, key: str, depth: int) -> Node:
        check_depth(depth)
        self.built.add(key)
        node = self.nodes[key]
        # Matching moves by name lets the nodes of one information set list them in any order.
        with errors_in(f"tree.{key}"):
            information = None if "chance" in node else self._information(key, node)
            actions = information.actions if information else tuple(node["moves"])
            targets = [t if isinstance(t, str) else self._leaf(t) for t in map(node["moves"].get, actions)]
            if not information:
                chances = tuple(to_polynomial(str(node["chance"][action]), self.ring) for action in actions)
                check_probabilities(chances)
        children = tuple(self.node(t, depth + 1) if isinstance(t, str) else t for t in targets)
        return Decision(information, children) if information else Chance(distinct(actions), chances, children)

    def _leaf(self, payoffs: list[Any]) -> Leaf:
        if len(payoffs) != self.players:
            raise InputError(f"{excerpt(str(payoffs))} should list {self.players} payoffs, like the first leaf.")
        return Leaf(tuple(to_polynomial(str(payoff), self.ring) for payoff in payoffs))

    def _information(self, key: str, node: dict[str, Any]) -> InformationSet:
        player = node.get("player")
        if type(player) is not int or not 1 <= player <= self.players:
            raise InputError(f"A node needs chance, or player = a number from 1 to {self.players}.")
        name = str(node.get("information", key))
        information = self._sets.setdefault((player, name), InformationSet(player - 1, name, tuple(node["moves"])))
        if set(information.actions) != node["moves"].keys():
            raise InputError(
                f"Every node of the information set {name} needs the moves {', '.join(information.actions)}."
            )
        return information

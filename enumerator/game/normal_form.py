"""From a game tree to its normal form, with the checks that every reader of trees needs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import prod

from enumerator import limits
from enumerator.algebra.polynomials import Polynomial, Ring, value_of, write
from enumerator.errors import InputError, excerpt, magnitude
from enumerator.game.build import check_shape, make_game
from enumerator.game.game import Game
from enumerator.game.tree import Chance, Leaf, Node, Plan, Tree, expected_payoffs


def normal_form(name: str, tree: Tree, ring: Ring) -> Game:
    """The full normal form: a strategy chooses at every information set, reached or not."""
    shape = [prod(len(s.actions) for s in tree.information_sets(player)) for player in range(tree.players)]
    check_shape(shape)
    if (visits := prod(shape) * _breadth(tree.root)) > limits.LEAF_VISITS:
        raise InputError(
            f"The normal form needs {magnitude(visits)} visits to the tree's leaves; "
            f"the limit is {limits.LEAF_VISITS:,}."
        )
    payoffs = [expected_payoffs(tree.root, tree.plan(outcome)) for outcome in product(*map(range, shape))]
    labels = [list(map(_label, own)) for own in tree.strategies]
    chances = (p for node in tree.histories if isinstance(node, Chance) for p in node.probabilities)
    assume = list(dict.fromkeys(f"{write(p)} >= 0" for p in chances if not p.is_constant()))
    return replace(make_game(name, labels, payoffs, ring=ring, assume=assume), tree=tree)


def check_probabilities(probabilities: Sequence[Polynomial]) -> None:
    total = sum(probabilities[1:], start=probabilities[0])
    if not total.is_one():
        raise InputError(
            f"The probabilities add up to {excerpt(write(total))}, not 1. Write exact fractions, such as 1/3."
        )
    if negative := [p for p in probabilities if p.is_constant() and value_of(p) < 0]:
        raise InputError(f"The probability {negative[0]} is negative.")


def check_depth(depth: int) -> None:
    if depth > limits.NESTING:
        raise InputError(f"The tree is deeper than the limit of {limits.NESTING} moves.")


def _breadth(node: Node) -> int:
    """The most leaves that one outcome of the normal form can reach."""
    if isinstance(node, Leaf):
        return 1
    breadths = list(map(_breadth, node.children))
    return sum(breadths) if isinstance(node, Chance) else max(breadths)


def _label(strategy: Plan) -> str:
    labels = [information.actions[action] for information, action in strategy.items()]
    return ("" if all(len(label) == 1 for s in strategy for label in s.actions) else "-").join(labels)

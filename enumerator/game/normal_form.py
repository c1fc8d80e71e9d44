"""From a game tree to its normal form, with the checks that every reader of trees needs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product
from math import prod
from typing import Literal

from enumerator import limits
from enumerator.algebra.polynomials import Polynomial, Ring, value_of, write
from enumerator.errors import InputError, excerpt, magnitude
from enumerator.game.build import check_shape, distinct, make_game
from enumerator.game.game import Game
from enumerator.game.tree import Chance, Choice, InformationSet, Leaf, Node, Plan, Tree, expected_payoffs


def normal_form(name: str, tree: Tree, ring: Ring) -> Game:
    """The full normal form, where a strategy chooses at every information set; past the limits, the reduced one."""
    check_shape([1] * tree.players)
    outcomes = prod(len(information.actions) for information in tree.members)
    if outcomes > limits.OUTCOMES or outcomes * _breadth(tree.root) > limits.LEAF_VISITS:
        tree = _reduced(tree)
    chances = (p for node in tree.histories if isinstance(node, Chance) for p in node.probabilities)
    assume = list(dict.fromkeys(f"{write(p)} >= 0" for p in chances if not p.is_constant()))
    return replace(make_game(name, _labels(tree), _payoffs(tree), ring=ring, assume=assume), tree=tree)


def reduced_form(game: Game) -> Game:
    """The same tree under the same assumptions, with one action for strategies that differ only out of reach."""
    if game.tree is None:
        raise InputError("--reduced needs a tree, but this game is given in normal form. Drop --reduced.")
    if game.tree.reduced:
        return game
    tree = _reduced(game.tree)
    payoffs = tuple(tuple(map(game.reduce, row)) for row in _payoffs(tree))
    return replace(game, actions=tuple(map(distinct, _labels(tree))), payoffs=payoffs, cooperate=None, tree=tree)


def form_of(game: Game) -> Literal["full", "reduced"] | None:
    """Which normal form of a tree the game is. None without a tree, or if no move rules out a later one."""
    if (tree := game.tree) is None:
        return None
    if tree.reduced:
        return "reduced" if len(game.outcomes) < prod(len(s.actions) for s in tree.members) else None
    return "full" if _reduced_outcomes(tree) < len(game.outcomes) else None


def check_probabilities(probabilities: Sequence[Polynomial]) -> None:
    total = sum(probabilities[1:], start=probabilities[0])
    if not total.is_one():
        raise InputError(
            f"The probabilities add up to {excerpt(write(total))}, not 1. Write exact fractions, such as 1/3."
        )
    if negative := [p for p in probabilities if p.is_constant() and value_of(p) < 0]:
        raise InputError(f"The probability {negative[0]} is negative.")


def check_depth(depth: int) -> None:
    if depth > limits.TREE_DEPTH:
        raise InputError(f"The tree is deeper than the limit of {limits.TREE_DEPTH} moves.")


def _breadth(node: Node) -> int:
    """The most leaves that one outcome of the normal form can reach."""
    if isinstance(node, Leaf):
        return 1
    breadths = list(map(_breadth, node.children))
    return sum(breadths) if isinstance(node, Chance) else max(breadths)


def _reduced(tree: Tree) -> Tree:
    if (outcomes := _reduced_outcomes(tree)) > limits.OUTCOMES:
        size = "too many" if tree.forgetful() else magnitude(outcomes)
        raise InputError(
            f"Even the tree's reduced normal form has {size} outcomes; the limit is {limits.OUTCOMES:,}. "
            "Solve a part of the tree, or give it fewer moves."
        )
    if (visits := outcomes * _breadth(tree.root)) > limits.LEAF_VISITS:
        raise InputError(
            f"Even the reduced normal form needs {magnitude(visits)} visits to the tree's leaves; "
            f"the limit is {limits.LEAF_VISITS:,}."
        )
    if (moves := outcomes * len(tree.members)) > limits.LABELLED_MOVES:
        raise InputError(
            f"The tree's reduced normal form has {outcomes:,} outcomes and {len(tree.members):,} information sets, "
            f"whose product is {magnitude(moves)}; the limit is {limits.LABELLED_MOVES:,}."
        )
    return replace(tree, reduced=True)


def _reduced_outcomes(tree: Tree) -> int:
    """With imperfect recall the strategies must be listed, and the count stops once it is past the limit."""
    if tree.forgetful():
        outcomes = 1
        for player in range(tree.players):
            outcomes *= sum(1 for _ in islice(tree.reduced_strategies(player), limits.OUTCOMES // outcomes + 1))
        return outcomes
    # The ways to go on after each choice, and after none. An information set comes after the choice that leads to it.
    ways: dict[tuple[Choice, ...], int] = defaultdict(lambda: 1)
    for information, (node, *_) in reversed(tree.members.items()):
        before = tree.experience(node)[-1:]
        ways[before] *= sum(ways[((information, action),)] for action in range(len(information.actions)))
    return ways[()]


def _payoffs(tree: Tree) -> list[tuple[Polynomial, ...]]:
    outcomes = product(*(range(len(own)) for own in tree.strategies))
    return [expected_payoffs(tree.root, tree.plan(outcome)) for outcome in outcomes]


def _labels(tree: Tree) -> list[list[str]]:
    labels = []
    for player, strategies in enumerate(tree.strategies):
        sets = tree.information_sets(player)
        separator = "" if all(len(label) == 1 for information in sets for label in information.actions) else "-"
        labels.append([separator.join(_moves(strategy, sets)) for strategy in strategies])
    return labels


def _moves(strategy: Plan, sets: Sequence[InformationSet]) -> list[str]:
    """Up to the strategy's last choice, with a star where it makes none."""
    end = max((number for number, information in enumerate(sets, 1) if information in strategy), default=0)
    return [
        information.actions[strategy[information]] if information in strategy else "*" for information in sets[:end]
    ]

"""A tree as a game whose states are the points at which players move, so that each move is judged where it is made.

That needs no beliefs as long as everyone knows where play is, except for moves that are made together.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from enumerator.algebra.polynomials import Polynomial
from enumerator.budget import Budget
from enumerator.errors import InputError, excerpt
from enumerator.game.build import distinct
from enumerator.game.cooperation import best_for_all
from enumerator.game.game import Game
from enumerator.game.states import NO_CHOICE, Branch, StochasticGame, Table
from enumerator.game.tree import Chance, Decision, InformationSet, Leaf, Node, Tree, decisions, expected_payoffs

ROUND_START = 0
"""The state in which every round starts. A branch that leads there ends a round, and only those take time."""


@dataclass(frozen=True, eq=False)
class SequentialGame(StochasticGame):
    leaves: tuple[str, ...] = ()
    """The moves that lead to each."""
    endings: tuple[tuple[tuple[int | None, ...], ...], ...] = ()
    """By state, outcome and branch: the leaf that is reached, if the round ends."""
    cooperative_leaves: tuple[int, ...] = ()

    @cached_property
    def symmetric(self) -> bool:
        return False


class _Block(NamedTuple):
    """Moves that are made together."""

    sets: list[InformationSet]
    ends: list[Node]
    """For each choice at all the sets, with the last changing fastest."""


def is_simultaneous(tree: Tree) -> bool:
    """Whether each player moves once and always, without knowing anything. Then its normal form says it all."""
    sets = list(tree.members)
    paths = (decisions(history) for node, history in tree.histories.items() if isinstance(node, Leaf))
    once = len({information.player for information in sets}) == len(sets)
    return once and all([len(path), len(dict(path))] == [len(sets)] * 2 for path in paths)


def unfolded(game: Game, tree: Tree, budget: Budget) -> SequentialGame:
    blocks = dict(_blocks(tree, tree.root))
    states = {node: state for state, node in enumerate(blocks)}
    leaves = {leaf: number for number, leaf in enumerate(node for node in tree.histories if isinstance(node, Leaf))}
    offers = [_offers(block, tree) for block in blocks.values()]
    moves = ([label for offer in own for label in offer] for own in zip(*offers, strict=True))
    labels = tuple(tuple(sorted(dict.fromkeys(own), key=NO_CHOICE.__eq__)) for own in moves)
    nothing = (next(iter(leaves)).payoffs[0] * 0,) * tree.players

    def branch(chance: Polynomial, node: Node) -> Branch:
        return (
            Branch(chance, node.payoffs, ROUND_START)
            if isinstance(node, Leaf)
            else Branch(chance, nothing, states[node])
        )

    tables, endings = [], []
    for block, offer in zip(blocks.values(), offers, strict=True):
        draws = [list(_drawn(end, nothing[0] + 1)) for end in _in_player_order(block)]
        actions = tuple(tuple(map(known.index, own)) for known, own in zip(labels, offer, strict=True))
        tables.append(Table(actions, tuple(tuple(branch(*draw) for draw in own) for own in draws)))
        endings.append(tuple(tuple(leaves[n] if isinstance(n, Leaf) else None for _, n in own) for own in draws))
    cooperate = _cooperative_moves(game, tree, budget)
    kept: dict[str, Any] = {field.name: getattr(game, field.name) for field in fields(Game)} | {
        "actions": labels,
        "payoffs": (),
        "tree": None,
        "cooperate": tuple(map(tuple.index, labels, cooperate)) if cooperate else None,
    }
    return SequentialGame(
        **kept,
        states=("start", *(f"after {_path(tree, node)}" for node in list(blocks)[1:])),
        tables=tuple(tables),
        leaves=tuple(_path(tree, leaf) for leaf in leaves),
        endings=tuple(endings),
        cooperative_leaves=tuple(n for leaf, n in leaves.items() if cooperate and _follows(tree, leaf, cooperate)),
    )


def _blocks(tree: Tree, node: Node) -> Iterator[tuple[Node, _Block]]:
    """From this node on, depth first. Only at the root can a block be without moves."""
    block = _Block([], [node])
    while isinstance(first := block.ends[0], Decision) and tree.members[first.information] == block.ends:
        information = first.information
        if block.sets and (len(block.ends) == 1 or any(other.player == information.player for other in block.sets)):
            break
        block = _Block([*block.sets, information], [end for own in tree.members[information] for end in own.children])
    if isinstance(node, Decision) and not block.sets:
        raise InputError(
            f"Player {node.information.player + 1} does not know where it is in the information set "
            f"'{excerpt(node.information.name)}', so judging its move would need beliefs. Use --memory 0, or `export` "
            "the normal form and repeat that, with whole strategies as its actions."
        )
    yield node, block
    for end in block.ends:
        for later in _after_chance(end):
            if isinstance(later, Decision):
                yield from _blocks(tree, later)


def _after_chance(node: Node) -> list[Node]:
    return [end for child in node.children for end in _after_chance(child)] if isinstance(node, Chance) else [node]


def _drawn(node: Node, chance: Polynomial) -> Iterator[tuple[Polynomial, Node]]:
    if isinstance(node, Chance):
        for probability, child in zip(node.probabilities, node.children, strict=True):
            yield from _drawn(child, chance * probability)
    elif chance:
        yield chance, node


def _offers(block: _Block, tree: Tree) -> list[tuple[str, ...]]:
    own = {information.player: distinct(information.actions) for information in block.sets}
    return [own.get(player, (NO_CHOICE,)) for player in range(tree.players)]


def _in_player_order(block: _Block) -> list[Node]:
    order = sorted(range(len(block.sets)), key=lambda place: block.sets[place].player)
    choices = product(*(range(len(information.actions)) for information in block.sets))
    by_choice = {tuple(choice[place] for place in order): end for choice, end in zip(choices, block.ends, strict=True)}
    return [by_choice[choice] for choice in sorted(by_choice)]


def _path(tree: Tree, node: Node) -> str:
    moves = [distinct(at.actions)[action] for at, action in tree.histories[node]]
    return ("" if all(len(move) == 1 and move.isalpha() for move in moves) else "/").join(moves)


def _cooperative_moves(game: Game, tree: Tree, budget: Budget) -> tuple[str, ...] | None:
    """A label for each player: the one that its stated strategy always takes, or else the best that all can take."""
    if game.cooperate is not None:
        plan = tree.plan(game.cooperate)
        used = [{s.actions[a] for s, a in plan.items() if s.player == p} or {NO_CHOICE} for p in game.players]
        return tuple(map(min, used)) if all(len(own) == 1 and all(own) for own in used) else None
    payoffs = {}
    for label in filter(None, set.intersection(*(set(information.actions) for information in tree.members))):
        plan = {information: information.actions.index(label) for information in tree.members}
        payoffs[label] = list(map(game.reduce, expected_payoffs(tree.root, plan)))
    best = best_for_all(payoffs, game.space(budget)) if len(payoffs) > 1 else None
    return None if best is None else tuple(best if tree.information_sets(p) else NO_CHOICE for p in game.players)


def _follows(tree: Tree, leaf: Leaf, labels: tuple[str, ...]) -> bool:
    return all(s.actions[action] == labels[s.player] for s, action in decisions(tree.histories[leaf]))

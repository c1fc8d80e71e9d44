"""Game trees with information sets and chance moves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from enumerator.algebra.polynomials import Polynomial


@dataclass(frozen=True, eq=False)
class InformationSet:
    player: int
    name: str
    actions: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Leaf:
    payoffs: tuple[Polynomial, ...]


@dataclass(frozen=True, eq=False)
class Decision:
    information: InformationSet
    children: tuple[Node, ...]

    @property
    def actions(self) -> tuple[str, ...]:
        return self.information.actions


@dataclass(frozen=True, eq=False)
class Chance:
    actions: tuple[str, ...]
    probabilities: tuple[Polynomial, ...]
    children: tuple[Node, ...]


Node = Leaf | Decision | Chance
Plan = Mapping[InformationSet, int]
"""An action at each information set. A reduced strategy has none at those that its own moves rule out."""
Choice = tuple[InformationSet, int]


class Move(NamedTuple):
    node: Decision | Chance
    action: int


History = tuple[Move, ...]


@dataclass(frozen=True, eq=False)
class Tree:
    """Its polynomials are as the file gave them: pass them through `Game.reduce`."""

    root: Node
    players: int
    reduced: bool = False
    """Whether the actions of its normal form are the reduced strategies."""

    @cached_property
    def histories(self) -> dict[Node, History]:
        """The moves that lead to each node, depth first."""
        return dict(_walk(self.root, ()))

    @cached_property
    def members(self) -> dict[InformationSet, list[Decision]]:
        """The nodes of each information set, in order of first appearance."""
        members: dict[InformationSet, list[Decision]] = {}
        for node in self.histories:
            if isinstance(node, Decision):
                members.setdefault(node.information, []).append(node)
        return members

    def information_sets(self, player: int) -> list[InformationSet]:
        return [information for information in self.members if information.player == player]

    @cached_property
    def strategies(self) -> list[list[Plan]]:
        """Each player's actions in the normal form, with the choice at the last information set changing fastest."""
        if self.reduced:
            return [list(map(dict, self.reduced_strategies(player))) for player in range(self.players)]
        return [
            [dict(zip(sets, choices, strict=True)) for choices in product(*(range(len(s.actions)) for s in sets))]
            for sets in map(self.information_sets, range(self.players))
        ]

    def reduced_strategies(self, player: int) -> Iterator[tuple[Choice, ...]]:
        """The player's ways to choose at just the information sets that its own choices leave within reach."""
        ways = {s: set(map(self.experience, self.members[s])) for s in self.information_sets(player)}
        opens: dict[Choice | None, list[tuple[InformationSet, tuple[Choice, ...]]]] = defaultdict(list)
        for information, own in ways.items():
            for way in own:
                # With imperfect recall, any choice on the way may be the last to be made.
                for choice in way or [None]:
                    opens[choice].append((information, way))
        rank = {information: number for number, information in enumerate(ways)}
        waiting: list[tuple[tuple[Choice, ...], set[InformationSet]]] = [((), {s for s, _ in opens[None]})]
        while waiting:
            chosen, pending = waiting.pop()
            if not pending:
                yield chosen
                continue
            information = min(pending, key=rank.__getitem__)
            for action in reversed(range(len(information.actions))):
                plan = dict([*chosen, (information, action)])
                opened = {s for s, way in opens[information, action] if all(plan.get(at) == a for at, a in way)}
                waiting.append((tuple(plan.items()), (pending | opened) - plan.keys()))

    def plan(self, outcome: Sequence[int]) -> Plan:
        """What everyone does in an outcome of the normal form."""
        chosen = (own[strategy] for own, strategy in zip(self.strategies, outcome, strict=True))
        return {information: action for strategy in chosen for information, action in strategy.items()}

    def forgetful(self) -> InformationSet | None:
        """An information set whose owner forgets what it knew or did; None under perfect recall."""
        return next((s for s, nodes in self.members.items() if len(set(map(self.experience, nodes))) > 1), None)

    def experience(self, node: Decision) -> tuple[Choice, ...]:
        """What the player who moves at a node has chosen on the way to it."""
        moves = decisions(self.histories[node])
        return tuple(move for move in moves if move[0].player == node.information.player)


def decisions(history: History) -> list[Choice]:
    """The players' moves, without those of chance."""
    return [(node.information, action) for node, action in history if isinstance(node, Decision)]


def expected_payoffs(node: Node, plan: Plan) -> tuple[Polynomial, ...]:
    while isinstance(node, Decision):
        node = node.children[plan[node.information]]
    if isinstance(node, Leaf):
        return node.payoffs
    branches = zip(node.probabilities, node.children, strict=True)
    weighted = ([chance * payoff for payoff in expected_payoffs(child, plan)] for chance, child in branches)
    return tuple(sum(rest, start=first) for first, *rest in zip(*weighted, strict=True))


def _walk(node: Node, history: History) -> Iterator[tuple[Node, History]]:
    yield node, history
    if not isinstance(node, Leaf):
        for action, child in enumerate(node.children):
            yield from _walk(child, (*history, Move(node, action)))

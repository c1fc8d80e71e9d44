"""The solver query for trembles c·εᵏ, and for any play that is left open, under which no single move gains."""

from collections.abc import Iterable, Mapping, Sized
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Number
from enumerator.algebra.polynomials import Polynomial, constant, make_ring, value_of, variable
from enumerator.budget import Budget
from enumerator.game.game import Game
from enumerator.game.tree import Chance, Choice, Decision, InformationSet, Leaf, Node, decisions

Allowed = Mapping[InformationSet, tuple[int, ...]]
"""The actions that may have positive probability."""
Beliefs = Mapping[InformationSet, Mapping[Decision, Number]]
Behaviour = Mapping[InformationSet, tuple[Number, ...]]
"""A probability for each action."""


class Assessment(NamedTuple):
    beliefs: Beliefs
    completion: Behaviour
    """The play at the information sets that were left open."""


class Position(NamedTuple):
    """A node of an information set, as a profile leaves it."""

    node: Decision
    chance: Fraction
    trembles: frozenset[Choice]
    """The actions on the way to it that are not sure to be played."""


class NumericTree:
    """A game's tree, once all its parameters have numbers."""

    def __init__(self, game: Game) -> None:
        assert game.tree
        self.tree = game.tree
        self.numbers: dict[Node, list[Fraction]] = {}
        """The payoffs of a leaf, or the probabilities of a chance move."""
        self.arrivals: dict[InformationSet, list[tuple[Decision, Fraction, list[Choice]]]] = {}
        """The nodes that chance can reach, each with chance's probability and the players' choices on the way."""
        for node, history in self.tree.histories.items():
            if isinstance(node, Decision):
                chances = (self.numbers[at][action] for at, action in history if isinstance(at, Chance))
                arrivals = self.arrivals.setdefault(node.information, [])
                if chance := prod(chances, start=Fraction(1)):
                    arrivals.append((node, chance, decisions(history)))
            else:
                polynomials = node.payoffs if isinstance(node, Leaf) else node.probabilities
                self.numbers[node] = [value_of(game.reduce(polynomial)) for polynomial in polynomials]


def choose_trembles(
    numeric: NumericTree, sets: list[list[Position]], allowed: Allowed, budget: Budget
) -> Assessment | None:
    """One query for all the information sets, since they share their trembles."""
    from enumerator.smt.solver import Solver

    query = _Query(numeric, sets, allowed)
    if not (model := Solver(query.ring.names(), budget).solve(query.conditions, query.clauses)):
        return None
    point = model.point
    beliefs = {own[0].node.information: {p.node: point[str(query.belief[p.node])] for p in own} for own in sets}
    played = {choice: point[str(chance)] for choice, chance in query.play.items()}
    return Assessment(
        beliefs, {s: tuple(played.get((s, a), Fraction()) for a in range(len(s.actions))) for s, _ in played}
    )


class _Query:
    def __init__(self, numeric: NumericTree, sets: list[list[Position]], allowed: Allowed) -> None:
        self.numeric, self.allowed = numeric, allowed
        nodes = [position.node for positions in sets for position in positions]
        moves = {move for positions in sets for position in positions for move in position.trembles}
        trembles = sorted(moves, key=lambda move: (move[0].player, move[0].name, move[1]))
        open_sets = {information: actions for information, actions in allowed.items() if len(actions) > 1}
        choices = [(information, action) for information, actions in open_sets.items() for action in actions]
        kinds: dict[str, Sized] = {
            "order": trembles,
            "size": trembles,
            "least": sets,
            "total": sets,
            "belief": nodes,
            "play": choices,
        }
        names = {kind: [f"{kind}{number}" for number in range(len(items))] for kind, items in kinds.items()}
        self.ring = make_ring(name for own in names.values() for name in own)
        unknowns = {kind: [variable(self.ring, name) for name in own] for kind, own in names.items()}
        self.order = dict(zip(trembles, unknowns["order"], strict=True))
        self.size = dict(zip(trembles, unknowns["size"], strict=True))
        self.belief = dict(zip(nodes, unknowns["belief"], strict=True))
        self.play = dict(zip(choices, unknowns["play"], strict=True))
        self.value = cache(self._value)

        self.conditions = [Condition(k, ">=" if move in self.play else ">") for move, k in self.order.items()]
        self.conditions += map(Condition, [*unknowns["size"], *unknowns["total"]])
        self.clauses: list[tuple[Condition, ...]] = []
        for positions, least, total in zip(sets, unknowns["least"], unknowns["total"], strict=True):
            self._sum_to_one(self.belief[position.node] for position in positions)
            self._require_optimal([position.node for position in positions])
            self._require_consistent(positions, least, total)
        for information, actions in open_sets.items():
            self._sum_to_one(self.play[information, action] for action in actions)
        for choice, chance in self.play.items():
            self.conditions.append(Condition(chance, ">="))
            if choice in self.order:
                # An action that is played is a tremble of order 0, whose size is its probability.
                rare = Condition(self.order[choice])
                self.clauses += [
                    (rare, Condition(self.size[choice] - chance, "=")),
                    (rare.negation, Condition(chance, "=")),
                ]

    def _sum_to_one(self, chances: Iterable[Polynomial]) -> None:
        self.conditions.append(Condition(sum(chances, start=self.ring.constant(-1)), "="))

    def _require_optimal(self, nodes: list[Decision]) -> None:
        information = nodes[0].information
        expected = [
            self._sum(self.belief[node] * self.value(node.children[action], information.player) for node in nodes)
            for action in range(len(information.actions))
        ]
        for action, rival in product(self.allowed[information], expected):
            no_worse = Condition(expected[action] - rival, ">=")
            if (information, action) in self.play:
                self.clauses.append((Condition(self.play[information, action], "="), no_worse))
            else:
                self.conditions.append(no_worse)

    def _require_consistent(self, positions: list[Position], least: Polynomial, total: Polynomial) -> None:
        for node, chance, trembles in positions:
            rarer = Condition(sum((self.order[move] for move in trembles), start=-least))
            weight = prod((self.size[move] for move in trembles), start=constant(self.ring, chance))
            self.conditions.append(Condition(rarer.polynomial, ">="))
            self.clauses.append((rarer, Condition(self.belief[node] * total - weight, "=")))
            self.clauses.append((rarer.negation, Condition(self.belief[node], "=")))

    def _value(self, node: Node, player: int) -> Polynomial:
        """What the player expects from a node on."""
        if isinstance(node, Leaf):
            return constant(self.ring, self.numeric.numbers[node][player])
        if isinstance(node, Chance):
            chances = {action: constant(self.ring, chance) for action, chance in enumerate(self.numeric.numbers[node])}
        else:
            certain = self.ring.constant(1)
            chances = {
                action: self.play.get((node.information, action), certain) for action in self.allowed[node.information]
            }
        return self._sum(chance * self.value(node.children[action], player) for action, chance in chances.items())

    def _sum(self, terms: Iterable[Polynomial]) -> Polynomial:
        return sum(terms, start=self.ring.constant(0))

"""Whether a pure profile of a tree is sequential in the sense of Kreps and Wilson.

Beliefs are consistent exactly when they are the limit, as ε → 0, of those that arise when each unplayed action
has a probability c·εᵏ, for some positive c and k. So a node has positive belief when the sum of the k on its way
is least in its information set, and then in proportion to the product of the c and of chance's probabilities.
With perfect recall and consistent beliefs, it is enough to rule out deviations at one information set.
"""

from collections.abc import Mapping
from fractions import Fraction
from math import prod
from typing import NamedTuple

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Number
from enumerator.algebra.polynomials import constant, make_ring, symbols, value_of, variable
from enumerator.budget import Budget
from enumerator.game.game import Game
from enumerator.game.tree import Chance, Decision, InformationSet, Leaf, Plan, Tree, decisions, expected_payoffs

Beliefs = Mapping[InformationSet, Mapping[Decision, Number]]


class _Position(NamedTuple):
    """A node of an information set, as a profile leaves it."""

    node: Decision
    chance: Fraction
    trembles: frozenset[tuple[InformationSet, int]]
    """The unplayed actions on the way to it."""
    losses: list[Fraction]
    """What its owner would lose from here with each action."""


def obstacle(game: Game) -> str | None:
    """Why sequential equilibrium cannot be decided for this game; None if it can."""
    if game.tree is None:
        return "the game has no tree"
    if forgetful := game.tree.forgetful():
        return (
            f"the tree has imperfect recall: at the information set '{forgetful.name}', player "
            f"{forgetful.player + 1} has forgotten its own earlier moves or information"
        )
    nodes = game.tree.histories
    numbers = [
        p for n in nodes if not isinstance(n, Decision) for p in (n.payoffs if isinstance(n, Leaf) else n.probabilities)
    ]
    if free := sorted({name for polynomial in numbers for name in symbols(game.reduce(polynomial))}):
        return f"--at gives no number for {', '.join(free)}"
    return None


def supporting_beliefs(game: Game, tree: Tree, plan: Plan, budget: Budget) -> Beliefs | None:
    """Consistent beliefs under which every choice is optimal; None on proof that there are none.

    Nodes behind a chance move of probability 0 are no part of the game.
    """
    beliefs: dict[InformationSet, Mapping[Decision, Number]] = {}
    unsettled = []
    for information, nodes in tree.members.items():
        positions = _likeliest([_position(game, tree, node, plan) for node in nodes])
        if len({position.trembles for position in positions}) > 1:
            unsettled.append(positions)
        elif positions:
            for action in range(len(information.actions)):
                if sum(position.chance * position.losses[action] for position in positions) < 0:
                    return None
            total = sum(position.chance for position in positions)
            beliefs[information] = {position.node: position.chance / total for position in positions}
    if (chosen := _choose_trembles(unsettled, budget) if unsettled else {}) is None:
        return None
    known = {**beliefs, **chosen}
    return {
        s: {node: known[s].get(node, Fraction()) for node in nodes} for s, nodes in tree.members.items() if s in known
    }


def _position(game: Game, tree: Tree, node: Decision, plan: Plan) -> _Position:
    history = tree.histories[node]
    chances = (value_of(game.reduce(at.probabilities[action])) for at, action in history if isinstance(at, Chance))
    values = [value_of(game.reduce(expected_payoffs(child, plan)[node.information.player])) for child in node.children]
    trembles = frozenset(move for move in decisions(history) if plan[move[0]] != move[1])
    return _Position(
        node, prod(chances, start=Fraction(1)), trembles, [values[plan[node.information]] - v for v in values]
    )


def _likeliest(positions: list[_Position]) -> list[_Position]:
    """A node that needs all of another's trembles and more has belief 0 whatever their sizes."""
    possible = [position for position in positions if position.chance]
    needs = {position.trembles for position in possible}
    return [position for position in possible if not any(need < position.trembles for need in needs)]


def _choose_trembles(sets: list[list[_Position]], budget: Budget) -> Beliefs | None:
    """One query for all the information sets, since they share their trembles."""
    from enumerator.smt.solver import Solver

    positions = [position for members in sets for position in members]
    trembles = sorted({move for p in positions for move in p.trembles}, key=lambda m: (m[0].player, m[0].name, m[1]))
    counts = {
        "order": len(trembles),
        "size": len(trembles),
        "least": len(sets),
        "total": len(sets),
        "belief": len(positions),
    }
    ring = make_ring(f"{kind}{number}" for kind, count in counts.items() for number in range(count))
    unknowns = {kind: [variable(ring, f"{kind}{number}") for number in range(count)] for kind, count in counts.items()}
    order, size = (dict(zip(trembles, unknowns[kind], strict=True)) for kind in ("order", "size"))
    belief = {position.node: x for position, x in zip(positions, unknowns["belief"], strict=True)}
    conditions = [Condition(x) for kind in ("order", "size", "total") for x in unknowns[kind]]
    clauses = []
    for members, least, total in zip(sets, unknowns["least"], unknowns["total"], strict=True):
        conditions.append(Condition(sum((belief[p.node] for p in members), start=ring.constant(-1)), "="))
        for losses in zip(*(p.losses for p in members), strict=True):
            expected = (belief[p.node] * constant(ring, loss) for p, loss in zip(members, losses, strict=True))
            conditions.append(Condition(sum(expected, start=ring.constant(0)), ">="))
        for p in members:
            rarer = Condition(sum((order[move] for move in p.trembles), start=-least))
            weight = prod((size[move] for move in p.trembles), start=constant(ring, p.chance))
            conditions.append(Condition(rarer.polynomial, ">="))
            clauses.append((rarer, Condition(belief[p.node] * total - weight, "=")))
            clauses.append((rarer.negation, Condition(belief[p.node], "=")))
    if not (model := Solver(ring.names(), budget).solve(conditions, clauses)):
        return None
    point = model.point
    return {members[0].node.information: {p.node: point[str(belief[p.node])] for p in members} for members in sets}

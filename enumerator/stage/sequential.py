"""Whether a pure profile of a tree is sequential in the sense of Kreps and Wilson.

Beliefs are consistent exactly when they are the limit, as ε → 0, of those that arise when each unplayed action
has a probability c·εᵏ, for some positive c and k. So a node has positive belief when the sum of the k on its way
is least in its information set, and then in proportion to the product of the c and of chance's probabilities.
With perfect recall and consistent beliefs, it is enough to rule out deviations at one information set.

Reduced strategies make no choice at some information sets. They count as sequential if any play there, mixed or
not, makes them so. That play matters although it is out of reach: it decides what a deviation would earn.
"""

from collections.abc import Mapping
from fractions import Fraction
from operator import mul

from enumerator.algebra.numbers import Number
from enumerator.algebra.polynomials import symbols
from enumerator.budget import Budget
from enumerator.game.game import Game
from enumerator.game.tree import Choice, Decision, InformationSet, Leaf, Node, Plan
from enumerator.stage.trembles import Allowed, Assessment, NumericTree, Position, choose_trembles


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


def supporting_assessment(numeric: NumericTree, plan: Plan, budget: Budget) -> Assessment | None:
    """Consistent beliefs, and play where the plan has none, under which every choice is optimal.

    None on proof that there are none. Nodes behind a chance move of probability 0 are no part of the game.
    """
    members = numeric.tree.members
    allowed = _narrowed(numeric, {s: (plan[s],) if s in plan else tuple(range(len(s.actions))) for s in members})
    if allowed is None:
        return None
    # One pure way to fill the gaps is quick to try, and usually works if any play does.
    first = {information: actions[:1] for information, actions in allowed.items()}
    found = _assess_pure(numeric, first, budget) if first == allowed or _narrowed(numeric, first) else None
    if found is None and first != allowed:
        sets = [_likeliest(numeric, information, allowed) for information in members]
        found = choose_trembles(numeric, [_relative(positions) for positions in sets if positions], allowed, budget)
    if found is None:
        return None
    beliefs = {s: dict.fromkeys(members[s], Fraction()) | dict(found.beliefs[s]) for s in members if s in found.beliefs}
    gaps = [information for information in members if information not in plan]
    certain = {s: tuple(Fraction(action in first[s]) for action in range(len(s.actions))) for s in gaps}
    return Assessment(beliefs, {**certain, **found.completion})


def _narrowed(numeric: NumericTree, allowed: Allowed) -> Allowed | None:
    """Without the actions that lose whatever the beliefs and the play elsewhere. None if some set has none left."""
    narrowed, before = dict(allowed), None
    while narrowed != before:
        before, bounds = dict(narrowed), _Bounds(numeric, narrowed)
        for information in reversed(numeric.tree.members):
            if positions := _likeliest(numeric, information, narrowed):
                narrowed[information] = tuple(a for a in narrowed[information] if not bounds.loses(positions, a))
                if not narrowed[information]:
                    return None
    return narrowed


class _Bounds:
    """The least and the most that a player can expect from a node on. They stay true as fewer actions are allowed."""

    def __init__(self, numeric: NumericTree, allowed: Allowed) -> None:
        self.numeric, self.allowed = numeric, allowed
        self.known: dict[tuple[Node, int], tuple[Fraction, Fraction]] = {}

    def loses(self, positions: list[Position], action: int) -> bool:
        """Whether some other action is surely better at an information set."""
        information = positions[0].node.information
        spans = [[self._span(child, information.player) for child in p.node.children] for p in positions]
        for other in range(len(information.actions)):
            gains = [p.chance * (span[other][0] - span[action][1]) for p, span in zip(positions, spans, strict=True)]
            if (sum(gains) if _settled(positions) else min(gains)) > 0:
                return True
        return False

    def _span(self, node: Node, player: int) -> tuple[Fraction, Fraction]:
        if isinstance(node, Leaf):
            return self.numeric.numbers[node][player], self.numeric.numbers[node][player]
        if (node, player) not in self.known:
            if isinstance(node, Decision):
                children = [node.children[action] for action in self.allowed[node.information]]
                lows, highs = zip(*(self._span(child, player) for child in children), strict=True)
                self.known[node, player] = min(lows), max(highs)
            else:
                lows, highs = zip(*(self._span(child, player) for child in node.children), strict=True)
                chances = self.numeric.numbers[node]
                self.known[node, player] = sum(map(mul, chances, lows)), sum(map(mul, chances, highs))
        return self.known[node, player]


def _assess_pure(numeric: NumericTree, allowed: Allowed, budget: Budget) -> Assessment | None:
    """With one action at each set, `_narrowed` has already judged the sets whose beliefs are settled."""
    beliefs: dict[InformationSet, Mapping[Decision, Number]] = {}
    unsettled = []
    for information in numeric.tree.members:
        positions = _likeliest(numeric, information, allowed)
        if not _settled(positions):
            unsettled.append(positions)
        elif positions:
            total = sum(position.chance for position in positions)
            beliefs[information] = {position.node: position.chance / total for position in positions}
    if not unsettled:
        return Assessment(beliefs, {})
    chosen = choose_trembles(numeric, unsettled, allowed, budget)
    return chosen and Assessment({**beliefs, **chosen.beliefs}, {})


def _likeliest(numeric: NumericTree, information: InformationSet, allowed: Allowed) -> list[Position]:
    """A node that needs all of another's trembles, and surely one more, has belief 0 whatever their sizes."""
    possible = [
        Position(node, chance, frozenset((at, action) for at, action in way if allowed[at] != (action,)))
        for node, chance, way in numeric.arrivals[information]
    ]
    needs = {position.trembles for position in possible}

    def rarer(trembles: frozenset[Choice], other: frozenset[Choice]) -> bool:
        return other < trembles and any(action not in allowed[at] for at, action in trembles - other)

    return [position for position in possible if not any(rarer(position.trembles, need) for need in needs)]


def _settled(positions: list[Position]) -> bool:
    """Whether chance alone decides the beliefs."""
    return all(position.trembles == positions[0].trembles for position in positions)


def _relative(positions: list[Position]) -> list[Position]:
    """Trembles on the way to every node of a set do not change its beliefs."""
    shared = frozenset.intersection(*(position.trembles for position in positions))
    return [position._replace(trembles=position.trembles - shared) for position in positions]

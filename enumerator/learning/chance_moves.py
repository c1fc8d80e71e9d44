"""The chance moves that a tree's normal form averages away, which learners draw."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from enumerator.algebra.polynomials import value_of
from enumerator.game.game import Game
from enumerator.game.tree import Chance, Decision, Node, Plan

PayoffLotteries = list[list[list[str]]]
"""For each outcome, each way in which it can end: the chance, and then each player's payoff. Jobs carry them."""


def payoff_lotteries(game: Game) -> PayoffLotteries | None:
    """None unless chance changes the payoffs of some outcome."""
    if game.tree is None or not any(isinstance(node, Chance) for node in game.tree.histories):
        return None
    lotteries = []
    for outcome in game.outcomes:
        chances: dict[tuple[Fraction, ...], Fraction] = defaultdict(Fraction)
        for chance, payoffs in _leaves(game, game.tree.root, game.tree.plan(outcome), Fraction(1)):
            chances[payoffs] += chance
        lotteries.append([list(map(str, (chance, *payoffs))) for payoffs, chance in chances.items() if chance])
    return lotteries if any(len(lottery) > 1 for lottery in lotteries) else None


def _leaves(game: Game, node: Node, plan: Plan, chance: Fraction) -> Iterator[tuple[Fraction, tuple[Fraction, ...]]]:
    while isinstance(node, Decision):
        node = node.children[plan[node.information]]
    if isinstance(node, Chance):
        for probability, child in zip(node.probabilities, node.children, strict=True):
            yield from _leaves(game, child, plan, chance * value_of(game.reduce(probability)))
    else:
        yield chance, tuple(value_of(game.reduce(payoff)) for payoff in node.payoffs)

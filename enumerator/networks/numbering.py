"""The numbers that Meylahn and Janssen's Table 7 gives to the twelve regions of the prisoner's dilemma.

The stag hunt, hawk-dove and concord have the same twelve, once payoffs are named by their rank. So a region keeps
its number in all four games and on every slice of them.
"""

from collections.abc import Mapping
from fractions import Fraction
from itertools import combinations

from enumerator.algebra.polynomials import evaluate
from enumerator.repeated.game import RepeatedGame
from enumerator.smt.space import Space


def has_paper_regions(repeated: RepeatedGame, space: Space) -> bool:
    """Whether payoffs are strictly ordered, with the two highest both earned against one action."""
    game = repeated.game
    if not (game.shape == (2, 2) and game.symmetric and repeated.memory == 1 and repeated.exploration.is_zero()):
        return False
    own = [row[0] for row in game.payoffs]
    if not all(space.sign(a - b) for a, b in combinations(own, 2)):
        return False
    return len({space.sign(a - b) for a in own[::2] for b in own[1::2]}) == 1


def paper_number(repeated: RepeatedGame, point: Mapping[str, Fraction]) -> int:
    """The number of the region whose interior holds the point."""
    lowest, low, high, highest = sorted(evaluate(row[0], point) for row in repeated.game.payoffs)
    p, r = ((payoff - lowest) / (highest - lowest) for payoff in (low, high))
    delta = evaluate(repeated.discount, point)
    grim, wsls = delta + r > 1 + delta * p, r * (1 + delta) > 1 + delta * p
    if delta < p:
        return 9 if wsls else 2 if grim else 1
    if delta > p * (1 + delta):
        return 12 if wsls else 5 if not grim else 8 if r * (1 + delta) > 1 else 6
    if delta * r > p and grim:
        return 11 if wsls else 7
    return 10 if wsls else 4 if grim else 3

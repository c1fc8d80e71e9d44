"""The numbers that Meylahn and Janssen give to their twelve regions. They are the same on every slice.

The prisoner's dilemma, stag hunt, hawk-dove and concord have the same regions once payoffs are named by rank.
"""

from collections.abc import Mapping
from fractions import Fraction
from itertools import combinations

from enumerator.algebra.polynomials import evaluate
from enumerator.repeated.game import RepeatedGame
from enumerator.smt.space import Space

# In the order of Table 7, by whether the highest and the lowest payoff come from equal actions.
_NUMBERS = {
    (True, False): (6, 5, 8, 7, 9, 12, 10, 11, 1, 2, 3, 4),  # the stag hunt: one of those that give Table 3
    (False, True): (7, 8, 3, 6, 1, 2, 5, 4, 12, 11, 10, 9),  # hawk-dove: the only one that gives Table 5
}


def in_paper_setting(repeated: RepeatedGame) -> bool:
    """Whether it is a symmetric 2×2 game at memory one, without exploration."""
    game = repeated.game
    plain = not repeated.extensions and not repeated.noisy
    return plain and game.shape == (2, 2) and game.symmetric and repeated.memory == 1


def has_paper_regions(repeated: RepeatedGame, space: Space) -> bool:
    """Whether payoffs are strictly ordered, with the two highest both earned against one action."""
    if not in_paper_setting(repeated):
        return False
    own = [row[0] for row in repeated.game.payoffs]
    if not all(space.sign(a - b) for a, b in combinations(own, 2)):
        return False
    return len({space.sign(a - b) for a in own[::2] for b in own[1::2]}) == 1


def paper_number(repeated: RepeatedGame, point: Mapping[str, Fraction]) -> int:
    """The number of the region whose interior holds the point."""
    own = [evaluate(row[0], point) for row in repeated.game.payoffs]
    lowest, low, high, highest = sorted(own)
    p, r = ((payoff - lowest) / (highest - lowest) for payoff in (low, high))
    numbers = _NUMBERS.get((highest in own[::3], lowest in own[::3]), range(1, 13))
    return numbers[_table_seven(p, r, evaluate(repeated.players[0].discount, point)) - 1]


def _table_seven(p: Fraction, r: Fraction, delta: Fraction) -> int:
    """In the prisoner's dilemma with T = 1 and S = 0."""
    grim, wsls = delta + r > 1 + delta * p, r * (1 + delta) > 1 + delta * p
    if delta < p:
        return 9 if wsls else 2 if grim else 1
    if delta > p * (1 + delta):
        return 12 if wsls else 5 if not grim else 8 if r * (1 + delta) > 1 else 6
    if delta * r > p and grim:
        return 11 if wsls else 7
    return 10 if wsls else 4 if grim else 3

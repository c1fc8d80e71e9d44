"""What an intended outcome brings one player, once exploration, errors and chance are counted."""

from collections import defaultdict
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from enumerator.certificates.checker.game import Game, Subgame
from enumerator.certificates.checker.polynomials import ONE, ZERO, Polynomial, constant, dot, minus, times


class Prospect(NamedTuple):
    reward: Polynomial
    weights: dict[int, Polynomial]
    """Of each next state's value: its chance, discounted if the step takes time."""


def prospect(game: Game, subgame: Subgame, intended: int, player: int, explores: bool) -> Prospect:
    """Everyone errs, and the others explore. The player does so only if it `explores`."""
    mixes = (
        _taken(action, subgame.shape[i], game.epsilons[i] if explores or i != player else ZERO, game.error)
        for i, action in enumerate(subgame.outcomes[intended])
    )
    rewards, weights = [], defaultdict(list)
    for draw in product(*mixes):
        likelihood = times(*(chance for _, chance in draw))
        for step in subgame.lotteries[subgame.numbers[tuple(action for action, _ in draw)]]:
            chance = times(likelihood, step.chance)
            rewards.append((chance, step.payoffs[player]))
            weights[step.successor].append((chance, game.deltas[player] if step.takes_time else ONE))
    return Prospect(dot(rewards), {state: dot(terms) for state, terms in weights.items()})


def _taken(intended: int, count: int, epsilon: Polynomial, error: Polynomial) -> list[tuple[int, Polynomial]]:
    """The actions that can be taken, with their chances.

    Exploration draws uniformly from all the actions, and an error leaves that draw uniform. Without exploration, an
    error draws uniformly from the others.
    """
    if count == 1:
        return [(intended, ONE)]
    mistake = times(error, constant(Fraction(1, count - 1)))
    other = dot([(epsilon, constant(Fraction(1, count))), (minus(ONE, epsilon), mistake)])
    same = minus(ONE, times(other, constant(count - 1)))
    return [(action, chance) for action in range(count) if (chance := same if action == intended else other)]

"""Play in which the players may draw their actions, each on its own.

A *choice* is what one player intends in one state: an action, or the chance of each. An *intention* is what all of
them intend there: an outcome, or a `Mixture` if some player draws.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod

from flint import fmpq

from enumerator.algebra.polynomials import rational
from enumerator.repeated.environments.environment import Lottery, Subgame

Choice = int | tuple[Fraction, ...]
MixedStrategy = tuple[Choice, ...]
"""A choice for each digit. A pure strategy is one too."""


@dataclass(frozen=True)
class Mixture:
    choices: tuple[Choice, ...]
    """One for each player."""


Intention = int | Mixture
MixedPlay = Sequence[Intention]
"""The intention in each state. A pure play is one too."""

_CERTAIN = fmpq(1)


def is_mixed(play: MixedPlay) -> bool:
    return Mixture in map(type, play)


def as_choice(chances: Sequence[Fraction]) -> Choice:
    """The action itself, if it is certain."""
    return chances.index(1) if 1 in chances else tuple(chances)


def actions_of(choice: Choice) -> dict[int, fmpq]:
    """The chance of each action that has any."""
    if isinstance(choice, tuple):
        return {action: rational(chance) for action, chance in enumerate(choice) if chance}
    return {choice: _CERTAIN}


def intend(subgame: Subgame, choices: Sequence[Choice]) -> Intention:
    actions = [choice for choice in choices if not isinstance(choice, tuple)]
    return _outcome(subgame, actions) if len(actions) == len(choices) else Mixture(tuple(choices))


def choice_of(subgame: Subgame, intention: Intention, player: int) -> Choice:
    return intention.choices[player] if isinstance(intention, Mixture) else subgame.outcomes[intention][player]


def alternatives(subgame: Subgame, intention: Intention, player: int) -> Sequence[Intention]:
    """The intention for each of the player's actions, while the others keep to their choices."""
    if not isinstance(intention, Mixture):
        return subgame.deviations[intention][player]
    before, after = intention.choices[:player], intention.choices[player + 1 :]
    return [intend(subgame, (*before, action, *after)) for action in range(subgame.shape[player])]


def outcomes_of(subgame: Subgame, intention: Intention) -> dict[int, fmpq]:
    """The chance of each outcome that has any."""
    if not isinstance(intention, Mixture):
        return {intention: _CERTAIN}
    draws = product(*(actions_of(choice).items() for choice in intention.choices))
    return {
        _outcome(subgame, [action for action, _ in draw]): prod((chance for _, chance in draw), start=_CERTAIN)
        for draw in draws
    }


def lottery_of(subgame: Subgame, intention: Intention) -> Lottery:
    """The players' draws and then the game's, as one lottery."""
    if not isinstance(intention, Mixture):
        return subgame.lotteries[intention]
    return tuple(
        branch._replace(chance=branch.chance * chance)
        for outcome, chance in outcomes_of(subgame, intention).items()
        for branch in subgame.lotteries[outcome]
    )


def _outcome(subgame: Subgame, actions: Sequence[int]) -> int:
    outcome = 0
    for action, count in zip(actions, subgame.shape, strict=True):
        outcome = outcome * count + action
    return outcome

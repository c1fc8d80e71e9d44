"""What each intended outcome brings one player on average, once everyone's trembles are counted."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from enumerator.algebra.polynomials import Polynomial
from enumerator.repeated.environments.environment import Environment, Lottery, Subgame
from enumerator.repeated.environments.mixtures import Intention, Mixture, outcomes_of
from enumerator.repeated.environments.player import tremble


class Prospect(NamedTuple):
    reward: Polynomial
    chances: dict[int, Polynomial]
    """Of each next state that has any."""


def expected(lottery: Lottery, player: int) -> Prospect:
    if len(lottery) == 1:
        return Prospect(lottery[0].payoffs[player], {lottery[0].successor: lottery[0].chance})
    reward, chances = lottery[0].chance * 0, dict[int, Polynomial]()
    for chance, payoffs, successor in lottery:
        reward += chance * payoffs[player]
        chances[successor] = chances.get(successor, 0) + chance
    return Prospect(reward, chances)


class Noise(NamedTuple):
    """What stands between the action that one player intends and the one that it takes."""

    exploration: Polynomial
    error: Polynomial

    def rate(self, actions: int) -> Polynomial:
        """The chance of a uniformly drawn action in place of the intended one, that has the effect of both."""
        if actions == 1:
            return self.error * 0
        return 1 - (1 - self.exploration) * (1 - self.error * actions / (actions - 1))


class Process:
    def __init__(self, environment: Environment, player: int, noises: Sequence[Noise]) -> None:
        self.environment, self._player = environment, player
        self._noises = {other: noise for other, noise in enumerate(noises) if any(noise)}
        self._zero = noises[player].error * 0

    @cached_property
    def deterministic(self) -> bool:
        """Whether every intended outcome decides the next state, one round later."""
        if self.environment.within_round:
            return False
        return self.environment.states == 1 or (self.environment.deterministic and not self._noises)

    @cached_property
    def prospects(self) -> list[list[Prospect]]:
        """By subgame and intended outcome."""
        return list(map(self._with_trembles, self.environment.subgames))

    @cached_property
    def rewards(self) -> tuple[list[Polynomial], list[list[int]]]:
        """The different rewards, and the place of each subgame's and outcome's among them."""
        distinct = {str(reward): reward for row in self.prospects for reward, _ in row}
        places = {text: place for place, text in enumerate(distinct)}
        return list(distinct.values()), [[places[str(reward)] for reward, _ in row] for row in self.prospects]

    def prospect(self, state: int, intention: Intention) -> Prospect:
        by_outcome = self.prospects[self.environment.faced[state]]
        if not isinstance(intention, Mixture):
            return by_outcome[intention]
        reward, chances = self._zero, dict[int, Polynomial]()
        for outcome, weight in outcomes_of(self.environment.subgame(state), intention).items():
            reward += weight * by_outcome[outcome].reward
            for successor, chance in by_outcome[outcome].chances.items():
                chances[successor] = chances.get(successor, 0) + weight * chance
        return Prospect(reward, chances)

    def discounted(self, chances: dict[int, Polynomial], discount: Polynomial) -> dict[int, Polynomial]:
        """The weight of each next state's value."""
        at_once = self.environment.within_round
        return {state: chance if state in at_once else discount * chance for state, chance in chances.items()}

    def by_intention(self, subgame: Subgame, table: NDArray[Any]) -> NDArray[Any]:
        """From rows of polynomials, one for each outcome that happens, to their means by the outcome intended."""
        by_action = table.reshape(*subgame.shape, -1)
        for player, noise in self._noises.items():
            by_action = tremble(by_action, player, noise.rate(subgame.shape[player]))
        return by_action.reshape(table.shape)

    def _with_trembles(self, subgame: Subgame) -> list[Prospect]:
        taken = [expected(lottery, self._player) for lottery in subgame.lotteries]
        if not self._noises:
            return taken
        states = subgame.successors
        rows = [[reward, *(chances.get(state, self._zero) for state in states)] for reward, chances in taken]
        table = np.fromiter(chain.from_iterable(rows), object).reshape(len(rows), -1)
        return [
            Prospect(reward, {state: chance for state, chance in zip(states, chances, strict=True) if chance})
            for reward, *chances in self.by_intention(subgame, table).tolist()
        ]

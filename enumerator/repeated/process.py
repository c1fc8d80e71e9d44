"""What each intended outcome brings one player on average, once everyone's trembles are counted."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from enumerator.algebra.polynomials import Polynomial
from enumerator.repeated.environment import Environment, Lottery, Subgame
from enumerator.repeated.player import tremble


class Prospect(NamedTuple):
    reward: Polynomial
    chances: dict[int, Polynomial]
    """Of each next state that has any."""


class Process:
    """`rates` gives each player's chance of a uniformly drawn action in place of the intended one."""

    def __init__(self, environment: Environment, player: int, rates: Sequence[Polynomial]) -> None:
        self.environment, self._player = environment, player
        self._rates = {other: rate for other, rate in enumerate(rates) if not rate.is_zero()}
        self._zero = rates[player] * 0

    @cached_property
    def deterministic(self) -> bool:
        """Whether every intended outcome decides the next state."""
        return self.environment.states == 1 or (self.environment.deterministic and not self._rates)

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

    def prospect(self, state: int, outcome: int) -> Prospect:
        return self.prospects[self.environment.faced[state]][outcome]

    def _expected(self, lottery: Lottery) -> Prospect:
        reward, chances = self._zero, dict[int, Polynomial]()
        for chance, payoffs, successor in lottery:
            reward += chance * payoffs[self._player]
            chances[successor] = chances.get(successor, self._zero) + chance
        return Prospect(reward, chances)

    def _with_trembles(self, subgame: Subgame) -> list[Prospect]:
        taken = list(map(self._expected, subgame.lotteries))
        if not self._rates:
            return taken
        states = subgame.successors
        rows = [[reward, *(chances.get(state, self._zero) for state in states)] for reward, chances in taken]
        table = np.fromiter(chain.from_iterable(rows), object).reshape(*subgame.shape, -1)
        for player, rate in self._rates.items():
            table = tremble(table, player, rate)
        return [
            Prospect(reward, {state: chance for state, chance in zip(states, chances, strict=True) if chance})
            for reward, *chances in table.reshape(len(rows), -1).tolist()
        ]

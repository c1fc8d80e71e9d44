"""The repeated game that a certificate states.

Outcomes are numbered in lexicographic order of the players' actions. A state is the last `memory` outcomes,
numbered as digits with the oldest first. A *play* maps some or all states to the outcome intended there.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from enumerator import limits
from enumerator.certificates.checker.polynomials import (
    NAME,
    NUMBER,
    ONE,
    Inequality,
    Polynomial,
    constant,
    minus,
    parse,
    parse_inequality,
    plus,
    positive,
    times,
)

Play = Mapping[int, int]


class Rejected(Exception):
    """The certificate does not prove its claim."""


def require(fact: object, otherwise: str) -> None:
    if not fact:
        raise Rejected(otherwise)


class Game:
    def __init__(self, stated: Mapping[str, Any]) -> None:
        self.parameters: list[str] = stated["parameters"]
        require(all(re.fullmatch(NAME, name) for name in self.parameters), "a parameter has an invalid name")
        require(len({*self.parameters}) == len(self.parameters), "a parameter is listed twice")
        self.assumptions = [parse_inequality(text) for text in stated["assumptions"]]
        self.delta, self.epsilon = parse(stated["delta"]), parse(stated["epsilon"])
        self.ranges = [positive(self.delta), positive(minus(ONE, self.delta))]
        self.ranges += [positive(self.epsilon, strict=False), positive(minus(ONE, self.epsilon), strict=False)]
        self.sarsa = {"q": False, "sarsa": True}[stated["learner"]]

        self.shape = [len(labels) for labels in stated["actions"]]
        self.players = range(len(self.shape))
        require(0 < prod(self.shape) == len(stated["payoffs"]), "the payoffs do not match the actions")
        require(
            prod(self.shape) <= limits.CERTIFIED_OUTCOMES,
            f"the game has more than {limits.CERTIFIED_OUTCOMES:,} outcomes",
        )
        self.outcomes = list(product(*map(range, self.shape)))
        self._numbers = {outcome: number for number, outcome in enumerate(self.outcomes)}
        self.payoffs = [[parse(text) for text in row] for row in stated["payoffs"]]
        require(all(len(row) == len(self.shape) for row in self.payoffs), "the payoffs do not match the players")

        memory = stated["memory"]
        small = memory in range(limits.STATES.bit_length()) and len(self.outcomes) ** memory <= limits.STATES
        require(small, f"the memory is not a whole number that gives at most {limits.STATES:,} states")
        histories = list(product(self.outcomes, repeat=memory))
        self.states = range(len(histories))
        self._views = [
            sorted(self.states, key=lambda s: [(o[i], *o[:i], *o[i + 1 :]) for o in histories[s]]) for i in self.players
        ]
        self.lines = [[self._line(outcome, player) for player in self.players] for outcome in self.outcomes]
        """`lines[outcome][player][action]` is the outcome if that player alone takes that action."""

    def successor(self, state: int, outcome: int) -> int:
        return (state * len(self.outcomes) + outcome) % len(self.states)

    def choices(self, play: Play, state: int) -> list[int]:
        """The outcomes that the matching lemma leaves open at a state, given those chosen in `play`."""
        alike = {outcome for other, outcome in play.items() if self.successor(other, 0) == self.successor(state, 0)}
        barred = {rival for outcome in alike for line in self.lines[outcome] for rival in line if rival != outcome}
        return [outcome for outcome in range(len(self.outcomes)) if outcome not in barred]

    def chances(self, intended: int, explorers: Collection[int]) -> dict[int, Polynomial]:
        """The outcomes that can occur when `explorers` are ε-greedy, with their probabilities."""
        mixes = (self._mixed(i, a) if i in explorers else [(a, ONE)] for i, a in enumerate(self.outcomes[intended]))
        return {self._numbers[tuple(a for a, _ in draw)]: times(*(p for _, p in draw)) for draw in product(*mixes)}

    def strategies(self, play: Play) -> tuple[str, ...]:
        """Each player's actions, over the states in the order of that player's own view."""
        return tuple(
            ("," if self.shape[i] > 10 else "").join(str(self.outcomes[play[state]][i]) for state in view)
            for i, view in enumerate(self._views)
        )

    def play(self, strategies: tuple[str, ...]) -> Play:
        actions = [
            dict(zip(view, map(int, text.split(",") if count > 10 else text), strict=True))
            for text, view, count in zip(strategies, self._views, self.shape, strict=True)
        ]
        play = {state: self._numbers[tuple(own[state] for own in actions)] for state in self.states}
        require(self.strategies(play) == strategies, "a strategy is not written in the standard way")
        return play

    def admits(self, witness: Mapping[str, str], conditions: Collection[Inequality]) -> bool:
        """Whether the assumptions and the conditions hold at a point."""
        require(all(re.fullmatch(f"-?{NUMBER}", x) for x in witness.values()), "a witness is not rational")
        require(witness.keys() == {*self.parameters}, "a witness does not give exactly the parameters")
        point = {name: Fraction(x) for name, x in witness.items()}
        return all(inequality.holds(point) for inequality in (*self.assumptions, *conditions))

    def _line(self, outcome: Sequence[int], player: int) -> list[int]:
        before, after = outcome[:player], outcome[player + 1 :]
        return [self._numbers[(*before, action, *after)] for action in range(self.shape[player])]

    def _mixed(self, player: int, greedy: int) -> list[tuple[int, Polynomial]]:
        slip = times(self.epsilon, constant(Fraction(1, self.shape[player])))
        stay = plus(minus(ONE, self.epsilon), slip)
        return [(a, stay if a == greedy else slip) for a in range(self.shape[player]) if a == greedy or slip]

"""The repeated game that a certificate states.

Outcomes are numbered in lexicographic order of the actions that are open in a state. A *play* maps some or all
states to the outcome intended there.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from typing import Any, NamedTuple

from enumerator import limits
from enumerator.certificates.checker.polynomials import (
    NAME,
    NUMBER,
    ONE,
    Inequality,
    Polynomial,
    minus,
    parse,
    parse_inequality,
    positive,
)
from enumerator.certificates.checker.rejection import require
from enumerator.certificates.checker.stages import read_stages
from enumerator.certificates.checker.timings import timing_of

Play = Mapping[int, int]

DELTA = "delta"


class Transition(NamedTuple):
    chance: Polynomial
    payoffs: tuple[Polynomial, ...]
    successor: int
    takes_time: bool


class Subgame:
    """All that a state holds for the future. States share one only if their whole rows of transitions are equal."""

    def __init__(self, shape: tuple[int, ...], lotteries: tuple[tuple[Transition, ...], ...]) -> None:
        self.shape, self.lotteries = shape, lotteries
        self.outcomes = list(product(*map(range, shape)))
        self.numbers = {outcome: number for number, outcome in enumerate(self.outcomes)}
        self.states: list[int] = []
        self.rivals = cache(self._rivals)

    def line(self, outcome: int, player: int) -> list[int]:
        """The outcome for each of the player's actions, while the others keep to theirs."""
        before, after = self.outcomes[outcome][:player], self.outcomes[outcome][player + 1 :]
        return [self.numbers[(*before, action, *after)] for action in range(self.shape[player])]

    def _rivals(self, outcome: int) -> set[int]:
        """The outcomes that differ from this in exactly one player's action."""
        return {other for player in range(len(self.shape)) for other in self.line(outcome, player)} - {outcome}


class Game:
    def __init__(self, stated: Mapping[str, Any]) -> None:
        self.parameters: list[str] = stated["parameters"]
        require(all(re.fullmatch(NAME, name) for name in self.parameters), "a parameter has an invalid name")
        require(len({*self.parameters}) == len(self.parameters), "a parameter is listed twice")
        self.assumptions = [parse_inequality(text) for text in stated["assumptions"]]

        self.players = range(len(stated["actions"]))
        self.deltas = list(map(parse, self._for_each(stated["delta"])))
        self.epsilons = list(map(parse, self._for_each(stated["epsilon"])))
        self.error = parse(stated.get("error", "0"))
        self.sarsa = {"q": False, "sarsa": True}[stated["learner"]]
        self.weak, self.patient, self.symmetric = (stated.get(key, False) for key in ("weak", "patient", "symmetric"))
        if self.patient:
            require(stated["delta"] == DELTA and DELTA not in self.parameters, "in the limit, delta is no parameter")

        self.timing = timing_of(stated, read_stages(stated), self._for_each(stated["memory"]))
        self.positions = sorted(self.timing.positions())
        self.states = range(len(self.positions))
        self.subgames = self._subgames()
        """By state."""
        self.digits = list(map(self._digits, self.players))
        """For each player and each digit of its strategies, the states in which that digit acts."""
        self._separators = ["," if max(s.shape[i] for s in self.subgames) > 10 else "" for i in self.players]
        self._ties = self._tied_choices()

    def ranges(self) -> set[Inequality]:
        """What makes the transitions a Markov chain with one set of values, apart from what plainly holds."""
        rates = {*self.epsilons, self.error}
        chances = {b.chance for stage in self.timing.stages for lottery in stage.lotteries.values() for b in lottery}
        bounds = {positive(side) for delta in self.deltas for side in (delta, minus(ONE, delta))}
        bounds |= {positive(p, strict=False) for p in (*chances, *rates, *(minus(ONE, rate) for rate in rates))}
        return {bound for bound in bounds if any(names for names, _ in bound.polynomial) or not bound.holds({})}

    def choices(self, play: Play, state: int) -> list[int]:
        """The outcomes at a state that agree with the digits which `play` has fixed, and with the matching lemma."""
        subgame = self.subgames[state]
        open_: Sequence[int] = self._agreeing(play, state) if self._ties[state] else range(len(subgame.outcomes))
        if self.weak:
            return list(open_)
        played = {play[other] for other in subgame.states if other in play}
        return [outcome for outcome in open_ if played.isdisjoint(subgame.rivals(outcome))]

    def action(self, play: Play, state: int, player: int) -> int:
        return self.subgames[state].outcomes[play[state]][player]

    def strategies(self, play: Play) -> tuple[str, ...]:
        return tuple(
            separator.join([str(self.action(play, states[0], player)) for states in digits])
            for player, (digits, separator) in enumerate(zip(self.digits, self._separators, strict=True))
        )

    def play(self, strategies: tuple[str, ...]) -> Play:
        actions = [[0] * len(self.players) for _ in self.states]
        for player, text, separator in zip(self.players, strategies, self._separators, strict=True):
            for states, digit in zip(self.digits[player], text.split(separator) if separator else text, strict=True):
                for state in states:
                    actions[state][player] = int(digit)
        play = {state: self.subgames[state].numbers[tuple(actions[state])] for state in self.states}
        require(self.strategies(play) == strategies, "a strategy is not written in the standard way")
        return play

    def strategy_count(self, player: int) -> int:
        return prod(self.subgames[states[0]].shape[player] for states in self.digits[player])

    def admits(self, witness: Mapping[str, str], conditions: Collection[Inequality]) -> bool:
        """Whether the assumptions and the conditions hold at a point."""
        require(all(re.fullmatch(f"-?{NUMBER}", x) for x in witness.values()), "a witness is not rational")
        require(witness.keys() == {*self.parameters}, "a witness does not give exactly the parameters")
        point = {name: Fraction(x) for name, x in witness.items()}
        return all(inequality.holds(point) for inequality in (*self.assumptions, *conditions))

    def _for_each(self, value: Any) -> list[Any]:
        """One value serves every player."""
        values = value if isinstance(value, list) else [value] * len(self.players)
        require(len(values) == len(self.players), "a list of rates or memories does not match the players")
        return values

    def _subgames(self) -> list[Subgame]:
        numbers = {position: state for state, position in enumerate(self.positions)}
        shared, subgames, size = cache(Subgame), [], 0
        for state, position in enumerate(self.positions):
            lotteries = tuple(
                tuple(Transition(chance, paid, numbers[to], timed) for chance, paid, to, timed in lottery if chance)
                for lottery in self.timing.lotteries(position)
            )
            size += sum(map(len, lotteries))
            require(size <= limits.BRANCHES, f"the states have more than {limits.BRANCHES:,} transitions")
            subgames.append(shared(self.timing.shape(position), lotteries))
            subgames[state].states.append(state)
        return subgames

    def _digits(self, player: int) -> list[list[int]]:
        alike = defaultdict(list)
        for state, position in enumerate(self.positions):
            if (sight := self.timing.sight(position, player)) is not None:
                alike[sight].append(state)
        return [alike[sight] for sight in sorted(alike)]

    def _tied_choices(self) -> list[dict[int, list[tuple[int, int]]]]:
        """By state and player: all the pairs of a state and a player that this digit decides, if there are several."""
        digits = [[[(state, player) for state in states] for states in self.digits[player]] for player in self.players]
        if self.symmetric:
            forms = {tuple(self.subgames[states[0]].shape[i] for states in self.digits[i]) for i in self.players}
            require(len(forms) == 1 == len({*self._separators}), "the players cannot use one strategy")
            digits = [[[pair for own in digit for pair in own] for digit in zip(*digits, strict=True)]]
        ties: list[dict[int, list[tuple[int, int]]]] = [{} for _ in self.states]
        for pairs in (digit for own in digits for digit in own if len(digit) > 1):
            for state, player in pairs:
                ties[state][player] = pairs
        return ties

    def _agreeing(self, play: Play, state: int) -> list[int]:
        subgame = self.subgames[state]
        options: list[Sequence[int]] = list(map(range, subgame.shape))
        leaders = list(self.players)  # for each player, the first who uses the same digit in this state
        for player, pairs in self._ties[state].items():
            if fixed := next((pair for pair in pairs if pair[0] in play), None):
                options[player] = [self.action(play, *fixed)]
            else:
                leaders[player] = min(other for place, other in pairs if place == state)
        agreeing = (actions for actions in product(*options) if actions == tuple(actions[i] for i in leaders))
        return [subgame.numbers[actions] for actions in agreeing]

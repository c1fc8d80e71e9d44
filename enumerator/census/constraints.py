"""Absorbing profiles at a point, as Boolean choices and linear inequalities.

A player's *situation* is a suffix with the others' actions: the line of states that the player's own action
chooses among. An absorbing profile plays to at most one state of each line, so one real number for each situation
holds all the values. Each state then ties the situation that it lies in to the one that the player faces there:

    value(lies in) − δ·value(faces)  =  the payoff of the state's latest round,  if some state plays to it,
                                     >  that payoff,                             if only deviations reach it.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle

from enumerator.repeated.game import RepeatedGame
from enumerator.smt.linear import (
    Formula,
    Problem,
    all_of,
    any_of,
    at_most,
    compared,
    implies,
    less,
    same,
)


@dataclass(frozen=True)
class Goal:
    """What a profile must do besides being absorbing."""

    cycle: tuple[int, ...] = ()
    """Outcomes to repeat for ever. Empty if any play will do."""
    symmetric: bool = False
    recovers: bool = False
    """Whether play must reach the cycle from every state."""

    def moves(self, repeated: RepeatedGame) -> list[tuple[int, int]]:
        """Each state on the cycle with the outcome to play there. One state may be asked for two."""
        state, moves = 0, []
        for outcome in self.cycle * (repeated.memory + 1):
            moves.append((state, outcome))
            state = repeated.successor(state, outcome)
        return moves[-len(self.cycle) :]


class Encoding:
    """The profiles that meet the goal and, in every state, play an outcome of the `menu`. For ε = 0."""

    def __init__(self, repeated: RepeatedGame, goal: Goal, menu: Collection[int]) -> None:
        self.problem = Problem()
        self.strategies = [
            [
                [self.problem.boolean("acts", 0 if goal.symmetric else player, seen, a) for a in range(actions)]
                for seen in range(repeated.states)
            ]
            for player, actions in enumerate(repeated.game.shape)
        ]
        """By player, by state in the player's own order, and by action."""
        # A strategy without memory is one of memory one that does the same everywhere.
        self._repeated = replace(repeated, memory=max(1, repeated.memory))
        self._acts = [
            dict(zip(view, cycle(strategy)))
            for view, strategy in zip(self._repeated.views.tolist(), self.strategies, strict=True)
        ]
        self._menu, self._moves = sorted(menu), goal.moves(self._repeated)
        self._discount, self._payoffs = repeated.game.fixed["delta"], repeated.game.numeric_payoffs("find")
        self._choose()
        # Two players with one strategy face the same problem.
        for player in [0] if goal.symmetric and len(self.strategies) == 2 else repeated.game.players:
            self._bound_values(player)
            self._link_values(player)
        if goal.recovers:
            self._require_recovery()

    def _choose(self) -> None:
        width, states, require = self._repeated.width, self._repeated.states, self.problem.require
        for state in range(states):
            require(*(at_most(1, acts[state]) for acts in self._acts))
            require(*(any_of(*acts[state]) for acts in self._acts))
            if len(self._menu) < width:
                require(any_of(*(self._plays(state, outcome) for outcome in self._menu)))
            sources = range(state // width, states, states // width) if state % width in self._menu else ()
            require(same(self._in_core(state), any_of(*(self._plays(source, state % width) for source in sources))))
        require(*(self._plays(state, outcome) for state, outcome in self._moves))

    def _bound_values(self, player: int) -> None:
        """Whatever follows a round is worth between the minmax payoff and the menu's largest, for ever.

        That is implied by the rest, but z3 would have to prove it afresh for every cycle.
        """
        width, horizon = self._repeated.width, self._discount / (1 - self._discount)
        payoffs = [row[player] for row in self._payoffs]
        best = [max(payoffs[other] for other in self._line(player, outcome)) for outcome in range(width)]
        least, most = horizon * min(best[o] for o in self._menu), horizon * max(payoffs[o] for o in self._menu)
        for state in self._reachable(player):
            value, line = self._value(player, state), self._line(player, state)
            self.problem.require(implies(self._in_core(state), compared(value, "<=", payoffs[state % width] + most)))
            if state == line[0]:
                self.problem.require(compared(value, ">=", best[state % width] + least))
                self.problem.require(at_most(1, map(self._in_core, line)))

    def _link_values(self, player: int) -> None:
        for state in self._reachable(player):
            payoff = self._payoffs[state % self._repeated.width][player]
            value, played = self._value(player, state), self._in_core(state)
            rivals = any_of(*(self._in_core(other) for other in self._line(player, state) if other != state))
            for faces, onward in self._faced(player, state):
                margin = less(value, self._discount, self._value(player, onward))
                balanced = all_of(compared(margin, "<=", payoff), compared(margin, ">=", payoff))
                self.problem.require(implies(all_of(faces, played), balanced))
                self.problem.require(implies(all_of(faces, rivals), compared(margin, ">", payoff)))

    def _require_recovery(self) -> None:
        """Off the cycle, every step in the core lowers a height, so there is no other cycle."""
        for state in sorted(set(self._reachable(0)) - dict(self._moves).keys()):
            for faces, onward in self._faced(0, state):
                before, after = (self.problem.real("height", self._line(0, s)[0]) for s in (state, onward))
                falls = compared(less(before, 1, after), ">", 0)
                self.problem.require(implies(all_of(faces, self._in_core(state)), falls))

    def _plays(self, state: int, outcome: int, but: int | None = None) -> Formula:
        """That every player, except `but`, takes its action of the outcome."""
        actions = enumerate(self._repeated.game.outcomes[outcome])
        return all_of(*(self._acts[player][state][action] for player, action in actions if player != but))

    def _in_core(self, state: int) -> Formula:
        """That some state plays to this one."""
        return self.problem.boolean("core", state)

    def _value(self, player: int, state: int) -> str:
        """Of the situation that the state lies in."""
        return self.problem.real("value", player, self._line(player, state)[0])

    def _line(self, player: int, state: int) -> list[int]:
        outcome = state % self._repeated.width
        return [state - outcome + other for other in self._repeated.deviations[outcome][player]]

    def _faced(self, player: int, state: int) -> list[tuple[Formula, int]]:
        """The situations that the player may face in a state: when it does, and a state that lies in it."""
        return [(self._plays(state, o, but=player), self._repeated.successor(state, o)) for o in self._heads[player]]

    def _reachable(self, player: int) -> list[int]:
        """The states that the player can bring about while the others keep to the menu."""
        firsts = range(0, self._repeated.states, self._repeated.width)
        return [state for first in firsts for head in self._heads[player] for state in self._line(player, first + head)]

    @cached_property
    def _heads(self) -> list[list[int]]:
        """For each player, the first outcome of each line that meets the menu."""
        return [sorted({self._line(p, outcome)[0] for outcome in self._menu}) for p in self._repeated.game.players]

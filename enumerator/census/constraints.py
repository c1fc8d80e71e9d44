"""Absorbing profiles at a point, as Boolean choices and linear inequalities for z3.

z3 learns from its conflicts, and so often proves in a second that no profile recovers, where the tree takes hours.
This is for a game without `extensions` or noise, and with memory.

A player's *situation* is a subgame with the others' actions: the line of states that the player's own action
chooses among. An absorbing profile plays to at most one state of each line, so one real number for each situation
holds all the values. Each state then ties the situation that it lies in to the one that the player faces there:

    value(lies in) − δ·value(faces)  =  the payoff of the state's latest round,  if some state plays to it,
                                     >  that payoff,                             if only deviations reach it.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from enumerator.budget import Budget
from enumerator.census.goal import Goal
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.smt.linear import Formula, Models, Problem, all_of, any_of, at_most, compared, implies, less, same

_CONFLICTS_A_STEP = 100


def solver_steps(repeated: RepeatedGame, goal: Goal, budget: Budget) -> Iterator[Iterator[Play]]:
    """For each short spell of z3, the play that it found, if any. It ends once there is proved to be no other."""
    constraints, states = _Constraints(repeated, goal), repeated.states
    models = Models(constraints.problem, chain.from_iterable(constraints.strategies))
    while not models.exhausted:
        actions = models.next(_CONFLICTS_A_STEP, budget) or []
        profile = [tuple(actions[first : first + states]) for first in range(0, len(actions), states)]
        yield iter([repeated.play(profile)] if profile else [])


class _Constraints:
    def __init__(self, repeated: RepeatedGame, goal: Goal) -> None:
        self.problem, self._repeated = Problem(), repeated
        self.strategies = [
            [
                [self.problem.boolean("acts", 0 if goal.symmetric else player, seen, a) for a in range(actions)]
                for seen in range(repeated.states)
            ]
            for player, actions in enumerate(repeated.game.shape)
        ]
        """By player, by digit of its strategy, and by action."""
        self._views = [player.view.tolist() for player in repeated.players]
        self._discount, self._payoffs = repeated.game.fixed["delta"], repeated.game.numeric_payoffs("find")
        self._entries: dict[int, list[tuple[int, int]]] = defaultdict(list)
        """The states and outcomes that lead to each state. All have the same outcome, which is its latest round."""
        for state in range(repeated.states):
            for outcome in range(len(self._payoffs)):
                self._entries[repeated.successor(state, outcome)].append((state, outcome))
        moves = goal.moves(repeated)
        self._choose(moves)
        # Two players with one strategy face the same problem.
        for player in [0] if goal.symmetric and len(self.strategies) == 2 else repeated.game.players:
            self._bound_values(player)
            self._link_values(player)
        if goal.recovers:
            self._require_recovery(set(dict(moves)))

    def _choose(self, moves: list[tuple[int, int]]) -> None:
        require = self.problem.require
        for actions in chain.from_iterable(self.strategies):
            require(at_most(1, actions), any_of(*actions))
        for state, entries in self._entries.items():
            require(same(self._in_core(state), any_of(*(self._plays(*entry) for entry in entries))))
        require(*(self._plays(state, outcome) for state, outcome in moves))

    def _bound_values(self, player: int) -> None:
        """Whatever follows a round is worth between the minmax payoff and the largest, for ever.

        That is implied by the rest, but z3 would have to prove it afresh for every cycle.
        """
        payoffs, horizon = [row[player] for row in self._payoffs], self._discount / (1 - self._discount)
        best = [max(payoffs[o] for o in self._repeated.choices(0, outcome, player)) for outcome in range(len(payoffs))]
        least, most = horizon * min(best), horizon * max(payoffs)
        for state, ((_, latest), *_) in self._entries.items():
            value, line = self._value(player, state), self._line(player, state)
            self.problem.require(implies(self._in_core(state), compared(value, "<=", payoffs[latest] + most)))
            if state == line[0]:
                self.problem.require(compared(value, ">=", best[latest] + least), at_most(1, map(self._in_core, line)))

    def _link_values(self, player: int) -> None:
        for state, ((_, latest), *_) in self._entries.items():
            payoff, value, played = self._payoffs[latest][player], self._value(player, state), self._in_core(state)
            rivals = any_of(*(self._in_core(other) for other in self._line(player, state) if other != state))
            for faces, onward in self._faced(player, state):
                margin = less(value, self._discount, self._value(player, onward))
                balanced = all_of(compared(margin, "<=", payoff), compared(margin, ">=", payoff))
                self.problem.require(implies(all_of(faces, played), balanced))
                self.problem.require(implies(all_of(faces, rivals), compared(margin, ">", payoff)))

    def _require_recovery(self, cycle: set[int]) -> None:
        """Off the cycle, every step in the core lowers a height, so there is no other cycle."""
        for state in sorted(self._entries.keys() - cycle):
            for faces, onward in self._faced(0, state):
                before, after = (self.problem.real("height", self._line(0, s)[0]) for s in (state, onward))
                falls = compared(less(before, 1, after), ">", 0)
                self.problem.require(implies(all_of(faces, self._in_core(state)), falls))

    def _plays(self, state: int, outcome: int, but: int | None = None) -> Formula:
        """That every player, except `but`, takes its action of the outcome."""
        actions = enumerate(self._repeated.game.outcomes[outcome])
        return all_of(*(self.strategies[p][self._views[p][state]][action] for p, action in actions if p != but))

    def _in_core(self, state: int) -> Formula:
        """That some state plays to this one."""
        return self.problem.boolean("core", state)

    def _value(self, player: int, state: int) -> str:
        """Of the situation that the state lies in."""
        return self.problem.real("value", player, self._line(player, state)[0])

    def _line(self, player: int, state: int) -> list[int]:
        source, latest = self._entries[state][0]
        return [self._repeated.successor(source, other) for other in self._repeated.choices(source, latest, player)]

    def _faced(self, player: int, state: int) -> list[tuple[Formula, int]]:
        """The situations that the player may face in a state: when it does, and a state that lies in it."""
        firsts = (o for o, actions in enumerate(self._repeated.game.outcomes) if not actions[player])
        return [(self._plays(state, o, but=player), self._repeated.successor(state, o)) for o in firsts]

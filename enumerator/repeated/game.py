"""A game played for ever: an environment and its players.

A *strategy* lists one action for each place in its owner's view. A *play* lists, for each state, the outcome that
a profile of strategies intends there.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import prod

import numpy as np

from enumerator.algebra.polynomials import DELTA, EPSILON
from enumerator.budget import Budget
from enumerator.game.assumptions import fix
from enumerator.game.game import RATES, Game, Outcome
from enumerator.game.sequential import SequentialGame
from enumerator.game.states import StochasticGame
from enumerator.repeated.environments.environment import Environment, Flags, Integers, Play
from enumerator.repeated.environments.layout import Layout, Sight, View
from enumerator.repeated.environments.memory import remembering
from enumerator.repeated.environments.mixtures import MixedPlay, MixedStrategy, intend
from enumerator.repeated.environments.player import WAITS, Learner, Player
from enumerator.repeated.environments.trees import remembering_leaves
from enumerator.repeated.environments.turns import taking_turns
from enumerator.repeated.patience import PatientSpace
from enumerator.repeated.process import Noise, Process
from enumerator.smt.space import Space

__all__ = ["Integers", "Learner", "Play", "RepeatedGame", "Strategy", "View"]

Strategy = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class RepeatedGame:
    game: Game
    memory: int
    """The longest of any player."""
    learner: Learner
    cooperate: Outcome | None
    weak: bool = False
    """Whether ties count as best responses, which gives the subgame-perfect profiles."""
    turns: bool = False
    view: View = "joint"
    unequal_memories: tuple[int, ...] = ()
    """Each player's, if they differ."""

    @cached_property
    def layout(self) -> Layout:
        if isinstance(self.game, SequentialGame):
            return remembering_leaves(self.game, self.memory)
        return (taking_turns if self.turns else remembering)(self.game, self.memory)

    @cached_property
    def environment(self) -> Environment:
        return self.layout.environment

    @cached_property
    def players(self) -> tuple[Player, ...]:
        game = self.game
        return tuple(
            Player(game.rate(DELTA, player), game.rate(EPSILON, player), self.learner, sight.view, game.error_rate)
            for player, sight in enumerate(self._sights)
        )

    @cached_property
    def acting(self) -> tuple[Process, ...]:
        """For each player, what an action brings now: the others explore, and the player does not."""
        return tuple(self._process(player, explores=False) for player in range(len(self.players)))

    @cached_property
    def realised(self) -> tuple[Process, ...]:
        """For each player, what happens when everyone explores."""
        return tuple(self._process(player, explores=True) for player in range(len(self.players)))

    @cached_property
    def valued(self) -> tuple[Process, ...]:
        """For each player, later rounds as its learner values them. Expected SARSA counts its own exploration."""
        return tuple(
            (self.realised if player.learner == "sarsa" else self.acting)[index]
            for index, player in enumerate(self.players)
        )

    @cached_property
    def noises(self) -> list[Noise]:
        return [Noise(player.exploration, player.error) for player in self.players]

    def _process(self, player: int, explores: bool) -> Process:
        noises = list(self.noises)
        noises[player] = noises[player]._replace(exploration=noises[player].exploration * int(explores))
        return Process(self.environment, player, noises)

    @cached_property
    def symmetric(self) -> bool:
        """Whether the players can change places."""
        first, *rest = ((player.discount, player.exploration) for player in self.players)
        alike = all(rates == first for rates in rest) and not self.unequal_memories
        return alike and self.game.symmetric and (len(self.players) != 2 or self.environment.mirror is not None)

    @property
    def memories(self) -> tuple[int, ...]:
        return self.unequal_memories or (self.memory,) * len(self.game.players)

    @cached_property
    def noisy(self) -> bool:
        """Whether some player explores or errs."""
        return any(map(any, self.noises))

    @cached_property
    def numeric_noise(self) -> bool:
        """Whether the chances, the exploration rates and the error rate are numbers."""
        return self.environment.numeric and all(rate.is_constant() for noise in self.noises for rate in noise)

    @cached_property
    def restricted(self) -> bool:
        """Whether some strategy must act alike in states that differ."""
        return any(len(sight.labels) < (sight.view != WAITS).sum() for sight in self._sights)

    @cached_property
    def sees_rounds(self) -> bool:
        """Whether a state is just the last rounds' outcomes, and every player sees all of it."""
        return not (self.layout.stages or self.restricted)

    @cached_property
    def extensions(self) -> list[str]:
        """How this differs from one matrix that equal players, who see every remembered round, play together."""
        game = self.game
        present = {
            "a game with states": type(game) is StochasticGame,
            "a tree with memory": isinstance(game, SequentialGame),
            "moves in turn": self.turns,
            f"--view {self.view}": self.view != "joint",
            "a memory for each player": bool(self.unequal_memories),
            "a discount factor for each player": DELTA in game.unequal,
            "an exploration rate for each player": EPSILON in game.unequal,
            "--error": bool(game.error_rate),
            "--weak": self.weak,
            "the limit delta = 1": game.patient,
        }
        return [name for name, used in present.items() if used]

    @cached_property
    def states(self) -> int:
        return self.environment.states

    @cached_property
    def linear(self) -> bool:
        """Whether every payoff is linear in the parameters, and every chance a number."""
        return self.environment.numeric and self._payoff_degree <= 1

    @cached_property
    def numeric(self) -> bool:
        """Whether every payoff and every chance is a number."""
        return self.environment.numeric and self._payoff_degree <= 0

    @cached_property
    def _payoff_degree(self) -> int:
        lotteries = (lottery for subgame in self.environment.subgames for lottery in subgame.lotteries)
        return max(int(paid.total_degree()) for lottery in lotteries for branch in lottery for paid in branch.payoffs)

    @cached_property
    def cooperating(self) -> Flags:
        """`cooperating[subgame, outcome, player]`: whether the player's action in force is the cooperative one."""
        table = np.zeros(self.environment.actions.shape, dtype=bool)
        if self.cooperate is not None:
            for rows, subgame in zip(table, self.environment.subgames, strict=True):
                rows[: len(subgame.rounds)] = np.array(subgame.rounds) == self.cooperate
        return table

    @cached_property
    def starts_round(self) -> Flags:
        """By state. Averages for one round divide by the time that is spent in these."""
        return ~np.isin(np.arange(self.states), list(self.environment.within_round))

    @cached_property
    def all_cooperating(self) -> Flags:
        """By state and outcome. A player who has no choice there, and no standing action, is not counted.

        A tree's round shows only when it is over, and so counts at the start of the next.
        """
        if isinstance(self.game, SequentialGame):
            leaves = [rounds[-1][0] for _, rounds in self.layout.positions]
            after = np.isin(leaves, self.game.cooperative_leaves) & self.starts_round
            return np.repeat(after[:, None], self.environment.width, axis=1)
        idle = np.array([subgame.shape for subgame in self.environment.subgames]) == (0 if self.turns else 1)
        by_subgame = (self.cooperating | idle[:, None, :]).all(axis=2) & self.cooperating.any(axis=2)
        return np.asarray(by_subgame[list(self.environment.faced)])

    def successor(self, state: int, outcome: int) -> int:
        return self.environment.successor(state, outcome)

    def action(self, state: int, outcome: int, player: int) -> int:
        return self.environment.subgame(state).outcomes[outcome][player]

    def choices(self, state: int, outcome: int, player: int) -> range:
        """The outcome for each of the player's actions, while the others keep to theirs."""
        return self.environment.subgame(state).deviations[outcome][player]

    def action_counts(self, player: int) -> list[int]:
        """For each digit of the player's strategies."""
        return list(self.environment.shapes[self.players[player].representatives, player].tolist())

    @cached_property
    def most_actions(self) -> list[int]:
        """For each player, in any one state. With more than ten, commas separate a strategy's digits."""
        return list(self.environment.shapes.max(axis=0).tolist())

    @property
    def profile_count(self) -> int:
        return prod(prod(self.action_counts(player)) for player in range(len(self.players)))

    def states_in_order(self, player: int) -> list[int]:
        """Every state in which the player moves, in the order that it has when it sees them whole."""
        return list(self.own_labels[player])

    @cached_property
    def free(self) -> tuple[str, ...]:
        """The names that conditions are about."""
        return tuple(name for name in self.game.free(RATES) if not (self.game.patient and name == DELTA))

    def space(self, budget: Budget) -> Space:
        if not self.game.patient:
            return self.game.space(budget, RATES)
        assumptions = [assumption.condition for assumption in self.game.constraints([EPSILON])]
        return PatientSpace(self.game.ring, self.free, assumptions, budget)

    def require_point(self, purpose: str) -> None:
        self.game.require_fixed(self.game.free(RATES), purpose)

    def at(self, values: dict[str, Fraction]) -> "RepeatedGame":
        """The same game with more parameters fixed."""
        return replace(self, game=fix(self.game, values))

    def play(self, profile: Sequence[Strategy]) -> list[int]:
        return list(self.plays([np.array(strategy) for strategy in profile]).tolist())

    def mixed_play(self, profile: Sequence[MixedStrategy]) -> MixedPlay:
        by_player = (
            [0 if place == WAITS else strategy[place] for place in player.view.tolist()]
            for player, strategy in zip(self.players, profile, strict=True)
        )
        by_state = enumerate(zip(*by_player, strict=True))
        return [intend(self.environment.subgame(state), choices) for state, choices in by_state]

    def plays(self, profiles: Sequence[Integers]) -> Integers:
        """From an array of strategies for each player, with their digits on the last axis."""
        outcomes: Integers = np.zeros(self.states, dtype=np.intp)
        for player, strategies, counts in zip(self.players, profiles, self.environment.shapes.T, strict=True):
            outcomes = outcomes * counts + np.where(player.view == WAITS, 0, strategies[..., player.view])
        return outcomes

    def strategies(self, plays: Integers, player: int) -> Integers:
        """The player's strategy in each row of `plays`."""
        states = self.players[player].representatives
        subgames = np.array(self.environment.faced)[states]
        return np.asarray(self.environment.actions[subgames, plays[..., states], player])

    def sight(self, player: int, memory: int) -> Sight:
        """The player's view, were its memory this long."""
        return self.layout.sight(player, memory, self.view, self.cooperate)

    @cached_property
    def _sights(self) -> list[Sight]:
        return list(map(self.sight, self.game.players, self.memories))

    def state_labels(self, player: int = 0) -> list[str]:
        """One for each digit of the player's strategies, as `DC,CC`. Without memory the one state is `*`."""
        return self._sights[player].labels

    @cached_property
    def own_labels(self) -> list[dict[int, str]]:
        """For each player, the whole label of every state in which it moves, own action first and in that order."""
        longest = max(self.memory, int(self.turns))
        whole = [self.layout.sight(p, longest) for p in self.game.players] if self.restricted else self._sights
        return [
            {state: labels[view[state]] for state in np.argsort(view).tolist() if view[state] != WAITS}
            for view, labels in whole
        ]

    def outcome_label(self, outcome: int, player: int = 0) -> str:
        """Of one of the game's `outcomes`: `CD`, or `high/low` for longer labels, with the player's action first."""
        return self.layout.round_label(self.game.outcomes[outcome], player)

    def play_label(self, state: int, outcome: int) -> str:
        """The actions in force, after the name of the game's own state if it has several."""
        return self.layout.play_label(state, outcome)

"""What an environment's states mean, and what each player sees of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from enumerator.game.game import Game, Outcome
from enumerator.game.states import NO_CHOICE
from enumerator.repeated.environments.environment import Environment, Integers
from enumerator.repeated.environments.player import WAITS

View = Literal["joint", "others", "own", "count"]
"""What a strategy sees of each remembered round."""

FORGOTTEN = -1
"""In a round, an action that lies beyond the memory."""


class Position(NamedTuple):
    stage: int
    """The game's own state, or whose turn it is."""
    rounds: tuple[Outcome, ...]
    """Oldest first."""


class Sight(NamedTuple):
    view: Integers
    """As `Player.view`."""
    labels: list[str]
    """One for each digit of a strategy."""


@dataclass(frozen=True, eq=False)
class Layout:
    game: Game
    environment: Environment
    positions: Sequence[Position]
    """One for each state."""
    stages: Sequence[str]
    """Their names; empty if there is only one."""

    def moves(self, player: int, stage: int) -> bool:
        """Whether the player's strategy has digits for this stage."""
        return True

    def recent(self, position: Position, memory: int) -> tuple[Outcome, ...]:
        """The rounds that a player with this memory recalls."""
        return position.rounds[max(len(position.rounds) - memory, 0) :]

    def sight(self, player: int, memory: int, view: View = "joint", cooperate: Outcome | None = None) -> Sight:
        """Digits are in the order of the stages, and then of what is seen, oldest round first."""
        recalled = [self.recent(position, memory) for position in self.positions]
        seen = {past: self._seen(past, player, view, cooperate) for past in set().union(*recalled)}
        stages = (position.stage for position in self.positions)
        keys = list(zip(stages, (tuple(map(seen.__getitem__, rounds)) for rounds in recalled), strict=True))
        digits = sorted({(stage, rounds) for stage, rounds in keys if self.moves(player, stage)})
        places = {key: place for place, key in enumerate(digits)}
        labels = [self._label(self._heading(stage), [text for _, text in rounds]) for stage, rounds in digits]
        return Sight(np.array([places.get(key, WAITS) for key in keys]), labels)

    @cached_property
    def names(self) -> list[str]:
        """A label for each state, with player 1's action first."""
        return [
            self._label(self.stages[stage] if self.stages else "", list(map(self.round_label, rounds)))
            for stage, rounds in self.positions
        ]

    def round_label(self, actions: Outcome, player: int = 0) -> str:
        """`CD`, or `high/low` for longer labels, with the player's own action first."""
        return self._spell(actions, self._own_first(player))

    def play_label(self, state: int, outcome: int) -> str:
        played = self.round_label(self.environment.subgame(state).rounds[outcome])
        return self._label(self._heading(self.positions[state].stage), [played])

    def _heading(self, stage: int) -> str:
        """What a player who moves there calls a stage."""
        return self.stages[stage] if self.stages else ""

    def _seen(self, actions: Outcome, player: int, view: View, cooperate: Outcome | None) -> tuple[Outcome, str]:
        """What is seen of one round: as numbers to sort by, and as text."""
        own, *others = order = self._own_first(player)
        if view == "count":
            assert cooperate, "there is nothing to count"
            cooperators = sum(actions[other] == cooperate[other] for other in others)
            return (actions[own], cooperators), f"{self._spell(actions, [own])}{self._separator}{cooperators}"
        watched = {"joint": order, "others": others, "own": [own]}[view]
        return tuple(actions[p] for p in watched), self._spell(actions, watched)

    def _own_first(self, player: int) -> list[int]:
        return [player, *(other for other in self.game.players if other != player)]

    def _spell(self, actions: Outcome, players: Sequence[int]) -> str:
        return self._separator.join(self.game.actions[p][actions[p]] for p in players if actions[p] != FORGOTTEN)

    @staticmethod
    def _label(heading: str, rounds: Sequence[str]) -> str:
        return ": ".join(filter(None, (heading, ",".join(rounds)))) or "*"

    @cached_property
    def _separator(self) -> str:
        """Two prices of 4 must not read as 44. Actions' own numbers join, as they do in a strategy."""
        labelled = (pair for labels in self.game.actions for pair in enumerate(labels))
        short = (len(label) == 1 and (label.isalpha() or label in (str(a), NO_CHOICE)) for a, label in labelled)
        return "" if all(short) else "/"

"""The words in which one player's strategies are written."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.words.patterns import Patterns


class Vocabulary(NamedTuple):
    states: Patterns
    """Over the labels of the player's view, in the order of a strategy's digits."""
    actions: Sequence[Sequence[str]]
    """The labels of the actions open in each of those states."""

    @property
    def all_actions(self) -> list[str]:
        return list(dict.fromkeys(label for labels in self.actions for label in labels))


@lru_cache(maxsize=16)
def vocabulary(repeated: RepeatedGame, player: int) -> Vocabulary:
    states = repeated.players[player].representatives.tolist()
    actions = [repeated.environment.subgame(state).actions[player] for state in states]
    return Vocabulary(Patterns(repeated.state_labels(player)), actions)

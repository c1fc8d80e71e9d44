"""The words in which one player's strategies are written."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.notation.words.patterns import Patterns


class Vocabulary(NamedTuple):
    actions: Sequence[Sequence[str]]
    """For each digit of a strategy, the labels of the actions open there."""
    places: Sequence[int]
    """The digits that have a choice. A rule says nothing of the others."""
    states: Patterns
    """Over those digits' labels."""

    @property
    def all_actions(self) -> list[str]:
        return list(dict.fromkeys(label for labels in self.actions for label in labels))


@lru_cache(maxsize=16)
def vocabulary(repeated: RepeatedGame, player: int) -> Vocabulary:
    states = repeated.players[player].representatives.tolist()
    actions = [repeated.environment.subgame(state).actions[player] for state in states]
    places = [place for place, offered in enumerate(actions) if len(offered) > 1] or range(len(actions))
    labels = repeated.state_labels(player)
    return Vocabulary(actions, places, Patterns([labels[place] for place in places]))

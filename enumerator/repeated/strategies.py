"""Strategies as text: their digits, and the names of the well-known ones."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple, TypeVar

import numpy as np

from enumerator.errors import InputError, excerpt, unknown
from enumerator.repeated.game import Integers, RepeatedGame, Strategy

_Given = TypeVar("_Given")


class _Round(NamedTuple):
    """What a player saw in one round."""

    own_cooperated: bool
    others_cooperated: bool
    all_defected: bool

    @property
    def all_cooperated(self) -> bool:
        return self.own_cooperated and self.others_cooperated

    @property
    def matched(self) -> bool:
        return self.all_cooperated or self.all_defected


# Each name has the memory that it needs, and says whether to cooperate after a history, oldest round first.
_RULES: dict[str, tuple[int, Callable[[Sequence[_Round]], bool]]] = {
    "All-D": (0, lambda _: False),
    "All-C": (0, lambda _: True),
    "Grim": (1, lambda seen: seen[-1].all_cooperated),
    "TFT": (1, lambda seen: seen[-1].others_cooperated),
    "WSLS": (1, lambda seen: seen[-1].matched),
    "Anti-TFT": (1, lambda seen: not seen[-1].others_cooperated),
    "Alternator": (1, lambda seen: not seen[-1].own_cooperated),
    "All-or-none": (1, lambda seen: all(past.matched for past in seen)),
    "TF2T": (2, lambda seen: seen[-1].others_cooperated or seen[-2].others_cooperated),
    "2TFT": (2, lambda seen: seen[-1].others_cooperated and seen[-2].others_cooperated),
}
_ALIASES = {
    "titfortat": "tft",
    "pavlov": "wsls",
    "winstayloseshift": "wsls",
    "grimtrigger": "grim",
    "gt": "grim",
}


def write_strategy(strategy: Sequence[int], actions: int) -> str:
    return ("," if actions > 10 else "").join(map(str, strategy))


def write_strategies(strategies: Integers, actions: int) -> list[str]:
    """`write_strategy` for each row, without a Python loop where every action is one digit."""
    if actions > 10:
        return [write_strategy(row, actions) for row in strategies.tolist()]
    digits = np.ascontiguousarray(strategies, dtype=np.uint32) + ord("0")
    return list(digits.view(f"U{strategies.shape[1]}").ravel().tolist())


@lru_cache(maxsize=16)
def named_strategies(repeated: RepeatedGame, player: int) -> dict[str, Strategy]:
    """The names that make sense in this game. To defect is to take the action farthest from cooperating."""
    game, named = repeated.game, {}
    if (cooperate := repeated.cooperate) is not None:
        defect = [0 if 2 * c >= count - 1 else count - 1 for c, count in zip(cooperate, game.shape, strict=True)]
        rounds = [
            _Round(
                outcome[player] == cooperate[player],
                all(outcome[other] == cooperate[other] for other in game.players if other != player),
                list(outcome) == defect,
            )
            for outcome in game.outcomes
        ]
        histories = [[rounds[past] for past in repeated.history(state)] for state in repeated.views[player]]
        for name, (memory, rule) in _RULES.items():
            if memory <= repeated.memory:
                named[name] = tuple(cooperate[player] if rule(seen) else defect[player] for seen in histories)
    constant = {f"All-{label}": (a,) * repeated.states for a, label in enumerate(game.actions[player])}
    # A game's own labels come first, and decide what All-C means if an action is called C.
    return constant | {name: strategy for name, strategy in named.items() if name not in constant}


def strategy_names(repeated: RepeatedGame, player: int) -> dict[str, str]:
    """From digits to name."""
    named = reversed(named_strategies(repeated, player).items())
    return {write_strategy(strategy, repeated.game.shape[player]): name for name, strategy in named}


def parse_strategy(text: str, repeated: RepeatedGame, player: int) -> Strategy:
    """A name or digits. Digits for a shorter memory are lifted: they look at the latest rounds only."""
    if not re.fullmatch(r"[0-9,\s()\[\]]+", text):
        return _parse_name(text, repeated, player)
    count = repeated.game.shape[player]
    actions = tuple(map(int, re.findall("[0-9]{1,9}" if count > 10 else "[0-9]", text)))
    if len(actions) not in [repeated.width**memory for memory in range(repeated.memory + 1)]:
        raise InputError(
            f"The strategy '{excerpt(text)}' has {len(actions):,} actions, but memory {repeated.memory} has "
            f"{repeated.states:,} states. Give one action for each state, or change --memory."
        )
    if max(actions) >= count:
        raise InputError(
            f"The strategy '{excerpt(text)}' uses action {max(actions)}, but player {player + 1}'s actions are "
            f"numbered 0 to {count - 1}."
        )
    return actions * (repeated.states // len(actions))


def parse_profile(texts: Sequence[str], repeated: RepeatedGame, players: Sequence[int]) -> list[Strategy]:
    return [parse_strategy(text, repeated, player) for text, player in assign(texts, players)]


def assign(strategies: Sequence[_Given], players: Sequence[int]) -> list[tuple[_Given, int]]:
    """One strategy for each of `players`, or a single one that they all use."""
    if len(strategies) not in (1, len(players)):
        expected = "one strategy" if len(players) == 1 else f"{len(players)} strategies, or one that all use"
        raise InputError(f"Expected {expected}, but got {len(strategies)}.")
    return list(zip(cycle(strategies), players))


def _parse_name(text: str, repeated: RepeatedGame, player: int) -> Strategy:
    named = named_strategies(repeated, player)
    key = _ALIASES.get(_plain(text), _plain(text))
    if match := text if text in named else next((name for name in named if _plain(name) == key), None):
        return named[match]
    for name, (memory, _) in _RULES.items():
        if _plain(name) == key and repeated.cooperate is None:
            raise InputError(f"{name} needs a cooperative action. Set cooperate in the game file, or give digits.")
        if _plain(name) == key:
            raise InputError(f"{name} needs --memory {memory} or more.")
    raise unknown("strategy", text, (name.lower() for name in named))


def _plain(name: str) -> str:
    return re.sub(r"[-_,\s]", "", name.lower())

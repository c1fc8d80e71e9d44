"""Strategies as text: their digits, and the names of the well-known ones."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import cycle
from typing import NamedTuple, TypeVar

import numpy as np

from enumerator.errors import InputError, excerpt, unknown
from enumerator.game.game import Outcome
from enumerator.game.states import NO_CHOICE
from enumerator.repeated.environments.layout import FORGOTTEN
from enumerator.repeated.environments.mixtures import MixedStrategy
from enumerator.repeated.game import Integers, RepeatedGame, Strategy
from enumerator.repeated.notation.words.chances import example, gives_chances, read_chances, write_chances
from enumerator.repeated.notation.words.reading import read_words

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


def write_mixed_strategy(strategy: MixedStrategy, repeated: RepeatedGame, player: int) -> str:
    """Its digits, if it is pure."""
    actions = [choice for choice in strategy if not isinstance(choice, tuple)]
    if len(actions) < len(strategy):
        return write_chances(strategy, repeated, player)
    return write_strategy(actions, repeated.most_actions[player])


def write_strategies(strategies: Integers, actions: int) -> list[str]:
    """`write_strategy` for each row, without a Python loop where every action is one digit."""
    if actions > 10:
        return [write_strategy(row, actions) for row in strategies.tolist()]
    digits = np.ascontiguousarray(strategies, dtype=np.uint32) + ord("0")
    return list(digits.view(f"U{strategies.shape[1]}").ravel().tolist())


@lru_cache(maxsize=16)
def named_strategies(repeated: RepeatedGame, player: int) -> dict[str, Strategy]:
    """The names that make sense in this game, and that the player's view can express."""
    offered = [repeated.environment.subgame(s).actions[player] for s in repeated.players[player].representatives]
    labels = repeated.game.actions[player]
    wishes = {f"All-{label}": [label] * len(offered) for label in labels if label != NO_CHOICE or len(labels) == 1}
    for name in _RULES if repeated.cooperate is not None and not repeated.environment.within_round else ():
        # A game's own labels come first, and decide what All-C means if an action is called C.
        if name not in wishes and (actions := _follow(name, repeated, player)):
            wishes[name] = [labels[action] for action in actions]
    return {
        name: tuple(own.index(label) if len(own) > 1 else 0 for label, own in zip(wished, offered, strict=True))
        for name, wished in wishes.items()
        if all(label in own or len(own) == 1 for label, own in zip(wished, offered, strict=True))
    }


def _follow(name: str, repeated: RepeatedGame, player: int) -> list[int] | None:
    """The rule's action for each digit; None if it needs more than the player sees."""
    (memory, rule), view = _RULES[name], repeated.players[player].view.tolist()
    cooperate, defect = _poles(repeated)
    chosen: dict[int, set[bool]] = defaultdict(set)
    for state, history in _histories(repeated, player):
        if len(history) < memory:
            return None
        chosen[view[state]].add(rule(history))
    if any(len(choices) > 1 for choices in chosen.values()):
        return None
    return [cooperate[player] if True in chosen[digit] else defect[player] for digit in range(len(chosen))]


def _poles(repeated: RepeatedGame) -> tuple[Outcome, Outcome]:
    """To defect is to take the action farthest from cooperating."""
    assert repeated.cooperate is not None
    defect = []
    for labels, own in zip(repeated.game.actions, repeated.cooperate, strict=True):
        real = [action for action, label in enumerate(labels) if label != NO_CHOICE] or [own]
        defect.append(max(real, key=lambda action: abs(action - own)))
    return repeated.cooperate, tuple(defect)


@lru_cache(maxsize=2)
def _histories(repeated: RepeatedGame, player: int) -> list[tuple[int, list[_Round]]]:
    """Each state in which the player moves, with the rounds that it recalls. A forgotten action is tried both ways."""
    layout, (cooperate, defect) = repeated.layout, _poles(repeated)

    @cache
    def judged(actions: Outcome, filler: Outcome) -> _Round:
        filled = tuple(spare if action == FORGOTTEN else action for action, spare in zip(actions, filler, strict=True))
        cooperated = [action == own for action, own in zip(filled, cooperate, strict=True)]
        return _Round(cooperated.pop(player), all(cooperated), filled == defect)

    return [
        (state, [judged(past, filler) for past in layout.recent(layout.positions[state], repeated.memories[player])])
        for state in repeated.states_in_order(player)
        for filler in ((cooperate, defect) if repeated.turns else (cooperate,))
    ]


def strategy_names(repeated: RepeatedGame, player: int) -> dict[str, str]:
    """From digits to name."""
    named = reversed(named_strategies(repeated, player).items())
    return {write_strategy(strategy, repeated.most_actions[player]): name for name, strategy in named}


def parse_strategy(text: str, repeated: RepeatedGame, player: int) -> Strategy:
    return require_pure(parse_mixed_strategy(text, repeated, player))


def require_pure(strategy: MixedStrategy) -> Strategy:
    actions = tuple(choice for choice in strategy if not isinstance(choice, tuple))
    if len(actions) < len(strategy):
        raise InputError(
            "This is a mixed strategy, which only `check` takes. Give one action for each state. If the rows of a "
            "table are Q-values, add --greedy where the command has it, or give the table the title Q-values."
        )
    return actions


def parse_mixed_strategy(text: str, repeated: RepeatedGame, player: int) -> MixedStrategy:
    """A name, digits, words or chances. Digits or letters for a shorter memory look at the latest rounds only."""
    if gives_chances(text):
        return read_chances(text, repeated, player)
    if re.fullmatch(r"[0-9,\s()\[\]]*[./][0-9./,;\s()\[\]]+", text) and not read_words(text, repeated, player):
        raise InputError(
            f"'{excerpt(text)}' does not say which state and action each number is for, and papers differ in their "
            f"order. {example(repeated, player)}"
        )
    count = repeated.most_actions[player]
    if re.fullmatch(r"[0-9,\s()\[\]]+", text):
        actions = tuple(map(int, re.findall("[0-9]{1,9}" if count > 10 else "[0-9]", text)))
    elif not _is_name(text, repeated, player) and (worded := read_words(text, repeated, player)):
        actions = worded
    else:
        return _parse_name(text, repeated, player)
    digits = repeated.state_labels(player)
    if len(actions) != len(digits):
        actions = _lifted(actions, text, repeated, player)
    for action, offered, label in zip(actions, repeated.action_counts(player), digits, strict=True):
        if action >= offered:
            raise InputError(
                f"The strategy '{excerpt(text)}' uses action {action}, but player {player + 1}'s actions are "
                f"numbered 0 to {offered - 1}{f' in the state {label}' * (offered < count)}."
            )
    return actions


def _lifted(actions: Strategy, text: str, repeated: RepeatedGame, player: int) -> Strategy:
    memory, states = repeated.memories[player], repeated.players[player].representatives
    for view, labels in (repeated.sight(player, shorter) for shorter in range(memory)):
        if len(labels) == len(actions):
            return tuple(actions[place] for place in view[states])
    raise InputError(
        f"The strategy '{excerpt(text)}' has {len(actions):,} actions, but memory {memory} has "
        f"{len(states):,} states. Give one action for each state, or change --memory."
    )


def parse_profile(texts: Sequence[str], repeated: RepeatedGame, players: Sequence[int]) -> list[Strategy]:
    return [parse_strategy(text, repeated, player) for text, player in assign(texts, players)]


def assign(strategies: Sequence[_Given], players: Sequence[int]) -> list[tuple[_Given, int]]:
    """One strategy for each of `players`, or a single one that they all use."""
    if len(strategies) not in (1, len(players)):
        expected = "one strategy" if len(players) == 1 else f"{len(players)} strategies, or one that all use"
        raise InputError(f"Expected {expected}, but got {len(strategies)}.")
    return list(zip(cycle(strategies), players))


def _is_name(text: str, repeated: RepeatedGame, player: int) -> bool:
    return _plain(text) in map(_plain, [*_ALIASES, *_RULES, *named_strategies(repeated, player)])


def _parse_name(text: str, repeated: RepeatedGame, player: int) -> Strategy:
    named = named_strategies(repeated, player)
    key = _ALIASES.get(_plain(text), _plain(text))
    if match := text if text in named else next((name for name in named if _plain(name) == key), None):
        return named[match]
    for name, (memory, _) in _RULES.items():
        if _plain(name) == key and repeated.environment.within_round:
            raise InputError(f"{name} is a rule for simultaneous rounds, and not for a tree. Give digits.")
        if _plain(name) == key and repeated.cooperate is None:
            raise InputError(f"{name} needs a cooperative action. Set cooperate in the game file, or give digits.")
        if _plain(name) == key and repeated.memories[player] < memory:
            raise InputError(f"{name} needs --memory {memory} or more.")
        if _plain(name) == key:
            raise InputError(f"{name} depends on more than player {player + 1} sees. Change --view or --memory.")
    if key in ("gtft", "generoustft", "generoustitfortat"):
        raise InputError(f"Papers differ in how generous {excerpt(text)} is, so say it. {example(repeated, player)}")
    raise unknown("strategy", text, (name.lower() for name in named))


def _plain(name: str) -> str:
    return re.sub(r"[-_,\s]", "", name.lower())

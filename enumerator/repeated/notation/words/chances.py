"""Mixed strategies as text: `P(C|CC)=1, P(C|CD)=2/3, …`. Each chance names its state, so no order can be mistaken."""

import re
from fractions import Fraction

from enumerator.errors import InputError, excerpt
from enumerator.game.build import errors_in
from enumerator.game.expressions import parse_number
from enumerator.repeated.environments.mixtures import Choice, MixedStrategy, actions_of, as_choice
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.notation.words.reading import read_action, read_states
from enumerator.repeated.notation.words.vocabulary import Vocabulary, vocabulary

_OPENING = r"Pr?\s*\("
_ENTRY = re.compile(rf"{_OPENING}(?P<action>[^|]+?)(?:\|(?P<states>.+?))?\)\s*=(?P<chance>[^=]+)", re.IGNORECASE)
_BETWEEN = re.compile(rf"[,;\s](?={_OPENING})", re.IGNORECASE)


def gives_chances(text: str) -> bool:
    return "=" in text and bool(re.match(_OPENING, text.strip(), re.IGNORECASE))


def example(repeated: RepeatedGame, player: int) -> str:
    """How a mixed strategy is typed in this game, for an error's advice."""
    words = vocabulary(repeated, player)
    states = zip(words.places[::-1], words.states.labels[::-1], ("1", "2/3"), strict=False)
    entries = [_entry(words.actions[place][-1], label, chance) for place, label, chance in states]
    typed = ", ".join(entries + ["…"] * (len(words.places) > len(entries)))
    return f'A mixed strategy names each state, with its own action first, as in "{typed}".'


def read_chances(text: str, repeated: RepeatedGame, player: int) -> MixedStrategy:
    """A chance without a state serves those that no other names. One action in a state may be left to take the rest."""
    words = vocabulary(repeated, player)
    given: dict[str, dict[str, Fraction]] = {label: {} for label in words.states.labels}
    otherwise: dict[str, Fraction] = {}
    for typed in (part.strip(",; \t\r\n") for part in _BETWEEN.split(text.strip())):
        if not (entry := _ENTRY.fullmatch(typed)):
            raise InputError(f"Cannot read '{excerpt(typed)}' in the strategy. {example(repeated, player)}")
        action = words.all_actions[read_action(entry["action"].strip(), words.all_actions)]
        with errors_in(excerpt(typed)):
            chance = parse_number(entry["chance"])
            if not 0 <= chance <= 1:
                raise InputError("A probability must lie in [0, 1].")
        for label in _labels(entry["states"], words) or [""]:
            if (given[label] if label else otherwise).setdefault(action, chance) != chance:
                raise InputError(f"The strategy gives {_entry(action, label, '…')} two values. Keep one.")
    strategy: list[Choice] = [0] * len(words.actions)
    for place, label in zip(words.places, words.states.labels, strict=True):
        strategy[place] = _choice(given[label] or otherwise, list(words.actions[place]), label)
    return tuple(strategy)


def write_chances(strategy: MixedStrategy, repeated: RepeatedGame, player: int) -> str:
    """As `read_chances` takes it. Of two actions, the second's chance is given."""
    words, entries = vocabulary(repeated, player), []
    for place, label in zip(words.places, words.states.labels, strict=True):
        offered, chances = words.actions[place], actions_of(strategy[place])
        listed = [1] if len(offered) == 2 else chances
        entries += [_entry(offered[action], label, str(chances.get(action, 0))) for action in listed]
    return ", ".join(entries)


def _entry(action: str, state: str, chance: str) -> str:
    return f"P({action})={chance}" if state in ("", "*") else f"P({action}|{state})={chance}"


def _labels(pattern: str | None, words: Vocabulary) -> list[str]:
    return [] if pattern is None else list(words.states.names(read_states(pattern.strip(), words)))


def _choice(chances: dict[str, Fraction], offered: list[str], state: str) -> Choice:
    if not chances:
        raise InputError(
            f"The strategy gives no probability in the state {state}. Add {_entry(offered[-1], state, '…')}."
        )
    if lacking := [action for action in chances if action not in offered]:
        raise InputError(f"The strategy takes {lacking[0]} in the state {state}, which lacks that action.")
    total, unnamed = sum(chances.values()), [action for action in offered if action not in chances]
    if total > 1 or (total < 1 and len(unnamed) != 1):
        raise InputError(
            f"The probabilities in the state {state} add up to {total}. Make them add up to exactly 1, or leave just "
            "one action to take the rest."
        )
    return as_choice([chances.get(action, Fraction(1 - total)) for action in offered])

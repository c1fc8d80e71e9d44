"""Strategies typed in words: letters (`DDDC`), pairs (`CC=C, otherwise D`) or a rule as it is printed."""

import re
from collections.abc import Iterator, Sequence

from enumerator.errors import InputError, excerpt, unknown
from enumerator.repeated.game import RepeatedGame, Strategy
from enumerator.repeated.notation.words.patterns import Members, spelling
from enumerator.repeated.notation.words.vocabulary import Vocabulary, vocabulary

_RULE = re.compile(r"=|\s(after|in state)\s|^(always|otherwise)\s", re.IGNORECASE)
_DEFAULT = re.compile(r"(?:^|[,;\s])(?:otherwise|always)(?:\s*=|\s)\s*([^;=]*?)[;\s]*$", re.IGNORECASE)
_FORMS = "Write pairs, as in 'CC=C, otherwise D', or a rule, as in 'C after CC or DD; otherwise D'."


def read_words(text: str, repeated: RepeatedGame, player: int) -> Strategy | None:
    """The actions that `text` gives, or None if it is not in words. Letters give as many actions as were typed."""
    words, text = vocabulary(repeated, player), text.strip()
    if (letters := _letters(text, words)) is not None:
        actions = words.actions if len(letters) == len(words.actions) else [words.actions[0]] * len(letters)
        return tuple(map(read_action, letters, actions))
    return _rule(text, words) if _RULE.search(text) else None


def _letters(text: str, words: Vocabulary) -> list[str] | None:
    """Labels one after another, or with commas or spaces between them."""
    known = words.all_actions
    for typed in (text.split(","), text.split(), re.findall(r"[^,\s]", text)):
        if typed and all(spelling(label.strip(), known) for label in typed):
            return [label.strip() for label in typed]
    return None


def _rule(text: str, words: Vocabulary) -> Strategy:
    states = words.states
    default = _DEFAULT.search(text)
    given: dict[str, Members] = {}
    seen: set[Members] = set()
    for pattern, typed in _clauses(text[: default.start()] if default else text, words.all_actions):
        members, action = read_states(pattern, words), words.all_actions[read_action(typed, words.all_actions)]
        if members in seen:
            raise InputError(f"The strategy names the state {excerpt(pattern)} twice. Give each state once.")
        for other, taken in given.items():
            if other != action and members & taken:
                raise InputError(
                    f"The strategy gives the state {states.names(members & taken)[0]} both {other} and {action}. "
                    "The order of the clauses does not count; end with 'otherwise' for the states that are left."
                )
        seen.add(members)
        given[action] = given.get(action, 0) | members
    left = states.everything & ~sum(given.values())
    if left and not default:
        raise InputError(
            f"The strategy gives no action for {excerpt(' or '.join(states.names(left)), 200)}. "
            f"Add what is missing, or end with 'otherwise {words.all_actions[0]}'."
        )
    chosen = {label: action for action, members in given.items() for label in states.names(members)}
    if default:
        fallback = words.all_actions[read_action(default[1], words.all_actions)]
        chosen |= dict.fromkeys(states.names(left), fallback)
    strategy = [0] * len(words.actions)
    for place, label in zip(words.places, states.labels, strict=True):
        if chosen[label] not in words.actions[place]:
            raise InputError(f"The strategy takes {chosen[label]} in the state {label}, which lacks that action.")
        strategy[place] = words.actions[place].index(chosen[label])
    return tuple(strategy)


def _clauses(text: str, actions: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each pattern with its action. A state can hold commas, so a pair ends where its action does."""
    labels = "|".join(map(re.escape, sorted(actions, key=len, reverse=True)))
    pair = re.compile(rf"([^=]+)=\s*({labels}|[^,\s=]+)(?:[,\s]+|$)", re.IGNORECASE)
    for clause in filter(None, (part.strip(", \t\r") for part in re.split("[;\n]", text))):
        if match := re.fullmatch(r"([^=]+?)\s(?:after|in state)\s([^=]+)", clause, re.IGNORECASE):
            yield from ((pattern, match[1].strip()) for pattern in _alternatives(match[2]))
            continue
        position = 0
        while position < len(clause):
            if not (match := pair.match(clause, position)):
                raise InputError(f"Cannot read '{excerpt(clause[position:])}' in the strategy. {_FORMS}")
            yield from ((pattern, match[2]) for pattern in _alternatives(match[1]))
            position = match.end()


def _alternatives(text: str) -> list[str]:
    return [pattern.strip() for pattern in re.split(r"\sor\s", text, flags=re.IGNORECASE)]


def read_states(pattern: str, words: Vocabulary) -> Members:
    if members := words.states.match(pattern):
        return members
    labels = words.states.labels
    padded = "*," * (labels[0].count(",") - pattern.count(",")) + pattern
    if words.states.match(padded):
        raise InputError(f"The state '{excerpt(pattern)}' has too few rounds. For any earlier ones, write '{padded}'.")
    raise InputError(
        f"Unknown state '{excerpt(pattern)}'. With its own action first, the player chooses in "
        f"{excerpt(' '.join(labels), 200)}. For states of several rounds, set --memory."
    )


def read_action(typed: str, labels: Sequence[str]) -> int:
    """A label, or the action's number where no label is a whole number itself."""
    if label := spelling(typed, labels):
        return labels.index(label)
    if typed in map(str, range(len(labels))) and not any(label.isdigit() for label in labels):
        return int(typed)
    raise unknown("action", typed, labels)

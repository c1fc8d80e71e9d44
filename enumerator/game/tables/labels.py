"""What labels and titles refer to: an action, or a player."""

import re
from collections.abc import Sequence
from itertools import takewhile

from enumerator.files import plain_text
from enumerator.game.tables.numbers import shortest

_PLAYER = re.compile(
    r"""(?<![a-z])(?:
      (?:player|firm|agent|payoffs?|utility|reward|profit|action|strategy|[puar])[ _-]?(?P<number>[1-9][0-9]?)(?![0-9])
    | (?P<first>(?:player|firm|agent)[ _-](?:one|i|a)|rows?|^a$)(?![a-z])
    | (?P<second>(?:player|firm|agent)[ _-](?:two|ii|b)|col(?:umn)?s?|^b$)(?![a-z]))""",
    re.VERBOSE | re.IGNORECASE,
)
_SIDE = re.compile(r"(?<![a-z])(?:(?P<own>own|my|me\b|self)|other|opp|rival|their|them)", re.IGNORECASE)
# Other words are not cut to their initials: to Confess is not to Cooperate.
_INITIALS = re.compile("(c)o-?op.*|(d)efect.*")


def named_player(text: str) -> int | None:
    """The first player that a title or heading mentions, counted from 0."""
    if not (match := _PLAYER.search(text)):
        return None
    return int(match["number"]) - 1 if match["number"] else int(bool(match["second"]))


def player_order(headings: Sequence[str]) -> list[int] | None:
    """The player that each heading names, if they name each of that many players once."""
    players = [player for player in map(named_player, headings) if player is not None]
    return players if sorted(players) == list(range(len(headings))) else None


def side_order(headings: Sequence[str]) -> list[int] | None:
    """As `player_order`, in a table written from player 1's side: of two headings, `own` is player 1's."""
    own_leads = starts_with_own(headings)
    if len(headings) != 2 or own_leads is None or player_order(headings):
        return player_order(headings)
    return [0, 1] if own_leads else [1, 0]


def starts_with_own(headings: Sequence[str]) -> bool | None:
    """Whether words such as `own` and `other` put one's own column first. None if there are no such words."""
    for place, heading in enumerate(headings):
        if side := _SIDE.search(heading):
            return bool(side["own"]) == (place == 0)
    return None


def match_labels(given: Sequence[str], known: Sequence[str]) -> list[int] | None:
    """The position in `known` of each label given, if they pair off.

    The labels are matched as a whole, since `1` is the first of 1, 2, 3 but the second of 0, 1, 2.
    """
    if len(given) != len(known):
        return None
    spellings = (list(given), list(map(fold, given)), stems(given))
    names = (list(known), list(map(fold, known)), stems(known))
    attempts = [(spelling, name) for name in names for spelling in spellings]
    attempts += [(stems(given), [label[:1] for label in stems(known)])]
    attempts += [([_INITIALS.sub(r"\1\2", stem) for stem in stems(given)], stems(known))]
    attempts += [(stems(given), [str(first + k) for k in range(len(known))]) for first in (0, 1)]
    for spelling, name in attempts:
        position = {label: index for index, label in enumerate(name)}
        if sorted(spelling) == sorted(position):
            return [position[label] for label in spelling]
    return None


def fold(label: str) -> str:
    """A label without its letter case, stray spaces and the zeros that end a decimal."""
    return shortest(" ".join(plain_text(label).casefold().split()))


def stems(labels: Sequence[str]) -> list[str]:
    """The labels without the words that they all share: `Q(C)` and `Q(D)` are `c` and `d`."""
    words = [re.findall(r"[0-9]+(?:\.[0-9]+)?|[^\W\d_]+|\S", re.sub(r"^Q(?=[A-Z])", "Q ", label)) for label in labels]
    words = [list(map(fold, own)) for own in words]
    start, end = _shared_start(words), _shared_start([own[::-1] for own in words])
    return ["".join(own[start : len(own) - end]) for own in words]


def _shared_start(words: list[list[str]]) -> int:
    return len(list(takewhile(lambda alike: len(set(alike)) == 1, zip(*words, strict=False))))

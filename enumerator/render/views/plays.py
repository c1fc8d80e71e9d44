"""Plays and their examples, worded alike wherever a table has a row for each play."""

from collections.abc import Sequence

from enumerator.census.goal import Filter
from enumerator.render import phrases
from enumerator.render.document import Line
from enumerator.repeated.cycles import Cycle
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.words.rules import READABLE_DIGITS, readable_rule

MIRRORED = "and its mirror image"
MIRROR_KEY = "A mirror image has the two players swapped."


def cycle_name(cycle: Cycle) -> str:
    return (" → " if cycle.shares is None else ", ").join(cycle.labels)


def wanted_cycle(repeated: RepeatedGame, wanted: Filter) -> list[str]:
    return list(map(repeated.outcome_label, wanted.cycle))


def in_words(strategies: Sequence[str], namer: phrases.Namer) -> list[Line]:
    """Each strategy by its name or its rule, where it has one; once if all read the same."""
    written = []
    for player, digits in enumerate(strategies):
        if len(digits) <= READABLE_DIGITS:
            written.append(namer.strategy(digits, player))
        else:
            written.append(namer.names[player].get(digits) or readable_rule(namer.repeated, player, digits) or digits)
    if len(set(written)) == 1:
        return [written[0]]
    return [f"player {player}: {text}" for player, text in enumerate(written, start=1)]

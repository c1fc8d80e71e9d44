"""Plays and their examples, worded alike wherever a table has a row for each play."""

from collections.abc import Sequence

import numpy as np

from enumerator.census.goal import Filter
from enumerator.render import phrases
from enumerator.render.document import Line
from enumerator.repeated.game import Integers, RepeatedGame
from enumerator.repeated.notation.words.rules import (
    READABLE_DIGITS,
    family_pattern,
    family_rule,
    readable_rule,
    strategy_rule,
)
from enumerator.repeated.play.cycles import Cycle

MIRRORED = "and its mirror image"
MIRROR_KEY = "A mirror image has the two players swapped."
RULE_KEY = "A rule reads the remembered rounds from the oldest, with the player's own action first; * stands for any."

_SHOWN_DIGITS = 32  # more than these, nobody reads
_LONGEST_RULE = 24  # patterns, in place of so many digits
_COMMON_PATTERNS = 4


def cycle_name(cycle: Cycle) -> str:
    return (" → " if cycle.shares is None else ", ").join(cycle.labels)


def wanted_cycle(repeated: RepeatedGame, wanted: Filter) -> list[str]:
    return list(map(repeated.outcome_label, wanted.cycle))


def in_words(strategies: Sequence[str], namer: phrases.Namer) -> list[Line]:
    """Each strategy by its name or its rule, where it has one; once if all read the same."""
    return _by_player([_words(digits, player, namer) for player, digits in enumerate(strategies)])


def described(strategies: Sequence[str], namer: phrases.Namer) -> list[Line]:
    """The digits with their names or rules, or those alone where the digits are too many to read."""
    too_long = max(map(len, strategies)) > _SHOWN_DIGITS
    return in_words(strategies, namer) if too_long else namer.described(strategies)


def in_common(repeated: RepeatedGame, plays: Integers) -> list[Line]:
    """For each player, a short pattern that all of its strategies in these plays match. Others may match it too."""
    written, restricts = [], False
    for player, most in enumerate(repeated.most_actions):
        strategies = repeated.strategies(plays, player)
        taken = np.transpose([(strategies == action).any(axis=0) for action in range(most)])
        family = [np.flatnonzero(own).tolist() for own in taken]
        restricts |= list(map(len, family)) != repeated.action_counts(player)
        rule = family_rule(repeated, player, family) if len(family) > READABLE_DIGITS else None
        if rule and rule.patterns <= _COMMON_PATTERNS:
            written.append(rule.text)
        elif len(family) <= _SHOWN_DIGITS:
            written.append(family_pattern(repeated, player, family))
        else:
            return []
    return _by_player(written) if restricts and len(plays) > 1 else []


def _words(digits: str, player: int, namer: phrases.Namer) -> str:
    if len(digits) <= READABLE_DIGITS:
        return namer.strategy(digits, player)
    if short := namer.names[player].get(digits) or readable_rule(namer.repeated, player, digits):
        return short
    actions = list(map(int, digits.split(",") if "," in digits else digits))
    rule = strategy_rule(namer.repeated, player, actions) if len(digits) > _SHOWN_DIGITS else None
    return rule.text if rule and rule.patterns <= _LONGEST_RULE else digits


def _by_player(written: Sequence[str]) -> list[Line]:
    if len(set(written)) == 1:
        return [written[0]]
    return [f"player {player}: {text}" for player, text in enumerate(written, start=1)]

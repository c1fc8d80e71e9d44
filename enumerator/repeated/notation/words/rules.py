"""Strategies and families written as rules, such as `C after CC,CC or DD,DD; otherwise D`."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from enumerator import limits
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.notation.words.cover import cover
from enumerator.repeated.notation.words.patterns import WILDCARD, Members, Patterns
from enumerator.repeated.notation.words.vocabulary import vocabulary

READABLE_DIGITS = 4
READABLE_PATTERNS = 12

_RESERVED = re.compile(r"[;=]|(^|[,/ ])\*($|[,/:])|\b(after|in state|or|otherwise|always)\b|^\s|\s$", re.IGNORECASE)

Family = Sequence[Collection[int]]
"""For each state of a player's view, the actions allowed there."""


class Rule(NamedTuple):
    text: str
    patterns: int
    shortest: bool
    """Whether it is proved that no rule of this form has fewer patterns."""


def strategy_rule(repeated: RepeatedGame, player: int, strategy: Sequence[int]) -> Rule | None:
    """None if the states are too many, or if the game's labels would read as part of the rule."""
    return family_rule(repeated, player, [[action] for action in strategy])


def family_rule(repeated: RepeatedGame, player: int, family: Family) -> Rule | None:
    """As `strategy_rule`, with choices such as `any` or `{low, mid}`."""
    if len(family) > limits.RULE_STATES or not _has_rules(repeated, player):
        return None
    actions, places, states = vocabulary(repeated, player)
    allowed = [sorted(family[place]) for place in places]
    choices = [_choice(family[place], actions[place]) for place in places]
    by_action = [choice for _, choice in sorted(zip(allowed, choices, strict=True))]
    has_own_states = repeated.layout.stages and not repeated.turns
    return shortest_rule(states, choices, by_action, "in state" if has_own_states else "after")


def family_pattern(repeated: RepeatedGame, player: int, family: Family) -> str:
    """A family as a strategy's digits, with `*` for any action and `[02]` for some: `0*[02]1`."""
    actions = vocabulary(repeated, player).actions
    separator = "," if max(map(len, actions)) > 10 else ""

    def place(allowed: Collection[int], labels: Sequence[str]) -> str:
        digits = separator.join(map(str, sorted(allowed)))
        return digits if len(allowed) == 1 else WILDCARD if len(allowed) == len(labels) else f"[{digits}]"

    return separator.join(map(place, family, actions))


@lru_cache(maxsize=4096)
def readable_rule(repeated: RepeatedGame, player: int, digits: str) -> str:
    """The rule to show beside a strategy's digits, or nothing where it would be no easier to read than they are."""
    places = len(repeated.players[player].representatives)
    if places <= READABLE_DIGITS:
        return ""
    rule = strategy_rule(repeated, player, list(map(int, digits.split(",") if "," in digits else digits)))
    return rule.text if rule and rule.patterns <= READABLE_PATTERNS else ""


def shortest_rule(states: Patterns, choices: Sequence[str], order: Sequence[str] = (), link: str = "after") -> Rule:
    """The rule with the fewest patterns that makes each state's choice. Its clauses hold in any order.

    They are written in the `order` of the choices, and of two equally good defaults the earlier is taken.
    """
    members: dict[str, Members] = dict.fromkeys(order, 0)
    for index, choice in enumerate(choices):
        members[choice] = members.get(choice, 0) | 1 << index
    if len(members) == 1:
        return Rule(f"always {choices[0]}", 0, True)
    covers = {choice: cover(states, chosen) for choice, chosen in members.items()}
    shortest = all(found.fewest for found in covers.values())
    default = max(covers, key=lambda choice: (len(covers[choice].patterns), members[choice].bit_count()))
    del covers[default]
    clauses = [f"{choice} {link} {' or '.join(map(states.write, found.patterns))}" for choice, found in covers.items()]
    patterns = sum(len(found.patterns) for found in covers.values())
    return Rule("; ".join([*clauses, f"otherwise {default}"]), patterns, shortest)


@lru_cache(maxsize=16)
def _has_rules(repeated: RepeatedGame, player: int) -> bool:
    words = vocabulary(repeated, player)
    labels = words.states.labels if len(words.places) > 1 else []
    distinct = len(set(labels)) == len(labels)
    all_actions = [label for subgame in repeated.environment.subgames for own in subgame.actions for label in own]
    reserved = any(map(_RESERVED.search, {*labels, *all_actions}))
    return distinct and not reserved and words.states.count <= limits.RULE_PATTERNS


def _choice(allowed: Collection[int], labels: Sequence[str]) -> str:
    named = ", ".join(labels[action] for action in sorted(allowed))
    return named if len(allowed) == 1 else "any" if len(allowed) == len(labels) else f"{{{named}}}"

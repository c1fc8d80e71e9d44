"""What is played in one round, as a certificate states it: one payoff table, or one for each state of the game.

The game's own states are called *stages* here, because a state of the repeated game also holds what is remembered.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from enumerator import limits
from enumerator.certificates.checker.polynomials import ONE, Polynomial, parse, plus
from enumerator.certificates.checker.rejection import require

Actions = tuple[int, ...]
"""For each player, a place in its list of labels."""


class Branch(NamedTuple):
    chance: Polynomial
    payoffs: tuple[Polynomial, ...]
    stage: int
    """The next one."""
    leaf: int | None
    """In a tree, the leaf at which this branch ends the round."""


class Stage(NamedTuple):
    name: str
    shape: tuple[int, ...]
    """Each player's number of actions."""
    lotteries: dict[Actions, list[Branch]]
    """In the order of the outcomes."""


def read_stages(stated: Mapping[str, Any]) -> list[Stage]:
    require(("payoffs" in stated) != ("states" in stated), "the game needs either payoffs or states")
    require(stated["actions"], "the game has no players")
    if "states" in stated:
        tables = stated["states"]
    else:
        require("leaves" not in stated, "a tree needs states")
        certain = [[{"chance": "1", "payoffs": row, "next": ""}] for row in stated["payoffs"]]
        tables = [{"name": "", "actions": stated["actions"], "outcomes": certain}]
    require(tables, "the game has no states")
    stages, leaves = _places([table["name"] for table in tables]), _places(stated.get("leaves", ()))
    labels = list(map(_places, stated["actions"]))

    def branch(entry: Mapping[str, Any], stage: int) -> Branch:
        require(len(entry["payoffs"]) == len(labels), "the payoffs do not match the players")
        require(("next" in entry) != ("leaf" in entry), "a branch needs either a next state or a leaf")
        chance, payoffs = parse(entry["chance"]), tuple(map(parse, entry["payoffs"]))
        if "leaf" in entry:
            return Branch(chance, payoffs, 0, leaves[entry["leaf"]])
        # Steps within a round are not discounted, so values are unique only if every round ends.
        require("leaves" not in stated or stages[entry["next"]] > stage, "a branch of the tree leads backwards")
        return Branch(chance, payoffs, stages[entry["next"]], None)

    def read(table: Mapping[str, Any]) -> Stage:
        offered = [
            [own[label] for label in _places(open_)] for own, open_ in zip(labels, table["actions"], strict=True)
        ]
        shape = tuple(map(len, offered))
        require(0 < prod(shape) == len(table["outcomes"]), "the payoffs do not match the actions")
        limit = limits.CERTIFIED_OUTCOMES
        require(prod(shape) <= limit, f"a round may have at most {limit:,} outcomes, and here it has {prod(shape):,}")
        lotteries = [[branch(entry, stages[table["name"]]) for entry in lottery] for lottery in table["outcomes"]]
        totals = (plus(*(drawn.chance for drawn in lottery)) for lottery in lotteries)
        require(all(total == ONE for total in totals), f"chances in the state '{table['name']}' do not add up to 1")
        return Stage(table["name"], shape, dict(zip(product(*offered), lotteries, strict=True)))

    return list(map(read, tables))


def _places(labels: Sequence[str]) -> dict[str, int]:
    places = {label: place for place, label in enumerate(labels)}
    require(len(places) == len(labels), "two actions, states or leaves have one name")
    return places

"""Games in TOML, the format of the built-in games too."""

import re
import tomllib
from dataclasses import replace
from typing import Any

from enumerator import limits
from enumerator.errors import InputError, unknown
from enumerator.game.assumptions import restrict
from enumerator.game.build import make_game
from enumerator.game.game import Game
from enumerator.game.readers.nested import Numeral, read_actions, read_cooperate, read_payoffs, texts
from enumerator.game.readers.state_tables import read_states
from enumerator.game.readers.toml_tree import read_tree

FORMAT = 1
_KEYS = ("format", "name", "description", "actions", "cooperate", "payoffs", "tree", "states", "assume", "pricing")


def parse_toml(text: str, default_name: str) -> Game:
    table = _read_table(text)
    name = str(table.get("name", default_name))
    assume = texts(table.get("assume", []), "assume")
    if "states" in table:
        game, assume = read_states(name, table["states"], table.get("actions"), assume), []
    elif "tree" in table:
        game = read_tree(name, table["tree"])
    else:
        shape, payoffs, mirrored = read_payoffs(table["payoffs"])
        game = make_game(name, read_actions(table.get("actions"), shape), payoffs, mirrored=mirrored)
    game = replace(
        game,
        cooperate=read_cooperate(table.get("cooperate"), list(map(list, game.actions))),
        description=str(table.get("description", "")),
        pricing=table.get("pricing", False),
    )
    return restrict(game, assume)


def _read_table(text: str) -> dict[str, Any]:
    # tomllib takes quadratic time over one number or dotted key.
    if max(map(len, re.findall(r"[\w.]+", text)), default=0) > limits.EXPRESSION_LENGTH:
        raise InputError(f"A number or name is longer than the limit of {limits.EXPRESSION_LENGTH:,} characters.")
    try:
        table = tomllib.loads(text, parse_float=_decimal)
    except RecursionError:
        raise InputError(f"The lists nest deeper than the limit of {limits.NESTING}.") from None
    except ValueError as error:
        advice = 'Put lists in square brackets, and names and fractions in quotes, as in ["T", "1/3", 0.5].'
        raise InputError(f"Invalid TOML: {error}. {advice}") from None
    if table.get("format", FORMAT) != FORMAT:
        raise InputError(f"The file has format {table['format']}, but this version reads format {FORMAT}.")
    for key in table:
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
    if "tree" in table and (clash := [key for key in ("payoffs", "actions") if key in table]):
        raise InputError(f"A tree gives its own {clash[0]}. Remove the key {clash[0]} or the tree.")
    if "states" in table and (extra := table.keys() & {"payoffs", "tree"}):
        raise InputError(f"Each state gives its own payoffs. Remove the key {min(extra)}, or the states.")
    if not table.keys() & {"payoffs", "tree", "states"}:
        raise InputError('The key payoffs is missing. Add, for example, payoffs = [["P", "T"], ["S", "R"]].')
    if not isinstance(table.get("pricing", False), bool):
        raise InputError("pricing should be true or false, without quotes.")
    return table


def _decimal(text: str) -> str:
    """Decimals stay text, so that 0.1 is read as exactly 1/10."""
    return Numeral(text.replace("_", ""))

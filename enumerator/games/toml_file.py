"""Games in TOML, the format of the built-in games too."""

import tomllib
from typing import Any

from enumerator import limits
from enumerator.errors import InputError, excerpt, unknown
from enumerator.games.build import check_shape, make_game
from enumerator.games.game import Game, Outcome

_KEYS = ("name", "description", "actions", "cooperate", "payoffs", "assume")


def parse_toml(text: str, default_name: str) -> Game:
    try:
        # Decimals stay text, so that 0.1 is read as exactly 1/10.
        table = tomllib.loads(text, parse_float=_decimal)
    except RecursionError:
        raise InputError(f"The lists nest deeper than the limit of {limits.NESTING}.") from None
    except ValueError as error:
        raise InputError(f'Invalid TOML: {error}. Put names and fractions in quotes, as in "T".') from None
    for key in table:
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
    if "payoffs" not in table:
        raise InputError('The key payoffs is missing. Add, for example, payoffs = [["P", "T"], ["S", "R"]].')
    shape, payoffs = _read_payoffs(table["payoffs"])
    actions = _read_actions(table.get("actions"), shape)
    return make_game(
        str(table.get("name", default_name)),
        actions,
        payoffs,
        assume=_texts(table.get("assume", []), "assume"),
        cooperate=_read_cooperate(table["cooperate"], actions) if "cooperate" in table else None,
        description=str(table.get("description", "")),
    )


def _decimal(text: str) -> str:
    if text.lstrip("+-") in ("inf", "nan"):
        raise InputError(f"{text} is not a finite number")
    return text.replace("_", "")


def _read_payoffs(nested: Any) -> tuple[list[int], list[list[str]]]:
    shape, first = [], nested
    while isinstance(first, list) and first:
        shape.append(len(first))
        first = first[0]
    cells = _flatten(nested, shape, "payoffs")
    if len(shape) < 2:
        raise InputError("payoffs must be a matrix: a list of rows, each a list of payoffs.")
    if len(shape) == 2 and shape[0] == shape[1]:
        size = shape[0]
        check_shape(shape)
        return shape, [[cells[i * size + j], cells[j * size + i]] for i in range(size) for j in range(size)]
    *shape, players = shape
    if players != len(shape):
        raise InputError(
            f"payoffs has the shape {'×'.join(map(str, (*shape, players)))}. A symmetric game needs a square "
            "matrix. Any other game nests once for each player and ends in a list of each player's payoff."
        )
    return shape, [cells[start : start + players] for start in range(0, len(cells), players)]


def _flatten(nested: Any, shape: list[int], place: str) -> list[str]:
    if not shape:
        if type(nested) not in (str, int):
            raise InputError(f"{place} should be a number or a quoted expression, not {excerpt(str(nested))}.")
        return [str(nested)]
    if not isinstance(nested, list) or len(nested) != shape[0]:
        found = f"has {len(nested)}" if isinstance(nested, list) else "is a single value"
        raise InputError(f"{place} should list {shape[0]} entries like the first, but it {found}. Even them out.")
    return [cell for i, part in enumerate(nested) for cell in _flatten(part, shape[1:], f"{place}[{i}]")]


def _read_actions(given: Any, shape: list[int]) -> list[list[str]]:
    if given is None:
        return [[str(action) for action in range(count)] for count in shape]
    per_player = isinstance(given, list) and any(isinstance(entry, list) for entry in given)
    actions = [_texts(labels, "actions") for labels in (given if per_player else [given] * len(shape))]
    if (counts := list(map(len, actions))) != shape:
        raise InputError(f"actions gives the players {counts} actions, but payoffs gives them {shape}.")
    return actions


def _read_cooperate(given: Any, actions: list[list[str]]) -> Outcome:
    chosen = given if isinstance(given, list) else [given] * len(actions)
    if len(chosen) != len(actions):
        raise InputError(f"cooperate needs one action, or one for each of the {len(actions)} players.")
    outcome = []
    for action, labels in zip(chosen, actions, strict=True):
        if str(action) in labels:
            outcome.append(labels.index(str(action)))
        elif type(action) is int and 0 <= action < len(labels):
            outcome.append(action)
        else:
            raise unknown("action for cooperate", str(action), labels)
    return tuple(outcome)


def _texts(given: Any, key: str) -> list[str]:
    entries = given if isinstance(given, list) else [given]
    if any(type(entry) not in (str, int) for entry in entries):
        raise InputError(f"{key} should be a list of quoted texts, not {excerpt(str(given))}.")
    return list(map(str, entries))

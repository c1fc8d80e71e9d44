"""Payoffs, labels and cooperative actions given as nested lists, by a TOML file or from Python."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from enumerator import limits
from enumerator.errors import InputError, excerpt, unknown
from enumerator.files import plain_text
from enumerator.game.build import check_shape
from enumerator.game.game import Outcome

# What programs write for a missing or infinite value, which would otherwise pass for a parameter's name.
_NOT_NUMBERS = {"nan", "inf", "infinity", "na", "n/a", "null", "none", "true", "false"}


class Numeral(str):
    """A number as it was written, which unlike other text cannot be an expression."""


class Payoffs(NamedTuple):
    shape: list[int]
    by_outcome: list[list[str]]
    mirrored: bool


def read_payoffs(nested: Any) -> Payoffs:
    """From a symmetric game's matrix or a list for each player."""
    shape, cells = flatten(nested, "payoffs")
    if len(shape) < 2:
        raise InputError("payoffs must be a matrix: a list of rows, each a list of payoffs.")
    if len(shape) == 2 and shape[0] == shape[1]:
        size = shape[0]
        check_shape(shape)
        pairs = [[cells[i * size + j], cells[j * size + i]] for i in range(size) for j in range(size)]
        return Payoffs(shape, pairs, mirrored=True)
    *shape, players = shape
    if players != len(shape):
        raise InputError(
            f"payoffs has the shape {shape_text([*shape, players])}. A symmetric game needs a square "
            "matrix. Any other game nests once for each player and ends in a list of each player's payoff."
        )
    return Payoffs(shape, [cells[start : start + players] for start in range(0, len(cells), players)], mirrored=False)


def flatten(nested: Any, place: str) -> tuple[list[int], list[str]]:
    """The shape of evenly nested lists, and their entries with the last index changing fastest."""
    shape, first = [], nested
    while isinstance(first, list | tuple) and first:
        shape.append(len(first))
        first = first[0]
        if len(shape) > limits.NESTING:
            raise InputError(f"The lists nest deeper than the limit of {limits.NESTING}.")
    return shape, [payoff_text(cell, at) for at, cell in entries(nested, shape, place, " like the first")]


def shape_text(shape: list[int]) -> str:
    return "×".join(map(str, shape)) or "a single value"


def payoff_text(cell: Any, place: str) -> str:
    """A float counts as the decimal that it prints as."""
    if isinstance(cell, bool) or not isinstance(cell, str | int | float | Decimal | Fraction):
        raise InputError(f"{place} should be a number or a quoted expression, not {excerpt(str(cell))}.")
    if str(cell).lower().strip("+- ") in _NOT_NUMBERS:
        raise InputError(f"{place} is {cell}, which is not a finite number.")
    # Written out in full, the number 2e-1 cannot be mistaken for an expression in a parameter e.
    if isinstance(cell, float | Decimal | Numeral) and re.search("[eE][-+]?[0-9]{1,3}$", str(cell)):
        return f"{Decimal(str(cell)):f}"
    return str(cell)


def plain_lists(value: Any) -> Any:
    """numpy's arrays and scalars as Python's own, without importing numpy. A float32 keeps its short decimal."""
    if isinstance(value, list | tuple | range):
        return list(map(plain_lists, value))
    if isinstance(value, dict):
        return {key: plain_lists(entry) for key, entry in value.items()}
    if not hasattr(value, "tolist"):
        return value
    return _numerals(value.astype(str).tolist()) if value.dtype.kind == "f" else value.tolist()


def _numerals(texts: Any) -> Any:
    return list(map(_numerals, texts)) if isinstance(texts, list) else Numeral(texts)


def read_actions(given: Any, shape: list[int]) -> list[list[str]]:
    if given is None:
        return [[str(action) for action in range(count)] for count in shape]
    per_player = isinstance(given, list | tuple) and any(isinstance(entry, list | tuple) for entry in given)
    actions = [texts(labels, "actions") for labels in (given if per_player else [given] * len(shape))]
    if (counts := list(map(len, actions))) != shape:
        raise InputError(f"actions gives the players {counts} actions, but payoffs gives them {shape}.")
    return actions


def read_cooperate(given: Any, actions: list[list[str]]) -> Outcome | None:
    if given is None:
        return None
    chosen = given if isinstance(given, list | tuple) else [given] * len(actions)
    if len(chosen) != len(actions):
        raise InputError(f"cooperate needs one action, or one for each of the {len(actions)} players.")
    outcome = []
    for action, labels in zip(chosen, actions, strict=True):
        if (typed := plain_text(str(action))) in labels:
            outcome.append(labels.index(typed))
        elif type(action) is int and 0 <= action < len(labels):
            outcome.append(action)
        else:
            raise unknown("action for cooperate", str(action), labels)
    return tuple(outcome)


def texts(given: Any, key: str) -> list[str]:
    entries = given if isinstance(given, list | tuple) else [given]
    if any(type(entry) not in (str, Numeral, int, float, Decimal, Fraction) for entry in entries):
        raise InputError(f"{key} should be a list of quoted texts, not {excerpt(str(given))}.")
    return [plain_text(str(entry)) for entry in entries]


def entries(nested: Any, shape: list[int], place: str, why: str) -> Iterator[tuple[str, Any]]:
    """Each with its place. `why` explains the shape in an error."""
    if not shape:
        yield place, nested
        return
    if not isinstance(nested, list | tuple) or len(nested) != shape[0]:
        found = f"has {len(nested)}" if isinstance(nested, list | tuple) else "is a single value"
        raise InputError(f"{place} should list {shape[0]} entries{why}, but it {found}. Even them out.")
    for index, part in enumerate(nested):
        yield from entries(part, shape[1:], f"{place}[{index}]", why)

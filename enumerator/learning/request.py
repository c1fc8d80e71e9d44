"""What a user asks of the learners, as it is typed: settings for all or for each, first Q-values, and a grid."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from enumerator import limits
from enumerator.algebra.polynomials import DELTA
from enumerator.errors import InputError, excerpt, unknown
from enumerator.game.build import errors_in
from enumerator.game.expressions import is_one_of, parse_number, resolve_name
from enumerator.game.game import Game
from enumerator.game.ranges import grid_points, parse_range
from enumerator.learning.records import Floats
from enumerator.learning.settings import COUNTS, INITS, NUMBERS

Given = dict[str, Fraction | str]
"""Settings by name. `alpha` is for all players, and `alpha2` for the second."""

_ALIASES = {"beta": "decay"}
_NAMES = (*NUMBERS, *_ALIASES)


def setting_names(typed: Iterable[str]) -> list[str]:
    """Those that `--at` and `--vary` take. Of the names for one player, only those that were `typed` are listed."""
    numbers = {_split(name.strip())[1] for name in typed} - {""}
    return [*_NAMES, *(name + number for name in _NAMES if name not in COUNTS for number in sorted(numbers))]


def is_zero_discount(name: str, value: str) -> bool:
    """Exact analysis has no use for δ = 0, so games refuse it."""
    return is_one_of(_split(name.strip())[0], [DELTA]) and parse_number(value) == 0


def read_option(name: str, value: Any, players: int) -> Given:
    """One value, or a list with one for each player."""
    with errors_in(f"--{name}"):
        items = [value] if name in COUNTS else _items(value)
        values = [parse_number(str(item)) if name in NUMBERS else str(item).strip().lower() for item in items]
    return dict(zip(_keys(name, len(values), players), values, strict=True))


def read_init(value: Any, players: int) -> tuple[Given, list[Floats | None]]:
    """The setting, and each player's saved table if it has one."""
    items = [value] if _is_table(value) else _items(value)
    keys = _keys("init", len(items), players)
    tables = [_table(item) if _is_table(item) else None for item in items]
    kinds = [_init(str(item)) if table is None else "saved" for item, table in zip(items, tables, strict=True)]
    return dict(zip(keys, kinds, strict=True)), tables * (players // len(items))


def by_player(sources: Sequence[Mapping[str, Fraction | str]], players: int) -> list[Given]:
    """A player's own value comes before the one for all."""
    merged: dict[tuple[str, int | None], Fraction | str] = {}
    for typed, value in (entry for source in sources for entry in source.items()):
        name, number = _split(typed)
        key = _ALIASES.get(name, name), int(number) - 1 if number else None
        if key[1] not in (None, *range(players)):
            raise InputError(f"{typed} names no player. Players are numbered from 1 to {players}.")
        if key in merged:
            raise _twice(key[0] + number, key[0])
        merged[key] = value
    shared = {name: value for (name, player), value in merged.items() if player is None}
    own = [{name: value for (name, owner), value in merged.items() if owner == player} for player in range(players)]
    for name in shared:
        if all(name in values for values in own):
            raise _twice(name, name)
    return [shared | values for values in own]


def varied_points(game: Game, vary: Iterable[str], names: Iterable[str]) -> list[dict[str, Fraction]]:
    """The grid over the game's parameters and these `names`. Settings that count something are rounded."""
    known, axes = dict.fromkeys([*game.ring.names(), *names]), {}
    for text in vary:
        name, values = _axis(text, known)
        if name in axes:
            raise InputError(f"--vary names {name} twice. Give each parameter one range or list.")
        if name in game.bound or name in game.settings:
            raise InputError(f"{name} is fixed, so --vary cannot vary it. Take it out of --at or --assume.")
        counts = name in COUNTS and name not in game.ring.names()
        axes[name] = sorted({Fraction(round(value)) if counts else value for value in values})
    return grid_points(axes)


def _axis(text: str, known: Iterable[str]) -> tuple[str, list[Fraction]]:
    typed, _, listed = text.partition("=")
    if not listed.strip() or ("," in listed) == (":" in listed):
        raise InputError(
            f"Expected NAME=LOW:HIGH, NAME=LOW:HIGH:STEPS or a list such as NAME=1,2,5, but got '{excerpt(text)}'."
        )
    if ":" in listed:
        varied = parse_range(text, known)
        return varied.name, varied.grid()
    return resolve_name(typed, known), list(map(parse_number, listed.split(",")))


def _split(name: str) -> tuple[str, str]:
    """The setting, and the player's number if there is one."""
    setting = re.sub("[0-9]{1,3}$", "", name)
    return setting, name[len(setting) :]


def _items(value: Any) -> list[Any]:
    if isinstance(value, str):
        return list(value.split(","))
    return list(value) if isinstance(value, Iterable) else [value]


def _keys(name: str, count: int, players: int) -> list[str]:
    if count not in (1, players):
        raise InputError(f"--{name} gives {count} values for {players} players. Give one, or one for each.")
    return [name] if count == 1 else [f"{name}{player + 1}" for player in range(players)]


def _twice(name: str, option: str) -> InputError:
    return InputError(f"{name} is given more than once, by --{option}, --at or --vary. Keep one.")


def _init(text: str) -> str:
    if (name := text.strip().lower()) in INITS:
        return name
    if not re.match(r"[-+−.(]?[0-9.]", name):
        raise InputError(f"{unknown('init', name, INITS)} Or give a number, a range LOW:HIGH, or a .npy file.")
    with errors_in("--init"):
        ends = list(map(parse_number, name.split(":", 1)))
    if ends[0] > ends[-1] or max(map(abs, ends)) > limits.MAGNITUDE:
        raise InputError(
            f"--init takes a number or LOW:HIGH, with the lower end first and within ±{limits.MAGNITUDE:g}, "
            f"but it is {excerpt(name)}."
        )
    return ":".join(repr(float(end)).removesuffix(".0") for end in dict.fromkeys(ends))


def _is_table(value: Any) -> bool:
    if isinstance(value, str | Path):
        one_file = Path(value).suffix.strip().lower() == ".npy"
        return one_file and ("," not in str(value) or Path(value).is_file())
    try:
        return np.ndim(value) == 2
    except ValueError:  # a list of tables that differ in shape
        return False


def _table(source: Any) -> Floats:
    from enumerator.game.tables.binary import read_array

    with errors_in(f"--init {source}" if isinstance(source, str | Path) else "--init"):
        table = read_array(Path(str(source).strip())) if isinstance(source, str | Path) else np.asarray(source)
        if table.dtype.kind not in "iuf":
            raise InputError(f"The table must hold real numbers, but it holds {table.dtype}.")
    return table.astype(float)

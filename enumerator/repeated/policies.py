"""Learned policies and Q-tables, from arrays and files."""

from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enumerator.errors import InputError, excerpt
from enumerator.files import read_text
from enumerator.game.build import errors_in
from enumerator.game.readers.spreadsheet import is_number, read_rows
from enumerator.repeated.game import RepeatedGame, Strategy
from enumerator.repeated.strategies import parse_strategy

StateOrder = Literal["own", "player"]
"""Whose action comes first in a table's states: its owner's, or player 1's."""
Policy = str | Path | ArrayLike


def read_policy(source: Policy, repeated: RepeatedGame, player: int, order: StateOrder = "own") -> Strategy:
    """A strategy from its name, its digits, an array, or a .npy or .csv file."""
    if not isinstance(source, str | Path):
        return _greedy(_numbers(source), repeated, player, order)
    path = Path(source)
    if path.suffix.lower() not in (".npy", ".csv"):
        return parse_strategy(str(source), repeated, player)
    text = read_text(path) if path.suffix.lower() == ".csv" else None
    with errors_in(str(path)):
        table = _load(path) if text is None else _from_csv(text, repeated, player, order)
        return _greedy(_numbers(table), repeated, player, order)


def _greedy(table: NDArray[Any], repeated: RepeatedGame, player: int, order: StateOrder) -> Strategy:
    """The states take one axis, or one for each action in them. A Q-table has one more, for the own action."""
    shape, count = repeated.game.shape, repeated.game.shape[player]
    first = player if order == "own" else 0
    unfolded = (shape[first], *shape[:first], *shape[first + 1 :]) * repeated.memory
    policies = list(dict.fromkeys([(repeated.states,), unfolded or (1,)]))
    q_tables = [(*axes, count) for axes in policies]
    if table.shape not in (*policies, *q_tables, (repeated.states, 1), (1, repeated.states)):
        raise InputError(
            f"The table has shape {table.shape}. For player {player + 1} at memory {repeated.memory}, a policy has "
            f"shape {' or '.join(map(str, policies))}, and a Q-table {' or '.join(map(str, q_tables))}."
        )
    _require(np.isfinite(table), table, "a finite number")
    if table.shape in q_tables and count > 1:
        actions = table.argmax(axis=-1).ravel()
    else:
        _require(np.isin(table, range(count)), table, f"an action numbered from 0 to {count - 1}")
        actions = table.ravel().astype(int)
    return tuple((actions if order == "own" else actions[repeated.views[player]]).tolist())


def _require(valid: NDArray[np.bool_], table: NDArray[Any], expected: str) -> None:
    if not valid.all():
        cell = np.argwhere(~valid)[0].tolist()
        raise InputError(f"The cell {cell}, counted from 0, is {table[tuple(cell)]}, but it must be {expected}.")


def _numbers(source: ArrayLike) -> NDArray[Any]:
    try:
        table = np.asarray(source)
    except ValueError:
        raise InputError("The rows of the table differ in length.") from None
    if table.dtype.kind not in "biuf":
        raise InputError(f"The table must hold real numbers, but it holds {table.dtype}.")
    return table


def _load(path: Path) -> NDArray[Any]:
    """Mapping the file lets its shape be checked before any of it is read, and never unpickles."""
    try:
        table: NDArray[Any] = np.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror}.") from None
    except ValueError:
        raise InputError("This is not an array of numbers as numpy.save writes it.") from None
    return table


def _from_csv(text: str, repeated: RepeatedGame, player: int, order: StateOrder) -> list[list[float]]:
    """A table with a row for each state may have headings. Those that name states or actions set the order."""
    rows, actions = read_rows(text), repeated.game.actions[player]
    if len(rows) == repeated.states + 1 and not all(map(is_number, rows[0])) and rows[0] not in ([a] for a in actions):
        header, *rows = rows
    else:
        header = []
    states = repeated.state_labels(player if order == "own" else 0)
    columns = [list(column) for column in zip(*rows, strict=True)]
    if labels := next((column for column in columns if sorted(column) == sorted(states)), None):
        place, by_state = columns.index(labels), dict(zip(labels, rows, strict=True))
        header, *rows = (row[:place] + row[place + 1 :] for row in [header, *map(by_state.__getitem__, states)])
    elif header[1:] and header[0] not in actions and columns[0] == list(map(str, range(len(states)))):
        header, *rows = (row[1:] for row in [header, *rows])
    if sorted(header) == sorted(actions):
        rows = [[row[header.index(action)] for action in actions] for row in rows]
    return [[_cell(text, actions, [i, j]) for j, text in enumerate(row)] for i, row in enumerate(rows)]


def _cell(text: str, actions: tuple[str, ...], place: list[int]) -> float:
    try:
        return float(text) if is_number(text) else actions.index(text)
    except ValueError:
        raise InputError(
            f"The cell {place}, counted from 0, is {excerpt(text)!r}, but it must be a decimal number or an action. "
            "Besides those, the table may have one header row and one column of state labels."
        ) from None

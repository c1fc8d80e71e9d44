"""Learned policies and Q-tables, from arrays and files."""

from fractions import Fraction
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enumerator.errors import InputError
from enumerator.game.build import errors_in
from enumerator.game.tables import SUFFIXES
from enumerator.game.tables.binary import read_array
from enumerator.game.tables.layout import Table, check_players, parse_tables, read_tables
from enumerator.repeated.environments.mixtures import Choice, MixedStrategy, as_choice
from enumerator.repeated.game import RepeatedGame, Strategy
from enumerator.repeated.notation.policy_tables import Seat, StateOrder, read_policy_table
from enumerator.repeated.notation.strategies import parse_mixed_strategy, require_pure

Policy = str | Path | ArrayLike

_ROUNDING = 0.011  # probabilities printed to two decimals can add up to 0.99
_FLOAT_UNITS = 32  # of rounding; a spreadsheet keeps only 15 digits


def read_policy(
    source: Policy, repeated: RepeatedGame, player: int, order: StateOrder = "own", greedy: bool = False
) -> Strategy:
    """As `read_mixed_policy`, where only a pure strategy will do."""
    return require_pure(read_mixed_policy(source, repeated, player, order, greedy))


def read_mixed_policy(
    source: Policy, repeated: RepeatedGame, player: int, order: StateOrder = "own", greedy: bool = False
) -> MixedStrategy:
    """A strategy from text, an array or a file. Rows that add up to 1 are chances, unless `greedy` says Q-values."""
    seat = Seat(repeated, player, order)
    if isinstance(source, str | Path) and Path(source).suffix.lower() not in (*SUFFIXES, ".npy"):
        return parse_mixed_strategy(str(source), repeated, player)
    from_tables = partial(_from_tables, seat=seat, greedy=greedy)
    if hasattr(source, "to_csv"):
        # As an array, a data frame would lose its labels.
        return parse_tables(source.to_csv(), from_tables)
    if not isinstance(source, str | Path):
        return _from_array(_numbers(source), seat, greedy)
    path = Path(source)
    if path.suffix.lower() in SUFFIXES:
        return read_tables(path, from_tables)
    with errors_in(str(path)):
        return _from_array(_numbers(read_array(path)), seat, greedy)


def _from_tables(tables: list[Table], seat: Seat, greedy: bool) -> MixedStrategy:
    players = seat.repeated.game.players
    if not seat.repeated.sees_rounds:
        raise InputError(
            f"Spreadsheets of policies are not read with {' or '.join(seat.repeated.extensions)}. Give the strategy's "
            "digits, or an array or .npy file with a row for each state."
        )
    if len(tables) not in (1, len(players)):
        raise InputError(f"There are {len(tables)} tables. Give one, or one for each of the {len(players)} players.")
    seats = [seat] if len(tables) == 1 else [seat._replace(player=player) for player in players]
    strategies = {}
    for table, owner in zip(tables, seats, strict=True):
        values, order, q_values = read_policy_table(table, owner)
        strategies[owner.player] = _from_array(np.array(values), owner._replace(order=order), greedy or q_values)
    check_players(tables)
    return strategies[seat.player]


def _from_array(table: NDArray[Any], seat: Seat, greedy: bool) -> MixedStrategy:
    """The states take one axis, or one for each action in them. A Q-table has one more, for the own action."""
    repeated, player, order = seat
    if not repeated.sees_rounds:
        return _by_digit(table, seat, greedy)
    shape, count = repeated.game.shape, len(seat.actions)
    unfolded = tuple(shape[mover] for mover in seat.movers) * repeated.memory
    policies = list(dict.fromkeys([(repeated.states,), unfolded or (1,)]))
    q_tables = [(*axes, count) for axes in policies]
    if table.shape not in (*policies, *q_tables, (repeated.states, 1), (1, repeated.states)):
        if table.shape not in [(len(shape), *axes) for axes in q_tables]:
            raise InputError(
                f"The table has shape {table.shape}. For player {player + 1} at memory {repeated.memory}, a policy has "
                f"shape {' or '.join(map(str, policies))}, and a Q-table {' or '.join(map(str, q_tables))}."
            )
        table = table[player]
    _require(np.isfinite(table.astype(float)), table, "a finite number")
    if table.shape in q_tables and count > 1:
        choices = _by_row(list(table.reshape(-1, count)), greedy)
    else:
        _require(
            np.isin(table, range(count)), table, f"an action numbered from 0 to {count - 1}{_mixing_advice(table)}"
        )
        choices = tuple(table.ravel().astype(int).tolist())
    return choices if order == "own" else tuple(choices[state] for state in repeated.states_in_order(player))


def _by_digit(table: NDArray[Any], seat: Seat, greedy: bool) -> MixedStrategy:
    """Where states are more than remembered rounds: an action, or a row of Q-values, for each digit of a strategy."""
    if seat.order != "own":
        raise InputError("Each player numbers its own states here. Drop --state-order.")
    counts = np.array(seat.repeated.action_counts(seat.player))
    if table.shape not in (counts.shape, (len(counts), counts.max())):
        raise InputError(
            f"The table has shape {table.shape}. For player {seat.player + 1}, a policy has shape {counts.shape}, and "
            f"a Q-table {(len(counts), int(counts.max()))}."
        )
    if table.ndim == 1:
        valid = np.isin(table, range(counts.max())) & (table < counts)
        _require(valid, table, f"the number of an action in its state{_mixing_advice(table)}")
        return tuple(table.astype(int).tolist())
    offered = np.arange(counts.max()) < counts[:, None]
    _require(np.isfinite(table.astype(float)) | ~offered, table, "a finite number")
    return _by_row([row[:count] for row, count in zip(table, counts, strict=True)], greedy)


def _by_row(rows: list[NDArray[Any]], greedy: bool) -> MixedStrategy:
    """Each row holds the chances or the Q-values of one state's actions."""
    choosing = [row for row in rows if len(row) > 1]
    if greedy or not all(0 <= row.min() <= row.max() <= 1 and abs(row.sum() - 1) <= _ROUNDING for row in choosing):
        return tuple(int(row.argmax()) for row in rows)
    return tuple(_drawn(row, place) if len(row) > 1 else 0 for place, row in enumerate(rows))


def _drawn(row: NDArray[Any], place: int) -> Choice:
    precision = _FLOAT_UNITS * float(np.finfo(row.dtype if row.dtype.kind == "f" else float).eps)
    chances = [_meant(number, precision) for number in row]
    total = sum(chances, Fraction())
    if abs(total - 1) > precision:
        raise InputError(
            f"Every row adds up to about 1, but row {place}, counted from 0, to {float(total):.12g}. So the table "
            "could hold the rounded probabilities of a mixed strategy, or Q-values. Make the probabilities exact, as "
            "in 1/3, or add --greedy to take the action with the largest entry in each state."
        )
    return as_choice([chance / total for chance in chances])


def _meant(number: Any, precision: float) -> Fraction:
    """A float stands for a simple fraction that it is within rounding of, such as 1/3, or else for its decimal."""
    if not isinstance(number, float | np.floating):
        return Fraction(number.item() if isinstance(number, np.generic) else number)
    decimal = Fraction(str(number))
    simple = decimal.limit_denominator(int(precision**-0.4))  # larger denominators could come that near by accident
    return simple if abs(simple - decimal) <= precision * decimal else decimal


def _mixing_advice(table: NDArray[Any]) -> str:
    chances = ((table >= 0) & (table <= 1)).all()
    return ". For a mixed strategy, give each state a row with the probability of every action" if chances else ""


def _require(valid: NDArray[np.bool_], table: NDArray[Any], expected: str) -> None:
    if not valid.all():
        cell = np.argwhere(~valid)[0].tolist()
        raise InputError(f"The cell {cell}, counted from 0, is {table[tuple(cell)]}, but it must be {expected}.")


def _numbers(source: ArrayLike) -> NDArray[Any]:
    try:
        table = np.asarray(source)
    except ValueError:
        raise InputError("The rows of the table differ in length.") from None
    exact = table.dtype == object and all(isinstance(cell, Real) for cell in table.flat)
    if table.dtype.kind not in "biuf" and not exact:
        raise InputError(f"The table must hold real numbers, but it holds {table.dtype}.")
    return table

"""Learned policies and Q-tables, from arrays and files."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enumerator.errors import InputError
from enumerator.game.build import errors_in
from enumerator.game.tables import SUFFIXES
from enumerator.game.tables.binary import read_array
from enumerator.game.tables.layout import Table, check_players, parse_tables, read_tables
from enumerator.repeated.game import RepeatedGame, Strategy
from enumerator.repeated.policy_tables import Seat, StateOrder, read_policy_table
from enumerator.repeated.strategies import parse_strategy

Policy = str | Path | ArrayLike

_ROUNDING = 0.011  # probabilities printed to two decimals can add up to 0.99


def read_policy(
    source: Policy, repeated: RepeatedGame, player: int, order: StateOrder = "own", greedy: bool = False
) -> Strategy:
    """A strategy from its name, its digits, an array or a file. `greedy` says that rows hold Q-values."""
    seat = Seat(repeated, player, order)
    if isinstance(source, str | Path) and Path(source).suffix.lower() not in (*SUFFIXES, ".npy"):
        return parse_strategy(str(source), repeated, player)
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


def _from_tables(tables: list[Table], seat: Seat, greedy: bool) -> Strategy:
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


def _from_array(table: NDArray[Any], seat: Seat, greedy: bool) -> Strategy:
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
    _require(np.isfinite(table), table, "a finite number")
    if table.shape in q_tables and count > 1:
        if not greedy:
            _check_not_mixed(table)
        actions = table.argmax(axis=-1).ravel()
    else:
        _require(np.isin(table, range(count)), table, f"an action numbered from 0 to {count - 1}")
        actions = table.ravel().astype(int)
    return tuple((actions if order == "own" else actions[repeated.states_in_order(player)]).tolist())


def _by_digit(table: NDArray[Any], seat: Seat, greedy: bool) -> Strategy:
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
        _require(np.isin(table, range(counts.max())) & (table < counts), table, "the number of an action in its state")
        return tuple(table.astype(int).tolist())
    offered = np.arange(counts.max()) < counts[:, None]
    _require(np.isfinite(table) | ~offered, table, "a finite number")
    if not greedy:
        _check_not_mixed(np.where(offered, table, 0))
    return tuple(np.where(offered, table, -np.inf).argmax(axis=1).tolist())


def _check_not_mixed(table: NDArray[Any]) -> None:
    probabilities = ((table >= 0) & (table <= 1)).all() and np.allclose(table.sum(axis=-1), 1, atol=_ROUNDING)
    if probabilities and not np.isin(table, (0, 1)).all():
        raise InputError(
            "Every row adds up to 1, so the table could hold the probabilities of a mixed strategy, or Q-values. "
            "Only pure strategies can be judged. To take the action with the largest entry in each state, add "
            "--greedy to check, or give those actions, as table.argmax(axis=-1) does."
        )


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

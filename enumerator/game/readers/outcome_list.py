"""A table with one outcome a row: each player's action, and each player's payoff."""

import re
from collections import Counter
from itertools import product
from math import prod
from typing import NamedTuple

from enumerator.errors import InputError, excerpt
from enumerator.game.build import check_shape
from enumerator.game.tables.labels import match_labels, side_order, stems
from enumerator.game.tables.layout import filled_down, transposed, without_row_numbers
from enumerator.game.tables.numbers import is_number, shortest
from enumerator.game.tables.text import Rows

PAYOFF_WORD = re.compile(r"payoff|utilit|reward|profit|^u[ _]?[0-9]+$", re.IGNORECASE)
_ACTION = re.compile(r"action|strateg|player|^row|^col(?:umn|\b|_)", re.IGNORECASE)


class OutcomeList(NamedTuple):
    actions: list[list[str]]
    payoffs: Rows
    """Each outcome's cells, the last player's action changing fastest."""


def list_outcomes(rows: Rows, titled_matrix: bool) -> OutcomeList | None:
    """None if the table is no such list. With three columns, the last holds all that an outcome pays.

    Under a title that suits a matrix, only words make a list of it.
    """
    rows = without_row_numbers(rows)
    header, width = rows[0], len(rows[0])
    players = max(width // 2, 2)
    labelled_alike = set(header[1:]) == {row[0] for row in rows[1:]}
    if not all(header) or len(rows) < 4 or labelled_alike:
        return None
    fits = width in (3, 2 * players)
    if fits and (order := _headed_columns(header, players)):
        return _ordered([[row[column] for column in order] for row in rows[1:]], players)
    if (
        any(map(PAYOFF_WORD.search, header[2:]))
        and not any(map(is_number, header))
        and any(map(_ACTION.search, header))
    ):
        raise InputError(
            f"The header {excerpt(', '.join(header), 100)} seems to be that of a list of outcomes. Such a list has a "
            "column of actions and a column of payoffs for each player, and no other."
        )
    if not fits:
        return None
    for body in (rows, rows[1:]):
        columns = transposed(body)[:players]
        counts = [len(set(column)) for column in columns]
        if min(counts) < 2 or prod(counts) != len(body) or (body is not rows and any(map(is_number, header))):
            continue
        complete = len({tuple(row[:players]) for row in body}) == len(body)
        worded = not any(is_number(cell) for column in columns for cell in column)
        numeric = all(is_number(cell) for row in body for cell in row[players:])
        if titled_matrix and width > 3 and not worded:
            continue
        if len(body) == width and complete and not worded:
            raise InputError(
                "Each row could be one outcome, with two actions and two payoffs, or a row of a symmetric game's "
                "matrix. For outcomes, start with the header action1,action2,payoff1,payoff2. For a matrix, write "
                "the title Symmetric above it."
            )
        if complete or (worded and numeric):
            return _ordered(body, players)
    return None


def _headed_columns(header: list[str], players: int) -> list[int] | None:
    """The columns of actions and then of payoffs, each in the players' order, if the header tells them apart."""
    columns = range(len(header))
    payoffs = [column for column in columns if PAYOFF_WORD.search(header[column])]
    actions = [column for column in columns if _ACTION.search(header[column]) and column not in payoffs]
    # A lone "Payoff" in the first column is the corner of a matrix.
    if len(payoffs) == len(header) - players and payoffs != [0]:
        actions = [column for column in columns if column not in payoffs]
    elif actions == list(range(players)):
        payoffs = list(columns[players:])
    else:
        return None
    acting, paid = ([header[column] for column in group] for group in (actions, payoffs))
    movers = side_order(acting) or list(range(players))
    # `Bob's payoff` belongs to the column `Bob`, wherever it stands.
    places = match_labels(stems(paid), stems(acting)) or range(len(paid))
    owners = side_order(paid) or [movers[place] for place in places]
    ranked = sorted(zip(movers, actions, strict=True)) + sorted(zip(owners, payoffs, strict=True))
    return [column for _, column in ranked]


def _ordered(body: Rows, players: int) -> OutcomeList:
    labels = filled_down([list(map(shortest, row[:players])) for row in body])
    body = [own + row[players:] for own, row in zip(labels, body, strict=True)]
    actions = [list(dict.fromkeys(column)) for column in transposed(body)[:players]]
    # Players who share their labels list them alike, whatever the order of the rows.
    actions = [actions[0] if set(own) == set(actions[0]) else own for own in actions]
    check_shape(list(map(len, actions)))
    listed = Counter(tuple(row[:players]) for row in body)
    for outcome in product(*actions):
        if listed[outcome] != 1:
            raise InputError(
                f"The table lists one outcome a row, but ({excerpt(', '.join(outcome))}) has {listed[outcome]} rows. "
                "Give each outcome exactly one."
            )
    payoffs = {tuple(row[:players]): row[players:] for row in body}
    return OutcomeList(actions, [payoffs[outcome] for outcome in product(*actions)])

"""Games in tables and arrays: one matrix, a matrix for each player, pairs of payoffs, or one outcome a row."""

import re
from functools import partial
from pathlib import Path

from enumerator.errors import InputError, excerpt
from enumerator.game.build import check_shape, errors_in, make_game
from enumerator.game.game import Game
from enumerator.game.readers.matrix import Matrix, not_square, positions, read_matrix, without_player_name
from enumerator.game.readers.nested import plain_lists, read_actions, read_payoffs, shape_text
from enumerator.game.readers.outcome_list import PAYOFF_WORD, list_outcomes
from enumerator.game.readers.payoff_cells import has_pairs, is_pair, read_cells
from enumerator.game.tables.binary import read_array
from enumerator.game.tables.labels import named_player, side_order, stems
from enumerator.game.tables.layout import Ambiguous, Table, check_players, read_tables, transposed
from enumerator.game.tables.numbers import counts_up, is_number

_KIND = re.compile(r"(?:(?P<symmetric>symmetric)|(?P<zero_sum>zero[- ]?sum))(?: game)?", re.IGNORECASE)
_ZERO_SUM = re.compile(r"(?<!non)(?<!non[- ])(?<!not )(?<!not a )zero[- ]?sum", re.IGNORECASE)
_AROUND_OWNER = re.compile(r"\b(?:payoffs?|profits?|rewards?|matrix|of|for|to|the|player|firm|agent)\b", re.IGNORECASE)
_CHOICE = (
    "One payoff in each cell could be the row player's in a symmetric game, or in a zero-sum game. To choose, write "
    'the title Symmetric or Zero-sum on a line above the table, or put both payoffs in each cell, as in "(1, -1)".'
)


def read_table_game(path: Path) -> Game:
    return read_tables(path, partial(_game, path.stem))


def read_array_game(path: Path) -> Game:
    """A square matrix, or an array with the players along its first or its last axis."""
    with errors_in(str(path)):
        array = read_array(path)
        players = array.ndim - 1
        players_first = players > 1 and array.shape[0] == players
        check_shape(array.shape[1:] if players_first else array.shape[: max(players, 2)])
        if players_first:
            moved = array.transpose(*range(1, array.ndim), 0)
            if array.shape[-1] == players and not (moved.shape == array.shape and (moved == array).all()):
                raise InputError(
                    f"The array has the shape {shape_text(list(array.shape))}, so the players could run along its "
                    "first axis or its last. Load it in Python, and call from_arrays(*array) for the first or "
                    "from_arrays(array) for the last. Or save it as text, with a matrix for each player."
                )
            array = moved
        if array.ndim > 2 and array.shape[-1] != players:
            raise InputError(
                f"The array has the shape {shape_text(list(array.shape))}, but its first or its last axis must hold "
                f"the payoffs of the {players} players."
            )
        shape, payoffs, mirrored = read_payoffs(plain_lists(array))
        return make_game(path.stem, read_actions(None, shape), payoffs, mirrored=mirrored)


def _game(name: str, tables: list[Table]) -> Game:
    if len(tables) > 1:
        return _from_own_matrices(name, tables)
    (table,) = tables
    rows = without_player_name(table.rows)
    kind = next((match.lastgroup for title in table.titles if (match := _KIND.fullmatch(title))), None)
    paired = has_pairs(rows)
    matrix_of_pairs = paired and any(is_pair(row[1]) for row in rows)
    listed = None if matrix_of_pairs else list_outcomes(rows, titled_matrix=bool(kind))
    if not listed:
        matrix = read_matrix(rows, square=kind != "zero_sum")
    elif len(listed.payoffs[0]) > 1:
        return make_game(name, listed.actions, read_cells(listed.payoffs, table.delimiter))
    else:
        left, top = listed.actions
        cells = (cell for (cell,) in listed.payoffs)
        matrix = Matrix([[next(cells) for _ in top] for _ in left], left, top)
    if paired:
        return make_game(name, matrix.actions, read_cells(matrix.cells, table.delimiter, paired=True))
    _check_row_player(table.titles + (rows[0] if listed else []))
    matrix = matrix._replace(cells=matrix.single_payoffs(table.delimiter))
    if kind == "zero_sum":
        return make_game(name, matrix.actions, [[own, f"-({own})"] for row in matrix.cells for own in row])
    return _symmetric(name, matrix, table.titles, declared=bool(kind))


def _check_row_player(captions: list[str]) -> None:
    for caption in filter(PAYOFF_WORD.search, captions):
        owner = _AROUND_OWNER.sub("", caption).split()
        if len(owner) == 1 and side_order([caption, "player 1"]) == [1, 0]:
            raise InputError(
                f"'{excerpt(caption)}' seems to give the payoffs to the column player, but a single matrix is the row "
                "player's. Give player 1's payoffs, or both players'. If these are player 1's, remove those words."
            )


def _symmetric(name: str, matrix: Matrix, titles: list[str], declared: bool) -> Game:
    height, width = matrix.shape
    if height != width and not (matrix.left and matrix.top):
        raise not_square(height, width)
    matrix = _aligned(matrix, declared)
    game = make_game(name, matrix.actions, read_payoffs(matrix.cells).by_outcome, mirrored=True)
    if not declared and any(map(_ZERO_SUM.search, titles)) and any(own + other for own, other in game.payoffs):
        raise InputError(f"A title mentions a zero-sum game. {_CHOICE}")
    return game


def _from_own_matrices(name: str, tables: list[Table]) -> Game:
    # A second matrix with player 2's name beside its rows is turned round, so that name is never passed over.
    bodies = [t.rows if 1 in (named_player(r[0]) for r in t.rows[1:]) else without_player_name(t.rows) for t in tables]
    first, *others = matrices = [read_matrix(rows, square=False) for rows in bodies]
    if any(other.shape != first.shape for other in others):
        shapes = " and ".join(shape_text(matrix.shape) for matrix in matrices)
        raise InputError(f"The matrices are {shapes}. Each needs a row for each of player 1's actions.")
    matrices = [first, *(_ordered_like(other, first) for other in others)]
    if len(tables) > 2 or any(map(has_pairs, bodies)):
        raise Ambiguous(
            f"There are {len(tables)} tables, which could be parts of one game or separate games. Remove the gaps "
            "between parts, and keep one game in a file. List a game of more than two players one outcome a row."
        )
    own, other = (matrix.single_payoffs(tables[0].delimiter) for matrix in matrices)
    if own == other and first.actions[0] == first.actions[1] and own != transposed(own):
        raise Ambiguous(
            "The two matrices are equal. The players could share their payoffs, or each see a symmetric game from its "
            'own side. For the first, put both payoffs in each cell, as in "(3, 3)". For the second, keep one matrix.'
        )
    if not first.top and len(own) > 2 and counts_up(own[0]) and own[0] == other[0]:
        raise Ambiguous(
            f"Both matrices start with {excerpt(', '.join(own[0]))}, which could be payoffs or the columns' numbers. "
            "Remove that row if it holds no payoffs. Otherwise label the columns."
        )
    payoffs = [pair for rows in zip(own, other, strict=True) for pair in zip(*rows, strict=True)]
    game = make_game(name, first.actions, payoffs)
    # Titles matter only once the tables are known to make a game.
    check_players(tables)
    return game


def _ordered_like(matrix: Matrix, model: Matrix) -> Matrix:
    orders = []
    for labels, wanted, count in zip(matrix[1:], model[1:], model.shape, strict=True):
        order = range(count) if labels in (None, wanted) else positions(wanted or [], labels or [])
        if order is None:
            raise InputError(
                f"One matrix has the labels {excerpt(', '.join(labels or []))}, which the first has not on that side. "
                "Label them alike, with player 1's actions in the rows."
            )
        orders.append(order)
    return model._replace(cells=[[matrix.cells[i][j] for j in orders[1]] for i in orders[0]])


def _aligned(matrix: Matrix, declared: bool) -> Matrix:
    """A symmetric game's columns in the order of its rows."""
    cells, left, top = matrix
    if not left or not top or left == top:
        return Matrix(cells, left or top, left or top)
    if order := positions(left, top):
        return Matrix([[row[column] for column in order] for row in cells], left, left)
    square = len(left) == len(top)
    if square and all(map(_abbreviates, stems(left), stems(top))):
        return matrix
    crossed = any(_abbreviates(row, column) for row in stems(left) for column in stems(top))
    if square and declared and not crossed and not set(left) & set(top):
        return matrix
    labelled = f"The rows are labelled {excerpt(', '.join(left))}, but the columns {excerpt(', '.join(top))}."
    advice = "If the labels are payoffs, fill the corner." if any(map(is_number, left + top)) else ""
    raise InputError(f"{labelled} In a symmetric game they must match. {'' if declared else _CHOICE} {advice}".strip())


def _abbreviates(one: str, other: str) -> bool:
    """A1, A2 against B1, B2 say nothing of the actions, but C, D against Cooperate, Defect do."""
    return one[:1].isalpha() and other[:1].isalpha() and (one.startswith(other) or other.startswith(one))

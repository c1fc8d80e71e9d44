"""Games in tables and arrays: one matrix, a matrix for each player, pairs of payoffs, or one outcome a row."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from enumerator.errors import InputError, excerpt
from enumerator.game.build import check_shape, errors_in, make_game
from enumerator.game.game import Game
from enumerator.game.readers.nested import plain_lists, read_actions, read_payoffs, shape_text
from enumerator.game.readers.outcome_list import PAYOFF_WORD, list_outcomes
from enumerator.game.readers.payoff_cells import check_not_pairs, is_pair, is_payoff, is_surely_pair, read_cells
from enumerator.game.tables.binary import read_array
from enumerator.game.tables.labels import fold, named_player, side_order, stems
from enumerator.game.tables.layout import Ambiguous, Table, check_players, read_tables, transposed
from enumerator.game.tables.numbers import counts_up, is_number
from enumerator.game.tables.text import Rows

_HEADING = re.compile(r"action|strateg|player|payoff|price|game|row|unnamed", re.IGNORECASE)
_KIND = re.compile(r"(?:(?P<symmetric>symmetric)|(?P<zero_sum>zero[- ]?sum))(?: game)?", re.IGNORECASE)
_ZERO_SUM = re.compile(r"(?<!non)(?<!non[- ])(?<!not )(?<!not a )zero[- ]?sum", re.IGNORECASE)
_AROUND_OWNER = re.compile(r"\b(?:payoffs?|profits?|rewards?|matrix|of|for|to|the|player|firm|agent)\b", re.IGNORECASE)
_CHOICE = (
    "One payoff in each cell could be the row player's in a symmetric game, or in a zero-sum game. To choose, write "
    'the title Symmetric or Zero-sum on a line above the table, or put both payoffs in each cell, as in "(1, -1)".'
)


class _Matrix(NamedTuple):
    cells: Rows
    left: list[str] | None
    top: list[str] | None

    @property
    def shape(self) -> list[int]:
        return [len(self.cells), len(self.cells[0])]

    @property
    def actions(self) -> list[list[str]]:
        numbered = read_actions(None, self.shape)
        return [self.left or numbered[0], self.top or numbered[1]]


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
    rows = _without_player_name(table.rows)
    kind = next((match.lastgroup for title in table.titles if (match := _KIND.fullmatch(title))), None)
    paired = _has_pairs(rows)
    matrix_of_pairs = paired and any(is_pair(row[1]) for row in rows)
    listed = None if matrix_of_pairs else list_outcomes(rows, titled_matrix=bool(kind))
    if listed and len(listed.payoffs[0]) > 1:
        cells = [payoff for (payoff,) in read_cells(listed.payoffs, False, table.delimiter)]
        return make_game(name, listed.actions, _in_rows(cells, len(listed.actions)))
    if listed:
        matrix = _Matrix(_in_rows([cell for (cell,) in listed.payoffs], len(listed.actions[1])), *listed.actions)
    else:
        matrix = _matrix(rows, square=kind != "zero_sum")
    if not paired:
        _check_row_player(table.titles + (rows[0] if listed else []))
    if paired:
        return make_game(name, matrix.actions, read_cells(matrix.cells, True, table.delimiter))
    matrix = _with_single_payoffs(matrix, table.delimiter)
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


def _symmetric(name: str, matrix: _Matrix, titles: list[str], declared: bool) -> Game:
    height, width = matrix.shape
    if height != width and not (matrix.left and matrix.top):
        raise _not_square(height, width)
    matrix = _aligned(matrix, declared)
    game = make_game(name, matrix.actions, read_payoffs(matrix.cells).by_outcome, mirrored=True)
    if not declared and any(map(_ZERO_SUM.search, titles)) and any(own + other for own, other in game.payoffs):
        raise InputError(f"A title mentions a zero-sum game. {_CHOICE}")
    return game


def _from_own_matrices(name: str, tables: list[Table]) -> Game:
    # A second matrix with player 2's name beside its rows is turned round, so that name is never passed over.
    bodies = [t.rows if 1 in (named_player(r[0]) for r in t.rows[1:]) else _without_player_name(t.rows) for t in tables]
    first, *others = matrices = [_matrix(rows, square=False) for rows in bodies]
    if any(other.shape != first.shape for other in others):
        shapes = " and ".join(shape_text(matrix.shape) for matrix in matrices)
        raise InputError(f"The matrices are {shapes}. Each needs a row for each of player 1's actions.")
    matrices = [first, *(_ordered_like(other, first) for other in others)]
    if len(tables) > 2 or any(map(_has_pairs, bodies)):
        raise Ambiguous(
            f"There are {len(tables)} tables, which could be parts of one game or separate games. Remove the gaps "
            "between parts, and keep one game in a file. List a game of more than two players one outcome a row."
        )
    own, other = (_with_single_payoffs(m, t.delimiter).cells for m, t in zip(matrices, tables, strict=True))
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


def _ordered_like(matrix: _Matrix, model: _Matrix) -> _Matrix:
    orders = []
    for labels, wanted, count in zip(matrix[1:], model[1:], model.shape, strict=True):
        order = range(count) if labels in (None, wanted) else _positions(wanted or [], labels or [])
        if order is None:
            raise InputError(
                f"One matrix has the labels {excerpt(', '.join(labels or []))}, which the first has not on that side. "
                "Label them alike, with player 1's actions in the rows."
            )
        orders.append(order)
    return model._replace(cells=[[matrix.cells[i][j] for j in orders[1]] for i in orders[0]])


def _without_player_name(rows: Rows) -> Rows:
    """Textbooks put the row player's name in a column of its own, left of the labels."""
    first = [row[0] for row in rows if row[0]]
    named = len(first) == 1 and not is_number(first[0]) and len(rows) > 2 and not any(rows[0][:2])
    return [row[1:] for row in rows] if named else rows


def _has_pairs(rows: Rows) -> bool:
    return len(rows[0]) > 1 and any(is_surely_pair(cell) for row in (rows[0][1:], *rows[1:]) for cell in row)


def _matrix(rows: Rows, square: bool) -> _Matrix:
    """The cells apart from their labels. A symmetric game's labels may stand on one side only."""
    height, width = len(rows), len(rows[0])
    if height < 2 or width < 2:
        raise InputError("Expected at least two rows and two columns, separated by commas, semicolons, tabs or spaces.")
    rows = _with_labels_first(rows)
    if side_order(re.split(r"[/\\]", rows[0][0])) == [1, 0] and not is_payoff(rows[0][0]):
        raise InputError(
            f"The corner '{excerpt(rows[0][0])}' seems to put player 2's actions in the rows. Transpose the table. If "
            "the rows are player 1's after all, empty the corner."
        )
    if _has_pairs(rows):
        header = not any(map(is_pair, rows[0]))
        side = not any(is_pair(row[0]) for row in rows[header:])
    elif square and height == width:
        header = side = _is_labelled(rows)
    elif square and height == width + 1 and counts_up(rows[0]):
        header, side = True, False
    else:
        header, side = _labelled_sides(rows)
        if square and height - header != width - side and not (header and side):
            raise _not_square(height, width)
    matrix = _Matrix(
        [row[side:] for row in rows[header:]],
        [row[0] for row in rows[header:]] if side else None,
        rows[0][side:] if header else None,
    )
    if min(matrix.shape) < 2:
        raise InputError("Expected at least two rows and two columns of payoffs, besides the labels.")
    check_shape(matrix.shape)
    return matrix


def _with_labels_first(rows: Rows) -> Rows:
    """The labels of the rows may stand on the right, under an empty corner."""
    (*top, corner), right = rows[0], [row[-1] for row in rows[1:]]
    labels = all(cell and not is_number(cell) and not is_pair(cell) for cell in top + right)
    return [[row[-1], *row[:-1]] for row in rows] if labels and not corner else rows


def _labelled_sides(rows: Rows) -> tuple[bool, bool]:
    """Whether there are labels above and on the left. Words on one side only are labels if the rest are numbers."""
    top, left = rows[0], [row[0] for row in rows]
    for side, rest, sides in ((top, rows[1:], (True, False)), (left, [row[1:] for row in rows], (False, True))):
        if all(side) and not any(map(is_number, side)) and all(is_number(cell) for row in rest for cell in row):
            return sides
    both = _is_labelled(rows)
    return both, both


def _is_labelled(rows: Rows) -> bool:
    """Whether both the first row and the first column are labels."""
    (corner, *top), left = rows[0], [row[0] for row in rows[1:]]
    if not corner or (_HEADING.search(corner) and not is_payoff(corner)):
        return True
    if len(rows) < 3 or is_number(corner):
        return len(top) > 1 and bool(_HEADING.search(corner))
    same = sorted(map(fold, top)) == sorted(map(fold, left))
    words = [not any(map(is_number, line)) for line in (top, left)]
    numeric = all(is_number(cell) for row in rows[1:] for cell in row[1:])
    if (same or all(words)) and (_HEADING.search(corner) or not all(map(is_payoff, [corner, *top, *left]))):
        return True
    # A lone letter in the corner of numbers is as likely to be a parameter.
    if same and numeric and (all(words) or (len(corner) > 1 and len(set(top)) == len(top) and corner.isidentifier())):
        return True
    if same or (numeric and any(words)):
        raise InputError(
            f"The first row and column, from '{excerpt(corner)}', could be labels or payoffs. Put labels both above "
            "the columns and left of the rows, and leave the corner between them empty."
        )
    return False


def _with_single_payoffs(matrix: _Matrix, delimiter: str) -> _Matrix:
    alike = not (matrix.left and matrix.top) or _positions(matrix.left, matrix.top) is not None
    check_not_pairs(matrix.cells, decimal_commas=delimiter == ";" and alike)
    cells = [payoff for (payoff,) in read_cells(matrix.cells, False, delimiter)]
    return matrix._replace(cells=_in_rows(cells, matrix.shape[1]))


def _aligned(matrix: _Matrix, declared: bool) -> _Matrix:
    """A symmetric game's columns in the order of its rows."""
    cells, left, top = matrix
    if not left or not top or left == top:
        return _Matrix(cells, left or top, left or top)
    if order := _positions(left, top):
        return _Matrix([[row[column] for column in order] for row in cells], left, left)
    square = len(left) == len(top)
    if square and all(map(_abbreviates, stems(left), stems(top))):
        return matrix
    crossed = any(_abbreviates(row, column) for row in stems(left) for column in stems(top))
    if square and declared and not crossed and not set(left) & set(top):
        return matrix
    labelled = f"The rows are labelled {excerpt(', '.join(left))}, but the columns {excerpt(', '.join(top))}."
    advice = "If the labels are payoffs, fill the corner." if any(map(is_number, left + top)) else ""
    raise InputError(f"{labelled} In a symmetric game they must match. {'' if declared else _CHOICE} {advice}".strip())


def _positions(wanted: list[str], labels: list[str]) -> list[int] | None:
    # R calls the first row 1 or [1,], and the first column V1, X1 or [,1].
    for spell in (str, fold, lambda label: re.sub(r"^[VX](?=[0-9])|[][,]", "", label)):
        position = {spell(label): index for index, label in enumerate(labels)}
        if len(position) == len(labels) and sorted(position) == sorted(map(spell, wanted)):
            return [position[spell(label)] for label in wanted]
    return None


def _abbreviates(one: str, other: str) -> bool:
    """A1, A2 against B1, B2 say nothing of the actions, but C, D against Cooperate, Defect do."""
    return one[:1].isalpha() and other[:1].isalpha() and (one.startswith(other) or other.startswith(one))


def _not_square(height: int, width: int) -> InputError:
    return InputError(
        f"The table has {height} rows and {width} columns. A symmetric game's matrix must be square. For another "
        'game, put both payoffs in each cell, as in "(3, 3)"; or leave an empty row between a matrix for each player; '
        "or write the title Zero-sum above it."
    )


def _in_rows(cells: list[str], width: int) -> Rows:
    return [cells[start : start + width] for start in range(0, len(cells), width)]

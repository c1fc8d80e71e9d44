"""A matrix of payoffs, told apart from the labels around it."""

import re
from typing import NamedTuple

from enumerator.errors import InputError, excerpt
from enumerator.game.build import check_shape
from enumerator.game.readers.nested import read_actions
from enumerator.game.readers.payoff_cells import check_not_pairs, has_pairs, is_pair, is_payoff, read_cells
from enumerator.game.tables.labels import fold, side_order
from enumerator.game.tables.numbers import counts_up, is_number
from enumerator.game.tables.text import Rows

_HEADING = re.compile(r"action|strateg|player|payoff|price|game|row|unnamed", re.IGNORECASE)


class Matrix(NamedTuple):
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

    def single_payoffs(self, delimiter: str) -> Rows:
        alike = not (self.left and self.top) or positions(self.left, self.top) is not None
        check_not_pairs(self.cells, decimal_commas=delimiter == ";" and alike)
        return read_cells(self.cells, delimiter)


def read_matrix(rows: Rows, square: bool) -> Matrix:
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
    if has_pairs(rows):
        header = not any(map(is_pair, rows[0]))
        side = not any(is_pair(row[0]) for row in rows[header:])
    elif square and height == width:
        header = side = _is_labelled(rows)
    elif square and height == width + 1 and counts_up(rows[0]):
        header, side = True, False
    else:
        header, side = _labelled_sides(rows)
        if square and height - header != width - side and not (header and side):
            raise not_square(height, width)
    matrix = Matrix(
        [row[side:] for row in rows[header:]],
        [row[0] for row in rows[header:]] if side else None,
        rows[0][side:] if header else None,
    )
    if min(matrix.shape) < 2:
        raise InputError("Expected at least two rows and two columns of payoffs, besides the labels.")
    check_shape(matrix.shape)
    return matrix


def without_player_name(rows: Rows) -> Rows:
    """Textbooks put the row player's name in a column of its own, left of the labels."""
    first = [row[0] for row in rows if row[0]]
    named = len(first) == 1 and not is_number(first[0]) and len(rows) > 2 and not any(rows[0][:2])
    return [row[1:] for row in rows] if named else rows


def positions(wanted: list[str], labels: list[str]) -> list[int] | None:
    # R calls the first row 1 or [1,], and the first column V1, X1 or [,1].
    for spell in (str, fold, lambda label: re.sub(r"^[VX](?=[0-9])|[][,]", "", label)):
        position = {spell(label): index for index, label in enumerate(labels)}
        if len(position) == len(labels) and sorted(position) == sorted(map(spell, wanted)):
            return [position[spell(label)] for label in wanted]
    return None


def not_square(height: int, width: int) -> InputError:
    return InputError(
        f"The table has {height} rows and {width} columns. A symmetric game's matrix must be square. For another "
        'game, put both payoffs in each cell, as in "(3, 3)"; or leave an empty row between a matrix for each player; '
        "or write the title Zero-sum above it."
    )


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

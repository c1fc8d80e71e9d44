"""Payoff matrices in CSV: the row player's in a symmetric game, or both payoffs in each cell.

Labels and parameters are both words, and a comma can separate cells, payoffs or decimals. So each reading is
tried, and a table that can be read in two ways is refused.
"""

import re
from itertools import product
from typing import NamedTuple

from enumerator.errors import InputError, excerpt
from enumerator.game.build import check_shape, make_game, ring_for, to_polynomial
from enumerator.game.game import Game
from enumerator.game.readers.nested import payoff_text, read_actions, read_payoffs
from enumerator.game.readers.spreadsheet import DELIMITERS, Rows, is_number, number_style, readings

_HEADING = re.compile(r"action|strateg|player|payoff|price|game|row|unnamed", re.IGNORECASE)
_SPACED_PAIR = re.compile(r"[-+−]?[0-9.]+ +[-+−]?[0-9.]+")
_DATE = re.compile(r"\d+([-/])\d+\1\d+|\d+-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")


class _Matrix(NamedTuple):
    cells: Rows
    row_labels: list[str] | None
    column_labels: list[str] | None


def parse_csv(text: str, default_name: str) -> Game:
    games, errors = {}, []
    for delimiter, rows in readings(text):
        try:
            games[delimiter] = _game(default_name, rows, delimiter)
        except InputError as error:
            errors.append(error)
    if not games:
        raise errors[0]
    if len(games) > 1:
        raise InputError(
            f"The cells could be separated by {' or by '.join(DELIMITERS[d] for d in games)}, which give different "
            'games. Write pairs of payoffs as "(3, 3)", and decimals with a point.'
        )
    return games.popitem()[1]


def _game(name: str, rows: Rows, delimiter: str) -> Game:
    rows = _without_player_name(rows)
    if len(rows) < 2 or len(rows[0]) < 2:
        raise InputError("Expected at least two rows and two columns, separated by commas, semicolons or tabs.")
    paired = any(_is_pair(cell) and not is_number(cell) for row in (rows[0][1:], *rows[1:]) for cell in row)
    matrix = _paired_matrix(rows) if paired else _square_matrix(rows)
    shape = [len(matrix.cells), len(matrix.cells[0])]
    if min(shape) < 2:
        raise InputError("Expected at least two rows and two columns of payoffs, besides the labels.")
    check_shape(shape)
    if not paired:
        _check_not_pairs(matrix, delimiter)
        _check_not_outcomes(matrix.cells)
    cells = [
        _payoffs(cell, paired, f"Row {i}, column {j} of the payoffs")
        for i, row in enumerate(matrix.cells, start=1)
        for j, cell in enumerate(row, start=1)
    ]
    plain = number_style([payoff for cell in cells for payoff in cell], delimiter)
    payoffs = [list(map(plain, cell)) for cell in cells]
    if not paired:
        _, payoffs, _ = read_payoffs(
            [[own for (own,) in payoffs[i : i + shape[1]]] for i in range(0, len(cells), shape[1])]
        )
    numbered = read_actions(None, shape)
    actions = [matrix.row_labels or numbered[0], matrix.column_labels or numbered[1]]
    return make_game(name, actions, payoffs, mirrored=not paired)


def _without_player_name(rows: Rows) -> Rows:
    """Textbooks put the row player's name in a column of its own, left of the labels."""
    first = [row[0] for row in rows if row[0]]
    named = len(first) == 1 and not is_number(first[0]) and len(rows) > 2 and not any(rows[0][:2])
    return [row[1:] for row in rows] if named else rows


def _paired_matrix(rows: Rows) -> _Matrix:
    header = not any(map(_is_pair, rows[0]))
    side = not any(_is_pair(row[0]) for row in rows[header:])
    return _without_labels(rows, header, side)


def _square_matrix(rows: Rows) -> _Matrix:
    height, width = len(rows), len(rows[0])
    if height == width:
        return _aligned(_without_labels(rows, True, True)) if _is_labelled(rows) else _Matrix(rows, None, None)
    matrix = _without_labels(rows, height > width, width > height)
    labels = matrix.row_labels or matrix.column_labels or []
    numeric = all(is_number(cell) for row in matrix.cells for cell in row)
    if abs(height - width) > 1 or not numeric or not all(label and not is_number(label) for label in labels):
        raise InputError(
            f"The table has {height} rows and {width} columns. The row player's matrix must be square, with labels "
            'on both sides or on none. For any other game, put both payoffs in each cell, as in "(3, 3)".'
        )
    return _Matrix(matrix.cells, labels, labels)


def _without_labels(rows: Rows, header: bool, side: bool) -> _Matrix:
    return _Matrix(
        [row[side:] for row in rows[header:]],
        [row[0] for row in rows[header:]] if side else None,
        rows[0][side:] if header else None,
    )


def _is_labelled(rows: Rows) -> bool:
    """Whether the first row and column of a square table are labels."""
    (corner, *top), left = rows[0], [row[0] for row in rows[1:]]
    if not corner:
        return True
    if len(rows) < 3:
        return False
    same = sorted(map(str.casefold, top)) == sorted(map(str.casefold, left))
    words = [not any(map(is_number, line)) for line in (top, left)]
    numeric = all(is_number(cell) for row in rows[1:] for cell in row[1:])
    if is_number(corner):
        return False
    if (same or all(words)) and (_HEADING.search(corner) or not all(map(_is_payoff, [corner, *top, *left]))):
        return True
    if same and numeric and all(words):
        return True
    if same or (numeric and any(words)):
        raise InputError(
            f"The first row and column, from '{excerpt(corner)}', could be labels or payoffs. Put labels both above "
            "the columns and left of the rows, and leave the corner between them empty."
        )
    return False


def _aligned(matrix: _Matrix) -> _Matrix:
    """A symmetric game's columns in the order of its rows."""
    cells, left, top = matrix.cells, matrix.row_labels or [], matrix.column_labels or []
    # R calls the rows 1, 2, … and the columns V1, V2, …
    for spell in (str, str.casefold, lambda label: label.removeprefix("V")):
        position = {spell(label): index for index, label in enumerate(top)}
        if sorted(position) == sorted(map(spell, left)):
            return _Matrix([[row[position[spell(label)]] for label in left] for row in cells], left, left)
    shuffled = _initials(left) != _initials(top) and sorted(_initials(left)) == sorted(_initials(top))
    if left != top and (shuffled or set(left) & set(top) or any(map(is_number, left + top))):
        raise InputError(
            f"The rows are labelled {excerpt(', '.join(left))}, but the columns {excerpt(', '.join(top))}. One payoff "
            "in each cell makes a symmetric game, in which they must match. If these are payoffs, fill the corner."
        )
    return matrix


def _initials(labels: list[str]) -> tuple[str, ...]:
    """The first letter in which the labels differ."""
    return next((letters for letters in zip(*map(str.casefold, labels), strict=False) if len(set(letters)) > 1), ())


def _check_not_pairs(matrix: _Matrix, delimiter: str) -> None:
    """`3,3` is a decimal between semicolons and `3/3` a fraction, unless the table looks like one of pairs."""
    cells = [cell for row in matrix.cells for cell in row]
    commas = all("," in cell for cell in cells) and (delimiter != ";" or matrix.row_labels != matrix.column_labels)
    if commas or _mirrored(matrix.cells, ","):
        raise InputError(
            f"The cell {excerpt(cells[0])} could be two payoffs or one number with a decimal comma. Write pairs "
            'as "(3, 3)", and decimals with a point.'
        )
    doubtful = cells if _mirrored(matrix.cells, "/") else list(filter(_SPACED_PAIR.fullmatch, cells))
    if doubtful:
        raise InputError(f'The cell {excerpt(doubtful[0])} could be two payoffs or one. Write pairs as "(3, 3)".')


def _mirrored(cells: Rows, mark: str) -> bool:
    """Whether the cells, split at `mark`, are the pairs of a symmetric game."""
    pairs = [[cell.split(mark) for cell in row] for row in cells]
    return all(pair[1:] and pair == pairs[j][i][::-1] for i, row in enumerate(pairs) for j, pair in enumerate(row))


def _check_not_outcomes(cells: Rows) -> None:
    """A 2×2 game with a row for each outcome, as in `C,D,0,5`, happens to be square."""
    first, second = ({row[k] for row in cells} for k in (0, 1))
    listed = sorted(tuple(row[:2]) for row in cells) == sorted(product(first, second))
    if len(first) == len(second) == 2 and listed and not any(map(is_number, first | second)):
        raise InputError(
            "Each row seems to give two actions and their payoffs. Write a matrix instead: a row for each of "
            'player 1\'s actions, and both payoffs in each cell, as in "(3, 3)".'
        )


def _payoffs(cell: str, paired: bool, place: str) -> list[str]:
    if not cell:
        raise InputError(f"{place} is empty. Fill it in, with 0 if that is the payoff.")
    parts = _parts(cell) if paired else [cell]
    if paired and len(parts) != 2:
        raise InputError(f"{place} is '{excerpt(cell)}', but other cells hold two payoffs. Write it as \"(3, 3)\".")
    for part in parts:
        if _DATE.fullmatch(part) or re.fullmatch(r"\([0-9.,]+\)", part):
            raise InputError(f"{place} is '{part}', like a date or an accountant's minus. Format it as a plain number.")
    return [payoff_text(part, place) for part in parts]


def _parts(cell: str) -> list[str]:
    # In `(a), (b)` the outer brackets do not belong together.
    bracketed = cell[:1] + cell[-1:] in ("()", "[]") and not re.match(r"[^()]*\)", cell[1:-1])
    inner = cell[1:-1] if bracketed else cell
    return [part.strip() for part in inner.split(";" if ";" in inner else ",")]


def _is_pair(cell: str) -> bool:
    parts = _parts(cell)
    return len(parts) == 2 and all(is_number(part) or _is_payoff(part) for part in parts)


def _is_payoff(cell: str) -> bool:
    try:
        to_polynomial(cell, ring_for([cell]))
    except InputError:
        return is_number(cell)
    return True

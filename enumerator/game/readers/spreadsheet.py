"""CSV text as a table of cells, however a spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Sequence

from enumerator import limits
from enumerator.errors import InputError, excerpt

Rows = list[list[str]]


DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_IGNORED = re.compile(r"# |```|[\s,;]*+$")
_WORDS = re.compile(r"[^\W\d][:,.]? +\w")
_NUMBER = re.compile(
    r"""[-+−]?(?:
      [0-9]++/[0-9]++
    | (?=[.,]?[0-9])[0-9]*+(?:[.,][0-9]*+)?(?:[eE][-+]?[0-9]++)?
    | [1-9][0-9]{0,2}(?:(?:,[0-9]{3})++(?:\.[0-9]++)? | (?:\.[0-9]{3})++(?:,[0-9]++)?))""",
    re.VERBOSE,
)
_GROUPED = {mark: re.compile(rf"[-+−]?[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+") for mark in ".,"}


def read_rows(text: str) -> Rows:
    """The cells, with decimal points, and without titles, notes, empty rows and empty columns."""
    delimiter, rows = readings(text)[0]
    plain = number_style([cell for row in rows for cell in row], delimiter)
    return [list(map(plain, row)) for row in rows]


def readings(text: str) -> list[tuple[str, Rows]]:
    """The table under each delimiter that splits the most rows evenly, likeliest first."""
    declared = re.match(r'"?sep=(.)"?\r?\n', text)
    body, delimiters = (text[declared.end() :], declared[1]) if declared else (text, "".join(DELIMITERS))
    lines = [line.rstrip(" \r\n") + "\n" for line in io.StringIO(body, newline="") if not _IGNORED.match(line)]
    if len(lines) > limits.CSV_ROWS:
        raise InputError(f"The table has {len(lines):,} rows; the limit is {limits.CSV_ROWS:,}.")
    found, errors = {}, []
    for delimiter in delimiters:
        try:
            found[delimiter] = _split(lines, delimiter)
        except csv.Error as error:
            errors.append(error)
    splitting = {delimiter: _even_rows(rows) for delimiter, rows in found.items()}
    if errors and not any(splitting.values()):
        raise InputError(f"This is not valid CSV: {errors[-1]}. Check that each quote is closed.")
    kept = [delimiter for delimiter, count in splitting.items() if count == max(splitting.values())]
    return [(delimiter, _trim(found[delimiter])) for delimiter in kept]


def number_style(cells: Sequence[str], delimiter: str) -> Callable[[str], str]:
    """A function that writes this table's numbers with a decimal point and no marks between thousands."""
    numbers = [cell for cell in cells if is_number(cell)]
    marked = {max(".,", key=cell.rfind): cell for cell in numbers if _shows_decimal_mark(cell)}
    if len(marked) > 1:
        raise InputError(f"The table has both {marked['.']} and {marked[',']}. Use one decimal mark throughout.")
    decimal = next(iter(marked), "," if delimiter == ";" else ".")
    thousands = "." if decimal == "," else ","

    def plain(cell: str) -> str:
        if not is_number(cell):
            return cell
        if thousands in cell and not (marked and _GROUPED[thousands].fullmatch(cell.partition(decimal)[0])):
            raise InputError(
                f"In {excerpt(cell)}, '{thousands}' could mark decimals or thousands. Remove any marks between "
                f"thousands, and write decimals with '{decimal}'."
            )
        return cell.replace(thousands, "").replace(decimal, ".").replace("−", "-")

    return plain


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _even_rows(rows: Rows) -> int:
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _shows_decimal_mark(number: str) -> bool:
    return any(mark in number for mark in ".,") and not any(form.fullmatch(number) for form in _GROUPED.values())


def _split(lines: list[str], delimiter: str) -> Rows:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = ([cell.strip() for cell in _rejoin(row, delimiter)] for row in reader)
    return [row for row in rows if any(row)]


def _rejoin(row: list[str], delimiter: str) -> list[str]:
    """People type `(3, 3)` without the quotes that CSV wants."""
    cells: list[str] = []
    for cell in row:
        if cells and re.fullmatch(r"\s*\([^()]*", cells[-1]) and cell.rstrip().endswith(")"):
            cells[-1] += f"{delimiter} {cell}"
        else:
            cells.append(cell)
    return cells


def _trim(rows: Rows) -> Rows:
    width = max(map(len, rows), default=0)
    if len(rows) * width > limits.CSV_CELLS:
        raise InputError(
            f"The table has {len(rows):,} rows and {width:,} columns; the limit is {limits.CSV_CELLS:,} cells."
        )
    rows = _without_captions(rows)
    # R writes no corner above the labels of the rows.
    if rows[1:] and {len(row) - 1 for row in rows[1:]} == {len(rows[0])} and all(row[-1] for row in rows):
        rows[0] = rows[0] if any(map(is_number, rows[0])) else ["", *rows[0]]
    columns = zip(*(row + [""] * (width - len(row)) for row in rows), strict=True)
    return [list(row) for row in zip(*(column for column in columns if any(column)), strict=True)]


def _without_captions(rows: Rows) -> Rows:
    """A title above the table is one cell of text, and a note below it one cell of several words."""
    if _split_title(rows):
        rows = rows[1:]
    filled = [[cell for cell in row if cell] for row in rows]
    body = [index for index, cells in enumerate(filled) if len(cells) > 1]
    if not body:
        return rows
    title = [len(cells) == 1 and not is_number(cells[0]) for cells in filled]
    note = [len(cells) == 1 and bool(_WORDS.search(cells[0])) for cells in filled]
    return [row for i, row in enumerate(rows) if not (title[i] if i < body[0] else i > body[-1] and note[i])]


def _split_title(rows: Rows) -> bool:
    """Whether the first row is a title that its own commas have split, above labels with an empty corner."""
    if len(rows) < 2 or not rows[0][0] or rows[1][0]:
        return False
    title, labels = (list(filter(None, row)) for row in rows[:2])
    return 1 < len(title) <= len(labels) and bool(_WORDS.search(", ".join(title)))

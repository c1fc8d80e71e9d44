"""Text as rows of cells, under each delimiter that could separate them."""

import csv
import io
import re
from collections import Counter

from enumerator import limits
from enumerator.errors import InputError
from enumerator.game.tables.labels import named_player

Rows = list[list[str]]

DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
COMMENT = "# "

_MARKUP = re.compile(r"```|(?=.*(?:--|-:?\|))[-:|+= ]++$")
_EMPHASIS = re.compile(r"(\*\*|[*`$])(.+)\1")
_PROSE = re.compile(r"(?:[^\W\d]|['’])[^\W\d][:,.]? +[^\W\d]{2}|\w:")


def split_text(text: str) -> dict[str, Rows]:
    """The rows under each delimiter that splits the most of them evenly, likeliest first. A comment is one cell."""
    declared = re.match(r'"?sep=(.)"?\r?\n', text)
    body = text[declared.end() :] if declared else text
    lines = [line.rstrip(" \n") for line in io.StringIO(body, newline=None) if not _MARKUP.match(line)]
    lines = _without_blank_runs(lines)
    if len(lines) > limits.CSV_ROWS:
        raise InputError(f"The table has {len(lines):,} rows; the limit is {limits.CSV_ROWS:,}.")
    found, errors = {}, []
    for delimiter in declared[1] if declared else DELIMITERS:
        try:
            found[delimiter] = _split_at_spaces(lines) if delimiter == " " else _split(lines, delimiter)
        except csv.Error as error:
            errors.append(error)
    even = {delimiter: _commonest_width(rows)[1] for delimiter, rows in found.items()}
    # In `3,3 0,5` the commas split the rows as evenly as the spaces do, but into a mixture of pairs and numbers.
    if even.get(" ") and all("," in cell for row in found[" "] if len(row) > 1 for cell in row[1:]):
        even[" "] += 1
    if errors and not any(even.values()):
        raise InputError(f"This is not valid CSV: {errors[-1]}. Check that each quote is closed.")
    # Spaces also occur inside cells, so they must do better than the others, and rule out none of them.
    most = max((count for delimiter, count in even.items() if delimiter != " "), default=0)
    kept = [delimiter for delimiter, count in even.items() if count >= most + (delimiter == " " and not declared)]
    return {delimiter: found[delimiter] for delimiter in sorted(kept, key=lambda d: -even[d] if even[d] > 1 else 0)}


def _without_blank_runs(lines: list[str]) -> list[str]:
    """A spreadsheet can save thousands of empty rows, and one says as much."""
    lines = [line if line.strip(" \t,;") else "" for line in lines]
    return [line for line, above in zip(lines, ["", *lines], strict=False) if line or above]


def _commonest_width(rows: Rows) -> tuple[int, int]:
    """The width that most rows of several cells have, the greater in a tie, and the number of those rows."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.items(), key=lambda item: item[::-1], default=(0, 0))


def _split(lines: list[str], delimiter: str) -> Rows:
    quoted = ('"' + line.replace('"', '""') + '"' if line.startswith(COMMENT) else line for line in lines)
    reader = csv.reader((line + "\n" for line in quoted), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = [[cell.strip() for cell in _rejoin(row, delimiter)] for row in reader]
    if delimiter != "|":
        return rows
    return [[match[2] if (match := _EMPHASIS.fullmatch(cell)) else cell for cell in row] for row in rows]


def _split_at_spaces(lines: list[str]) -> Rows:
    """Spaces separate a title's words too, so a line that cannot be a row of the table stays whole."""
    lines = [" ".join(line.split()) for line in lines]
    rows = _split([re.sub(r" ?([,;|]) ?", r"\1", line) for line in lines], " ")
    if len(rows) != len(lines):
        return rows
    width, _ = _commonest_width([row for row, line in zip(rows, lines, strict=True) if not _PROSE.search(line)] or rows)
    for index, (line, row) in enumerate(zip(lines, rows, strict=True)):
        alone = not any(lines[index - 1 : index]) and not any(lines[index + 1 : index + 2])
        above_header = index == 0 and [len(below) for below in rows[1:2]] == [width - 1]
        prose = _PROSE.search(line) and (alone or above_header or ": " in line or len(row) not in (width - 1, width))
        names_player = len(row) == 2 and named_player(line) is not None and len(row[0]) > 3 and row[1].isdigit()
        if prose or names_player:
            rows[index] = [line]
    return rows


def _rejoin(row: list[str], delimiter: str) -> list[str]:
    """People type `(3, 3)` and `[3, 3]` without the quotes that CSV wants."""
    cells: list[str] = []
    pending: list[str] = []
    depth = 0
    for cell in row:
        if pending or cell.lstrip().startswith(("(", "[")):
            depth += cell.count("(") + cell.count("[") - cell.count(")") - cell.count("]")
        pending.append(cell)
        if depth <= 0:
            cells.append(f"{delimiter.strip()} ".join(pending))
            pending, depth = [], 0
    return cells + pending

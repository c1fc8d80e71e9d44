"""Text as rows of cells, under each delimiter that could separate them."""

import csv
import re
from collections import Counter
from contextlib import suppress

from enumerator import limits
from enumerator.errors import InputError

Rows = list[list[str]]

DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", "&": "ampersands", " ": "spaces"}
COMMENT = "# "

# What Markdown, plain text and LaTeX draw around cells, and what each stands for.
_MARKUP = {
    r"^(?:```.*|---++|===++|\$\$)$|\\(?:begin|end)\{[a-zA-Z*]++\}(?:\{[^}\n]*+\})?": "\n\n",
    r"^(?=.*(?:--|==|-:?\|))[-:|+= ]++$\n?|\\(?:[hc]line|[a-z]{3,6}rule)\b(?:\{[-0-9]++\})? *+\n?": "",
    r"\\\\(?!\w) *+\n?": "\n",
}
_EMPHASIS = re.compile(r"(\*\*|[*`$])(.+)\1")
# Numbers in brackets, as in `A = [3 0; 5 1]` or `array([[3, 0], [5, 1]])`, on lines of their own.
_ARRAY = re.compile(
    r"""^(?P<name>\w+[ ]?=[ ]?)? (?:(?:np\.)?array\()?
    \[ (?P<rows>(?:\s*+\[[^][]*+\],?)++ | [^][]++) \s*+\] \)?;?[ ]*+(?:[%#].*)?$""",
    re.MULTILINE | re.VERBOSE,
)
_PROSE = re.compile(r"(?:[^\W\d]|['’])[^\W\d][:,.]? +[^\W\d]{2}|\w:")
_CAPTION = re.compile(r"\w: |^\w+ =|^(?:player|firm|agent|game|table|run|experiment|treatment) [0-9]+$", re.IGNORECASE)
_REMARK = re.compile(rf"{COMMENT}|(?:note|source)s?: ", re.IGNORECASE)


def split_text(text: str) -> dict[str, Rows]:
    """The rows under each delimiter that splits the most of them evenly, likeliest first. A comment is one cell."""
    text = re.sub(r"\r\n?", "\n", text)
    declared = re.match(r'"?sep=(.)"?\n', text)
    lines = _lines(text[declared.end() :] if declared else text)
    delimiters = declared[1] if declared else DELIMITERS
    found = {}
    for delimiter in delimiters:
        with suppress(csv.Error):
            found[delimiter] = _split_at_spaces(lines) if delimiter == " " else _split(lines, delimiter)
    even = {delimiter: _commonest_width(rows)[1] for delimiter, rows in found.items()}
    # In `3,3 0,5` the commas split the rows as evenly as the spaces do, but into a mixture of pairs and numbers.
    if even.get(" ") and all("," in cell for row in found[" "] if "," in "".join(row) for cell in row[1:]):
        even[" "] += 1
    if len(found) < len(delimiters) and not any(even.values()):
        raise InputError("This is not valid CSV. Check that each quote is closed.")
    # Spaces also occur inside cells, so they must do better than the others, and rule out none of them.
    most = max((count for delimiter, count in even.items() if delimiter != " "), default=0)
    kept = [delimiter for delimiter, count in even.items() if count >= most + (delimiter == " " and not declared)]
    return {delimiter: found[delimiter] for delimiter in sorted(kept, key=lambda d: -even[d] if even[d] > 1 else 0)}


def _lines(text: str) -> list[str]:
    """The lines without their markup. A spreadsheet can save thousands of empty rows, and one says as much."""
    text = _without_arrays(text)
    for markup, meaning in _MARKUP.items():
        text = re.sub(markup, meaning, text, flags=re.MULTILINE)
    lines = [line.rstrip(" ") if line.strip(" \t,;") else "" for line in text.rstrip("\n").split("\n")]
    lines = [line for line, above in zip(lines, ["", *lines], strict=False) if line or above]
    if len(lines) > limits.CSV_ROWS:
        raise InputError(f"The table has {len(lines):,} rows; the limit is {limits.CSV_ROWS:,}.")
    return lines


def _without_arrays(text: str) -> str:
    """Every array becomes a table, or none does, since one that stayed on its line could pass for a title."""
    unwrapped, count = _ARRAY.subn(_unwrapped, text)
    # Among others like it, the line `[[3, 3], [0, 5]]` could be a row of pairs.
    bare_lines = any("\n" not in array[0] and not array["name"] for array in _ARRAY.finditer(text))
    return text if "[" in unwrapped or (count > 1 and bare_lines) else unwrapped


def _unwrapped(array: re.Match[str]) -> str:
    rows = re.findall(r"\[(.*?)\]", array["rows"], re.DOTALL) or re.split(r";\s*|\n", array["rows"].strip())
    return "\n".join([array["name"] or "", *(" ".join(row.split()) for row in rows), ""])


def _commonest_width(rows: Rows) -> tuple[int, int]:
    """The width that most rows of several cells have, the greater in a tie, and the number of those rows."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.items(), key=lambda item: item[::-1], default=(0, 0))


def _split(lines: list[str], delimiter: str) -> Rows:
    quoted = ('"' + line.replace('"', '""') + '"' if _REMARK.match(line) else line for line in lines)
    reader = csv.reader((line + "\n" for line in quoted), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = [[cell.strip() for cell in _rejoin(row, delimiter)] for row in reader]
    if delimiter not in "|&":
        return rows
    return [[match[2] if (match := _EMPHASIS.fullmatch(cell)) else cell for cell in row] for row in rows]


def _split_at_spaces(lines: list[str]) -> Rows:
    """Spaces separate a title's words too, so a line of words that cannot be a row of the table stays whole."""
    lines = [" ".join(line.split()) for line in lines]
    rows = _split([re.sub(r" ?([,;|&]) ?", r"\1", line) for line in lines], " ")
    if len(rows) != len(lines):
        return rows
    plain = [row for row, line in zip(rows, lines, strict=True) if not _PROSE.search(line)]
    width = _commonest_width(plain)[0] or _commonest_width(rows)[0]
    labels = {row[0] for row in rows if len(row) == width > 0}
    sizes = [0, *map(len, rows), 0]
    for index, (line, row) in enumerate(zip(lines, rows, strict=True)):
        above, size, below = sizes[index : index + 3]
        # A header may lack its corner. Away from the other rows, it is known by their labels.
        fits = (size, below) == (width - 1, width) or (size == width and width in (above, below))
        if _CAPTION.search(line) or (_PROSE.search(line) and not fits and not labels.issuperset(row[1:])):
            rows[index] = [line]
    return rows


def _rejoin(row: list[str], delimiter: str) -> list[str]:
    """People type `(3, 3)` and `[3, 3]` without the quotes that CSV wants."""
    cells: list[str] = []
    pending: list[str] = []
    depth = 0
    for cell in row:
        depth += cell.count("(") + cell.count("[") - cell.count(")") - cell.count("]")
        pending.append(cell)
        if depth <= 0:
            cells.append(f"{delimiter.strip()} ".join(pending))
            pending, depth = [], 0
    return cells + pending

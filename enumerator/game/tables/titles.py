"""Which lines of a file are a table's rows, and which are titles or notes."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from enumerator.game.tables.labels import named_player
from enumerator.game.tables.numbers import is_number
from enumerator.game.tables.text import COMMENT, Rows

_WORDS = re.compile(r"[^\W\d][:,.]* +\w")


class Title(NamedTuple):
    row: int
    """The number of the table's rows above it."""
    column: int
    text: str


def separate_titles(lines: Rows) -> tuple[Rows, list[Title], set[int]]:
    """The table's rows, the titles among them, and the rows that follow a gap. Notes below are left out."""
    filled = [_filled(line) for line in lines]
    widest = max(map(len, filled), default=0)
    # A cell that recurs in the table is a label, and starts neither a title nor a note.
    uses = Counter(cell for cells in filled if len(cells) > 1 for cell in cells)
    start, end = _preamble(lines, uses), len(lines)
    while end and all(_is_note(cell, widest) and not uses[cell] for cell in filled[end - 1]):
        end -= 1
    rows: Rows = []
    titles, gaps = [Title(0, 0, ", ".join(cells)) for cells in filled[:start] if cells], set()
    for line, below in pairwise(lines[start:end]):
        if _is_title(line, widest) and not _heads_column(line, below):
            titles += [Title(len(rows), column, text) for column, text in enumerate(line) if text]
            gaps.add(len(rows))
        else:
            rows.append(line)
    rows += lines[start:end][-1:]
    # A repeated header starts a second table as a gap does.
    if rows and not is_number(rows[0][0]):
        gaps.update(i for i, row in enumerate(rows) if row[1:] == rows[0][1:] and is_corner(row[0]))
    return rows, titles, gaps - {0, len(rows)}


def is_player(cell: str) -> bool:
    """`A` and `p1` name a player in a title, but in a cell they could be payoffs."""
    return len(cell) > 2 and named_player(cell) is not None


def is_corner(cell: str) -> bool:
    return not cell or is_player(cell)


def is_text(line: list[str]) -> bool:
    return len(_filled(line)) < 2 and not any(map(is_number, line))


def _preamble(lines: Rows, uses: Counter[str]) -> int:
    """The number of opening lines that are sentences or details, though a delimiter may have split them.

    They end at a header that is wider or has an empty corner, or at a gap above rows that they cannot be the header of.
    """
    numbered = [(index, line) for index, line in enumerate(lines) if any(line) and not line[0].startswith(COMMENT)]
    end, above, worded = 0, 0, False
    for count, ((index, line), (_, below)) in enumerate(pairwise(numbered)):
        cells = _filled(line)
        numbers = sum(map(is_number, cells))
        cornered = not line[0] and (worded or above != len(line))
        header = cornered or (not numbers and above < len(cells) and any(map(is_number, below)))
        apart = index > numbered[count - 1][0] + 1 and (above == len(cells) == 1 or above < len(cells) - 1)
        if count and ((header and (worded or count == 1)) or (apart and worded)):
            end = index
        if line[: len(cells)] != cells or is_number(line[0]) or numbers > 1 or uses[line[0]] > 1:
            break
        above, worded = max(above, len(cells)), worded or any(map(_WORDS.search, cells))
    return end


def _is_note(cell: str, widest: int) -> bool:
    return cell.startswith(COMMENT) or (widest > 1 and bool(_WORDS.search(cell)))


def _is_title(line: list[str], widest: int) -> bool:
    """A comment, or cells of text that each stand alone above several columns. An empty line has none."""
    cells = _filled(line)
    if len(cells) == 1 and cells[0].startswith(COMMENT):
        return True
    apart = not any(left and right for left, right in pairwise(line))
    return apart and 2 * len(cells) <= widest and not any(map(is_number, cells))


def _heads_column(line: list[str], below: list[str]) -> bool:
    """Whether the line's one cell heads a column beside row labels, as pandas writes a series."""
    labelled = len(line) == len(below) == 2 and all(below) and (below[0] == "0" or not is_number(below[0]))
    return labelled and any(line) and not line[0] and named_player(line[1]) is None


def _filled(line: list[str]) -> list[str]:
    return list(filter(None, line))

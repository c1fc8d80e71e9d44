"""Where a file's tables are: what separates their cells, and the gaps between them.

A comma can separate cells, payoffs or decimals, and an empty row can be a slip or divide two tables. So every
layout that fits is handed to the caller's reader, and a file that makes sense in two ways is refused.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

from enumerator import limits
from enumerator.errors import InputError, excerpt
from enumerator.files import read_bytes, read_text
from enumerator.game.build import errors_in
from enumerator.game.tables.binary import read_workbook
from enumerator.game.tables.labels import named_player
from enumerator.game.tables.numbers import counts_up, is_number
from enumerator.game.tables.text import COMMENT, DELIMITERS, Rows, split_text
from enumerator.game.tables.titles import Title, is_corner, is_player, is_text, separate_titles

Result = TypeVar("Result")

_UNNAMED_SHEET = re.compile(r"(?:sheet|tabelle|feuille?|hoja|foglio|blad|planilha) ?[0-9]*", re.IGNORECASE)


class Ambiguous(InputError):
    """A layout that makes sense but cannot be used, so that no other layout may be chosen in its place."""


class Table(NamedTuple):
    """A rectangle of cells, with the lines of text above it. A workbook has no delimiter."""

    rows: Rows
    titles: list[str]
    delimiter: str


Reader = Callable[[list[Table]], Result]
"""Makes sense of a file's tables, or raises InputError."""


def read_tables(path: Path, reader: Reader[Result]) -> Result:
    content = read_bytes(path) if path.suffix.lower() == ".xlsx" else read_text(path)
    with errors_in(str(path)):
        return parse_tables(content, reader) if isinstance(content, str) else _parse_sheets(content, reader)


def parse_tables(text: str, reader: Reader[Result]) -> Result:
    splits = split_text(text)
    results: dict[str, Result] = {}
    errors = []
    for delimiter, lines in splits.items():
        try:
            if all(lines != splits[other] for other in results):
                results[delimiter] = _read_lines(lines, delimiter, reader)
        except InputError as error:
            errors.append(error)
    if not results:
        raise errors[0]
    # Spaces separate cells only where nothing else can.
    fitting = [delimiter for delimiter in results if delimiter != " "] or [" "]
    if len(fitting) > 1:
        raise InputError(
            f"The cells could be separated by {' or by '.join(DELIMITERS[d] for d in fitting)}, which give different "
            'tables. Write pairs of payoffs as "(3, 3)", and decimals with a point.'
        )
    return results[fitting[0]]


def check_players(tables: Sequence[Table]) -> None:
    """Several tables stand for the players in order, unless their titles say otherwise."""
    titles = _own_titles(tables)
    for player, own in enumerate(titles):
        named = set(map(named_player, own)) - {None}
        # The first table also has the title of the whole file.
        if player not in named and (named or (own and player > 0)):
            raise Ambiguous(
                f"Table {player + 1} of {len(tables)} is titled '{excerpt(own[-1])}'. The tables could be one for each "
                "player, or have nothing to do with each other. Title them Player 1, Player 2 in that order, or keep "
                "only one in the file."
            )


def filled_down(labels: Rows) -> Rows:
    """pandas, and people who merge cells, write a repeated label only once."""
    filled = labels[:1]
    for row in labels[1:]:
        filled.append([label or above for label, above in zip(row, filled[-1], strict=True)])
    return filled


def transposed(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def without_row_numbers(rows: Rows) -> Rows:
    """pandas and R number the rows in a first column with no heading."""
    heading, *numbers = (row[0] for row in rows)
    counted = counts_up(numbers) or counts_up(numbers, first=1)
    return [row[1:] for row in rows] if counted and not heading and len(rows[0]) > 1 else rows


def _own_titles(tables: Sequence[Table]) -> list[list[str]]:
    """What each table is called and the others are not. A player's name can also stand in the corner."""
    titles = [table.titles + list(filter(is_player, table.rows[0][:1])) for table in tables]
    shared = set(titles[0]).intersection(*titles)
    return [[title for title in own if title not in shared] for own in titles]


def _parse_sheets(data: bytes, reader: Reader[Result]) -> Result:
    filled = [sheet for sheet in read_workbook(data) if sheet.rows]
    sheets = [sheet for sheet in filled if not all(map(is_text, sheet.rows))] or filled
    if hidden := [sheet.name for sheet in sheets if sheet.hidden]:
        raise InputError(f"The hidden sheet {hidden[0]} holds a table. Show it if it belongs here, or else delete it.")
    if len(sheets) < 2:
        return _read_lines(sheets[0].rows if sheets else [], "", reader)
    tables = []
    for sheet in sheets:
        name = [] if _UNNAMED_SHEET.fullmatch(sheet.name) else [sheet.name]
        tables += [table._replace(titles=name + table.titles) for table in _layouts(sheet.rows, "")[0]]
    with errors_in(f"the sheets {excerpt(', '.join(sheet.name for sheet in sheets))}"):
        return reader(tables)


def _read_lines(lines: Rows, delimiter: str, reader: Reader[Result]) -> Result:
    layouts = _layouts(lines, delimiter)
    if len(layouts) == 1:
        return reader(layouts[0])
    results, errors = [], []
    for tables in layouts:
        try:
            results.append(reader(tables))
        except Ambiguous:
            raise
        except InputError as error:
            errors.append(error)
    (whole,), blocks = layouts
    if not results:
        raise InputError(f"Read as one table: {errors[0]}\nRead as {len(blocks)} tables: {errors[1]}")
    if not errors:
        raise InputError(
            f"This could be one table of {len(whole.rows)} rows and {len(whole.rows[0])} columns, or a table for each "
            "player. For one table, remove the empty row or column inside it. Otherwise write Player 1 and Player 2 "
            "above the tables."
        )
    return results[0]


def _layouts(lines: Rows, delimiter: str) -> list[list[Table]]:
    """The lines as one table, as equal blocks if gaps divide them so, or as both."""
    width = max(map(len, lines), default=0)
    if len(lines) * width > limits.CSV_CELLS:
        raise InputError(
            f"The table has {len(lines):,} rows and {width:,} columns; the limit is {limits.CSV_CELLS:,} cells."
        )
    rows, titles, gaps = separate_titles(lines)
    if not rows:
        raise InputError("There is no table in it.")
    columns = transposed([row + [""] * (width - len(row)) for row in _with_corners(rows, delimiter)])
    places = [place for place, column in enumerate(columns) if any(column)]
    columns = [columns[place] for place in places]
    rows = transposed(columns)

    def table(cells: Rows, own: list[Title]) -> Table:
        return Table(cells, [title.text.removeprefix(COMMENT).strip(" \t,;:=") for title in own], delimiter)

    blocks = []
    for start, end, block in _blocks(rows, gaps):
        blocks.append(table(block, [title for title in titles if start <= title.row < end]))
    if not blocks:
        column_gaps = {index for index, (left, right) in enumerate(pairwise(places), start=1) if right > left + 1}
        edges = [0, *(place + 1 for place in places)]
        for start, end, block in _blocks(columns, column_gaps):
            own = [title for title in titles if edges[start] <= title.column < edges[end]]
            blocks.append(table(transposed(block), own))
    inside = [title.text for title in titles if title.row and not title.text.startswith(COMMENT)]
    if blocks and (inside or 1 in map(named_player, _own_titles(blocks)[1])):
        return [blocks]
    if inside:
        raise InputError(
            f"The line '{excerpt(inside[0])}' stands inside the table. Fill in its cells, or start it with '# ' if it "
            "is a comment. If it is the title of a second table, give both tables the same rows and columns."
        )
    return [[table(rows, titles)], blocks] if blocks else [[table(rows, titles)]]


def _with_corners(rows: Rows, delimiter: str) -> Rows:
    """R, and any table aligned by spaces, has no corner above the labels of the rows."""
    header = rows[0]
    body = [row for row in rows if row != header]
    if not delimiter or {len(row) - 1 for row in body} != {len(header)} or not all(row[-1] for row in rows):
        return rows
    counted = counts_up(header) or header == [row[0] for row in body]
    if any(map(is_number, header)) and not (delimiter == " " and counted):
        return rows
    return [["", *row] if row == header else row for row in rows]


def _blocks(lines: Rows, gaps: set[int]) -> list[tuple[int, int, Rows]]:
    """The equal blocks that gaps divide rows or columns into, each with its start and end. They may share labels."""
    words_above_numbers = not any(map(is_number, lines[0])) and all(all(map(is_number, line)) for line in lines[1:])
    for shared in (0, 1) if words_above_numbers or is_corner(lines[0][0]) else (0,):
        for count in (len(gaps) + 1, 2):
            size, rest = divmod(len(lines) - shared, count)
            starts = [shared + size * k for k in range(count)]
            if count > 1 and not rest and size * len(lines[0]) > 3 and gaps.issuperset(starts[1:]):
                return [(s * (s > shared), s + size, lines[:shared] + lines[s : s + size]) for s in starts]
    return []

"""What a report says, apart from the format that shows it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")

DEFAULT_ROWS = 40


@dataclass(frozen=True)
class Math:
    """A formula that we wrote, in the plain syntax of JSON output: `R + delta*T > T + delta*P`."""

    text: str


Line = str | Math | tuple[str | Math, ...]
"""Strings are always shown as text, whatever characters they hold."""
Cell = Line | list[Line]

BREAK = Math("\n")
"""A piece that starts a new line. Users' text is never a formula, so it cannot do that."""


@dataclass(frozen=True)
class Table:
    columns: Sequence[Line]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    caption: Line = ""
    """For a paper. By default it is the document's title, followed by the table's."""
    label: str = ""
    """What LaTeX's `\\ref` takes after `tab:`. By default it is made from the titles and the facts."""
    key: Sequence[Line] = ()
    """Sentences on how to read the table, beyond those that `glossary` has for its headings."""


@dataclass(frozen=True)
class Document:
    title: str
    facts: Sequence[tuple[str, Line]] = ()
    tables: Sequence[Table] = ()
    notes: Sequence[Line] = ()


class View(ABC, Generic[Result]):
    """How one kind of result is shown."""

    def __init__(self, result: Result) -> None:
        self.result = result

    @abstractmethod
    def json(self) -> dict[str, Any]:
        """Everything. Fractions, algebraic numbers, polynomials, ratios and conditions may stay as they are."""

    @abstractmethod
    def records(self) -> Iterable[Sequence[object]]:
        """Everything, for CSV: the header and then the rows."""

    @abstractmethod
    def document(self, limit: int) -> Document:
        """A report for people, with at most `limit` rows in a table."""

    def for_paper(self, limit: int) -> Document:
        """The report without what it says twice for the sake of a reader at the console."""
        return self.document(limit)


def without_blank_columns(table: Table) -> Table:
    used = [i for i in range(len(table.columns)) if any(row[i] for row in table.rows)]
    return with_columns(table, used)


def with_columns(table: Table, kept: Sequence[int]) -> Table:
    rows = [[row[i] for i in kept] for row in table.rows]
    return replace(table, columns=[table.columns[i] for i in kept], rows=rows)


def lines(cell: Cell) -> list[tuple[str | Math, ...]]:
    """A cell as lines of pieces, with control characters made visible."""
    split: list[list[str | Math]] = []
    for line in cell if isinstance(cell, list) else [cell]:
        split.append([])
        for piece in line if isinstance(line, tuple) else (line,):
            if piece is BREAK:
                split.append([])
            else:
                split[-1].append(printable(piece) if isinstance(piece, str) else piece)
    return list(map(tuple, split))


def stacked(given: Iterable[Line]) -> Line:
    """Several lines, where one is expected."""
    return tuple(piece for line in given for piece in (BREAK, *(line if isinstance(line, tuple) else (line,))))[1:]


def printable(text: str) -> str:
    return re.sub("[\x00-\x1f\x7f-\x9f]", lambda match: " " if match[0].isspace() else repr(match[0])[1:-1], text)


def joined(pieces: Iterable[str | Math], separator: str = ", ") -> tuple[str | Math, ...]:
    return tuple(part for piece in pieces for part in (separator, piece))[1:]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: Fraction | float) -> str:
    """Rounded, but never to 100% unless it is everything."""
    text = f"{float(100 * share):.3g}"
    return ">99.9%" if text == "100" and share < 1 else f"{text}%"


def cut_note(total: int, limit: int, noun: str = "rows") -> list[Line]:
    """The note for a table that was cut to `limit` rows."""
    if total <= limit:
        return []
    return [f"Showing {limit:,} of {total:,} {noun}. Raise --limit for more; JSON and CSV hold them all."]

"""Documents as rich tables."""

import io
import os
import sys

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from enumerator.render.document import Cell, Document, Math, Table, lines
from enumerator.render.writers.formulas import to_unicode

_UNBOUNDED_WIDTH = 140


def renderable(document: Document) -> RenderableType:
    facts = RichTable.grid(padding=(0, 2))
    facts.add_column(style="dim", no_wrap=True)
    facts.add_column(overflow="fold")
    for label, value in document.facts:
        facts.add_row(_text(label), _text(value))
    parts: list[RenderableType] = [_text(document.title, "bold"), facts]
    for table in document.tables:
        parts += ["", *([_text(table.title, "bold")] if table.title else []), _table(table)]
    return Group(*parts, *([""] if document.notes else []), *map(_text, document.notes))


def to_text(document: Document, terminal: bool = False) -> str:
    """With `terminal`, it is styled and fitted for standard output if that is one."""
    if terminal and sys.stdout.isatty():
        console = Console()
    else:
        width = None if "COLUMNS" in os.environ else _UNBOUNDED_WIDTH
        console = Console(file=io.StringIO(), force_jupyter=False, color_system=None, width=width)
    with console.capture() as capture:
        console.print(renderable(document))
    return "".join(line.rstrip() + "\n" for line in capture.get().splitlines())


def _table(table: Table) -> RichTable:
    spaced = any(isinstance(cell, list) and len(cell) > 1 for row in table.rows for cell in row)
    shown = RichTable(box=box.HORIZONTALS, show_lines=spaced, border_style="dim", pad_edge=False, padding=(0, 0, 0, 1))
    for column in table.columns:
        shown.add_column(_text(column), overflow="fold")
    for row in table.rows:
        shown.add_row(*map(_text, row))
    return shown


def _text(cell: Cell, style: str = "") -> Text:
    """`Text` is never read as markup, so a label such as [red] stays as typed."""
    return Text("\n", style).join(
        Text.assemble(*((to_unicode(p.text), "cyan") if isinstance(p, Math) else p for p in line))
        for line in lines(cell)
    )

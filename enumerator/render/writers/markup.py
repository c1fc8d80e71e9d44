"""Documents as Markdown and HTML."""

import re
from collections.abc import Callable, Iterable
from html import escape

from enumerator.render.document import Cell, Document, Math, Table, lines
from enumerator.render.writers.formulas import to_unicode


def to_markdown(document: Document) -> str:
    blocks = [f"## {_markdown(document.title)}"]
    blocks.append("\n".join(f"- **{_markdown(label)}:** {_markdown(value)}" for label, value in document.facts))
    for table in document.tables:
        header, *rows = (" | ".join(map(_markdown, row)) for row in [table.columns, *table.rows])
        blocks.append(f"### {_markdown(table.title)}" if table.title else "")
        blocks.append("\n".join(f"| {row} |" for row in [header, " | ".join(["---"] * len(table.columns)), *rows]))
        blocks.append(" ".join(map(_markdown, table.key)))
    return "\n\n".join(filter(None, [*blocks, *map(_markdown, document.notes)])) + "\n"


def to_html(document: Document) -> str:
    facts = "".join(f"<li><b>{cell_html(label)}:</b> {cell_html(value)}</li>" for label, value in document.facts)
    notes = "".join(f"<p>{cell_html(note)}</p>" for note in document.notes)
    return f"<h3>{cell_html(document.title)}</h3><ul>{facts}</ul>{''.join(map(table_html, document.tables))}{notes}"


def table_html(table: Table) -> str:
    def row(tag: str, cells: Iterable[Cell]) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align:left">{cell_html(c)}</{tag}>' for c in cells) + "</tr>"

    caption = f"<caption>{cell_html(table.title)}</caption>" if table.title else ""
    body = "".join(row("td", cells) for cells in table.rows)
    key = "".join(f"<p>{cell_html(line)}</p>" for line in table.key)
    return f"<table>{caption}<thead>{row('th', table.columns)}</thead><tbody>{body}</tbody></table>{key}"


def cell_html(cell: Cell) -> str:
    return _inline(cell, escape)


def _markdown(cell: Cell) -> str:
    # `<` opens a tag only before a character that is not a space.
    return _inline(cell, lambda text: re.sub(r"[\\`*_\[\]|&$~]|<(?! )", r"\\\g<0>", text))


def _inline(cell: Cell, escaped: Callable[[str], str]) -> str:
    return "<br>".join(
        escaped("".join(to_unicode(piece.text) if isinstance(piece, Math) else piece for piece in line))
        for line in lines(cell)
    )

"""Documents as LaTeX fragments, to be included in a paper.

Every column has a fixed share of the line and wraps in it, so a table fits whatever the page's width.
"""

import re
import textwrap
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from enumerator.render import glossary
from enumerator.render.document import Cell, Document, Math, Table, lines, with_columns
from enumerator.render.writers.formulas import to_latex, to_unicode
from enumerator.render.writers.latex_text import escape

_PREAMBLE = r"% Needs \usepackage{booktabs,longtable}"
_ROW_END = r" \tabularnewline"
# Unlike \bottomrule, it allows no page break after it.
_RULE_ABOVE_KEY = r"\noalign{\nobreak\vskip\aboverulesep\hrule height\heavyrulewidth\nobreak\vskip 3pt}"
# The facts without which a table cannot be read.
_SETTING = ("Assuming", "At", "Limit", "Actions", "Moves", "Memory", "View", "Errors", "Ties")

# Widths are in points of small type, on the narrowest common page: that of a standard article.
_LINE = 345
_GAP = 8
_INDENT = 5  # of a line that has wrapped, which must not read as a new one
_LETTER, _CAPITAL, _SPACE, _SIGN = 4.3, 6.6, 2.9, 7.0
_LONGEST_WORD = 16  # characters; a longer one may break
_ROW_LINES = 12  # a page can break only between rows, so a taller one is written as several

_Pieces = tuple[str | Math, ...]


def to_latex_document(document: Document) -> str:
    """The facts are the key of a first table that has no title of its own, and otherwise an opening paragraph."""
    facts = " ".join(f"{_sentence(label)}: {_sentence(value)}." for label, value in document.facts)
    opens_with_table = bool(document.tables) and not document.tables[0].title
    blocks = [] if opens_with_table else [_paragraph(rf"\textbf{{{_sentence(document.title)}.}} {facts}")]
    labels: list[str] = []
    for table in document.tables:
        label = _label(document, table)
        labels.append(f"{label}-{len(labels) + 1}" if label in labels else label)
        setting = facts if len(labels) == 1 else rf"The setting is that of Table~\ref{{{labels[0]}}}."
        if len(labels) == 1 and not opens_with_table:
            setting = " ".join(f"{name}: {_sentence(value)}." for name, value in document.facts if name in _SETTING)
        key = [setting * bool(facts), *map(_sentence, [*glossary.key(table, document), *table.key])]
        caption = table.caption or ". ".join(filter(None, [document.title, table.title]))
        blocks += _tables(table, _sentence(caption), labels[-1], " ".join(filter(None, key)))
    blocks += [_paragraph(_sentence(note)) for note in document.notes]
    return f"{_PREAMBLE}\n" + "\n\n".join(blocks) + "\n"


def _label(document: Document, table: Table) -> str:
    """The titles' words, and a checksum that tells apart two runs of one command in the same paper."""
    if table.label:
        return "tab:" + re.sub("[^A-Za-z0-9:.-]+", "-", table.label)
    titles = unicodedata.normalize("NFKD", f"{document.title} {table.title}").encode("ascii", "ignore").decode()
    words = re.findall("[a-z]+", titles.lower().replace("'", ""))
    checksum = zlib.crc32(repr((document.title, table.columns, document.facts)).encode(errors="replace"))
    return "tab:" + "-".join([*words[:8], f"{checksum:08x}"[:4]])


def _paragraph(text: str) -> str:
    return rf"{{\smallskip\raggedright\noindent {text}\par}}"


def _tables(table: Table, caption: str, label: str, key: str) -> list[str]:
    """One table, or one in several parts if its columns cannot stand side by side."""
    parts = [with_columns(table, columns) for columns in _column_groups(table)]
    continued = rf"\caption[]{{{caption} (continued)}}"
    written = []
    for index, part in enumerate(parts):
        opening = continued if index else rf"\caption{{{caption}}}\label{{{label}}}"
        body = _longtable(part, opening, continued, key if index == len(parts) - 1 else "")
        written.append(r"\addtocounter{table}{-1}" * bool(index) + body)
    return written


def _longtable(table: Table, caption: str, continued: str, key: str) -> str:
    widths = _widths(table)
    columns = "".join(rf"p{{{int(1000 * width / _LINE) / 1000}\linewidth}}" for width in widths)
    header = rf"\toprule {' '.join(_rows(table.columns, widths))} \midrule"
    spaced = any(len(lines(cell)) > 1 for row in table.rows for cell in row)
    rows = ["\n".join(_rows(row, widths)) for row in table.rows]
    footer = rf"\multicolumn{{{len(widths)}}}{{@{{}}p{{\linewidth}}@{{}}}}{{\raggedright {key}}}{_ROW_END}"
    return "\n".join(
        [
            rf"{{\footnotesize\setlength{{\tabcolsep}}{{{_GAP // 2}pt}}\setlength{{\LTcapwidth}}{{\linewidth}}%",
            rf"\def\cell{{\raggedright\hangindent={_INDENT}pt\relax}}%",
            rf"\begin{{longtable}}{{@{{}}{columns}@{{}}}}",
            caption + _ROW_END,
            rf"{header} \endfirsthead",
            continued + _ROW_END,
            rf"{header} \endhead",
            (" \\addlinespace\n" if spaced else "\n").join(rows) + "*" * bool(rows),  # no page break before the key
            _RULE_ABOVE_KEY + footer if key else r"\bottomrule",
            r"\end{longtable}}",
        ]
    )


def _rows(cells: Sequence[Cell], widths: Sequence[float]) -> Iterator[str]:
    for row in zip_longest(*map(_portions, cells, widths), fillvalue=""):
        yield " & ".join(rf"\cell {portion}" if portion else "" for portion in row) + _ROW_END


def _portions(cell: Cell, width: float) -> list[str]:
    """A cell's lines, in runs of about `_ROW_LINES` once they have wrapped."""
    room = _ROW_LINES * width
    runs: list[list[str]] = [[]]
    used = 0.0
    for line in (part for whole in lines(cell) if any(whole) for part in _split(whole, room)):
        length = max(_width(line), width)
        if runs[-1] and used + length > room:
            runs.append([])
            used = 0
        runs[-1].append(_line(line))
        used += length
    return [r"\par\cell ".join(run) for run in runs]


def _split(line: _Pieces, room: float) -> Iterator[_Pieces]:
    """A line in parts no longer than `room`. Formulas are cut at their spaces only."""
    if _width(line) <= room:
        yield line
        return
    characters, part = int(room / _CAPITAL), list[str | Math]()
    for piece in line:
        is_formula = isinstance(piece, Math)
        text = piece.text if isinstance(piece, Math) else piece
        for chunk in textwrap.wrap(
            text, characters, drop_whitespace=False, break_long_words=not is_formula, break_on_hyphens=False
        ):
            if part and _width(part) + len(chunk) * _LETTER > room:
                yield tuple(part)
                part = []
            part.append(Math(chunk) if is_formula else chunk)
    yield tuple(part)


def _column_groups(table: Table) -> list[list[int]]:
    """Columns that fit side by side. Each group starts with the first column."""
    least = [narrowest + _GAP for narrowest, _ in _extents(table)]
    groups = [[0]]
    for column in range(1, len(least)):
        if len(groups[-1]) > 1 and sum(least[i] for i in [*groups[-1], column]) - _GAP > _LINE:
            groups.append([0])
        groups[-1].append(column)
    return groups


def _widths(table: Table) -> list[float]:
    """The widest columns give way first, down to their longest words. Together they fill the line."""
    extents = _extents(table)
    room = _LINE - _GAP * (len(extents) - 1)
    for cap in range(room, 0, -1):
        widths = [max(narrowest, min(widest, cap)) for narrowest, widest in extents]
        if sum(widths) <= room:
            break
    return [width * room / sum(widths) for width in widths]


def _extents(table: Table) -> list[tuple[float, float]]:
    """For each column, the width of its longest word and of its longest line. A heading may take two lines."""
    extents = []
    for heading, *cells in zip(table.columns, *table.rows, strict=True):
        body = {line for cell in cells for line in lines(cell)}
        words = {word for line in [*lines(heading), *body] for word in _shown(line).split()}
        narrowest = max((_width([word[:_LONGEST_WORD]]) for word in words), default=0) + _INDENT
        heading_width = max(map(_width, lines(heading))) / 2
        extents.append((narrowest, max([narrowest, heading_width, *map(_width, body)]) + _SPACE))
    return extents


def _shown(line: Sequence[str | Math]) -> str:
    return "".join(to_unicode(piece.text) if isinstance(piece, Math) else piece for piece in line)


def _width(line: Sequence[str | Math]) -> float:
    return sum(map(_character_width, _shown(line)))


def _character_width(character: str) -> float:
    if character.isupper() or character in "mw%":
        return _CAPITAL
    if character in " .,:;()il":
        return _SPACE
    return _LETTER if character.isalnum() or character == "/" else _SIGN


def _sentence(cell: Cell) -> str:
    return "; ".join(map(_line, lines(cell)))


def _line(line: _Pieces) -> str:
    return "".join(_formula(piece.text) if isinstance(piece, Math) else _text(piece) for piece in line)


def _formula(formula: str) -> str:
    """TeX breaks a formula after its signs, but never inside a long number or a long quotient."""
    written = to_latex(formula)
    if any(len(word) > _LONGEST_WORD for word in to_unicode(formula).split()):
        written = re.sub(r"\d{8}(?=\d)|/|\\cdot ", r"\g<0>\\allowbreak ", written)
    return f"${written}$"


def _text(text: str) -> str:
    words = re.split("( +)", unicodedata.normalize("NFC", text))
    return "".join(map(_word, words))


def _word(word: str) -> str:
    if re.match("--[a-z]", word):  # an option, which TeX would set with a dash
        return "-{}" + _word(word[1:])
    size = _LONGEST_WORD if len(word) <= _LONGEST_WORD else _LONGEST_WORD // 2
    return r"\allowbreak{}".join(escape(word[start : start + size]) for start in range(0, len(word), size))

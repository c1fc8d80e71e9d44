"""Documents as LaTeX fragments, to be included in a paper."""

import re
import unicodedata

from enumerator.render.document import Cell, Document, Math, Table, lines
from enumerator.render.writers.formulas import to_latex, to_unicode

_PREAMBLE = r"% Needs \usepackage{booktabs,longtable}"
_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi"
_GREEK += " mathit{o} pi rho varsigma sigma tau upsilon phi chi psi omega"
_SYMBOLS = dict(zip(map(chr, range(ord("α"), ord("ω") + 1)), _GREEK.split(), strict=True))
_SYMBOLS |= {
    "→": "to",
    "×": "times",
    "≥": "ge",
    "≤": "le",
    "≈": "approx",
    "±": "pm",
    "∞": "infty",
    "·": "cdot",
}
_SYMBOLS |= {"↔": "leftrightarrow", "✓": "surd", "…": "ldots", "∪": "cup"}
_ESCAPES = {symbol: rf"$\{name}$" for symbol, name in _SYMBOLS.items()}
_ESCAPES |= {special: "\\" + special for special in "&%$#_{}"} | {special: f"${special}$" for special in "<>|"}
# Braces keep a leading [ or * from being read as an option of the line break before it.
_ESCAPES |= {"[": "{[}", "*": "{*}", "−": "$-$", "–": "--", "—": "---", "’": "'"}
_ESCAPES |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_ESCAPES |= {letter: rf"$\{name}$" for letter, name in zip("ΓΔΘΛΞΠΣΥΦΨΩ", _CAPITALS.split(), strict=True)}
# LaTeX reads these as they are. Its default font encoding lacks the second set, which every installation has in T1.
_KNOWN = re.compile("[ -\u017f‘“”€™•†‡‰ȘșȚț]")
_ONLY_IN_T1 = "«»‹›„‚ÐðÞþĐđŊŋĄąĘęĮįŲų"
_UNKNOWN = "ĦħĸĿŀŉŦŧſ"
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0331",
        "`'^~=u.\"rHvdcb",
        strict=True,
    )
)
_LINE_CHARACTERS = 72  # of small type, across the text of a standard article
_SHORT = 12


def to_latex_document(document: Document) -> str:
    facts = " ".join(f"{_cell(label)}: {_cell(value)}." for label, value in document.facts)
    blocks = [rf"\noindent\textbf{{{_cell(document.title)}.}} {facts}", *map(_table, document.tables)]
    blocks += [rf"\noindent {_cell(note)}" for note in document.notes]
    return f"{_PREAMBLE}\n" + "\n\n".join(blocks) + "\n"


def _table(table: Table) -> str:
    header, *rows = (" & ".join(map(_cell, row)) + r" \tabularnewline" for row in [table.columns, *table.rows])
    spaced = any(isinstance(cell, list) and len(cell) > 1 for row in table.rows for cell in row)
    return "\n".join(
        [
            rf"{{\footnotesize\setlength{{\tabcolsep}}{{4pt}}\begin{{longtable}}{{@{{}}{_columns(table)}@{{}}}}",
            *([rf"\caption{{{_cell(table.title)}}} \tabularnewline"] if table.title else []),
            *(rf"\toprule {header} \midrule \{end}" for end in ("endfirsthead", "endhead")),
            (" \\addlinespace\n" if spaced else "\n").join(rows),
            r"\bottomrule",
            r"\end{longtable}}",
        ]
    )


def _columns(table: Table) -> str:
    """Short columns take their natural width, and long ones wrap in a share of what is left."""
    widths = [max(map(_width, column)) for column in zip(table.columns, *table.rows, strict=True)]
    room, cap = _LINE_CHARACTERS - 2 * len(widths), max(widths)
    while cap > _SHORT and sum(min(width, cap) for width in widths) > room:
        cap -= 1
    return "".join("l" if w <= cap else rf"p{{{cap / _LINE_CHARACTERS:.2f}\linewidth}}" for w in widths)


def _width(cell: Cell) -> int:
    return sum(len(to_unicode(p.text) if isinstance(p, Math) else p) + 1 for line in lines(cell) for p in line)


def _cell(cell: Cell) -> str:
    return "; ".join(
        "".join(f"${to_latex(piece.text)}$" if isinstance(piece, Math) else _text(piece) for piece in line)
        for line in lines(cell)
    )


def _text(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def _character(character: str) -> str:
    """pdfLaTeX stops at a character that it has no command for, so those show their code."""
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character in _ONLY_IN_T1:
        return rf"{{\fontencoding{{T1}}\selectfont {character}}}"
    if _KNOWN.fullmatch(character) and character not in _UNKNOWN:
        return character
    decomposed = unicodedata.normalize("NFD", character)
    letter, marks = decomposed[0], decomposed[1:]
    if letter.isascii() and letter.isalpha() and all(mark in _ACCENTS for mark in marks):
        for mark in marks:
            letter = rf"\{_ACCENTS[mark]}{{{letter}}}"
        return letter
    return f"{{[}}U+{ord(character):04X}]"

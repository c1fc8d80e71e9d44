"""Any text as LaTeX that shows it, with no package."""

import re
import unicodedata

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


def escape(text: str) -> str:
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

"""Plain formulas typeset in Unicode or LaTeX."""

import re
from collections.abc import Callable

_GREEK = {"delta": "δ", "Delta": "Δ", "epsilon": "ε", "tau": "τ"}
_LATEX_GREEK = {
    "alpha",
    "beta",
    "gamma",
    "delta",
    "Delta",
    "eta",
    "theta",
    "kappa",
    "lambda",
    "mu",
    "rho",
    "sigma",
    "tau",
}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_OWN_RATE = re.compile(r"(delta|epsilon)([0-9]+)")
_TOKEN = re.compile(r"\*\*\d+|sqrt\(\d+\)|[A-Za-z]\w*|\d+(?:\.\d+)?(?:e[-+]?\d+)?|[<>~]=|.")


def to_unicode(formula: str) -> str:
    """`R + δT > T + δP`."""
    return _typeset(formula, _unicode_token, "·")


def to_latex(formula: str) -> str:
    """The formula for use in math mode."""
    return _typeset(formula, _latex_token, r"\cdot ").strip()


def _typeset(formula: str, spell: Callable[[str], str], times: str) -> str:
    # A fraction in front of a product would read as dividing by all of it.
    tokens = _TOKEN.findall(re.sub(r"(?<![\w*])(\d+/\d+)\*", r"(\1)*", formula))
    padded = zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)
    return "".join(
        spell(token) if token != "*" else times if _is_word(before) or _is_word(after) or after.isdigit() else ""
        for before, token, after in padded
    )


def _is_word(token: str) -> bool:
    return token.isidentifier() and len(token) > 1 and token not in _GREEK and not _OWN_RATE.fullmatch(token)


def _unicode_token(token: str) -> str:
    if token.startswith("**"):
        return token[2:].translate(_SUPERSCRIPTS)
    if token.startswith("sqrt("):
        return f"√{token[5:-1]}"
    if match := _OWN_RATE.fullmatch(token):
        return _GREEK[match[1]] + match[2].translate(_SUBSCRIPTS)
    return {**_GREEK, "-": "−", ">=": "≥", "<=": "≤", "~=": "≈"}.get(token, token)


def _latex_token(token: str) -> str:
    if token.startswith("**"):
        return f"^{{{token[2:]}}}"
    if token.startswith("sqrt("):
        return rf"\sqrt{{{token[5:-1]}}}"
    if match := _OWN_RATE.fullmatch(token):
        return f"{_latex_token(match[1]).strip()}_{{{match[2]}}}"
    if token in _LATEX_GREEK:
        return rf"\{token} "
    if match := re.fullmatch(r"([A-Za-z])_([A-Za-z0-9]+)", token):
        return f"{match[1]}_{{{match[2]}}}"
    if _is_word(token):
        return r"\mathit{" + token.replace("_", r"\_") + "}"
    return {"epsilon": r"\varepsilon ", ">=": r"\ge ", "<=": r"\le ", "~=": r"\approx ", "%": r"\%"}.get(token, token)

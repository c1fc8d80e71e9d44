"""The cells of a payoff table, which hold one payoff each or two."""

import re
from itertools import chain

from enumerator.errors import InputError, excerpt
from enumerator.game.build import ring_for, to_polynomial
from enumerator.game.readers.nested import payoff_text
from enumerator.game.tables.numbers import is_number, number_style
from enumerator.game.tables.text import Rows

_SPACED_PAIR = re.compile(r"[-+−]?[0-9.]+ +[-+−]?[0-9.]+")
_DIFFERENCE = re.compile(r"[-+−]?[0-9.]+ +[-+−][0-9.]+")
_DATE = re.compile(r"\d+([-/])\d+\1\d+|\d+-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")
_BRACKETED = re.compile(r"\((?![^()]*\).)(.*)\)|\[(.*)\]")  # in `(a), (b)` the outer brackets are no pair


def read_cells(cells: Rows, delimiter: str, paired: bool = False) -> Rows:
    """Each row's payoffs, with numbers written plainly. If they are `paired`, each cell's."""
    rows = [
        [_payoffs(cell, paired, f"Row {i}, column {j} of the payoffs") for j, cell in enumerate(row, start=1)]
        for i, row in enumerate(cells, start=1)
    ]
    payoffs = list(chain(*rows)) if paired else [list(chain(*row)) for row in rows]
    plain = number_style(chain(*payoffs), delimiter)
    return [list(map(plain, own)) for own in payoffs]


def has_pairs(rows: Rows) -> bool:
    """Whether a cell past the corner surely holds two payoffs. `3,3` could be a decimal, and `1 -1` a difference."""
    cells = chain(rows[0][1:], *rows[1:]) if len(rows[0]) > 1 else ()
    return any(not is_number(cell) and not _DIFFERENCE.fullmatch(cell) and is_pair(cell) for cell in cells)


def is_pair(cell: str) -> bool:
    parts = _parts(cell)
    return len(parts) == 2 and all(map(is_payoff, parts))


def is_payoff(cell: str) -> bool:
    if is_number(cell):
        return True
    try:
        to_polynomial(cell, ring_for([cell]))
    except InputError:
        return False
    return True


def check_not_pairs(cells: Rows, decimal_commas: bool) -> None:
    """`3,3` is a decimal where those are usual and `3/3` a fraction, unless the table looks like one of pairs."""
    flat = [cell for row in cells for cell in row]
    if (all("," in cell for cell in flat) and not decimal_commas) or _are_symmetric_pairs(cells, ","):
        raise InputError(
            f"The cell {excerpt(flat[0])} could be two payoffs or one number with a decimal comma. Write pairs "
            'as "(3, 3)", and decimals with a point.'
        )
    spaced = list(filter(_SPACED_PAIR.fullmatch, flat))
    doubtful = spaced if spaced == flat else [cell for cell in spaced if not is_number(cell)]
    if doubtful := flat if _are_symmetric_pairs(cells, "/") else doubtful:
        raise InputError(f'The cell {excerpt(doubtful[0])} could be two payoffs or one. Write pairs as "(3, 3)".')


def _are_symmetric_pairs(cells: Rows, mark: str) -> bool:
    if len(cells) != len(cells[0]):
        return False
    pairs = [[cell.split(mark) for cell in row] for row in cells]
    return all(pair[1:] and pair == pairs[j][i][::-1] for i, row in enumerate(pairs) for j, pair in enumerate(row))


def _payoffs(cell: str, paired: bool, place: str) -> list[str]:
    if not cell:
        raise InputError(f"{place} is empty. Fill it in, with 0 if that is the payoff.")
    parts = _parts(cell) if paired else [cell]
    if paired and len(parts) != 2:
        raise InputError(f"{place} is '{excerpt(cell)}', but other cells hold two payoffs. Write it as \"(3, 3)\".")
    for part in parts:
        if _DATE.fullmatch(part) or re.fullmatch(r"\([0-9.,]+\)", part):
            raise InputError(f"{place} is '{part}', like a date or an accountant's minus. Format it as a plain number.")
    return [payoff_text(part, place) for part in parts]


def _parts(cell: str) -> list[str]:
    bracketed = _BRACKETED.fullmatch(cell)
    inner = (bracketed[1] or bracketed[2] or "").strip() if bracketed else cell
    if _SPACED_PAIR.fullmatch(inner):
        return inner.split()
    return [part.strip() for part in inner.split(";" if ";" in inner else ",")]

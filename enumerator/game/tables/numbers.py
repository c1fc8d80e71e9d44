"""Numbers as spreadsheets and programs write them."""

import re
from collections.abc import Callable, Iterable

from enumerator.errors import InputError, excerpt

_NUMBER = re.compile(
    r"""[-+−]?(?:
      [0-9]++/[0-9]++
    | (?=[.,]?[0-9])[0-9]*+(?:[.,][0-9]*+)?(?:[eE][-+]?[0-9]++)?
    | [1-9][0-9]{0,2}(?:(?:,[0-9]{3})++(?:\.[0-9]++)? | (?:\.[0-9]{3})++(?:,[0-9]++)?)
    | [1-9][0-9]{0,2}(?:[ ][0-9]{3})++(?:[.,][0-9]++)?)""",
    re.VERBOSE,
)
_GROUPED = {mark: re.compile(rf"[-+−]?[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+") for mark in ".,"}
_SAVETXT = re.compile(r"-?[0-9]\.[0-9]{18}e[-+][0-9]{2,3}")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def counts_up(cells: list[str], first: int = 0) -> bool:
    """Whether the cells are 0, 1, 2, …, as pandas labels rows and columns that have no names."""
    return list(map(shortest, cells)) == [str(first + k) for k in range(len(cells))]


def shortest(label: str) -> str:
    """A label that is a decimal, without the zeros and exponent that a program adds: `2.0e+00` is `2`."""
    decimal = re.fullmatch(r"-?[0-9]+(?:\.[0-9]+|(?:\.[0-9]+)?[eE][-+]?[0-9]{1,3})", label)
    return repr(float(label)).removesuffix(".0") if decimal else label


def number_style(cells: Iterable[str], delimiter: str) -> Callable[[str], str]:
    """A function that writes this table's numbers with a decimal point and no marks between thousands."""
    numbers = filter(is_number, cells)
    marked = {max(".,", key=cell.rfind): cell for cell in numbers if _shows_decimal_mark(cell, delimiter)}
    if len(marked) > 1:
        raise InputError(f"The table has both {marked['.']} and {marked[',']}. Use one decimal mark throughout.")
    decimal = next(iter(marked), "," if delimiter == ";" else ".")
    thousands = "." if decimal == "," else ","

    def plain(cell: str) -> str:
        if not is_number(cell):
            return cell
        if _SAVETXT.fullmatch(cell):
            # numpy.savetxt writes the float 0.1 as 1.000000000000000056e-01.
            return shortest(cell)
        if thousands in cell and not (marked and _GROUPED[thousands].fullmatch(cell.partition(decimal)[0])):
            raise InputError(
                f"In {excerpt(cell)}, '{thousands}' could mark decimals or thousands. Remove any marks between "
                f"thousands, and write decimals with '{decimal}'."
            )
        return cell.replace(thousands, "").replace(" ", "").replace(decimal, ".").replace("−", "-")

    return plain


def _shows_decimal_mark(number: str, delimiter: str) -> bool:
    """A workbook has no delimiter, and its numbers come with a decimal point in any locale."""
    grouped = _GROUPED[","].fullmatch(number) or (delimiter and _GROUPED["."].fullmatch(number))
    return ("." in number or "," in number) and not grouped

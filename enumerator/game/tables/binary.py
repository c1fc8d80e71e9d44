"""Excel's workbooks and numpy's arrays. Their libraries are imported only when such a file is read."""

from __future__ import annotations

import io
import warnings
import zipfile
from datetime import date, time, timedelta
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from enumerator import limits
from enumerator.errors import InputError
from enumerator.files import plain_text
from enumerator.game.tables.text import Rows

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Sheet(NamedTuple):
    name: str
    hidden: bool
    rows: Rows


def read_array(path: Path) -> NDArray[Any]:
    """Mapping the file lets its shape be checked before any of it is read, and never unpickles."""
    import numpy as np

    try:
        array: NDArray[Any] = np.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror}.") from None
    except ValueError:
        raise InputError("This is not an array of numbers as numpy.save writes it.") from None
    return array


def read_workbook(data: bytes) -> list[Sheet]:
    try:
        # zipfile unpacks no more than the sizes that the archive declares.
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > limits.UNPACKED_BYTES:
            raise InputError(f"The workbook unpacks to {unpacked:,} bytes; the limit is {limits.UNPACKED_BYTES:,}.")
        # openpyxl warns of styles and extensions that it skips, none of which is a cell's value.
        with warnings.catch_warnings(action="ignore"):
            return _sheets(data)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged file makes its parsers raise
        raise InputError(f"This is not a readable .xlsx workbook ({error}). Save it again, with no password.") from None


def _sheets(data: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    # One view holds the formulas and the other their stored results.
    books = [load_workbook(io.BytesIO(data), read_only=True, data_only=stored) for stored in (True, False)]
    sheets, size = [], 0
    views: Any = zip(*(book.worksheets for book in books), strict=True)
    for results, formulas in views:
        # The size that a sheet declares can be too small, which would hide cells.
        results.reset_dimensions()
        formulas.reset_dimensions()
        rows: Rows = []
        for cells, typed in zip(results.iter_rows(), formulas.iter_rows(values_only=True), strict=True):
            size += len(cells) + 1
            if size > limits.CSV_CELLS:
                raise InputError(f"The workbook spans more than the limit of {limits.CSV_CELLS:,} cells.")
            row = [_text(cell, source, results.title) for cell, source in zip(cells, typed, strict=True)]
            while row and not row[-1]:
                row.pop()
            if row or (rows and rows[-1]):
                rows.append(row)
        sheets.append(Sheet(results.title, results.sheet_state != "visible", rows))
    return sheets


def _text(cell: Any, typed: Any, sheet: str) -> str:
    if typed is None:
        return ""
    value, place = cell.value, f"The cell {cell.coordinate} of {sheet}"
    if value is None and cell.data_type == "n":
        raise InputError(f"{place} is a formula with no stored result. Open the workbook in a spreadsheet and save it.")
    if cell.data_type == "e":
        raise InputError(f"{place} holds the error {value}.")
    if isinstance(value, date | time | timedelta):
        raise InputError(f"{place} is a date or a time, which Excel makes of entries such as 1/2. Retype it as text.")
    if not isinstance(value, float):
        return "" if value is None else plain_text(str(value)).strip()
    fraction = Fraction(value).limit_denominator(9999)
    if "?/" in cell.number_format and f"{float(fraction):.15g}" == f"{value:.15g}":
        return str(fraction)
    # Excel shows 15 digits, so that =0.1+0.2 is 0.3.
    return f"{value:.15g}"

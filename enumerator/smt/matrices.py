"""Many polynomials as one matrix, so that a linear map of their coefficients is one product."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from enumerator.algebra.polynomials import Monomial, Term

_LARGEST = 2**100


def coefficient_matrix(rows: Sequence[Sequence[Term]]) -> tuple[list[Monomial], NDArray[np.float64]]:
    """The monomials that occur, and their integer coefficients in each row of terms, as the nearest floats.

    A row whose largest coefficient is past 2**100 is divided down to that size.
    """
    columns: dict[Monomial, int] = {}
    places, entries = [], []
    for row in rows:
        places += [columns.setdefault(monomial, len(columns)) for monomial, _ in row]
        integers = [coefficient.numerator for _, coefficient in row]
        divisor = max(map(abs, integers), default=0) // _LARGEST + 1
        entries += [integer / divisor for integer in integers]
    matrix = np.zeros((len(rows), len(columns)))
    owners = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    matrix[owners, places] = entries
    return list(columns), matrix

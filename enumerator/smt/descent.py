"""A search for a point in a region that is too small for samples. Floats propose it, and fractions confirm it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import rational
from enumerator.smt.matrices import coefficient_matrix

Floats = NDArray[np.float64]

_STEPS = 12
_MARGIN = 1e-3  # of the size of a polynomial's terms


def reaches(conditions: Sequence[Condition], starts: Iterable[Floats]) -> bool:
    """True is a proof that the conditions hold somewhere. A start has a coordinate for each name of the ring."""
    monomials, coefficients = coefficient_matrix([condition.terms for condition in conditions])
    exponents = np.array(monomials, dtype=np.int64)
    for start in starts:
        with np.errstate(all="ignore"):
            point = _descend(coefficients, exponents, start)
        if point is not None:
            exact = [rational(Fraction(coordinate)) for coordinate in point.tolist()]
            if all(condition.admits(condition.polynomial(*exact)) for condition in conditions):
                return True
    return False


def _descend(coefficients: Floats, exponents: NDArray[np.int64], start: Floats) -> Floats | None:
    """Newton's method: each step is the shortest that would lift all the low polynomials to their margins."""
    # Zero is avoided because the derivatives are found by dividing by the coordinates.
    point = np.where(start == 0, _MARGIN, start)
    margins = _MARGIN * abs(coefficients) @ abs(point**exponents).prod(axis=1)
    for _ in range(_STEPS):
        summands = coefficients * (point**exponents).prod(axis=1)
        values = summands.sum(axis=1)
        gradients = summands @ exponents / point
        if not np.isfinite(values.sum() + gradients.sum() + margins.sum()):
            return None
        if values.min() > 0:
            return point
        low = values < 1.5 * margins
        point = point + np.linalg.lstsq(gradients[low], (margins - values)[low])[0]
    return None

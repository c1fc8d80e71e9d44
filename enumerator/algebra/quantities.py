"""The values that results hold: numbers at a point, and otherwise closed forms."""

from fractions import Fraction

from enumerator.algebra.polynomials import value_of
from enumerator.algebra.ratios import Ratio

Quantity = Fraction | Ratio


def quantity(value: Ratio, numeric: bool) -> Quantity:
    """The type follows the question and not the value, so a closed form that happens to be constant stays one."""
    return value_of(value.numerator) / value_of(value.denominator) if numeric else value

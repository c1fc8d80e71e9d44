"""The values that results hold: numbers at a point, and otherwise closed forms."""

from fractions import Fraction

from enumerator.algebra.ratios import Ratio

Quantity = Fraction | Ratio


def quantity(value: Ratio, numeric: bool) -> Quantity:
    """The type follows the question and not the value, so a closed form that happens to be constant stays one."""
    return value.at({}) if numeric else value

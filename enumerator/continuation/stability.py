"""Where a step crosses a change of stability. Rest points and cycles differ only in their exponents."""

from collections.abc import Callable

from enumerator.continuation.arclength import Step
from enumerator.continuation.field import Array, distinct

SAME_POSITION = 1e-4  # two tests that vanish this close on a step have found one event
REAL = 1e-6  # rounding can split a double real exponent into a pair this far from the axis


def crossings(step: Step, exponents: Callable[[Array], Array], before: int, after: int) -> list[tuple[float, float]]:
    """The position and frequency of each crossing of the imaginary axis.

    `exponents` sorts by real part, and `before` and `after` count the unstable ones at the step's ends.
    Counting, unlike a determinant's sign, also sees the double crossings of symmetric games.
    """

    def crossing(rank: int) -> tuple[float, float]:
        position = step.locate(lambda point: exponents(point)[rank].real)
        frequency = abs(exponents(step.at(position))[rank].imag)
        return position, frequency * (frequency > REAL)

    found = map(crossing, range(min(before, after), max(before, after)))
    return distinct(found, lambda a, b: abs(a[0] - b[0]) < SAME_POSITION and abs(a[1] - b[1]) < REAL)

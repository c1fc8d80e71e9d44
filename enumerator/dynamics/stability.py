"""Where a step crosses a change of stability. Rest points and cycles differ only in their exponents."""

from collections.abc import Callable, Iterator

from enumerator.dynamics.continuation import Step
from enumerator.dynamics.field import Array

SAME_POSITION = 1e-4  # two tests that vanish this close on a step have found one event
REAL = 1e-6  # rounding can split a double real exponent into a pair this far from the axis


def crossings(
    step: Step, exponents: Callable[[Array], Array], before: int, after: int
) -> Iterator[tuple[float, float, bool]]:
    """The position and frequency of each crossing of the imaginary axis, and whether the curve turns there.

    `exponents` sorts by real part, and `before` and `after` count the unstable ones at the step's ends.
    Counting, unlike a determinant's sign, also sees the double crossings of symmetric games.
    """
    turn, seen = step.turning_point(), list[tuple[float, float]]()
    for rank in range(min(before, after), max(before, after)):
        position = step.locate(lambda point: exponents(point)[rank].real)  # noqa: B023
        frequency = abs(exponents(step.at(position))[rank].imag)
        frequency *= frequency > REAL
        if not any(abs(position - s) < SAME_POSITION and abs(frequency - f) < REAL for s, f in seen):
            seen.append((position, frequency))
            if turn is not None and not frequency and abs(position - turn) < SAME_POSITION:
                yield turn, 0.0, True
                turn = None
            else:
                yield position, frequency, False

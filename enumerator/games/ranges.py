"""A range of one parameter, as `--vary NAME=LOW:HIGH[:STEPS]` gives it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from enumerator import limits
from enumerator.errors import InputError, excerpt
from enumerator.games.expressions import parse_number, resolve_name


@dataclass(frozen=True)
class Range:
    name: str
    low: Fraction
    high: Fraction
    steps: int | None = None
    """The number of grid points, both ends included."""

    def grid(self, default_steps: int = 11) -> list[Fraction]:
        steps = self.steps or default_steps
        return [self.low + (self.high - self.low) * step / (steps - 1) for step in range(steps)]


def parse_range(text: str, known: Iterable[str]) -> Range:
    typed, _, bounds = text.partition("=")
    parts = bounds.split(":")
    if len(parts) not in (2, 3):
        raise InputError(f"Expected NAME=LOW:HIGH or NAME=LOW:HIGH:STEPS, but got '{excerpt(text)}'.")
    name = resolve_name(typed, known)
    low, high, *steps = map(parse_number, parts)
    if low >= high:
        raise InputError(f"The range of {name} is empty: {low} is not below {high}. Put the lower end first.")
    if steps and not (steps[0].denominator == 1 and 2 <= steps[0] <= limits.GRID_POINTS):
        raise InputError(f"STEPS is the number of grid points, from 2 to {limits.GRID_POINTS:,}, but it is {steps[0]}.")
    return Range(name, low, high, int(steps[0]) if steps else None)

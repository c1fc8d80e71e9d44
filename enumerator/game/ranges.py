"""A range of one parameter, as `--vary NAME=LOW:HIGH[:STEPS]` gives it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod

from enumerator import limits
from enumerator.errors import InputError, excerpt, magnitude
from enumerator.game.expressions import parse_number, resolve_name
from enumerator.game.game import Game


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


def parse_ranges(vary: str | Iterable[str], game: Game, settings: Iterable[str] = ()) -> list[Range]:
    """Ranges of different names, each a free parameter of the game or one of the command's `settings`."""
    known = dict.fromkeys([*game.ring.names(), *settings])
    ranges = [parse_range(text, known) for text in ([vary] if isinstance(vary, str) else vary)]
    names = [varied.name for varied in ranges]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"--vary names {name} twice. Give each parameter one range.")
        if name in game.bound or name in game.settings:
            raise InputError(f"{name} is fixed, so --vary cannot vary it. Take it out of --at or --assume.")
    return ranges


def grid_points(axes: Mapping[str, Sequence[Fraction]]) -> list[dict[str, Fraction]]:
    """The last axis changes fastest. Without axes there is one point, which fixes nothing."""
    if (count := prod(map(len, axes.values()))) > limits.GRID_POINTS:
        raise InputError(f"The grid has {magnitude(count)} points; the limit is {limits.GRID_POINTS:,}. Lower STEPS.")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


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

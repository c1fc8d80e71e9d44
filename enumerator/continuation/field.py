"""What continuation needs to know of a differential equation u' = f(u, λ).

A *point* is the state u followed by the parameters λ. Leading axes of an array run over many points.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from enumerator.budget import Budget

Array = NDArray[Any]
Item = TypeVar("Item")

NEUTRAL = 1e-7  # growth rates this near zero have no reliable sign


class Field(Protocol):
    dimension: int

    def __call__(self, points: Array) -> Array:
        """The velocity f."""

    def linearise(self, points: Array) -> tuple[Array, Array]:
        """f, and its Jacobian with a column for each state variable and each parameter."""

    def derivative(self, point: Array, *directions: Array) -> Array:
        """The second or third derivative of f in the state, applied to two or three directions."""

    def observe(self, points: Array) -> Array:
        """The state in coordinates of order one, in which a small distance means a similar state."""

    def sample(self, count: int, random: np.random.Generator) -> Array:
        """States from which to start trajectories."""

    def rest_points(self, parameters: Array, budget: Budget) -> list[Array]:
        """For each row of `parameters`, the points with f = 0 that a search finds."""

    def section(self, parameter: int, value: float) -> "Field":
        """The same equation with one parameter fixed."""


@dataclass(frozen=True, eq=False)
class Box:
    """The ranges of the parameters."""

    low: Array
    high: Array

    @cached_property
    def width(self) -> Array:
        return np.asarray(self.high - self.low)

    @cached_property
    def unit(self) -> Array:
        """What tolerances are multiplied by: 1, unless a parameter is always tiny or gets huge."""
        size = np.maximum(abs(self.low), abs(self.high))
        return np.asarray(np.clip(1.0, size / 1000, size))

    def side(self, parameter: int) -> "Box":
        return Box(self.low[[parameter]], self.high[[parameter]])

    def grid(self, count: int) -> Array:
        """Rows of values that nearly reach both ends, and avoid the round numbers where games degenerate."""
        shares = np.linspace(np.pi / 4000, 1 - np.exp(1) / 4000, count)
        return np.asarray(self.low + shares[:, None] * self.width)


def eigenvalues(field: Field, points: Array) -> Array:
    """The Jacobian's eigenvalues, the least stable first."""
    return by_growth(np.linalg.eigvals(field.linearise(points)[1][..., : field.dimension]))


def by_growth(exponents: Array) -> Array:
    return np.sort(exponents.astype(complex))[..., ::-1]


def distinct(items: Iterable[Item], same: Callable[[Item, Item], bool]) -> list[Item]:
    """The first of each group of items that are the same to within a tolerance."""
    kept: list[Item] = []
    for item in items:
        if not any(same(item, other) for other in kept):
            kept.append(item)
    return kept


def index_sum(spectra: Array) -> int | None:
    """The sum of the rest points' indices, or None if one is degenerate.

    Where the flow points inwards on a large ball, all rest points together give 1 (Poincaré–Hopf).
    """
    if (abs(spectra) < NEUTRAL).any():
        return None
    return int(((-1) ** (spectra.real > 0).sum(axis=-1)).sum())

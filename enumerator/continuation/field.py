"""What continuation needs to know of a differential equation u' = f(u, λ).

A *point* is the state u followed by the parameters λ. Leading axes of an array run over many points.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Item = TypeVar("Item")

NEUTRAL = 1e-7  # growth rates this near zero have no reliable sign


class Velocity(Protocol):
    dimension: int

    def held(self, parameters: Array) -> Callable[[Array], Array]:
        """f for the inner loop of an integrator: from a column of states for each row of `parameters`, to columns."""


class Field(Velocity, Protocol):
    parameters: int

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


@dataclass(frozen=True, eq=False)
class Box:
    """The ranges of the parameters."""

    low: Array
    high: Array
    logarithmic: Array | bool = False
    """For each parameter, whether its values are spread evenly in their logarithm."""

    @cached_property
    def width(self) -> Array:
        return np.asarray(self.high - self.low)

    @cached_property
    def unit(self) -> Array:
        """What tolerances are multiplied by: 1, unless a parameter is always tiny or gets huge."""
        size = np.maximum(abs(self.low), abs(self.high))
        return np.asarray(np.clip(1.0, size / 1000, size))

    def side(self, parameter: int) -> "Box":
        logarithmic = np.broadcast_to(self.logarithmic, self.low.shape)
        return Box(self.low[[parameter]], self.high[[parameter]], logarithmic[[parameter]])

    def shares(self, values: Array) -> Array:
        """How far along its axis each value lies, from 0 to 1."""
        linear = (values - self.low) / self.width
        if not np.any(self.logarithmic):
            return np.asarray(linear)
        ratios = np.where(self.logarithmic, np.maximum(values, self.low / 2), 1) / self._base
        return np.where(self.logarithmic, np.log(ratios) / self._span, linear)

    def values(self, shares: Array) -> Array:
        """The inverse of `shares`."""
        geometric = self._base * np.exp(shares * self._span)
        return np.asarray(np.where(self.logarithmic, geometric, self.low + shares * self.width))

    @cached_property
    def _base(self) -> Array:
        return np.where(self.logarithmic, self.low, 1)

    @cached_property
    def _span(self) -> Array:
        return np.asarray(np.log(np.where(self.logarithmic, self.high / self._base, np.e)))

    def grid(self, count: int) -> Array:
        """Rows of values that nearly reach both ends, and avoid the round numbers where games degenerate."""
        shares = np.linspace(np.pi / 4000, 1 - np.exp(1) / 4000, count)
        return self.values(shares[:, None])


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


def polyline_distance(points: Array, corners: Array) -> Array:
    """From each point to the straight lines that join the corners in order."""
    # Expanded into matrix products. Measuring from a corner keeps the cancellation small.
    points, starts, edges = points - corners[0], corners[:-1] - corners[0], np.diff(corners, axis=0)
    lengths = (edges**2).sum(axis=1) + 1e-300
    along = points @ edges.T - (starts * edges).sum(axis=1)
    to_starts = (points**2).sum(axis=1)[:, None] - 2 * points @ starts.T + (starts**2).sum(axis=1)
    shares = np.clip(along / lengths, 0, 1)
    return np.asarray(np.sqrt(abs((to_starts + shares * (shares * lengths - 2 * along)).min(axis=1))))


def index_sum(spectra: Array) -> int | None:
    """The sum of the rest points' indices, or None if one is degenerate.

    Where the flow points inwards on a large ball, all rest points together give 1 (Poincaré–Hopf).
    """
    if (abs(spectra) < NEUTRAL).any():
        return None
    return int(((-1) ** (spectra.real > 0).sum(axis=-1)).sum())

"""Rest points and cycles as users see them: in probabilities, and in their own time."""

from dataclasses import dataclass, field

import numpy as np

from enumerator.continuation.collocation import Loop
from enumerator.continuation.field import NEUTRAL, Array, eigenvalues
from enumerator.dynamics.model import Model
from enumerator.dynamics.simplices import Strategies

STABLE, SADDLE, UNSTABLE, NON_HYPERBOLIC, CONTINUUM = "stable", "saddle", "unstable", "non-hyperbolic", "continuum"


@dataclass(frozen=True)
class RestPoint:
    strategies: Strategies
    eigenvalues: tuple[complex, ...]
    """The least stable first."""
    stability: str
    """`stable`, `saddle`, `unstable` (in no direction stable), or `non-hyperbolic` if the eigenvalues cannot tell.

    A `continuum` stands for infinitely many rest points with its support, whose stability may differ.
    """

    @property
    def stable(self) -> bool:
        return self.stability == STABLE


@dataclass(frozen=True)
class LimitCycle:
    period: float
    multipliers: tuple[complex, ...]
    """The Floquet multipliers other than the trivial 1, the largest first."""
    stable: bool
    low: Strategies
    high: Strategies
    """The least and greatest value of each probability."""
    orbit: Array = field(repr=False, compare=False)
    """Profiles all round the cycle."""


def stability(spectrum: Array) -> str:
    growing, shrinking = spectrum.real > NEUTRAL, spectrum.real < -NEUTRAL
    if growing.any():
        return SADDLE if shrinking.any() else UNSTABLE
    return STABLE if shrinking.all() else NON_HYPERBOLIC


def in_order(model: Model, points: Array) -> Array:
    """Sorted by their probabilities, so that the order does not depend on how they were found."""
    return points[np.lexsort(model.field.observe(points).round(9).T[::-1])]


def describe_rest_point(model: Model, point: Array) -> RestPoint:
    spectrum = eigenvalues(model.field, point)
    return RestPoint(model.strategies(point), tuple((model.rate * spectrum).tolist()), stability(spectrum))


def describe_cycle(model: Model, loop: Loop, density: int = 40) -> LimitCycle:
    orbit, split = model.field.observe(loop.outline(density)), model.field.simplices.split
    multipliers = np.where(loop.exponents.real > -700, np.exp(np.minimum(loop.exponents.real, 700)), 0)
    turns = np.exp(1j * loop.exponents.imag)
    return LimitCycle(
        period=loop.period / model.rate,
        multipliers=tuple((multipliers * np.where(abs(turns.imag) < 1e-12, turns.real, turns)).tolist()),
        stable=loop.stable,
        low=split(orbit.min(axis=0)),
        high=split(orbit.max(axis=0)),
        orbit=orbit[:: max(1, density // 4)],
    )

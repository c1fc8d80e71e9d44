"""The largest Lyapunov exponent: the rate at which neighbouring trajectories part (Benettin et al., 1980)."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from enumerator.budget import Budget
from enumerator.continuation.field import Array, Field
from enumerator.continuation.integration import advance

PROBES = 16  # trajectories that are measured
BLOCKS, BLOCK_STEPS = 8, 400  # one more block comes first, in which the direction finds the fastest growth
BLOCK_TIME = 1e4  # only a flow that has all but stopped gets this far
TOLERANCE = 1e-5
DRIFT = 3.0  # on a cycle or torus, a gap still grows with shear and speed, by up to about e to this power
PARTING = 15.0  # chaos widens a gap by more than e to this power, which leaving a weak saddle does not


@dataclass(frozen=True)
class Growth:
    exponent: float
    error: float
    """Two standard errors, and what a trajectory that is not chaotic could show in the same time."""
    chaotic: bool
    """Whether the exponent is clearly positive."""
    throughout: bool
    """Whether every measured trajectory shares in that chaos."""

    def scaled(self, rate: float) -> "Growth":
        return replace(self, exponent=self.exponent * rate, error=self.error * rate)


class _Tangent:
    """The flow together with a unit direction, the logarithm of the direction's growth, and the time."""

    def __init__(self, field: Field) -> None:
        self.field, self.dimension = field, 2 * field.dimension + 2

    def held(self, parameters: Array) -> Callable[[Array], Array]:
        return lambda states: self._velocity(states.T, parameters).T

    def _velocity(self, states: Array, parameters: Array) -> Array:
        n = self.field.dimension
        velocity, jacobian = self.field.linearise(np.hstack([states[:, :n], parameters]))
        direction = states[:, n : 2 * n]
        change = (jacobian[..., :n] @ direction[..., None])[..., 0]
        rate = (direction * change).sum(axis=1, keepdims=True) / (direction**2).sum(axis=1, keepdims=True)
        return np.hstack([velocity, change - rate * direction, rate, np.ones_like(rate)])


def largest_exponents(field: Field, groups: list[Array], budget: Budget) -> list[Growth | None]:
    """For each group of points, among the trajectories from its first few. None if time ran out."""
    probes, n = np.vstack([group[:PROBES] for group in groups]), field.dimension
    directions = np.random.default_rng(0).normal(size=(len(probes), n))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    points, blocks = np.hstack([probes[:, :n], directions, np.zeros((len(probes), 2)), probes[:, n:]]), []
    for _ in range(BLOCKS + 1):
        points = advance(_Tangent(field), points, BLOCK_TIME, TOLERANCE, BLOCK_STEPS, budget)
        if budget.remaining <= 0:
            return [None] * len(groups)
        blocks.append(points[:, 2 * n : 2 * n + 2].copy())
        points[:, 2 * n : 2 * n + 2] = 0
    bounds = np.cumsum([len(group[:PROBES]) for group in groups])[:-1]
    return [_pooled(*own) for own in np.split(np.array(blocks[1:]).T, bounds, axis=1)]


def _pooled(growths: Array, durations: Array) -> Growth:
    """From each trajectory's blocks. The greatest of many estimates is too great, so those that agree are pooled."""
    totals = durations.sum(axis=1)
    rates = growths.sum(axis=1) / totals
    errors = np.sqrt(BLOCKS) * (growths - rates[:, None] * durations).std(axis=1, ddof=1) / totals
    drifts, top = DRIFT / totals, rates.argmax()
    agree = rates[top] - rates <= 4 * np.hypot(errors, errors[top]) + drifts
    exponent, count = growths[agree].sum() / totals[agree].sum(), agree.sum()
    scatter = rates[agree].std(ddof=1) if count > 1 else 0
    error = 2 * max(np.sqrt((errors[agree] ** 2).mean()), scatter) / np.sqrt(count) + drifts[agree].mean()
    chaotic = bool(exponent > 2 * error and growths[top].sum() > PARTING)
    return Growth(float(exponent), float(error), chaotic, chaotic and bool((rates > drifts).all()))

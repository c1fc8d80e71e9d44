"""The plain replicator equation, ẋₐ = αxₐ(payoffₐ − mean payoff).

Its rest points lie on the faces of the simplices, where logits are infinite, so they are handled as probabilities.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from enumerator.budget import Budget
from enumerator.continuation.attractors import TOLERANCE, UNSETTLED
from enumerator.continuation.field import Array, by_growth
from enumerator.continuation.integration import advance
from enumerator.continuation.lyapunov import Growth, largest_exponents
from enumerator.dynamics.invariant_sets import CONTINUUM, RestPoint, stability
from enumerator.dynamics.model import Model
from enumerator.dynamics.simplices import Strategies

LEGS, LEG_STEPS = 8, 60  # steps lengthen without bound as play settles, so they measure patience better than time
LEG_TIME = 1e6
REGRET = 1e-6  # play has settled once no action beats the mean by this share of the payoffs' spread
SPEED = 1e-9  # and no probability moves faster than this
EXTINCT, NEAR = 1e-6, 1e-3


class Equaliser(NamedTuple):
    """A profile in which each player's actions in use all earn the same: a rest point."""

    strategies: Strategies
    continuum: bool


def rest_points(model: Model, equalisers: Iterable[Equaliser]) -> list[RestPoint]:
    found = []
    for strategies, continuum in sorted(equalisers):
        spectrum = _eigenvalues(model, np.concatenate(strategies))
        kind = CONTINUUM if continuum else stability(spectrum)
        found.append(RestPoint(strategies, tuple((model.rate * spectrum).tolist()), kind))
    return found


def fates(model: Model, known: Sequence[RestPoint], starts: Array, budget: Budget) -> tuple[Array, Growth | None]:
    """For each start, the index of the rest point or continuum that it tends to; and the growth of the `UNSETTLED`."""
    points, found = np.column_stack([starts, np.ones(len(starts))]), np.full(len(starts), UNSETTLED)
    for _ in range(LEGS):
        if not len(active := np.flatnonzero(found == UNSETTLED)) or budget.remaining <= 0:
            break
        points[active] = advance(model.field, points[active], LEG_TIME, TOLERANCE, LEG_STEPS, budget)
        profiles = model.field.observe(points[active])
        rates = growth(model, profiles)
        settled = (rates.max(axis=1) < REGRET) & (abs(profiles * rates).max(axis=1) < SPEED)
        found[active[settled]] = _limits(known, profiles[settled])
    strays = points[found == UNSETTLED]
    return found, largest_exponents(model.field, [strays], budget)[0] if len(strays) else None


def growth(model: Model, profiles: Array) -> Array:
    """Each action's payoff less its player's mean, in the field's time."""
    simplices = model.field.simplices
    distribution = profiles[..., simplices.chosen].prod(axis=-1)
    gains = distribution @ model.field.advantages(np.ones(simplices.dimension + 1)) @ simplices.embedding
    return np.asarray((gains - simplices.total(profiles * gains)) * model.field.player_rates[simplices.owner])


def _eigenvalues(model: Model, profile: Array) -> Array:
    """The velocity is a polynomial, so an imaginary step gives its derivatives to full precision."""
    simplices, step = model.field.simplices, 1e-30
    moved = profile + 1j * step * simplices.contrast.T
    return by_growth(np.linalg.eigvals((moved * growth(model, moved)).imag[:, simplices.free] / step))


def _limits(known: Sequence[RestPoint], profiles: Array) -> Array:
    """Of the rest points that are near and the continua that use the same actions or more, the one using fewest."""
    sizes = [np.full(len(profiles), np.inf)]
    for point in known:
        own = np.concatenate(point.strategies)
        if point.stability == CONTINUUM:
            fits, size = (profiles[:, own == 0] < EXTINCT).all(axis=1), int(np.count_nonzero(own))
        else:
            # What is near the end of a continuum is more likely on the continuum.
            fits, size = abs(profiles - own).max(axis=1) < NEAR, 0 if point.stable else len(own) + 1
        sizes.append(np.where(fits, size, np.inf))
    return np.asarray(np.argmin(sizes, axis=0) + UNSETTLED)

"""A quick proof that a support holds no equilibrium, which spares most supports their Gröbner basis.

A gain from deviating is multilinear, so on a product of simplices it is least at a corner. The product is bisected
until on every part some gain is positive throughout.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from enumerator.algebra.enclosures import hull

# Gains lie in [-1, 1], and each bisection adds a rounding error below 2⁻⁵³ to them.
_ERROR = 1e-12
# When to give up: after this many halvings of every direction, or at this many floats.
_ROUNDS = 10
_FLOATS = 4_000_000


def excluded(gains: NDArray[np.float64]) -> bool:
    """Whether some gain is proved positive at every profile. After the gains' axis comes one for each player."""
    parts = gains[None]
    for player, corner in _bisections(gains.shape[1:]) * _ROUNDS:
        ranges = hull(parts.reshape(*parts.shape[:2], -1), 2, _ERROR)
        parts = parts[~(ranges.low > 0).any(axis=1)]
        if not 0 < parts.size <= _FLOATS:
            break
        parts = _halves(parts, player + 2, corner)
    return not len(parts)


def _bisections(shape: Sequence[int]) -> list[tuple[int, int]]:
    return [
        (player, corner)
        for corner in range(max(shape) - 1, 0, -1)
        for player, size in enumerate(shape)
        if corner < size
    ]


def _halves(parts: NDArray[np.float64], axis: int, corner: int) -> NDArray[np.float64]:
    """Splits the edge from corner 0 to `corner`. Maubach's order of the new corners keeps simplices from flattening."""
    corners = np.moveaxis(parts, axis, 0)
    middle, rest = (corners[:1] + corners[corner : corner + 1]) / 2, corners[corner + 1 :]
    halves = [np.concatenate([kept, middle, rest]) for kept in (corners[:corner], corners[1 : corner + 1])]
    return np.concatenate([np.moveaxis(half, 0, axis) for half in halves])

"""The stationary distribution of a chain whose rare transitions vanish, for many chains at once.

Only the leading term c·εⁿ of each transition counts: n is its *order* and c its *size*. Arrays are indexed by
source, target and chain.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from enumerator.markov.orbits import Integers

Terms = tuple[Integers, NDArray[Any]]
"""Orders and sizes. The sizes are floats, or FLINT's fractions."""


def never(orders: Integers) -> int:
    """The order of a transition that cannot happen. Two of them still add up."""
    return int(np.iinfo(orders.dtype).max) // 4


def tree_weights(order: Integers, size: NDArray[Any]) -> Terms:
    """For each chain, the least order of a spanning tree, and by state the total size of such trees rooted there.

    The Markov chain tree theorem makes those proportional to the limit distribution. They come from
    Grassmann–Taksar–Heyman state reduction, which overwrites the arguments. Every state must lead to state 0, and
    all chains must have the same transitions.
    """
    count, impossible = len(order), never(order)
    pivot_order, pivots = np.zeros_like(order[0, 0]), size[0, 0] * 0 + 1
    for k in range(count - 1, 0, -1):
        leaving_order, leaving = leading_term(order[k, :k], size[k, :k])
        pivot_order, pivots = pivot_order + leaving_order, pivots * leaving
        sources, targets = np.flatnonzero(order[:k, k, 0] < impossible), np.flatnonzero(order[k, :k, 0] < impossible)
        order[sources, k] -= leaving_order
        size[sources, k] /= leaving
        through, direct = order[sources, k, None] + order[k, targets], order[sources[:, None], targets]
        # Exact products are costly, and most paths through k are of too high an order to count.
        near = np.nonzero((through <= direct).any(axis=2))
        through, direct, rows, columns = through[near], direct[near], sources[near[0]], targets[near[1]]
        kept, added = size[rows, columns], size[rows, k] * size[k, columns]
        size[rows, columns] = np.where(direct <= through, kept, 0) + np.where(through <= direct, added, 0)
        order[rows, columns] = np.minimum(through, direct)
    mass_order, mass = np.tile(pivot_order, (count, 1)), np.tile(pivots, (count, 1))
    for k in range(1, count):
        lowest, mass[k] = leading_term(mass_order[:k] + order[:k, k], mass[:k] * size[:k, k])
        mass_order[k] = np.minimum(lowest, impossible)
    least = mass_order.min(axis=0)
    return least, np.where(mass_order == least, mass, 0).T


def rounded_tree_weights(order: Integers, size: NDArray[np.float64]) -> Terms:
    """`tree_weights` as integers, from whole sizes. All of a chain's are 0 where floats cannot give them exactly.

    They can while the rounding error stays below 1/2. State reduction never subtracts, which bounds the relative
    error on n states by a few n³ units of rounding (O'Cinneide 1993); 8n³ leaves a margin.
    """
    representable = size.max(axis=(0, 1)) < 2.0**53
    with np.errstate(all="ignore"):
        orders, weights = tree_weights(order, size)
        sure = representable & (weights.max(axis=1) * 8 * len(order) ** 3 * 2.0**-53 < 0.5)
    return orders, np.rint(np.where(sure[:, None], weights, 0)).astype(np.int64)


def leading_term(orders: Integers, sizes: NDArray[Any]) -> Terms:
    """The leading term of a sum over the first axis."""
    lowest = orders.min(axis=0)
    return lowest, np.where(orders == lowest, sizes, 0).sum(axis=0)

"""The linear system of a Newton step on a cycle: a ring of blocks, with a few more unknowns and equations.

Block k says Aₖxₖ₋₁ + Bₖxₖ + Cₖs = rₖ, with indices taken round the ring. The border says Σₖ Wₖxₖ + Ds = t.
Orthogonal cyclic reduction solves it in linear time, and is stable however unstable the cycle is (Wright, 1992).
"""

import numpy as np

from enumerator.continuation.field import Array

DENSE = 100  # up to this many unknowns, one call to LAPACK is quicker than halving the ring


def solve_ring(blocks: Array, weights: Array, corner: Array) -> tuple[Array, Array]:
    """x and s, from blocks[k] = [Aₖ Bₖ Cₖ rₖ], weights[k] = Wₖ and corner = [D t]. r and t may have many columns."""
    count, n, _ = blocks.shape
    if count * n <= DENSE or count < 3:
        return _solve_densely(blocks, weights, corner)
    paired = count - count % 2
    first, second = blocks[0:paired:2], blocks[1:paired:2]
    # The columns are for the unknown that a pair shares, then for its two neighbours.
    pairs = np.zeros((paired // 2, 2 * n, n + blocks.shape[2]))
    pairs[:, :n, :n], pairs[:, :n, n : 2 * n] = first[..., n : 2 * n], first[..., :n]
    pairs[:, :n, 3 * n :] = first[..., 2 * n :]
    pairs[:, n:, :n], pairs[:, n:, 2 * n :] = second[..., :n], second[..., n:]
    pairs = np.asarray(np.linalg.qr(pairs, mode="r"))
    shared = np.linalg.solve(pairs[:, :n, :n], pairs[:, :n, n:])
    own, kept = np.arange(paired // 2), [*range(1, paired, 2), *range(paired, count)]
    carried, weights = weights[0:paired:2] @ shared, weights[kept]
    weights[own - 1] -= carried[..., :n]
    weights[own] -= carried[..., n : 2 * n]
    halved = np.concatenate([pairs[:, n:, n:], blocks[paired:]])
    outer, s = solve_ring(halved, weights, corner - carried[..., 2 * n :].sum(axis=0))
    sides = 2 * n + len(corner)
    known = shared[..., :n] @ outer[own - 1] + shared[..., n : 2 * n] @ outer[own] + shared[..., 2 * n : sides] @ s
    x = np.empty((count, n, s.shape[1]))
    x[kept], x[0:paired:2] = outer, shared[..., sides:] - known
    return x, s


def _solve_densely(blocks: Array, weights: Array, corner: Array) -> tuple[Array, Array]:
    count, n, _ = blocks.shape
    own, size, m = np.arange(count), count * n, len(corner)
    ring = np.zeros((count, n, count, n))
    ring[own, :, own - 1], ring[own, :, own] = blocks[..., :n], blocks[..., n : 2 * n]
    table = np.empty((size + m, size + corner.shape[1]))
    table[:size, :size], table[:size, size:] = ring.reshape(size, size), blocks[..., 2 * n :].reshape(size, -1)
    table[size:, :size], table[size:, size:] = weights.swapaxes(0, 1).reshape(m, size), corner
    solution = np.linalg.solve(table[:, : size + m], table[:, size + m :])
    return solution[:size].reshape(count, n, -1), solution[size:]

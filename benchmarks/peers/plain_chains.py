"""The symmetric memory-two equilibria of the donation game with errors, from all 65,536 chains in floats.

The cost is 1, the benefit b > 1 is free, δ is 0.99 and the error rate 0.01. Prints how many hold for some b.
"""

import numpy as np

DELTA, ERROR = 0.99, 0.01
STATES = np.arange(16)
# A state is two rounds of (own action, other's action), so the opponent sees each pair of bits exchanged.
MIRRORED = (STATES & 0b1010) >> 1 | (STATES & 0b0101) << 1
SUCCESSORS = (STATES[:, None] * 4 + np.arange(4)) % 16


def holding(intended: np.ndarray) -> int:
    own = np.where(intended, 1 - ERROR, ERROR)
    other = own[:, MIRRORED]
    chances = np.stack([(1 - own) * (1 - other), (1 - own) * other, own * (1 - other), own * other], axis=-1)
    matrices = np.tile(np.identity(16), (len(own), 1, 1))
    matrices[:, STATES[:, None], SUCCESSORS] -= DELTA * chances
    # Two right-hand sides: the coefficient of b, and the cost.
    onward = np.linalg.solve(matrices, np.stack([other, -own], axis=-1))[:, SUCCESSORS]
    by_reply = onward[:, :, 2:] - onward[:, :, :2]
    lead = DELTA * ((1 - other)[..., None] * by_reply[:, :, 0] + other[..., None] * by_reply[:, :, 1]) + [0, -1]
    slope, offset = np.moveaxis(np.where(intended[..., None], lead, -lead), -1, 0)
    slope = np.where(abs(slope) < 1e-9, 1e-30, slope)
    least = np.where(slope > 0, -offset / slope, 1).max(axis=1).clip(1)
    most = np.where(slope < 0, -offset / slope, 1e9).min(axis=1)
    return int((least + 1e-9 < most).sum())


if __name__ == "__main__":
    strategies = np.arange(2**16)[:, None] >> STATES[::-1] & 1 > 0
    print(sum(map(holding, np.split(strategies, 64))))

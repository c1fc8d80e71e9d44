"""The ways to fill a core: a target for each state, from its choices, such that every target is picked.

A play that misses a target belongs to a smaller matching, so this counts each play once.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from enumerator.census.cores import Exact

_SAFE_FACTORS = 24  # 6²⁴ < 2⁶³, and no state has more than six choices


def count_fillings(choices: NDArray[np.uint8], targets: int) -> Exact:
    """For each row of `choices`, by inclusion–exclusion over the targets that are missed."""
    forced = np.bitwise_or.reduce(np.where(np.bitwise_count(choices) == 1, choices, 0), axis=1)
    rows, missed = np.nonzero(forced[:, None] & np.arange(2**targets, dtype=np.uint8) == 0)
    factors = np.bitwise_count(choices[rows] & ~missed.astype(np.uint8)[:, None])
    terms = np.where(np.bitwise_count(missed) % 2, -1, 1).astype(object)
    for start in range(0, choices.shape[1], _SAFE_FACTORS):
        terms *= factors[:, start : start + _SAFE_FACTORS].prod(axis=1, dtype=np.int64).astype(object)
    return np.add.reduceat(terms, np.flatnonzero(missed == 0))


def nth_filling(choices: list[int], targets: int, index: int) -> list[int]:
    """The filling at this position, from 0, in lexicographic order."""
    options = [[target for target in range(targets) if choice >> target & 1] for choice in choices]

    @cache
    def ways(state: int, missing: int) -> int:
        if state == len(options):
            return int(not missing)
        return sum(ways(state + 1, missing & ~(1 << target)) for target in options[state])

    filling, missing = [], 2**targets - 1
    for state, open_targets in enumerate(options):
        for target in open_targets:
            if index < (count := ways(state + 1, missing & ~(1 << target))):
                break
            index -= count
        filling.append(target)
        missing &= ~(1 << target)
    return filling

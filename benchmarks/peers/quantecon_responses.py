"""All 65,536 memory-two best responses in a symmetric 2×2 game, by QuantEcon's DiscreteDP, in floats.

Usage: quantecon_responses.py [T R P S DELTA]. Prints the number of pairs that answer each other.
"""

import sys

import numpy as np
from quantecon.markov import DiscreteDP

STATES = np.arange(16)
PLACES = 2 ** STATES[::-1]
# A state is two rounds of (own action, other's action), so the opponent sees each pair of bits exchanged.
MIRRORED = (STATES & 0b1010) >> 1 | (STATES & 0b0101) << 1


def best_responses(T: float, R: float, P: float, S: float, delta: float) -> np.ndarray:
    """Each opponent's best response. Strategies are numbers whose binary digits are their actions."""
    payoffs, certain = np.array([P, T, S, R]), np.identity(16)
    opponents = np.arange(2**16)[:, None] // PLACES % 2
    outcomes = opponents[:, MIRRORED, None] + [0, 2]
    successors = (STATES[:, None] * 4 + outcomes) % 16
    problems = (
        DiscreteDP(payoffs[now], certain[later], delta) for now, later in zip(outcomes, successors, strict=True)
    )
    return np.array([problem.solve("policy_iteration").sigma for problem in problems]) @ PLACES


if __name__ == "__main__":
    responses = best_responses(*map(float, sys.argv[1:] or (5, 3, 1, 0, 0.9)))
    print((responses[responses] == np.arange(len(responses))).sum())

"""All 65,536 memory-two best responses in a symmetric 2×2 game, by QuantEcon's DiscreteDP, in floats.

Usage: quantecon_responses.py [T R P S DELTA]. Prints the number of pairs that answer each other.
"""

import sys

import numpy as np
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix

TOGETHER = 256  # opponents in one sparse problem; one problem for each spends nearly all its time on calls
STATES = np.arange(16)
PLACES = 2 ** STATES[::-1]
# A state is two rounds of (own action, other's action), so the opponent sees each pair of bits exchanged.
MIRRORED = (STATES & 0b1010) >> 1 | (STATES & 0b0101) << 1


def best_responses(T: float, R: float, P: float, S: float, delta: float) -> np.ndarray:
    """Each opponent's best response. Strategies are numbers whose binary digits are their actions."""
    payoffs = np.array([P, T, S, R])
    opponents = np.arange(2**16)[:, None] // PLACES % 2
    outcomes = opponents[:, MIRRORED, None] + [0, 2]
    states = 16 * TOGETHER
    pairs = np.arange(states).repeat(2), np.tile([0, 1], states)
    policies = []
    for now in outcomes.reshape(-1, TOGETHER, 16, 2):
        later = (STATES[:, None] * 4 + now) % 16 + 16 * np.arange(TOGETHER)[:, None, None]
        chances = csr_matrix((np.ones(2 * states), later.ravel(), np.arange(2 * states + 1)), (2 * states, states))
        policies.append(DiscreteDP(payoffs[now].ravel(), chances, delta, *pairs).solve("policy_iteration").sigma)
    return np.reshape(policies, (-1, 16)) @ PLACES


if __name__ == "__main__":
    responses = best_responses(*map(float, sys.argv[1:] or (5, 3, 1, 0, 0.9)))
    print((responses[responses] == np.arange(len(responses))).sum())

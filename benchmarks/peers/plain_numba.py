"""Two ε-greedy Q-learners in a plain numba loop that calls np.random: `plain_numba.py GAME STEPS BATCH DECAY`.

With a BATCH of 0 they learn online at the rate 0.15. With a DECAY of 0, ε is 0.1; otherwise it is exp(−DECAY·t).
"""

import sys

import numpy as np
from duopoly import game
from numba import njit


@njit(cache=True, inline="always")
def best(q, player, state):
    found = 0
    for action in range(1, q.shape[2]):
        if q[player, state, action] > q[player, state, found]:
            found = action
    return found


@njit(cache=True)
def learn(payoffs, delta, steps, batch, decay):
    np.random.seed(0)
    n = len(payoffs)
    q = np.random.uniform(payoffs.min(), payoffs.max(), (2, n * n, n)) / (1 - delta)
    acting, visits, state, left = q.copy() if batch else q, np.zeros(q.shape), 0, batch
    epsilon, cooling = 1.0 if decay else 0.1, np.exp(-decay)
    for _ in range(steps):
        a = np.random.randint(n) if np.random.random() < epsilon else best(acting, 0, state)
        b = np.random.randint(n) if np.random.random() < epsilon else best(acting, 1, state)
        following = a * n + b
        for player, own, other in ((0, a, b), (1, b, a)):
            rate = 0.15
            if batch:
                visits[player, state, own] += 1
                rate = 1 / visits[player, state, own]
            target = payoffs[own, other] + delta * q[player, following, best(q, player, following)]
            q[player, state, own] += rate * (target - q[player, state, own])
        state, epsilon, left = following, epsilon * cooling, left - 1
        if left == 0:
            acting[:], visits[:], left = q, 0, batch
    return q


if __name__ == "__main__":
    print(learn(*game(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4])).sum())

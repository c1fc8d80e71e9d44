"""Klein's and the Cournot experiment in plain numba loops that call np.random: `plain_experiments.py GAME RUNS`.

Each prints the mean profit of the last steps, and gives no verdict.
"""

import sys

import numpy as np
from numba import njit

DELTA = 0.95
LAST_STEPS = 1_000


@njit(cache=True, inline="always")
def best(q, player, state):
    found = 0
    for action in range(1, q.shape[2]):
        if q[player, state, action] > q[player, state, found]:
            found = action
    return found


@njit(cache=True, inline="always")
def any_best(q, player, state):
    found, tied = 0, 1
    for action in range(1, q.shape[2]):
        if q[player, state, action] > q[player, state, found]:
            found, tied = action, 1
        elif q[player, state, action] == q[player, state, found]:
            tied += 1
            if np.random.randint(tied) == 0:
                found = action
    return found


@njit(cache=True)
def klein(seed, n=7, steps=500_000):
    np.random.seed(seed)
    profits = np.zeros((n, n))
    for own in range(n):
        price = own / (n - 1)
        profits[own, own], profits[own, own + 1 :] = price * (1 - price) / 2, price * (1 - price)
    q, prices, seen = np.zeros((2, n, n)), np.random.randint(0, n, 2), np.random.randint(0, n, 2)
    epsilon, cooling, earned = 1.0, 1e-6 ** (1 / steps), 0.0
    for step in range(steps):
        player = step % 2
        own, before, state = prices[player], seen[player], prices[1 - player]
        onward = q[player, state, best(q, player, state)]
        target = profits[own, before] + DELTA * profits[own, state] + DELTA**2 * onward
        q[player, before, own] += 0.3 * (target - q[player, before, own])
        own = np.random.randint(n) if np.random.random() < epsilon else any_best(q, player, state)
        prices[player], seen[player], epsilon = own, state, epsilon * cooling
        if step >= steps - LAST_STEPS:
            earned += (profits[own, state] + profits[state, own]) / 2
    return earned / LAST_STEPS


@njit(cache=True)
def cournot(seed, n=15):
    """Outputs are 2.5 apart, so the shock moves the price by four places either way."""
    np.random.seed(seed)
    outputs, states = np.linspace(70, 105, n), 2 * n + 7
    q = np.empty((2, states, n))
    q[:] = outputs * (300 - outputs - outputs.mean()) / (1 - DELTA)
    strategies = np.full((2, states), best(q, 0, 0))
    state, epsilon, cooling, stable, earned = np.random.randint(states), 1.0, np.exp(-4e-6), 0, 0.0
    while stable < 100_000:
        a = np.random.randint(n) if np.random.random() < epsilon else strategies[0, state]
        b = np.random.randint(n) if np.random.random() < epsilon else strategies[1, state]
        following = a + b + (8 if np.random.random() < 0.5 else 0)
        price, stable = 170 - 2.5 * following, stable + 1
        for player, own in ((0, a), (1, b)):
            target = price * outputs[own] + DELTA * q[player, following, best(q, player, following)]
            q[player, state, own] += 0.15 * (target - q[player, state, own])
            greedy = best(q, player, state)
            if greedy != strategies[player, state]:
                strategies[player, state], stable = greedy, 0
        earned += (price * (outputs[a] + outputs[b]) / 2 - earned) / LAST_STEPS
        state, epsilon = following, epsilon * cooling
    return earned


if __name__ == "__main__":
    experiment = {"klein": klein, "cournot": cournot}[sys.argv[1]]
    print(np.mean([experiment(seed) for seed in range(int(sys.argv[2]))]))

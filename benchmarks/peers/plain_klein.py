"""All 823,543 best responses in Klein's duopoly with 7 prices, by policy iteration in a compiled loop, in floats.

Prints the number of strategies that answer their own best response. The lowest price wins a tie.
"""

import numpy as np
from numba import njit

PRICES, DELTA = 7, 0.95


@njit(cache=True)
def best_responses(profit: np.ndarray) -> np.ndarray:
    responses = np.empty(PRICES**PRICES, np.int64)
    rival, policy = np.zeros(PRICES, np.int64), np.zeros(PRICES, np.int64)
    values, onward = np.zeros(PRICES), np.zeros(PRICES)
    for number in range(len(responses)):
        for state in range(PRICES):
            rival[state] = number // PRICES**state % PRICES
        improved = True
        while improved:
            for start in range(PRICES):
                # After PRICES steps the walk is on its cycle, whose value is a geometric sum.
                total, weight, state = 0.0, 1.0, start
                for _ in range(PRICES):
                    own = policy[state]
                    total += weight * (profit[own, state] + DELTA * profit[own, rival[own]])
                    weight, state = weight * DELTA**2, rival[own]
                lap, lap_weight, first = 0.0, 1.0, state
                while lap_weight == 1.0 or state != first:
                    own = policy[state]
                    lap += lap_weight * (profit[own, state] + DELTA * profit[own, rival[own]])
                    lap_weight, state = lap_weight * DELTA**2, rival[own]
                values[start] = total + weight * lap / (1 - lap_weight)
            for own in range(PRICES):
                onward[own] = DELTA * profit[own, rival[own]] + DELTA**2 * values[rival[own]]
            improved = False
            for state in range(PRICES):
                best = 0
                for own in range(1, PRICES):
                    if profit[own, state] + onward[own] > profit[best, state] + onward[best] + 1e-12:
                        best = own
                improved |= profit[best, state] + onward[best] > values[state] + 1e-10
                policy[state] = best
        responses[number] = 0
        for state in range(PRICES):
            responses[number] += policy[state] * PRICES**state
    return responses


if __name__ == "__main__":
    prices = np.linspace(0, 1, PRICES)
    shares = (np.sign(prices - prices[:, None]) + 1) / 2
    found = best_responses((prices * (1 - prices))[:, None] * shares)
    print((found[found] == np.arange(len(found))).sum())

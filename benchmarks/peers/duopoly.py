"""The two games of the learning benchmark, as the row player's payoffs and the discount factor."""

import numpy as np


def game(name: str) -> tuple[np.ndarray, float]:
    if name == "pd":
        return np.array([[0.1, 1.0], [0.0, 0.9]]), 0.65
    nash, monopoly = 1.472927, 1.924981
    prices = np.linspace(nash - (monopoly - nash) / 10, monopoly + (monopoly - nash) / 10, 15)
    weights = np.exp((2 - prices) / 0.25)
    return ((prices - 1) * weights)[:, None] / (weights[:, None] + weights + 1), 0.95

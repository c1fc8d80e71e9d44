"""The Boltzmann dynamics in logits as text, with the starting point and step that a peer's user must supply."""

from typing import NamedTuple


class Problem(NamedTuple):
    shares: dict[str, str]
    """Probabilities, in terms of the logits u1, u2, …"""
    velocities: list[str]
    start: list[float]
    first: float
    last: float
    """The parameter p runs from `first` to `last`."""
    step: float


def _logistic(players: int) -> dict[str, str]:
    return {f"x{k}": f"1/(1+exp(-u{k}))" for k in range(1, players + 1)}


def _shapley(size: int) -> Problem:
    shares, velocities = {}, []
    for name, first in (("x", 1), ("y", size)):
        weights = [*(f"exp(u{first + k})" for k in range(size - 1)), "1"]
        shares[f"{name}sum"] = "+".join(weights)
        shares |= {f"{name}{k}": f"{weight}/{name}sum" for k, weight in enumerate(weights)}
    velocities += [f"p*(y{k}-y{size - 1})-u{1 + k}" for k in range(size - 1)]
    velocities += [f"p*(x{(k - 1) % size}-x{size - 2})-u{size + k}" for k in range(size - 1)]
    return Problem(shares, velocities, [0] * len(velocities), 1, 20, 0.2)


PROBLEMS = {
    "horse": Problem(
        _logistic(3),
        ["6*(3*x3-2+x2*(1-3*x3))-u1", "6*(1-x1)*((p-2)*x3-1)-u2", "6*(3*x1-2*(1-x1)*x2)-u3"],
        [-7.88288831, -2.11103387, -1.28907462],
        5,
        2.9,
        0.05,
    ),
    "four-players": Problem(
        _logistic(4), ["p*(2*x2-1)-u1", "p*(2*x3-1)-u2", "p*(2*x4-1)-u3", "p*(1-2*x1)-u4"], [0] * 4, 1, 20, 0.2
    ),
    "five-actions": _shapley(5),
}
LONGEST_PERIOD = 60
"""Where the Horse's homoclinic value has settled to 1e-6."""

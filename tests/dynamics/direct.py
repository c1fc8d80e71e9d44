"""The dynamics written directly in probabilities and solved by scipy, sharing nothing with the package."""

from functools import cache, reduce
from itertools import product

import numpy as np
from scipy.integrate import solve_ivp
from scipy.special import softmax

import enumerator


def arrays_of(shape, payoffs):
    table = np.array([payoffs(*outcome) for outcome in product(*map(range, shape))], dtype=int)
    return np.moveaxis(table.reshape(*shape, -1), -1, 0)


def game_of(shape, payoffs):
    return enumerator.from_arrays(*arrays_of(shape, payoffs))


def random_arrays(shape, seed):
    return np.moveaxis(np.random.default_rng(seed).integers(0, 10, (*shape, len(shape))), -1, 0)


def velocity(arrays, tau, profile, alpha=1):
    """Tuyls' equation. With tau None, the plain replicator equation. tau and alpha may differ by player."""
    taus, alphas = (np.broadcast_to(own, len(arrays)) for own in (tau, alpha))
    strategies, parts = np.split(profile, np.cumsum(arrays[0].shape)[:-1]), []
    for player, (array, x) in enumerate(zip(arrays, strategies, strict=True)):
        others = [*strategies[:player], *strategies[player + 1 :]]
        payoffs = reduce(np.dot, others[::-1], np.moveaxis(array, player, 0))
        gain = payoffs - x @ payoffs
        parts.append(alphas[player] * x * (gain if tau is None else taus[player] * gain + x @ np.log(x) - np.log(x)))
    return np.concatenate(parts)


def solve(arrays, tau, profile, time, alpha=1):
    """In logarithms, which keep the digits of tiny probabilities."""

    def normalised(logs):
        return np.concatenate([softmax(own) for own in np.split(logs, np.cumsum(arrays[0].shape)[:-1])])

    def rates(_, logs):
        x = normalised(logs)
        return velocity(arrays, tau, x, alpha) / x

    return normalised(solve_ivp(rates, (0, time), np.log(profile), "DOP853", rtol=1e-9, atol=1e-9).y[:, -1])


def derivative(function, shape, profile):
    """Of a map on profiles, within the simplices. Steps are relative, so that they suit tiny probabilities."""
    firsts = np.cumsum(shape) - shape
    pairs = [
        (a, first + profile[first : first + size].argmax())
        for first, size in zip(firsts, shape, strict=True)
        for a in range(first, first + size)
    ]
    pairs, identity = [(a, largest) for a, largest in pairs if a != largest], np.eye(len(profile))
    columns = []
    for a, largest in pairs:
        step = (size := 1e-5 * (profile[a] or 1)) * (identity[a] - identity[largest])
        columns.append((function(profile + step) - function(profile - step)) / (2 * size))
    return np.array(columns).T[[a for a, _ in pairs]]


def spectrum(arrays, tau, strategies, alpha=1):
    jacobian = derivative(lambda x: velocity(arrays, tau, x, alpha), arrays[0].shape, np.concatenate(strategies))
    return np.linalg.eigvals(jacobian)


def same_values(found, expected, tolerance):
    gaps = abs(np.subtract.outer(found, expected))
    return len(found) == len(expected) and max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < tolerance


@cache
def sloping_arrays(shape, seed):
    """Random payoffs, and the random multiples of p that are added to them."""
    random = np.random.default_rng(seed)
    pairs = arrays_of(
        shape, lambda *_: [v for x in random.integers(0, 10, len(shape)) for v in (x, random.integers(-1, 2))]
    )
    return pairs[0::2], pairs[1::2]


def sloping_game(shape, seed):
    return enumerator.from_arrays(*np.vectorize("{}+{}*p".format)(*sloping_arrays(shape, seed)))

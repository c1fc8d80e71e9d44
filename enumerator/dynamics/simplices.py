"""Coordinates for mixed strategies.

A *profile* lists every player's probabilities, one player after another. Its *logits* are ln(xₐ/x_last) for
each player's actions but the last. They range over all of space, so no step can leave the simplices.
"""

from collections.abc import Sequence

import numpy as np

from enumerator.continuation.field import Array

Strategies = tuple[tuple[float, ...], ...]
"""For each player, the probability of each action."""


class Simplices:
    def __init__(self, shape: Sequence[int]) -> None:
        self.shape = tuple(shape)
        self.owner = np.repeat(np.arange(len(shape)), shape)
        """The player of each entry of a profile."""
        self.first = np.cumsum(shape) - shape
        last = np.cumsum(shape) - 1
        self.free = np.delete(np.arange(len(self.owner)), last)
        """The entries of a profile that have a logit."""
        self.dimension = len(self.free)
        identity = np.eye(len(self.owner))
        self.embedding = identity[self.free]
        self.contrast = (self.embedding - identity[last[self.owner[self.free]]]).T
        self.chosen = np.indices(shape).reshape(len(shape), -1).T + self.first
        """For each outcome, the entry of each player's action."""
        self.played = identity[self.chosen].sum(axis=1)
        """For each outcome, the pure profile that gives it."""

    def total(self, entries: Array, operation: np.ufunc = np.add) -> Array:
        """At each entry, the sum over the actions of that entry's player."""
        return np.asarray(operation.reduceat(entries, self.first, axis=-1)[..., self.owner])

    def log_profile(self, logits: Array) -> Array:
        weights = logits @ self.embedding
        return np.asarray(weights - self.total(weights, np.logaddexp))

    def profile(self, logits: Array) -> Array:
        return np.asarray(np.exp(self.log_profile(logits)))

    def logits(self, log_weights: Array) -> Array:
        return np.asarray(log_weights @ self.contrast)

    def split(self, profile: Array) -> Strategies:
        return tuple(tuple(part.tolist()) for part in np.split(profile, self.first[1:]))

    def split_all(self, profiles: Array) -> list[Strategies]:
        """`split` for each row."""
        by_player = (zip(*part.tolist(), strict=True) for part in np.split(profiles.T, self.first[1:]))
        return list(zip(*by_player, strict=True))

    def uniform(self, count: int, random: np.random.Generator) -> Array:
        """The logits of profiles drawn uniformly."""
        return self.logits(np.log(random.exponential(size=(count, len(self.owner)))))

    def near_faces(self, count: int, depth: Array, random: np.random.Generator) -> Array:
        """The logits of profiles on random supports of similar sizes, other actions being e^-depth as likely."""
        ranks = np.hstack([random.random((count, size)).argsort() for size in self.shape])
        sizes = random.integers(1, max(self.shape) + 1, (count, 1))
        sizes = sizes - (random.random((count, len(self.shape))) < 1 / 4)[:, self.owner]
        unused = ranks >= np.maximum(sizes, 1)
        return self.uniform(count, random) - self.logits(unused * depth * random.random(unused.shape))

"""What the best-response dynamics predict, to set beside the learners."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np

from enumerator import limits
from enumerator.budget import Budget
from enumerator.learning.rates import exploring
from enumerator.learning.settings import Settings
from enumerator.networks.basins import basins
from enumerator.networks.policy_iteration import Responder
from enumerator.networks.response_map import response_map, strategy_counts
from enumerator.repeated.environments.environment import Flags
from enumerator.repeated.game import Integers, RepeatedGame

BASIN_OPPONENTS = 100_000  # about a second's work; `network` goes further
BASIN_OUTCOMES = 1_024  # each opponent costs a dense solve, with a row for each joint action
AGREEMENT_STATES = 256  # each run costs a few dense solves of up to this size


@dataclass(frozen=True)
class Prediction:
    """The exact basins of simultaneous best responses, as fractions of all starting profiles."""

    epsilon: Fraction
    absorbing: dict[tuple[str, ...], Fraction]
    weak: dict[tuple[str, ...], Fraction]

    @property
    def absorbed(self) -> Fraction:
        return sum(self.absorbing.values(), Fraction(0))

    @property
    def cycling(self) -> Fraction:
        return 1 - self.absorbed - sum(self.weak.values())

    def basin(self, strategies: tuple[str, ...]) -> Fraction:
        return self.absorbing.get(strategies) or self.weak.get(strategies, Fraction(0))


def follows_best_responses(learners: Sequence[Settings], start: Sequence[int] | None) -> bool:
    """Whether large batches make the runs simultaneous best responses from uniformly random strategies."""
    return start is None and all(
        (settings.algorithm, settings.alpha, settings.inertia, settings.ties) == ("batch", 1, 0, "first")
        and settings.init not in ("uniform", "saved")
        for settings in learners
    )


def has_responses(repeated: RepeatedGame, learners: Sequence[Settings]) -> bool:
    """Whether there is a network of best responses for these learners, and one response is cheap."""
    shape = repeated.game.shape
    return (
        len(shape) > 1
        and not repeated.extensions
        and len({(settings.lasting_epsilon, settings.learner) for settings in learners}) == 1
        and repeated.states <= AGREEMENT_STATES
        and repeated.environment.width // min(shape) <= limits.JOINT_ACTIONS
    )


def has_basins(repeated: RepeatedGame, learners: Sequence[Settings]) -> bool:
    if not has_responses(repeated, learners) or repeated.environment.width > BASIN_OUTCOMES:
        return False
    counts = strategy_counts(repeated)
    walkable = len(counts) == 2 or prod(counts) <= limits.WALKED_PROFILES
    return walkable and prod(counts) // min(counts) <= BASIN_OPPONENTS


def exact_basins(repeated: RepeatedGame, budget: Budget) -> dict[str, Any]:
    """As JSON, for `read_prediction`."""
    found = basins(response_map(repeated, budget))
    kinds = {"absorbing": found.absorbing, "weak": found.weak}
    return {kind: [(strategies, str(basin)) for strategies, basin in points] for kind, points in kinds.items()}


def read_prediction(epsilon: Fraction, found: dict[str, Any]) -> Prediction:
    return Prediction(epsilon, **{kind: {tuple(s): Fraction(b) for s, b in points} for kind, points in found.items()})


def responded(repeated: RepeatedGame, epsilon: Fraction, before: Integers, after: Integers) -> Flags:
    """`[play, player]`: whether the player's part of `after` is the exact best response to `before`, at this ε."""
    columns = []
    for player, responder in enumerate(_responders(repeated, epsilon)):
        parts = np.split(before, range(responder.batch, len(before), responder.batch))
        responses = np.concatenate([responder.respond(part)[0] for part in parts])
        columns.append((responses == repeated.strategies(after, player)).all(axis=1))
    return np.array(columns).T


@lru_cache(maxsize=1)
def _responders(repeated: RepeatedGame, epsilon: Fraction) -> list[Responder]:
    """The chunks at a point share them."""
    noisy = exploring(repeated, [epsilon] * len(repeated.players))
    return [Responder(noisy, player) for player in repeated.game.players]

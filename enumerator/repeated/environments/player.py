"""A player: how patient and how noisy it is, and which states it can tell apart."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from enumerator.algebra.polynomials import Polynomial
from enumerator.repeated.environments.environment import Integers

Learner = Literal["q", "sarsa"]

WAITS = -1
"""In a view, a state for which the player's strategy has no digit."""


@dataclass(frozen=True, eq=False)
class Player:
    discount: Polynomial
    exploration: Polynomial
    """The chance of drawing the intended action uniformly from all."""
    learner: Learner
    view: Integers
    """For each state, the place of the strategy's digit that acts there. States with one place look alike."""
    error: Polynomial
    """The chance that an intended action is replaced by one of the others, drawn uniformly."""

    @cached_property
    def representatives(self) -> Integers:
        """A state for each digit of a strategy."""
        places, first_states = np.unique(self.view, return_index=True)
        return np.asarray(first_states[places != WAITS])


def tremble(table: NDArray[Any], axis: int, rate: Any) -> NDArray[Any]:
    """From a table by the action taken, along `axis`, to its expectation by the action intended.

    With chance `rate` the action is drawn uniformly from all. The entries may be floats, fractions or polynomials.
    """
    # numpy would take a bare polynomial for a sequence.
    kept, slip = np.fromiter([1 - rate, rate / table.shape[axis]], table.dtype).reshape(2, 1)
    return np.asarray(table * kept + table.sum(axis=axis, keepdims=True) * slip)

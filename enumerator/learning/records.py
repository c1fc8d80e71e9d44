"""The memory of a run, as flat arrays of records: the fewer arrays a compiled loop reads, the faster it is.

A *row* is one digit of one player's strategy. Its Q-values, one for each action, start at `first`. One more row,
with no actions, serves every player who waits. A *branch* is one way in which a step can end. With N players it
takes N records, one for each, and it is known by the place of the first.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Records = NDArray[Any]

ROW = np.dtype(
    [
        ("best", "f8"),
        ("rival", "f8"),  # at least the value of every other action, so that most updates need no new search
        ("greedy", "u4"),  # the lowest-numbered best action
        ("acting", "u4"),  # the action that is played when not exploring
        ("first", "u4"),
        ("actions", "u4"),
    ]
)
BRANCH = np.dtype(
    [
        ("payoff", "f8"),
        ("discount", "f8"),  # 1 inside a tree, where a step takes no time
        ("row", "u4"),  # the player's, in the next state
        ("outcomes", "u4"),  # where the next state's outcomes start
        ("played", "u8"),
    ]
)
LOTTERY = np.dtype([("first", "u4"), ("branches", "u4")])
LEARNER = np.dtype(
    [
        *((setting, "f8") for setting in ("epsilon", "cooling", "alpha", "tau", "inertia", "error")),
        ("fastest", "f8"),  # the cap on a Boltzmann learner's rate α/x
        ("expects", "f8"),  # 1 if it values its own exploration, and otherwise 0
        ("threshold", "u8"),  # ε in units of 2⁻³²
        ("random_ties", "u4"),
        ("synchronous", "u4"),
        ("rows", "u4", 2),  # the first, and the one past its last
        # Its last choice, which it learns from as soon as it is to move again.
        ("row", "u4"),
        ("action", "u4"),
        ("rate", "f8"),
        ("earned", "f8"),  # discounted, since that choice
        ("weight", "f8"),  # the discount since that choice
    ]
)


class Session(NamedTuple):
    players: tuple[int, ...]
    """A tuple's length is known to the compiler, which then unrolls the loops over the players."""
    learners: Records
    rows: Records
    q: Floats
    branches: Records
    position: NDArray[np.uint64]
    """The last branch, and then the four words of numpy's SFC64 generator."""
    lotteries: Records
    """For each outcome of each subgame. Without chance they are not read: each outcome is one branch."""
    bounds: Floats
    """For each branch, the chance of it or an earlier one in its lottery."""
    visits: Floats
    """For each Q-value, in this batch."""
    acting_q: Floats
    previous: NDArray[np.uint32]
    """For each row, what `acting` was during the last finished batch."""


class Features(NamedTuple):
    """What a run needs of the kernel. Each is True or None, because numba compiles a test for None away."""

    softmax: bool | None
    batch: bool | None
    """The step size is 1/n, and strategies change only between batches."""
    cooling: bool | None
    sarsa: bool | None
    waits: bool | None
    chance: bool | None
    binary: bool | None
    """Every row has two actions, which need no search."""
    ties: bool | None
    """Some are broken at random, at each step."""
    errors: bool | None
    synchronous: bool | None

"""The memory of a run, as flat arrays of records: the fewer arrays a compiled loop reads, the faster it is.

Row `state·N + player` belongs to one of N players in one state, in player 1's view. Its cells, one for each
action, start at `first`. Move `outcome·N + player` is that player's part in an outcome.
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
        ("previous", "u4"),  # what `acting` was during the last finished batch
        ("first", "u4"),
        ("shifted", "u8"),  # the next state's first row if outcome 0 is played
    ]
)
CELL = np.dtype([("q", "f8"), ("visits", "f8"), ("acting_q", "f8")])
MOVE = np.dtype([("payoff", "f8"), ("action", "u8"), ("played", "u8")])


class Session(NamedTuple):
    shape: tuple[int, ...]
    discount: float
    remembers: np.uint64
    """1 if the outcome enters the state, and 0 without memory."""
    rows: Records
    cells: Records
    moves: Records
    position: NDArray[np.uint64]
    """The current state's first row, and then the four words of numpy's SFC64 generator."""

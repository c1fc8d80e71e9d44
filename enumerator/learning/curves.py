"""Learning curves: what the players earn in each window of steps, over the runs that last to its end."""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np

from enumerator.learning.records import Floats
from enumerator.learning.settings import Settings

CURVE_RUNS = 1_000  # later runs would cost memory, and hardly narrow the intervals

_WINDOWS = 50


def window_ends(learners: Sequence[Settings]) -> Iterator[int]:
    """Even over the expected length of a run. Later windows grow with the time, so that there are never many."""
    even = ceil(max(settings.expected_steps for settings in learners) / _WINDOWS)
    end, most = 0, learners[0].steps
    while end < most:
        end = min(end + max(even, end // _WINDOWS), most)
        yield end


def window_payoffs(totals: Floats) -> Floats:
    """`[window, player]`, for one round. Each row of `totals` has the rounds so far, and then the payoffs so far."""
    gained = np.diff(totals, axis=0, prepend=0)
    return np.asarray(gained[:, 1:] / np.maximum(gained[:, :1], 1))

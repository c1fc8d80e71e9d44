"""One run of each algorithm: how long it lasts, and whether it has settled."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import exp, sqrt
from typing import NamedTuple

import numpy as np

from enumerator.budget import Budget
from enumerator.learning import kernels
from enumerator.learning.arena import Arena
from enumerator.learning.records import Floats, Session
from enumerator.learning.settings import Settings
from enumerator.repeated.game import Integers

_SLICE = 2**24  # Q-values that a slice of steps may read: well under a second, so Ctrl-C and --max-time are felt
_TRACE_SAMPLES = 400
_SAMPLES = 40  # with memory there is no path to draw, and a table can be large
_WINDOWS = 4
_DRIFT = 0.1


class Ending(NamedTuple):
    steps: int
    settled: bool
    q: Floats
    """The values that decide the final strategies, one for each cell."""
    trace: Floats | None = None
    """For Boltzmann learners without memory: all players' probabilities side by side, at even intervals."""
    response: Integers | None = None
    """For batch learners: the play that their learning tables favoured after the first batch."""


def batch(arena: Arena, session: Session, settings: Settings, budget: Budget) -> Ending:
    """Settled if after the last batch both tables favour the strategies that were played in it."""
    epsilon = float(settings.epsilon)

    def advance(start: int, stop: int) -> None:
        for done, until in _slices(arena, start, stop, budget):
            kernels.batches(session, done, until, settings.batch, epsilon, settings.alpha, _sarsa(arena))

    rows = session.rows
    advance(0, settings.batch)
    response = arena.play(rows["greedy"])
    advance(settings.batch, settings.steps)
    settled = ((rows["acting"] == rows["previous"]) & (rows["acting"] == rows["greedy"])).all()
    return Ending(settings.steps, bool(settled), session.cells["acting_q"], response=response)


def online(arena: Arena, session: Session, settings: Settings, budget: Budget) -> Ending:
    """Stops at the very step at which no strategy has changed for `stable` steps."""
    steps = changed = 0
    cooling = exp(-settings.decay)
    while steps < (end := min(changed + settings.stable, settings.steps)):
        for done, until in _slices(arena, steps, end, budget):
            epsilon = float(settings.epsilon) * exp(-settings.decay * done)
            if last := kernels.epsilon_greedy(session, until - done, epsilon, cooling, settings.alpha, _sarsa(arena)):
                changed = done + last
        steps = end
    return Ending(steps, steps - changed >= settings.stable, session.cells["q"])


def boltzmann(arena: Arena, session: Session, settings: Settings, budget: Budget) -> Ending:
    """Settled if no probability's mean differs by more than `_DRIFT` among the last `_WINDOWS` eighths of the run."""
    # Without a cap on α/x, one lucky reward for a rare action would throw the learner far from the flow.
    fastest = sqrt(settings.alpha) if settings.update == "adjusted" else settings.alpha
    count = _SAMPLES if arena.repeated.memory else _TRACE_SAMPLES
    marks = [settings.steps * sample // count for sample in range(count + 1)]
    samples = [session.cells["q"].copy()]
    for start, stop in pairwise(marks):
        for done, until in _slices(arena, start, stop, budget):
            kernels.softmax(session, until - done, settings.tau, settings.alpha, fastest)
        samples.append(session.cells["q"].copy())
    policies = np.concatenate([_softmax(q, settings.tau) for q in arena.tables(np.array(samples))], axis=-1)
    means = policies[-(count // 2) :].reshape(_WINDOWS, -1, policies[0].size).mean(axis=1)
    settled = settings.steps >= count and np.ptp(means, axis=0).max() <= _DRIFT
    return Ending(settings.steps, bool(settled), samples[-1], None if arena.repeated.memory else policies[:, 0])


ALGORITHMS: dict[str, Callable[[Arena, Session, Settings, Budget], Ending]] = {
    "batch": batch,
    "online": online,
    "boltzmann": boltzmann,
}


def _slices(arena: Arena, start: int, stop: int, budget: Budget) -> Iterator[tuple[int, int]]:
    length = _SLICE // sum(arena.shape)
    for done in range(start, stop, length):
        budget.check()
        yield done, min(done + length, stop)


def _sarsa(arena: Arena) -> bool | None:
    return arena.repeated.learner == "sarsa" or None


def _softmax(q: Floats, tau: float) -> Floats:
    weights = np.exp(tau * (q - q.max(axis=-1, keepdims=True)))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))

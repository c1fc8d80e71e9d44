"""One run of each algorithm: how long it lasts, and whether it has settled."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import exp
from typing import NamedTuple

import numpy as np

from enumerator.budget import Budget
from enumerator.learning import kernels
from enumerator.learning.arena import Arena
from enumerator.learning.records import Floats, Session
from enumerator.learning.sessions import Starter
from enumerator.repeated.game import Integers

_SLICE = 2**24  # Q-values that a slice of steps may read: well under a second, so Ctrl-C and --max-time are felt
_TRACE_SAMPLES = 400
_SAMPLES = 40  # with several states there is no path to draw, and a table can be large
_WINDOWS = 4
_DRIFT = 0.1
_QUIET_PART = 10  # without a stopping rule, a run has settled if no strategy changed in its last tenth


class Ending(NamedTuple):
    steps: int
    settled: bool
    q: Floats
    """The values that decide the final strategies."""
    trace: Floats | None = None
    """For Boltzmann learners with one state: all players' probabilities side by side, at even intervals."""
    response: Integers | None = None
    """For batch learners: the play that their learning tables favoured after the first batch."""
    curve: Floats | None = None
    """For online learners: the rounds so far and each player's total payoff, at the end of each window."""


def batch(starter: Starter, session: Session, budget: Budget) -> Ending:
    """Settled if after the last batch both tables favour the strategies that were played in it."""
    settings, rows, features = starter.learners[0], session.rows, starter.features
    _set_exploration(starter, session, 0)

    def advance(start: int, stop: int) -> None:
        for done, until in _slices(starter, start, stop, budget):
            kernels.batches(session, done, until, settings.batch, features)

    advance(0, settings.batch)
    response = starter.arena.play(rows["greedy"])
    advance(settings.batch, settings.steps)
    favoured = rows["acting"] == rows["greedy"]
    for low, high in session.learners["rows"][session.learners["random_ties"] > 0]:
        own = rows[low:high]
        favoured[low:high] = session.q[own["first"] + own["acting"]] == own["best"]
    settled = favoured.all() and (rows["acting"] == session.previous).all()
    return Ending(settings.steps, bool(settled), session.acting_q, response=response)


def online(starter: Starter, session: Session, budget: Budget) -> Ending:
    """Stops at the very step at which no strategy has changed for `stable` steps."""
    settings, features = starter.learners[0], starter.features
    windows, played = iter(starter.window_ends), branch_counts(starter.arena, session)
    steps, changed, window_end, totals = 0, 0, next(windows), []
    while steps < (end := min(changed + (settings.stable or settings.steps), settings.steps)):
        for done, until in _slices(starter, steps, end, budget):
            _set_exploration(starter, session, done)
            while steps < until:
                length = min(until, window_end) - steps
                if last := kernels.advance(session, length, *features):
                    changed = steps + last
                steps += length
                if steps == window_end:
                    totals.append(played @ starter.arena.earnings)
                    window_end = next(windows, 0)
    quiet = settings.stable or max(settings.steps // _QUIET_PART, 1)
    return Ending(steps, steps - changed >= quiet, session.q, curve=np.reshape(totals, (-1, 1 + len(starter.learners))))


def boltzmann(starter: Starter, session: Session, budget: Budget) -> Ending:
    """Settled if no probability's mean differs by more than `_DRIFT` among the last `_WINDOWS` eighths of the run."""
    arena, steps, features = starter.arena, starter.learners[0].steps, starter.features
    traced = arena.repeated.states == 1
    count = _TRACE_SAMPLES if traced else _SAMPLES
    samples = [session.q.copy()]
    for start, stop in pairwise(steps * sample // count for sample in range(count + 1)):
        for done, until in _slices(starter, start, stop, budget):
            kernels.advance(session, until - done, *features)
        samples.append(session.q.copy())
    tables = zip(arena.tables(np.array(samples)), starter.learners, strict=True)
    policies = np.hstack([_softmax(q, settings.tau).reshape(count + 1, -1) for q, settings in tables])
    means = policies[-(count // 2) :].reshape(_WINDOWS, -1, policies[0].size).mean(axis=1)
    settled = steps >= count and np.ptp(means, axis=0).max() <= _DRIFT
    return Ending(steps, bool(settled), session.q, policies if traced else None)


ALGORITHMS: dict[str, Callable[[Starter, Session, Budget], Ending]] = {
    "batch": batch,
    "online": online,
    "boltzmann": boltzmann,
}


def branch_counts(arena: Arena, session: Session) -> Integers:
    """A view, which follows the run."""
    return session.branches["played"][:: len(session.players)][: len(arena.kinds)].view(np.int64)


def _set_exploration(starter: Starter, session: Session, done: int) -> None:
    """Afresh for each slice, so that the kernel's products do not drift."""
    rates = [float(settings.epsilon) * exp(-settings.decay * done) for settings in starter.learners]
    session.learners["epsilon"], session.learners["threshold"] = rates, [int(rate * 2**32) for rate in rates]


def _slices(starter: Starter, start: int, stop: int, budget: Budget) -> Iterator[tuple[int, int]]:
    length = max(_SLICE // starter.step_cost, 1)
    for done in range(start, stop, length):
        budget.check()
        yield done, min(done + length, stop)


def _softmax(q: Floats, tau: float) -> Floats:
    offered = np.isfinite(q)
    weights = offered * np.exp(tau * np.where(offered, q - q.max(axis=-1, keepdims=True), 0))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))

"""One finished run, from the record that its job returned."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from enumerator.learning.impulse import Response, response
from enumerator.learning.judging import FinalPlay, FinalPlays
from enumerator.learning.q_loss import QLoss, q_loss
from enumerator.learning.rates import discounting
from enumerator.learning.records import Floats
from enumerator.repeated.checking.punishment import Forced
from enumerator.repeated.checking.verdicts import NOTIONS
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.profiles import write_profiles


@dataclass(frozen=True, eq=False)
class Run:
    number: int
    """From 1. With the seed it decides the run."""
    initial: tuple[str, ...]
    strategies: tuple[str, ...]
    state: int
    """The last one, in player 1's view."""
    steps: int
    settled: bool
    absorbing: bool
    nash_on_path: bool
    one_shot_on_path: bool
    cycle: tuple[int, ...]
    """The outcomes that the final strategies repeat, from `state` and without exploration."""
    final: FinalPlay
    q_loss: QLoss | None
    shares: Floats
    """Of each kind of round, over the whole run. In a game of one matrix, these are its outcomes."""
    curve: Floats | None = None
    """For online learners: each player's mean payoff in each window that the run lasted through."""
    response: Response | None = None
    """To a forced deviation."""
    responded: tuple[bool, ...] | None = None
    """For each player, whether the first batch gave the exact best response at the run's own ε."""
    trace: Floats | None = None
    """Memoryless Boltzmann learners' probabilities over time. Past the first runs, only the first and last rows."""
    q_tables: tuple[Floats, ...] | None = None
    """For each player, `[state, action]` in the player's own view, as `check` reads it."""

    @property
    def payoffs(self) -> tuple[Fraction, ...]:
        """Each player's long-run average in final play."""
        return self.final.payoffs

    @property
    def profit_gain(self) -> Fraction | None:
        return self.final.profit_gain


def read_runs(repeated: RepeatedGame, records: list[dict[str, Any]], forced: Forced | None) -> list[Run]:
    if not records:
        return []
    judged, finals, runs = discounting(repeated), FinalPlays(repeated), []
    initial, last = (write_profiles(repeated, np.array([r[key] for r in records])) for key in ("initial", "play"))
    for record, first, strategies in zip(records, initial, last, strict=True):
        play, state = record["play"], record["state"]
        final = finals.of(play, state)
        # The chunks of release 0.1.0 have no Q-loss.
        loss = record["q_loss"] if "q_loss" in record else q_loss(judged, play, state)
        runs.append(
            Run(
                **{key: record[key] for key in ("number", "state", "steps", "settled", *NOTIONS)},
                shares=np.array(record["shares"]),
                trace=np.array(record["trace"]) if "trace" in record else None,
                curve=np.array(record["curve"]) if "curve" in record else None,
                initial=first,
                strategies=strategies,
                cycle=finals.outcomes(play, state),
                final=final,
                q_loss=QLoss(*loss) if loss else None,
                response=response(judged, play, final.shares, forced) if forced else None,
                responded=tuple(record.get("responded", ())) or None,
                q_tables=tuple(map(np.array, record.get("q_tables", ()))) or None,
            )
        )
    return runs

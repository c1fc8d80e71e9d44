"""Many runs at one point or on a grid, summed up beside the exact results."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from enumerator.budget import Budget
from enumerator.game.game import Game
from enumerator.game.sources.pricing import profit_gain, profit_scale
from enumerator.learning.estimates import Mean, Share, mean, share
from enumerator.learning.jobs import Plan, basin_job, chunk_jobs, work
from enumerator.learning.records import Floats
from enumerator.learning.theory import Prediction, has_basins, read_prediction
from enumerator.parallel.sweep import SweepOptions, sweep
from enumerator.repeated.cycles import Cycle, make_cycle, walk
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.profiles import write_profiles
from enumerator.repeated.verdicts import NOTIONS

GAIN_STEP = Fraction(1, 10)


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
    shares: Floats
    """Of each outcome, over the whole run."""
    responded: tuple[bool, ...] | None = None
    """For each player, whether the first batch gave the exact best response at the run's own ε."""
    trace: Floats | None = None
    """Memoryless Boltzmann learners' probabilities over time. Past the first runs, only the first and last rows."""
    q_tables: tuple[Floats, ...] | None = None
    """For each player, `[state, action]` in the player's own view, as `check` reads it."""


class Ending(NamedTuple):
    """The runs that ended in one profile. The path verdicts depend on the last state, so they are counts."""

    strategies: tuple[str, ...]
    runs: int
    share: float
    interval: tuple[float, float]
    settled_runs: int
    absorbing: bool
    nash_on_path_runs: int
    one_shot_on_path_runs: int


class Performance(NamedTuple):
    cooperation: Mean | None
    """The share of rounds in which everyone cooperates."""
    payoffs: tuple[Mean, ...]
    profit_gain: Mean | None


@dataclass(frozen=True, eq=False)
class Experiment:
    plan: Plan
    details: tuple[Run, ...]
    """The runs that finished. Everything below is about these."""
    basins: Prediction | None
    """At the ε that the learners keep, if they are ε-greedy."""
    greedy_basins: Prediction | None
    """At ε = 0."""
    undecided: tuple[str, ...]

    @property
    def complete(self) -> bool:
        return not self.undecided

    @property
    def runs(self) -> int:
        return len(self.details)

    @property
    def steps(self) -> int:
        return sum(run.steps for run in self.details)

    @property
    def follows_best_responses(self) -> bool:
        """Whether large batches make the runs simultaneous best responses from uniformly random strategies."""
        settings = self.plan.settings
        random_start = self.plan.start is None and settings.init != "uniform"
        return settings.algorithm == "batch" and settings.alpha == 1 and random_start

    @property
    def predictions(self) -> list[Prediction]:
        """`basins` and `greedy_basins`, once if they are the same, and only if they predict these learners."""
        if not self.follows_best_responses:
            return []
        return list({found.epsilon: found for found in (self.basins, self.greedy_basins) if found}.values())

    @cached_property
    def by_profile(self) -> dict[tuple[str, ...], list[Run]]:
        groups = defaultdict(list)
        for run in self.details:
            groups[run.strategies].append(run)
        return dict(groups)

    @cached_property
    def outcomes(self) -> tuple[Ending, ...]:
        """Every final profile, the most frequent first."""
        found = [
            Ending(
                strategies,
                *share(len(runs), self.runs),
                sum(run.settled for run in runs),
                runs[0].absorbing,
                sum(run.nash_on_path for run in runs),
                sum(run.one_shot_on_path for run in runs),
            )
            for strategies, runs in self.by_profile.items()
        ]
        return tuple(sorted(found, key=lambda outcome: (-outcome.runs, outcome.strategies)))

    @cached_property
    def cycles(self) -> list[tuple[Cycle, Share, list[Run]]]:
        """The runs by the cycle that they end up playing, the most frequent first."""
        groups = defaultdict(list)
        for run in self.details:
            groups[make_cycle(self.plan.repeated, run.cycle).outcomes].append(run)
        found = [(make_cycle(self.plan.repeated, o), share(len(runs), self.runs), runs) for o, runs in groups.items()]
        return sorted(found, key=lambda group: (-group[1].runs, group[0].outcomes))

    @cached_property
    def by_profit_gain(self) -> dict[Fraction, list[Run]]:
        """In a pricing game, the runs by their final Δ, rounded down to a multiple of `GAIN_STEP`. Highest first."""
        groups: dict[Fraction, list[Run]] = defaultdict(list)
        for cycle, _, runs in self.cycles:
            if cycle.profit_gain is not None:
                groups[cycle.profit_gain // GAIN_STEP * GAIN_STEP] += runs
        return dict(sorted(groups.items(), reverse=True))

    @cached_property
    def unsettled(self) -> Share | None:
        return self._share([not run.settled for run in self.details])

    @cached_property
    def verdicts(self) -> dict[str, Share | None]:
        return {notion: self._share([getattr(run, notion) for run in self.details]) for notion in NOTIONS}

    @cached_property
    def agreement(self) -> Share | None:
        """The runs whose first batch followed the mutual best-response network: a test of the batch size."""
        return self._share([all(run.responded) for run in self.details if run.responded])

    @cached_property
    def final(self) -> Performance | None:
        """On the cycle that each run's final strategies play."""
        width = self.plan.repeated.environment.width
        return self._performance([np.bincount(run.cycle, minlength=width) / len(run.cycle) for run in self.details])

    @cached_property
    def learning(self) -> Performance | None:
        """Over all steps, exploration included."""
        return self._performance([run.shares for run in self.details])

    @staticmethod
    def _share(flags: Sequence[bool]) -> Share | None:
        return share(sum(flags), len(flags)) if flags else None

    def _performance(self, rows: Sequence[Floats]) -> Performance | None:
        if not rows:
            return None
        repeated, shares = self.plan.repeated, np.array(rows)
        game, cooperation, gain = repeated.game, None, None

        def average(by_outcome: ArrayLike) -> Mean:
            values = np.array(by_outcome, dtype=float)
            return mean((shares * values).sum(axis=1).tolist(), float(values.min()), float(values.max()))

        payoffs = game.numeric_payoffs("Learning")
        if repeated.cooperate is not None:
            cooperation = average([outcome == repeated.cooperate for outcome in game.outcomes])
        if profit_scale(game):
            gain = average(np.array([profit_gain(game, row) for row in payoffs]))
        return Performance(cooperation, tuple(map(average, np.array(payoffs).T)), gain)


@dataclass(frozen=True, eq=False)
class Grid:
    points: tuple[Experiment, ...]
    game: Game
    """With the varied parameters free."""

    @property
    def complete(self) -> bool:
        return all(point.complete for point in self.points)

    @property
    def runs(self) -> int:
        return sum(point.runs for point in self.points)

    @property
    def steps(self) -> int:
        return sum(point.steps for point in self.points)


def conduct(plans: Sequence[Plan], budget: Budget, **options: Unpack[SweepOptions]) -> tuple[Experiment, ...]:
    """All the points share one sweep, so that workers stay busy from one to the next."""
    rates, chunks = list(map(_basin_rates, plans)), list(map(chunk_jobs, plans))
    jobs = [
        job
        for plan, epsilons, runs in zip(plans, rates, chunks, strict=True)
        for job in (*(basin_job(plan, epsilon) for epsilon in epsilons), *runs)
    ]
    results = iter(sweep("Learning", work, jobs, budget, **options))
    return tuple(
        _gather(plan, {epsilon: next(results) for epsilon in epsilons}, list(islice(results, len(runs))))
        for plan, epsilons, runs in zip(plans, rates, chunks, strict=True)
    )


def _basin_rates(plan: Plan) -> list[Fraction]:
    return sorted({Fraction(0), plan.settings.lasting_epsilon}) if has_basins(plan.repeated) else []


def _gather(plan: Plan, basins: dict[Fraction, Any], chunks: list[Any]) -> Experiment:
    predictions = {epsilon: read_prediction(epsilon, found) for epsilon, found in basins.items() if found}
    runs = [run for chunk in chunks if chunk for run in _read_runs(plan.repeated, chunk)]
    undecided = [f"the basins at epsilon = {epsilon}" for epsilon in basins if epsilon not in predictions]
    if len(runs) < plan.runs:
        undecided.append(f"{plan.runs - len(runs):,} of {plan.runs:,} runs")
    own = None if plan.settings.algorithm == "boltzmann" else predictions.get(plan.settings.lasting_epsilon)
    return Experiment(plan, tuple(runs), own, predictions.get(Fraction(0)), tuple(undecided))


def _read_runs(repeated: RepeatedGame, records: list[dict[str, Any]]) -> list[Run]:
    initial, final = (write_profiles(repeated, np.array([r[key] for r in records])) for key in ("initial", "play"))
    runs = []
    for record, first, last in zip(records, initial, final, strict=True):
        states, entry = walk(repeated, record["play"], record["state"])
        runs.append(
            Run(
                **{key: record[key] for key in ("number", "state", "steps", "settled", *NOTIONS)},
                initial=first,
                strategies=last,
                cycle=tuple(record["play"][state] for state in states[entry:]),
                shares=np.array(record["shares"]),
                responded=tuple(record.get("responded", ())) or None,
                trace=np.array(record["trace"]) if "trace" in record else None,
                q_tables=tuple(map(np.array, record.get("q_tables", ()))) or None,
            )
        )
    return runs

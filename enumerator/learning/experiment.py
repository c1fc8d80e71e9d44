"""Many runs at one point or on a grid, summed up beside the exact results."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, Unpack

import numpy as np

from enumerator.budget import Budget
from enumerator.game.game import Game
from enumerator.game.sources.pricing import profit_scale
from enumerator.learning import summaries
from enumerator.learning.arena import Arena
from enumerator.learning.estimates import Mean, Share, mean, share
from enumerator.learning.jobs import Plan, basin_job, chunk_jobs, work
from enumerator.learning.records import Floats
from enumerator.learning.runs import Run, read_runs
from enumerator.learning.theory import Prediction, follows_best_responses, has_basins, read_prediction
from enumerator.parallel.sweep import SweepOptions, sweep
from enumerator.repeated.checking.punishment import Forced
from enumerator.repeated.checking.verdicts import NOTIONS
from enumerator.repeated.play.cycles import Cycle

GAIN_STEP = Fraction(1, 10)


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
    """At the learners' own ε. Both are None unless they predict these learners, and are cheap."""
    greedy_basins: Prediction | None
    """At ε = 0."""
    undecided: tuple[str, ...]
    forced: Forced | None = None
    """The deviation that `impulse` follows."""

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
    def predictions(self) -> list[Prediction]:
        """`basins` and `greedy_basins`, once if they are the same."""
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
            groups[run.final.cycle].append(run)
        found = [(cycle, share(len(runs), self.runs), runs) for cycle, runs in groups.items()]
        return sorted(found, key=lambda group: (-group[1].runs, group[0].outcomes))

    @cached_property
    def by_profit_gain(self) -> dict[Fraction, list[Run]]:
        """In a pricing game, the runs by their final Δ, rounded down to a multiple of `GAIN_STEP`. Highest first."""
        groups: dict[Fraction, list[Run]] = defaultdict(list)
        for run in self.details:
            if run.profit_gain is not None:
                groups[run.profit_gain // GAIN_STEP * GAIN_STEP].append(run)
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
    def cycle_lengths(self) -> list[summaries.LengthClass]:
        """Table I of Calvano et al. (2020)."""
        return summaries.by_cycle_length(self.plan.repeated.game, self.details)

    @cached_property
    def impulse(self) -> summaries.Impulse | None:
        return summaries.impulse(self.plan.repeated.game, self.details, self.forced) if self.forced else None

    @cached_property
    def curve(self) -> list[summaries.Window] | None:
        return summaries.curve(self.plan, self.details)

    @cached_property
    def final(self) -> Performance | None:
        """In the play that each run's final strategies lead to."""
        return self._performance(np.array([(run.final.cooperation, *run.payoffs) for run in self.details], dtype=float))

    @cached_property
    def learning(self) -> Performance | None:
        """Over all steps, exploration included."""
        totals = np.array([run.shares @ self._measures for run in self.details]).reshape(-1, self._measures.shape[1])
        rounds = totals[:, :1]
        return self._performance(totals[:, 1:] / np.where(rounds, rounds, 1))

    @staticmethod
    def _share(flags: Sequence[bool]) -> Share | None:
        return share(sum(flags), len(flags)) if flags else None

    @cached_property
    def _measures(self) -> Floats:
        """For each kind of round: whether it ends, whether all cooperate, and the payoffs."""
        arena = Arena(self.plan.repeated, self.plan.discounts, self.plan.lotteries)
        kinds = zip(arena.rounds, arena.cooperative, strict=True)
        return np.array([(played.ends, cooperative, *played.payoffs) for played, cooperative in kinds])

    def _performance(self, rows: Floats) -> Performance | None:
        """Each run's row has its cooperation, and then its payoffs."""
        if not len(rows):
            return None
        repeated, possible, gain = self.plan.repeated, self._measures[:, 2:], None

        def average(values: Floats, limits: Floats) -> Mean:
            return mean(values.tolist(), float(limits.min()), float(limits.max()))

        cooperation = None if repeated.cooperate is None else mean(rows[:, 0].tolist(), 0.0, 1.0)
        if profit_scale(repeated.game):
            gain = average(*(summaries.profit_gains(repeated.game, payoffs) for payoffs in (rows[:, 1:], possible)))
        return Performance(cooperation, tuple(map(average, rows[:, 1:].T, possible.T)), gain)


@dataclass(frozen=True, eq=False)
class Grid:
    points: tuple[Experiment, ...]
    game: Game
    """With the varied parameters free."""
    regenerated: bool = False
    """Whether the grid varies what a generated game is made from, so that `game` has the payoffs of no point."""

    @property
    def complete(self) -> bool:
        return all(point.complete for point in self.points)

    @property
    def runs(self) -> int:
        return sum(point.runs for point in self.points)

    @property
    def steps(self) -> int:
        return sum(point.steps for point in self.points)


def conduct(
    plans: Sequence[Plan], budget: Budget, forced: Forced | None = None, **options: Unpack[SweepOptions]
) -> tuple[Experiment, ...]:
    """All the points share one sweep, so that workers stay busy from one to the next."""
    rates, chunks = list(map(_basin_rates, plans)), list(map(chunk_jobs, plans))
    jobs = [
        job
        for plan, epsilons, runs in zip(plans, rates, chunks, strict=True)
        for job in (*(basin_job(plan, epsilon) for epsilon in epsilons), *runs)
    ]
    results = iter(sweep("Learning", work, jobs, budget, **options))
    return tuple(
        _gather(plan, {epsilon: next(results) for epsilon in epsilons}, list(islice(results, len(runs))), forced)
        for plan, epsilons, runs in zip(plans, rates, chunks, strict=True)
    )


def _basin_rates(plan: Plan) -> list[Fraction]:
    wanted = follows_best_responses(plan.learners, plan.start) and has_basins(plan.repeated, plan.learners)
    return sorted({Fraction(0), plan.settings.epsilon}) if wanted else []


def _gather(plan: Plan, basins: dict[Fraction, Any], chunks: list[Any], forced: Forced | None) -> Experiment:
    predictions = {epsilon: read_prediction(epsilon, found) for epsilon, found in basins.items() if found}
    runs = read_runs(plan.repeated, [record for chunk in chunks if chunk for record in chunk], forced)
    undecided = [f"the basins at epsilon = {epsilon}" for epsilon in basins if epsilon not in predictions]
    if len(runs) < plan.runs:
        undecided.append(f"{plan.runs - len(runs):,} of {plan.runs:,} runs")
    own, greedy = predictions.get(plan.settings.epsilon), predictions.get(Fraction(0))
    return Experiment(plan, tuple(runs), own, greedy, tuple(undecided), forced)

"""Where learners ended, at one point or on a grid."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from statistics import fmean
from typing import Any

import numpy as np

from enumerator.errors import excerpt
from enumerator.game.game import Game
from enumerator.game.sources.markets import paper_of
from enumerator.game.sources.pricing import profit_scale
from enumerator.learning.estimates import CONFIDENCE, Mean, Share, share
from enumerator.learning.experiment import GAIN_STEP, Ending, Experiment, Grid, Performance
from enumerator.learning.jobs import Plan, once_if_equal
from enumerator.learning.runs import Run
from enumerator.learning.theory import Prediction, follows_best_responses, has_basins
from enumerator.render import phrases
from enumerator.render.document import (
    Cell,
    Document,
    Line,
    Math,
    Table,
    View,
    counted,
    cut_note,
    percent,
    without_blank_columns,
)
from enumerator.render.payoffs import payoffs_json, payoffs_line
from enumerator.render.views.learn_json import (
    by_player,
    experiment_json,
    fixed_values,
    outcome_basins,
    plan_json,
    settings_json,
)
from enumerator.render.views.learn_tables import curve_tables, impulse_tables, length_table, mean_cell, share_cell
from enumerator.repeated.checking.verdicts import NOTIONS

NOTION_NAMES = dict(zip(NOTIONS, phrases.NOTION_NAMES, strict=True))

_ALGORITHMS = {"batch": "sample-batch", "online": "online", "boltzmann": "Boltzmann"}
SHOWN_STATES = 16  # longer strategies are unreadable, so runs are grouped by the cycle that they play
_INTERVALS = f"Brackets hold {CONFIDENCE:.0%} confidence intervals."
_VERDICT_COLUMNS = ("Settled", "Absorbing", "Nash", "One-shot")
_RESUME = "The same command resumes the sweep."
_ONE_SHOT_TEST = (
    "The share of equilibria on the path in Calvano et al. (2020), 50.5% at their settings, is the one-shot test. "
    "Nash on the path is stricter: no strategy at all may gain."
)
_CSV_HEADER = (
    *("strategies", "runs", "share", "low", "high", "settled_runs", "absorbing"),
    *("nash_on_path_runs", "one_shot_on_path_runs", "basin", "greedy_basin", "profit_gain", "payoffs"),
)
_HIDDEN_STATE = (
    "The learners see only part of the state. The verdicts still judge against every deviation, by a player who sees "
    "all of it, so a profile can fail them and yet be a fixed point of this learning."
)


class ExperimentView(View[Experiment]):
    def json(self) -> dict[str, Any]:
        return plan_json(self.result.plan) | experiment_json(self.result)

    def records(self) -> Iterator[Sequence[object]]:
        yield _CSV_HEADER
        for outcome in self.result.outcomes:
            strategies, runs, share, interval, *counts = outcome
            basins = outcome_basins(self.result, outcome).values()
            yield [strategies, runs, share, *interval, *counts, *basins, *_earnings(self.result, outcome)]

    def document(self, limit: int) -> Document:
        point, repeated = self.result, self.result.plan.repeated
        title, tables, notes = f"{repeated.game.name}: {counted(point.runs, 'run')}", [], []
        if point.runs:
            listing = self._outcomes() if repeated.states <= SHOWN_STATES else self._cycles()
            shown = without_blank_columns(replace(listing, rows=listing.rows[:limit]))
            tables = [self._summary(), self._performance(), *self._gains()]
            tables += [*impulse_tables(point.impulse), *curve_tables(point.curve), shown]
            notes = [*cut_note(len(listing.rows), limit), _INTERVALS, *_caveats(point)]
        notes += [f"Undecided at --max-time: {'; '.join(point.undecided)}. {_RESUME}"] * (not point.complete)
        return Document(
            title, [*_facts(repeated.game, point.plan), ("Steps", f"{point.steps:,} in all")], tables, notes
        )

    def _summary(self) -> Table:
        point, predictions = self.result, self.result.predictions
        exact = {
            "Absorbing": [percent(prediction.absorbed) for prediction in predictions],
            "Did not settle": [percent(prediction.cycling) for prediction in predictions],
        }
        shares = {"Did not settle": point.unsettled, **{NOTION_NAMES[n]: s for n, s in point.verdicts.items()}}
        shares["First batch best-responded"] = point.agreement
        rows: list[list[Cell]] = [
            [name, f"{share.runs:,}", share_cell(share), *exact.get(name, [""] * len(predictions))]
            for name, share in shares.items()
            if share
        ]
        return Table(["", "Runs", "Share", *map(_basin_heading, predictions)], rows, "Verdicts")

    def _performance(self) -> Table:
        final, learning = _measures(self.result.final), _measures(self.result.learning)
        rows: list[list[Cell]] = [
            [name, mean_cell(value), mean_cell(learning[name])] for name, value in final.items() if value
        ]
        return Table(["", "Final greedy play", "While learning"], rows, "Averages")

    def _gains(self) -> list[Table]:
        rows: list[list[Cell]] = [
            [
                Math(f"{float(low):g} <= Delta < {float(low + GAIN_STEP):g}"),
                share_cell(share(len(runs), self.result.runs)),
                *_verdict_cells(runs),
            ]
            for low, runs in self.result.by_profit_gain.items()
        ]
        classes = Table(["Profit gain", "Share", *_VERDICT_COLUMNS], rows, "Runs by final profit gain")
        return [length_table(self.result.cycle_lengths), classes] if rows else []

    def _outcomes(self) -> Table:
        point, predictions = self.result, self.result.predictions
        namer = phrases.Namer(point.plan.repeated)
        rows: list[list[Cell]] = [
            [
                namer.described(outcome.strategies),
                share_cell(Share(outcome.runs, outcome.share, outcome.interval)),
                _mean_mixture(point.by_profile[outcome.strategies], point.plan),
                _some(outcome.settled_runs, outcome.runs),
                "yes" if outcome.absorbing else "no",
                _some(outcome.nash_on_path_runs, outcome.runs),
                _some(outcome.one_shot_on_path_runs, outcome.runs),
                *(_basin(prediction, outcome.strategies) for prediction in predictions),
            ]
            for outcome in point.outcomes
        ]
        for strategies in unreached(point):
            rows.append([namer.profile(strategies), "no run", *[""] * 5, *(_basin(p, strategies) for p in predictions)])
        columns = ["Strategies", "Share", "Mean probabilities", *_VERDICT_COLUMNS, *map(_basin_heading, predictions)]
        return Table(columns, rows, "Final profiles")

    def _cycles(self) -> Table:
        rows: list[list[Cell]] = [
            [
                excerpt((" → " if cycle.shares is None else ", ").join(cycle.labels)),
                "" if cycle.profit_gain is None else Math(f"{float(cycle.profit_gain):.4f}"),
                share_cell(share),
                *_verdict_cells(runs),
            ]
            for cycle, share, runs in self.result.cycles
        ]
        return Table(["Cycle", "Δ", "Share", *_VERDICT_COLUMNS], rows, "Final play")


class GridView(View[Grid]):
    def json(self) -> dict[str, Any]:
        grid, first = self.result, self.result.points[0].plan
        return plan_json(first) | {
            "game": grid.game.name,
            **payoffs_json(grid.game),
            **(dict.fromkeys(("actions", "states", "stage_payoffs")) if grid.regenerated else {}),
            "complete": grid.complete,
            "runs": grid.runs,
            "steps": grid.steps,
            "points": [{"at": point.plan.varied, **experiment_json(point)} for point in grid.points],
            "undecided": [{"at": p.plan.varied, "undecided": p.undecided} for p in grid.points if not p.complete],
        }

    def records(self) -> Iterator[Sequence[object]]:
        yield [*self.result.points[0].plan.varied, *_CSV_HEADER]
        for point in self.result.points:
            _, *rows = ExperimentView(point).records()
            yield from ([*point.plan.varied.values(), *row] for row in rows)

    def document(self, limit: int) -> Document:
        grid, first = self.result, self.result.points[0]
        unequal = any(len(set(p.plan.learners)) > 1 or not p.plan.repeated.symmetric for p in grid.points[:limit])
        rows: list[list[Cell]] = []
        for point in grid.points[:limit]:
            final = _measures(point.final)
            rows.append(
                [
                    *(f"{float(value):g}" for value in point.plan.varied.values()),
                    "" if grid.complete else f"{point.runs:,}",
                    *(share_cell(share, "\n") for share in (point.unsettled, *point.verdicts.values())),
                    *(
                        percent(p.absorbed) if p and point.predictions else ""
                        for p in (point.basins, point.greedy_basins)
                    ),
                    *(mean_cell(final.get(name), "\n") for name in ("All cooperate", "Profit gain Δ", "Payoff 1")),
                    mean_cell(final.get("Payoff 2") if unequal else None, "\n"),
                    mean_cell(point.impulse.unprofitable if point.impulse else None, "\n"),
                ]
            )
        columns: list[Line] = [*map(Math, first.plan.varied), "Runs", "Unsettled", "Absorbing", "Nash", "One-shot"]
        columns += ["Exact, own ε", "Exact, ε = 0", "All cooperate", "Δ", "Payoff 1", "Payoff 2", "Deviation loses"]
        notes: list[Line] = [*cut_note(len(grid.points), limit, "points"), _INTERVALS]
        notes += ["Exact is the total basin of the absorbing profiles."] * any(p.predictions for p in grid.points)
        notes += [_verdict_note(*(point.plan for point in grid.points)), *_notion_notes(first.plan)]
        notes += [f"Some points are undecided at --max-time. {_RESUME}"] * (not grid.complete)
        return Document(
            f"{grid.game.name}: {counted(grid.runs, 'run')} at {counted(len(grid.points), 'point')}",
            _facts(None if grid.regenerated else grid.game, *(point.plan for point in grid.points)),
            [without_blank_columns(Table(columns, rows))],
            notes,
        )


def _verdict_cells(runs: Sequence[Run]) -> list[Cell]:
    return [_some(sum(getattr(run, name) for run in runs), len(runs)) for name in ("settled", *NOTIONS)]


def _earnings(point: Experiment, outcome: Ending) -> tuple[float | None, list[float]]:
    """Δ and the payoffs in final play: the means over the runs that ended in this profile."""
    runs = point.by_profile[outcome.strategies]
    gains = [run.profit_gain for run in runs if run.profit_gain is not None]
    payoffs = [fmean(own) for own in zip(*(run.payoffs for run in runs), strict=True)]
    return fmean(gains) if gains else None, payoffs


def unreached(point: Experiment) -> list[tuple[str, ...]]:
    """The profiles with a basin that no run ended in, the largest basin first."""
    basins = {s: basin for p in point.predictions for s, basin in (p.weak | p.absorbing).items()}
    return sorted(basins.keys() - {o.strategies for o in point.outcomes}, key=lambda s: (-basins[s], s))


def _mean_mixture(runs: Sequence[Run], plan: Plan) -> list[Line]:
    ends = [run.trace[-1] for run in runs if run.trace is not None]
    mixtures = by_player(np.mean(ends, axis=0), plan) if ends else []
    return [", ".join(f"{chance:.3f}" for chance in mixture) for mixture in mixtures]


def _facts(game: Game | None, *plans: Plan) -> list[tuple[str, Line]]:
    """What the plans have in common. There is no one `game` if each is generated anew."""
    plan, repeated, each = plans[0], plans[0].repeated, list(map(settings_json, plans))
    shared = {name: value for name, value in each[0].items() if all(own.get(name) == value for own in each)}
    settings = ", ".join(f"{name} {_setting(value)}" for name, value in shared.items())
    kinds = once_if_equal([phrases.LEARNERS[own.learner] for own in plan.learners])
    learner = f"{_ALGORITHMS[plan.settings.algorithm]} {_setting(kinds)}"
    facts = dict(phrases.repeated_facts(repeated))
    facts.update(
        {"At": phrases.point(fixed_values(plan)), "Learner": learner, "Settings": f"{settings}, seed {plan.seed}"}
    )
    facts |= {"Payoffs": payoffs_line(game)} if game else {"Payoffs": "", "Actions": ""}
    if len({other.repeated.states for other in plans}) > 1:
        del facts["Memory"]
    if profit_scale(repeated.game):
        del facts["Cooperation"]
    return [(label, line) for label, line in facts.items() if line]


def _caveats(point: Experiment) -> Iterator[Line]:
    plan = point.plan
    yield _verdict_note(plan)
    yield from _notion_notes(plan)
    if point.predictions:
        yield "Basins are exact, for simultaneous best responses from uniformly random strategies."
    elif follows_best_responses(plan.learners, plan.start) and not has_basins(plan.repeated, plan.learners):
        yield "Exact basins are left out: they are computed for equal learners in a small game of one matrix."
    if point.impulse and point.impulse.runs < point.runs:
        yield f"The deviation is open in the final play of only {point.impulse.runs:,} of the runs."
    if point.curve:
        yield "Each row of the learning curve is about the runs that lasted through its steps."
    if point.predictions and point.basins and point.unsettled:
        low, high = point.unsettled.interval
        if not low <= point.basins.cycling <= high:
            yield "The runs differ from the basins. Those assume that no batch errs, which takes a large --batch."


def _verdict_note(*plans: Plan) -> str:
    first, *others = {tuple(plan.verdict_epsilons) for plan in plans}
    rate = "each point's ε" if others else f"ε = {_setting(once_if_equal(first))}"
    return f"Verdicts are exact, at {rate}; Nash and one-shot judge the path from each run's last state."


def _notion_notes(plan: Plan) -> list[Line]:
    game = plan.repeated.game
    compared = bool(profit_scale(game)) and paper_of(game) not in ("klein", "cournot")
    return [*[_HIDDEN_STATE] * plan.repeated.restricted, *[_ONE_SHOT_TEST] * compared]


def _measures(performance: Performance | None) -> dict[str, Mean | None]:
    if performance is None:
        return {}
    payoffs = {f"Payoff {player}": payoff for player, payoff in enumerate(performance.payoffs, start=1)}
    return {**headline_measure(performance), **payoffs}


def headline_measure(performance: Performance) -> dict[str, Mean]:
    """Only the best price counts as cooperation, which collusion seldom hits, so pricing games go by Δ."""
    if performance.profit_gain:
        return {"Profit gain Δ": performance.profit_gain}
    return {"All cooperate": performance.cooperation} if performance.cooperation else {}


def _setting(value: str | float | Fraction | list[Any] | None) -> str:
    if value is None:
        return "none"
    if isinstance(value, list):
        return " and ".join(map(_setting, value))
    return f"{value:,}" if isinstance(value, int) else value if isinstance(value, str) else f"{float(value):g}"


def _basin_heading(prediction: Prediction) -> str:
    return f"Basin, ε = {float(prediction.epsilon):g}"


def _basin(prediction: Prediction, strategies: tuple[str, ...]) -> str:
    return percent(prediction.basin(strategies)) + " (weak)" * (strategies in prediction.weak)


def _some(count: int, total: int) -> str:
    return "yes" if count == total else f"{count:,} of {total:,}" if count else "no"

"""Learners beside the theory: frequencies and basins, a grid's trends, and paths over the flow."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from enumerator.budget import Budget
from enumerator.errors import InputError
from enumerator.game.game import Game
from enumerator.learning.estimates import CONFIDENCE, Mean, Share, share
from enumerator.learning.experiment import GAIN_STEP, Experiment, Grid
from enumerator.learning.jobs import TRACED_RUNS, Plan
from enumerator.render import phrases
from enumerator.render.document import counted, printable
from enumerator.render.figures.canvas import COLOURS, new_figure
from enumerator.render.views.learn import NOTION_NAMES, SHOWN_STATES, headline_measure, unreached

Series = Mapping[str, Sequence[Share | Mean | None]]

_BARS = 12
_VISIBLE_BASIN = 0.002
_MARKERS = "osx^v"
_GREEK = {"delta": "δ", "epsilon": "ε", "alpha": "α", "gamma": "γ", "tau": "τ", "batch": "batch size K"}


def check_drawable(plan: Plan) -> None:
    """Fail before the runs, not after them."""
    if len(plan.varied) > 2:
        raise InputError("--figure shows at most two varied names. Drop a --vary, or plot the CSV.")
    if _has_flow(plan):
        from enumerator.dynamics.model import make_model

        make_model(_flow_game(plan))


def learning_figure(result: Experiment | Grid) -> Figure:
    if isinstance(result, Grid):
        return _trends(result) if len(result.points[0].plan.varied) == 1 else _maps(result)
    if _has_flow(result.plan):
        return _over_flow(result)
    return _frequencies(result) if result.plan.repeated.states <= SHOWN_STATES else _spread(result)


def add_series(axes: Any, positions: Sequence[float], series: Series) -> None:
    """Estimates joined by lines, with their confidence intervals as bands."""
    for (label, estimates), colour, marker in zip(series.items(), COLOURS, _MARKERS, strict=False):
        values, low, high = np.array(list(map(_with_ends, estimates))).T
        axes.plot(positions, values, color=colour, marker=marker, markersize=4.5, fillstyle="none", lw=1, label=label)
        axes.fill_between(positions, low, high, color=colour, alpha=0.15, linewidth=0)
    axes.spines[["top", "right"]].set_visible(False)


def _with_ends(estimate: Share | Mean | None) -> tuple[float, float, float]:
    if estimate is None:
        return np.nan, np.nan, np.nan
    value = estimate.share if isinstance(estimate, Share) else estimate.mean
    return value, *(estimate.interval or (value, value))


class _Bar(NamedTuple):
    label: str
    runs: int
    unsettled: int
    basins: list[Fraction]
    """One for each prediction."""


def _frequencies(point: Experiment) -> Figure:
    """The table of final profiles, row for row."""
    bars = _profile_bars(point)
    rows = np.arange(len(bars))
    with new_figure(5.5, 1.4 + 0.18 * len(bars) * max(len(point.plan.repeated.game.shape), 2)) as figure:
        axes = figure.add_subplot()
        _add_bars(axes, [bar.label for bar in bars], [share(bar.runs, point.runs) for bar in bars], point.runs)
        if any(bar.unsettled for bar in bars):
            unsettled = [bar.unsettled / point.runs for bar in bars]
            axes.barh(rows, unsettled, 0.6, fill=False, hatch="////", linewidth=0, label="of which not settled")
        for column, prediction in enumerate(point.predictions):
            style: dict[str, Any] = {"marker": "Do"[column], "color": COLOURS[3 - column], "clip_on": False}
            exact, name = [float(bar.basins[column]) for bar in bars], f"basin, ε = {float(prediction.epsilon):.3g}"
            axes.plot(exact, rows + 0.36 * column - 0.18, ls="", markersize=4, label=name, **style)
        axes.set(xlim=(0, None), ylabel="final profile")
        figure.legend(loc="outside upper center", ncols=2, columnspacing=1)
    return figure


def _profile_bars(point: Experiment) -> list[_Bar]:
    namer, predictions = phrases.Namer(point.plan.repeated), point.predictions

    def bar(label: str, profiles: Sequence[tuple[str, ...]]) -> _Bar:
        runs = [run for profile in profiles for run in point.by_profile.get(profile, ())]
        basins = [sum(map(prediction.basin, profiles), Fraction()) for prediction in predictions]
        return _Bar(label, len(runs), sum(not run.settled for run in runs), basins)

    reached, missed = [outcome.strategies for outcome in point.outcomes], unreached(point)
    visible = [profile for profile in missed if any(p.basin(profile) > _VISIBLE_BASIN for p in predictions)]
    shown = [*reached, *visible][:_BARS]
    bars = [bar("\n".join(printable(str(line)) for line in namer.profile(profile)), [profile]) for profile in shown]
    if rest := [profile for profile in (*reached, *missed) if profile not in shown]:
        bars.append(bar(counted(len(rest), "other"), rest))
    return bars


def _spread(point: Experiment) -> Figure:
    """Where nearly every run ends in a profile of its own: what they earn, and how many meet each verdict."""
    shares = {name: series[0] for name, series in _verdict_series([point]).items()}
    with new_figure(6.8, 2.6) as figure:
        earnings, verdicts = figure.subplots(1, 2)
        style: dict[str, Any] = {"color": COLOURS[0], "edgecolor": "white", "linewidth": 0.5}
        if classes := point.by_profit_gain:
            counts = list(map(len, classes.values()))
            earnings.bar(list(map(float, classes)), counts, float(GAIN_STEP), align="edge", **style)
        else:
            payoffs = np.array(point.plan.repeated.game.numeric_payoffs("Learning"), dtype=float)
            earnings.hist([payoffs[list(run.cycle)].mean() for run in point.details], bins=20, **style)
        earnings.set(xlabel=f"{'profit gain Δ' if classes else 'mean payoff'} in final greedy play", ylabel="runs")
        earnings.yaxis.set_major_locator(MaxNLocator(integer=True))
        earnings.spines[["top", "right"]].set_visible(False)
        _add_bars(verdicts, list(shares), list(shares.values()), point.runs)
        verdicts.set_xlim(0, 1)
        figure.legend(loc="outside upper right")
    return figure


def _add_bars(axes: Any, labels: Sequence[str], shares: Sequence[Share | Mean | None], runs: int) -> None:
    values, low, high = np.array(list(map(_with_ends, shares))).T
    rows, name = np.arange(len(labels)), f"learners, {CONFIDENCE:.0%} interval"
    axes.barh(rows, values, 0.6, xerr=(values - low, high - values), color=COLOURS[5], label=name)
    axes.set(xlabel=f"share of {runs:,} runs", ylim=(len(labels) - 0.5, -0.5))
    axes.set_yticks(rows, labels)
    axes.spines[["top", "right"]].set_visible(False)


def _verdict_series(points: Sequence[Experiment]) -> Series:
    verdicts = {name: [point.verdicts[notion] for point in points] for notion, name in NOTION_NAMES.items()}
    return verdicts | {"Not settled": [point.unsettled for point in points]}


def _play_series(grid: Grid) -> Series:
    finals = [point.final for point in grid.points if point.final]
    measures = list(map(headline_measure, finals))
    names = dict.fromkeys(name for found in measures for name in found)
    series: Series = {name: [found.get(name) for found in measures] for name in names}
    return series or {"Payoff 1": [final.payoffs[0] for final in finals]}


def _trends(grid: Grid) -> Figure:
    (name,) = grid.points[0].plan.varied
    positions = [float(point.plan.varied[name]) for point in grid.points]
    with new_figure(6.8, 3.3) as figure:
        verdicts, play = figure.subplots(1, 2)
        add_series(verdicts, positions, _verdict_series(grid.points))
        if any(point.predictions for point in grid.points):
            exact = [float(p.basins.absorbed) if p.basins and p.predictions else np.nan for p in grid.points]
            verdicts.plot(positions, exact, "k.:", linewidth=1, label="Exact basins of absorbing profiles")
        add_series(play, positions, _play_series(grid))
        verdicts.set(ylabel="share of runs", ylim=(-0.03, 1.03))
        play.set(ylabel="mean in final greedy play")
        for axes in (verdicts, play):
            axes.set_xlabel(_GREEK.get(name, name))
        figure.legend(*verdicts.get_legend_handles_labels(), loc="outside upper left", ncols=3, fontsize="small")
        play.legend(fontsize="small")
    return figure


def _maps(grid: Grid) -> Figure:
    names = list(grid.points[0].plan.varied)
    across, up = (sorted({float(point.plan.varied[name]) for point in grid.points}) for name in names)
    shares = _verdict_series(grid.points)
    series = {**shares, **_play_series(grid)}
    with new_figure(7.5, 4.2) as figure:
        for place, (title, estimates) in enumerate(series.items(), start=1):
            axes = figure.add_subplot(2, 3, place)
            values = np.array([_with_ends(estimate)[0] for estimate in estimates]).reshape(len(across), len(up))
            low, high = (0, 1) if title in (*shares, "All cooperate") else (None, None)
            figure.colorbar(axes.pcolormesh(across, up, values.T, vmin=low, vmax=high, cmap="cividis"))
            axes.set(xlabel=_GREEK.get(names[0], names[0]), ylabel=_GREEK.get(names[1], names[1]))
            axes.set_title(title, fontsize="medium")
    return figure


def _has_flow(plan: Plan) -> bool:
    return plan.settings.algorithm == "boltzmann" and not plan.repeated.memory and not plan.varied


def _flow_game(plan: Plan) -> Game:
    """With α = 1, so that the flow's time is the learners' αt."""
    return replace(plan.repeated.game, settings={"tau": Fraction(plan.settings.tau)})


def _over_flow(point: Experiment) -> Figure:
    """Each learner's path, over the trajectory of the flow from the same start."""
    from enumerator.dynamics.flow import phase_portrait
    from enumerator.dynamics.simplices import Simplices
    from enumerator.render.figures.portrait import add_portrait, telling_entries

    game, settings = _flow_game(point.plan), point.plan.settings
    traces = [run.trace for run in point.details[:TRACED_RUNS] if run.trace is not None]
    # The flow lives in logits, so a probability that underflowed to 0 is moved just inside.
    starts = [Simplices(game.shape).split(trace[0].clip(1e-300)) for trace in traces]
    duration = settings.alpha * settings.steps
    flow = phase_portrait(game, Budget(), starts=starts, duration=duration)
    entries = telling_entries(game, list(np.vstack(traces)))
    with new_figure(4.6, 4.9) as figure:
        axes = add_portrait(figure, flow, entries)
        for trace in traces:
            clock = [np.linspace(0, duration, len(trace))] * (len(entries) == 1)
            axes.plot(*clock, *trace[:, entries].T, color=COLOURS[1], linewidth=0.5, label="learners", in_layout=False)
        if len(entries) == 1:
            axes.set_xlabel("time αt")
        legend = {label: line for line, label in zip(*axes.get_legend_handles_labels(), strict=True)}
        figure.legend(legend.values(), legend, loc="outside lower center", ncols=4)
    return figure

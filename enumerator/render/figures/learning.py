"""Learners beside the theory: frequencies and basins, a grid's trends, and paths over the flow."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from enumerator.algebra.polynomials import value_of
from enumerator.budget import Budget
from enumerator.errors import InputError
from enumerator.game.game import Game
from enumerator.learning.estimates import CONFIDENCE, Mean, Share, share
from enumerator.learning.experiment import Experiment, Grid
from enumerator.learning.jobs import TRACED_RUNS, Plan
from enumerator.render import phrases
from enumerator.render.document import printable
from enumerator.render.figures.canvas import COLOURS, new_figure
from enumerator.render.views.learn import NOTION_NAMES, SHOWN_STATES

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


def _frequencies(point: Experiment) -> Figure:
    labels, shares, basins = zip(*_profile_bars(point), strict=True)
    with new_figure(5.5, 1.2 + 0.18 * len(labels) * max(len(point.plan.repeated.game.shape), 2)) as figure:
        axes = figure.add_subplot()
        _add_bars(axes, labels, shares, point.runs)
        for column, prediction in enumerate(point.predictions):
            style: dict[str, Any] = {"marker": "Do"[column], "color": COLOURS[3 - column], "clip_on": False}
            exact, name = [float(row[column]) for row in basins], f"basin, ε = {float(prediction.epsilon):.3g}"
            axes.plot(exact, np.arange(len(labels)) + 0.36 * column - 0.18, ls="", markersize=4, label=name, **style)
        axes.set_xlim(left=0)
        figure.legend(loc="outside upper center", ncols=3, columnspacing=1)
    return figure


def _profile_bars(point: Experiment) -> list[tuple[str, Share, list[Fraction]]]:
    """Settled runs only, so that the bars and the basins both sum to 1."""
    namer, predictions = phrases.Namer(point.plan.repeated), point.predictions
    counts = {o.strategies: o.settled_runs for o in point.outcomes if o.settled_runs}
    counts |= {s: 0 for p in predictions for s in p.absorbing if s not in counts}
    visible = [s for s in counts if counts[s] or any(p.basin(s) > _VISIBLE_BASIN for p in predictions)]
    shown = sorted(visible, key=lambda s: (-counts[s], [-p.basin(s) for p in predictions]))[:_BARS]
    rows = [
        ("\n".join(printable(str(line)) for line in namer.profile(s)), counts[s], [p.basin(s) for p in predictions])
        for s in shown
    ]
    if len(counts) > len(shown):
        rest = [1 - p.cycling - sum(map(p.basin, shown)) for p in predictions]
        rows.append(("others", sum(counts.values()) - sum(counts[s] for s in shown), rest))
    rows.append(("not settled", point.runs - sum(counts.values()), [p.cycling for p in predictions]))
    return [(label, share(count, point.runs), basins) for label, count, basins in rows]


def _spread(point: Experiment) -> Figure:
    """Where nearly every run ends in a profile of its own: what they earn, and how many meet each verdict."""
    cycles = [cycle for cycle, _, runs in point.cycles for _ in runs]
    gains = [float(cycle.profit_gain) for cycle in cycles if cycle.profit_gain is not None]
    values = gains or [fmean(map(value_of, cycle.payoffs)) for cycle in cycles]
    shares = {name: series[0] for name, series in _verdict_series(Grid((point,))).items()}
    with new_figure(6.8, 2.6) as figure:
        earnings, verdicts = figure.subplots(1, 2)
        earnings.hist(values, bins=20, color=COLOURS[0], edgecolor="white", linewidth=0.5)
        earnings.set(xlabel=f"{'profit gain Δ' if gains else 'mean payoff'} in final greedy play", ylabel="runs")
        earnings.spines[["top", "right"]].set_visible(False)
        _add_bars(verdicts, list(shares), list(shares.values()), point.runs)
        verdicts.set_xlim(0, 1)
    return figure


def _add_bars(axes: Any, labels: Sequence[str], shares: Sequence[Share | Mean | None], runs: int) -> None:
    values, low, high = np.array(list(map(_with_ends, shares))).T
    rows, name = np.arange(len(labels)), f"learners, {CONFIDENCE:.0%} interval"
    axes.barh(rows, values, 0.6, xerr=(values - low, high - values), color=COLOURS[5], label=name)
    axes.set(xlabel=f"share of {runs:,} runs", ylim=(len(labels) - 0.5, -0.5))
    axes.set_yticks(rows, labels)
    axes.spines[["top", "right"]].set_visible(False)


def _verdict_series(grid: Grid) -> Series:
    verdicts = {name: [point.verdicts[notion] for point in grid.points] for notion, name in NOTION_NAMES.items()}
    return verdicts | {"Not settled": [point.unsettled for point in grid.points]}


def _play_series(grid: Grid) -> Series:
    finals = [point.final for point in grid.points if point.final]
    series = {"Cooperation": [f.cooperation for f in finals], "Profit gain Δ": [f.profit_gain for f in finals]}
    return {name: means for name, means in series.items() if any(means)} or {"Payoff 1": [f.payoffs[0] for f in finals]}


def _trends(grid: Grid) -> Figure:
    (name,) = grid.points[0].plan.varied
    positions = [float(point.plan.varied[name]) for point in grid.points]
    with new_figure(6.8, 3.3) as figure:
        verdicts, play = figure.subplots(1, 2)
        add_series(verdicts, positions, _verdict_series(grid))
        if exact := [float(point.basins.absorbed) for point in grid.points if point.basins]:
            verdicts.plot(positions, exact, color="black", linestyle=":", linewidth=1, label="Exact basins")
        add_series(play, positions, _play_series(grid))
        verdicts.set(ylabel="share of runs", ylim=(-0.03, 1.03))
        play.set(ylabel="mean in final greedy play")
        for axes in (verdicts, play):
            axes.set_xlabel(_GREEK.get(name, name))
        figure.legend(*verdicts.get_legend_handles_labels(), loc="outside upper left", ncols=5, fontsize="small")
        play.legend(fontsize="small")
    return figure


def _maps(grid: Grid) -> Figure:
    names = list(grid.points[0].plan.varied)
    across, up = (sorted({float(point.plan.varied[name]) for point in grid.points}) for name in names)
    shares = _verdict_series(grid)
    series = {**shares, **_play_series(grid)}
    with new_figure(7.5, 4.2) as figure:
        for place, (title, estimates) in enumerate(series.items(), start=1):
            axes = figure.add_subplot(2, 3, place)
            values = np.array([_with_ends(estimate)[0] for estimate in estimates]).reshape(len(across), len(up))
            low, high = (0, 1) if title in (*shares, "Cooperation") else (None, None)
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

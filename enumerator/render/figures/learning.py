"""Learners beside the theory: frequencies and basins, a grid's trends, and paths over the flow."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure, SubFigure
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
from enumerator.render.figures.learning_series import Series, add_curve, add_impulse, add_series, with_ends
from enumerator.render.views.learn import NOTION_NAMES, SHOWN_STATES, headline_measure, unreached

_BARS = 12
_VISIBLE_BASIN = 0.002
_LABELLED_VALUES = 4
_PANEL_HEIGHT = 2.6
_GREEK = {"delta": "δ", "epsilon": "ε", "alpha": "α", "beta": "β", "gamma": "γ", "tau": "τ", "mu": "μ", "xi": "ξ"}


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
    repeated = result.plan.repeated
    by_profile = repeated.states <= SHOWN_STATES and not (result.by_profit_gain and max(repeated.most_actions) > 3)
    bars = _profile_bars(result) if by_profile else []
    heights = [1.4 + 0.18 * len(bars) * max(len(result.plan.learners), 2) if bars else _PANEL_HEIGHT]
    paths = [
        *([partial(add_curve, curve=result.curve)] if result.curve else []),
        *([partial(add_impulse, impulse=result.impulse)] if result.impulse and result.impulse.runs else []),
    ]
    heights += [_PANEL_HEIGHT] * bool(paths)
    with new_figure(5.5 if bars and len(paths) < 2 else 6.8, sum(heights)) as figure:
        grid = figure.add_gridspec(len(heights), height_ratios=heights)
        endings = figure.add_subfigure(grid[0]) if paths else figure
        if bars:
            _add_frequencies(endings, result, bars)
        else:
            _add_spread(endings, result)
        if paths:
            below = figure.add_subfigure(grid[1])
            for place, add in enumerate(paths, start=1):
                add(below.add_subplot(1, len(paths), place))
    return figure


class _Bar(NamedTuple):
    label: str
    runs: int
    unsettled: int
    basins: list[Fraction]
    """One for each prediction."""


def _add_frequencies(figure: Figure | SubFigure, point: Experiment, bars: Sequence[_Bar]) -> None:
    """The table of final profiles, row for row."""
    rows = np.arange(len(bars))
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


def _add_spread(figure: Figure | SubFigure, point: Experiment) -> None:
    """Where nearly every run ends in a profile of its own: what they earn, and how many meet each verdict."""
    shares = {name: series[0] for name, series in _verdict_series([point]).items()}
    earnings, verdicts = figure.subplots(1, 2)
    style: dict[str, Any] = {"color": COLOURS[0], "edgecolor": "white", "linewidth": 0.5}
    if classes := point.by_profit_gain:
        counts = list(map(len, classes.values()))
        earnings.bar(list(map(float, classes)), counts, float(GAIN_STEP), align="edge", **style)
    else:
        earnings.hist([fmean(run.payoffs) for run in point.details], bins=20, **style)
    earnings.set(xlabel=f"{'profit gain Δ' if classes else 'mean payoff'} in final greedy play", ylabel="runs")
    earnings.yaxis.set_major_locator(MaxNLocator(integer=True))
    earnings.spines[["top", "right"]].set_visible(False)
    _add_bars(verdicts, list(shares), list(shares.values()), point.runs)
    verdicts.set_xlim(0, 1)
    figure.legend(loc="outside upper right")


def _add_bars(axes: Any, labels: Sequence[str], shares: Sequence[Share | Mean | None], runs: int) -> None:
    values, low, high = np.array(list(map(with_ends, shares))).T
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
            axes.set_xlabel(_axis_name(name))
        figure.legend(*verdicts.get_legend_handles_labels(), loc="outside upper left", ncols=3, fontsize="small")
        play.legend(fontsize="small")
    return figure


def _maps(grid: Grid) -> Figure:
    names = list(grid.points[0].plan.varied)
    across, up = (sorted({float(point.plan.varied[name]) for point in grid.points}) for name in names)
    shares = _verdict_series(grid.points)
    series = {**shares, **_play_series(grid)}
    with new_figure(8.4, 4.4) as figure:
        for place, (title, estimates) in enumerate(series.items(), start=1):
            axes = figure.add_subplot(2, 3, place)
            values = np.array([with_ends(estimate)[0] for estimate in estimates]).reshape(len(across), len(up))
            low, high = (0, 1) if title in (*shares, "All cooperate") else (None, None)
            # Listed values need not be evenly spaced, so each gets a cell of the same size.
            cells = axes.imshow(values.T, vmin=low, vmax=high, cmap="cividis", origin="lower", aspect="auto")
            figure.colorbar(cells)
            for axis, name, ticks in zip((axes.xaxis, axes.yaxis), names, (across, up), strict=True):
                places = range(0, len(ticks), 1 + (len(ticks) - 1) // _LABELLED_VALUES)
                axis.set_ticks(places, [f"{ticks[place]:.3g}" for place in places], fontsize="small")
                axis.set_label_text(_axis_name(name))
            axes.set_title(title, fontsize="medium")
    return figure


def _axis_name(name: str) -> str:
    """`alpha2` is α₂."""
    stem = name.rstrip("0123456789")
    if stem in _GREEK:
        return _GREEK[stem] + name.removeprefix(stem).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
    return "batch size K" if name == "batch" else name


def _has_flow(plan: Plan) -> bool:
    """The flow is that of equal learners in one matrix."""
    repeated, alike = plan.repeated, len({(settings.alpha, settings.tau) for settings in plan.learners}) == 1
    plain = not (repeated.memory or repeated.extensions or plan.varied)
    return plan.settings.algorithm == "boltzmann" and plain and alike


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

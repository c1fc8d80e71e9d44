"""Bifurcation diagrams: probabilities against one parameter, or curves of bifurcations in two."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from enumerator.continuation.field import Array
from enumerator.dynamics.bifurcations import Bifurcation
from enumerator.dynamics.diagram import CycleFamily, Diagram
from enumerator.dynamics.invariant_sets import RestPoint
from enumerator.dynamics.two_parameters import TwoParameterDiagram
from enumerator.game.ranges import Range
from enumerator.render.document import counted
from enumerator.render.figures.canvas import COLOURS, new_figure
from enumerator.render.figures.portrait import entry_label, telling_entries
from enumerator.render.writers.formulas import to_unicode

_CYCLE = COLOURS[3]
_CURVES = {
    "fold": COLOURS[0],
    "hopf": COLOURS[3],
    "branch": COLOURS[2],
    "homoclinic": COLOURS[7],
    "cycle-fold": COLOURS[4],
    "period-doubling": COLOURS[1],
}
_ROOMY = 0.05  # of the axis; a narrower region has its number beside it, on a leader
_POINTS = {
    "fold": ("fold", "o", COLOURS[5]),
    "branch": ("branch point", "s", COLOURS[2]),
    "hopf": ("Hopf", "D", COLOURS[1]),
    "homoclinic": ("homoclinic", "*", COLOURS[6]),
    "snic": ("saddle-node on a cycle", "*", COLOURS[4]),
    "cycle-fold": ("fold of cycles", "v", COLOURS[0]),
    "period-doubling": ("period doubling", "^", COLOURS[4]),
    "torus": ("torus", "P", COLOURS[2]),
    "cusp": ("cusp", "^", COLOURS[5]),
    "bogdanov-takens": ("Bogdanov–Takens", "s", COLOURS[2]),
    "generalized-hopf": ("generalized Hopf", "D", COLOURS[1]),
}


def bifurcation_figure(result: Diagram | TwoParameterDiagram, entries: Sequence[int] = ()) -> Figure:
    if isinstance(result, TwoParameterDiagram):
        with new_figure(5.2, 5.4) as figure:
            _draw_plane(figure.add_subplot(), result)
            return _with_legend(figure, _region_key(result))
    entries = entries or telling_entries(result.game, [row for branch in result.branches for row in branch.profiles])
    with new_figure(5.5, 2.4 + 1.5 * len(entries)) as figure:
        panels = figure.subplots(len(entries), sharex=True, squeeze=False)[:, 0]
        for axes, entry in zip(panels, entries, strict=True):
            _draw_diagram(axes, result, entry)
        _set_axis(panels[-1], "x", result.varied, result.logarithmic)
        _number_intervals(panels[0], result)
        return _with_legend(figure, "" if result.proved else "Not proved complete: other branches may exist")


def _draw_diagram(axes: Axes, diagram: Diagram, entry: int) -> None:
    for family in diagram.families:
        _draw_family(axes, family, entry)
    for branch in diagram.branches:
        for unstable, part in _runs(branch.unstable > 0):
            style = _line(unstable, "unstable rest point" if unstable else "stable rest point")
            axes.plot(branch.values[part], branch.profiles[part, entry], color="black", **style)
    for interval in (own for own in diagram.intervals if own.unsettled):
        label = "chaos" if interval.growth and interval.growth.chaotic else "unidentified attractor"
        axes.axvline(interval.sample, color=COLOURS[4 if label == "chaos" else 5], alpha=0.5, linewidth=3, label=label)
    for point in diagram.points:
        axes.axvline(value := point.at[diagram.varied.name], color="0.6", linestyle=":", linewidth=0.7, zorder=0)
        for height in _heights(diagram, point, entry):
            _mark(axes, point, value, height)
    axes.set(ylabel=entry_label(diagram.game, entry), ylim=(-0.02, 1.02))


def _heights(diagram: Diagram, point: Bifurcation, entry: int) -> list[float]:
    """A cycle is marked on the edges of its band. A mark at its centre would read as a rest point."""
    near = [
        (abs(value - point.at[diagram.varied.name]) + abs(cycle.period / point.period - 1), cycle)
        for family in diagram.families
        for value, cycle in zip(family.values, family.cycles, strict=True)
        if point.period
    ]
    if not near:
        return [np.concatenate(point.strategies)[entry]]
    cycle = min(near, key=lambda pair: pair[0])[1]
    return [np.concatenate(side)[entry] for side in (cycle.low, cycle.high)]


def _draw_family(axes: Axes, family: CycleFamily, entry: int) -> None:
    """The band between each cycle's least and greatest probability."""
    ends = np.array([(np.concatenate(c.low)[entry], np.concatenate(c.high)[entry]) for c in family.cycles])
    for unstable, part in _runs(~np.array(family.stable)):
        values = family.values[part]
        axes.plot(values, ends[part], color=_CYCLE, **_line(unstable, "unstable cycles" if unstable else None))
        if not unstable:
            axes.fill_between(values, *ends[part].T, color=_CYCLE, alpha=0.25, linewidth=0, label="stable cycles")


def _number_intervals(axes: Axes, diagram: Diagram) -> None:
    """As in the table, wherever there is room."""
    to_axes = axes.transData + axes.transAxes.inverted()
    for number, interval in enumerate(diagram.intervals, start=1):
        left, right = to_axes.transform([(interval.low, 0), (interval.high, 0)])[:, 0]
        if right - left > len(str(number)) / 60:
            axes.text((left + right) / 2, 1.02, str(number), ha="center", color="0.3", transform=axes.transAxes)


def _draw_plane(axes: Axes, plane: TwoParameterDiagram) -> None:
    for curve in plane.curves:
        for subcritical, part in _runs(curve.subcritical):
            kind = _POINTS[curve.kind][0]
            label = f"{'sub' if subcritical else 'super'}critical {kind}" if curve.kind == "hopf" else kind
            axes.plot(*curve.values[part].T, color=_CURVES[curve.kind], **_line(subcritical, label))
    for point in plane.points:
        _mark(axes, point, *point.at.values())
    for side, varied in zip("xy", plane.varied, strict=True):
        _set_axis(axes, side, varied, plane.logarithmic)
    _number_regions(axes, plane)


def _number_regions(axes: Axes, plane: TwoParameterDiagram) -> None:
    """As in the table."""
    to_axes, taken = axes.transData + axes.transAxes.inverted(), np.empty((0, 2))
    for number, region in enumerate(plane.regions, start=1):
        height = region.at[plane.varied[1].name]
        left, right = to_axes.transform([(region.regime.low, height), (region.regime.high, height)])
        place = spot = (left + right) / 2
        leader = None
        if right[0] - left[0] < _ROOMY:
            turns = np.exp(1j * np.pi * np.array([0.1, 1.1, -0.1, 0.9, 0.3, 1.3]))
            spots = (place + 0.1 * np.column_stack([turns.real, turns.imag])).clip(0.03, 0.97)
            spot = max(spots, key=lambda own: np.linalg.norm(taken - own, axis=1).min(initial=0.06))
            leader = {"arrowstyle": "-|>", "color": "0.35", "linewidth": 0.5, "shrinkB": 0, "mutation_scale": 6}
        taken = np.vstack([taken, spot])
        axes.annotate(str(number), place, spot, "axes fraction", arrowprops=leader, ha="center", va="center")


def _region_key(plane: TwoParameterDiagram) -> str:
    """A line for each set of attractors, with the regions that have it."""
    numbers: dict[str, list[str]] = {}
    for number, region in enumerate(plane.regions, start=1):
        regime = region.regime
        nouns = ("stable rest point" if isinstance(own, RestPoint) else "stable cycle" for own in regime.attractors)
        parts = [counted(count, noun) for noun, count in Counter(nouns).items()]
        if regime.unsettled:
            parts.append("chaos" if regime.growth and regime.growth.chaotic else "an unidentified attractor")
        numbers.setdefault(" and ".join(parts) or "no attractor found", []).append(str(number))
    return "\n".join(f"Region{'s' * (len(own) > 1)} {', '.join(own)}: {what}" for what, own in numbers.items())


def _runs(flags: Array) -> Iterator[tuple[bool, slice]]:
    """The stretches of a polyline whose segments have the same flag."""
    start = 0
    for flag, run in groupby(flags.tolist()):
        yield flag, slice(start, (start := start + len(list(run))) + 1)


def _line(dashed: bool, label: str | None) -> dict[str, Any]:
    return {"linestyle": "--" if dashed else "-", "linewidth": 0.9 if dashed else 1.3, "label": label}


def _mark(axes: Axes, point: Bifurcation, *place: float) -> None:
    label, marker, colour = _POINTS[point.kind]
    style = {"markersize": 9 if marker == "*" else 5, "markeredgewidth": 0.6, "markeredgecolor": "black"}
    axes.plot(*place, marker, color=colour, label=label, zorder=5, **style)  # type: ignore[arg-type]


def _set_axis(axes: Axes, side: str, varied: Range, logarithmic: Sequence[str]) -> None:
    axes.set(**{f"{side}scale": "log" if varied.name in logarithmic else "linear"})
    axes.set(**{f"{side}label": to_unicode(varied.name), f"{side}lim": (float(varied.low), float(varied.high))})
    if varied.name in logarithmic:
        # The default labels are formulas, and figures here leave all text as it is.
        axis = getattr(axes, f"{side}axis")
        axis.set_major_formatter("{x:g}")
        axis.set_minor_locator(LogLocator(subs=(2, 5) if (short := varied.high < 100 * varied.low) else "auto"))
        axis.set_minor_formatter("{x:g}" if short else "")


def _with_legend(figure: Figure, title: str = "") -> Figure:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    if once := dict(zip(labels, handles, strict=True)):
        figure.legend(once.values(), once, loc="outside lower center", ncols=3, title=title)
    return figure

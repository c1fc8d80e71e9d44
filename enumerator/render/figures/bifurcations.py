"""Bifurcation diagrams: probabilities against one parameter, or curves of bifurcations in two."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from enumerator.continuation.field import Array
from enumerator.dynamics.bifurcations import Bifurcation
from enumerator.dynamics.diagram import CycleFamily, Diagram
from enumerator.dynamics.two_parameters import TwoParameterDiagram
from enumerator.game.ranges import Range
from enumerator.render.figures.canvas import COLOURS, new_figure
from enumerator.render.figures.portrait import entry_label, telling_entries
from enumerator.render.writers.formulas import to_unicode

_CYCLE = COLOURS[3]
_CURVES = {"fold": COLOURS[0], "hopf": COLOURS[3], "branch": COLOURS[2]}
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
        with new_figure(5, 4.4) as figure:
            _draw_plane(figure.add_subplot(), result)
            return _with_legend(figure)
    entries = entries or telling_entries(result.game, [row for branch in result.branches for row in branch.profiles])
    with new_figure(5.5, 2.4 + 1.5 * len(entries)) as figure:
        panels = figure.subplots(len(entries), sharex=True, squeeze=False)[:, 0]
        for axes, entry in zip(panels, entries, strict=True):
            _draw_diagram(axes, result, entry)
        panels[-1].set(xlabel=to_unicode(result.varied.name), xlim=_limits(result.varied))
        _number_intervals(panels[0], result)
        return _with_legend(figure)


def _draw_diagram(axes: Axes, diagram: Diagram, entry: int) -> None:
    for family in diagram.families:
        _draw_family(axes, family, entry)
    for branch in diagram.branches:
        for unstable, part in _runs(branch.unstable > 0):
            style = _line(unstable, "unstable rest point" if unstable else "stable rest point")
            axes.plot(branch.values[part], branch.profiles[part, entry], color="black", **style)
    for point in diagram.points:
        axes.axvline(value := point.at[diagram.varied.name], color="0.6", linestyle=":", linewidth=0.7, zorder=0)
        _mark(axes, point, value, np.concatenate(point.strategies)[entry])
    axes.set(ylabel=entry_label(diagram.game, entry), ylim=(-0.02, 1.02))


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
    low, high = _limits(diagram.varied)
    for number, interval in enumerate(diagram.intervals, start=1):
        if interval.high - interval.low > (high - low) / 60 * len(str(number)):
            middle = (interval.low + interval.high) / 2
            axes.text(middle, 1.02, str(number), ha="center", color="0.3", transform=axes.get_xaxis_transform())


def _draw_plane(axes: Axes, plane: TwoParameterDiagram) -> None:
    for curve in plane.curves:
        for subcritical, part in _runs(curve.subcritical):
            kind = _POINTS[curve.kind][0]
            label = f"{'sub' if subcritical else 'super'}critical {kind}" if curve.kind == "hopf" else kind
            axes.plot(*curve.values[part].T, color=_CURVES[curve.kind], **_line(subcritical, label))
    for point in plane.points:
        _mark(axes, point, *point.at.values())
    across, up = plane.varied
    axes.set(xlabel=to_unicode(across.name), xlim=_limits(across), ylabel=to_unicode(up.name), ylim=_limits(up))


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


def _limits(varied: Range) -> tuple[float, float]:
    return float(varied.low), float(varied.high)


def _with_legend(figure: Figure) -> Figure:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    if once := dict(zip(labels, handles, strict=True)):
        figure.legend(once.values(), once, loc="outside lower center", ncols=3)
    return figure

"""State portraits: trajectories, rest points and cycles, against one, two or three probabilities."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from enumerator.continuation.field import Array
from enumerator.dynamics.flow import Flow, Trajectory
from enumerator.dynamics.simplices import Simplices
from enumerator.game.game import Game
from enumerator.render.document import printable
from enumerator.render.figures.canvas import COLOURS, new_figure

_PATH, _CYCLE = COLOURS[5], COLOURS[3]
_MARKERS: dict[str, dict[str, Any]] = {
    "stable": {"marker": "o", "markerfacecolor": "black", "zorder": 6},
    "saddle": {"marker": "D", "markerfacecolor": COLOURS[1], "markersize": 5},
    "unstable": {"marker": "o", "markerfacecolor": "white"},
    "non-hyperbolic": {"marker": "s", "markerfacecolor": COLOURS[2]},
    "continuum": {"marker": "^", "markerfacecolor": COLOURS[4]},
}


def portrait_figure(flows: Sequence[Flow], entries: Sequence[int] = (), titles: Sequence[str] = ()) -> Figure:
    """A panel for each flow of one game, three to a row."""
    entries = entries or choose_entries(flows[0])
    columns, rows = min(len(flows), 3), -(-len(flows) // 3)
    side = 4.2 if len(flows) == 1 else 2.6
    with new_figure(side * columns, side * rows + 0.4) as figure:
        legend: dict[str, Line2D] = {}
        for k, flow in enumerate(flows):
            axes = add_portrait(figure, flow, entries, (rows, columns, k + 1))
            axes.set_title(titles[k] if titles else "", fontsize="medium")
            legend |= {label: line for line, label in zip(*axes.get_legend_handles_labels(), strict=True)}
        figure.legend(legend.values(), legend, loc="outside lower center", ncols=3 * columns)
    return figure


def choose_entries(flow: Flow) -> list[int]:
    """Every independent probability if there are three at most, and otherwise those that vary most."""
    profiles = [np.concatenate(point.strategies) for point in flow.rest_points]
    return telling_entries(flow.game, [*profiles, *(row for cycle in flow.cycles for row in cycle.orbit)])


def telling_entries(game: Game, profiles: Sequence[Array]) -> list[int]:
    simplices = Simplices(game.shape)
    if simplices.dimension <= 3 or not profiles:
        return list(simplices.free[:3].tolist())
    spread = np.ptp(np.array(profiles), axis=0).round(6)
    own = [int(np.where(simplices.owner == k, spread, -1).argmax()) for k in game.players if game.shape[k] > 1]
    return sorted(sorted(own, key=lambda entry: -spread[entry])[:3])


def entry_label(game: Game, entry: int) -> str:
    labels = [f"P({label}), player {player + 1}" for player in game.players for label in game.actions[player]]
    return printable(labels[entry])


def add_portrait(figure: Figure, flow: Flow, entries: Sequence[int], place: tuple[int, int, int] = (1, 1, 1)) -> Any:
    """Add axes that show the flow. A single probability is drawn against time."""
    axes: Any = figure.add_subplot(*place, projection="3d" if len(entries) == 3 else None)
    end = max((trajectory.times[-1] for trajectory in flow.trajectories), default=1.0)

    def draw(profiles: Array, times: Array | float = end, **style: Any) -> None:
        clock = [np.broadcast_to(times, len(profiles))] * (len(entries) == 1)
        axes.plot(*clock, *profiles[:, entries].T, clip_on=False, in_layout=False, **style)

    for trajectory in flow.trajectories:
        profiles = trajectory.at(times := _smooth_times(trajectory))
        draw(profiles, times, color=_PATH, linewidth=0.6, label="trajectory")
        draw(profiles[:1], 0, color=COLOURS[0], marker=".", markersize=4, linestyle="", label="start")
    for cycle in flow.cycles:
        line, label = ("-", "stable cycle") if cycle.stable else ("--", "unstable cycle")
        draw(cycle.orbit, color=_CYCLE, linestyle=line, linewidth=1.4, label=label)
    for kind, marker in _MARKERS.items():
        if points := [np.concatenate(point.strategies) for point in flow.rest_points if point.stability == kind]:
            draw(
                np.array(points),
                linestyle="",
                color="black",
                markeredgewidth=0.7,
                label=kind,
                **({"zorder": 5} | marker),
            )
    _frame(axes, [entry_label(flow.game, entry) for entry in entries])
    return axes


def _smooth_times(trajectory: Trajectory) -> Array:
    steps = len(trajectory.times)
    return np.asarray(np.interp(np.linspace(0, steps - 1, 3 * steps), np.arange(steps), trajectory.times))


def _frame(axes: Any, labels: list[str]) -> None:
    for name, label in zip("xyz" if labels[1:] else "y", labels, strict=False):
        axes.set(**{f"{name}label": label, f"{name}lim": (0, 1), f"{name}ticks": (0, 0.5, 1)})
        axes.set(**{f"{name}ticklabels": ("0", "0.5", "1")})
    if len(labels) == 1:
        axes.set(xlabel="time", xlim=(0, None))
    elif len(labels) == 2:
        axes.set_aspect("equal")
    else:
        axes.set_box_aspect((1, 1, 0.9), zoom=0.84)
        axes.view_init(elev=20, azim=-55)
        axes.tick_params(pad=-1, labelsize="small", grid_color="0.88", grid_linewidth=0.5)
        for axis in (axes.xaxis, axes.yaxis, axes.zaxis):
            axis.set_pane_color("none")
            axis.labelpad = -4

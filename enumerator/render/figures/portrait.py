"""State portraits: trajectories, rest points and cycles, on simplices or against up to three probabilities."""

from collections.abc import Callable, Sequence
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
_CORNERS = np.array([(0, 0), (1, 0), (0.5, 0.75**0.5)])
_LEGIBLE_STEPS = 30_000
_MARKERS: dict[str, dict[str, Any]] = {
    "stable": {"marker": "o", "markerfacecolor": "black", "zorder": 6},
    "saddle": {"marker": "D", "markerfacecolor": COLOURS[1], "markersize": 5},
    "unstable": {"marker": "o", "markerfacecolor": "white"},
    "non-hyperbolic": {"marker": "s", "markerfacecolor": COLOURS[2]},
    "continuum": {"marker": "^", "markerfacecolor": COLOURS[4]},
}


def portrait_figure(flows: Sequence[Flow], entries: Sequence[int] = (), titles: Sequence[str] = ()) -> Figure:
    """A panel for each flow of one game, three to a row. Unless `entries` are chosen, three actions make a simplex."""
    if not entries and len(flows) == 1 and 3 in flows[0].game.shape and max(flows[0].game.shape) == 3:
        return _simplex_figure(flows[0])
    entries = entries or choose_entries(flows[0])
    columns, rows = min(len(flows), 3), -(-len(flows) // 3)
    side = 4.2 if len(flows) == 1 else 2.6
    with new_figure(side * columns, side * rows + 0.4) as figure:
        for k, flow in enumerate(flows):
            axes = add_portrait(figure, flow, entries, (rows, columns, k + 1))
            axes.set_title(titles[k] if titles else "", fontsize="medium")
        return _with_legend(figure, flows, 3 * columns)


def _simplex_figure(flow: Flow) -> Figure:
    """A panel for each player who has a choice: a triangle for three actions, and a plot against time for two."""
    game, first = flow.game, Simplices(flow.game.shape).first
    players = [player for player in game.players if game.shape[player] > 1]
    columns, rows = min(len(players), 3), -(-len(players) // 3)
    with new_figure(max(3.2 * columns, 4.2), 3 * rows + 0.6) as figure:
        for k, player in enumerate(players, start=1):
            if game.shape[player] == 2:
                add_portrait(figure, flow, [first[player]], (rows, columns, k))
            else:
                _add_simplex(figure.add_subplot(rows, columns, k), flow, player, first[player])
        return _with_legend(figure, [flow], max(2 * columns, 3))


def _add_simplex(axes: Any, flow: Flow, player: int, first: int) -> None:
    axes.fill(*_CORNERS.T, fill=False, linewidth=0.8)
    for label, corner in zip(flow.game.actions[player], _CORNERS, strict=True):
        offset = (0, 7 if corner[1] else -14)
        axes.annotate(printable(label), corner, offset, textcoords="offset points", ha="center")
    _draw_flow(axes, flow, lambda profiles, _: (profiles[:, first : first + 3] @ _CORNERS).T)
    axes.set(aspect="equal", xlim=(-0.08, 1.08), ylim=(-0.1, 0.98))
    axes.set_title(f"Player {player + 1}", fontsize="medium")
    axes.set_axis_off()


def _with_legend(figure: Figure, flows: Sequence[Flow], columns: int) -> Figure:
    legend = {
        label: line for axes in figure.axes for line, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    title = "" if all(flow.proved for flow in flows) else "Not proved complete: other rest points may exist"
    if "trajectory" in legend:
        legend["trajectory"] = Line2D([], [], color=_PATH, linewidth=0.6)
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=columns, title=title)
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

    def coordinates(profiles: Array, times: Array | float) -> Array:
        clock = [np.broadcast_to(times, len(profiles))] * (len(entries) == 1)
        return np.array([*clock, *profiles[:, entries].T])

    _draw_flow(axes, flow, coordinates)
    _frame(axes, [entry_label(flow.game, entry) for entry in entries])
    return axes


def _draw_flow(axes: Any, flow: Flow, coordinates: Callable[[Array, Array | float], Array]) -> None:
    """`coordinates` gives a row for each axis, from profiles and their times."""
    end = max((trajectory.times[-1] for trajectory in flow.trajectories), default=1.0)
    steps = sum(len(trajectory.times) for trajectory in flow.trajectories)

    def draw(profiles: Array, times: Array | float = end, **style: Any) -> None:
        axes.plot(*coordinates(profiles, times), clip_on=False, in_layout=False, **style)

    # Long trajectories that never settle would fill their attractor with solid colour.
    ink = min(1, (_LEGIBLE_STEPS / max(steps, 1)) ** 0.5)
    for trajectory in flow.trajectories:
        profiles = trajectory.at(times := _smooth_times(trajectory, 3 if ink == 1 else 1))
        draw(profiles, times, color=_PATH, linewidth=0.6 * max(ink, 0.15), alpha=max(ink, 0.3), label="trajectory")
        draw(profiles[:1], 0, color=COLOURS[0], marker=".", markersize=4, linestyle="", label="start", zorder=4)
    for cycle in flow.cycles:
        style: dict[str, Any] = {"label": "stable cycle", "linewidth": 1.4}
        if not cycle.stable:
            style = {"label": "unstable cycle", "linewidth": 0.5, "linestyle": "--"}
        draw(cycle.orbit, color=_CYCLE, **style)
    for kind, marker in _MARKERS.items():
        if points := [np.concatenate(point.strategies) for point in flow.rest_points if point.stability == kind]:
            style = {"linestyle": "", "color": "black", "markeredgewidth": 0.7, "label": kind, "zorder": 5}
            draw(np.array(points), **style | marker)


def _smooth_times(trajectory: Trajectory, density: int) -> Array:
    steps = len(trajectory.times)
    return np.asarray(np.interp(np.linspace(0, steps - 1, density * steps), np.arange(steps), trajectory.times))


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

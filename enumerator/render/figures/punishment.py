"""Each player's actions after a forced deviation."""

from itertools import chain, cycle, islice

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from enumerator.errors import excerpt
from enumerator.render.figures.canvas import new_figure
from enumerator.repeated.checking.check import Check, Path

_PANELS = 6
_LEAST_ROUNDS = 8
_LABELLED_ACTIONS = 16


def punishment_figure(check: Check) -> Figure:
    """A panel for each path, the first few if there are many."""
    paths = check.paths[:_PANELS]
    height = 1.4 + 0.11 * min(max(check.repeated.game.shape), _LABELLED_ACTIONS)
    with new_figure(5.5, 0.5 + height * len(paths)) as figure:
        panels = figure.subplots(len(paths), squeeze=False)[:, 0]
        for axes, path in zip(panels, paths, strict=True):
            _draw(axes, check, path)
        left_out = f" (the first {_PANELS} of {len(check.paths)} cycles)" if len(check.paths) > _PANELS else ""
        panels[-1].set_xlabel(f"Rounds after the deviation{left_out}")
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def _draw(axes: Axes, check: Check, path: Path) -> None:
    repeated, after = check.repeated, path.punishment
    assert after
    rounds = max(_LEAST_ROUNDS, len(after.outcomes) + 2)
    endless = chain(after.outcomes, cycle(after.outcomes[after.settles_after :]))
    # Moves in turn are remembered one by one, and so make no whole rounds.
    before = () if repeated.turns else repeated.layout.positions[path.states[0]].rounds
    played = [*before, *(repeated.game.outcomes[outcome] for outcome in islice(endless, rounds))]
    for player, marker in zip(repeated.game.players, cycle("os^vD")):
        role = " (deviates)" if player == after.player else ""
        axes.plot(
            range(-len(before), rounds),
            [actions[player] for actions in played],
            marker=marker,
            markersize=7 if player == 0 else 3.5,
            linestyle="--" if player else "-",
            linewidth=1.2,
            label=f"Player {player + 1}{role}",
        )
    axes.axvline(0, color="0.8", linewidth=0.8, zorder=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    labels, *others = dict.fromkeys(repeated.game.actions)
    count = max(repeated.game.shape)
    ticks = range(0, count, 1 + (count - 1) // _LABELLED_ACTIONS)
    axes.set_yticks(ticks, [str(a) if others else excerpt(labels[a], 14) for a in ticks])
    axes.set(ylim=(-0.4, count - 0.6), ylabel="Action")
    axes.set_title(excerpt(f"From {repeated.layout.names[path.states[0]]}"), fontsize="medium")

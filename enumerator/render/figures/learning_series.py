"""Estimates along an axis: a grid's trend, a learning curve or an impulse response."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from enumerator.learning.estimates import Mean, Share
from enumerator.learning.summaries import Impulse, Window
from enumerator.render.figures.canvas import COLOURS

Series = Mapping[str, Sequence[Share | Mean | None]]

_MARKERS = "osx^v"
_FEWEST_SHARE = 0.25  # of the runs; the last few to stop say little about the others


def add_series(axes: Any, positions: Sequence[float], series: Series, markers: str = _MARKERS) -> None:
    """Estimates joined by lines, with their confidence intervals as bands."""
    for (label, estimates), colour, marker in zip(series.items(), cycle(COLOURS), cycle(markers), strict=False):
        values, low, high = np.array(list(map(with_ends, estimates))).T
        axes.plot(positions, values, color=colour, marker=marker, markersize=4.5, fillstyle="none", lw=1, label=label)
        axes.fill_between(positions, low, high, color=colour, alpha=0.15, linewidth=0)
    axes.spines[["top", "right"]].set_visible(False)


def with_ends(estimate: Share | Mean | None) -> tuple[float, float, float]:
    if estimate is None:
        return np.nan, np.nan, np.nan
    value = estimate.share if isinstance(estimate, Share) else estimate.mean
    return value, *(estimate.interval or (value, value))


def add_curve(axes: Any, curve: Sequence[Window]) -> None:
    shown = [window for window in curve if window.runs >= _FEWEST_SHARE * curve[0].runs]
    steps = [window.step for window in shown]
    if shown[0].profit_gain:
        add_series(axes, steps, {"Δ": [window.profit_gain for window in shown]}, markers=" ")
    else:
        by_player = enumerate(zip(*(window.payoffs for window in shown), strict=True), start=1)
        add_series(axes, steps, {f"Player {player}": payoffs for player, payoffs in by_player}, markers=" ")
        axes.legend(fontsize="small")
    stopping = ", in the runs still going" * (shown[-1].runs < shown[0].runs)
    axes.set(xlabel="steps", ylabel="profit gain Δ" if shown[0].profit_gain else "mean payoff", xlim=(0, None))
    axes.set_title(f"While learning{stopping}", fontsize="medium")


def add_impulse(axes: Any, impulse: Impulse) -> None:
    series = {
        f"Player {player}{' (deviates)' * (player == impulse.deviator)}": levels
        for player, levels in enumerate(impulse.levels, start=1)
    }
    add_series(axes, range(len(impulse.levels[0])), series)
    for name, levels, style in (("Nash", impulse.nash, ":"), ("Monopoly", impulse.monopoly, "--")):
        for level in set(levels) - {None}:
            axes.axhline(level, color="0.4", linestyle=style, linewidth=0.8)
            place = {"xycoords": ("axes fraction", "data"), "xytext": (0, 2), "textcoords": "offset points"}
            axes.annotate(name, (1, level), ha="right", color="0.4", fontsize="small", **place)
    axes.margins(y=0.1)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="period", ylabel=f"mean {impulse.unit}")
    axes.set_title("After a deviation in period 1", fontsize="medium")
    axes.legend(fontsize="small", loc="upper center", bbox_to_anchor=(0.5, -0.22), ncols=2)

"""The payoffs that can be sustained, against the only free parameter."""

from collections import defaultdict
from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from enumerator.algebra.intervals import Interval, solve
from enumerator.algebra.quantities import Quantity
from enumerator.census.sustain import Sustainable, SustainedPlay
from enumerator.render import phrases
from enumerator.render.figures.canvas import COLOURS, new_figure
from enumerator.render.views.plays import cycle_name
from enumerator.render.writers.formulas import to_unicode
from enumerator.smt.space import Space
from enumerator.smt.unions import united_intervals

_POINTS = 50  # on a payoff that depends on the parameter
_NAMED_PLAYS = 8
_KINDS = {True: ("Equal payoffs", COLOURS[0]), False: ("Unequal payoffs, their mean", COLOURS[1])}


def sustain_figure(found: Sustainable, space: Space) -> Figure:
    """A line for each payoff, wherever it can be sustained. A hollow end is not part of its line."""
    (name,) = space.names
    allowed = solve(name, space.assumptions)
    left, right = _span([*allowed, *(interval for play in found.plays for interval in play.intervals)])
    levels = _levels(found.without_mirrors)
    steady = [play for play in found.without_mirrors if len(play.cycle.labels) == 1 and _equal(play)]
    named = found.without_mirrors if len(found.without_mirrors) <= _NAMED_PLAYS else steady[:_NAMED_PLAYS]
    with new_figure(5.5, 3.8) as figure:
        axes = figure.subplots()
        names: dict[float, list[str]] = defaultdict(list)
        for plays in levels:
            for interval in united_intervals([interval for play in plays for interval in play.intervals]):
                low = left if interval.low is None else float(interval.low)
                high = right if interval.high is None else float(interval.high)
                xs = np.linspace(low, high, _POINTS).tolist()
                ys = [_mean(plays[0].cycle.payoffs, name, x) for x in xs]
                _line(axes, xs, ys, interval, (left, right), _equal(plays[0]))
            names[ys[-1]] += [cycle_name(play.cycle) for play in plays if play in named]
        for height, own in names.items():
            axes.annotate(
                "; ".join(own), (1.01, height), xycoords=axes.get_yaxis_transform(), va="center", fontsize="small"
            )
        axes.set(xlim=(left, right), xlabel=to_unicode(name), ylabel="Average payoff per player")
        axes.set_title(_title(found), loc="left", fontsize="medium", wrap=True)
        handles, labels = axes.get_legend_handles_labels()
        if len(shown := dict(zip(labels, handles, strict=True))) > 1:
            figure.legend(shown.values(), shown.keys(), loc="outside lower center", ncols=2)
    return figure


def _levels(plays: list[SustainedPlay]) -> list[list[SustainedPlay]]:
    """The plays that share a line."""
    levels = defaultdict(list)
    for play in plays:
        numbers = [payoff for payoff in play.cycle.payoffs if isinstance(payoff, Fraction)]
        levels[_equal(play), sum(numbers) if numbers else str(play.cycle.payoffs)].append(play)
    return list(levels.values())


def _equal(play: SustainedPlay) -> bool:
    return len(set(map(str, play.cycle.payoffs))) == 1


def _title(found: Sustainable) -> str:
    repeated, wanted = found.repeated, found.wanted
    words = [
        f"memory {','.join(map(str, repeated.unequal_memories or [repeated.memory]))}",
        *phrases.model_words(repeated),
        *["symmetric"] * wanted.symmetric,
        *["with recovery"] * wanted.recovers,
        *["incomplete"] * (not found.complete),
    ]
    return f"{repeated.game.name}: sustainable payoffs ({', '.join(words)})"


def _line(
    axes: Axes, xs: list[float], ys: list[float], interval: Interval, span: tuple[float, float], equal: bool
) -> None:
    label, colour = _KINDS[equal]
    axes.plot(xs, ys, color=colour, linewidth=1 if equal else 3, label=label, zorder=2 + 2 * equal)
    for place, included in ((0, interval.includes_low), (-1, interval.includes_high)):
        if included or xs[place] not in span:
            fill = colour if included else "white"
            axes.plot(xs[place], ys[place], "o", color=colour, markerfacecolor=fill, markersize=4, zorder=3 + 2 * equal)


def _span(intervals: list[Interval]) -> tuple[float, float]:
    """Every end, and some more where an interval has none."""
    ends = [float(end) for interval in intervals for end in (interval.low, interval.high) if end is not None]
    left, right = min(ends, default=0), max(ends, default=0)
    margin = (right - left) / 4 or 1
    open_left, open_right = any(i.low is None for i in intervals), any(i.high is None for i in intervals)
    return left - margin * (open_left or left == right), right + margin * (open_right or left == right)


def _mean(payoffs: tuple[Quantity, ...], name: str, x: float) -> float:
    try:
        values = [payoff if isinstance(payoff, Fraction) else payoff.at({name: Fraction(x)}) for payoff in payoffs]
    except ZeroDivisionError:  # at an end that the assumptions leave out
        return np.nan
    return float(sum(values) / len(values))

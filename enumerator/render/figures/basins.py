"""The figure of `network`: the two networks where they can be drawn, and otherwise the basins."""

from itertools import cycle
from math import prod

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from enumerator import limits
from enumerator.networks.basins import together
from enumerator.networks.network import Network, NetworkGrid
from enumerator.render.document import counted, percent
from enumerator.render.figures.canvas import COLOURS, new_figure
from enumerator.render.figures.graphs import game_title, networks_figure, plain
from enumerator.render.phrases import Namer
from enumerator.render.views.network import basin_series, profile_name
from enumerator.render.writers.formulas import to_unicode

_BARS = 12
_MARKERS = 20
_SMALL_SHARE = 0.02  # below this, a linear axis cannot tell a basin from none


def basin_figure(result: Network | NetworkGrid) -> Figure:
    if isinstance(result, NetworkGrid):
        return _curve_figure(result)
    if prod(result.responses.counts) > limits.DRAWN_NODES:
        return _ranking_figure(result)
    return networks_figure(result.responses, result.moves, result.first)


def _curve_figure(curve: NetworkGrid) -> Figure:
    series, grid = basin_series(curve), list(map(float, curve.points))
    smallest = min(share for shares in series.values() for share in shares if share)
    logarithmic = smallest < _SMALL_SHARE
    with new_figure(5.2, 3.4) as figure:
        axes = figure.subplots()
        for index, ((name, shares), marker) in enumerate(zip(series.items(), cycle("osD^vPX"))):
            heights = [float(share) if share or not logarithmic else float("nan") for share in shares]
            every = 1 + len(grid) // (_MARKERS + 1)
            (line,) = axes.plot(grid, heights, drawstyle="steps-mid", linewidth=1.1, label=plain(name))
            line.set(marker=marker, markersize=4, markerfacecolor="none", markevery=(index % every, every))
            if name == "Cycling":
                line.set(color="0.35", linestyle="--")
        axes.set_xlabel(f"{to_unicode(curve.parameter)} ({counted(len(grid), 'point')}; steps are drawn midway)")
        hides_zero = logarithmic and not all(map(all, series.values()))
        axes.set_ylabel("Share of starting profiles" + ", where not 0" * hides_zero)
        axes.set_title(game_title(curve.repeated), fontsize="medium")
        if logarithmic:
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside lower center", ncols=4 if max(map(len, series)) < 12 else 2)
    return figure


def _ranking_figure(network: Network) -> Figure:
    namer, ranked = Namer(network.repeated), sorted(network.absorbing, key=lambda point: -point.basin)
    bars = [(profile_name(point.strategies, namer), point.basin, COLOURS[0]) for point in ranked[:_BARS]]
    if rest := ranked[_BARS:]:
        bars.append((counted(len(rest), "other"), together(rest), COLOURS[5]))
    if network.weak:
        bars.append((counted(len(network.weak), "weak fixed point"), together(network.weak), COLOURS[4]))
    for length, cycles, basin in network.basins.cycle_classes:
        bars.append((f"{counted(cycles, 'cycle')} of length {length}", basin, COLOURS[1]))
    names, shares, colours = zip(*bars, strict=True)
    with new_figure(6.0, 0.9 + 0.22 * len(bars)) as figure:
        axes = figure.subplots()
        drawn = axes.barh(range(len(bars)), list(map(float, shares)), color=colours)
        axes.bar_label(drawn, list(map(percent, shares)), padding=2, fontsize="small")
        axes.set_yticks(range(len(bars)), [plain(name) for name in names], fontsize="small")
        axes.set(xlabel="Share of starting profiles", ylim=(len(bars) - 0.4, -0.6))
        axes.margins(x=0.14)
        figure.suptitle(game_title(network.repeated), fontsize="medium")
        axes.spines[["top", "right"]].set_visible(False)
    return figure

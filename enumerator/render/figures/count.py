"""The number of absorbing pairs, and the payoffs that they sustain, against one parameter."""

from math import ceil, log10

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from enumerator.census.count import CountGrid
from enumerator.render.figures.canvas import COLOURS, new_figure
from enumerator.render.writers.formulas import to_unicode


def count_figure(grid: CountGrid) -> Figure:
    """Only markers are drawn, since both quantities jump between the points of the grid."""
    (name,) = grid.names
    points = [(float(grid.at(point)[name]), point) for point in grid.points]
    with new_figure(5.0, 4.6) as figure:
        counts, payoffs = figure.subplots(2, sharex=True)
        for x, point in points:
            means = sorted({float(sum(entry.payoffs) / 2) for entry in point.cycles})
            payoffs.plot([x] * len(means), means, "_", color="0.6", markersize=5, label="A cycle of play")
            if point.count:
                # A count can be too large for a float, but never its logarithm.
                counts.plot(x, log10(point.count), "o", color=COLOURS[0], markersize=4)
                payoffs.plot(x, means[-1], "o", color=COLOURS[3], markersize=4, label="The most profitable")
            else:
                counts.annotate("none", (x, 0), xycoords=counts.get_xaxis_transform(), ha="center", va="bottom")
        highest = max((ceil(log10(point.count)) for _, point in points if point.count), default=0)
        counts.update_datalim([(x, power) for x, _ in points for power in (0, max(highest, 1))])
        counts.autoscale_view()
        counts.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        counts.yaxis.set_major_formatter(lambda power, _: to_unicode(f"10**{power:.0f}") if power > 0 else "1")
        counts.set_ylabel("Absorbing pairs")
        payoffs.set(xlabel=to_unicode(name), ylabel="Average payoff per player")
        handles, labels = payoffs.get_legend_handles_labels()
        shown = dict(zip(labels, handles, strict=True))
        figure.legend(shown.values(), shown.keys(), loc="outside lower center", ncols=2)
    return figure

"""Phase diagrams, drawn from their boundaries."""

from collections.abc import Sequence
from colorsys import hls_to_rgb
from decimal import Context
from fractions import Fraction
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import LogNorm, Normalize, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch as Swatch
from matplotlib.path import Path
from matplotlib.ticker import LogLocator, MaxNLocator

from enumerator.algebra.polynomials import EPSILON
from enumerator.cells.phase import Patch, PhaseDiagram
from enumerator.errors import excerpt
from enumerator.game.states import StochasticGame
from enumerator.render import phrases
from enumerator.render.document import percent, printable
from enumerator.render.figures.canvas import COLOURS, new_figure
from enumerator.render.figures.placement import place_labels
from enumerator.render.views.regions import LabelWriter
from enumerator.render.writers.formulas import to_unicode

_PANEL = (6.2, 4.3)
_TINT = 0.55
_LIGHTNESS = (0.5, 0.75, 0.3)
_LEGEND_CHARACTERS = 20
_LINEAR_SPREAD = 30  # counts that differ by a larger factor get a logarithmic scale
_INK = "0.15"


def phase_figure(diagrams: Sequence[PhaseDiagram]) -> Figure:
    """A panel for each diagram, two in a row."""
    columns, rows = min(len(diagrams), 2), ceil(len(diagrams) / 2)
    sets = sorted({_absorbing(d, p) for d in diagrams if d.labelled for p in d.patches}, key=lambda s: (len(s), s))
    width = _PANEL[0] if any(diagram.labelled for diagram in diagrams) else _PANEL[0] - 1
    with new_figure(width * columns, _PANEL[1] * rows) as figure:
        for index, diagram in enumerate(diagrams):
            axes = figure.add_subplot(rows, columns, index + 1, box_aspect=1, anchor="W")
            _frame(axes, diagram, f"({chr(ord('a') + index)}) " if len(diagrams) > 1 else "")
            if diagram.labelled:
                _draw_labelled(axes, diagram, sets)
            else:
                _draw_counts(axes, diagram)
    return figure


def tints(count: int) -> list[Any]:
    """Pale colours, all different. Past the palette, hues are spread evenly, and neighbours differ in lightness."""
    if count < len(COLOURS):
        colours = np.array([to_rgb(colour) for colour in COLOURS[:count]])
    else:
        colours = np.array([hls_to_rgb(i / count, _LIGHTNESS[i % len(_LIGHTNESS)], 0.7) for i in range(count)])
    return list(1 - _TINT * (1 - colours))


def _frame(axes: Axes, diagram: PhaseDiagram, letter: str) -> None:
    x, y = diagram.axes
    axes.set(xlim=(float(x.low), float(x.high)), ylim=(float(y.low), float(y.high)))
    axes.set(xlabel=to_unicode(x.name), ylabel=to_unicode(y.name))
    repeated = diagram.labels.repeated
    fixed = sorted(repeated.game.fixed.items(), key=lambda item: item[0] in repeated.game.rates)
    explorations = repeated.game.rate_names(EPSILON)
    values = [to_unicode(f"{n} = {_decimal(v)}") for n, v in fixed if v or n not in explorations]
    lengths = repeated.unequal_memories or (repeated.memory,)
    usual = 0 if type(repeated.game) is StochasticGame else 1
    memory = [] if lengths == (usual,) else [f"memory {','.join(map(str, lengths))}"]
    explores = any(player.exploration for player in repeated.players)
    learner = [dict(phrases.repeated_facts(repeated))["Learner"]] if explores else []
    setting = ", ".join(map(str, [f"by {diagram.labels.by}", *memory, *phrases.model_words(repeated), *learner]))
    title = f"{letter}{excerpt(printable(repeated.game.name), 36)}, {setting}\n{excerpt(', '.join(values), 70)}"
    axes.set_title(title.strip(), fontsize="medium", loc="left")


def _draw_labelled(axes: Axes, diagram: PhaseDiagram, sets: list[tuple[object, ...]]) -> None:
    palette = tints(len(sets))
    colours = [palette[sets.index(_absorbing(diagram, patch))] for patch in diagram.patches]
    _fill(axes, diagram, colours, 0.7)
    for index, anchor, place in place_labels([patch.shape for patch in diagram.patches]):
        leader = {"arrowstyle": "-", "linewidth": 0.5, "shrinkA": 0, "shrinkB": 0, "color": _INK}
        moved = anchor != place
        box = {"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": _INK, "linewidth": 0.4}
        style: dict[str, Any] = {"arrowprops": leader, "bbox": box} if moved else {}
        axes.annotate(
            str(diagram.patches[index].number),
            anchor,
            place,
            "axes fraction",
            ha="center",
            va="center",
            size=8,
            **style,
        )
        if moved:
            axes.plot(*anchor, ".", color=_INK, markersize=2, transform=axes.transAxes)
    writer = LabelWriter(diagram.labels)
    swatches = [
        Swatch(facecolor=colour, edgecolor=_INK, linewidth=0.5, label=_entry(patch, writer))
        for patch, colour in zip(diagram.patches, colours, strict=True)
    ]
    within = f"\nAreas to ±{100 * diagram.tolerance:g}%" if diagram.tolerance else ""
    axes.legend(
        handles=swatches,
        title=f"Region (area): {writer.word}{within}",
        alignment="left",
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        borderaxespad=0,
        handlelength=1.1,
        labelspacing=0.35,
        fontsize=8,
        title_fontsize=8,
    )


def _draw_counts(axes: Axes, diagram: PhaseDiagram) -> None:
    counts = [patch.label.equilibria for patch in diagram.patches]
    logarithmic = 0 < min(counts) * _LINEAR_SPREAD < max(counts)
    scale = ScalarMappable(
        (LogNorm if logarithmic else Normalize)(min(counts), max(*counts, min(counts) + 1)), "viridis"
    )
    _fill(axes, diagram, list(scale.to_rgba(np.array(counts))), 0.12)
    ticks = LogLocator(subs=(1, 2, 5)) if logarithmic else MaxNLocator(integer=True)
    label = f"{LabelWriter(diagram.labels).word.capitalize()} profiles, in {len(counts):,} regions"
    axes.figure.colorbar(scale, ax=axes, label=label, ticks=ticks, format="{x:,.0f}").minorticks_off()


def _fill(axes: Axes, diagram: PhaseDiagram, colours: list[Any], width: float) -> None:
    # One path for all the tiles of a cell leaves no seams between them.
    paths = [
        Path.make_compound_path(*(Path(np.vstack([tile, tile[:1]]), closed=True) for tile in patch.shape.tiles))
        for patch in diagram.patches
    ]
    lines = [line for patch in diagram.patches for line in patch.shape.outline]
    for collection in (
        PathCollection(paths, facecolors=colours, linewidths=0),
        LineCollection(lines, colors=_INK, linewidths=width, capstyle="round"),
    ):
        collection.set_transform(axes.transAxes)
        axes.add_collection(collection, autolim=False)


def _entry(patch: Patch, writer: LabelWriter) -> str:
    names, count = printable(", ".join(writer.names(patch.label))), patch.label.equilibria
    absorbing = names if 0 < len(names) <= _LEGEND_CHARACTERS else f"{count:,} profile{'s' * (count != 1)}"
    return f"{patch.number} ({percent(patch.share)}): {absorbing}"


def _absorbing(diagram: PhaseDiagram, patch: Patch) -> tuple[object, ...]:
    return tuple(diagram.labels.absorbing(patch.label))


def _decimal(value: Fraction) -> str:
    """As a decimal where a short one is exact."""
    rounded = Context(prec=6).divide(value.numerator, value.denominator)
    return f"{rounded:g}" if rounded == value else phrases.short(value)

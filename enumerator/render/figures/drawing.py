"""Draws graphs at true size, so that what the layout keeps apart stays apart on the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import hypot, pi
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.bezier import BezierSegment
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.path import Path

from enumerator.render.figures.canvas import COLOURS, new_figure
from enumerator.render.figures.layout import Positions, pack

Kind = Literal["plain", "fixed", "weak", "cycle"]
Key = Mapping[Kind | Literal["dashed"], str]

_FONT = 7
_CHARACTER = 0.069  # the width of a capital at that size, in inches
_LINE = 0.12
_DOT = 0.024
_LOOP = 0.13
_BULGE, _LABELLED_BULGE = 0.03, 0.3
_MARGIN = 0.06
_HEADING = 0.3
_LEGEND = 0.35
_LEAST_WIDTH = 3.4
_COLOURS: dict[Kind, str] = {"plain": "#666666", "fixed": COLOURS[0], "weak": COLOURS[4], "cycle": COLOURS[1]}
_OUTLINES: dict[Kind, float] = {"plain": 0.6, "fixed": 1.6, "weak": 0.9, "cycle": 0.9}


class Node(NamedTuple):
    label: str = ""
    """Without one, the node is a dot."""
    kind: Kind = "plain"

    @property
    def radius(self) -> float:
        lines = self.label.split("\n")
        return (
            max(0.13, hypot(max(map(len, lines)) * _CHARACTER, len(lines) * _LINE) / 2 + 0.01) if self.label else _DOT
        )


class Arrow(NamedTuple):
    source: int
    target: int
    dashed: bool = False
    label: str = ""


@dataclass(frozen=True)
class Component:
    """A connected part of a graph."""

    positions: Positions
    caption: str = ""


@dataclass(frozen=True)
class Panel:
    title: str
    nodes: Sequence[Node]
    arrows: Sequence[Arrow]
    pieces: Sequence[Component]
    key: Key
    """What the colours and dashes mean. Only those in use are shown."""


def graph_figure(panels: Sequence[Panel], width: float = 6.8) -> Figure:
    """The panels one above the other. The figure is as large as they need."""
    arranged = [_Arranged(panel, width) for panel in panels]
    titles = (0.068 * len(panel.title) for panel in panels)
    width = max(_LEAST_WIDTH, *titles, *(part.size.real for part in arranged)) + 2 * _MARGIN
    height = sum(part.size.imag + _HEADING for part in arranged) + _LEGEND
    with new_figure(width, height) as figure:
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
        axes.set_axis_off()
        for part in arranged:
            axes.text(width / 2, height - _HEADING / 2, part.panel.title, ha="center", va="center")
            part.draw(axes, complex((width - part.size.real) / 2, height - _HEADING))
            height -= part.size.imag + _HEADING
        key = {label: handle for panel in panels for label, handle in _key(panel).items()}
        figure.legend(key.values(), key, loc="lower center", ncols=len(key) or 1, fontsize=_FONT, columnspacing=1)
    return figure


class _Arranged:
    def __init__(self, panel: Panel, width: float) -> None:
        self.panel = panel
        self.joined = {(arrow.source, arrow.target) for arrow in panel.arrows}
        self.loops = {arrow.source: _free_direction(panel, arrow.source) for arrow in panel.arrows if _is_loop(arrow)}
        boxes = sorted(((*self._box(piece), piece) for piece in panel.pieces), key=lambda box: -box[1].imag)
        corners, self.size = pack([size for _, size, _ in boxes], width)
        self.positions: Positions = {}
        self.captions = []
        for (own_corner, size, piece), corner in zip(boxes, corners, strict=True):
            self.positions |= {node: z - own_corner + corner.conjugate() for node, z in piece.positions.items()}
            self.captions.append((corner.conjugate() + complex(size.real / 2, _MARGIN - size.imag), piece.caption))

    def _box(self, piece: Component) -> tuple[complex, complex]:
        """The top left corner and the size, with room for loops and the caption."""
        discs = [(z, self.panel.nodes[node].radius) for node, z in piece.positions.items()]
        for node, z in piece.positions.items():
            if node in self.loops:
                discs.append((z + self.loops[node] * (self.panel.nodes[node].radius + _LOOP / 2), _LOOP / 2))
        for arrow in self.panel.arrows:
            if arrow.label and arrow.source in piece.positions:
                discs.append((self._label_places(arrow, piece.positions)[0], Node(arrow.label).radius))
        left, right = min(z.real - r for z, r in discs), max(z.real + r for z, r in discs)
        bottom, top = min(z.imag - r for z, r in discs), max(z.imag + r for z, r in discs)
        lines = piece.caption.splitlines()
        width = max([right - left, *(len(line) * _CHARACTER for line in lines)]) + 2 * _MARGIN
        height = top - bottom + 2 * _MARGIN + len(lines) * _LINE + 0.02
        return complex((left + right - width) / 2, top + _MARGIN), complex(width, height)

    def draw(self, axes: Axes, corner: complex) -> None:
        nodes, at = self.panel.nodes, {node: z + corner for node, z in self.positions.items()}
        for arrow in self.panel.arrows:
            axes.add_artist(_arrow(self._path(arrow, at), arrow.dashed, faint=not nodes[arrow.source].label))
        self._label_arrows(axes, at)
        for index, z in at.items():
            axes.add_artist(_disc(z, nodes[index]))
            if nodes[index].label:
                axes.text(z.real, z.imag, nodes[index].label, size=_FONT, ha="center", va="center_baseline", zorder=4)
        for z, caption in self.captions:
            axes.text((z + corner).real, (z + corner).imag, caption, size=_FONT, ha="center", va="bottom", color="0.25")

    def _path(self, arrow: Arrow, at: Positions) -> Path:
        source, target = self.panel.nodes[arrow.source], self.panel.nodes[arrow.target]
        if _is_loop(arrow):
            return _loop(at[arrow.source], source.radius, self.loops[arrow.source])
        both_ways = (arrow.target, arrow.source) in self.joined
        # Labels sit on their arrows, so two opposite ones must part further.
        bulge = _LABELLED_BULGE if arrow.label else _BULGE
        return _segment(at[arrow.source], source.radius, at[arrow.target], target.radius, both_ways, bulge)

    def _label_places(self, arrow: Arrow, at: Positions) -> list[complex]:
        """Beyond a loop, or at points along an arrow, the best first."""
        if _is_loop(arrow):
            distance = self.panel.nodes[arrow.source].radius + _LOOP + Node(arrow.label).radius
            return [at[arrow.source] + self.loops[arrow.source] * distance]
        curve = BezierSegment(self._path(arrow, at).vertices)
        return [complex(*curve(share)) for share in (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18)]

    def _label_arrows(self, axes: Axes, at: Positions) -> None:
        """Each label takes the place on its arrow that is clearest of nodes, other arrows and earlier labels."""
        labelled = sorted((arrow for arrow in self.panel.arrows if arrow.label), key=_is_loop, reverse=True)
        places = {arrow: self._label_places(arrow, at) for arrow in labelled}
        taken = [(z, self.panel.nodes[node].radius) for node, z in at.items()]
        for arrow in labelled:
            radius = Node(arrow.label).radius
            crossing = [z for other in labelled if other is not arrow for z in places[other]]
            gaps = [min(abs(z - centre) - size - radius for centre, size in taken) for z in places[arrow]]
            strays = [min([radius, *(abs(z - other) for other in crossing)]) for z in places[arrow]]
            place = places[arrow][int(np.argmax(4 * np.minimum(gaps, 0) + strays))]
            taken.append((place, radius))
            box = {"facecolor": "white", "edgecolor": "none", "pad": 0.8}
            axes.text(place.real, place.imag, arrow.label, size=_FONT, ha="center", va="center", bbox=box, zorder=2.5)


def _is_loop(arrow: Arrow) -> bool:
    return arrow.source == arrow.target


def _free_direction(panel: Panel, node: int) -> complex:
    """The direction farthest from the node's other edges, upwards where there is room."""
    at = next(piece.positions for piece in panel.pieces if node in piece.positions)
    taken = [at[a + b - node] - at[node] for a, b, *_ in panel.arrows if a != b and node in (a, b)]
    directions = 1j * np.exp(2j * pi * np.arange(48) / 48)
    enough = pi if any(arrow.label for arrow in panel.arrows) else 0.7
    clearance = abs(np.angle(directions[:, None] / np.array(taken))).min(axis=1, initial=enough)
    return complex(directions[clearance.round(3).argmax()])


def _path(*points: complex) -> Path:
    code = {2: Path.LINETO, 3: Path.CURVE3, 4: Path.CURVE4}[len(points)]
    return Path([(z.real, z.imag) for z in points], [Path.MOVETO, *[code] * (len(points) - 1)])


def _segment(start: complex, start_radius: float, end: complex, end_radius: float, bent: bool, bulge: float) -> Path:
    ahead = (end - start) / abs(end - start)
    turn = np.exp(0.4j * bent)
    start, end = start + ahead * turn * start_radius, end - ahead / turn * end_radius
    return _path(start, (start + end) / 2 + 1j * bulge * ahead * bent, end)


def _loop(centre: complex, radius: float, direction: complex) -> Path:
    out, back = direction * np.exp(0.4j), direction * np.exp(-0.4j)
    reach = radius + 1.5 * _LOOP
    return _path(centre + out * radius, centre + out * reach, centre + back * reach, centre + back * radius)


def _arrow(path: Path, dashed: bool, faint: bool) -> Artist:
    """An edge from a dot has no head: there are many, and all point inwards."""
    return FancyArrowPatch(
        path=path,
        arrowstyle="-" if faint else "-|>",
        mutation_scale=7,
        linewidth=0.35 if faint else 0.7,
        linestyle=(0, (3, 2)) if dashed else "-",
        color="0.55" if faint else "0.15",
        zorder=1 if faint else 2,
    )


def _fill(kind: Kind) -> tuple[float, float, float]:
    red, green, blue = (1 - (0 if kind == "plain" else 0.3) * (1 - part) for part in to_rgb(_COLOURS[kind]))
    return red, green, blue


def _disc(z: complex, node: Node) -> Artist:
    colour = _COLOURS[node.kind]
    fill, outline = (_fill(node.kind), _OUTLINES[node.kind]) if node.label else (colour, 0)
    return Circle((z.real, z.imag), node.radius, facecolor=fill, edgecolor=colour, linewidth=outline, zorder=3)


def _key(panel: Panel) -> dict[str, Artist]:
    handles: dict[str, Artist] = {}
    for kind, label in panel.key.items():
        if kind == "dashed":
            if any(arrow.dashed for arrow in panel.arrows):
                handles[label] = Line2D([], [], color="0.15", linewidth=0.7, linestyle=(0, (3, 2)))
        elif any(node.kind == kind for node in panel.nodes):
            handles[label] = Line2D([], [], ls="", marker="o", mfc=_fill(kind), mec=_COLOURS[kind], mew=_OUTLINES[kind])
    return handles

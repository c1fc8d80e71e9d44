"""The regions into which curves of bifurcations cut a plane, each described at one point.

Between the heights at which curves end, turn or cross, every horizontal line meets the same regions. So one line
in each such slab meets them all, and its intervals are joined to the next line's along the curves that they share.
Places here are shares of the axes.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from enumerator.continuation.field import Array, Box
from enumerator.continuation.rest_branches import inside
from enumerator.dynamics.diagram import Diagram, Regime

THINNEST = 0.01  # of the slabs that get a line
TALLEST = 0.3  # a taller slab gets several, since a line may also turn up a new curve
TOUCHING = 1e-4


@dataclass(frozen=True)
class PlaneRegime:
    at: Mapping[str, float]
    regime: Regime
    """The interval that holds `at`, on the line where the second parameter has its value there."""


def missing_lines(box: Box, curves: Sequence[Array], points: Sequence[Array], lines: Sequence[float]) -> list[float]:
    """The second parameter's value in each slab that none of the `lines` lies in."""
    arcs, upright = _arcs(box, curves), box.side(1)
    heights = [0, 1, *(arc[end, 1] for arc in arcs for end in (0, -1)), *(box.shares(point)[1] for point in points)]
    heights += [box.shares(curve[0])[1] for curve in curves]
    heights += [height for pair in combinations(arcs, 2) for height in _crossings(*pair)]
    known, missing = upright.shares(np.array(lines)), []
    for low, high in (ends for ends in pairwise(sorted(heights)) if ends[1] - ends[0] > THINNEST):
        for bottom, top in pairwise(np.linspace(low, high, 2 + int((high - low) / TALLEST))):
            if not ((bottom < known) & (known < top)).any():
                # Off the middle, where a symmetric game may be degenerate.
                missing.append(inside(*upright.values(bottom + (top - bottom) * np.array([0.39, 0.53])).tolist()))
    return missing


def regimes(
    box: Box, names: Sequence[str], curves: Sequence[Array], lines: Mapping[float, Diagram]
) -> list[PlaneRegime]:
    """One for each region, at its widest interval; ordered from the bottom up, and from the left."""
    arcs, level = _arcs(box, curves), box.side(0)
    regions: list[list[PlaneRegime]] = []
    below: list[tuple[set[object], list[PlaneRegime]]] = []
    for value, diagram in sorted(lines.items()):
        row = []
        for interval in diagram.intervals:
            walls = set(_walls(box, arcs, diagram, interval, value))
            joined = [region for region in regions if any(region is own and walls & theirs for theirs, own in below)]
            if not joined:
                regions.append([])
            region, *others = joined or regions[-1:]
            region.append(PlaneRegime(dict(zip(names, (interval.sample, value), strict=True)), interval))
            row.append((walls, region))
            for other in others:
                region += other
                regions = [own for own in regions if own is not other]
                below, row = ([(w, region if own is other else own) for w, own in each] for each in (below, row))
        below = row

    def width(cell: PlaneRegime) -> float:
        return float(np.ptp(level.shares(np.array([cell.regime.low, cell.regime.high]))))

    return [max(region, key=width) for region in regions]


def _walls(box: Box, arcs: list[Array], diagram: Diagram, interval: Regime, value: float) -> Iterator[object]:
    """What bounds the interval on each side, together with what lives in it."""
    portrait = (
        tuple(sorted(point.stability for point in interval.rest_points)),
        tuple(sorted(cycle.stable for cycle in interval.cycles)),
        bool(interval.growth and interval.growth.chaotic),
    )
    for side, end in enumerate((interval.low, interval.high)):
        across, up = box.shares(np.array([end, value]))
        gaps = [abs(np.interp(up, arc[:, 1], arc[:, 0], np.inf, np.inf) - across) for arc in arcs]
        kinds = [point.kind for point in diagram.points if point.at[diagram.varied.name] == end]
        for wall in np.flatnonzero(np.array(gaps) < 10 * TOUCHING).tolist() or kinds or ["edge"]:
            yield portrait, side, wall


def _arcs(box: Box, curves: Sequence[Array]) -> list[Array]:
    """The stretches on which the curves only rise or only fall, each turned to rise."""
    arcs = []
    for curve in map(box.shares, curves):
        curve = curve[np.append(True, np.diff(curve[:, 1].round(7)) != 0)]
        turns = 1 + np.flatnonzero(np.diff(np.diff(curve[:, 1]) > 0))
        for first, last in pairwise([0, *turns, len(curve) - 1]):
            arc = curve[first : last + 1]
            arcs.append(arc if arc[0, 1] < arc[-1, 1] else arc[::-1])
    return [arc for arc in arcs if len(arc) > 1]


def _crossings(arc: Array, other: Array) -> Array:
    heights = np.sort(np.append(arc[:, 1], other[:, 1]))
    mine, theirs = (np.interp(heights, own[:, 1], own[:, 0], np.nan, np.nan) for own in (arc, other))
    apart = abs(mine - theirs) > TOUCHING
    heights, changes = heights[apart], np.flatnonzero(np.diff((mine > theirs)[apart]))
    return np.asarray((heights[changes] + heights[changes + 1]) / 2)

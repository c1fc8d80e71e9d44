"""Where the nodes of a graph go. Positions are complex numbers, and lengths are in inches."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from math import acos, ceil, exp, pi, sin, sqrt

import numpy as np
from numpy.typing import NDArray

Positions = dict[int, complex]

_ARROW = 0.17  # the least room between two nodes for the arrow that joins them
_AIR = 1.15  # neighbours on a ring are this much farther apart than touching
_LOOP_ANGLE = 1.5  # kept free above a fixed point, for its loop
_GROWTH = 1.04
_ANNEALING_STEPS = 400  # for each node


def radial(cycle: Sequence[int], images: Sequence[int], radii: Sequence[float]) -> Positions:
    """One component of a map: its cycle in the middle, and the points k steps away on the k-th ring.

    Each point's preimages share its wedge, in proportion to their leaves.
    """
    children = defaultdict(list)
    for point, image in enumerate(images):
        if point not in cycle:
            children[image].append(point)
    levels = [list(cycle)]
    while following := [child for point in levels[-1] for child in children[point]]:
        levels.append(following)
    room: Counter[int] = Counter()
    for point in (point for level in reversed(levels) for point in level):
        room[point] = max(ceil(200 * radii[point]), sum(room[child] for child in children[point]))

    def split(points: Sequence[int], middle: float, angle: float) -> dict[int, tuple[float, float]]:
        ends = [0, *accumulate(room[point] for point in points)]
        edges = [middle + angle * (end / ends[-1] - 0.5) for end in ends] if points else []
        return {point: ((a + b) / 2, b - a) for point, (a, b) in zip(points, pairwise(edges), strict=True)}

    def ring(parents: dict[int, tuple[float, float]], inner: float, outer: float) -> dict[int, tuple[float, float]]:
        # Beyond the tangent at its parent, a child's edge would cut into the inner ring.
        widest = 2 * acos(inner / outer) if inner else 2 * pi
        parts = (split(children[point], middle, min(angle, widest)) for point, (middle, angle) in parents.items())
        return {point: wedge for part in parts for point, wedge in part.items()}

    def fits(wedges: dict[int, tuple[float, float]], radius: float, gap: float) -> bool:
        around = list(wedges)
        return len(around) == 1 or all(
            2 * radius * abs(sin((wedges[a][0] - wedges[b][0]) / 2)) >= (radii[a] + radii[b]) * _AIR + gap
            for a, b in pairwise([*around, around[0]])
        )

    wedges, radius = split(cycle, -pi / 2, 2 * pi - _LOOP_ANGLE * (len(cycle) == 1)), 0.0
    if len(cycle) == 2:
        wedges = {point: (turn, wedges[point][1]) for point, turn in zip(cycle, (pi / 2, -pi / 2), strict=True)}
    while not fits(wedges, radius, _ARROW * 0.8):
        radius = radius * _GROWTH + 0.01
    positions = _place(wedges, radius)
    for parents, level in pairwise(levels):
        outer = radius + max(radii[p] for p in parents) + max(radii[p] for p in level) + _ARROW
        while not fits(ring(wedges, radius, outer), outer, 0):
            outer *= _GROWTH
        wedges, radius = ring(wedges, radius, outer), outer
        positions |= _place(wedges, radius)
    return positions


def _place(wedges: Mapping[int, tuple[float, float]], radius: float) -> Positions:
    return {point: complex(radius * np.exp(1j * middle)) for point, (middle, _) in wedges.items()}


def on_grid(nodes: Sequence[int], edges: Sequence[tuple[int, int]], spacing: float) -> Positions:
    """A small connected graph, annealed on a grid towards short edges that cross nothing."""
    pairs = sorted({(nodes.index(min(edge)), nodes.index(max(edge))) for edge in edges if edge[0] != edge[1]})
    if not pairs:
        return dict.fromkeys(nodes, 0j)
    side, random, ends = ceil(sqrt(len(nodes))) + 1, np.random.default_rng(0), np.array(pairs).T
    cells = random.permutation((np.arange(side) + 1j * np.arange(side)[:, None]).ravel())
    cost, steps = _untidiness(cells[: len(nodes)], ends), _ANNEALING_STEPS * len(nodes)
    for step in range(steps):
        swap = [int(random.integers(len(nodes))), int(random.integers(len(cells)))]
        trial = cells.copy()
        trial[swap] = trial[swap[::-1]]
        trial_cost, temperature = _untidiness(trial[: len(nodes)], ends), 12 * 0.02 ** (step / steps)
        if trial_cost <= cost or random.random() < exp((cost - trial_cost) / temperature):
            cells, cost = trial, trial_cost
    return dict(zip(nodes, (cells * spacing).tolist(), strict=False))


def _untidiness(points: NDArray[np.complex128], ends: NDArray[np.intp]) -> float:
    start, span = points[ends[0]], points[ends[1]] - points[ends[0]]
    # Each point in each edge's own frame, in which the edge runs from 0 to 1.
    seen = (points - start[:, None]) / span[:, None]
    grazed = (abs(seen.real - 0.5) < 0.499) & (abs(seen.imag * abs(span)[:, None]) < 0.4)
    separates = seen.imag[:, ends[0]] * seen.imag[:, ends[1]] < -1e-9
    return float((abs(span) ** 2).sum() + 6 * (separates & separates.T).sum() + 60 * grazed.sum())


def pack(sizes: Sequence[complex], width: float) -> tuple[list[complex], complex]:
    """Each box's top left corner, with y growing downwards, and the size of the whole.

    Boxes go in order to the highest free place, so that small ones fill in beside large ones.
    """
    unit = 0.02
    spans = [ceil(size.real / unit) for size in sizes]
    skyline = np.zeros(max(round(width / unit), *spans))
    corners = []
    for size, span in zip(sizes, spans, strict=True):
        tops = np.lib.stride_tricks.sliding_window_view(skyline, span).max(axis=1)
        left = int(tops.argmin())
        corners.append(complex(left * unit, tops[left]))
        skyline[left : left + span] = tops[left] + size.imag
    return corners, complex(np.flatnonzero(skyline)[-1] * unit + unit, skyline.max())

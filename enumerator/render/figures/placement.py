"""Where to write each region's number, in the unit square."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from enumerator.cells.shapes import Shape
from enumerator.geometry.decomposition import Floats

Place = tuple[float, float]

_ROOM = 0.019  # the radius of a number of two digits
_CLEAR = 0.036  # the same with its box, and some air
_MARGIN = 0.03
_LEADERS = (0.07, 0.1, 0.14, 0.2, 0.28, 0.36)
_TURNS = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_CENTRING = 1e-3  # decides among equally roomy points
_BATCH = 100_000
_SLICES = np.linspace(0, 1, 42)[1:-1]


class Mark(NamedTuple):
    shape: int
    anchor: Place
    """A point deep inside the shape."""
    place: Place
    """Where its number goes: at the anchor, unless it does not fit there."""


def place_labels(shapes: Sequence[Shape]) -> list[Mark]:
    """A mark for the roomiest part of each shape, and for any other part in which the number fits."""
    borders = [_segments(shape.outline) for shape in shapes]
    marks, cramped = [], []
    for index, (shape, border) in enumerate(zip(shapes, borders, strict=True)):
        spots = [_deepest(tiles, border) for tiles in shape.parts()]
        marks += [Mark(index, anchor, anchor) for room, anchor in spots if room >= _ROOM]
        cramped += [(index, max(spots)[1])] if max(spots)[0] < _ROOM else []
    for index, anchor in cramped:
        leaders = [(m.anchor, m.place) for m in marks] + [(other, other) for _, other in cramped]
        obstacles = np.array([mark.place for mark in marks] or [anchor])
        marks.append(
            Mark(index, anchor, _nearby(np.array(anchor), obstacles, np.array(leaders), np.concatenate(borders)))
        )
    return sorted(marks)


def _deepest(tiles: Sequence[Floats], border: Floats) -> tuple[float, Place]:
    candidates = np.concatenate([_spine(tile) for tile in tiles])
    room = _distances(candidates, border)
    best = (room - _CENTRING * np.linalg.norm(candidates - candidates.mean(axis=0), axis=1)).argmax()
    return float(room[best]), tuple(candidates[best].tolist())


def _spine(tile: Floats) -> Floats:
    """The middles of vertical and horizontal chords, which lie in the tile."""
    middles = [tile[:1]]
    for flip in (1, -1):
        (x, y), (next_x, next_y) = tile.T[::flip], np.roll(tile, -1, axis=0).T[::flip]
        at = x.min() + _SLICES[:, None] * np.ptp(x)
        with np.errstate(all="ignore"):
            crossings = np.where((x <= at) != (next_x <= at), y + (next_y - y) * (at - x) / (next_x - x), np.nan)
        middles.append(np.column_stack([at, np.sort(crossings)[:, :2].mean(axis=1)])[:, ::flip])
    points = np.concatenate(middles)
    return points[~np.isnan(points).any(axis=1)]


def _nearby(anchor: Floats, numbers: Floats, leaders: Floats, borders: Floats) -> Place:
    """The best of some places around the anchor: clear of other numbers and leaders, then of boundaries, and near."""
    directions = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
    places = np.concatenate([anchor + length * directions for length in _LEADERS])
    places = places[(abs(places - 0.5) < 0.5 - _MARGIN).all(axis=1)]
    own = np.stack([np.broadcast_to(anchor, places.shape), places], axis=1)
    clearances = (
        np.linalg.norm(places[:, None] - numbers, axis=2).min(axis=1) / 2,
        _distances(places, leaders),
        _gaps(numbers, own).min(axis=0),
    )
    score = 10 * np.minimum(clearances, _CLEAR).sum(axis=0) + np.minimum(_distances(places, borders), _CLEAR)
    x, y = places[(score - 0.1 * np.linalg.norm(places - anchor, axis=1)).argmax()].tolist()
    return x, y


def _segments(lines: Sequence[Floats]) -> Floats:
    return np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])


def _distances(points: Floats, segments: Floats) -> Floats:
    batches = np.array_split(points, 1 + len(points) * len(segments) // _BATCH)
    return np.concatenate([_gaps(batch, segments).min(axis=1) for batch in batches])


def _gaps(points: Floats, segments: Floats) -> Floats:
    """The distance from each point to each segment."""
    offset, step = points[:, None] - segments[:, 0], segments[:, 1] - segments[:, 0]
    share = np.clip((offset * step).sum(axis=2) / np.maximum((step**2).sum(axis=1), 1e-30), 0, 1)
    gaps: Floats = np.linalg.norm(offset - share[..., None] * step, axis=2)
    return gaps

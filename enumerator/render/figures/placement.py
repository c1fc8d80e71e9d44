"""Where to write each region's number, in the unit square."""

from collections.abc import Sequence

import numpy as np

from enumerator.networks.shapes import Shape
from enumerator.networks.sweep import Floats

Place = tuple[float, float]

_ROOM = 0.019  # the radius of a number of two digits
_SPACING = 0.06
_MARGIN = 0.03
_LEADERS = (0.07, 0.1, 0.14, 0.2, 0.28)
_TURNS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_BATCH = 100_000
_SLICES = np.linspace(0, 1, 42)[1:-1]


def place_labels(shapes: Sequence[Shape]) -> list[tuple[Place, Place]]:
    """For each shape, a point deep inside it and the place of its number, which is elsewhere if it does not fit."""
    borders = [_segments(shape.outline) for shape in shapes]
    deepest = [_deepest(shape, border) for shape, border in zip(shapes, borders, strict=True)]
    taken, everywhere = [anchor for anchor, _ in deepest], np.concatenate(borders)
    places = []
    for anchor, room in deepest:
        place = anchor if room >= _ROOM else _nearby(anchor, [t for t in taken if t is not anchor], everywhere)
        taken += [] if place is anchor else [place, (place + anchor) / 2]
        places.append(((float(anchor[0]), float(anchor[1])), (float(place[0]), float(place[1]))))
    return places


def _deepest(shape: Shape, border: Floats) -> tuple[Floats, float]:
    candidates = np.concatenate([_spine(tile) for tile in shape.tiles])
    room = _distances(candidates, border)
    return candidates[room.argmax()], float(room.max())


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


def _nearby(anchor: Floats, others: list[Floats], borders: Floats) -> Floats:
    """The best of some places around the anchor: clear of other numbers, then of boundaries, and near."""
    directions = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
    places = np.concatenate([anchor + length * directions for length in _LEADERS])
    places = places[(abs(places - 0.5) < 0.5 - _MARGIN).all(axis=1)]
    leaders = np.stack([np.broadcast_to(anchor, places.shape), places], axis=1)
    score = np.minimum(_distances(places, borders), 1.5 * _ROOM) - 0.1 * np.linalg.norm(places - anchor, axis=1)
    if others:
        score += 10 * np.minimum(np.linalg.norm(places[:, None] - others, axis=2).min(axis=1), _SPACING)
        score += np.minimum(_gaps(np.array(others), leaders).min(axis=0), _ROOM)
    best: Floats = places[score.argmax()]
    return best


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

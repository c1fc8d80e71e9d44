"""Branch and prune: boxes are narrowed, dropped once they are settled, and otherwise split."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from enumerator.algebra.enclosures import Array, Enclosure, Preconditioned
from enumerator.budget import Budget
from enumerator.dynamics.proof.charts import LEAST_LOGIT, Boxes, Charts

BATCH_WORK = 20_000  # in one call; bounds the memory
CROWD_WORK = 1_200  # fewer boxes are split several times over, since a call costs this much anyway
GENERATIONS = 1_000
MARGIN = 1e-7  # by which a box is widened at least, so that a rest point on its face can be proved
SMALLEST = 1e-7  # a box whose gains vary less is not split again
SWARM, SMALLEST_IN_SWARM = 10_000, 1e-2  # so many small boxes gather only round a degenerate point


@dataclass(frozen=True, eq=False)
class Verdict:
    boxes: Boxes
    """Narrowed, without losing a rest point."""
    images: Boxes
    """Under Krawczyk's operator."""
    possible: Array
    """Whether a rest point may lie in the box."""
    regular: Array
    """Whether the Jacobian is invertible throughout."""
    pinned: Array
    """Whether the image is tiny, and holds the one rest point in or beside the box."""
    weights: Array
    """For each side, what splitting it would gain."""
    steepness: Array


@dataclass(frozen=True, eq=False)
class Remainder:
    """What a subdivision did not settle."""

    degenerate: Boxes
    """Tiny boxes at which the Jacobian is singular, or nearly."""
    unreached: Boxes


def isolate(charts: Charts, values: Array, work: int, budget: Budget) -> tuple[Boxes, Remainder]:
    """A tiny box round each rest point at the `values` of the parameter."""
    boxes = charts.cover(Enclosure(values, values))
    found = [boxes[:0]]

    def settle(batch: Boxes) -> tuple[Verdict, Array]:
        verdict = examine(charts, batch, widen=True)
        found.append(verdict.images[verdict.possible & verdict.pinned])
        return verdict, verdict.pinned

    remainder = _subdivide(charts, boxes, settle, work, budget)
    return _once_each(charts, reduce(add, found)), remainder


def singular(charts: Charts, boxes: Boxes, zones: Sequence[Boxes], work: int, budget: Budget) -> Remainder:
    """What may hold a rest point with a singular Jacobian, outside the zones."""

    def settle(batch: Boxes) -> tuple[Verdict, Array]:
        verdict = examine(charts, batch, widen=False)
        settled = verdict.regular | ~verdict.possible
        for zone in zones:
            if len(near := np.flatnonzero(~settled & verdict.boxes.sides[-1].inside(zone.sides[-1]))):
                settled[near] = charts.rechart(verdict.boxes[near], zone.charts[0]).inside(zone.sides).all(axis=0)
        return verdict, settled

    return _subdivide(charts, boxes, settle, work, budget)


def _subdivide(
    charts: Charts, boxes: Boxes, settle: Callable[[Boxes], tuple[Verdict, Array]], work: int, budget: Budget
) -> Remainder:
    degenerate, size = boxes[:0], 1 + BATCH_WORK // charts.cost
    for _ in range(GENERATIONS):
        if not len(boxes) or (work := work - charts.cost * len(boxes)) < 0 or budget.remaining <= 0:
            break
        smallest = SMALLEST if len(boxes) < SWARM else SMALLEST_IN_SWARM
        batches, parts = [boxes[start : start + size] for start in range(0, len(boxes), size)], []
        for batch in batches:
            verdict, settled = settle(batch)
            unsettled = verdict.possible & ~settled
            shrinking = unsettled & verdict.regular & (_size(verdict.boxes) < _size(batch) / 2)
            tiny = unsettled & ~shrinking & (verdict.weights.max(axis=0) < smallest)
            degenerate += verdict.boxes[tiny]
            crowd = CROWD_WORK // charts.cost if len(batches) == 1 else 0
            parts += [verdict.boxes[shrinking], _split(verdict, unsettled & ~shrinking & ~tiny, crowd)]
        boxes = reduce(add, parts)
    return Remainder(degenerate, boxes)


def _once_each(charts: Charts, boxes: Boxes) -> Boxes:
    """A rest point on the border of two boxes or charts is found in each."""
    kept = boxes[:0]
    while len(boxes):
        kept, common = kept + boxes[:1], charts.rechart(boxes, boxes.charts[0]) & boxes.sides[:, :1]
        boxes = boxes[(common.low > common.high).any(axis=0)]
    return kept


@np.errstate(all="ignore")
def examine(charts: Charts, boxes: Boxes, widen: bool) -> Verdict:
    """A rest point's logits are its gains, so it lies in their range. It also lies in Krawczyk's operator."""
    table, logits = charts.table(boxes.charts, boxes.sides[-1]), boxes.sides[:-1]
    steepness = 1 + abs(table.ends).max(axis=(0, 1, 2))
    margin = (MARGIN + 100 * table.error.max(axis=0)) / influence(logits.high, steepness)
    tested = logits.widened(np.minimum(logits.radius / 10, 0.1) + margin) if widen else logits
    survey, centre = charts.survey(table, tested), tested.middle
    sides, images = boxes.sides.copy(), boxes.sides.copy()
    sides[:-1] = logits & survey.gains
    regular, pinned = np.zeros((2, len(boxes)), dtype=bool)
    if len(kept := np.flatnonzero((sides.low <= sides.high).all(axis=0))):
        system = Preconditioned(survey.jacobian[..., kept].transpose(2, 0, 1))
        steps = system.inverse @ charts.residuals(table, centre)[..., kept].transpose(2, 1, 0)
        step = Enclosure(steps.low.min(axis=2, keepdims=True), steps.high.max(axis=2, keepdims=True))
        image = system.krawczyk(centre.T[kept, :, None], tested.radius.T[kept, :, None], step)[..., 0].transpose()
        sides[:-1, kept], images[:-1, kept] = sides[:-1, kept] & image, image
        regular[kept] = system.regular()
        pinned[kept] = (image.inside(tested[:, kept]) & (image.radius < 10 * margin[:, kept])).all(axis=0)
    weights = (survey.smear * influence(sides.high[:-1], steepness)[:, None]).max(axis=0)
    weights[-1] *= sides.low[-1] < sides.high[-1]
    possible = np.asarray((sides.low <= sides.high).all(axis=0))
    return Verdict(
        Boxes(boxes.charts, sides), Boxes(boxes.charts, images), possible, regular, pinned, weights, steepness
    )


def influence(logits: Array, steepness: Array) -> Array:
    """How much each logit matters, from 1 down: an unlikely action hardly moves the gains."""
    return np.asarray(np.clip(steepness * np.exp(np.clip(logits, LEAST_LOGIT, 0)), 1e-4, 1))


def _size(boxes: Boxes) -> Array:
    return np.asarray((boxes.sides.high - boxes.sides.low).sum(axis=0))


def _split(verdict: Verdict, chosen: Array, crowd: int) -> Boxes:
    """The parts of the chosen boxes. They are split again while they are no more than a `crowd`."""
    boxes, weights, steepness = verdict.boxes[chosen], verdict.weights[:, chosen], verdict.steepness[chosen]
    for _ in range(len(weights) if len(boxes) else 0):
        own, side = np.arange(len(boxes)), weights.argmax(axis=0)
        old = boxes.sides[side, own]
        cut = np.where(side == len(weights) - 1, old.middle, _logit_cut(old, steepness)).clip(old.low, old.high)
        weights[side, own] /= 2
        boxes, weights, steepness = boxes + boxes, np.hstack([weights, weights]), np.append(steepness, steepness)
        boxes.sides.high[side, own], boxes.sides.low[side, own + len(own)] = cut, cut
        if len(boxes) > crowd:
            break
    return boxes


def _logit_cut(logits: Enclosure, steepness: Array) -> Array:
    """Halfway in ln(1 + steepness·eᵘ), which follows u while the action matters and then stands still."""
    ends = np.clip([logits.low, logits.high], LEAST_LOGIT, 0)
    return np.asarray(np.log(np.expm1(np.log1p(steepness * np.exp(ends)).mean(axis=0)) / steepness))

"""Enclosures of the equation of rest points, f = gain(u, λ) − u = 0, and of its Jacobian, on many boxes at once.

A *chart* takes each player's logits against one reference action. Every profile has a chart in which no logit is
positive, and there the probabilities depend gently on the logits, however large τ is. A box of one player's logits
is a polytope of strategies, and gains are multilinear, so their ranges are met at the corners of the box.

Boxes run along the last axis of every array here, because numpy is slow on a short last axis.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod
from typing import Any

import numpy as np

from enumerator.algebra.enclosures import Array, Enclosure, around, hull
from enumerator.dynamics.boltzmann import Boltzmann

ROUNDING = 2.0**-43
"""Bounds the relative error of a probability, and that of a gain beside the sum of its terms' sizes.

It is 1,024 roundings. Allowing 16 for each exp and power, of which numpy's need at most 8, the largest game that
is tried here takes under 600.
"""
LEAST_LOGIT = -150.0  # below it, probabilities are rounded up to 1e-65, and `NEGLIGIBLE` makes up for that
NEGLIGIBLE = 1e-60


@dataclass(frozen=True, eq=False)
class Boxes:
    charts: Array
    sides: Enclosure
    """A row for each logit, and then one for the parameter."""

    def __len__(self) -> int:
        return len(self.charts)

    def __getitem__(self, index: Any) -> Boxes:
        return Boxes(self.charts[index], self.sides[:, index])

    def __add__(self, other: Boxes) -> Boxes:
        ends = (self.sides.low, other.sides.low), (self.sides.high, other.sides.high)
        return Boxes(np.append(self.charts, other.charts), Enclosure(*map(np.hstack, ends)))


@dataclass(frozen=True, eq=False)
class Table:
    """Each logit's gain at each outcome, at the two ends of each box's range of λ, or at its one value."""

    ends: Array
    """By end, logit, outcome and box."""
    error: Array
    """For each logit and box, how far an expected gain can be from the chord between its computed ends."""

    @property
    def enclosure(self) -> Enclosure:
        return hull(self.ends, 0, self.error[:, None])


@dataclass(frozen=True, eq=False)
class Survey:
    gains: Enclosure
    jacobian: Enclosure
    """Of f in the logits."""
    smear: Array
    """For each gain, roughly how much of its own and its derivatives' uncertainty is due to each side of the box."""


class Charts:
    def __init__(self, field: Boltzmann) -> None:
        """The field has one parameter."""
        self.simplices = simplices = field.simplices
        self.dimension, self.exponents = simplices.dimension, field.exponents[:, 0]
        self.shape = [size for size in simplices.shape if size > 1]
        bounds = np.cumsum([0, *(size - 1 for size in self.shape)])
        self.blocks = [slice(*bounds[k : k + 2]) for k in range(len(self.shape))]
        """The logits of each player who has a choice."""
        rows = [(size + 1) * 2 ** (size - 2) for size in self.shape]
        entries_of_box = sum((size - 1) * prod(rows) // own for size, own in zip(self.shape, rows, strict=True))
        self.cost = 5 + self.dimension**3 // 25 + (entries_of_box + sum(rows) * max(self.shape)) // 100
        """Of one box, in about microseconds."""
        gains = (field.coefficients @ simplices.embedding).reshape(*simplices.shape, len(self.exponents), -1)
        entries, tables = [], []
        for reference in product(*map(range, simplices.shape)):
            orders = [np.roll(np.arange(size), -1 - own) for size, own in zip(simplices.shape, reference, strict=True)]
            entries.append(np.concatenate(orders) + simplices.first[simplices.owner])
            tables.append(gains[np.ix_(*orders)][..., entries[-1]] @ simplices.contrast)
        self.entries = np.array(entries)
        """For each chart, a profile's entries reordered so that each reference action comes last."""
        self._tables = np.ascontiguousarray(
            np.reshape(tables, (len(tables), *field.coefficients.shape)).T.swapaxes(0, 1)
        )
        self._sizes = 2 * simplices.total(abs(gains).reshape(-1, *gains.shape[-2:]).max(axis=0), np.maximum)
        self._sizes = self._sizes[:, simplices.free]

    def cover(self, ranges: Enclosure) -> Boxes:
        """Boxes that hold every rest point whose parameter lies in one of the ranges."""
        charts, which = np.indices((len(self.entries), len(ranges.low))).reshape(2, -1)
        least = self.table(charts, ranges[which]).enclosure.low.min(axis=1)
        low, high = np.vstack([least, ranges.low[which]]), np.vstack([np.zeros_like(least), ranges.high[which]])
        return Boxes(charts, Enclosure(low, high))[(least <= 0).all(axis=0)]

    def table(self, charts: Array, values: Enclosure, order: int = 0) -> Table:
        """The gains, or their derivative of some order in λ."""
        ends = np.array([values.low] if (values.low == values.high).all() else [values.low, values.high])
        monomials = self._monomials(ends, order)
        bend = abs(self._monomials(ends, order + 2)).max(axis=0) * (values.high - values.low) ** 2 / 8
        error = self._sizes.T @ (ROUNDING * abs(monomials).max(axis=0) + bend) * (1 + ROUNDING)
        return Table(np.einsum("etb,tiob->eiob", monomials, self._tables.take(charts, axis=-1)), error)

    def survey(self, table: Table, logits: Enclosure) -> Survey:
        """A gain's derivative in the logit of b is x_b(1 − x_b) times its rise when b replaces the others."""
        n, count = logits.low.shape
        gains, rises = Enclosure(*np.zeros((2, n, count))), np.zeros((2, len(table.ends), n, n, count))
        corners = [_corners(logits[block]) for block in self.blocks]
        shares, smear = self.shares(logits), np.zeros((n, n + 1, count))
        for player, block in enumerate(self.blocks):
            values = self._expected(table, player, corners)
            others = [k for k in range(len(self.shape)) if k != player]
            plain = [slice(2 ** (self.shape[k] - 1)) for k in others]
            axes = tuple(range(2, 2 + len(others)))
            at_corners = values[:, :, *plain]
            gains[block] = hull(at_corners, (0, *axes), table.error[block])
            smear[block, n] = abs(at_corners[-1] - at_corners[0]).reshape(len(values[0]), -1, count).max(axis=1)
            for place, other in enumerate(others):
                own = values[:, :, *plain[:place], slice(plain[place].stop, None), *plain[place + 1 :]]
                own = np.moveaxis(own, 2 + place, 2).reshape(*own.shape[:2], self.shape[other] - 1, -1, count)
                rises[:, :, block, self.blocks[other]] = own.min(axis=3), own.max(axis=3)
        rise = hull(rises, (0, 1), 2 * table.error[:, None])
        weights = _variances(shares)
        smear[:, :n] = rise.magnitude * (shares.high * (1 - shares.low) * -np.expm1(logits.low - logits.high))
        smear[:, n] += (abs(rises[:, -1] - rises[:, 0]).max(axis=0) * weights.high).max(axis=1) + 4 * table.error
        return Survey(gains, rise * weights - np.eye(n)[..., None], smear)

    def residuals(self, table: Table, logits: Array) -> Enclosure:
        """f at one point of each box, at each end of the range of λ. Between them it lies in their convex hull."""
        strategies = [_strategies(logits[None, block]) for block in self.blocks]
        gains = [self._expected(table, player, strategies) for player in range(len(self.blocks))]
        return around(np.hstack([own.reshape(*own.shape[:2], -1) for own in gains]), table.error) - logits

    def shares(self, logits: Enclosure) -> Enclosure:
        """The probability of each action but the references. It is least when the other logits are greatest."""
        low, high = np.exp(np.maximum([logits.low, logits.high], LEAST_LOGIT))
        owner = self.simplices.owner[self.simplices.free]
        rivals = (owner[:, None] == owner) - np.eye(len(owner))
        least, most = low / (1 + low + rivals @ high), high / (1 + high + rivals @ low)
        return Enclosure(least * (1 - ROUNDING) - NEGLIGIBLE, most * (1 + ROUNDING))

    def points(self, boxes: Boxes) -> Array:
        """A row for the middle of each box, in the field's own logits."""
        middle, weights = boxes.sides.middle.T, np.empty((len(boxes), len(self.simplices.owner)))
        np.put_along_axis(weights, self.entries[boxes.charts], middle[:, :-1] @ self.simplices.embedding, axis=1)
        return np.column_stack([self.simplices.logits(weights), middle[:, -1]])

    def locate(self, points: Array) -> tuple[Array, Array]:
        """For each row of `points`, the chart in which no logit is positive, and a column of its coordinates there."""
        logits = self.simplices.logits((points[:, :-1] @ self.simplices.embedding)[:, self.entries])
        charts = logits.max(axis=2).argmin(axis=1)
        return charts, np.vstack([logits[np.arange(len(points)), charts].T, points[:, -1]])

    def rechart(self, boxes: Boxes, chart: int) -> Enclosure:
        """Sides that hold the boxes in another chart."""
        places = self.entries.argsort(axis=1)[boxes.charts][:, self.entries[chart]].T
        weights = (self.simplices.embedding.T @ end[:-1] for end in (boxes.sides.low, boxes.sides.high))
        reordered = Enclosure(*(np.take_along_axis(end, places, axis=0) for end in weights))
        sides = boxes.sides.copy()
        sides[:-1] = self.simplices.contrast.T @ reordered
        return sides

    def _monomials(self, values: Array, order: int) -> Array:
        """A derivative of each term's power of λ, by end, term and box."""
        factors = np.prod(self.exponents - np.arange(order)[:, None], axis=0)
        return np.asarray(factors[:, None] * values[:, None] ** ((self.exponents - order) * (factors != 0))[:, None])

    def _expected(self, table: Table, player: int, strategies: list[Array]) -> Array:
        """One player's gains by end and logit, then by each other player's row of `strategies`, and by box."""
        own = table.ends[:, self.blocks[player]]
        ends, logits, _, count = own.shape
        values = own.reshape(ends, logits, *self.shape, count).take(0, axis=2 + player)
        rows: list[int] = []
        for other in (k for k in range(len(self.shape)) if k != player):
            values = values.reshape(ends * logits * prod(rows), self.shape[other], -1, count)
            values = np.einsum("pasb,rab->prsb", values, strategies[other])
            rows.append(len(strategies[other]))
        return np.reshape(values, (ends, logits, *rows, count))


def _variances(shares: Enclosure) -> Enclosure:
    """x(1 − x), which is greatest at 1/2."""
    ends = np.array([shares.low, shares.high, np.clip(0.5, shares.low, shares.high)])
    values = ends * (1 - ends)
    return Enclosure((values - ROUNDING * abs(values)).min(axis=0), values[2] * (1 + ROUNDING))


def _strategies(logits: Array) -> Array:
    """By row, action and box."""
    weights = np.ones((len(logits), logits.shape[1] + 1, logits.shape[2]))
    weights[:, :-1] = np.exp(np.maximum(logits, LEAST_LOGIT))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _corners(logits: Enclosure) -> Array:
    """One player's strategies at the corners. Then, for each action b, b less the corners' mixtures of the others."""
    highs, removed = _corner_pattern(len(logits.low))
    strategies = _strategies(np.where(highs[..., None], logits.high, logits.low))
    others = strategies * ~removed[..., None]
    replaced = slice(2 ** len(logits.low), None)
    strategies[replaced] = removed[replaced, :, None] - others[replaced] / others[replaced].sum(axis=1, keepdims=True)
    return strategies


@cache
def _corner_pattern(size: int) -> tuple[Array, Array]:
    """For each row of `_corners`, which logits are at their upper ends, and which action replaces the others."""
    highs = np.array(list(product((False, True), repeat=size)))
    rows = [highs, *(highs[~highs[:, action]] for action in range(size))]
    actions = np.repeat(np.arange(-1, size), [len(own) for own in rows])
    return np.vstack(rows), actions[:, None] == np.arange(size + 1)

"""A cycle as a periodic piecewise polynomial that obeys the equation at Gauss points.

The unknowns are the states at `DEGREE` evenly spaced nodes of each mesh interval, its right end included,
then the logarithm of the period, then the parameters. Time is scaled so that the period is 1.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial import legendre

from enumerator.continuation.arclength import Diverged
from enumerator.continuation.field import Array, Field, by_growth, polyline_distance
from enumerator.continuation.ring_system import solve_ring

DEGREE = 6
DEFECT = 1e-5  # allowed in one interval; parameter and period converge at twice the order, to about 1e-10
FEWEST_INTERVALS = 8
MOST_INTERVALS = 400  # a cycle that needs more winds round dozens of times, and is one of infinitely many

_NODES = np.arange(DEGREE + 1) / DEGREE
_TO_LEGENDRE = np.linalg.inv(legendre.legvander(2 * _NODES - 1, DEGREE))


def _basis(positions: Array, order: int = 0) -> Array:
    """The weights of an interval's nodes in the value, or a derivative, at positions from 0 to 1."""
    series = legendre.legder(_TO_LEGENDRE, order, scl=2)
    return np.asarray(legendre.legvander(2 * positions - 1, DEGREE - order) @ series)


_GAUSS, _WEIGHTS = legendre.leggauss(DEGREE)
_VALUES, _SLOPES = _basis((_GAUSS + 1) / 2), _basis((_GAUSS + 1) / 2, 1)
_NODE_SLOPES = _basis(_NODES, 1)


@cache
def _node_weights(n: int) -> tuple[Array, Array]:
    """The slopes at all Gauss points, and the values at each, as matrices on an interval's nodes in n dimensions."""
    return np.kron(_SLOPES, np.eye(n)), np.kron(_VALUES, np.eye(n)).reshape(DEGREE, n, -1)


def node_times(widths: Array) -> Array:
    return np.asarray((np.cumsum(widths) - widths)[:, None] + widths[:, None] * _NODES[1:]).ravel()


def _scaled_product(matrices: Array) -> tuple[Array, float]:
    """The product, with the first matrix on the right, and the logarithm of a factor taken out against overflow."""
    log_scale = 0.0
    while len(matrices) > 1:
        paired = len(matrices) // 2 * 2
        matrices = np.concatenate([matrices[1:paired:2] @ matrices[0:paired:2], matrices[paired:]])
        sizes = abs(matrices).max(axis=(1, 2), keepdims=True) + 1e-300
        matrices, log_scale = matrices / sizes, log_scale + np.log(sizes).sum()
    return matrices[0], log_scale


@dataclass(frozen=True, eq=False)
class Loop:
    field: Field
    widths: Array
    """Of the mesh intervals."""
    unknowns: Array

    @classmethod
    def through(
        cls, field: Field, widths: Array, orbit: Callable[[Array], Array], period: float, parameter: float
    ) -> Loop:
        return cls(field, widths, np.append(orbit(node_times(widths)), [np.log(period), parameter]))

    @property
    def shared(self) -> Array:
        """The log-period and the parameters."""
        return self.unknowns[-1 - self.field.parameters :]

    @property
    def period(self) -> float:
        return float(np.exp(self.shared[0]))

    @property
    def parameter(self) -> float:
        return float(self.unknowns[-1])

    @property
    def states(self) -> Array:
        return self.unknowns[: -1 - self.field.parameters].reshape(-1, self.field.dimension)

    @cached_property
    def nodes(self) -> Array:
        """For each interval, the states at its nodes, both ends included."""
        own = self.states.reshape(len(self.widths), DEGREE, -1)
        return np.concatenate([own[np.arange(-1, len(own) - 1), -1:], own], axis=1)

    @cached_property
    def mean(self) -> Array:
        return np.asarray(self.widths @ (_WEIGHTS / 2 @ _VALUES @ self.nodes))

    @cached_property
    def amplitude(self) -> float:
        return float(np.linalg.norm(self.states - self.mean, axis=1).max())

    @cached_property
    def speeds(self) -> Array:
        """At each of `states`."""
        return np.asarray(abs(self.field(self.points(self.states))).max(axis=1))

    @property
    def slopes(self) -> Array:
        """The derivative at each node, times its interval's width."""
        return np.asarray(_NODE_SLOPES[1:] @ self.nodes).ravel()

    def at(self, times: Array) -> Array:
        starts = np.cumsum(self.widths) - self.widths
        k = np.searchsorted(starts, times % 1, side="right") - 1
        return np.asarray(_basis((times % 1 - starts[k]) / self.widths[k])[:, None] @ self.nodes[k])[:, 0]

    def points(self, states: Array) -> Array:
        values = self.shared[1:]
        return np.concatenate([states, np.broadcast_to(values, (*states.shape[:-1], len(values)))], axis=-1)

    def outline(self, density: int = 4) -> Array:
        """States all round the cycle, closest together where it bends."""
        return np.asarray(_basis(np.linspace(0, 1, density * DEGREE)) @ self.nodes).reshape(-1, len(self.mean))

    def distance(self, states: Array) -> Array:
        """From each state to the polygon through the nodes."""
        return polyline_distance(states, np.vstack([self.states[-1], self.states]))

    def mismatch(self, times: int) -> Array:
        """How far each state has moved after the period divided by `times`."""
        return np.asarray(self.at(node_times(self.widths) + 1 / times) - self.states)

    def repeats(self, times: int) -> bool:
        """Whether this is a shorter cycle run through several times."""
        return bool(abs(self.mismatch(times)).max() < 1e-4 * self.amplitude)

    def halved(self) -> Loop:
        """The first of two turns."""
        edges = np.cumsum(self.widths)
        widths = np.diff([0, *2 * edges[edges < 0.5 - self.widths.min() / 2], 1])
        return Loop.through(self.field, widths, lambda times: self.at(times / 2), self.period / 2, self.parameter)

    def doubled(self) -> Loop:
        unknowns = np.append(np.tile(self.states.ravel(), 2), self.unknowns[-2:] + np.log([2, 1]))
        return Loop(self.field, np.tile(self.widths / 2, 2), unknowns)

    def on(self, widths: Array) -> Loop:
        return Loop(self.field, widths, np.append(self.at(node_times(widths)), self.shared))

    def remeshed(self) -> Loop:
        """On a mesh that gives every interval the same defect, unless this mesh is nearly as good."""
        ends = self.field(self.points(self.nodes[:, [0, -1]])) * (self.period * self.widths)[:, None, None]
        defect = abs(_NODE_SLOPES[[0, -1]] @ self.nodes - ends).max(axis=(1, 2))
        needed = np.maximum((defect / (DEFECT * min(self.amplitude, 1))) ** (1 / (DEGREE + 1)), 0.4)
        if needed.max() < 1.2 and needed.mean() > 0.5:
            return self
        needed = np.maximum(needed, 0.8 * np.maximum(np.roll(needed, 1), np.roll(needed, -1)))
        count = max(FEWEST_INTERVALS, int(np.ceil(needed.sum())))
        if count > MOST_INTERVALS:
            raise Diverged(f"the cycle needs more than {MOST_INTERVALS} mesh intervals")
        shares, edges = np.cumsum(np.append(0, needed)), np.cumsum(np.append(0, self.widths))
        return self.on(np.diff(np.interp(np.linspace(0, shares[-1], count + 1), shares, edges / edges[-1])))

    def condense(self, forcing: Array | float = 0.0) -> Array:
        """For each interval, the Newton update of its nodes as a matrix.

        The columns multiply the updates of its left end, the log-period and the parameters, and then 1.
        """
        count, n = len(self.widths), self.field.dimension
        velocity, jacobian = self.field.linearise(self.points(_VALUES @ self.nodes))
        durations = (self.period * self.widths)[:, None, None]
        velocity, jacobian = durations * velocity, durations[..., None] * jacobian
        slopes, values = _node_weights(n)
        blocks = slopes - (jacobian[..., :n] @ values).reshape(count, DEGREE * n, -1)
        defect = velocity - _SLOPES @ self.nodes + forcing
        columns = np.concatenate([velocity[..., None], jacobian[..., n:], defect[..., None]], axis=-1)
        sides = np.concatenate([-blocks[..., :n], columns.reshape(count, DEGREE * n, -1)], axis=-1)
        return np.linalg.solve(blocks[..., n:], sides)

    def solve(self, rows: Array, drift: float, forcing: Array | float = 0.0) -> Array:
        """The Newton update with rows·update = (drift, 0, …); then, for each later row, the tangent that only it sees.

        There are as many rows as `shared` unknowns.
        """
        count, n, m, updates = len(self.widths), self.field.dimension, len(rows), self.condense(forcing)
        own, last = np.arange(count), updates[:, -n:]
        blocks = np.zeros((count, n, 2 * n + 2 * m))
        blocks[..., :n], blocks[..., n : 2 * n] = last[..., :n], -np.eye(n)
        blocks[..., 2 * n : 2 * n + m], blocks[..., 2 * n + m] = last[..., n:-1], -last[..., -1]
        reduced = rows[:, :-m].reshape(m, count, -1).swapaxes(0, 1) @ updates
        totals, targets = reduced[..., n:].sum(axis=0), np.eye(m)
        targets[:, 0] = drift * targets[:, 0] - totals[:, -1]
        corner = np.hstack([rows[:, -m:] + totals[:, :-1], targets])
        ends, shared = solve_ring(blocks, reduced[(own + 1) % count, :, :n], corner)
        nodes = updates[..., :n] @ ends[own - 1] + updates[..., n:] @ np.vstack([shared, np.eye(1, m)])
        return np.vstack([nodes.reshape(-1, m), shared]).T

    @cached_property
    def exponents(self) -> Array:
        """The logarithms of the Floquet multipliers, without the trivial one, the least stable first.

        Each interval's transfer matrix is projected across the flow before they are multiplied. Otherwise
        the shear along the flow swamps the multipliers of a cycle that passes near a saddle.
        """
        n = self.field.dimension
        flow = self.field(self.points(self.nodes[:, -1]))
        across = np.linalg.qr(flow[..., None], mode="complete")[0][..., 1:]
        transfers = across.swapaxes(1, 2) @ self.condense()[:, -n:, :n] @ np.roll(across, 1, axis=0)
        monodromy, log_scale = _scaled_product(transfers)
        multipliers = np.linalg.eigvals(monodromy).astype(complex)
        # What is below rounding error beside the largest multiplier counts as zero.
        return by_growth(np.where(abs(multipliers) > 1e-14, np.log(multipliers + 1e-300) + log_scale, -700))

    @property
    def stable(self) -> bool:
        return bool(self.exponents[0].real < 0)

"""Interval arithmetic on arrays of floats, rounded outwards, so that a true value never leaves its enclosure.

Bounds on rounding follow Higham's *Accuracy and Stability of Numerical Algorithms*, chapter 3. They hold whatever
the order of a sum, and with or without fused operations. A NaN fails every test here, and so proves nothing.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

EPSILON = 2.0**-52
"""Twice the greatest relative error of one operation."""
_TINY = 1e-150  # covers underflow, and keeps clear of the subnormal numbers, which are slow


class Enclosure:
    """An array of closed intervals. Plain floats and arrays count as exact."""

    __array_ufunc__ = None  # makes numpy leave `array * enclosure` to the methods below

    def __init__(self, low: Array, high: Array) -> None:
        self.low, self.high = low, high

    @property
    def middle(self) -> Array:
        return np.asarray((self.low + self.high) / 2)

    @property
    def radius(self) -> Array:
        """No value is further than this from `middle`, as that is rounded."""
        middle = self.middle
        return upward(np.maximum(self.high - middle, middle - self.low))

    @property
    def magnitude(self) -> Array:
        return np.asarray(np.maximum(-self.low, self.high))

    @property
    def nonzero(self) -> Array:
        return np.asarray((self.low > 0) | (self.high < 0))

    def __getitem__(self, index: Any) -> Enclosure:
        return Enclosure(self.low[index], self.high[index])

    def __setitem__(self, index: Any, values: Enclosure) -> None:
        self.low[index], self.high[index] = values.low, values.high

    def __neg__(self) -> Enclosure:
        return Enclosure(-self.high, -self.low)

    def __add__(self, other: Operand) -> Enclosure:
        other = exactly(other)
        return _outwards(self.low + other.low, self.high + other.high)

    def __sub__(self, other: Operand) -> Enclosure:
        return self + -other

    def __mul__(self, other: Operand) -> Enclosure:
        other = exactly(other)
        a, b, c, d = self.low * other.low, self.low * other.high, self.high * other.low, self.high * other.high
        return _outwards(np.minimum(np.minimum(a, b), np.minimum(c, d)), np.maximum(np.maximum(a, b), np.maximum(c, d)))

    def __rmatmul__(self, matrices: Array) -> Enclosure:
        middle, slack = self.middle, (matrices.shape[-1] + 2) * EPSILON
        return around(matrices @ middle, abs(matrices) @ (self.radius + slack * abs(middle)) * (1 + slack))

    def __and__(self, other: Enclosure) -> Enclosure:
        """The intersection, which is empty where `low` exceeds `high`."""
        return Enclosure(np.fmax(self.low, other.low), np.fmin(self.high, other.high))

    def sum(self, axis: int) -> Enclosure:
        error = self.low.shape[axis] * EPSILON * self.magnitude.sum(axis)
        return _outwards(self.low.sum(axis) - error, self.high.sum(axis) + error)

    def widened(self, margin: Array | float) -> Enclosure:
        return _outwards(self.low - margin, self.high + margin)

    def inside(self, other: Enclosure) -> Array:
        """Strictly, entry by entry."""
        return np.asarray((other.low < self.low) & (self.high < other.high))

    def copy(self) -> Enclosure:
        return Enclosure(self.low.copy(), self.high.copy())

    def transpose(self, *axes: int) -> Enclosure:
        return Enclosure(self.low.transpose(*axes), self.high.transpose(*axes))


Operand = Enclosure | Array | float


def exactly(values: Operand) -> Enclosure:
    return values if isinstance(values, Enclosure) else Enclosure(np.asarray(values), np.asarray(values))


def around(middle: Array, radius: Array | float) -> Enclosure:
    return _outwards(middle - radius, middle + radius)


def hull(corners: Array, axis: int | tuple[int, ...], error: Array | float) -> Enclosure:
    """The range of a multilinear form on a product of polytopes, from its values at the corners ± `error`."""
    return _outwards(corners.min(axis) - error, corners.max(axis) + error)


def upward(sizes: Array, operations: int = 1) -> Array:
    """An upper bound on what sums and products of nonnegative numbers would have given without rounding."""
    return np.asarray(sizes * (1 + (operations + 1) * EPSILON) + _TINY)


class Preconditioned:
    """A stack of interval matrices A, each with a rough inverse C. Vectors are columns, in a stack of their own."""

    def __init__(self, matrices: Enclosure) -> None:
        self.matrices, self._size = matrices, matrices.low.shape[-1]
        self._identity = np.eye(self._size)
        self.inverse = _roughly_inverted(matrices.middle)
        self.defect = (self.inverse @ matrices - self._identity).magnitude
        """A bound on |I − CA|."""

    def spread(self, radii: Array) -> Array:
        """A bound on |I − CA|·radii."""
        return upward(self.defect @ radii, self._size)

    def krawczyk(self, centre: Array, radii: Array, step: Enclosure) -> Enclosure:
        """Krawczyk's operator for a function f whose Jacobian lies in A on the box, where `step` holds C·f(centre).

        It holds every zero in the box. If it lies inside the box, there is exactly one.
        """
        return (-step + centre).widened(self.spread(radii))

    def regular(self) -> Array:
        """Whether every matrix in A is proved invertible."""
        return np.asarray(np.isfinite(self._errors(np.ones((*self.defect.shape[:-1], 1)))).all(axis=(-1, -2)))

    def solve(self, sides: Enclosure) -> Enclosure:
        """A⁻¹·sides, unbounded unless A is proved regular."""
        guess = self.inverse @ sides.middle
        residual = sides - (self.matrices[..., None] * guess[..., None, :, :]).sum(-2)
        return around(guess, self._errors((self.inverse @ residual).magnitude))

    def _errors(self, first: Array) -> Array:
        """A positive e > first + |I − CA|·e, or infinity. It bounds the Neumann series, and shows that it converges."""
        padded = first + 1e-9 * first.max(axis=-2, keepdims=True) + 1e-100
        errors = 1.01 * _roughly_inverted(self._identity - self.defect) @ padded
        proved = (errors > 0) & (upward(first + self.spread(errors)) < errors)
        return np.where(proved.all(axis=-2, keepdims=True), errors, np.inf)


def _roughly_inverted(matrices: Array) -> Array:
    """The shift keeps one exactly singular matrix from failing the whole stack."""
    shift = np.pi * 1e-14 * (1 + abs(matrices))
    return np.asarray(np.linalg.inv(matrices + shift * np.eye(matrices.shape[-1])))


def _outwards(low: Array, high: Array) -> Enclosure:
    """Make up for one rounding of each end."""
    return Enclosure(low - (abs(low) * EPSILON + _TINY), high + (abs(high) * EPSILON + _TINY))

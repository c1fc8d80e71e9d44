"""The equations that define a fold, a Hopf point and a branch point, for continuation in two parameters.

The unknowns are the state, a unit vector v, for some kinds one more number, and the two parameters.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from enumerator.continuation.arclength import Diverged, Equations, Event, Step, bordered_solve
from enumerator.continuation.field import Array, Box, Field
from enumerator.continuation.normal_forms import (
    eigenvector,
    fold_coefficients,
    lyapunov_coefficient,
    state_jacobian,
)
from enumerator.continuation.rest_branches import BRANCH, FOLD, HOPF, MOVE

CUSP, BOGDANOV_TAKENS, GENERALIZED_HOPF = "cusp", "bogdanov-takens", "generalized-hopf"

DIFFERENCE = 1e-6  # for the Jacobian, whose error slows Newton's method but does not move its solution


class Defining(Equations):
    kind: str
    stride = 1 / 40

    def __init__(self, field: Field, box: Box, point: Array, vector: Array, *extra: float) -> None:
        self.field, self.box, n = field, box, field.dimension
        self.guess = np.concatenate([point[:n], vector, extra, point[n:]])
        self.scales = np.concatenate([np.ones(n), np.full(n, 0.1), 0.1 / (1 + np.abs(extra)), 1 / box.width])

    @abstractmethod
    def equations(self, velocity: Array, jacobian: Array, vector: Array, extra: Array) -> list[Array]:
        """The residuals at many points, without the one that normalises v."""

    def rest_point(self, unknowns: Array) -> Array:
        """The state and the parameters."""
        return np.concatenate([unknowns[..., : self.field.dimension], unknowns[..., -2:]], axis=-1)

    def vector(self, unknowns: Array) -> Array:
        return unknowns[..., self.field.dimension : 2 * self.field.dimension]

    def signature(self, point: Array) -> Array:
        return self.rest_point(point * self.scales)

    def linearise(self, point: Array) -> tuple[Array, Array]:
        sizes = DIFFERENCE * np.append(np.ones(len(point) - 2), self.box.unit)
        points = point + np.vstack([0 * sizes, np.diag(sizes), -np.diag(sizes)])
        vectors = self.vector(points)
        residuals = self.equations(*self.field.linearise(self.rest_point(points)), vectors, points[:, -3, None])
        table = np.hstack([*residuals, (vectors**2).sum(axis=1, keepdims=True) - 1])
        ahead, behind = np.split(table[1:], 2)
        return table[0], (ahead - behind).T / (2 * sizes)

    def newton(self, point: Array, border: Array) -> tuple[Array, Array]:
        return bordered_solve(*self.linearise(point), border)

    def strain(self, step: Step) -> float:
        return float(2 * abs(self.field.observe(step.end) - self.field.observe(step.start)).max() / MOVE)

    def events(self, step: Step) -> list[Event]:
        return []


class Folds(Defining):
    """f = 0 and Jv = 0."""

    kind = FOLD

    def __init__(self, field: Field, box: Box, point: Array) -> None:
        super().__init__(field, box, point, eigenvector(state_jacobian(field, point), 0))

    def equations(self, velocity: Array, jacobian: Array, vector: Array, extra: Array) -> list[Array]:
        return [velocity, _apply(jacobian[..., :-2], vector)]

    def events(self, step: Step) -> list[Event]:
        def coefficients(point: Array) -> tuple[float, float, float]:
            return fold_coefficients(self.field, self.rest_point(point), self.vector(point))

        events = [
            *_zeros(step, CUSP, lambda point: coefficients(point)[1]),
            *_zeros(step, BOGDANOV_TAKENS, lambda point: coefficients(point)[2]),
        ]
        return [event if self._simple(event.point) else replace(event, kind=BRANCH) for event in events]

    def _simple(self, point: Array) -> bool:
        """Both tests also change sign where the curve meets a branch point, which gives J a second null vector."""
        sizes = np.linalg.svd(state_jacobian(self.field, self.rest_point(point)), compute_uv=False)
        return bool((sizes < 1e-6).sum() < 2)


class Hopfs(Defining):
    """f = 0 and (J² + κ)v = 0, where κ = ω². Unlike Jv = iωv, this stays regular as ω vanishes."""

    kind = HOPF

    def __init__(self, field: Field, box: Box, point: Array, square: float) -> None:
        jacobian = state_jacobian(field, point)
        plane = np.linalg.svd(jacobian @ jacobian + square * np.eye(field.dimension))[2][-2:]
        # Every vector of the plane solves the equation. The one that J turns most is never an eigenvector.
        vector, self._across = np.linalg.svd(jacobian @ plane.T)[2] @ plane
        super().__init__(field, box, point, vector, square)

    def equations(self, velocity: Array, jacobian: Array, vector: Array, extra: Array) -> list[Array]:
        twice = _apply(jacobian[..., :-2], _apply(jacobian[..., :-2], vector))
        return [velocity, twice + extra * vector, vector @ self._across[:, None]]

    def renewed(self, point: Array, tangent: Array) -> tuple[Hopfs, Array, Array]:
        system, border = Hopfs(self.field, self.box, self.rest_point(point), point[-3]), tangent * self.scales**2
        self.vector(border)[:] = 0
        return system, *system.correct(system.guess, border)[:2]

    def lyapunov(self, point: Array) -> float:
        return lyapunov_coefficient(self.field, self.rest_point(point), np.sqrt(abs(point[-3])))

    def events(self, step: Step) -> list[Event]:
        def test(point: Array) -> float:
            # The coefficient also changes sign at a pole, where a real eigenvalue passes through zero.
            return float(self.lyapunov(point) * np.linalg.det(state_jacobian(self.field, self.rest_point(point))))

        if step.end[-3] > 0:
            return list(_zeros(step, GENERALIZED_HOPF, test))
        position = step.locate(lambda point: point[-3])
        end = Event(step, position, BOGDANOV_TAKENS, final=True)
        return [*_zeros(step, GENERALIZED_HOPF, test, 0.99 * position), end]


class BranchPoints(Defining):
    """Moore's equations: f + μv = 0, and v annihilates the Jacobian in the state and one parameter.

    Branch points form curves only where a symmetry, or the like, keeps μ at 0.
    """

    kind = BRANCH

    def __init__(self, field: Field, box: Box, point: Array, parameter: int) -> None:
        self._columns = [*range(field.dimension), field.dimension + parameter]
        super().__init__(field, box, point, eigenvector(state_jacobian(field, point).T, 0), 0.0)

    def equations(self, velocity: Array, jacobian: Array, vector: Array, extra: Array) -> list[Array]:
        return [velocity + extra * vector, _apply(jacobian[..., self._columns].swapaxes(1, 2), vector)]

    def newton(self, point: Array, border: Array) -> tuple[Array, Array]:
        # A larger symmetry leaves v free within a subspace, so take the shortest solutions.
        return bordered_solve(*self.linearise(point), border, lambda a, b: np.linalg.lstsq(a, b, 1e-8)[0])

    def events(self, step: Step) -> list[Event]:
        if abs(step.end[-3]) > 1e-7:
            raise Diverged("the branch point does not persist")
        return []


def _apply(matrices: Array, vectors: Array) -> Array:
    return np.asarray(matrices @ vectors[..., None])[..., 0]


def _zeros(step: Step, kind: str, test: Callable[[Array], float], last: float = 1.0) -> Iterator[Event]:
    before, after = test(step.start), test(step.at(last))
    if before * after < 0:
        yield Event(step, step.locate(test, last), kind)

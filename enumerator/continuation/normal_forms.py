"""The coefficients that classify folds and Hopf points (Kuznetsov, Elements of Applied Bifurcation Theory)."""

import numpy as np

from enumerator.continuation.field import Array, Field


def state_jacobian(field: Field, point: Array) -> Array:
    return field.linearise(point)[1][..., : field.dimension]


def eigenvector(matrix: Array, eigenvalue: complex) -> Array:
    """The unit eigenvector, as the direction that the shifted matrix shrinks most."""
    return np.asarray(np.linalg.svd(matrix - eigenvalue * np.eye(len(matrix)))[2][-1].conj())


def hopf_modes(field: Field, point: Array) -> tuple[float, Array]:
    """The frequency at a Hopf point, and a row for each independent eigenvector that has it."""
    values, vectors = np.linalg.eig(state_jacobian(field, point))
    critical = values[np.where(values.imag > 0, abs(values.real), np.inf).argmin()]
    return float(critical.imag), vectors.T[abs(values - critical) < 1e-6]


def lyapunov_coefficient(field: Field, point: Array, frequency: float) -> float:
    """The first Lyapunov coefficient at a Hopf point: negative if it is supercritical."""
    jacobian = state_jacobian(field, point)
    q, p = eigenvector(jacobian, 1j * frequency), eigenvector(jacobian.T, 1j * frequency)
    mean = np.linalg.solve(-jacobian, field.derivative(point, q, q.conj()))
    harmonic = np.linalg.solve(2j * frequency * np.eye(len(q)) - jacobian, field.derivative(point, q, q))
    cubic = (
        field.derivative(point, q, q, q.conj())
        + 2 * field.derivative(point, q, mean)
        + field.derivative(point, q.conj(), harmonic)
    )
    return float((p @ cubic / (p @ q)).real / (2 * frequency))


def fold_coefficients(field: Field, point: Array, kernel: Array) -> tuple[float, float, float]:
    """a, b and c of the dynamics c·s' = a·Δλ + b·s² along `kernel`, where λ is the last parameter.

    b vanishes at a cusp, and c at a Bogdanov–Takens point. The left null vector takes its sign from the
    adjugate matrix, so that all three are continuous along a curve of folds.
    """
    jacobian = field.linearise(point)[1]
    left, _, right = np.linalg.svd(jacobian[:, : field.dimension])
    cokernel = left[:, -1] * np.sign(np.linalg.det(left @ right) * (right[-1] @ kernel))
    return cokernel @ jacobian[:, -1], cokernel @ field.derivative(point, kernel, kernel) / 2, cokernel @ kernel

"""Finding the rest points of the Boltzmann dynamics, by Newton's method from many starts at once."""

import numpy as np

from enumerator import limits
from enumerator.budget import Budget
from enumerator.continuation.field import Array, Field, eigenvalues, index_sum
from enumerator.dynamics.simplices import Simplices
from enumerator.errors import InputError

FEWEST_STARTS = 16  # in a round, at one parameter value
ROUND_STARTS = 64  # for each dimension in the first round, shared among the parameter values
ROUNDS = 7  # each has twice the starts of the one before
ITERATIONS = 22
BATCH = 2048  # bounds the memory of the Jacobians
RESIDUAL = 1e-13  # relative to the largest logit that the game allows


def search(field: Field, simplices: Simplices, parameters: Array, reach: Array, budget: Budget) -> list[Array]:
    """The rest points at each row of `parameters`, where no logit of a rest point exceeds `reach`.

    A row's search goes on until a round adds nothing and the indices sum to 1.
    """
    random = np.random.default_rng(0)
    found = [np.empty((0, field.dimension + parameters.shape[1])) for _ in parameters]
    rows, count = (
        list(range(len(parameters))),
        max(FEWEST_STARTS, ROUND_STARTS * min(field.dimension, 16) // len(parameters)),
    )
    for _ in range(ROUNDS):
        row_of = np.repeat(rows, count)
        scale = 1 + reach[row_of, None]
        points = np.hstack([simplices.near_faces(len(row_of), scale / 2, random), parameters[row_of]])
        converged = np.concatenate(
            [
                _newton(field, simplices, points[start : start + BATCH], scale[start : start + BATCH])
                for start in range(0, len(points), BATCH)
            ]
        )
        for row in rows.copy():
            before = len(found[row])
            candidates = np.vstack([found[row], points[converged & (row_of == row)]])
            found[row] = _distinct(field, candidates, RESIDUAL * (1 + reach[row]))
            if len(found[row]) == before and index_sum(eigenvalues(field, found[row])) in (1, None):
                rows.remove(row)
        if not rows or budget.remaining <= 0:
            break
        count *= 2
    return found


def _newton(field: Field, simplices: Simplices, points: Array, scale: Array) -> Array:
    """Improve `points` in place, and say which have become rest points."""
    n, active = field.dimension, np.arange(len(points))
    converged = np.zeros(len(points), dtype=bool)
    for _ in range(ITERATIONS):
        velocity, jacobian = field.linearise(points[active])
        done = abs(velocity).max(axis=1) < RESIDUAL * scale[active, 0]
        converged[active[done]] = True
        if not len(active := active[~done]):
            break
        # The shift keeps one exactly singular matrix from failing the whole batch.
        step = np.linalg.solve(jacobian[~done, :, :n] - 1e-14 * np.eye(n), -velocity[~done, :, None])
        points[active, :n] = _move(simplices, points[active, :n], step[..., 0], scale[active])
    return converged


def _move(simplices: Simplices, logits: Array, step: Array, scale: Array) -> Array:
    """Take a Newton step along w, where scale·x = ln(1 + eʷ).

    Payoffs are linear in the likely actions' probabilities, and the exploration term in the unlikely actions'
    logarithms. w follows each where it matters, so the method converges from far away even at large τ.
    """
    logs = simplices.log_profile(logits)
    change = step @ simplices.embedding
    change -= simplices.total(np.exp(logs) * change)
    mass = np.maximum(scale * np.exp(logs), 1e-300)
    slope = mass / -np.expm1(-mass)
    w = np.clip(logs + np.log(scale / slope) + mass + slope * change, -4 * scale, 4 * scale)
    return simplices.logits(np.where(w < -36, w, np.log(np.logaddexp(0, np.maximum(w, -36)))))


def _distinct(field: Field, points: Array, residual: float) -> Array:
    """One point for each root. A nearly multiple root is known less sharply, so it absorbs a wider cluster."""
    kept: list[Array] = []
    points = points[abs(field(points)).max(axis=1).argsort()] if len(points) else points
    while len(points):
        if len(kept) == limits.REST_POINTS:
            raise InputError(
                f"The dynamics has more than {limits.REST_POINTS:,} rest points, which is the limit. Lower tau."
            )
        kept.append(points[0])
        jacobian = field.linearise(points[0])[1][:, : field.dimension]
        blur = 20 * residual / max(np.linalg.svd(jacobian, compute_uv=False)[-1], 1e-300)
        points = points[abs(points - points[0]).max(axis=1) > np.clip(blur, 1e-7, 1e-2)]
    return np.array(kept).reshape(-1, points.shape[1])

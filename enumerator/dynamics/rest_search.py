"""Searching for the rest points of a field with one parameter, where no proof can be had."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from enumerator import limits
from enumerator.budget import Budget
from enumerator.continuation.arclength import Diverged, Event, Step, follow
from enumerator.continuation.field import Array, Box, Field, eigenvalues, index_sum
from enumerator.continuation.rest_branches import MOVE, RestPoints
from enumerator.dynamics.boltzmann import Boltzmann
from enumerator.dynamics.simplices import Simplices, Strategies
from enumerator.errors import InputError

FEWEST_STARTS = 16  # in a round, at one parameter value
ROUND_STARTS = 64  # for each dimension in the first round, shared among the parameter values
ROUNDS = 7  # each has twice the starts of the one before
ITERATIONS = 22
BATCH = 2048  # bounds the memory of the Jacobians
RESIDUAL = 1e-13  # relative to the largest logit that the game allows
DESCENT = 2.0 ** np.arange(8, -0.5, -0.5)  # the multiples of τ by which rest points are led down from equilibria
OVERSHOOT = 4  # the branch from τ = 0 is followed to this multiple of τ, since it may turn back


def search(field: Boltzmann, values: Array, known: Sequence[Array], budget: Budget) -> list[Array]:
    """The rest points at each value: those `known` there, and what Newton's method finds from random starts.

    A value's search goes on until a round adds nothing and the indices sum to 1.
    """
    random, simplices = np.random.default_rng(0), field.simplices
    found, reach = [distinct_roots(field, own) for own in known], np.array(list(map(field.reach, values)))
    rows = list(range(len(values)))
    count = max(FEWEST_STARTS, ROUND_STARTS * min(field.dimension, 16) // max(len(values), 1))
    for _ in range(ROUNDS):
        if not rows:
            break
        row_of = np.repeat(rows, count)
        scale = 1 + reach[row_of, None]
        points = np.column_stack([simplices.near_faces(len(row_of), scale / 2, random), values[row_of]])
        converged = np.concatenate(
            [
                _newton(field, simplices, points[start : start + BATCH], scale[start : start + BATCH])
                for start in range(0, len(points), BATCH)
            ]
        )
        for row in rows.copy():
            before = len(found[row])
            found[row] = distinct_roots(field, np.vstack([found[row], points[converged & (row_of == row)]]))
            if len(found[row]) == before and index_sum(eigenvalues(field, found[row])) in (1, None):
                rows.remove(row)
        if budget.remaining <= 0:
            break
        count *= 2
    return found


def from_equilibria(field: Boltzmann, value: float, equilibria: Sequence[Strategies]) -> Array:
    """The rest points that Newton's method reaches from Nash equilibria, directly or by way of a much larger τ."""
    scaled, simplices, found = _scaled(field, value), field.simplices, []
    profiles = np.array([np.concatenate(own) for own in equilibria]).reshape(-1, len(simplices.owner))
    for multiples in (DESCENT[-1:], DESCENT):
        depth = 1 + multiples[0] * field.reach(value)
        logits = simplices.logits(np.where(profiles > 0, np.log(np.maximum(profiles, 1e-300)), -depth))
        points = np.column_stack([logits, np.ones(len(logits))])
        for multiple in multiples:
            points[:, -1] = multiple
            converged = _newton(scaled, simplices, points, np.full((len(points), 1), 1 + scaled.reach(multiple)))
        found.append(points[converged])
    return np.asarray(np.vstack(found) * [*[1] * field.dimension, value])


def from_low_tau(field: Boltzmann, value: float, budget: Budget) -> Array:
    """The rest points on the branch that starts from uniform play, as every τ grows in proportion from 0."""
    system = _Climb(_scaled(field, value), Box(np.zeros(1), np.full(1, float(OVERSHOOT))))
    points = [np.empty((0, field.dimension + 1))]
    with suppress(Diverged):
        pieces = follow(system, *system.pin(np.zeros(field.dimension + 1)), budget).pieces
        points += [piece.solution(1.0)[None] for piece in pieces if piece.span[0] <= 1 <= piece.span[1]]
    starts = np.vstack(points) * [*[1] * field.dimension, value]
    return np.asarray(
        starts[_newton(field, field.simplices, starts, np.full((len(starts), 1), 1 + field.reach(value)))]
    )


def check_count(count: int) -> None:
    if count > limits.REST_POINTS:
        raise InputError(
            f"The dynamics has more than {limits.REST_POINTS:,} rest points, which is the limit. Lower tau."
        )


def _residual(points: Array, scale: Array | float) -> Array:
    """What rounding leaves of the velocity. Large logits blur the probabilities, and the gains magnify that."""
    return np.asarray(RESIDUAL * scale * (1 + abs(points[..., :-1]).max(axis=-1) / 100))


def polished(field: Field, points: Array) -> Array:
    """Points that are already very near regular rest points, after two steps of Newton's method."""
    for _ in range(2):
        velocity, jacobian = field.linearise(points)
        points[:, :-1] -= np.linalg.solve(jacobian[..., :-1], velocity[..., None])[..., 0]
    return points


class _Climb(RestPoints):
    """Follows a branch without looking for its bifurcations."""

    def strain(self, step: Step) -> float:
        return float(abs(self.field.observe(step.end) - self.field.observe(step.start)).max() / MOVE)

    def events(self, step: Step) -> list[Event]:
        return []


def _scaled(field: Boltzmann, value: float) -> Boltzmann:
    """The field at one value, with a factor on every τ as its parameter."""
    gains = field.advantages(np.append(np.zeros(field.dimension), value))
    return Boltzmann(field.simplices, gains[:, None], np.ones((1, 1), dtype=int))


def _newton(field: Field, simplices: Simplices, points: Array, scale: Array) -> Array:
    """Improve `points` in place, and say which have become rest points."""
    n, active = field.dimension, np.arange(len(points))
    converged, close = np.zeros((2, len(points)), dtype=bool)
    for _ in range(ITERATIONS):
        velocity, jacobian = field.linearise(points[active])
        left = abs(velocity).max(axis=1)
        # Rounding may leave more than the usual residual, but then a second step shows that it is no better.
        within = left < _residual(points[active], scale[active, 0])
        done, close[active] = (left < RESIDUAL * scale[active, 0]) | (within & close[active]), within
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


def distinct_roots(field: Boltzmann, points: Array) -> Array:
    """One point for each root at one value. A nearly multiple root is less sharp, so it absorbs a wider cluster."""
    kept: list[Array] = []
    if not len(points):
        return points
    scale = 1 + field.reach(points[0, -1])
    points = points[abs(field(points)).max(axis=1).argsort()]
    while len(points):
        kept.append(points[0])
        check_count(len(kept))
        jacobian = field.linearise(points[0])[1][:, : field.dimension]
        blur = 20 * _residual(points[0], scale) / max(np.linalg.svd(jacobian, compute_uv=False)[-1], 1e-300)
        # Unlikely actions' logits are blurred by rounding, and follow from the others anyway.
        masses = np.log1p(scale * field.observe(points))
        points = points[abs(masses - masses[0]).max(axis=1) > np.clip(blur, 1e-7, 1e-2)]
    return np.array(kept).reshape(-1, points.shape[1])

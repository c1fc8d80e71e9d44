"""What the diagrams in one and in two parameters both report."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from enumerator.budget import Budget
from enumerator.continuation.arclength import LOST, Path
from enumerator.continuation.attractors import UNSETTLED, Landscape
from enumerator.continuation.field import Array, eigenvalues, index_sum
from enumerator.dynamics.model import Model
from enumerator.dynamics.simplices import Strategies

LOCAL_TOLERANCE = 1e-8  # of a bifurcation of rest points, in units of `Box.unit`
CYCLE_TOLERANCE = 1e-6  # of a bifurcation of cycles
CURVE_SAMPLES = np.arange(1, 9) / 8  # of each step, so that straight lines between them keep close to the curve


@dataclass(frozen=True)
class Bifurcation:
    kind: str
    at: Mapping[str, float]
    tolerance: float
    """How far `at` may be from the true value."""
    strategies: Strategies
    """The rest point; or the saddle of a homoclinic orbit; or the centre of a cycle."""
    frequency: float | None = None
    """Of the critical eigenvalues ±iω."""
    lyapunov: float | None = None
    """The first Lyapunov coefficient of a Hopf point, in logits."""
    criticality: str | None = None
    """`supercritical`, `subcritical` or `degenerate`, for a Hopf point."""
    period: float | None = None
    """Of the cycle that bifurcates, if it is finite."""


@dataclass(frozen=True, eq=False)
class Curve:
    kind: str
    """`fold`, `hopf`, `branch`, `homoclinic`, `cycle-fold` or `period-doubling`."""
    ends: tuple[str, str]
    """Each is `range`, `closed`, `lost`, or the kind of point or curve that it runs into."""
    values: Array
    """A row of both parameters' values for each point."""
    subcritical: Array
    """For each segment between two points, whether it consists of subcritical Hopf points."""


@dataclass(frozen=True)
class Loss:
    """Something that the diagram may lack."""

    what: str
    at: Mapping[str, float]
    reason: str


def losses(what: str, curves: Iterable[list[Path]], values: Callable[[Array], Mapping[str, float]]) -> Iterator[Loss]:
    for path in (path for paths in curves for path in paths if path.end == LOST):
        yield Loss(what, values(path.last), path.reason)


def missing_rest_point(model: Model, found: Array, at: Mapping[str, float]) -> Iterator[Loss]:
    if (total := index_sum(eigenvalues(model.field, found))) not in (1, None):
        yield Loss("a rest point", at, f"the indices of those found sum to {total}, and all would give 1")


def unidentified(landscape: Landscape, at: Mapping[str, float]) -> Iterator[Loss]:
    count, growth = int((landscape.fates == UNSETTLED).sum()), landscape.growth
    if count and not (growth and growth.throughout):
        reason = f"{count:,} of {len(landscape.fates):,} sampled starts reached no rest point or cycle that was found"
        chaos = "only some are" if growth and growth.chaotic else "none is"
        yield Loss("an attractor", at, f"{reason}, and {chaos} clearly chaotic: perhaps a torus or a slow approach")


def overtime(budget: Budget) -> Iterator[Loss]:
    if budget.remaining <= 0:
        yield Loss("the rest of the search", {}, f"the run reached --max-time {budget.max_time:g}")


def ordered(points: Iterable[Bifurcation]) -> tuple[Bifurcation, ...]:
    """By parameter value. Rounding keeps the mirror images of a symmetric game in the same order everywhere."""

    def key(point: Bifurcation) -> tuple[object, ...]:
        values = [float(f"{value:.8g}") for value in point.at.values()]
        return values, point.kind, [round(x, 4) for strategy in point.strategies for x in strategy]

    return tuple(sorted(points, key=key))


def place(model: Model, kind: str, point: Array, tolerance: float) -> Bifurcation:
    return Bifurcation(kind, model.values(point), tolerance * model.box.unit.max(), model.strategies(point))

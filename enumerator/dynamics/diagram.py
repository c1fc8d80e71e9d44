"""The bifurcation diagram in one parameter: its special points, and the attractors between them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from enumerator.budget import Budget
from enumerator.continuation.arclength import CLOSED, RANGE, Event, Path, in_sequence
from enumerator.continuation.attractors import UNSETTLED, Landscape, explore
from enumerator.continuation.cycle_families import Families, Family, loop_of, piece_end
from enumerator.continuation.cycles import HOMOCLINIC, PERIOD_DOUBLING, SNIC, ghosts_on, saddle_on
from enumerator.continuation.field import Array, distinct, eigenvalues
from enumerator.continuation.lyapunov import Growth
from enumerator.continuation.normal_forms import hopf_modes, lyapunov_coefficient
from enumerator.continuation.rest_branches import FOLD, HOPF, Branches, cuts, inside
from enumerator.dynamics.all_branches import all_branches
from enumerator.dynamics.bifurcations import (
    CYCLE_TOLERANCE,
    LOCAL_TOLERANCE,
    Bifurcation,
    Loss,
    losses,
    missing_rest_point,
    ordered,
    overtime,
    place,
    unidentified,
)
from enumerator.dynamics.invariant_sets import LimitCycle, RestPoint, describe_cycle, describe_rest_point, in_order
from enumerator.dynamics.learners import is_setting
from enumerator.dynamics.model import Model
from enumerator.dynamics.rest_points import Equilibria
from enumerator.game.game import Game
from enumerator.game.ranges import Range

SLICES = 24  # parameter values at which rest points are sought if there is no proof, unless the range gives STEPS
SIMULATED_SHARE = 3  # trajectories are run at one slice in this many, and within every interval
STARTS = 16  # trajectories at each such value
PASSES = 4  # of simulating within the intervals that the previous pass's cycles made
GENERATIONS = 3  # of families that branch from families; a cascade of period doublings never ends
SLOW_ZONE = 0.02  # of the range; this near a bifurcation, trajectories may be too slow to settle


@dataclass(frozen=True)
class Regime:
    """A stretch between bifurcations, described at one value within it."""

    low: float
    high: float
    sample: float
    rest_points: tuple[RestPoint, ...]
    cycles: tuple[LimitCycle, ...]
    unsettled: float | None
    """The share of sampled trajectories that reached none of these: chaos, a torus or a very slow approach.

    None if time ran out.
    """
    growth: Growth | None
    """The largest Lyapunov exponent of those trajectories."""

    @property
    def attractors(self) -> tuple[RestPoint | LimitCycle, ...]:
        found: tuple[RestPoint | LimitCycle, ...] = (*self.rest_points, *self.cycles)
        return tuple(each for each in found if each.stable)


@dataclass(frozen=True, eq=False)
class Branch:
    """A curve of rest points."""

    values: Array
    profiles: Array
    unstable: Array
    """For each segment between two points, the number of eigenvalues with a positive real part."""


@dataclass(frozen=True)
class CycleFamily:
    ends: tuple[str, str]
    """Each is a kind of bifurcation, or `range`, `closed` or `lost`."""
    values: tuple[float, ...] = field(repr=False)
    cycles: tuple[LimitCycle, ...] = field(repr=False)
    stable: tuple[bool, ...] = field(repr=False)
    """For each stretch between two of the cycles."""


@dataclass(frozen=True, eq=False)
class Diagram:
    game: Game
    varied: Range
    points: tuple[Bifurcation, ...]
    intervals: tuple[Regime, ...]
    branches: tuple[Branch, ...]
    families: tuple[CycleFamily, ...]
    undecided: tuple[Loss, ...]
    unproved: str | None
    """Why other branches of rest points may exist; None if it is proved that none do."""
    logarithmic: tuple[str, ...]
    """The varied name, if its axis is logarithmic."""

    @property
    def proved(self) -> bool:
        """Whether it is proved that no branch of rest points is missing."""
        return not self.unproved

    @property
    def complete(self) -> bool:
        """Whether every curve that was found was followed to its end, and every check passed."""
        return not self.undecided


def bifurcation_diagram(model: Model, budget: Budget, equilibria: Equilibria | None = None) -> Diagram:
    return diagram_and_families(model, budget, equilibria, model.ranges[0].steps or SLICES, GENERATIONS)[0]


def diagram_and_families(
    model: Model, budget: Budget, equilibria: Equilibria | None, slices: int, generations: int
) -> tuple[Diagram, Families]:
    (varied,) = model.ranges
    branches, unproved = all_branches(model, slices, budget, equilibria)
    families = Families(model.field, model.box, branches, _least_value(model), budget, generations)
    starts = model.field.sample(STARTS, np.random.default_rng(0))
    landscapes: dict[float, Landscape] = {}
    extra = list(model.box.grid(max(2, slices // SIMULATED_SHARE))[:, 0])
    for remaining in reversed(range(PASSES)):
        points = _points(model, branches, families)
        bounds = list(pairwise(cuts(model.box, (point.at[varied.name] for point in points))))
        values = [value for value in (*(inside(*ends) for ends in bounds), *extra) if value not in landscapes]
        if not values:
            break
        fresh = [Landscape(value, in_order(model, branches.at(value)), families.at(value)) for value in values]
        explore(model.field, fresh, starts, budget)
        landscapes |= dict(zip(values, fresh, strict=True))
        for loop in (loop for landscape in fresh for loop in landscape.cycles if budget.remaining > 0):
            families.include(loop, last=not remaining)
    edges = model.box.shares(np.array([point.at[varied.name] for point in points]))
    clear = [value for value in extra if (abs(edges - model.box.shares(np.array([value]))) > SLOW_ZONE).all()]
    checked = [landscapes[value] for value in sorted({*(inside(*ends) for ends in bounds), *clear})]
    diagram = Diagram(
        model.game,
        varied,
        points,
        tuple(_interval(model, families, low, high, landscapes[inside(low, high)]) for low, high in bounds),
        tuple(_branch(model, paths) for paths in branches.curves if in_sequence(paths)),
        tuple(_family(model, family) for family in families.families if in_sequence(family.paths)),
        tuple(_losses(model, branches, families, checked)),
        unproved,
        model.logarithmic,
    )
    return diagram, families


def _least_value(model: Model) -> float:
    """How far below the range cycles are sought. A setting is positive, and may be singular at 0."""
    return float(model.box.low[0] / 4) if is_setting(model.game, model.names[0]) else -np.inf


def _points(model: Model, branches: Branches, families: Families) -> tuple[Bifurcation, ...]:
    points = [_local(model, event) for event in branches.bifurcations]
    folds = [event.point for event in branches.bifurcations if event.kind == FOLD]
    events = [event for paths in families.curves for path in paths for event in path.events]
    # A family that passes through a bifurcation locates it better than one that ends there.
    events.sort(key=lambda event: event.final)
    return ordered(points + distinct(_of_cycles(model, events, folds), _same))


def _local(model: Model, event: Event) -> Bifurcation:
    point = place(model, event.kind, event.point, LOCAL_TOLERANCE)
    if event.kind != HOPF:
        return point
    frequency, modes = hopf_modes(model.field, event.point)
    point = replace(point, frequency=frequency * model.rate, criticality="degenerate")
    if len(modes) > 1 or abs(lyapunov := lyapunov_coefficient(model.field, event.point, frequency)) < 1e-10:
        return point
    return replace(point, lyapunov=lyapunov, criticality="supercritical" if lyapunov < 0 else "subcritical")


def _of_cycles(model: Model, events: list[Event], folds: list[Array]) -> Iterator[Bifurcation]:
    for event in events:
        loop = loop_of(event, event.point)
        if event.kind == SNIC:
            yield place(model, SNIC, ghosts_on(loop, folds, model.box)[0], LOCAL_TOLERANCE)
        elif event.kind == HOMOCLINIC and (saddle := saddle_on(loop)) is not None:
            yield place(model, HOMOCLINIC, saddle, CYCLE_TOLERANCE)
        elif event.kind not in (RANGE, CLOSED, HOPF):
            point = place(model, event.kind, loop.points(loop.mean), CYCLE_TOLERANCE)
            # A family that ends in a period doubling is the doubled one.
            turns = 2 if event.kind == PERIOD_DOUBLING and event.final else 1
            yield replace(point, period=loop.period / turns / model.rate)


def _same(point: Bifurcation, other: Bifurcation) -> bool:
    """Whether two families have met in one bifurcation."""
    gap = max(abs(value - other.at[name]) for name, value in point.at.items())
    distance = abs(np.concatenate(point.strategies) - np.concatenate(other.strategies)).max()
    return point.kind == other.kind and gap < point.tolerance and distance < 1e-4


def _interval(model: Model, families: Families, low: float, high: float, landscape: Landscape) -> Regime:
    loops = max(families.at(landscape.value), landscape.cycles, key=len)
    cycles = [describe_cycle(model, loop) for loop in loops]
    return Regime(
        low,
        high,
        landscape.value,
        tuple(describe_rest_point(model, point) for point in landscape.rest_points),
        tuple(sorted(cycles, key=lambda cycle: (round(cycle.period, 5), np.concatenate(cycle.low).round(3).tolist()))),
        float((landscape.fates == UNSETTLED).mean()) if families.budget.remaining > 0 else None,
        landscape.growth and landscape.growth.scaled(model.rate),
    )


def _losses(model: Model, branches: Branches, families: Families, samples: list[Landscape]) -> Iterator[Loss]:
    yield from losses("a branch of rest points", branches.curves, model.values)
    yield from losses("a family of cycles", families.curves, model.values)
    for what, point, reason in families.unfollowed:
        yield Loss(what, model.values(point), reason)
    for landscape in samples:
        at = model.values(np.array([landscape.value]))
        yield from missing_rest_point(model, landscape.rest_points, at)
        if branches.budget.remaining > 0:
            yield from unidentified(landscape, at)
    yield from overtime(branches.budget)


def _branch(model: Model, paths: list[Path]) -> Branch:
    pieces = in_sequence(paths)
    samples = np.array([piece.at(np.array([0, 0.5, 1])) for piece in pieces])
    points = np.vstack([samples[0, 0], *samples[:, 1:]])
    unstable = (eigenvalues(model.field, samples[:, 1]).real > 0).sum(axis=1)
    return Branch(points[:, -1].clip(model.box.low, model.box.high), model.field.observe(points), unstable.repeat(2))


def _family(model: Model, family: Family) -> CycleFamily:
    *before, after = ([piece_end(piece) for piece in path.pieces] for path in family.paths)
    start = loop_of(next(piece for path in family.paths for piece in path.pieces), family.paths[0].start)
    loops = [*(loop for side in before for loop in side[::-1]), start, *after]
    values = [model.values(loop.unknowns)[model.names[0]] for loop in loops]
    if family.origin:
        # The first cycle lies a small step from the bifurcation, and stands for the one there.
        values[0] = model.values(family.origin.point)[model.names[0]]
    growth = [loop.exponents[0].real for loop in loops]
    return CycleFamily(
        (family.origin.kind if family.origin else family.paths[0].end, family.paths[-1].end),
        tuple(values),
        tuple(describe_cycle(model, loop, density=4) for loop in loops),
        # At a bifurcation the growth rate is 0 but for rounding, so the other end decides.
        tuple(bool(before + after < 0) for before, after in pairwise(growth)),
    )

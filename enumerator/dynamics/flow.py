"""The state portrait at one parameter point: rest points, cycles, their basins, and trajectories."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from enumerator import limits
from enumerator.budget import Budget
from enumerator.continuation.attractors import UNSETTLED, Landscape, explore
from enumerator.continuation.field import Array
from enumerator.continuation.integration import Orbit, orbits
from enumerator.continuation.lyapunov import Growth
from enumerator.dynamics import replicator
from enumerator.dynamics.bifurcations import Loss, missing_rest_point, overtime, unidentified
from enumerator.dynamics.invariant_sets import LimitCycle, RestPoint, describe_cycle, describe_rest_point, in_order
from enumerator.dynamics.model import Model, make_model
from enumerator.dynamics.rest_points import Equilibria, RestFinder
from enumerator.dynamics.simplices import Strategies
from enumerator.errors import InputError
from enumerator.game.game import Game
from enumerator.parallel.seeds import check_seed

STEPS = 200_000  # in one trajectory
KEPT = 5_000_000  # probabilities, over all the steps of all trajectories; their JSON takes about 100 MB
DURATION = 60.0  # in the field's time, unless the user gives one
TOLERANCE = 1e-9  # of one step of a trajectory that is shown


@dataclass(frozen=True, eq=False)
class Trajectory:
    model: Model = field(repr=False)
    orbit: Orbit = field(repr=False)

    @property
    def times(self) -> Array:
        """The integrator's steps, which are shortest where the strategies change fastest."""
        return np.asarray(self.orbit.times / self.model.rate)

    @property
    def strategies(self) -> list[Strategies]:
        """At each of `times`."""
        return self.model.field.simplices.split_all(self.model.field.observe(self.orbit.states))

    @property
    def ends(self) -> tuple[Strategies, Strategies]:
        """The first and the last of `strategies`."""
        return self.model.strategies(self.orbit.states[0]), self.model.strategies(self.orbit.states[-1])

    def at(self, times: Array) -> Array:
        """A row of all players' probabilities for each time up to the last of `times`."""
        return self.model.field.observe(self.orbit.at(np.asarray(times) * self.model.rate))


@dataclass(frozen=True, eq=False)
class Flow:
    game: Game
    replicator: bool
    rest_points: tuple[RestPoint, ...]
    cycles: tuple[LimitCycle, ...]
    """Those that a sampled start led to."""
    basins: tuple[float, ...]
    """The share of the sampled starts that reached each rest point, and then each cycle."""
    unsettled: float
    """The share that reached none."""
    samples: int
    seed: int
    trajectories: tuple[Trajectory, ...]
    undecided: tuple[Loss, ...]
    unproved: str | None
    """Why other rest points may exist; None if it is proved that none do."""
    growth: Growth | None
    """The largest Lyapunov exponent among the starts that did not settle."""

    @property
    def proved(self) -> bool:
        """Whether it is proved that no rest point is missing."""
        return not self.unproved

    @property
    def lyapunov(self) -> float | None:
        return self.growth.exponent if self.growth else None

    @property
    def complete(self) -> bool:
        """Whether every search came to its end. Only `proved` says that nothing escaped it."""
        return not self.undecided


def phase_portrait(
    game: Game,
    budget: Budget,
    *,
    starts: Sequence[Strategies] = (),
    random_starts: int = 0,
    duration: float | None = None,
    samples: int = 0,
    seed: int = 0,
    equalisers: Iterable[replicator.Equaliser | Loss] | None = None,
    equilibria: Equilibria | None = None,
) -> Flow:
    """The portrait of the Boltzmann dynamics, or, given the game's `equalisers`, of the plain replicator equation."""
    _check(len(starts) + random_starts, samples, seed)
    model = make_model(game, replicator=equalisers is not None)
    span = DURATION if duration is None else duration * model.rate
    if not 0 < span <= limits.FLOW_TIME:
        raise InputError(
            f"--time must be positive and at most {limits.FLOW_TIME / model.rate:.3g}, but it is {duration:g}."
        )
    for_basins, for_trajectories = np.random.default_rng(seed).spawn(2)
    sampled, cycles = model.field.sample(samples, for_basins), []
    if equalisers is None:
        finder = RestFinder(model, budget, equilibria)
        landscape = Landscape(1.0, in_order(model, finder(np.ones(1))[0]), [])
        explore(model.field, [landscape], sampled, budget)
        rest_points = [describe_rest_point(model, point) for point in landscape.rest_points]
        cycles, fates = [describe_cycle(model, loop) for loop in landscape.cycles], landscape.fates
        unproved, growth = finder.results[1.0].unproved, landscape.growth
        lost = list(missing_rest_point(model, landscape.rest_points, {}))
        lost += unidentified(landscape, {}) if budget.remaining > 0 else ()
    else:
        found = list(equalisers)
        rest_points = replicator.rest_points(model, [each for each in found if not isinstance(each, Loss)])
        fates, growth = replicator.fates(model, rest_points, sampled, budget)
        lost = [each for each in found if isinstance(each, Loss)]
        unproved = "some supports were left undecided" if lost else None
    given = [model.field.simplices.logits(np.log(np.concatenate(start))) for start in starts]
    states = np.vstack([*given, model.field.sample(random_starts, for_trajectories)])
    room = KEPT // sum(game.shape)
    followed = orbits(model.field, _points(states), span, TOLERANCE, STEPS, budget, room)
    trajectories = [Trajectory(model, orbit) for orbit in followed]
    reason = f"the limits are {STEPS:,} steps in one trajectory and {room:,} in all; lower --time or --trajectories"
    reason = reason if budget.remaining > 0 else "time ran out"
    # Nobody asked for the default time, so a trajectory that never settles may stop short of it.
    asked = duration is not None or budget.remaining <= 0
    lost += [
        Loss(f"the end of trajectory {k}", {"time": float(own.times[-1])}, reason)
        for k, own in enumerate(trajectories, start=1)
        if asked and not np.isclose(own.orbit.times[-1], span, atol=0)
    ]
    counts = np.bincount(fates - UNSETTLED, minlength=1 + len(rest_points) + len(cycles))
    unsettled, *basins = (counts / max(samples, 1)).tolist()
    return Flow(
        game,
        equalisers is not None,
        tuple(rest_points),
        tuple(cycles),
        tuple(basins),
        unsettled,
        samples,
        seed,
        tuple(trajectories),
        (*lost, *overtime(budget)),
        unproved,
        growth and growth.scaled(model.rate),
    )


def _points(states: Array) -> Array:
    return np.column_stack([states, np.ones(len(states))])


def _check(trajectories: int, samples: int, seed: int) -> None:
    for name, count, most in (
        ("trajectories", trajectories, limits.TRAJECTORIES),
        ("samples", samples, limits.FLOW_SAMPLES),
    ):
        if not 0 <= count <= most:
            raise InputError(f"The number of {name} must be from 0 to {most:,}, but it is {count:,}.")
    check_seed(seed)

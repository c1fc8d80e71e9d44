"""From a request to the plan of each point, with everything checked before any run starts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from enumerator import limits
from enumerator.algebra.polynomials import DELTA, EPSILON
from enumerator.budget import Budget
from enumerator.errors import InputError, magnitude
from enumerator.game.assumptions import fix
from enumerator.game.game import Game
from enumerator.game.ranges import grid_points, parse_ranges
from enumerator.learning.arena import float_payoffs
from enumerator.learning.jobs import Plan, with_epsilon
from enumerator.learning.settings import COUNTS, NUMBERS, Algorithm, make_settings
from enumerator.repeated.game import Learner
from enumerator.repeated.repeat import repeat

JUDGED_EXPLORING_STATES = 64  # past this, one exact verdict with exploration takes seconds

_CALVANO_DISCOUNT = Fraction(95, 100)
_FASTEST_PACE = 5e8  # steps a second, several times what any core does


def varied_points(game: Game, vary: str | Iterable[str]) -> list[dict[str, Fraction]]:
    """The grid, with settings that count something rounded to whole numbers."""
    axes = {varied.name: varied.grid() for varied in parse_ranges(vary, game, NUMBERS)}
    for name in (axes.keys() & COUNTS) - set(game.ring.names()):
        axes[name] = sorted({Fraction(round(value)) for value in axes[name]})
    return grid_points(axes)


def make_plan(
    game: Game,
    varied: dict[str, Fraction],
    algorithm: Algorithm,
    options: Mapping[str, Fraction | str],
    memory: int,
    learner: Learner,
    runs: int,
    seed: int,
    budget: Budget,
) -> Plan:
    """A setting may come from `options`, from `--at` or from the grid, but a game's own parameter keeps its name."""
    own = {name: value for name, value in varied.items() if name in game.ring.names() and name != EPSILON}
    fixed_epsilon = {EPSILON: game.fixed[EPSILON]} if EPSILON in game.fixed else {}
    given = _merged(options, game.settings, fixed_epsilon, {n: v for n, v in varied.items() if n not in own})
    calvano = game.name.startswith("Calvano's duopoly") and game.pricing
    settings = make_settings(algorithm, given, calvano)
    if algorithm == "boltzmann" and learner == "sarsa":
        raise InputError("--learner sarsa applies to the batch and online algorithms. Drop it.")
    if calvano and DELTA not in game.bound:
        own.setdefault(DELTA, _CALVANO_DISCOUNT)
    game = fix(game, own)
    game.require_fixed(game.free([DELTA] if memory else []), "Learning")
    small = len(game.outcomes) ** min(memory, JUDGED_EXPLORING_STATES) <= JUDGED_EXPLORING_STATES
    judged = settings.lasting_epsilon if EPSILON in given and small else Fraction(0)
    repeated = repeat(with_epsilon(replace(game, settings={}), judged), budget, memory, learner)
    plan = Plan(repeated, settings, runs, seed, varied)
    float_payoffs(plan.repeated, plan.discount)
    return plan


def check_size(plans: Sequence[Plan], budget: Budget, on_cluster: bool) -> None:
    """On a cluster each point must be within the limit on runs, and the grid may be of any size."""
    first = plans[0]
    if first.runs < 1 or first.seed < 0:
        raise InputError(f"--runs must be 1 or more and --seed 0 or more, but they are {first.runs} and {first.seed}.")
    kept = 2 * first.repeated.states + first.repeated.environment.width + first.keep_q * first.cells
    limit = min(limits.RUNS, limits.KEPT_NUMBERS // kept)
    if first.runs > limit:
        raise InputError(
            f"That is {magnitude(first.runs)} runs at a point, and the limit for this game and memory is {limit:,}. "
            "Lower --runs, or split them over several seeds."
        )
    if (total := first.runs * len(plans)) > limit and not on_cluster:
        raise InputError(
            f"That is {magnitude(total)} runs in all, and the limit for this game and memory is {limit:,}. "
            "Lower --runs, split the grid, or run it on a cluster with --scheduler."
        )
    # A sweep resumes between runs, so only a single run that cannot finish is hopeless.
    least = max(min(plan.settings.steps, plan.settings.stable or plan.settings.steps) for plan in plans)
    if least / _FASTEST_PACE > max(budget.max_time, 1):
        raise InputError(
            f"One run of {magnitude(least)} steps cannot end within --max-time {budget.max_time:g}. "
            "Raise it, or shorten the runs."
        )


def _merged(*sources: Mapping[str, Fraction | str]) -> dict[str, Fraction | str]:
    merged: dict[str, Fraction | str] = {}
    for name, value in (entry for source in sources for entry in source.items()):
        if name in merged:
            raise InputError(f"{name} is given more than once, by --{name}, --at or --vary. Keep one.")
        merged[name] = value
    return merged

"""From a request to the plan of each point, with everything checked before any run starts."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from enumerator import limits
from enumerator.algebra.polynomials import DELTA, EPSILON
from enumerator.budget import Budget
from enumerator.errors import InputError, magnitude
from enumerator.game.game import Game
from enumerator.game.rates import check_unequal
from enumerator.game.sources.markets import paper_of
from enumerator.game.states import StochasticGame, tables_of
from enumerator.learning.arena import check_floats, offered_actions
from enumerator.learning.chance_moves import payoff_lotteries
from enumerator.learning.jobs import Plan
from enumerator.learning.rates import exploring, with_values
from enumerator.learning.records import Floats
from enumerator.learning.request import Given, by_player
from enumerator.learning.settings import PAPER_DISCOUNT, Algorithm, Settings, make_learners
from enumerator.repeated.environments.player import WAITS
from enumerator.repeated.game import RepeatedGame, View
from enumerator.repeated.notation.policies import Policy, read_policy
from enumerator.repeated.notation.strategies import assign
from enumerator.repeated.repeat import Memory, repeat
from enumerator.repeated.values.state_values import check_chain_size

JUDGED_EXPLORING_STATES = 64  # past this, one exact verdict with exploration takes seconds

_FASTEST_PACE = 5e8  # steps a second, several times what any core does


@dataclass(frozen=True)
class Request:
    """What all the points of a grid share."""

    algorithm: Algorithm
    options: Given
    zero_discounts: Sequence[str]
    saved: Sequence[Floats | None]
    start_from: Sequence[Policy]
    greedy: bool
    memory: Memory | None
    turns: bool
    view: View
    runs: int
    seed: int
    keep_q: bool


def usual_algorithm(game: Game) -> Algorithm:
    return "online" if paper_of(game) in ("klein", "cournot") else "batch"


def make_plan(game: Game, varied: dict[str, Fraction], request: Request, budget: Budget) -> Plan:
    """A setting may come from an option, from `--at` or from the grid, but a game's own parameter keeps its name."""
    explorations = {EPSILON, *game.rate_names(EPSILON)}
    own = {name: value for name, value in varied.items() if name in game.ring.names() and name not in explorations}
    fixed_epsilon = {name: value for name, value in game.fixed.items() if name in explorations}
    varied_settings = {name: value for name, value in varied.items() if name not in own}
    given = by_player([request.options, game.settings, fixed_epsilon, varied_settings], len(game.players))
    if request.start_from and request.algorithm == "online":
        given = [Given(init="values") | values for values in given]
    learners = make_learners(request.algorithm, given, paper_of(game))

    game = _at_point(replace(game, settings={}), own, request.zero_discounts)
    repeated = _repeated(game, learners, any(EPSILON in values for values in given), request, budget)
    _check_learners(repeated, learners, request)
    strategies = assign(request.start_from, game.players) if len(request.start_from) else []
    profile = [read_policy(strategy, repeated, player, greedy=request.greedy) for strategy, player in strategies]
    plan = Plan(
        repeated,
        learners,
        request.runs,
        request.seed,
        varied,
        start=repeated.play(profile) if profile else None,
        keep_q=request.keep_q,
        saved=[None if table is None else _fitted(table, repeated, p) for p, table in enumerate(request.saved)],
        lotteries=payoff_lotteries(repeated.game),
    )
    check_floats(repeated.game, max(plan.discounts), plan.lotteries)
    return plan


def check_size(plans: Sequence[Plan], budget: Budget, on_cluster: bool) -> None:
    """On a cluster each point must be within the limit on runs, and the grid may be of any size."""
    first = plans[0]
    if first.runs < 1 or first.seed < 0:
        raise InputError(f"--runs must be 1 or more and --seed 0 or more, but they are {first.runs} and {first.seed}.")
    lotteries: Sequence[Sized] = [own for table in set(tables_of(first.repeated.game)) for own in table.lotteries]
    lotteries = first.lotteries or lotteries
    kept = 2 * first.repeated.states + sum(map(len, lotteries)) + first.keep_q * first.cells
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


def _at_point(game: Game, values: dict[str, Fraction], zero_discounts: Sequence[str]) -> Game:
    for name in zero_discounts:
        if name in game.bound or name in values:
            raise InputError(f"{name} is given more than once, by --at or --vary. Keep one.")
    values = values | dict.fromkeys(zero_discounts, Fraction(0))
    if paper_of(game) and not game.patient:
        values |= {name: PAPER_DISCOUNT for name in game.rate_names(DELTA) if name not in (*game.bound, *values)}
    check_unequal(game := with_values(game, values))
    return game


def _repeated(
    game: Game, learners: Sequence[Settings], fixes_epsilon: bool, request: Request, budget: Budget
) -> RepeatedGame:
    """With the ε at which profiles are judged."""
    memory = 0 if request.memory is None and request.algorithm == "boltzmann" else request.memory
    repeated = repeat(game, budget, memory, learners[0].learner, explore=True, turns=request.turns, view=request.view)
    looks_ahead = repeated.memory or repeated.turns or isinstance(game, StochasticGame) or game.patient
    needed = {*game.free([DELTA] if looks_ahead else []), *[DELTA] * game.patient}
    game.require_fixed(needed - set(game.rate_names(EPSILON)), "Learning")
    # The exact methods know one kind of learner for all, and without exploration the kinds agree.
    alike = len({settings.learner for settings in learners}) == 1
    explores = fixes_epsilon and alike and repeated.states <= JUDGED_EXPLORING_STATES
    repeated = exploring(repeated, [settings.lasting_epsilon * explores for settings in learners])
    if not repeated.valued[0].deterministic:
        check_chain_size(repeated.states, numeric=True)
    return repeated


def _check_learners(repeated: RepeatedGame, learners: Sequence[Settings], request: Request) -> None:
    starts = bool(len(request.start_from))
    if starts and request.algorithm == "boltzmann":
        raise InputError("--from gives pure strategies. Drop it, or use --algorithm batch or online.")
    if request.greedy and not starts:
        raise InputError("--greedy says how to read the tables of --from. Drop it, or add --from.")
    if not starts and any(settings.init == "values" for settings in learners):
        raise InputError("--init values takes the Q-values of the strategies that --from gives. Add --from.")
    if any(settings.update == "synchronous" for settings in learners):
        if any((player.view == WAITS).any() for player in repeated.players):
            raise InputError(
                "With moves in turn or in a tree, what another action would have earned depends on replies that were "
                "never made. Drop --update synchronous."
            )
        if repeated.game.error_rate:
            raise InputError("--update synchronous does not cover --error. Drop one of them.")


def _fitted(table: Floats, repeated: RepeatedGame, player: int) -> Floats:
    offered = offered_actions(repeated, player)
    if table.shape != offered.shape:
        raise InputError(
            f"The table of --init has shape {table.shape}. For player {player + 1}, a Q-table has shape "
            f"{offered.shape}: a row for each state, and a column for each action."
        )
    if not (np.abs(table[offered]) <= limits.MAGNITUDE).all():
        raise InputError(f"Player {player + 1}'s table of --init must hold numbers within ±{limits.MAGNITUDE:g}.")
    return np.where(offered, table, 0)

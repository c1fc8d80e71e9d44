from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any, Unpack

from enumerator import limits
from enumerator.algebra.polynomials import DELTA
from enumerator.api.display import attach
from enumerator.api.options import GameOptions, player_index, several
from enumerator.budget import Budget
from enumerator.game.assumptions import typed_values
from enumerator.game.expressions import is_one_of, resolve_name
from enumerator.game.game import Game
from enumerator.game.sources.generated import generator_parameters
from enumerator.game.sources.load import ErrorRate, Source, load
from enumerator.learning.experiment import Experiment, Grid, conduct
from enumerator.learning.impulse import check_deviation
from enumerator.learning.jobs import Plan
from enumerator.learning.plans import Request, check_size, make_plan, usual_algorithm
from enumerator.learning.q_files import save_q_tables
from enumerator.learning.request import Given, is_zero_discount, read_init, read_option, setting_names, varied_points
from enumerator.learning.settings import Algorithm
from enumerator.render.views.learn import ExperimentView, GridView
from enumerator.render.writers.formats import check_figure_path
from enumerator.repeated.checking.punishment import Forced
from enumerator.repeated.game import View
from enumerator.repeated.notation.policies import Policy
from enumerator.repeated.notation.states import parse_action
from enumerator.repeated.repeat import Memory

attach(Experiment, ExperimentView)
attach(Grid, GridView)

Number = str | int | float | Fraction
Setting = Number | Sequence[Number] | None
"""One value for all players, or one for each: `(0.15, 0.05)` or `"0.15,0.05"`."""
Choice = str | Sequence[str] | None


def learn(
    game: Source,
    *,
    algorithm: Algorithm | None = None,
    runs: int = 100,
    seed: int = 0,
    memory: Memory | None = None,
    turns: bool = False,
    view: View = "joint",
    unequal: bool = False,
    error: ErrorRate = None,
    learner: Choice = "q",
    batch: Number | None = None,
    batches: Number | None = None,
    gamma: Setting = None,
    epsilon: Setting = None,
    alpha: Setting = None,
    decay: Setting = None,
    stable: Number | None = None,
    steps: Number | None = None,
    tau: Setting = None,
    inertia: Setting = None,
    ties: Choice = None,
    update: Choice = None,
    init: Any = None,
    start_from: str | Sequence[Policy] = (),
    greedy: bool = False,
    deviate: bool = False,
    deviator: int | None = None,
    deviate_to: str | None = None,
    vary: str | Iterable[str] = (),
    save_q: str | Path | None = None,
    figure: str | Path | None = None,
    scheduler: str | None = None,
    store: str | Path | None = None,
    **options: Unpack[GameOptions],
) -> Experiment | Grid:
    """Run learners at a point, or with `vary` on a grid, and judge where they end.

    The algorithm is `batch` by default, and `online` for `klein` and `cournot`. A setting is one value, or a list with
    one for each player. `init` is a name, a number, a range such as `"10:20"`, or a Q-table as an array or a file.
    `start_from` gives the first strategies, and `greedy` says that its rows which add up to 1 are Q-values.
    `deviate` forces `deviator`, counted from 1, to take `deviate_to` once in each run's final play.
    `save_q` is a folder for the final Q-tables. docs/learning.md lists the other settings.
    """
    if unexpected := options.keys() - GameOptions.__annotations__.keys():
        raise TypeError(f"learn() got an unexpected keyword argument '{min(unexpected)}'")
    budget = Budget(
        options.get("timeout", limits.TIMEOUT),
        options.get("max_time", limits.MAX_TIME),
        options.get("jobs", 1),
        options.get("progress"),
    )
    games = _Games(game, [vary] if isinstance(vary, str) else list(vary), unequal, error, options)
    loaded = games.at(())
    settings = {"batch": batch, "batches": batches, "gamma": gamma, "epsilon": epsilon, "alpha": alpha, "tau": tau}
    settings |= {"decay": decay, "stable": stable, "steps": steps, "inertia": inertia}
    settings |= {"ties": ties, "update": update, "learner": learner}
    given, saved = (Given(), []) if init is None else read_init(init, len(loaded.players))
    for name, value in settings.items():
        given |= {} if value is None else read_option(name, value, len(loaded.players))
    request = Request(
        algorithm or usual_algorithm(loaded),
        given,
        games.zero_discounts(),
        saved,
        list(several(start_from)),
        greedy,
        memory,
        turns,
        view,
        runs,
        seed,
        keep_q=save_q is not None,
    )
    plans = games.plans(request, budget)
    check_size(plans, budget, on_cluster=scheduler is not None)
    forced = _forced(plans[0], deviate, deviator, deviate_to)
    check_figure_path(figure)
    if figure:
        from enumerator.render.figures import canvas, learning

        learning.check_drawable(plans[0])
    if save_q is not None:
        Path(save_q).mkdir(parents=True, exist_ok=True)
    experiments = conduct(plans, budget, forced, scheduler=scheduler, store=store)
    regenerated = not plans[0].varied.keys().isdisjoint(games.generating)
    result = Grid(experiments, loaded, regenerated) if plans[0].varied else experiments[0]
    if save_q is not None:
        save_q_tables(experiments, Path(save_q))
    if figure and result.complete:
        canvas.save_figure(learning.learning_figure(result), figure)
    return result


class _Games:
    """The game at each point of a grid, which may vary what a generated game is made from."""

    def __init__(self, source: Source, vary: list[str], unequal: bool, error: ErrorRate, options: GameOptions) -> None:
        self._source, self._vary, self._error, self._options = source, vary, error, options
        pairs, varied = typed_values(options.get("at", "")), [text.partition("=")[0] for text in vary]
        self._zeros = [name for name, value in pairs if is_zero_discount(name, value)]
        self._fixed = [pair for pair in pairs if not is_zero_discount(*pair)]
        self._settings = setting_names([*varied, *(name for name, _ in pairs)])
        discounts = [name for name in (*varied, *self._zeros) if is_one_of(name.strip().rstrip("0123456789"), [DELTA])]
        self._unequal = [DELTA] * unequal + [name for name in discounts if name.strip()[-1].isdigit()]
        self.generating = generator_parameters(source)
        self.at = lru_cache(maxsize=None)(self._load)

    def zero_discounts(self) -> list[str]:
        return [resolve_name(name, self.at(()).ring.names()) for name in self._zeros]

    def plans(self, request: Request, budget: Budget) -> list[Plan]:
        points = varied_points(self.at(()), self._vary, [*self._settings, *self.generating])
        plans = []
        for point in budget.track("Planning the grid", points, "Lower STEPS, or raise --max-time."):
            game = self.at(tuple((name, str(value)) for name, value in point.items() if name in self.generating))
            rest = {name: value for name, value in point.items() if name not in self.generating}
            plans.append(replace(make_plan(game, rest, request, budget), varied=point))
        return plans

    def _load(self, generated: tuple[tuple[str, str], ...]) -> Game:
        return load(
            self._source,
            assume=self._options.get("assume", ()),
            at=",".join(map("=".join, [*self._fixed, *generated])),
            actions=self._options.get("actions"),
            players=self._options.get("players"),
            unequal=self._unequal,
            error=self._error,
            settings=self._settings,
        )


def _forced(plan: Plan, deviate: bool, deviator: int | None, deviate_to: str | None) -> Forced | None:
    if not deviate and deviator is None and deviate_to is None:
        return None
    repeated = plan.repeated
    player = player_index(1 if deviator is None else deviator, repeated.game)
    forced = Forced(player, None if deviate_to is None else parse_action(str(deviate_to), repeated, player))
    check_deviation(repeated, forced)
    return forced

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import GameOptions, prepare, several
from enumerator.errors import InputError
from enumerator.game.build import errors_in
from enumerator.game.expressions import parse_number
from enumerator.game.sources.load import Source
from enumerator.learning.experiment import Experiment, Grid, conduct
from enumerator.learning.plans import check_size, make_plan, varied_points
from enumerator.learning.q_files import save_q_tables
from enumerator.learning.settings import NUMBERS, Algorithm, Init, Update
from enumerator.render.views.learn import ExperimentView, GridView
from enumerator.render.writers.formats import check_figure_path
from enumerator.repeated.game import Learner, RepeatedGame
from enumerator.repeated.policies import Policy, read_policy
from enumerator.repeated.strategies import assign

attach(Experiment, ExperimentView)
attach(Grid, GridView)

Setting = str | int | float | Fraction | None


def learn(
    game: Source,
    *,
    algorithm: Algorithm = "batch",
    runs: int = 100,
    seed: int = 0,
    memory: int | None = None,
    learner: Learner = "q",
    batch: Setting = None,
    batches: Setting = None,
    gamma: Setting = None,
    epsilon: Setting = None,
    alpha: Setting = None,
    decay: Setting = None,
    stable: Setting = None,
    steps: Setting = None,
    tau: Setting = None,
    update: Update | None = None,
    init: Init | None = None,
    start_from: str | Sequence[Policy] = (),
    vary: str | Iterable[str] = (),
    save_q: str | Path | None = None,
    figure: str | Path | None = None,
    scheduler: str | None = None,
    store: str | Path | None = None,
    **options: Unpack[GameOptions],
) -> Experiment | Grid:
    """Run learners at a point, or with `vary` on a grid, and judge where they end.

    `memory` is 1 by default, and 0 for `boltzmann`. `start_from` gives the first batch's strategies, one for each
    player or one for all. `save_q` is a folder for the final Q-tables. docs/learning.md lists the other settings.
    """
    loaded, budget = prepare(game, NUMBERS, **options)
    numbers = {"batch": batch, "batches": batches, "gamma": gamma, "epsilon": epsilon, "alpha": alpha}
    numbers |= {"decay": decay, "stable": stable, "steps": steps, "tau": tau}
    given: dict[str, Fraction | str] = {name: _number(name, v) for name, v in numbers.items() if v is not None}
    given |= {name: choice for name, choice in (("update", update), ("init", init)) if choice is not None}
    memory = int(algorithm != "boltzmann") if memory is None else memory
    points = budget.track("Planning the grid", varied_points(loaded, vary), "Lower STEPS, or raise --max-time.")
    plans = [make_plan(loaded, point, algorithm, given, memory, learner, runs, seed, budget) for point in points]
    start = _first_play(several(start_from), plans[0].repeated, algorithm)
    plans = [replace(plan, start=start, keep_q=save_q is not None) for plan in plans]
    check_size(plans, budget, on_cluster=scheduler is not None)
    check_figure_path(figure)
    if figure:
        from enumerator.render.figures import canvas, learning

        learning.check_drawable(plans[0])
    if save_q is not None:
        Path(save_q).mkdir(parents=True, exist_ok=True)
    experiments = conduct(plans, budget, scheduler=scheduler, store=store)
    result = Grid(experiments, loaded) if plans[0].varied else experiments[0]
    if save_q is not None:
        save_q_tables(experiments, Path(save_q))
    if figure and result.complete:
        canvas.save_figure(learning.learning_figure(result), figure)
    return result


def _number(name: str, value: Setting) -> Fraction:
    with errors_in(f"--{name}"):
        return parse_number(str(value))


def _first_play(strategies: Sequence[Policy], repeated: RepeatedGame, algorithm: Algorithm) -> list[int] | None:
    if not len(strategies):
        return None
    if algorithm != "batch":
        raise InputError("--from gives the strategies of the first batch. Drop it, or use --algorithm batch.")
    return repeated.play([read_policy(s, repeated, player) for s, player in assign(strategies, repeated.game.players)])

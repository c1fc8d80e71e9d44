from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.learners import equalisers, nash_starts
from enumerator.api.options import GameOptions, prepare, several
from enumerator.dynamics.flow import Flow, phase_portrait
from enumerator.dynamics.learners import SETTINGS, require_unequal
from enumerator.dynamics.notation import Start, parse_entries, parse_start
from enumerator.errors import InputError
from enumerator.game.sources.load import Source
from enumerator.render.views.flow import FlowView
from enumerator.render.writers.formats import check_figure_path

attach(Flow, FlowView)

_DRAWN_TRAJECTORIES = 12


def flow(
    game: Source,
    *,
    replicator: bool = False,
    unequal: bool = False,
    starts: Sequence[Start] = (),
    trajectories: int | None = None,
    time: float | None = None,
    samples: int = 1000,
    seed: int = 0,
    figure: str | Path | None = None,
    plot: str | Sequence[str] = (),
    **options: Unpack[GameOptions],
) -> Flow:
    """The rest points, cycles and basins of the Boltzmann learning dynamics, or of the plain `replicator` equation.

    Trajectories run for `time` from each of `starts`, and from `trajectories` random profiles. `samples` more
    random starts estimate the basins. `figure` draws the portrait against the probabilities in `plot`.

    `at` gives `tau` or `temperature`, and `alpha`; `tau1` and the like set one player's. `unequal` insists on one.
    """
    loaded, budget = prepare(game, SETTINGS, **options)
    if unequal:
        require_unequal(loaded)
    given = [parse_start(start, loaded) for start in several(starts)]
    entries = parse_entries(plot, loaded, most=3)
    check_figure_path(figure)
    if entries and not figure:
        raise InputError("--plot chooses the axes of a portrait. Add --figure FILE.")
    if trajectories is None:
        trajectories = _DRAWN_TRAJECTORIES if figure and not given else 0
    result = phase_portrait(
        loaded,
        budget,
        starts=given,
        random_starts=trajectories,
        duration=time,
        samples=samples,
        seed=seed,
        equalisers=equalisers(loaded, budget) if replicator else None,
        equilibria=partial(nash_starts, budget=budget),
    )
    if figure:
        from enumerator.render.figures import canvas, portrait

        canvas.save_figure(portrait.portrait_figure([result], entries), figure)
    return result

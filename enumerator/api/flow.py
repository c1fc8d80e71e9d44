from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import GameOptions, prepare, several
from enumerator.budget import Budget
from enumerator.dynamics.bifurcations import Loss
from enumerator.dynamics.flow import Flow, phase_portrait
from enumerator.dynamics.model import SETTINGS
from enumerator.dynamics.notation import Start, parse_entries, parse_start
from enumerator.dynamics.replicator import Equaliser
from enumerator.errors import InputError
from enumerator.game.game import Game
from enumerator.game.sources.load import Source
from enumerator.render.views.flow import FlowView
from enumerator.render.writers.formats import check_figure_path

attach(Flow, FlowView)

_DRAWN_TRAJECTORIES = 12


def flow(
    game: Source,
    *,
    replicator: bool = False,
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
    """
    loaded, budget = prepare(game, SETTINGS, **options)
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
        equalisers=_equalisers(loaded, budget) if replicator else None,
    )
    if figure:
        from enumerator.render.figures import canvas, portrait

        canvas.save_figure(portrait.portrait_figure([result], entries), figure)
    return result


def _equalisers(game: Game, budget: Budget) -> Iterator[Equaliser | Loss]:
    """Found exactly, by the solver for mixed equilibria."""
    from enumerator.stage.payoffs import integer_payoffs
    from enumerator.stage.supports import support_equilibria

    found, undecided = support_equilibria(integer_payoffs(game, "The replicator equation"), budget, nash=False)
    for mixed in found:
        yield Equaliser(tuple(tuple(map(float, own)) for own in mixed.witness), mixed.continuum)
    for entry in (entry for entry in undecided if entry.question == "mixed"):
        used = (", ".join(labels[a] for a in own) for labels, own in zip(game.actions, entry.support, strict=True))
        yield Loss(f"the rest points that use {'; '.join(used)}", {}, entry.reason)

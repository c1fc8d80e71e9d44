from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, prepare_repeated, several
from enumerator.census import sustain as sustaining
from enumerator.census.goal import play_filter
from enumerator.errors import InputError
from enumerator.game.sources.load import Source
from enumerator.render.views.sustain import SustainView
from enumerator.render.writers.formats import check_figure_path
from enumerator.repeated.game import RepeatedGame

attach(sustaining.Sustainable, SustainView)


def sustain(
    game: Source,
    *,
    play: str | Sequence[str] | None = None,
    recovers: bool = False,
    symmetric: bool = False,
    figure: str | Path | None = None,
    certificate: str | Path | None = None,
    scheduler: str | None = None,
    store: str | Path | None = None,
    **options: Unpack[RepeatedOptions],
) -> sustaining.Sustainable:
    """Each cycle of play that some absorbing profile has, and exactly where in the parameters one does.

    `play` asks about one cycle, such as "CC" or "CD,DC". With `recovers`, play must return to the cycle from every
    state. With `symmetric`, all players use one strategy. `figure` plots the sustainable payoffs against the only
    free parameter. `certificate` names a folder for evidence that `verify` checks. At a point, a long search is a
    sweep, which takes `jobs`, `scheduler` and `store`.
    """
    repeated, budget = prepare_repeated(game, **options)
    if (scheduler or store) and (repeated.free or certificate):
        raise InputError("--scheduler and --store are for a search at a point, without a certificate. Drop them.")
    if figure:
        _check_figure(figure, repeated)
    wanted = play_filter(repeated, None if play is None else several(play), symmetric, recovers)
    if certificate is not None:
        from enumerator.api.certify import certified_plays

        found = certified_plays(repeated, repeated.space(budget), Path(certificate), wanted)
    else:
        found = sustaining.sustain(repeated, repeated.space(budget), wanted, scheduler=scheduler, store=store)
    if figure:
        from enumerator.render.figures.canvas import save_figure
        from enumerator.render.figures.sustain import sustain_figure

        save_figure(sustain_figure(found, repeated.space(budget)), figure)
    return found


def _check_figure(figure: str | Path, repeated: RepeatedGame) -> None:
    check_figure_path(figure)
    if len(repeated.free) != 1:
        free = f"{', '.join(repeated.free)} are" if repeated.free else "none is"
        raise InputError(
            f"--figure plots payoffs against one free parameter, but {free} free. Fix all but one with --at."
        )

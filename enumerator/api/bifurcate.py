from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import GameOptions, prepare
from enumerator.dynamics.diagram import Diagram, bifurcation_diagram
from enumerator.dynamics.model import SETTINGS
from enumerator.dynamics.notation import parse_entries
from enumerator.dynamics.two_parameters import TwoParameterDiagram, bifurcation_plane
from enumerator.errors import InputError
from enumerator.game.ranges import parse_ranges
from enumerator.game.sources.load import Source
from enumerator.render.views.bifurcate import DiagramView, TwoParameterView
from enumerator.render.writers.formats import check_figure_path

attach(Diagram, DiagramView)
attach(TwoParameterDiagram, TwoParameterView)

_PANELS = 4


def bifurcate(
    game: Source,
    *,
    vary: str | Sequence[str] = (),
    figure: str | Path | None = None,
    plot: str | Sequence[str] = (),
    **options: Unpack[GameOptions],
) -> Diagram | TwoParameterDiagram:
    """Where the Boltzmann learning dynamics changes in kind, as one parameter varies or two.

    `vary` is `"p=3:5"`, or a list of two such ranges; each names tau or a payoff parameter. `figure` draws the
    diagram. With one range it has a panel for each probability in `plot`, such as `"3:l"`.
    """
    loaded, budget = prepare(game, SETTINGS, **options)
    ranges = parse_ranges(vary, loaded, SETTINGS)
    if len(ranges) not in (1, 2):
        raise InputError(f"bifurcate varies one parameter or two, but got {len(ranges)}. Use --vary NAME=LOW:HIGH.")
    entries = parse_entries(plot, loaded, _PANELS)
    if entries and (not figure or len(ranges) == 2):
        raise InputError("--plot chooses the panels of a diagram in one parameter. It needs --figure and one --vary.")
    check_figure_path(figure)
    result = bifurcation_plane(loaded, ranges, budget) if ranges[1:] else bifurcation_diagram(loaded, ranges[0], budget)
    if figure:
        from enumerator.render.figures import bifurcations, canvas

        canvas.save_figure(bifurcations.bifurcation_figure(result, entries), figure)
    return result

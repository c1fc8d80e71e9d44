from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.learners import nash_starts
from enumerator.api.options import GameOptions, prepare, several
from enumerator.dynamics.diagram import Diagram, bifurcation_diagram
from enumerator.dynamics.learners import SETTINGS, require_unequal
from enumerator.dynamics.model import make_model
from enumerator.dynamics.notation import parse_entries
from enumerator.dynamics.two_parameters import TwoParameterDiagram, bifurcation_plane
from enumerator.errors import InputError
from enumerator.game.expressions import resolve_name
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
    log: str | Sequence[str] = (),
    unequal: bool = False,
    figure: str | Path | None = None,
    plot: str | Sequence[str] = (),
    **options: Unpack[GameOptions],
) -> Diagram | TwoParameterDiagram:
    """Where the Boltzmann learning dynamics changes in kind, as one parameter varies or two.

    `vary` is `"p=3:5"`, or a list of two such ranges; each names a payoff parameter, `tau`, `temperature`, or
    one player's `tau1`, `temperature1` or `alpha1`. `unequal` insists on such a setting, here or in `at`. The names
    in `log` get logarithmic axes. `figure` draws the diagram. With one range it has a panel for each probability in
    `plot`, such as `"3:l"`.
    """
    loaded, budget = prepare(game, SETTINGS, **options)
    ranges = parse_ranges(vary, loaded, SETTINGS)
    if len(ranges) not in (1, 2):
        raise InputError(f"bifurcate varies one parameter or two, but got {len(ranges)}. Use --vary NAME=LOW:HIGH.")
    if unequal:
        require_unequal(loaded, ranges)
    names = [varied.name for varied in ranges]
    logarithmic = [resolve_name(name, names) for text in several(log) for name in text.split(",")]
    entries = parse_entries(plot, loaded, _PANELS)
    if entries and (not figure or len(ranges) == 2):
        raise InputError("--plot chooses the panels of a diagram in one parameter. It needs --figure and one --vary.")
    check_figure_path(figure)
    model, starts = make_model(loaded, ranges, logarithmic=logarithmic), partial(nash_starts, budget=budget)
    result = bifurcation_plane(model, budget, starts) if ranges[1:] else bifurcation_diagram(model, budget, starts)
    if figure:
        from enumerator.render.figures import bifurcations, canvas

        canvas.save_figure(bifurcations.bifurcation_figure(result, entries), figure)
    return result

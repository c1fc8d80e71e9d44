from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, prepare_repeated, several, varying
from enumerator.cells.labels import By
from enumerator.cells.phase import PhaseDiagram, diagram
from enumerator.cells.plane import STRENGTHS, plane
from enumerator.game.sources.load import Source
from enumerator.render.views.phase import PhaseView
from enumerator.render.writers.formats import check_figure_path

attach(PhaseDiagram, PhaseView)


def phase(
    game: Source,
    *,
    vary: str | Sequence[str] = (),
    by: By | None = None,
    output: str | Path | None = None,
    **options: Unpack[RepeatedOptions],
) -> PhaseDiagram:
    """The regions on a plane of two parameters, with their shares of its area. `output` names a figure file.

    `vary` gives up to two axes, as "R" or "R=0:1"; "Dg" and "Dr" are the dilemma strengths. If too many
    parameters are free, the highest payoff becomes 1 and the lowest 0.
    """
    check_figure_path(output)
    repeated, budget = prepare_repeated(game, STRENGTHS, **varying(vary, options))
    result = diagram(plane(repeated, several(vary), budget), budget, by)
    if output is not None:
        from enumerator.render.figures.canvas import save_figure
        from enumerator.render.figures.phase import phase_figure

        save_figure(phase_figure([result]), output)
    return result

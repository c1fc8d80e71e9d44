"""Meylahn and Janssen's Tables 1–7 and their phase diagrams, Figures 2, 4, 7 and 10."""

from functools import cache, partial

import enumerator

_RESULTS = {
    "table-1-pd-absorbing": ("absorbing", "pd"),
    "table-2-pd-responses": ("responses", "pd"),
    "table-3-sh-absorbing": ("absorbing", "sh"),
    "table-4-sh-responses": ("responses", "sh"),
    "table-5-hd-absorbing": ("absorbing", "hd"),
    "table-6-hd-responses": ("responses", "hd"),
    "table-7-pd-regions": ("regions", "pd"),
}
_BOTH = [("0.65", "network"), ("0.65", "equilibria")]


@cache
def _result(command, game):
    return getattr(enumerator, command)(game)


def _table(command, game, format):
    return enumerator.show(_result(command, game), format)


def _figure(game, panels, path):
    from enumerator.render.figures.canvas import save_figure
    from enumerator.render.figures.phase import phase_figure

    save_figure(phase_figure([enumerator.phase(game, at={"delta": delta}, by=by) for delta, by in panels]), path)


TABLES = {
    f"{name}.{suffix}": partial(_table, *source, format)
    for name, source in _RESULTS.items()
    for suffix, format in (("md", "markdown"), ("tex", "latex"))
}
FIGURES = {
    "figure-02-pd-phase.pdf": partial(_figure, "pd", _BOTH),
    "figure-04-sh-phase.pdf": partial(_figure, "sh", _BOTH),
    "figure-07-hd-phase.pdf": partial(_figure, "hd", _BOTH[:1]),
    "figure-10-pd-phase-by-delta.pdf": partial(_figure, "pd", [(d, "network") for d in ("0.1", "0.3", "0.75", "0.99")]),
    "phase-pd.png": partial(_figure, "pd", _BOTH[:1]),
}

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, prepare_repeated, varying
from enumerator.census import count as counting
from enumerator.errors import InputError
from enumerator.game.ranges import parse_ranges
from enumerator.game.sources.load import Source
from enumerator.render.views.count import CountGridView, CountView
from enumerator.render.writers.formats import check_figure_path

attach(counting.Count, CountView)
attach(counting.CountGrid, CountGridView)


def count(
    game: Source,
    *,
    symmetric: bool = False,
    sample: int = 0,
    seed: int = 0,
    vary: str | Sequence[str] = (),
    figure: str | Path | None = None,
    scheduler: str | None = None,
    store: str | Path | None = None,
    **options: Unpack[RepeatedOptions],
) -> counting.Count | counting.CountGrid:
    """The exact number of absorbing profiles at a numeric point, in all and for each cycle of play.

    `symmetric` counts only those in which all use one strategy. `sample` also draws that many, uniformly and
    independently. `vary`, such as "delta=0.1:0.9:9", counts at each point of a grid instead, and
    `figure` plots the result.
    """
    repeated, budget = prepare_repeated(game, **varying(vary, options))
    ranges = parse_ranges(vary, repeated.game)
    if figure and len(ranges) != 1:
        raise InputError("--figure plots the count against one parameter. Give --vary once.")
    if not ranges:
        return counting.count(repeated, budget, symmetric, sample, seed, scheduler=scheduler, store=store)
    if sample:
        raise InputError("--sample draws profiles at one point. Drop --vary and fix its parameter with --at.")
    check_figure_path(figure)
    grid = counting.count_grid(repeated, budget, ranges, symmetric, scheduler=scheduler, store=store)
    if figure:
        from enumerator.render.figures.canvas import save_figure
        from enumerator.render.figures.count import count_figure

        save_figure(count_figure(grid), figure)
    return grid

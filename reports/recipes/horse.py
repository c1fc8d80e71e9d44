"""Selten's Horse: Table 1 and Figures 6 and 7 of Lazaric et al., and the (p, τ) diagram that they leave open.

The paper prints τ = 0.6, but its figures come from τ = 6.
"""

from functools import cache
from pathlib import Path

import enumerator
from enumerator.render.figures.canvas import save_figure
from enumerator.render.figures.portrait import portrait_figure

SETTINGS = "tau=6,alpha=0.3"
PORTRAITS = ("3.0", "3.05", "3.07", "3.1", "5")


@cache
def diagram():
    return enumerator.bifurcate("horse", vary="p=2.9:5", at=SETTINGS)


def figure_6(path: Path) -> None:
    enumerator.bifurcate("horse", vary="p=3:3.25", at=SETTINGS, figure=path, plot="3:l")


def figure_7(path: Path) -> None:
    flows = [enumerator.flow("horse", at=f"p={p},{SETTINGS}", trajectories=10, samples=100) for p in PORTRAITS]
    titles = [f"Interval {number}: p = {p}" for number, p in enumerate(PORTRAITS, start=1)]
    save_figure(portrait_figure(flows, titles=titles), path)


def plane(path: Path) -> None:
    enumerator.bifurcate("horse", vary=["p=3:3.25", "tau=2:9"], figure=path)


TABLES = {
    "horse-table-1.md": lambda: enumerator.show(diagram(), "markdown"),
    "horse-table-1.tex": lambda: enumerator.show(diagram(), "latex"),
}
FIGURES = {"horse-figure-6.pdf": figure_6, "horse-figure-7.pdf": figure_7, "horse-p-tau.pdf": plane}

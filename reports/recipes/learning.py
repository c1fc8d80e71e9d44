"""How soon batch learners follow the best-response network, and a small replication of Calvano et al. (2020)."""

from functools import cache
from pathlib import Path

import enumerator
from enumerator.learning.estimates import share
from enumerator.render.figures.canvas import new_figure, save_figure
from enumerator.render.figures.learning import add_series, learning_figure

PAYOFFS = "T=1,R=0.9,P=0.1,S=0"
BATCHES = [10**2, 10**3, 10**4, 10**5, 10**6]
DISCOUNTS = ("0.3", "0.65", "0.9")


def convergence(path: Path) -> None:
    """One batch from zero Q-values and uniformly random strategies, against the network at the batch's own ε."""
    first, both = {}, {}
    for delta in DISCOUNTS:
        at = f"{PAYOFFS},delta={delta}"
        points = [enumerator.learn("pd", at=at, batch=k, batches=1, init="zero", runs=512) for k in BATCHES]
        first[f"δ = {delta}"] = [share(sum(run.responded[0] for run in p.details), p.runs) for p in points]
        both[f"δ = {delta}"] = [point.agreement for point in points]
    with new_figure(6.4, 2.9) as figure:
        panels = figure.subplots(1, 2, sharey=True)
        for axes, series, title in zip(panels, (first, both), ("Player 1", "Both players"), strict=True):
            add_series(axes, BATCHES, series)
            axes.set(xscale="log", xlabel="batch size K", ylim=(0, 1.03))
            axes.set_xticks(BATCHES, ["10²", "10³", "10⁴", "10⁵", "10⁶"])
            axes.set_title(title, fontsize="medium")
        panels[0].set_ylabel("share with the exact best response")
        panels[1].legend(loc="lower right")
    save_figure(figure, path)


@cache
def calvano() -> object:
    return enumerator.learn("calvano", algorithm="online", runs=100, deviate=True)


TABLES = {"calvano-learners.md": lambda: enumerator.show(calvano(), "markdown", limit=15)}
FIGURES = {
    "learning-convergence.pdf": convergence,
    "calvano-learners.pdf": lambda path: save_figure(learning_figure(calvano()), path),
    "learning-horse.pdf": lambda path: enumerator.learn(
        "horse", at="p=5,tau=6", algorithm="boltzmann", alpha=1e-5, runs=12, figure=path
    ),
}

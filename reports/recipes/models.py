"""Games with states, errors and turns: the ecological public good, memory-two reciprocity, and Klein's duopoly."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import enumerator
from enumerator.algebra.intervals import Interval
from enumerator.render import phrases
from enumerator.render.document import Cell, Document, Line, Table
from enumerator.render.writers.markup import to_markdown

KLEIN_DISCOUNTS = [Fraction(k, 20) for k in range(1, 20)]


def ecological_figure(path: Path) -> object:
    at = "f=1.2,c=5,q=0.02,r=0.0001"
    return enumerator.phase("ecological", at=at, vary=["delta=0.9:1", "m=-10:0"], by="equilibria", output=path)


def reciprocity_table() -> str:
    census = enumerator.absorbing("donation", memory=2, symmetric=True, error="0.01", at="c=1,delta=1")
    assert census.complete
    namer = phrases.Namer(census.repeated)
    rows: list[list[Cell]] = [
        [
            namer.described(profile.strategies),
            phrases.behaviour_label(profile.cooperation),
            interval_lines("b", profile.domain.solved.intervals),
        ]
        for profile in sorted(census.profiles, key=lambda p: (p.domain.solved.intervals[0].low, p.strategies))
    ]
    title = f"The {len(rows)} memory-two strategies that are absorbing against themselves in the donation game"
    note = "Complete: every other strategy is proved not to be. The least benefit comes first."
    table = Table(["Strategies", "Class", "Absorbing when"], rows)
    return to_markdown(Document(title, phrases.repeated_facts(census.repeated), [table], [note]))


def klein_table() -> str:
    censuses = [enumerator.absorbing("klein", weak=True, at={"delta": delta}) for delta in KLEIN_DISCOUNTS]
    assert all(census.complete for census in censuses)
    pairs = sorted({tuple(sorted(profile.strategies)) for census in censuses for profile in census.profiles})
    checks = [enumerator.check("klein", *pair, weak=True) for pair in pairs]
    counts: list[list[Cell]] = [
        [f"{float(delta):g}", f"{len(census.profiles):,}"]
        for delta, census in zip(KLEIN_DISCOUNTS, censuses, strict=True)
    ]
    rows: list[list[Cell]] = [
        [
            list(dict.fromkeys(check.strategies)),
            list(dict.fromkeys(phrases.cycle_line(path.cycle) for path in check.paths)),
            interval_lines("delta", check.verdicts.absorbing.discounts),
        ]
        for check in sorted(checks, key=lambda check: check.verdicts.absorbing.discounts[0].low)
    ]
    tables = [
        Table(["δ", "Profiles"], counts, "Every equilibrium on a grid of δ"),
        Table(["Strategies", "Play: average payoff", "Subgame-perfect when"], rows, "Where each of those holds"),
    ]
    note = (
        "The counts are complete, and the ranges of δ are exact. A profile that holds only between two points of the "
        "grid is not listed. Two different strategies count twice, once in each order."
    )
    title = "Pure Markov perfect equilibria of Klein's duopoly with 7 prices"
    return to_markdown(Document(title, phrases.repeated_facts(checks[0].repeated), tables, [note]))


def interval_lines(name: str, intervals: Sequence[Interval]) -> list[Line]:
    return [phrases.interval_line(name, interval, first=not place) for place, interval in enumerate(intervals)]


TABLES = {"donation-memory-two.md": reciprocity_table, "klein-equilibria.md": klein_table}
FIGURES = {"ecological-phase.pdf": ecological_figure}

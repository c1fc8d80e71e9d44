"""Counts of absorbing profiles, at a point and on a grid."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from enumerator.census.count import Count, CountGrid, Sustained
from enumerator.errors import magnitude
from enumerator.render import phrases
from enumerator.render.document import Cell, Document, Line, Math, Table, View, counted, cut_note, percent
from enumerator.render.views.listing import (
    cycles_heading,
    profile_noun,
    profile_records,
    profile_tables,
    profiles_json,
    why_none,
)
from enumerator.repeated.game import RepeatedGame


class CountView(View[Count]):
    def json(self) -> dict[str, Any]:
        result = self.result
        samples: dict[str, object] = {
            "seed": result.seed,
            "samples": profiles_json(result.samples) if result.samples else [],
        }
        return phrases.repeated_json(result.repeated) | {
            "symmetric": result.symmetric,
            "complete": True,
            "families": result.families,
            **_count_json(result),
            **({} if result.seed is None else samples),
        }

    def records(self) -> Iterator[Sequence[object]]:
        """The samples if any were asked for, and otherwise the cycles."""
        if self.result.seed is not None:
            yield from profile_records(self.result.repeated, self.result.samples)
        else:
            yield _columns(self.result.repeated)
            yield from _cycle_records(self.result)

    def document(self, limit: int) -> Document:
        result, repeated = self.result, self.result.repeated
        rows: list[list[Cell]] = [
            [phrases.cycle_line(entry.cycle), f"{entry.pairs:,}", percent(Fraction(entry.pairs, result.count))]
            for entry in result.cycles[:limit]
        ]
        cycles = Table(
            [cycles_heading(repeated), f"{_unit(repeated).title()}s", "Share"],
            rows,
            "Cycles of play, the most profitable first",
        )
        drawn = f"{counted(len(result.samples), _unit(repeated))} drawn uniformly with seed {result.seed}"
        return Document(
            f"{repeated.game.name}: {counted(result.count, _kind(result))}",
            [*phrases.repeated_facts(repeated), (f"All {_unit(repeated)}s", magnitude(repeated.profile_count))],
            [*([cycles] if rows else []), *profile_tables(repeated, result.samples[:limit], drawn)],
            [
                *cut_note(len(result.cycles), limit, "cycles"),
                *cut_note(len(result.samples), limit, "samples"),
                *self._conclusion(),
            ],
        )

    def _conclusion(self) -> Iterator[Line]:
        if not self.result.count:
            yield why_none(self.result.repeated, "symmetric " * self.result.symmetric + _unit(self.result.repeated))
            return
        if steady := self.result.best_steady:
            yield f"The most profitable outcome that can be held round after round is {steady.cycle.labels[0]}."
        yield f"The counts are exact. A {_unit(self.result.repeated)} can have several cycles, and counts for each."


class CountGridView(View[CountGrid]):
    def json(self) -> dict[str, Any]:
        grid = self.result
        return phrases.repeated_json(grid.repeated) | {
            "symmetric": grid.symmetric,
            "vary": grid.names,
            "complete": grid.complete,
            "points": [{"at": grid.at(point), **_count_json(point)} for point in grid.points],
            "undecided": [{"at": values, "reason": "the time ran out"} for values in grid.undecided],
        }

    def records(self) -> Iterator[Sequence[object]]:
        grid = self.result
        yield [*grid.names, *_columns(grid.repeated)]
        for point in grid.points:
            yield from ([*grid.at(point).values(), *record] for record in _cycle_records(point))
        for values in grid.undecided:
            yield [*values.values(), "undecided", *[None] * (len(_columns(grid.repeated)) - 1)]

    def document(self, limit: int) -> Document:
        grid = self.result
        rows: list[list[Cell]] = [
            [
                *(Math(phrases.short(value)) for value in grid.at(point).values()),
                f"{point.count:,}",
                f"{len(point.cycles):,}",
                [phrases.cycle_line(entry.cycle) for entry in point.cycles[:1]],
            ]
            for point in grid.points[:limit]
        ]
        best = f"Most profitable {cycles_heading(grid.repeated).lower()}"
        columns: list[Line] = [*map(Math, grid.names), f"{_unit(grid.repeated).title()}s", "Cycles", best]
        left = Table(["Point"], [[phrases.point(values)] for values in grid.undecided[:limit]], "Undecided")
        unfinished = f"Incomplete: the time ran out with {counted(len(grid.undecided), 'point')} left."
        return Document(
            f"{grid.repeated.game.name}: {_kind(grid)}s at {counted(len(grid.points), 'point')}",
            phrases.repeated_facts(grid.repeated),
            [table for table in (Table(columns, rows), left) if table.rows],
            [
                *cut_note(len(grid.points), limit, "points"),
                "The counts are exact." if grid.complete else f"{unfinished} Run it again to go on from here.",
            ],
        )


def _unit(repeated: RepeatedGame) -> str:
    return "pair" if len(repeated.players) == 2 else "profile"


def _kind(result: Count | CountGrid) -> str:
    return "symmetric " * result.symmetric + profile_noun(result.repeated, _unit(result.repeated))


def _columns(repeated: RepeatedGame) -> list[str]:
    return ["count", "cycle", "pairs", *(f"payoff_{player + 1}" for player in repeated.game.players), "profit_gain"]


def _count_json(result: Count) -> dict[str, Any]:
    cycles = [phrases.cycle_json(entry.cycle) | {"count": entry.pairs} for entry in result.cycles]
    return {"count": result.count, "cycles": cycles}


def _cycle_records(result: Count) -> list[list[object]]:
    """Each row repeats the total, and a total of 0 gets a row of its own."""

    def record(entry: Sustained) -> list[object]:
        return [result.count, ",".join(entry.cycle.labels), entry.pairs, *entry.payoffs, entry.cycle.profit_gain]

    return list(map(record, result.cycles)) or [[0, *[None] * (len(_columns(result.repeated)) - 1)]]

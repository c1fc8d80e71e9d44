"""The regions of a phase diagram, with their shares of its area."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import log10
from typing import Any

from enumerator.cells.phase import Patch, PhaseDiagram
from enumerator.render import phrases
from enumerator.render.document import (
    Cell,
    Document,
    Math,
    Table,
    View,
    counted,
    cut_note,
    joined,
    percent,
    without_blank_columns,
)
from enumerator.render.views.regions import LabelWriter, piece_lines, pieces_field


class PhaseView(View[PhaseDiagram]):
    @cached_property
    def writer(self) -> LabelWriter:
        return LabelWriter(self.result.labels)

    def json(self) -> dict[str, Any]:
        diagram = self.result
        return self.writer.header_json() | {
            "complete": True,
            "count": len(diagram.patches),
            "axes": [{"name": axis.name, "low": axis.low, "high": axis.high} for axis in diagram.axes],
            "tolerance": diagram.tolerance,
            "regions": [
                {
                    "number": patch.number,
                    "share": self._share(patch),
                    "pieces": patch.cell and patch.cell.pieces,
                    "witness": _witness(patch),
                    **self.writer.json(patch.label),
                }
                for patch in diagram.patches
            ],
            **self.writer.groups_json(),
        }

    def records(self) -> Iterator[Sequence[object]]:
        absorbing = "groups" if self.writer.indexed else "absorbing"
        yield ["region", "share", "conditions", "witness", "equilibria", absorbing]
        for p in self.result.patches:
            conditions = p.cell and pieces_field(p.cell.pieces)
            yield [p.number, self._share(p), conditions, _witness(p), p.label.equilibria, self.writer.field(p.label)]

    def document(self, limit: int) -> Document:
        diagram, repeated = self.result, self.result.labels.repeated
        largest = sorted(diagram.patches, key=lambda patch: -patch.share)
        rows: list[list[Cell]] = [
            [
                str(patch.number),
                percent(patch.share),
                "" if diagram.tolerance or not diagram.labelled else str(patch.share),
                piece_lines(patch.cell.pieces) if patch.cell else "",
                f"{patch.label.equilibria:,}",
                ", ".join(self.writer.names(patch.label)),
            ]
            for patch in (diagram.patches if diagram.labelled else largest)[:limit]
        ]
        columns = ["Region", "Area", "Exactly", "Conditions", self.writer.word.capitalize(), "Profiles"]
        axes = joined(Math(f"{axis.low} < {axis.name} < {axis.high}") for axis in diagram.axes)
        return Document(
            f"{repeated.game.name}: phase diagram of {counted(len(diagram.patches), 'region')} by {diagram.labels.by}",
            [("Axes", axes), *phrases.repeated_facts(repeated)],
            [without_blank_columns(Table(columns, rows))],
            [
                *cut_note(len(diagram.patches), limit, "regions, the largest first"),
                *self.writer.notes(),
                accuracy(diagram),
            ],
        )

    def _share(self, patch: Patch) -> Fraction | float:
        tolerance = self.result.tolerance
        return round(float(patch.share), 1 - round(log10(tolerance))) if tolerance else patch.share


def accuracy(diagram: PhaseDiagram) -> str:
    if diagram.tolerance:
        return f"Boundaries are curved; shares of the area are accurate to {diagram.tolerance:g}."
    return "Boundaries are straight, and shares of the area are exact."


def _witness(patch: Patch) -> object:
    return patch.cell.witness if patch.cell else patch.shape.inside

"""A phase diagram: the cells on a plane, with their shapes and their shares of its area."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, log10

from enumerator.budget import Budget
from enumerator.cells.labels import By, Label, Labels, choose, find_labels
from enumerator.cells.plane import Plane
from enumerator.cells.regions import Cell, find_cells
from enumerator.cells.shapes import Shape, shapes
from enumerator.errors import InputError
from enumerator.game.ranges import Range

LABELLED_CELLS = 20  # more numbers than this cannot be read in a figure

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Patch:
    number: int
    label: Label
    share: Fraction | float
    """Of the area that the assumptions allow. A fraction is exact."""
    shape: Shape
    cell: Cell | None
    """With its conditions, if the diagram has few enough cells to label."""


@dataclass(frozen=True)
class PhaseDiagram:
    labels: Labels
    axes: tuple[Range, ...]
    patches: tuple[Patch, ...]
    tolerance: float
    """The most by which a share is estimated to be off; 0 if every boundary is straight."""

    @property
    def labelled(self) -> bool:
        return len(self.patches) <= LABELLED_CELLS


def diagram(plane: Plane, budget: Budget, by: By | None = None) -> PhaseDiagram:
    space = plane.repeated.space(budget)
    labels = find_labels(plane.repeated, space, choose(by, plane.repeated))
    drawn = shapes([domain.conditions for domain in labels.domains], space.assumptions, plane.axes, budget)
    found = {labels.label(inside): shape for inside, shape in drawn.items()}
    if not (area := sum(shape.area for shape in found.values())):
        raise InputError("The slice is empty: the assumptions leave it no area. Loosen them, or use `regions`.")
    cells = {cell.label: cell for cell in find_cells(labels, space)} if len(found) <= LABELLED_CELLS else {}
    numbers = labels.numbers({label: shape.inside for label, shape in found.items()}, space)
    patches = (
        Patch(n, label, found[label].area / area, found[label], cells.get(label)) for label, n in numbers.items()
    )
    # A share's error comes from its own area and from the total.
    error = 2 * sum(shape.error for shape in found.values()) / area + _ROUNDING
    return PhaseDiagram(
        labels, plane.axes, tuple(patches), 0 if isinstance(area, Fraction) else 10.0 ** ceil(log10(error))
    )

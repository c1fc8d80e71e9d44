"""The exact partition of parameter space into cells with one network, or with one set of absorbing profiles."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from enumerator import limits
from enumerator.algebra.intervals import Interval, solve
from enumerator.algebra.numbers import Point
from enumerator.cells.faces import faces, is_flat, is_line, is_sheet, network_pieces
from enumerator.cells.labels import By, Label, Labels, Strategies, choose, find_labels, has_few_cells
from enumerator.cells.pieces import Describer
from enumerator.errors import InputError, Undecided
from enumerator.geometry.polygons import Polygon, Sheet
from enumerator.geometry.walls import FIX_MORE, Walls
from enumerator.networks.basins import Basins, basins
from enumerator.networks.response_map import responders, tabulated
from enumerator.networks.responses import Edge
from enumerator.repeated.game import RepeatedGame
from enumerator.smt.partition import Piece, gap, overlap
from enumerator.smt.space import Space


@dataclass(frozen=True)
class Cell:
    labels: Labels
    label: Label
    number: int
    pieces: tuple[Piece, ...]
    """The cell is where all the conditions of any one piece hold. A network's cell has one piece."""
    witness: Point
    intervals: tuple[Interval, ...] | None = None
    """The cell itself, when one parameter is free."""
    polygons: tuple[Polygon, ...] | None = None
    """One for each piece, when two parameters are free and every boundary is straight."""

    @property
    def absorbing(self) -> list[Strategies]:
        return self.labels.absorbing(self.label)

    @property
    def edges(self) -> list[Edge]:
        return self.labels.network(self.label)

    @cached_property
    def basins(self) -> Basins | None:
        """Under simultaneous moves. A cell by equilibria can hold several networks, and so has none."""
        repeated = self.labels.repeated
        # A symmetric game lists only the first player's edges.
        edges = [
            (player, edge.opponents, edge.response, edge.tied)
            for edge in self.edges
            for player in (responders(repeated) if repeated.symmetric else [edge.player])
        ]
        return basins(tabulated(repeated, edges)) if edges else None


@dataclass(frozen=True)
class Regions:
    """When it is complete, it is proved that the cells are disjoint and leave only boundaries uncovered."""

    labels: Labels
    free: tuple[str, ...]
    cells: tuple[Cell, ...]
    undecided: tuple[str, ...]

    @property
    def repeated(self) -> RepeatedGame:
        return self.labels.repeated

    @property
    def count(self) -> int:
        return len(self.cells)

    @property
    def complete(self) -> bool:
        return not self.undecided


def regions(repeated: RepeatedGame, space: Space, by: By | None = None) -> Regions:
    labels = Labels(repeated, choose(by, repeated))
    _check_slice(labels, space)
    _check_exploration(labels, space)
    try:
        labels = find_labels(repeated, space, labels.by)
        return proved(Regions(labels, space.names, find_cells(labels, space), ()), space)
    except Undecided as reason:
        return Regions(labels, space.names, (), (f"the cells: {reason}",))


def proved(result: Regions, space: Space) -> Regions:
    """An independent check of the cells, which sees nothing but their conditions."""
    pieces, undecided = [cell.pieces for cell in result.cells], []
    for claim, refuted in (("are disjoint", overlap), ("cover the space", gap)):
        try:
            if not refuted(space, pieces):
                continue
            # Only a weak nonlinear assumption, such as a·b ≤ 0, can allow points that are far from every face.
            if refuted is gap and any(a.relation == ">=" and not a.linear for a in space.assumptions):
                raise InputError(
                    "A whole part of what the assumptions allow lies on boundaries, so no regions cover it. Make the "
                    "nonlinear assumptions strict, fix that part with --at, or use `absorbing`."
                )
            raise AssertionError(f"it is refuted that the cells {claim}")
        except Undecided as reason:
            undecided.append(f"the proof that the cells {claim}: {reason}")
    return Regions(result.labels, result.free, result.cells, tuple(undecided))


def _check_slice(labels: Labels, space: Space) -> None:
    """Past small games, the cells are too many for z3 to find one by one."""
    repeated, free = labels.repeated, space.names
    curved_allowed = repeated.memory <= 1 and labels.by == "equilibria"
    if has_few_cells(repeated) or len(free) <= (2 if curved_allowed or _linear(repeated, space) else 1):
        return
    payoffs = [name for name in free if name not in repeated.game.rates]
    rates = [name for name in free if name not in payoffs]
    to_line = ",".join(f"{name}=…" for name in free if name != (rates or free)[0])
    to_plane = ",".join(f"{name}=…" for name in (*payoffs[2:], *rates))
    example = f' Or add --at "{to_plane}" for polygons.' if to_plane and len(payoffs) > 1 else ""
    raise InputError(
        f"A game this large has too many cells with {', '.join(free)} free. Leave one parameter free, or two; past "
        f"memory one or by network, two need delta and every chance fixed, and linear payoffs. "
        f'Add --at "{to_line}" for intervals.{example}'
    )


def _check_exploration(labels: Labels, space: Space) -> None:
    if labels.by == "network" and labels.repeated.noisy and len(space.names) > limits.EXPLORING_PARAMETERS:
        example = ",".join(f"{name}=…" for name in space.names[: -limits.EXPLORING_PARAMETERS])
        raise InputError(
            f"With exploration, cells by network allow {limits.EXPLORING_PARAMETERS} free parameters, but "
            f'{len(space.names)} are free. Add --at "{example}", or use --by equilibria.'
        )


def find_cells(labels: Labels, space: Space) -> tuple[Cell, ...]:
    walls = Walls([domain.conditions for domain in labels.domains])
    # Where z3 must find the faces, intersecting edges is the shorter way to a network.
    by_edges = labels.by == "network" and not (is_line(space) or is_flat(walls, space))
    described = _from_edges(labels, space) if by_edges else _from_faces(labels, walls, space)
    witnesses = {label: space.rational_witness(pieces[0]) for label, pieces in described.items()}
    sheet = Sheet(space.names, space.assumptions, walls.conditions) if is_flat(walls, space) else None
    return tuple(
        Cell(
            labels,
            label,
            number,
            described[label],
            labels.repeated.game.complete(witnesses[label]),
            _intervals(described[label], space) if len(space.names) == 1 else None,
            tuple(filter(None, map(sheet.polygon, described[label]))) if sheet else None,
        )
        for label, number in labels.numbers(witnesses, space).items()
    )


def _from_edges(labels: Labels, space: Space) -> dict[Label, tuple[Piece, ...]]:
    pieces = space.budget.track("Describing cells", network_pieces(labels.edges, space), FIX_MORE)
    return {labels.at(space.rational_witness(piece)): (space.irredundant(piece),) for piece in pieces}


def _from_faces(labels: Labels, walls: Walls, space: Space) -> dict[Label, tuple[Piece, ...]]:
    found, members = faces(walls, space), defaultdict(list)
    for index, face in enumerate(found):
        members[walls.domains(face)].append(index)
    describer = Describer(walls, found, space)
    return {
        labels.label(inside): describer.pieces(
            members[inside], {c for i in inside for c in labels.domains[i].conditions}
        )
        for inside in space.budget.track("Describing cells", members, FIX_MORE)
    }


def _intervals(pieces: Sequence[Piece], space: Space) -> tuple[Interval, ...]:
    """The union of the pieces, in increasing order."""
    parts = [part for piece in pieces for part in solve(space.names[0], [*space.assumptions, *piece])]
    merged: list[Interval] = []
    for part in sorted(parts, key=lambda part: (part.low is not None, part.low)):
        if not merged or not (part.low is None or merged[-1].high is None or part.low < merged[-1].high):
            merged.append(part)
        elif (last := merged[-1]).high is not None and (part.high is None or last.high < part.high):
            merged[-1] = Interval(last.low, part.high, last.includes_low, part.includes_high)
    return tuple(merged)


def _linear(repeated: RepeatedGame, space: Space) -> bool:
    """Whether the space is a polygon, on which every Q-value is linear."""
    rates_fixed = not set(space.names) & set(repeated.game.rates)
    return rates_fixed and is_sheet(space) and repeated.linear

"""The cells of parameter space as a report."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from enumerator.cells.labels import SMALL_STATES, Label, Labels
from enumerator.cells.regions import Cell as Region
from enumerator.cells.regions import Regions
from enumerator.errors import MORE_TIME
from enumerator.networks.responses import Edge
from enumerator.render import phrases
from enumerator.render.document import (
    Cell,
    Document,
    Line,
    Math,
    Table,
    View,
    counted,
    cut_note,
    joined,
    without_blank_columns,
)
from enumerator.render.views.listing import equilibrium_word, equivalent_actions
from enumerator.render.views.network import basins_json
from enumerator.render.views.responses import edge_fields
from enumerator.smt.partition import Piece

_NAMED_PROFILES = 20
_NAMED_DIGITS = 8
_OPPONENT_COLUMNS = 12


class LabelWriter:
    """Says what holds in a cell."""

    def __init__(self, labels: Labels) -> None:
        self.labels, self.namer = labels, phrases.Namer(labels.repeated)
        self.indexed = labels.repeated.states > SMALL_STATES
        """Past the paper's games, cells point into one table of groups, since each holds thousands of profiles."""
        self.word = equilibrium_word(labels.repeated)

    def notes(self) -> list[Line]:
        """What the cells leave out, or why none of them has a profile."""
        repeated = self.labels.repeated
        if repeated.weak:
            return ["Regions are open. `absorbing --weak` also lists the profiles that hold only on their boundaries."]
        cause = "" if self.labels.groups else equivalent_actions(repeated)
        return [cause] if cause else []

    def header_json(self) -> dict[str, Any]:
        return phrases.repeated_json(self.labels.repeated) | {"by": self.labels.by}

    def groups_json(self) -> dict[str, Any]:
        if not self.indexed:
            return {}
        return {"groups": [phrases.domain_json(domain) | {"profiles": found} for domain, found in self.labels.groups]}

    def json(self, label: Label) -> dict[str, Any]:
        found = {"equilibria": label.equilibria, "absorbing": self.absorbing(label)}
        return found | ({"network": list(map(edge_fields, self.labels.network(label)))} if label.edges else {})

    def absorbing(self, label: Label) -> Sequence[object]:
        return label.groups if self.indexed else self.labels.absorbing(label)

    def field(self, label: Label) -> list[str]:
        """`absorbing` for CSV."""
        return list(map(str, label.groups) if self.indexed else map(" ".join, self.labels.absorbing(label)))

    def names(self, label: Label) -> list[str]:
        """The absorbing profiles, or nothing if they are too many to read."""
        digits = max(len(player.representatives) for player in self.labels.repeated.players)
        if digits > _NAMED_DIGITS or label.equilibria > _NAMED_PROFILES:
            return []
        return list(map(self.name, self.labels.absorbing(label)))

    def name(self, profile: Sequence[str]) -> str:
        names = [self.namer.names[player].get(digits, digits) for player, digits in enumerate(profile)]
        return names[0] if len(set(names)) == 1 else f"({', '.join(names)})"

    def opponents(self, edge: Edge) -> str:
        others = [player for player in self.labels.repeated.game.players if player != edge.player]
        return " ".join(
            self.namer.names[p].get(digits, digits) for p, digits in zip(others, edge.opponents, strict=True)
        )

    def response(self, edge: Edge) -> str:
        return self.namer.names[edge.player].get(edge.response, edge.response) + " (tied)" * edge.tied

    def edge(self, edge: Edge) -> str:
        """`Grim → All-D`, after the player's number in a game where that matters."""
        text = f"{self.opponents(edge)} → {self.response(edge)}"
        return text if self.labels.repeated.symmetric else f"player {edge.player + 1}: {text}"


class RegionsView(View[Regions]):
    @cached_property
    def writer(self) -> LabelWriter:
        return LabelWriter(self.result.labels)

    def json(self) -> dict[str, Any]:
        return self.writer.header_json() | {
            "complete": self.result.complete,
            "count": self.result.count,
            "free": self.result.free,
            "regions": list(map(self._cell_json, self.result.cells)),
            **self.writer.groups_json(),
            "undecided": [{"reason": reason} for reason in self.result.undecided],
        }

    def records(self) -> Iterator[Sequence[object]]:
        absorbing = "groups" if self.writer.indexed else "absorbing"
        yield ["region", "conditions", "witness", "equilibria", absorbing, "basins", "network", "undecided"]
        for cell in self.result.cells:
            yield [
                cell.number,
                pieces_field(cell.pieces),
                cell.witness,
                cell.label.equilibria,
                self.writer.field(cell.label),
                cell.basins and [point.basin for point in cell.basins.absorbing],
                list(map(self.writer.edge, cell.edges)),
                None,
            ]
        for reason in self.result.undecided:
            yield [*[None] * 7, reason]

    def document(self, limit: int) -> Document:
        result = self.result
        cells = result.cells[:limit]
        count = counted(result.count, "region") if result.cells else "undecided regions"
        notes = [*self._throughout(limit), *self.writer.notes()] if cells else []
        return Document(
            f"{result.repeated.game.name}: {count} by {result.labels.by}",
            phrases.repeated_facts(result.repeated),
            [self._listing(cells), *self._networks(cells)] if cells else [],
            [*cut_note(result.count, limit, "regions"), *notes, *self._conclusion()],
        )

    def conditions(self, cell: Region) -> list[Line]:
        if cell.intervals is not None:
            name = self.result.free[0]
            return [phrases.interval_line(name, part, first=not i) for i, part in enumerate(cell.intervals)]
        return piece_lines(cell.pieces) if self.result.free else []

    def basins(self, cell: Region) -> list[tuple[str, Fraction]]:
        """Each limit of the dynamics, with its share of the starting profiles."""
        if (found := cell.basins) is None:
            return []
        shares = [(self.writer.name(point.strategies), point.basin) for point in found.absorbing]
        if len(shares) > _NAMED_PROFILES:
            shares = [("absorbed", sum((basin for _, basin in shares), Fraction(0)))]
        shares += [(f"{self.writer.name(point.strategies)} (weak)", point.basin) for point in found.weak]
        return shares + [("cycles", found.cycling)] * bool(found.cycling)

    def _listing(self, cells: Sequence[Region]) -> Table:
        rows: list[list[Cell]] = [
            [
                str(cell.number),
                self.conditions(cell),
                phrases.point(cell.witness),
                f"{cell.label.equilibria:,}",
                [f"{name}: {basin}" for name, basin in self.basins(cell)] or ", ".join(self.writer.names(cell.label)),
            ]
            for cell in cells
        ]
        last = "Basins" if self.result.labels.edges else "Profiles"
        return without_blank_columns(
            Table(["Region", "Conditions", "Witness", self.writer.word.capitalize(), last], rows)
        )

    def _networks(self, cells: Sequence[Region]) -> list[Table]:
        """For each player, a column for each opponent to whom the best response varies."""
        tables = []
        for player in self.result.repeated.game.players:
            edges = [[e for e in cell.edges if e.player == player and e.domain.conditions] for cell in cells]
            if 0 < len(edges[0]) <= _OPPONENT_COLUMNS:
                rows = [[str(c.number), *map(self.writer.response, own)] for c, own in zip(cells, edges, strict=True)]
                whose = "The" if self.result.repeated.symmetric else f"Player {player + 1}'s"
                columns = ["Region", *map(self.writer.opponents, edges[0])]
                tables.append(Table(columns, rows, f"{whose} best response to each opponent, where it varies"))
        return tables

    def _cell_json(self, cell: Region) -> dict[str, Any]:
        found = {"number": cell.number, "pieces": cell.pieces, "witness": cell.witness} | self.writer.json(cell.label)
        if cell.basins:
            found["basins"] = basins_json(cell.basins)
        if cell.intervals is not None:
            found["intervals"] = [vars(interval) for interval in cell.intervals]
        if cell.polygons is not None:
            found["polygons"] = [polygon._asdict() for polygon in cell.polygons]
        return found

    def _throughout(self, limit: int) -> list[Line]:
        """The edges that all cells share, and the ties among them."""
        shared = [edge for edge in self.result.labels.edges if not edge.domain.conditions]
        place = "everywhere" if self.result.free else "at this point"
        openings = {
            f"Best responses {place}": [edge for edge in shared if not edge.tied],
            f"Q-values tie {place}, and the lowest-numbered action wins": [edge for edge in shared if edge.tied],
        }
        return [
            f"{opening}: {', '.join(map(self.writer.edge, edges[:limit]))}{', …' if len(edges) > limit else '.'}"
            for opening, edges in openings.items()
            if edges
        ]

    def _conclusion(self) -> list[Line]:
        if self.result.complete:
            return ["Complete: the regions are proved to be disjoint, and to leave only boundaries uncovered."]
        return [f"Undecided, {reason}. {MORE_TIME}" for reason in self.result.undecided]


def piece_lines(pieces: Sequence[Piece]) -> list[Line]:
    if len(pieces) == 1:
        return phrases.conditions(pieces[0])
    return [("or " * bool(i), *joined((Math(str(c)) for c in piece), " and ")) for i, piece in enumerate(pieces)]


def pieces_field(pieces: Sequence[Piece]) -> str:
    return " | ".join("; ".join(map(str, piece)) for piece in pieces)

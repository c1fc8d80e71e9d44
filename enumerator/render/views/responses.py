"""The edge table."""

from collections.abc import Iterator, Sequence
from typing import Any

from enumerator.networks import response_map
from enumerator.networks.responses import Edge, Responses
from enumerator.render import phrases
from enumerator.render.document import Cell, Document, Line, Table, View, counted, cut_note, without_blank_columns
from enumerator.render.views.listing import undecided_tables
from enumerator.render.views.region_column import regions_cell, regions_json


class ResponsesView(View[Responses]):
    def json(self) -> dict[str, Any]:
        return phrases.repeated_json(self.result.repeated) | {
            "complete": self.result.complete,
            "count": len(self.result.edges),
            "edges": [
                edge_fields(edge) | phrases.domain_json(edge.domain) | regions_json(self.result, edge.domain)
                for edge in self.result.edges
            ],
            "undecided": [entry._asdict() for entry in self.result.undecided],
        }

    def records(self) -> Iterator[Sequence[object]]:
        yield ["player", "opponent", "response", "tied", "conditions", "witness", "undecided"]
        for edge in self.result.edges:
            yield [*edge_fields(edge).values(), edge.domain.conditions, edge.domain.witness, None]
        for entry in self.result.undecided:
            yield [None, entry.strategies, *[None] * 4, entry.reason]

    def document(self, limit: int) -> Document:
        repeated, edges = self.result.repeated, self.result.edges
        namer, several = phrases.Namer(repeated), any(edge.player for edge in edges)
        rows: list[list[Cell]] = []
        for edge in edges[:limit]:
            others = [player for player in repeated.game.players if player != edge.player]
            rows.append(
                [
                    str(edge.player + 1) if several else "",
                    list(map(namer.strategy, edge.opponents, others)),
                    namer.strategy(edge.response, edge.player),
                    "tied" if edge.tied else "",
                    (
                        phrases.domain_lines(edge.domain)
                        if edge.domain.solved.parameter
                        else phrases.conditions(edge.domain.conditions)
                    ),
                    regions_cell(self.result, edge.domain),
                ]
            )
        table = without_blank_columns(Table(["Player", "Opponent", "Best response", "Tie", "When", "Regions"], rows))
        ties_broken = not repeated.weak and any(edge.tied for edge in edges)
        notes: list[Line] = ["Where Q-values tie, the lowest-numbered action wins."] * ties_broken
        bound = "" if self.result.complete else "at least "
        return Document(
            f"{repeated.game.name}: {bound}{counted(len(edges), 'best-response edge')}",
            phrases.repeated_facts(repeated),
            [*([table] if rows else []), *undecided_tables(self.result.undecided, limit)],
            [*cut_note(len(edges), limit, "edges"), *notes],
        )


def edge_fields(edge: Edge | response_map.BestResponse) -> dict[str, Any]:
    opponent = edge.opponents[0] if len(edge.opponents) == 1 else edge.opponents
    return {"player": edge.player + 1, "opponent": opponent, "response": edge.response, "tied": edge.tied}

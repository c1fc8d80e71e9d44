"""The claim of a partition into regions, and the values that support its best responses."""

from typing import Any

from enumerator import limits
from enumerator.cells.regions import Regions
from enumerator.certificates.census import witness_entry
from enumerator.certificates.checker.regions import best_when, edge_play
from enumerator.certificates.evidence import Evidence
from enumerator.errors import InputError


def regions_claim(result: Regions, evidence: Evidence) -> dict[str, Any]:
    conditions = sum(len(group.domain.conditions) for group in result.labels.groups)
    if result.count * conditions > limits.REGION_CONDITIONS:
        raise InputError(
            f"A certificate would test {conditions:,} conditions in each of {result.count:,} regions, and the limit "
            f"is {limits.REGION_CONDITIONS:,} tests. Narrow the slice with --assume, or use `absorbing --certificate`."
        )
    return {
        "edges": [
            {"player": e.player + 1, "opponents": e.opponents, "response": e.response} for e in result.labels.edges
        ],
        "regions": [
            {
                "number": cell.number,
                "pieces": [list(map(str, piece)) for piece in cell.pieces],
                **witness_entry(cell.witness, evidence.space.names),
                "groups": cell.label.groups,
                "edges": cell.label.edges,
            }
            for cell in result.cells
        ],
    }


def edge_values(edge: dict[str, Any], evidence: Evidence) -> list[tuple[int, int]]:
    play, states = edge_play(evidence.game, edge), evidence.game.states
    rows = evidence.rows([play[state] for state in states], states)
    # Forming the inequalities records their factors.
    best_when(evidence.values, edge["player"] - 1, play, dict(rows))
    return rows

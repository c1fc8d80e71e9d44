"""Which pairs are absorbing in the 12 symmetric and the 144 strict ordinal 2×2 games."""

from functools import cache

import enumerator
from enumerator.census.compare import Comparison
from enumerator.game.sources.groups import ORDINAL, SYMMETRIC
from enumerator.render.document import Document, Table
from enumerator.render.writers.markup import to_markdown


@cache
def atlas(group: str, memory: int = 1) -> Comparison:
    comparison = enumerator.compare(group, memory=memory, max_time=3600)
    assert comparison.complete, comparison.undecided
    return comparison


def ordinal_table() -> str:
    counts = {ORDINAL[name]: count for name, count in atlas("ordinal-2x2").counts.items()}
    rows = [[row, *(str(counts[row, column]) for column in SYMMETRIC)] for row in SYMMETRIC]
    note = (
        "Player 1 orders its payoffs as in the row's game, and player 2 as in the column's. atlas-ordinal.csv "
        "says which pairs these are."
    )
    title = "Absorbing pairs at memory one in the 144 strict ordinal 2×2 games"
    return to_markdown(Document(title, tables=[Table(["Game", *SYMMETRIC], rows)], notes=[note]))


def memory_table() -> str:
    def counts(game: str, memory: int) -> list[str]:
        pairs = [p.strategies for p in atlas("symmetric-2x2", memory).profiles if game in p.games]
        return [f"{len(pairs):,}", f"{sum(first == second for first, second in pairs):,}"]

    rows = [
        [game, enumerator.load(game).assumptions[0].chain, *counts(game, 1), *counts(game, 2)] for game in SYMMETRIC
    ]
    columns = ["Game", "Ordering", "Memory one", "of which symmetric", "Memory two", "of which symmetric"]
    return to_markdown(Document("Absorbing pairs in the 12 symmetric 2×2 games", tables=[Table(columns, rows)]))


TABLES = {
    "atlas-symmetric.md": lambda: enumerator.show(atlas("symmetric-2x2"), "markdown"),
    "atlas-ordinal.md": ordinal_table,
    "atlas-ordinal.csv": lambda: enumerator.show(atlas("ordinal-2x2"), "csv"),
    "atlas-memory-two.md": memory_table,
}

"""The list of built-in games."""

from collections.abc import Iterator, Sequence
from typing import Any

from enumerator.game.sources.catalogue import Catalogue
from enumerator.render.document import Document, Math, Table, View, joined


class CatalogueView(View[Catalogue]):
    def json(self) -> dict[str, Any]:
        return {"games": [vars(entry) for entry in self.result.games]}

    def records(self) -> Iterator[Sequence[object]]:
        yield ["name", "title", "assumptions", "description"]
        yield from ([e.name, e.title, e.assumptions, e.description] for e in self.result.games)

    def document(self, limit: int) -> Document:
        rows = [(e.name, e.title, joined(map(Math, e.assumptions)), e.description) for e in self.result.games]
        return Document("Built-in games", tables=[Table(["Name", "Game", "Assuming", "Description"], rows)])

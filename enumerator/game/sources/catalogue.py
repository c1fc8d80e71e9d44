"""The built-in games, described."""

from dataclasses import dataclass

from enumerator.game.sources.load import builtin_names, load


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    assumptions: tuple[str, ...]
    description: str


@dataclass(frozen=True)
class Catalogue:
    games: tuple[Entry, ...]


def catalogue() -> Catalogue:
    return Catalogue(tuple(map(_entry, builtin_names())))


def _entry(name: str) -> Entry:
    game = load(name)
    return Entry(name, game.name, tuple(dict.fromkeys(a.chain for a in game.assumptions)), game.description)

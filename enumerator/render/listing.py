"""Profiles at a numeric point, where they have no conditions to show."""

from collections.abc import Iterator, Sequence
from typing import Any

from enumerator.render import phrases
from enumerator.render.absorbing import without_blank_columns
from enumerator.render.document import Cell, Line, Table
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.profiles import Profile


def profile_json(profile: Profile) -> dict[str, Any]:
    return _fields(profile) | {"play": list(map(phrases.cycle_json, profile.cycles))}


def profile_records(repeated: RepeatedGame, profiles: Sequence[Profile]) -> Iterator[Sequence[object]]:
    strategies = (f"strategy_{player + 1}" for player in repeated.game.players)
    yield [*strategies, "symmetry", "behaviour", "cooperation", "memory", "play"]
    for p in profiles:
        cycles = [",".join(cycle.labels) for cycle in p.cycles]
        yield [*p.strategies, p.symmetry, p.behaviour, p.cooperation, p.memory, cycles]


def profile_tables(repeated: RepeatedGame, profiles: Sequence[Profile], title: str = "") -> list[Table]:
    namer = phrases.Namer(repeated)

    def row(profile: Profile) -> list[Cell]:
        used: list[Line] = [f"(memory {profile.memory})"] if profile.memory < repeated.memory > 1 else []
        kind = ", ".join(filter(None, (profile.symmetry, profile.behaviour)))
        return [[*namer.profile(profile.strategies), *used], kind, list(map(phrases.cycle_line, profile.cycles))]

    table = Table(["Strategies", "Class", "Play: average payoff"], list(map(row, profiles)), title)
    return [without_blank_columns(table)] if profiles else []


def _fields(profile: Profile) -> dict[str, Any]:
    return {name: getattr(profile, name) for name in ("strategies", "symmetry", "behaviour", "cooperation", "memory")}

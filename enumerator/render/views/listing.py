"""Profiles as rows, alike in every report that lists them."""

from collections.abc import Iterator, Sequence
from typing import Any

from enumerator.render import phrases
from enumerator.render.document import Cell, Line, Table, without_blank_columns
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.profiles import Profile, UndecidedProfile


def cycles_heading(repeated: RepeatedGame) -> str:
    return f"{phrases.play_heading(repeated)}: average payoff"


def profile_headings(repeated: RepeatedGame) -> list[str]:
    return ["Strategies", "Class", cycles_heading(repeated)]


def profile_fields(profile: Profile) -> dict[str, Any]:
    return {
        "strategies": profile.strategies,
        "symmetry": profile.symmetry,
        "behaviour": profile.behaviour,
        "cooperation": None if profile.cooperation is None else str(profile.cooperation),
        "memory": profile.memory,
        "play": list(map(phrases.cycle_json, profile.cycles)),
    }


def profile_records(repeated: RepeatedGame, profiles: Sequence[Profile]) -> Iterator[Sequence[object]]:
    strategies = (f"strategy_{player + 1}" for player in repeated.game.players)
    yield [*strategies, "symmetry", "behaviour", "cooperation", "memory", "play"]
    for p in profiles:
        cycles = "; ".join(",".join(cycle.labels) for cycle in p.cycles)
        yield [*p.strategies, p.symmetry, p.behaviour, p.cooperation, p.memory, cycles]


def profile_cells(profile: Profile, repeated: RepeatedGame, namer: phrases.Namer) -> list[Cell]:
    """Under `profile_headings`."""
    used: list[Line] = [f"(memory {profile.memory})"] if profile.memory < repeated.memory > 1 else []
    return [
        [*namer.profile(profile.strategies), *used],
        ", ".join(filter(None, (profile.symmetry, phrases.behaviour_label(profile.cooperation)))),
        list(map(phrases.cycle_line, profile.cycles)),
    ]


def profile_tables(repeated: RepeatedGame, profiles: Sequence[Profile], title: str = "") -> list[Table]:
    namer = phrases.Namer(repeated)
    rows = [profile_cells(profile, repeated, namer) for profile in profiles]
    return [without_blank_columns(Table(profile_headings(repeated), rows, title))] if rows else []


def undecided_tables(undecided: Sequence[UndecidedProfile], limit: int) -> list[Table]:
    rows: list[list[Cell]] = [[list(entry.strategies), entry.reason] for entry in undecided[:limit]]
    return [Table(["Strategies", "Reason"], rows, f"Undecided: {len(undecided):,}")] if rows else []

"""Profiles as rows, alike in every report that lists them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from enumerator.census.profile_list import Column, Profiles
from enumerator.game.states import StochasticGame
from enumerator.render import phrases
from enumerator.render.document import Cell, Line, Table, without_blank_columns
from enumerator.render.views.plays import described
from enumerator.render.writers.data import Records, members
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.play.classes import behaviour
from enumerator.repeated.profiles import Domain, Profile, UndecidedProfile


def cycles_heading(repeated: RepeatedGame) -> str:
    return f"{phrases.play_heading(repeated)}: average payoff"


def profile_headings(repeated: RepeatedGame) -> list[str]:
    return ["Strategies", "Class", cycles_heading(repeated)]


def profile_noun(repeated: RepeatedGame, noun: str = "profile") -> str:
    return f"{equilibrium_word(repeated)} {noun}"


def equilibrium_word(repeated: RepeatedGame) -> str:
    return "subgame-perfect" if repeated.weak else "absorbing"


def why_none(repeated: RepeatedGame, kind: str) -> str:
    """Why no profile of this kind is listed, and what to try."""
    if repeated.weak:
        return f"In every {kind} some deviation gains. `check` shows where."
    ties = "--weak counts ties as best responses, which gives the subgame-perfect profiles."
    for player, process in enumerate(repeated.valued):
        if len(process.rewards[0]) == 1 < max(repeated.action_counts(player)):
            return f"Player {player + 1}'s payoffs are all equal, so every Q-value ties; a tie is not absorbing. {ties}"
    general = f"In every {kind} some deviation gains or ties, and a tie is not absorbing. `check` shows where. {ties}"
    return equivalent_actions(repeated) or general


def equivalent_actions(repeated: RepeatedGame) -> str:
    """Why no profile at all is absorbing, if in some state a player's choice changes nothing."""
    environment = repeated.environment
    for index, subgame in enumerate(environment.subgames):
        for player, process in enumerate(repeated.acting):
            prospects, options = process.prospects[index], (by_player[player] for by_player in subgame.deviations)
            if subgame.shape[player] > 1 and all(prospects[o] == prospects[own[0]] for own in options for o in own):
                state = repeated.layout.names[environment.faced.index(index)]
                remedy = (
                    "give the player only one action there: `payoffs = [[0]]` is a state in which nobody chooses"
                    if type(repeated.game) is StochasticGame
                    else "merge those actions"
                )
                return (
                    f"{f'In the state {state}, player' if state != '*' else 'Player'} {player + 1}'s actions all give "
                    "it the same payoff and the same next states. So they tie in every profile, and a tie is not "
                    f"absorbing. Either count ties as best responses with --weak, or {remedy}."
                )
    return ""


def profiles_json(profiles: Profiles, more: Callable[[Domain], dict[str, Any]] | None = None) -> Records:
    """`more` adds the fields of each domain. Profiles share most of their text, so each part is encoded once."""
    memories = Column(range(profiles.repeated.memory + 1), profiles.memories)
    columns = [
        profiles.symmetries.map(lambda symmetry: members({"symmetry": symmetry})),
        profiles.cooperations.map(lambda share: members({"behaviour": behaviour(share), "cooperation": share})),
        memories.map(lambda memory: members({"memory": memory})),
        profiles.cycles.map(lambda cycles: members({"play": list(map(phrases.cycle_json, cycles))})),
        *([profiles.domains.map(lambda domain: members(more(domain)))] if more else []),
    ]
    # Strategies are digits and commas, which need no escaping.
    strategies = ('"strategies": ["' + '", "'.join(own) + '"]' for own in profiles.strategies())
    return Records("{" + ", ".join(parts) + "}" for parts in zip(strategies, *columns, strict=True))


def profile_records(repeated: RepeatedGame, profiles: Sequence[Profile]) -> Iterator[Sequence[object]]:
    strategies = (f"strategy_{player + 1}" for player in repeated.game.players)
    yield [*strategies, "symmetry", "behaviour", "cooperation", "memory", "play"]
    for p in profiles:
        cycles = "; ".join(",".join(cycle.labels) for cycle in p.cycles)
        yield [*p.strategies, p.symmetry, p.behaviour, p.cooperation, p.memory, cycles]


def profile_cells(profile: Profile, repeated: RepeatedGame, namer: phrases.Namer) -> list[Cell]:
    """Under `profile_headings`."""
    used: list[Line] = [f"(memory {profile.memory})"] if profile.memory < repeated.memory > 1 else []
    # CC asks for the highest price alone, so beside Δ it would call collusion at any other price no cooperation.
    priced = any(cycle.profit_gain is not None for cycle in profile.cycles)
    return [
        [*described(profile.strategies, namer), *used],
        ", ".join(filter(None, (profile.symmetry, "" if priced else phrases.behaviour_label(profile.cooperation)))),
        list(map(phrases.cycle_line, profile.cycles)),
    ]


def profile_tables(repeated: RepeatedGame, profiles: Sequence[Profile], title: str = "") -> list[Table]:
    namer = phrases.Namer(repeated)
    rows = [profile_cells(profile, repeated, namer) for profile in profiles]
    return [without_blank_columns(Table(profile_headings(repeated), rows, title))] if rows else []


def undecided_tables(undecided: Sequence[UndecidedProfile], limit: int) -> list[Table]:
    rows: list[list[Cell]] = [[list(entry.strategies), entry.reason] for entry in undecided[:limit]]
    return [Table(["Strategies", "Reason"], rows, f"Undecided: {len(undecided):,}")] if rows else []

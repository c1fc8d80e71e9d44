"""Several games' absorbing profiles, side by side."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from enumerator.census.compare import Comparison, Shared
from enumerator.errors import MORE_TIME
from enumerator.render import phrases
from enumerator.render.document import Cell, Document, Line, Table, View, counted, cut_note, without_blank_columns

_COLUMNS = 12
_NAMED = 4


class ComparisonView(View[Comparison]):
    def json(self) -> dict[str, Any]:
        result = self.result
        return {
            "games": result.games,
            "complete": result.complete,
            "counts": result.counts,
            "common": result.common,
            "profiles": [profile._asdict() for profile in result.profiles],
            "undecided": [entry._asdict() for entry in result.undecided],
            "details": list(map(phrases.repeated_json, result.repeated.values())),
        }

    def records(self) -> Iterator[Sequence[object]]:
        """A column for each game. A profile without a row is absorbing in none that is decided."""
        result = self.result
        players = next(iter(result.repeated.values())).game.players
        left = {(entry.game, entry.strategies) for entry in result.undecided}
        holders = {strategies: () for _, strategies in left if strategies} | dict(result.profiles)
        yield [*(f"strategy_{player + 1}" for player in players), *result.games]
        for strategies, games in sorted(holders.items()):
            open_in = [(game, strategies) in left or (game, None) in left for game in result.games]
            marks = ("undecided" if is_open else g in games for g, is_open in zip(result.games, open_in, strict=True))
            yield [*strategies, *marks]

    def document(self, limit: int) -> Document:
        result = self.result
        widest = sorted(result.profiles, key=lambda profile: -len(profile.games))
        open_rows: list[list[Cell]] = [[e.game, list(e.strategies or ["all"]), e.reason] for e in result.undecided]
        tables = [
            self._by_game(limit),
            self._by_profile(widest[:limit]),
            Table(["Game", "Strategies", "Reason"], open_rows[:limit], f"Undecided: {len(open_rows):,}"),
        ]
        found = f"{'' if result.complete else 'at least '}{counted(len(widest), 'profile')}"
        return Document(
            f"{counted(len(result.games), 'game')}: {found} absorbing somewhere",
            self._shared_facts,
            [table for table in tables if table.rows],
            [*cut_note(len(result.games), limit, "games"), *cut_note(len(widest), limit, "profiles"), *self._notes()],
        )

    @cached_property
    def _facts(self) -> dict[str, dict[str, Line]]:
        """The states are listed only if all the games label them alike."""
        games = self.result.repeated
        alike = len({repeated.game.actions for repeated in games.values()}) == 1
        return {
            name: dict(phrases.repeated_facts(repeated)) | ({} if alike else {"Memory": str(repeated.memory)})
            for name, repeated in games.items()
        }

    @cached_property
    def _shared_facts(self) -> list[tuple[str, Line]]:
        first, *others = self._facts.values()
        return [fact for fact in first.items() if all(fact in facts.items() for facts in others)]

    @cached_property
    def _namers(self) -> list[phrases.Namer]:
        """One for each meaning that the games give to the action numbers."""
        kinds = {(r.game.actions, r.cooperate): r for r in self.result.repeated.values()}
        return list(map(phrases.Namer, kinds.values()))

    def _strategies(self, strategies: Sequence[str]) -> str:
        """With names only where all the games agree on them."""
        first, *others = (namer.profile(strategies) for namer in self._namers)
        digits = strategies[:1] if len(set(strategies)) == 1 else strategies
        return " vs ".join(map(str, first if all(other == first for other in others) else digits))

    def _by_game(self, limit: int) -> Table:
        alone = Counter(profile.games[0] for profile in self.result.profiles if len(profile.games) == 1)
        left = {entry.game for entry in self.result.undecided}
        rows: list[list[Cell]] = [
            [
                name,
                self._own_facts(name),
                f"{'at least ' * (name in left)}{count:,}",
                f"{alone[name]:,}" * self.result.complete,
            ]
            for name, count in list(self.result.counts.items())[:limit]
        ]
        return without_blank_columns(Table(["Game", "Setting", "Absorbing", "Only here"], rows))

    def _own_facts(self, name: str) -> list[Line]:
        own = (fact for fact in self._facts[name].items() if fact not in self._shared_facts)
        return [line if isinstance(line, tuple) else (f"{label}: ", line) for label, line in own]

    def _by_profile(self, profiles: Sequence[Shared]) -> Table:
        games = self.result.games
        if len(games) > _COLUMNS:
            listed: list[list[Cell]] = [
                [self._strategies(p.strategies), f"{len(p.games):,}", _some(p.games)] for p in profiles
            ]
            return Table(["Strategies", "Games", "Absorbing in"], listed)
        left = {(entry.game, entry.strategies) for entry in self.result.undecided}

        def mark(profile: Shared, game: str) -> str:
            return "✓" if game in profile.games else "?" * bool(left & {(game, profile.strategies), (game, None)})

        return Table(
            ["Strategies", *games], [[self._strategies(p.strategies), *(mark(p, g) for g in games)] for p in profiles]
        )

    def _notes(self) -> Iterator[Line]:
        result = self.result
        if len({repeated.cooperate for repeated in result.repeated.values()} - {None}) > 1:
            yield "The games' cooperative actions have different numbers, and strategies are matched by number."
        if not result.complete:
            yield f"Incomplete: some games are not fully decided. {MORE_TIME}"
            return
        common = list(map(self._strategies, result.common[:_NAMED]))
        more = f" and {len(result.common) - _NAMED:,} more" * (len(result.common) > _NAMED)
        yield f"Absorbing in every game: {', '.join(common) or 'none'}{more}. `absorbing GAME` gives the conditions."


def _some(games: Sequence[str]) -> str:
    return ", ".join(games[:_NAMED]) + ", …" * (len(games) > _NAMED)

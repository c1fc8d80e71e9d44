"""The census as a report."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, Literal

from enumerator.census.census import Census
from enumerator.render import phrases
from enumerator.render.document import Cell, Document, Line, Table, View, counted, cut_note, without_blank_columns
from enumerator.render.views.listing import (
    cycles_heading,
    profile_cells,
    profile_fields,
    profile_headings,
    profile_records,
    undecided_tables,
)
from enumerator.render.views.region_column import regions_cell, regions_json
from enumerator.repeated.profiles import Domain, Profile

Grouping = Literal["none", "condition", "play"]


class CensusView(View[Census]):
    def __init__(self, result: Census, group: Grouping | None = None) -> None:
        """By default, profiles are grouped by condition when they are too many to list; at a point, by play."""
        super().__init__(result)
        self.group = group
        self.symbolic = bool(result.repeated.game.free(("delta", "epsilon")))

    def json(self) -> dict[str, Any]:
        where = cache(lambda domain: phrases.domain_json(domain) | regions_json(self.result, domain))
        return phrases.repeated_json(self.result.repeated) | {
            "complete": self.result.complete,
            "count": self.result.count,
            **({"reason": self._why_none()} if self._proved_empty else {}),
            "profiles": [profile_fields(profile) | where(profile.domain) for profile in self.result.profiles],
            "undecided": [entry._asdict() for entry in self.result.undecided],
        }

    def records(self) -> Iterator[Sequence[object]]:
        header, *rows = profile_records(self.result.repeated, self.result.profiles)
        yield [*header, "conditions", "witness", "undecided"]
        for row, profile in zip(rows, self.result.profiles, strict=True):
            yield [*row, profile.conditions, profile.witness, None]
        for strategies, reason in self.result.undecided:
            yield [*strategies, *[None] * (len(header) + 2 - len(strategies)), reason]

    def document(self, limit: int) -> Document:
        census = self.result
        automatic: Grouping = "none" if census.count <= limit else "condition" if self.symbolic else "play"
        group = self.group or automatic
        groups = [] if group == "none" else self._groups(group)
        table = self._summary(groups[:limit], group) if groups else self._listing(census.profiles[:limit])
        notes = cut_note(len(groups), limit, "groups") if groups else cut_note(census.count, limit, "profiles")
        kind = self._kind("absorbing profile")
        return Document(
            f"{census.repeated.game.name}: {'' if census.complete else 'at least '}{counted(census.count, kind)}",
            phrases.repeated_facts(census.repeated),
            [
                *([without_blank_columns(table)] if census.count else []),
                *undecided_tables(census.undecided, limit),
            ],
            [*notes, *self._conclusion()],
        )

    @cached_property
    def _namer(self) -> phrases.Namer:
        return phrases.Namer(self.result.repeated)

    @property
    def _proved_empty(self) -> bool:
        return self.result.complete and not self.result.count

    def _kind(self, noun: str) -> str:
        filters = ("full or partial CC" if name == "CC" else name for name in self.result.filters)
        return " ".join([*filters, noun])

    def _listing(self, profiles: Sequence[Profile]) -> Table:
        conditions = cache(self._conditions)
        rows = [[*self._cells(p), conditions(p.domain), regions_cell(self.result, p.domain)] for p in profiles]
        return Table([*profile_headings(self.result.repeated), "Absorbing when", "Regions"], rows)

    def _groups(self, group: Grouping) -> list[list[Profile]]:
        """Each group starts with its most familiar profile, and those with the simplest examples come first."""
        groups: dict[Hashable, list[Profile]] = defaultdict(list)
        for profile in self.result.profiles:
            groups[profile.domain if group == "condition" else profile.cycles].append(profile)
        ordered = [sorted(members, key=self._familiarity) for members in groups.values()]
        return sorted(ordered, key=lambda members: (*self._familiarity(members[0]), -len(members)))

    def _familiarity(self, profile: Profile) -> tuple[bool, int, bool]:
        return profile.strategies[0] not in self._namer.names[0], profile.memory, profile.symmetry != "Sym"

    def _summary(self, groups: list[list[Profile]], group: Grouping) -> Table:
        rows: list[list[Cell]] = []
        for members in groups:
            example, _, play = self._cells(members[0])
            shared = self._conditions(members[0].domain) if group == "condition" else play
            rows.append([shared, self._tally(members), example])
        heading = "Absorbing when" if group == "condition" else cycles_heading(self.result.repeated)
        return Table([heading, "Profiles", "Example"], rows)

    def _tally(self, profiles: Sequence[Profile]) -> list[Line]:
        memory = self.result.repeated.memory
        behaviours = Counter(phrases.behaviour_class(profile.cooperation) for profile in profiles)
        counts = {
            "Sym": sum(profile.symmetry == "Sym" for profile in profiles),
            "CC": behaviours["CC"],
            "partial CC": behaviours["partial CC"],
            "shorter memory": sum(profile.memory < memory for profile in profiles) if memory > 1 else 0,
        }
        return [f"{len(profiles):,}", *(f"{count:,} {label}" for label, count in counts.items() if count)]

    def _cells(self, profile: Profile) -> list[Cell]:
        return profile_cells(profile, self.result.repeated, self._namer)

    def _conditions(self, domain: Domain) -> list[Line]:
        return phrases.domain_lines(domain) if self.symbolic else []

    def _conclusion(self) -> list[Line]:
        census = self.result
        if not census.complete:
            return [
                f"Incomplete: {counted(len(census.undecided), 'profile')} undecided. Raise --timeout or --max-time."
            ]
        if self._proved_empty:
            return [self._why_none()]
        classes = Counter(profile.symmetry for profile in census.profiles)
        classes.update(phrases.behaviour_class(profile.cooperation) for profile in census.profiles)
        order = ("Sym", "CM", "CS", "Com", "Asym", *phrases.BEHAVIOURS)
        totals = ", ".join(f"{classes[label]:,} {label}" for label in order if classes[label])
        return [
            f"{totals}. " * bool(totals)
            + f"Complete: every other {self._kind('profile')} is proved not to be absorbing."
        ]

    def _why_none(self) -> str:
        game = self.result.repeated.game
        for player in game.players:
            if game.shape[player] > 1 and all(row[player] == game.payoffs[0][player] for row in game.payoffs):
                return f"Player {player + 1}'s payoffs are all equal, so every Q-value ties; a tie is not absorbing."
        kind = self._kind("profile")
        return f"In every {kind} some deviation gains or ties, and a tie is not absorbing. `check` shows where."

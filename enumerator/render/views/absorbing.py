"""The census as a report."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np

from enumerator.census.census import Census
from enumerator.census.search.groups import as_bytes
from enumerator.render import phrases
from enumerator.render.document import Cell, Document, Line, Table, View, counted, cut_note, without_blank_columns
from enumerator.render.views.listing import (
    cycles_heading,
    equilibrium_word,
    profile_cells,
    profile_headings,
    profile_noun,
    profile_records,
    profiles_json,
    undecided_tables,
    why_none,
)
from enumerator.render.views.region_column import regions_cell, regions_json
from enumerator.repeated.environment import Flags, Integers
from enumerator.repeated.profiles import Domain, Profile
from enumerator.repeated.strategies import named_strategies

Grouping = Literal["none", "condition", "play"]

_SYMMETRIES = ("Sym", "CM", "CS", "Com", "Asym")
_TALLIED = ("Sym", "CC", "partial CC", "shorter memory")


class CensusView(View[Census]):
    def __init__(self, result: Census, group: Grouping | None = None) -> None:
        """By default, profiles are grouped by condition when they are too many to list; at a point, by play."""
        super().__init__(result)
        self.group = group
        self.symbolic = bool(result.repeated.free)

    def json(self) -> dict[str, Any]:
        def where(domain: Domain) -> dict[str, Any]:
            return phrases.domain_json(domain) | regions_json(self.result, domain)

        return phrases.repeated_json(self.result.repeated) | {
            "complete": self.result.complete,
            "count": self.result.count,
            **({"reason": self._why_none()} if self._proved_empty else {}),
            "profiles": profiles_json(self.result.profiles, where),
            "undecided": [entry._asdict() for entry in self.result.undecided],
        }

    def records(self) -> Iterator[Sequence[object]]:
        rows = profile_records(self.result.repeated, self.result.profiles)
        header = next(rows)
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
        kind = self._kind(profile_noun(census.repeated))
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
        return Table([*profile_headings(self.result.repeated), self._when, "Regions"], rows)

    def _groups(self, group: Grouping) -> list[Integers]:
        """The rows of each group, its most familiar profile first. Groups with the simplest examples come first."""
        profiles = self.result.profiles
        places = (profiles.domains if group == "condition" else profiles.cycles).places
        strangeness = self._strangeness()
        order = np.lexsort([strangeness, places])
        groups = np.split(order, np.flatnonzero(np.diff(places[order])) + 1) if len(order) else []
        return sorted(groups, key=lambda rows: (strangeness[rows[0]], -len(rows), rows.min()))

    def _strangeness(self) -> Integers:
        """Least for named strategies, then for short memories, then for symmetric profiles."""
        profiles, repeated = self.result.profiles, self.result.repeated
        strategies = repeated.strategies(profiles.plays, 0)
        rows = as_bytes(
            np.array(list(named_strategies(repeated, 0).values()), dtype=strategies.dtype).reshape(
                -1, strategies.shape[1]
            )
        )
        unnamed = ~np.isin(as_bytes(strategies), rows)
        return np.ravel_multi_index(
            [unnamed, profiles.memories, ~profiles.symmetries.equals("Sym")], (2, repeated.memory + 1, 2)
        )

    def _summary(self, groups: list[Integers], group: Grouping) -> Table:
        rows: list[list[Cell]] = []
        for members in groups:
            first = self.result.profiles[members[0]]
            example, _, play = self._cells(first)
            shared = self._conditions(first.domain) if group == "condition" else play
            rows.append([shared, [f"{len(members):,}", *self._tally(members, _TALLIED)], example])
        heading = self._when if group == "condition" else cycles_heading(self.result.repeated)
        return Table([heading, "Profiles", "Example"], rows)

    def _tally(self, rows: Integers | slice, classes: Sequence[str]) -> list[str]:
        counts = ((np.count_nonzero(self._classes[name][rows]), name) for name in classes)
        return [f"{count:,} {name}" for count, name in counts if count]

    @cached_property
    def _classes(self) -> dict[str, Flags]:
        profiles, memory = self.result.profiles, self.result.repeated.memory
        behaviours = profiles.cooperations.map(phrases.behaviour_class)
        return {
            **{name: profiles.symmetries.equals(name) for name in _SYMMETRIES},
            **{name: behaviours.equals(name) for name in phrases.BEHAVIOURS},
            "shorter memory": (profiles.memories < memory) & (memory > 1),
        }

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
        totals = ", ".join(self._tally(slice(None), [*_SYMMETRIES, *phrases.BEHAVIOURS]))
        proved = f"every other {self._kind('profile')} is proved not to be {equilibrium_word(census.repeated)}"
        return [f"{totals}. " * bool(totals) + f"Complete: {proved}."]

    @property
    def _when(self) -> str:
        return f"{equilibrium_word(self.result.repeated).capitalize()} when"

    def _why_none(self) -> str:
        return why_none(self.result.repeated, self._kind("profile"))

"""The census as a report."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from enumerator.census.census import Census
from enumerator.census.cycles import shortest_first
from enumerator.census.examples import by_simplicity, is_named
from enumerator.errors import MORE_TIME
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
from enumerator.render.views.plays import MIRROR_KEY, MIRRORED, described, in_common, wanted_cycle
from enumerator.render.views.region_column import regions_cell, regions_json
from enumerator.repeated.environments.environment import Flags, Integers
from enumerator.repeated.play.cycles import Cycle
from enumerator.repeated.profiles import Domain, Profile

Grouping = Literal["none", "condition", "play"]
_Wording = Callable[[Domain], list[Line]]

_SYMMETRIES = ("Sym", "CM", "CS", "Com", "Asym")
_TALLIED = ("Sym", "CC", "partial CC", "shorter memory")


class _Play(NamedTuple):
    cycle: Cycle
    places: list[int]
    """Of the lists of cycles that hold it."""
    mirrored: bool


class CensusView(View[Census]):
    def __init__(self, result: Census, group: Grouping | None = None) -> None:
        """By default, mirror images share a row. Too many rows are summarised by play, and then by condition."""
        super().__init__(result)
        self.group = group
        self.symbolic = bool(result.repeated.free)

    def json(self) -> dict[str, Any]:
        def where(domain: Domain) -> dict[str, Any]:
            return phrases.domain_json(domain) | regions_json(self.result, domain)

        return phrases.repeated_json(self.result.repeated) | {
            **({"play": play} if (play := wanted_cycle(self.result.repeated, self.result.wanted)) else {}),
            **({"recovers": True} if self.result.wanted.recovers else {}),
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
        return self._document(limit, phrases.domain_lines)

    def for_paper(self, limit: int) -> Document:
        return self._document(limit, lambda domain: phrases.conditions(domain.conditions))

    def _document(self, limit: int, wording: _Wording) -> Document:
        census = self.result
        tables, notes = self._tables(limit, cache(wording) if self.symbolic else lambda _: [])
        kind = self._kind(counted(census.count, profile_noun(census.repeated)).partition(" ")[2], census.count != 1)
        return Document(
            f"{census.repeated.game.name}: {'' if census.complete else 'at least '}{census.count:,} {kind}",
            phrases.repeated_facts(census.repeated),
            [*map(without_blank_columns, tables), *undecided_tables(census.undecided, limit)],
            [*notes, *self._conclusion()],
        )

    def _tables(self, limit: int, wording: _Wording) -> tuple[list[Table], list[Line]]:
        """With their notes."""
        census = self.result
        if not census.count:
            return [], []
        if self.group == "none":
            rows = [(profile, False) for profile in census.profiles[:limit]]
            return [self._listing(rows, wording)], cut_note(census.count, limit, "profiles")
        if self.group:
            groups = self._groups(self.group)
            return [self._summary(groups[:limit], self.group, wording)], cut_note(len(groups), limit, "groups")
        if census.count <= 2 * limit and len(rows := self._folded()) <= limit:
            return [self._listing(rows, wording)], []
        plays = self._plays()
        tables, notes = [self._by_play(plays[:limit])], cut_note(len(plays), limit, "plays")
        if not self.symbolic:
            return tables, [*notes, "--play keeps the profiles of one play, and --group none lists them."]
        groups = self._groups("condition")
        tables.append(replace(self._summary(groups[:limit], "condition", wording), title="By condition"))
        exact = "`sustain` gives the exact conditions for each play, and --play keeps its profiles."
        return tables, [*notes, *cut_note(len(groups), limit, "groups"), exact]

    def _folded(self) -> list[tuple[Profile, bool]]:
        """The first of each two profiles that are mirror images, and whether it stands for both."""
        profiles = list(self.result.profiles)
        if len(self.result.repeated.players) != 2 or not self.result.repeated.symmetric:
            return [(profile, False) for profile in profiles]
        places = {profile.strategies: place for place, profile in enumerate(profiles)}
        images = (places.get(profile.strategies[::-1], place) for place, profile in enumerate(profiles))
        return [(profiles[place], place < image) for place, image in enumerate(images) if place <= image]

    def _plays(self) -> list[_Play]:
        """The shortest first, and only the first of two that are mirror images."""
        lists, holders = self.result.profiles.cycles, defaultdict(list)
        for place in np.flatnonzero(np.bincount(lists.places)).tolist():
            for cycle in lists.entries[place]:
                holders[cycle].append(place)
        plays: dict[Cycle, _Play] = {}
        for cycle in sorted(holders, key=shortest_first):
            if (image := self.result.mirrors.get(cycle)) in plays and image:
                plays[image] = plays[image]._replace(mirrored=True)
            else:
                plays[cycle] = _Play(cycle, holders[cycle], mirrored=False)
        return list(plays.values())

    def _by_play(self, plays: Sequence[_Play]) -> Table:
        """Only counts, which need no proofs."""
        profiles, repeated = self.result.profiles, self.result.repeated
        lists = profiles.cycles
        always = profiles.domains.map(lambda domain: not domain.conditions).equals(True)
        counts, certain = (
            np.bincount(own, minlength=len(lists.entries)) for own in (lists.places, lists.places[always])
        )
        rows: list[list[Cell]] = []
        for cycle, places, mirrored in plays:
            recovering = counts[[place for place in places if len(lists.entries[place]) == 1]].sum()
            row: list[Cell] = [[phrases.cycle_line(cycle), *[MIRRORED] * mirrored], f"{counts[places].sum():,}"]
            row.append("" if self.result.wanted.recovers else f"{recovering:,}")
            if self.symbolic:
                rows.append([*row, f"{certain[places].sum():,}"])
            else:
                members = np.flatnonzero(np.isin(lists.places, places))
                familiar = members[self._strangeness[members] == self._strangeness[members].min()]
                simplest = profiles[familiar[by_simplicity(repeated, profiles.plays[familiar])[0]]]
                shared = in_common(repeated, profiles.plays[members])
                rows.append([*row, shared, described(simplest.strategies, self._namer)])
        more = ["Always absorbing"] if self.symbolic else ["In common", "Example"]
        key = [MIRROR_KEY + " It has as many profiles again."] * any(play.mirrored for play in plays)
        return Table([cycles_heading(repeated), "Profiles", "With recovery", *more], rows, key=key)

    @cached_property
    def _namer(self) -> phrases.Namer:
        return phrases.Namer(self.result.repeated)

    @property
    def _proved_empty(self) -> bool:
        return self.result.complete and not self.result.count

    def _kind(self, noun: str, plural: bool = False) -> str:
        """The noun with the filters that were asked for."""
        wanted, ending = self.result.wanted, "" if plural else "s"
        filters = ("full or partial CC" if name == "CC" else name for name in self.result.filters)
        play = " → ".join(wanted_cycle(self.result.repeated, wanted))
        if wanted.recovers:
            noun += f" that lead{ending} to {play or 'one play'} from every state"
        elif play:
            noun += f" that sustain{ending} {play}"
        return " ".join([*filters, noun])

    def _listing(self, profiles: Sequence[tuple[Profile, bool]], wording: _Wording) -> Table:
        rows: list[list[Cell]] = []
        for profile, mirrored in profiles:
            strategies, *rest = profile_cells(profile, self.result.repeated, self._namer)
            if mirrored and isinstance(strategies, list):
                strategies = [*strategies, MIRRORED]
            rows.append([strategies, *rest, wording(profile.domain), regions_cell(self.result, profile.domain)])
        key = [MIRROR_KEY] * any(mirrored for _, mirrored in profiles)
        return Table([*profile_headings(self.result.repeated), self._when, "Regions"], rows, key=key)

    def _groups(self, group: Grouping) -> list[Integers]:
        """The rows of each group, its most familiar profile first. Groups with the simplest examples come first."""
        profiles = self.result.profiles
        places = (profiles.domains if group == "condition" else profiles.cycles).places
        strangeness = self._strangeness
        order = np.lexsort([strangeness, places])
        groups = np.split(order, np.flatnonzero(np.diff(places[order])) + 1) if len(order) else []
        return sorted(groups, key=lambda rows: (strangeness[rows[0]], -len(rows), rows.min()))

    @cached_property
    def _strangeness(self) -> Integers:
        """Least for named strategies, then for short memories, then for symmetric profiles."""
        profiles, repeated = self.result.profiles, self.result.repeated
        unnamed = ~is_named(repeated, profiles.plays, 0)
        return np.ravel_multi_index(
            [unnamed, profiles.memories, ~profiles.symmetries.equals("Sym")], (2, repeated.memory + 1, 2)
        )

    def _summary(self, groups: list[Integers], group: Grouping, wording: _Wording) -> Table:
        profiles, repeated = self.result.profiles, self.result.repeated
        rows: list[list[Cell]] = []
        for members in groups:
            first = profiles[members[0]]
            example, _, play = profile_cells(first, repeated, self._namer)
            count: Cell = [f"{len(members):,}", *self._tally(members, _TALLIED, len(members))]
            if group == "condition":
                rows.append([wording(first.domain), count, "", example])
            else:
                rows.append([play, count, in_common(repeated, profiles.plays[members]), example])
        heading = self._when if group == "condition" else cycles_heading(repeated)
        return Table([heading, "Profiles", "In common", "Example"], rows)

    def _tally(self, rows: Integers | slice, classes: Sequence[str], size: int | None = None) -> list[str]:
        """Without what the filters say, or CC where Δ measures cooperation. A class of the whole `size` is "all"."""
        implied = ["Sym"] * ("Sym" in self.result.filters) + list(phrases.BEHAVIOURS) * self._priced
        counts = ((int(self._classes[name][rows].sum()), name) for name in classes if name not in implied)
        return [
            f"{'all ' * (count > 1)}{name}" if count == size else f"{count:,} {name}" for count, name in counts if count
        ]

    @cached_property
    def _priced(self) -> bool:
        return any(
            cycle.profit_gain is not None for cycles in self.result.profiles.cycles.entries[:1] for cycle in cycles
        )

    @cached_property
    def _classes(self) -> dict[str, Flags]:
        profiles, memory = self.result.profiles, self.result.repeated.memory
        behaviours = profiles.cooperations.map(phrases.behaviour_class)
        return {
            **{name: profiles.symmetries.equals(name) for name in _SYMMETRIES},
            **{name: behaviours.equals(name) for name in phrases.BEHAVIOURS},
            "shorter memory": (profiles.memories < memory) & (memory > 1),
        }

    def _conclusion(self) -> list[Line]:
        census = self.result
        if not census.complete:
            return [f"Incomplete: {counted(len(census.undecided), 'profile')} undecided. {MORE_TIME}"]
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

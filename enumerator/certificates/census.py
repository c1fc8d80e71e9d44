"""The claim of a census, and the tree of partial profiles that supports it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from enumerator.algebra.numbers import Point
from enumerator.certificates.checker.census import settle
from enumerator.certificates.checker.cores import System
from enumerator.certificates.checker.values import Deviation, Known
from enumerator.certificates.evidence import Evidence, system_of
from enumerator.repeated.profiles import Domain

Listing = Mapping[tuple[str, ...], Domain]
"""The absorbing profiles, by their strategies."""


def census_claim(listing: Listing, names: Sequence[str]) -> dict[str, Any]:
    """Groups are numbered in the order of the listing."""
    numbers = {domain: number for number, domain in enumerate(dict.fromkeys(listing.values()))}
    return {
        "groups": [{"conditions": list(map(str, d.conditions))} | witness_entry(d.witness, names) for d in numbers],
        "profiles": [{"strategies": profile, "group": numbers[domain]} for profile, domain in sorted(listing.items())],
    }


def witness_entry(point: Point, names: Sequence[str]) -> dict[str, Any]:
    """Empty if the point is irrational."""
    rational = all(isinstance(point[name], Fraction) for name in names)
    return {"witness": {name: str(point[name]) for name in names}} if rational else {}


class Tree:
    """Splits on whichever state a deviation waits for, so that most profiles are refuted while still partial."""

    def __init__(self, listing: Listing, evidence: Evidence) -> None:
        self.evidence, self.game, self.values = evidence, evidence.game, evidence.values
        conditions = cache(system_of)
        self._listed = {profile: conditions(domain.conditions) for profile, domain in listing.items()}
        self._reached = 0
        self._refute, self._prove = cache(evidence.refute), cache(evidence.prove)

    def lines(self) -> Iterator[str]:
        return (json.dumps(node, separators=(",", ":")) for node in self._grow({}, {}, frozenset(), []))

    def _grow(self, play: dict[int, int], known: Known, system: System, pending: list[Deviation]) -> Iterator[object]:
        self.evidence.space.budget.check()
        ready = [state for state in play if state not in known and self._gap(play, known, [state]) is None]
        # The values of these states do not depend on how the play is completed.
        rows = self.evidence.rows([play.get(state, 0) for state in self.game.states], ready) if ready else []
        known = known | dict(rows)
        settled, pending = settle(self.values, pending, known)
        new = frozenset(settled) - system
        system |= new
        if new and self._refute(system, new):
            yield [rows, "refuted"]
        elif len(play) < len(self.game.states):
            state = self._gap(play, known, list(pending[0].successors if pending else self.game.states))
            assert state is not None
            yield [rows, "split", state]
            for outcome in self.game.choices(play, state):
                deviations = self.values.added(play, state, outcome)
                yield from self._grow({**play, state: outcome}, known, system, pending + deviations)
        elif (conditions := self._listed.get(self.game.strategies(play))) is None:
            self.evidence.deny(system, settled or system)
            yield [rows, "refuted"]
        else:
            self._prove(conditions, system)
            self._prove(system, conditions)
            self._reached += 1
            if progress := self.evidence.space.budget.progress:
                progress("Writing the certificate", self._reached, len(self._listed))
            yield [rows, "absorbing"]

    def _gap(self, play: dict[int, int], known: Known, reached: list[int]) -> int | None:
        """A state without an outcome that play can lead to from those `reached`."""
        for state in reached:
            if state not in play:
                return state
            if state not in known:
                reached += [s for s in self.values.successors(state, play[state]) if s not in reached]
        return None

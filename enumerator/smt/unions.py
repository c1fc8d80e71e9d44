"""Unions of regions: a few systems that cover many formulas, and a short form of their union.

Samples choose what to try. Every inclusion is proved, boundaries included.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, reduce
from operator import and_, or_

from enumerator.algebra.intervals import Interval
from enumerator.errors import Undecided
from enumerator.smt.space import Region, Space, System

Choice = tuple[System, ...]
"""Holds where one of its systems does."""
Formula = Sequence[Choice]
"""Holds where all of its choices do."""

Grow = Callable[[int, System], Region | None]
"""From the place of a formula and a system that meets it, a part of the whole union that holds all that they do."""


class Union:
    """Regions, and the same set of points as `pieces`. No piece lies within the others."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self.samples = cache(space.cloud.satisfying)
        self.regions: list[Region] = []
        self.pieces: list[System] = []

    def cover(self, formulas: Sequence[Formula], grow: Grow) -> None:
        """Add regions until it is proved that no formula holds outside. `Undecided` leaves a part of the union."""
        self._cover_samples(formulas, grow)
        postponed = []
        for place, formula in enumerate(formulas):
            try:
                self._cover_exactly(place, formula, grow)
            except Undecided:
                self._space.budget.check()
                postponed.append(place)  # a later region may settle it
        for place in postponed:
            self._cover_exactly(place, formulas[place], grow)

    def within(self, system: System, pieces: Sequence[System]) -> bool:
        """Whether one of the pieces holds wherever the system does."""
        if self.samples(system) & ~self._any(pieces):
            return False
        return next(self._solutions(system, _outside(pieces)), None) is None

    def _cover_samples(self, formulas: Sequence[Formula], grow: Grow) -> None:
        """The widest systems first, so that few are needed."""
        everything = self.samples(frozenset())
        masks = [reduce(and_, map(self._any, formula), everything) for formula in formulas]
        left = reduce(or_, masks, 0)
        while left:
            best, widest, covered = 0, System(), 0
            for place in sorted(range(len(masks)), key=lambda place: -(masks[place] & left).bit_count()):
                if (masks[place] & left).bit_count() <= covered.bit_count():
                    break
                system = self._widest(formulas[place], masks[place] & left)
                if (mask := self.samples(system) & left).bit_count() > covered.bit_count():
                    best, widest, covered = place, system, mask
            left &= ~covered
            try:
                region = grow(best, widest)
            except Undecided:
                continue  # the exact pass meets it again if it matters
            if region:
                self._add(region)
                left &= ~self._any(self.pieces)

    def _widest(self, formula: Formula, wanted: int) -> System:
        """A system of the formula that keeps many of the wanted samples, and at least one."""
        chosen: set[System] = set()
        for choice in formula:
            kept = [(wanted & self.samples(system)).bit_count() for system in choice]
            chosen.add(system := choice[kept.index(max(kept))])
            wanted &= self.samples(system)
        return frozenset().union(*chosen)

    def _cover_exactly(self, place: int, formula: Formula, grow: Grow) -> None:
        while True:
            regions = (
                grow(place, system) for system in self._solutions(frozenset(), [*_outside(self.pieces), *formula])
            )
            new = (r for r in regions if r and not self.within(frozenset(r.conditions), self.pieces))
            if (region := next(new, None)) is None:
                return
            self._add(region)

    def _solutions(self, given: System, choices: Formula) -> Iterator[System]:
        """Systems that extend `given`, meet every choice and hold somewhere. Together they hold wherever those do."""
        space = self._space
        space.budget.check()
        if not all(choices):
            return
        given = given.union(*(choice[0] for choice in choices if len(choice) == 1))
        if not space.feasible(given):
            return
        choices = [choice for choice in choices if not any(system <= given for system in choice)]
        if not choices:
            yield given
            return
        if mask := space.cloud.satisfying(given):
            first = min(choices, key=lambda choice: ((mask & self._any(choice)).bit_count(), len(choice)))
        else:
            # No sample shows the way, so look one step ahead.
            narrowed = []
            for choice in choices:
                narrowed.append(tuple(system for system in choice if space.feasible(given | system)))
                if not narrowed[-1]:
                    return
            choices, first = narrowed, min(narrowed, key=len)
        for system in first:
            yield from self._solutions(given | system, choices)

    def _add(self, region: Region) -> None:
        self.regions.append(region)
        self.pieces.append(frozenset(region.conditions))
        if len(self.pieces) > 1:
            self._shorten()

    def _shorten(self) -> None:
        """Widen each piece as far as the union allows, and drop those that the others then cover."""
        self._drop_covered()
        for piece in sorted(self.pieces, key=lambda piece: -self.samples(piece).bit_count()):
            if piece in self.pieces and (wider := self._widened(piece)) != piece:
                self.pieces[self.pieces.index(piece)] = wider
                self._drop_covered()

    def _widened(self, piece: System) -> System:
        """The walls of other pieces that lie beyond this one can take over from its own."""
        mask, others = self.samples(piece), sorted(frozenset().union(*self.pieces) - piece, reverse=True)
        beyond = [c for c in others if not mask & ~self.samples(frozenset([c])) and self._space.implies(piece, c)]
        wider = piece.union(beyond)
        for condition in [*sorted(piece, reverse=True), *beyond]:
            if self.within(wider - {condition} | {condition.negation}, self.pieces):
                wider -= {condition}
        return wider

    def _drop_covered(self) -> None:
        for piece in sorted(self.pieces, key=lambda piece: (self.samples(piece).bit_count(), -len(piece))):
            others = list(self.pieces)
            others.remove(piece)
            if self.within(piece, others):
                self.pieces = others

    def _any(self, systems: Sequence[System]) -> int:
        return reduce(or_, map(self.samples, systems), 0)


def _outside(pieces: Sequence[System]) -> list[Choice]:
    return [tuple(frozenset([condition.negation]) for condition in sorted(piece)) for piece in pieces]


def united_intervals(intervals: Sequence[Interval]) -> list[Interval]:
    """The same points as disjoint intervals in increasing order, no two of which touch."""
    united: list[Interval] = []
    for interval in sorted(intervals, key=lambda i: (i.low is not None, i.low, not i.includes_low)):
        if united and _reaches(last := united[-1], interval):
            end = max(last, interval, key=lambda i: (i.high is None, i.high, i.includes_high))
            united[-1] = replace(last, high=end.high, includes_high=end.includes_high)
        else:
            united.append(interval)
    return united


def _reaches(first: Interval, second: Interval) -> bool:
    if first.high is None or second.low is None:
        return True
    return first.includes_high or second.includes_low if first.high == second.low else second.low < first.high

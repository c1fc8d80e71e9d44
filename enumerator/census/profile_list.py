"""A list of profiles as columns. A `Profile` is built only when it is asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Generic, TypeVar, overload

import numpy as np

from enumerator.census.cycles import FamilyCycles
from enumerator.census.search.board import Board
from enumerator.repeated.environments.environment import Flags
from enumerator.repeated.game import Integers, RepeatedGame
from enumerator.repeated.play.classes import memory_used, symmetry
from enumerator.repeated.play.cycles import Cycle
from enumerator.repeated.play.stationary import cooperation
from enumerator.repeated.profiles import EVERYWHERE, Domain, Profile, write_profiles

Entry = TypeVar("Entry")
Other = TypeVar("Other")

_BUILT_AT_ONCE = 4_096


@dataclass(frozen=True)
class Column(Generic[Entry]):
    """Many rows with few different entries."""

    entries: Sequence[Entry]
    places: Integers

    @classmethod
    def of(cls, rows: Sequence[Entry]) -> "Column[Entry]":
        """Rows are told apart by identity, which is far quicker than by value."""
        _, firsts, places = np.unique(np.fromiter(map(id, rows), np.intp), return_index=True, return_inverse=True)
        return cls([rows[first] for first in firsts.tolist()], places)

    def take(self, rows: Integers | slice) -> "Column[Entry]":
        return Column(self.entries, self.places[rows])

    def map(self, function: Callable[[Entry], Other]) -> "Column[Other]":
        return Column(list(map(function, self.entries)), self.places)

    def equals(self, wanted: Entry) -> Flags:
        return np.array([entry == wanted for entry in self.entries], bool)[self.places]

    def __iter__(self) -> Iterator[Entry]:
        return map(self.entries.__getitem__, self.places.tolist())


@dataclass(frozen=True, eq=False)
class Profiles(Sequence[Profile]):
    repeated: RepeatedGame
    plays: Integers
    cycles: Column[tuple[Cycle, ...]]
    domains: Column[Domain]

    @cached_property
    def symmetries(self) -> Column[str | None]:
        return Column(*symmetry(self.repeated, self.plays))

    @cached_property
    def cooperations(self) -> Column[Fraction | None]:
        return Column.of(cooperation(self.repeated, self.plays))

    @cached_property
    def memories(self) -> Integers:
        return memory_used(self.repeated, self.plays)

    def strategies(self) -> Iterator[tuple[str, ...]]:
        for start in range(0, len(self), _BUILT_AT_ONCE):
            yield from write_profiles(self.repeated, self.plays[start : start + _BUILT_AT_ONCE])

    def take(self, rows: Integers) -> "Profiles":
        return Profiles(self.repeated, self.plays[rows], self.cycles.take(rows), self.domains.take(rows))

    def __len__(self) -> int:
        return len(self.plays)

    def __iter__(self) -> Iterator[Profile]:
        for start in range(0, len(self), _BUILT_AT_ONCE):
            yield from self[start : start + _BUILT_AT_ONCE]

    @overload
    def __getitem__(self, index: int) -> Profile: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Profile, ...]: ...
    def __getitem__(self, index: int | slice) -> Profile | tuple[Profile, ...]:
        if not isinstance(index, slice):
            row = range(len(self))[index]
            return self[row : row + 1][0]
        return tuple(
            map(
                Profile,
                write_profiles(self.repeated, self.plays[index]),
                self.symmetries.take(index),
                self.cooperations.take(index),
                self.memories[index].tolist(),
                self.cycles.take(index),
                self.domains.take(index),
            )
        )


def profiles_at_point(repeated: RepeatedGame, plays: Sequence[Sequence[int]] | Integers) -> Profiles:
    table = np.array(plays, dtype=np.intp).reshape(-1, repeated.states)
    everywhere = Column([EVERYWHERE], np.zeros(len(table), dtype=np.intp))
    return Profiles(repeated, table, Column(*FamilyCycles(Board(repeated)).lists(table)), everywhere)

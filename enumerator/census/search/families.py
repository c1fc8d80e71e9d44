"""Families of profiles: a decided core, and for each other state the moves open to it.

Those states choose independently, except that every move of the menu must be played by some state. A profile that
misses one has a smaller menu, and belongs to another family. So families are disjoint.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from enumerator.census.search.board import Board
from enumerator.repeated.environments.environment import Flags, Integers


@dataclass
class Families:
    """A batch. The first axis of every array runs over it."""

    menus: Integers
    """`menus[family, subgame]` lists the moves that are played, padded with −1."""
    options: Flags
    """`options[family, state, place]`: whether the state may play the move at that place of its subgame's menu."""
    doubled: Flags
    """Whether the family also stands for its mirror image."""
    systems: Integers | None = None
    """With free parameters, the number of the conditions under which each option is open."""

    def __len__(self) -> int:
        return len(self.menus)

    def take(self, kept: Flags | Integers) -> Self:
        systems = None if self.systems is None else self.systems[kept]
        return type(self)(self.menus[kept], self.options[kept], self.doubled[kept], systems)

    @classmethod
    def join(cls, batches: Sequence[Self]) -> Self:
        length = max(batch.menus.shape[2] for batch in batches)

        def joined(name: str, filler: int) -> Integers:
            arrays = (getattr(batch, name) for batch in batches)
            padded = (np.pad(a, [(0, 0), (0, 0), (0, length - a.shape[2])], constant_values=filler) for a in arrays)
            return np.concatenate(list(padded))

        if len(batches) == 1:
            return batches[0]
        systems = None if batches[0].systems is None else joined("systems", 0)
        doubled = np.concatenate([batch.doubled for batch in batches])
        return cls(joined("menus", -1), joined("options", 0).astype(bool), doubled, systems)

    def unfolded(self, board: Board) -> Self:
        """With the mirror images that some stand for."""
        if not self.doubled.any():
            return self
        twins, states = self.take(self.doubled), board.mirror_states
        menus = np.where(twins.menus < 0, -1, board.mirror_moves[twins.menus])[:, board.mirror_subgames]
        systems = None if twins.systems is None else twins.systems[:, states]
        both = self.join([self, type(self)(menus, twins.options[:, states], twins.doubled, systems)])
        both.doubled[:] = False
        return both

    def examples(self, board: Board) -> Integers:
        """`[family, state]`: each state's first option, as a move. It has the family's core, values and cycles."""
        return np.asarray(self.menus[np.arange(len(self))[:, None], board.faced, self.options.argmax(axis=2)])

"""A batch of partly decided profiles. The last axis of every array runs over the batch, so that numpy is quick."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from enumerator.census.search.floats import Floats
from enumerator.repeated.environments.environment import Flags, Integers


@dataclass
class Nodes:
    open: Flags
    """`open[state, outcome]`: whether the state may still play it."""
    played: Flags
    """`played[move]`: whether some state must play it."""
    balanced: Flags
    """Whether the node's equilibria include their own mirror images."""
    doubled: Flags
    """Whether the node also stands for its mirror image, which is not searched."""
    low: Floats
    """`low[player, state]` bounds the value from below. Without bounds, it has no rows."""
    high: Floats

    def __len__(self) -> int:
        return len(self.doubled)

    def take(self, places: Integers) -> Self:
        return type(self)(*(array.take(places, axis=-1) for array in vars(self).values()))

    def where(self, kept: Flags) -> Self:
        return self if kept.all() else self.take(np.flatnonzero(kept))

    @classmethod
    def join(cls, batches: Sequence[Self]) -> Self:
        columns = zip(*(vars(batch).values() for batch in batches), strict=True)
        return batches[0] if len(batches) == 1 else cls(*(np.concatenate(arrays, axis=-1) for arrays in columns))

    def split(self, size: int) -> list[Self]:
        if len(self) <= size:
            return [self] if len(self) else []
        return [self.take(places) for places in np.array_split(np.arange(len(self)), -(-len(self) // size))]

    def counts(self) -> Integers:
        """How many outcomes are open to each state."""
        return np.asarray(self.open.view(np.uint8).sum(axis=1, dtype=np.min_scalar_type(self.open.shape[1])))

    def choices(self) -> tuple[Integers, Integers]:
        """`counts`, and each state's last open outcome."""
        counts = self.counts()
        outcomes = np.arange(self.open.shape[1], dtype=counts.dtype)[:, None]
        return counts, (self.open.view(np.uint8) * outcomes).max(axis=1)

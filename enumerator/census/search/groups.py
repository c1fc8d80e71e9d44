"""Reductions over groups of an array's rows, and functions applied once to each different row."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enumerator.repeated.environments.environment import Integers


class Groups:
    """Row `i` belongs to the group `labels[i]`. Groups of one size are reduced together, which is quick."""

    def __init__(self, labels: Integers, count: int = 0) -> None:
        """Groups are numbered from 0, and there are at least `count`. Some may be empty."""
        self.labels, sizes = labels, np.bincount(labels, minlength=count)
        rows, starts = np.argsort(labels, kind="stable"), np.cumsum(sizes) - sizes
        alike = {size: np.flatnonzero(sizes == size) for size in set(sizes.tolist()) - {0}}
        self._tables = [(groups, rows[np.arange(size)[:, None] + starts[groups]]) for size, groups in alike.items()]
        self._count = len(sizes)

    def reduce(self, operation: np.ufunc, rows: NDArray[Any], empty: float = 0) -> NDArray[Any]:
        """A row for each group."""
        parts = [operation.reduce(rows.take(members, axis=0), axis=0, dtype=rows.dtype) for _, members in self._tables]
        if len(parts[0]) == self._count:
            return np.asarray(parts[0])
        reduced = np.full((self._count, *rows.shape[1:]), empty, dtype=rows.dtype)
        for (groups, _), part in zip(self._tables, parts, strict=True):
            reduced[groups] = part
        return reduced

    def spread(self, operation: np.ufunc, rows: NDArray[Any]) -> NDArray[Any]:
        """For each row, the reduction over its group."""
        return self.reduce(operation, rows).take(self.labels, axis=0)


def once_each(function: Callable[[list[tuple[int, ...]]], Sequence[int]], *columns: Integers) -> Integers:
    """The answer for each row of the columns, from a function that is asked about a list of the different rows."""
    shape = tuple(int(column.max(initial=0)) + 1 for column in columns)
    codes, places = np.unique(np.ravel_multi_index(columns, shape), return_inverse=True)
    different = zip(*(column.tolist() for column in np.unravel_index(codes, shape)), strict=True)
    return np.array(function(list(different)), dtype=np.int32)[places]


def different_rows(table: Integers) -> tuple[Integers, Integers]:
    """The different rows, and the place of each row among them. It is `np.unique` by rows, many times quicker."""
    _, firsts, places = np.unique(as_bytes(table), return_index=True, return_inverse=True)
    return table[firsts], places


def as_bytes(table: Integers) -> NDArray[np.bytes_]:
    """Each row as one value."""
    return np.ascontiguousarray(table).view(f"S{table.shape[1] * table.itemsize}").ravel()

"""The vertices and faces of polyhedra such as {x ≥ 0, Mx ≤ 1} for a positive matrix M, by pivoting in integers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from enumerator import limits
from enumerator.budget import Budget
from enumerator.errors import Undecided

_Item = TypeVar("_Item")


class Dictionary(NamedTuple):
    """determinant·basic[i] = rows[i][-1] − Σ rows[i][j]·cobasic[j], where no variable may be negative."""

    rows: list[list[int]]
    basic: list[int]
    cobasic: list[int]
    determinant: int
    perturbed: list[int]
    """The basis from which pivoting started. Its variables break ties, in this order."""

    @property
    def values(self) -> dict[int, int]:
        """The positive variables at this vertex, times the determinant."""
        return {variable: row[-1] for variable, row in zip(self.basic, self.rows, strict=True) if row[-1]}

    def leaving(self, column: int) -> int:
        """The row that first blocks `column`. Ties are broken lexicographically, which makes the polytope simple."""
        tied = self._least_ratios([index for index, row in enumerate(self.rows) if row[column] > 0], -1, column)
        for variable in self.perturbed:
            if len(tied) == 1:
                break
            if variable in self.cobasic:
                tied = self._least_ratios(tied, self.cobasic.index(variable), column)
            else:
                # A basic variable's column is positive in its own row, and 0 in the others.
                tied = [index for index in tied if self.basic[index] != variable]
        return tied[0]

    def pivot(self, index: int, column: int) -> Dictionary:
        leading, old = self.rows[index], self.determinant
        new, rows = leading[column], []
        for row in self.rows:
            factor = row[column]
            if factor == 0 and new == old:
                rows.append(row)
                continue
            rows.append([(a * new - factor * b) // old for a, b in zip(row, leading, strict=True)])
            rows[-1][column] = -factor
        rows[index] = [*leading[:column], old, *leading[column + 1 :]]
        basic, cobasic = list(self.basic), list(self.cobasic)
        basic[index], cobasic[column] = cobasic[column], basic[index]
        if new < 0:
            rows = [[-entry for entry in row] for row in rows]
        return Dictionary(rows, basic, cobasic, abs(new), self.perturbed)

    def lowered(self, variable: int) -> Dictionary | None:
        """A vertex at which the variable is 0, by the simplex method; None if there is none."""
        dictionary = self
        while variable in dictionary.basic:
            *entries, value = dictionary.rows[dictionary.basic.index(variable)]
            if value == 0:
                break
            if max(entries, default=0) <= 0:
                return None
            column = entries.index(max(entries))
            dictionary = dictionary.pivot(dictionary.leaving(column), column)
        return dictionary

    def face(self, variables: Iterable[int]) -> Dictionary | None:
        """Where these variables are 0, and so left out; None if that is nowhere."""
        dictionary = self
        for variable in variables:
            if (vertex := dictionary.lowered(variable)) is None:
                return None
            dictionary = vertex._without(variable)
        return dictionary

    def spanned(self) -> Dictionary:
        """The same polyhedron without the variables that are 0 all over it."""
        dictionary, positive = self, set(self.values)
        for variable in (*self.cobasic, *self.basic):
            while variable not in positive:
                column = dictionary._raising(variable)
                if column is None:
                    dictionary = dictionary._without(variable)
                    break
                slopes = {basic: row[column] for basic, row in zip(dictionary.basic, dictionary.rows, strict=True)}
                if positive.issuperset(basic for basic, slope in slopes.items() if slope > 0):
                    # From a point where all of those are positive, a short step along this column is safe.
                    positive |= {dictionary.cobasic[column], *(basic for basic, slope in slopes.items() if slope < 0)}
                else:
                    dictionary = dictionary.pivot(dictionary.leaving(column), column)
                    positive.update(dictionary.values)
        return dictionary

    def spanning_bases(self) -> Iterator[Dictionary]:
        """A few vertices of a bounded polyhedron. Each variable that can be positive is so at one of them."""
        dictionary, positive = self, set(self.values)
        yield self
        for variable in (*self.cobasic, *self.basic):
            while variable not in positive and (column := dictionary._raising(variable)) is not None:
                yield (dictionary := dictionary.pivot(dictionary.leaving(column), column))
                positive.update(dictionary.values)

    def bases(self, budget: Budget, most: int) -> Iterator[Dictionary]:
        """A bounded polyhedron's vertices, this one first. A degenerate vertex may come more than once."""
        seen = {mask(self.cobasic)}
        yield self
        waiting = _unseen_edges(self, seen)
        while waiting:
            budget.check()
            if len(seen) > most:
                raise Undecided(f"a best-response polytope has more than {most:,} bases, the limit at its size")
            parent, index, column = waiting.pop()
            yield (dictionary := parent.pivot(index, column))
            waiting += _unseen_edges(dictionary, seen)

    def _raising(self, variable: int) -> int | None:
        if variable in self.cobasic:
            return self.cobasic.index(variable)
        entries = self.rows[self.basic.index(variable)][:-1]
        return entries.index(min(entries)) if min(entries, default=0) < 0 else None

    def _without(self, variable: int) -> Dictionary:
        """The face on which a variable that is 0 at this vertex stays 0."""
        if variable in self.cobasic:
            column = self.cobasic.index(variable)
            rows = [_dropping(row, column) for row in self.rows]
            return Dictionary(rows, self.basic, _dropping(self.cobasic, column), self.determinant, self.basic)
        if variable not in self.basic:
            return self
        index = self.basic.index(variable)
        for column, entry in enumerate(self.rows[index]):
            if entry:
                return self.pivot(index, column)._without(variable)
        basic = _dropping(self.basic, index)
        return Dictionary(_dropping(self.rows, index), basic, self.cobasic, self.determinant, basic)

    def _least_ratios(self, indices: list[int], numerator: int, denominator: int) -> list[int]:
        """The rows in which one column over another, which is positive, is least."""
        least: list[int] = []
        top, bottom = 1, 0
        for index in indices:
            row = self.rows[index]
            excess = row[numerator] * bottom - top * row[denominator]
            if excess < 0 or not least:
                least, top, bottom = [index], row[numerator], row[denominator]
            elif excess == 0:
                least.append(index)
        return least


def vertices(matrix: Sequence[Sequence[int]], budget: Budget) -> dict[int, list[int]]:
    """A multiple of each vertex but 0, keyed by a bit for each positive coordinate and then for each slack row."""
    size = len(matrix[0])
    bases = origin(matrix).bases(budget, limits.PIVOT_ENTRIES // (size * len(matrix)))
    corners = (dictionary.values for dictionary in islice(bases, 1, None))
    return {mask(values): [values.get(coordinate, 0) for coordinate in range(size)] for values in corners}


def touches(matrix: Sequence[Sequence[int]], row: int) -> bool:
    """Whether this row's inequality is tight anywhere."""
    return origin(matrix).lowered(len(matrix[0]) + row) is not None


def origin(matrix: Sequence[Sequence[int]]) -> Dictionary:
    """{x ≥ 0, Mx ≤ 1} at x = 0. Slacks are numbered after the coordinates."""
    size = len(matrix[0])
    slacks = [size + index for index in range(len(matrix))]
    return Dictionary([[*row, 1] for row in matrix], slacks, list(range(size)), 1, slacks)


def _unseen_edges(dictionary: Dictionary, seen: set[int]) -> list[tuple[Dictionary, int, int]]:
    edges, cobasis = [], mask(dictionary.cobasic)
    for column, entering in enumerate(dictionary.cobasic):
        index = dictionary.leaving(column)
        if (neighbour := cobasis ^ (1 << entering) ^ (1 << dictionary.basic[index])) not in seen:
            seen.add(neighbour)
            edges.append((dictionary, index, column))
    return edges


def mask(variables: Iterable[int]) -> int:
    return sum(1 << variable for variable in variables)


def _dropping(items: list[_Item], index: int) -> list[_Item]:
    return items[:index] + items[index + 1 :]

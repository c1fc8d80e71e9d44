"""The vertices of {x ≥ 0, Mx ≤ 1} for a positive integer matrix M, by pivoting in integers."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from enumerator import limits
from enumerator.budget import Budget
from enumerator.errors import Undecided


class _Dictionary(NamedTuple):
    """determinant·basic[i] = rows[i][-1] − Σ rows[i][j]·cobasic[j]. Slacks are numbered after the coordinates."""

    rows: list[list[int]]
    basic: list[int]
    cobasic: list[int]
    determinant: int

    def leaving(self, column: int) -> int:
        """The row that first blocks `column`. Ties are broken lexicographically, which makes the polytope simple."""
        tied: list[int] = []
        value, entry = 1, 0
        for index, row in enumerate(self.rows):
            if row[column] > 0:
                excess = row[-1] * entry - value * row[column]
                if excess < 0:
                    tied, value, entry = [index], row[-1], row[column]
                elif excess == 0:
                    tied.append(index)
        slack = len(self.cobasic)
        while len(tied) > 1:
            ratios = {index: Fraction(self._entry(index, slack), self.rows[index][column]) for index in tied}
            least = min(ratios.values())
            tied, slack = [index for index in tied if ratios[index] == least], slack + 1
        return tied[0]

    def pivot(self, index: int, column: int) -> "_Dictionary":
        leading, old = self.rows[index], self.determinant
        new, rows = leading[column], []
        for row in self.rows:
            factor = row[column]
            rows.append([(a * new - factor * b) // old for a, b in zip(row, leading, strict=True)])
            rows[-1][column] = -factor
        rows[index] = [*leading[:column], old, *leading[column + 1 :]]
        basic, cobasic = list(self.basic), list(self.cobasic)
        basic[index], cobasic[column] = cobasic[column], basic[index]
        return _Dictionary(rows, basic, cobasic, new)

    def _entry(self, index: int, variable: int) -> int:
        if variable in self.cobasic:
            return self.rows[index][self.cobasic.index(variable)]
        return self.determinant * (self.basic[index] == variable)


def vertices(matrix: Sequence[Sequence[int]], budget: Budget) -> dict[int, list[int]]:
    """A multiple of each vertex but 0, keyed by a bit for each positive coordinate and then for each slack row."""
    size, start = len(matrix[0]), _origin(matrix)
    seen, found = {_mask(start.cobasic)}, {}
    waiting = _unseen_edges(start, seen)
    while waiting:
        budget.check()
        if len(seen) > (most := limits.PIVOT_ENTRIES // (size * len(matrix))):
            raise Undecided(f"a best-response polytope has more than {most:,} bases, the limit at its size")
        parent, index, column = waiting.pop()
        dictionary = parent.pivot(index, column)
        values = {variable: row[-1] for variable, row in zip(dictionary.basic, dictionary.rows, strict=True) if row[-1]}
        found[_mask(list(values))] = [values.get(coordinate, 0) for coordinate in range(size)]
        waiting += _unseen_edges(dictionary, seen)
    return found


def touches(matrix: Sequence[Sequence[int]], row: int) -> bool:
    """Whether this row's inequality is tight anywhere: the simplex method, on its slack."""
    dictionary, slack = _origin(matrix), len(matrix[0]) + row
    while slack in dictionary.basic:
        *entries, value = dictionary.rows[dictionary.basic.index(slack)]
        if max(entries) <= 0:
            return value == 0
        column = entries.index(max(entries))
        dictionary = dictionary.pivot(dictionary.leaving(column), column)
    return True


def _origin(matrix: Sequence[Sequence[int]]) -> _Dictionary:
    size = len(matrix[0])
    return _Dictionary([[*row, 1] for row in matrix], [size + i for i in range(len(matrix))], list(range(size)), 1)


def _unseen_edges(dictionary: _Dictionary, seen: set[int]) -> list[tuple[_Dictionary, int, int]]:
    edges, cobasis = [], _mask(dictionary.cobasic)
    for column, entering in enumerate(dictionary.cobasic):
        index = dictionary.leaving(column)
        if (neighbour := cobasis ^ (1 << entering) ^ (1 << dictionary.basic[index])) not in seen:
            seen.add(neighbour)
            edges.append((dictionary, index, column))
    return edges


def _mask(variables: list[int]) -> int:
    return sum(1 << variable for variable in variables)

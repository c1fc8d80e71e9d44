"""Linear systems whose entries are polynomials."""

from collections.abc import Sequence

from flint import fmpq_mat

from enumerator.algebra.polynomials import Polynomial


def solve_linear(
    matrix: Sequence[Sequence[Polynomial]], right: Sequence[Polynomial]
) -> tuple[list[Polynomial], Polynomial]:
    """The numerators of the solution, and their common denominator.

    The leading principal minors must be positive, as they are for I − δP. The denominator is then positive.
    """
    ring = right[0].context()
    if all(entry.is_constant() for row in matrix for entry in row):
        monomials = sorted({monomial for entry in right for monomial in entry.monoms()})
        numbers = fmpq_mat([[entry.leading_coefficient() for entry in row] for row in matrix])
        columns = fmpq_mat(len(right), len(monomials), [entry[m] for entry in right for m in monomials])
        solution = numbers.solve(columns).tolist()
        return [ring.from_dict(dict(zip(monomials, row, strict=True))) for row in solution], ring.constant(1)
    # Bareiss's elimination: every division is exact, and the last pivot is the determinant.
    rows = [[*row, entry] for row, entry in zip(matrix, right, strict=True)]
    previous = ring.constant(1)
    for k in range(len(rows)):
        pivot = rows[k]
        for row in rows:
            if row is not pivot:
                pairs = zip(row[k + 1 :], pivot[k + 1 :], strict=True)
                row[k + 1 :] = [(pivot[k] * a - row[k] * b) / previous for a, b in pairs]
        previous = pivot[k]
    return [row[-1] for row in rows], previous

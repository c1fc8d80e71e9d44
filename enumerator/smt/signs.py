"""A proof of sign without a solver.

Every point of a polyhedron is a nonnegative mix of its generators. So a polynomial keeps one sign there if its
*image*, the same polynomial written in the weights of the mix, has coefficients of one sign.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import prod

from flint import fmpq

from enumerator.algebra.polynomials import Monomial, Polynomial, Term, make_ring, terms
from enumerator.smt.matrices import coefficient_matrix
from enumerator.smt.polyhedron import Polyhedron, Vector

_MAX_DEGREE = 4  # in names that are tied together; past this the image is too long, and the proof is left to z3
_FEW = 16  # polynomials, for which a matrix is not worth making
_BATCH = 64  # images, of which each can be long
_EXACT = 2**52  # floats add and multiply smaller integers without rounding


class SignTest:
    """Proves, where it can, that a polynomial keeps one sign on a product of polyhedra."""

    def __init__(self, names: Sequence[str], factors: Sequence[Polyhedron]) -> None:
        generators = [[*f.rays, *f.lines, *(tuple(-x for x in line) for line in f.lines)] for f in factors]
        self._ring = make_ring(f"w{i}" for i in range(sum(map(len, generators))))
        weights = iter(self._ring.gens())
        self._groups = [[names.index(name) for name in factor.names] for factor in factors]
        self._coordinates: list[list[Polynomial]] = []
        for factor, vectors in zip(factors, generators, strict=True):
            mix = [(next(weights), vector) for vector in vectors]
            axes = range(len(factor.names) + 1)
            self._coordinates.append([sum((w * v[i] for w, v in mix), self._zero) for i in axes])
        self._degrees: dict[Monomial, Vector] = {}
        self._images: dict[tuple[Monomial, Vector], Polynomial] = {}

    def __call__(self, polynomial: Polynomial) -> int | None:
        """1 or -1 if it has that sign inside and is at most zero on the boundary; 0 if it vanishes."""
        if polynomial.is_zero():
            return 0
        summands = terms(polynomial)
        top = self._top(summands)
        if self._too_high(top):
            return None
        image = self._zero
        for (monomial, _), coefficient in zip(summands, polynomial.coeffs(), strict=True):
            image.iadd(self._image(monomial, top) * coefficient)
        coefficients = image.coeffs()
        return _common_sign(min(coefficients, default=0), max(coefficients, default=0))

    def many(self, polynomials: Sequence[Polynomial]) -> list[int | None]:
        """The same answers for nonzero polynomials with integer coefficients. Those of equal degrees share work."""
        if len(polynomials) <= _FEW:
            return list(map(self, polynomials))
        summands = list(map(terms, polynomials))
        alike: dict[Vector, list[int]] = defaultdict(list)
        for index, row in enumerate(summands):
            alike[self._top(row)].append(index)
        signs: dict[int, int | None] = {}
        for top, indices in alike.items():
            if len(indices) > _FEW and not self._too_high(top):
                signs.update(zip(indices, self._together([summands[i] for i in indices], top), strict=False))
        return [signs[i] if i in signs else self(polynomial) for i, polynomial in enumerate(polynomials)]

    def _together(self, rows: Sequence[Sequence[Term]], top: Vector) -> list[int | None]:
        """The image is linear in the coefficients. There are no answers if floats would round it."""
        monomials, coefficients = coefficient_matrix(rows)
        _, basis = coefficient_matrix([terms(self._image(monomial, top)) for monomial in monomials])
        if abs(coefficients).sum(axis=1).max() * abs(basis).max(initial=1) > _EXACT:
            return []
        signs: list[int | None] = []
        for start in range(0, len(rows), _BATCH):
            images = coefficients[start : start + _BATCH] @ basis
            lowest, highest = images.min(axis=1, initial=0), images.max(axis=1, initial=0)
            signs += map(_common_sign, lowest.tolist(), highest.tolist())
        return signs

    def _top(self, summands: Sequence[Term]) -> Vector:
        """The degree in each group of names."""
        degrees = {self._group_degrees(monomial) for monomial, _ in summands}
        return tuple(map(max, zip(*degrees, strict=True)))

    def _too_high(self, top: Vector) -> bool:
        return any(degree > _MAX_DEGREE and len(group) > 1 for degree, group in zip(top, self._groups, strict=True))

    @property
    def _zero(self) -> Polynomial:
        return self._ring.constant(0)

    def _group_degrees(self, monomial: Monomial) -> Vector:
        if (degrees := self._degrees.get(monomial)) is None:
            degrees = self._degrees[monomial] = tuple(sum(monomial[i] for i in g) for g in self._groups)
        return degrees

    def _image(self, monomial: Monomial, top: Vector) -> Polynomial:
        """The monomial in the weights, times each group's denominator to the power `top`."""
        if (image := self._images.get((monomial, top))) is None:
            image = self._ring.constant(1)
            for group, (*axes, denominator), degree in zip(self._groups, self._coordinates, top, strict=True):
                powers = [monomial[i] for i in group]
                image *= prod(map(pow, axes, powers), start=denominator ** (degree - sum(powers)))
            self._images[monomial, top] = image
        return image


def _common_sign(lowest: fmpq | float, highest: fmpq | float) -> int | None:
    return None if lowest < 0 < highest else int(highest > 0) - int(lowest < 0)

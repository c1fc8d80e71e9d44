"""The real solutions of polynomial equations that have finitely many complex ones.

Every coordinate is a polynomial in one algebraic number (a rational univariate representation), so an equation
is tested by division, and only a sign known to be nonzero is read from an enclosure.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import prod
from typing import Any

from flint import arb_poly, ctx, fmpq_mat, fmpq_poly

from enumerator.algebra.numbers import Algebraic, Number, real_roots
from enumerator.algebra.polynomials import Monomial, Polynomial, fraction
from enumerator.budget import Budget
from enumerator.stage.groebner import divides, groebner, head, normal_form

_FIRST_BITS = 128


@dataclass(frozen=True)
class Root:
    """A point whose coordinates are polynomials in the real root number `index` of the irreducible `modulus`."""

    modulus: fmpq_poly
    index: int
    coordinates: Sequence[fmpq_poly]

    def sign(self, polynomial: Polynomial) -> int:
        summands = (prod(map(pow, self.coordinates, m), start=fmpq_poly([c])) for m, c in polynomial.terms())
        value = sum(summands, fmpq_poly()) % self.modulus
        if value.is_zero():
            return 0
        return next(1 if low > 0 else -1 for low, high in self._enclosures(value) if low > 0 or high < 0)

    def numbers(self) -> list[Number]:
        return list(map(self._number, self.coordinates))

    def _number(self, value: fmpq_poly) -> Number:
        if value.degree() < 1:
            return fraction(value[0])
        size = self.modulus.degree()
        images = [value.left_shift(power) % self.modulus for power in range(size)]
        minimal = fmpq_mat([[image[power] for power in range(size)] for image in images]).charpoly()
        conjugates = [x for x in real_roots(list(map(fraction, minimal.coeffs()))) if isinstance(x, Algebraic)]
        inside = ([x for x in conjugates if x.exceeds(a) and not x.exceeds(b)] for a, b in self._enclosures(value))
        return next(candidates[0] for candidates in inside if len(candidates) == 1)

    def _enclosures(self, value: fmpq_poly) -> Iterator[tuple[Fraction, Fraction]]:
        """Ever narrower rigorous bounds."""
        for doubling in count():
            with ctx.workprec(_FIRST_BITS << doubling):
                ball = arb_poly(value)(_real_balls(self.modulus)[self.index])
            middle, radius = fraction(ball.mid().fmpq()), fraction(ball.rad().fmpq())
            yield middle - radius, middle + radius


def is_finite(basis: Sequence[Polynomial], variables: int) -> bool:
    """Whether a Gröbner basis has finitely many solutions: some leading monomial is a power of each variable."""
    heads = list(map(head, basis))
    return all(any(monomial[index] == sum(monomial) for monomial in heads) for index in range(variables))


def real_solutions(basis: Sequence[Polynomial], budget: Budget) -> Iterator[Root]:
    """Each real solution once, for a Gröbner basis with finitely many."""
    variables, radical = basis[0].context().gens(), False
    for base in count(2):
        quotient = _Quotient(basis)
        matrix = quotient.multiplication(sum((base**i * x for i, x in enumerate(variables)), start=0 * variables[0]))
        factors = matrix.charpoly().factor()[1]
        if all(multiplicity == 1 for _, multiplicity in factors):
            break
        # Either a solution is multiple, which this mends (Seidenberg), or two share the linear form's value.
        if not radical:
            basis, radical = groebner([*basis, *map(quotient.square_free, variables)], budget), True
    coordinates = quotient.in_powers(matrix, variables)
    for factor, _ in factors:
        reduced = [coordinate % factor for coordinate in coordinates]
        yield from (Root(factor, index, reduced) for index in range(len(_real_balls(factor))))


class _Quotient:
    """Polynomials modulo the ideal: a vector space, spanned by the monomials that no leading monomial divides."""

    def __init__(self, basis: Sequence[Polynomial]) -> None:
        self.basis, self.ring = basis, basis[0].context()
        heads = list(map(head, basis))
        self.monomials: list[Monomial] = [(0,) * self.ring.nvars()]
        for monomial in self.monomials:
            for index in range(len(monomial)):
                above = (*monomial[:index], monomial[index] + 1, *monomial[index + 1 :])
                if above not in self.monomials and not any(divides(leading, above) for leading in heads):
                    self.monomials.append(above)

    def vectors(self, polynomials: Sequence[Polynomial]) -> fmpq_mat:
        """One column for each polynomial."""
        remainders = [normal_form(polynomial, self.basis) for polynomial in polynomials]
        return fmpq_mat([[remainder[monomial] for remainder in remainders] for monomial in self.monomials])

    def multiplication(self, factor: Polynomial) -> fmpq_mat:
        """Its eigenvalues are the factor's values at the solutions."""
        return self.vectors([factor * self.ring.from_dict({monomial: 1}) for monomial in self.monomials])

    def square_free(self, variable: Polynomial) -> Polynomial:
        """The polynomial in one variable whose simple roots are that variable's values at the solutions."""
        full = self.multiplication(variable).charpoly()
        simple = full // full.gcd(full.derivative())
        return sum((c * variable**power for power, c in enumerate(simple.coeffs())), start=0 * variable)

    def in_powers(self, matrix: fmpq_mat, polynomials: Sequence[Polynomial]) -> list[fmpq_poly]:
        """The polynomials in powers of the element that `matrix` multiplies by."""
        powers = [self.vectors([self.ring.constant(1)])]
        while len(powers) < len(self.monomials):
            powers.append(matrix * powers[-1])
        solution = fmpq_mat([power.entries() for power in powers]).transpose().solve(self.vectors(polynomials))
        return [fmpq_poly(row) for row in solution.transpose().tolist()]


def _real_balls(polynomial: fmpq_poly) -> list[Any]:
    """Arb lists real roots in increasing order, with an imaginary part of exactly zero."""
    roots: Any = polynomial.numer().complex_roots()
    return [root.real for root, _ in roots if root.imag.is_zero()]

"""The real solutions of polynomial equations that have finitely many complex ones.

Every coordinate is a quotient of polynomials in one algebraic number (a rational univariate representation). So an
equation is tested by division, and only a sign known to be nonzero is read from an enclosure.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from math import prod

from flint import fmpq_mat, fmpq_poly

from enumerator.algebra.numbers import Number, quotient_bounds, real_roots, roots_of_irreducible
from enumerator.algebra.polynomials import Monomial, Polynomial, fraction
from enumerator.budget import Budget
from enumerator.stage.groebner import divides, groebner, head, normal_form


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

    @cached_property
    def eliminants(self) -> list[fmpq_poly]:
        """For each variable, the polynomial whose simple roots are its values at the solutions."""
        full = (self.multiplication(variable).charpoly() for variable in self.ring.gens())
        return [polynomial // polynomial.gcd(polynomial.derivative()) for polynomial in full]

    @cached_property
    def real_values(self) -> list[list[Number]]:
        return [real_roots(list(map(fraction, eliminant.coeffs()))) for eliminant in self.eliminants]

    def radical(self, budget: Budget) -> "_Quotient":
        """The same solutions, each with multiplicity one (Seidenberg's lemma)."""
        simple = [
            sum((c * variable**power for power, c in enumerate(eliminant.coeffs())), start=self.ring.constant(0))
            for variable, eliminant in zip(self.ring.gens(), self.eliminants, strict=True)
        ]
        return _Quotient(groebner([*self.basis, *simple], budget))

    def numerators(self, matrix: fmpq_mat, modulus: fmpq_poly, base: int) -> list[fmpq_poly]:
        """For v = 1 and each variable, the numerator over `modulus` of Σₖ ℓ(v·tᵏ)/Tᵏ⁺¹, where `matrix` multiplies by t.

        The functional ℓ is a weighted sum over the solutions. So at a solution's t, each numerator is v times one
        common factor, which is nonzero unless ℓ gives that solution no weight.
        """
        size, columns = len(self.monomials), self.vectors([self.ring.constant(1), *self.ring.gens()])
        functional, moments = fmpq_mat([[base**power for power in range(size)]]), []
        for _ in range(size):
            moments.append((functional * columns).entries())
            functional *= matrix
        return [(modulus * fmpq_poly(list(series[::-1]))).right_shift(size) for series in zip(*moments, strict=True)]


@dataclass(frozen=True)
class Root:
    """The solution at `parameter`, a real root of the irreducible `modulus`."""

    quotient: _Quotient
    modulus: fmpq_poly
    parameter: Number
    common: Sequence[fmpq_poly]
    """The coordinates' denominator, then their numerators."""

    def sign(self, polynomial: Polynomial) -> int:
        degree = max(int(polynomial.total_degree()), 0)
        summands = (
            prod(map(pow, self.common, (degree - sum(monomial), *monomial)), start=fmpq_poly([coefficient]))
            for monomial, coefficient in polynomial.terms()
        )
        value = sum(summands, fmpq_poly()) % self.modulus
        if value.is_zero():
            return 0
        bounds = quotient_bounds(value, self.common[0], degree, self.parameter)
        return next(1 if low > 0 else -1 for low, high in bounds if low > 0 or high < 0)

    def numbers(self) -> list[Number]:
        return list(map(self._among, self.common[1:], self.quotient.real_values))

    def _among(self, numerator: fmpq_poly, values: list[Number]) -> Number:
        bounds = quotient_bounds(numerator, self.common[0], 1, self.parameter)
        inside = ([x for x in values if fraction(low) <= x <= fraction(high)] for low, high in bounds)
        return next(candidates[0] for candidates in inside if len(candidates) == 1)


def is_finite(basis: Sequence[Polynomial], variables: int) -> bool:
    """Whether a Gröbner basis has finitely many solutions: some leading monomial is a power of each variable."""
    heads = list(map(head, basis))
    return all(any(monomial[index] == sum(monomial) for monomial in heads) for index in range(variables))


def real_solutions(basis: Sequence[Polynomial], budget: Budget) -> Iterator[Root]:
    """Each real solution once, for a Gröbner basis with finitely many."""
    quotient, first = _Quotient(basis), 2
    # Once the solutions are simple, only finitely many bases fail to separate them or to weigh them all.
    for base in count(first):
        form = sum((base**i * x for i, x in enumerate(quotient.ring.gens())), start=quotient.ring.constant(0))
        matrix = quotient.multiplication(form)
        modulus = matrix.charpoly()
        common = quotient.numerators(matrix, modulus, base)
        if modulus.gcd(modulus.derivative() * common[0]).is_one():
            break
        if base == first:
            quotient = quotient.radical(budget)
    for factor, _ in modulus.factor()[1]:
        reduced = [polynomial % factor for polynomial in common]
        yield from (Root(quotient, factor, root, reduced) for root in roots_of_irreducible(factor.numer()))

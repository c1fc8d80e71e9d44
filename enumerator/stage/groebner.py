"""Gröbner bases by Buchberger's algorithm. FLINT's own cannot be given a time limit, and stalls on five players."""

from collections.abc import Sequence
from operator import le
from time import monotonic
from typing import Any

from flint import fmpz_mpoly_ctx, fmpz_mpoly_vec

from enumerator import limits
from enumerator.algebra.polynomials import Monomial, Polynomial, primitive
from enumerator.budget import Budget
from enumerator.errors import Undecided

_Integral = Any
"""FLINT's integer polynomial, whose type stubs lack the methods used here."""


def groebner(equations: Sequence[Polynomial], budget: Budget) -> list[Polynomial]:
    """The reduced basis in the order of the equations' ring. It is [1] if they have no complex solution."""
    if not equations:
        return []
    ring, started, seconds = equations[0].context(), monotonic(), budget.solver_seconds()
    basis = _Basis(fmpz_mpoly_ctx.get(ring.names(), ring.ordering()))
    for equation in sorted(equations, key=Polynomial.total_degree):
        basis.add(basis.ring.from_dict({monomial: c.p for monomial, c in primitive(equation).terms()}))
    while basis.pairs:
        if monotonic() > started + seconds:
            raise Undecided(f"the equations were not solved within {seconds:.3g} s")
        basis.add(basis.pop_pair())
    return [ring.from_dict(polynomial.to_dict()) for polynomial in basis.reducers]


def normal_form(polynomial: Polynomial, basis: Sequence[Polynomial]) -> Polynomial:
    """The remainder on division by a Gröbner basis, which is zero exactly for the members of its ideal."""
    previous = None
    while polynomial != previous:
        previous = polynomial
        for divisor in basis:
            polynomial %= divisor
    return polynomial


def head(polynomial: Polynomial) -> Monomial:
    return tuple(map(int, polynomial.monomial(0)))


def divides(first: Monomial, second: Monomial) -> bool:
    return all(map(le, first, second))


def _lcm(first: Monomial, second: Monomial) -> Monomial:
    return tuple(map(max, first, second))


class _Basis:
    """Kept reduced, which holds its coefficients down. Pairs are pruned by Gebauer and Möller's criteria."""

    def __init__(self, ring: fmpz_mpoly_ctx) -> None:
        self.ring = ring
        self.pairs: dict[tuple[Monomial, Monomial], Monomial] = {}
        self._by_head: dict[Monomial, _Integral] = {}
        self._live: list[Monomial] = []

    @property
    def reducers(self) -> list[_Integral]:
        return [self._by_head[monomial] for monomial in self._live]

    def pop_pair(self) -> _Integral:
        """The pair whose common multiple is least in the ring's order."""
        by_multiple = {multiple: pair for pair, multiple in self.pairs.items()}
        least = self.ring.from_dict(dict.fromkeys(by_multiple, 1)).monoms()[-1]
        first, second = by_multiple[tuple(map(int, least))]
        del self.pairs[first, second]
        return self._by_head[first].spoly(self._by_head[second])

    def add(self, polynomial: _Integral) -> None:
        remainder = self._reduce(polynomial, self.reducers)
        if remainder.is_zero():
            return
        if remainder.leading_coefficient().bit_length() > limits.COEFFICIENT_BITS:
            raise Undecided(f"solving the equations needs numbers past the limit of {limits.COEFFICIENT_BITS:,} bits")
        new = head(remainder)
        self._update_pairs(new)
        self._by_head[new] = remainder
        self._live = [*(old for old in self._live if not divides(new, old)), new]
        for old in self._live[:-1]:
            others = [self._by_head[other] for other in self._live if other != old]
            self._by_head[old] = self._reduce(self._by_head[old], others)

    def _reduce(self, polynomial: _Integral, reducers: list[_Integral]) -> _Integral:
        return polynomial.reduction_primitive_part(fmpz_mpoly_vec(reducers, self.ring))

    def _update_pairs(self, new: Monomial) -> None:
        self.pairs = {
            pair: multiple
            for pair, multiple in self.pairs.items()
            if not divides(new, multiple) or any(_lcm(old, new) == multiple for old in pair)
        }
        fresh = {_lcm(old, new): old for old in self._live}
        coprime = {_lcm(old, new) for old in self._live if not any(map(min, old, new))}
        for multiple, old in fresh.items():
            if multiple not in coprime and not any(other != multiple and divides(other, multiple) for other in fresh):
                self.pairs[old, new] = multiple

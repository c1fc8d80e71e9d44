"""Every equilibrium of a two-player game, degenerate or not.

The extreme equilibria are the complementary pairs of vertices of the two best-response polytopes. Each maximal
set of vertices that all pair with one another spans a convex set of equilibria, and together these hold them
all (Avis, Rosenberg, Savani and von Stengel, 2010).
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from fractions import Fraction

from enumerator import limits
from enumerator.budget import Budget
from enumerator.errors import InputError
from enumerator.stage.mixed import Mixed
from enumerator.stage.payoffs import Payoffs
from enumerator.stage.polytope import vertices


def bimatrix_equilibria(payoffs: Payoffs, budget: Budget) -> list[Mixed]:
    """The maximal convex sets of equilibria, pure ones too. One that is a single point is isolated."""
    rows, columns = payoffs.shape
    if min(rows, columns) > limits.SMALLER_SIDE:
        raise InputError(
            f"Without dominated actions the game is {rows}×{columns}; the limit for mixed equilibria is "
            f"{limits.SMALLER_SIDE} actions for one of the players."
        )
    first, second = vertices(payoffs.arrays[1].T.tolist(), budget), vertices(payoffs.arrays[0].tolist(), budget)
    partners = dict(_partners(first, list(second), rows, columns, budget))
    suitors = defaultdict(list)
    for key, own in partners.items():
        for other in own:
            suitors[other].append(key)
    found = []
    for right in _intersections(partners.values(), budget):
        budget.check()
        left = [key for key in suitors[min(right)] if right <= partners[key]]
        sides = (
            tuple(sorted(_mixture(first[key]) for key in left)),
            tuple(sorted(_mixture(second[key]) for key in right)),
        )
        centre = tuple(
            tuple(sum(chances, Fraction()) / len(side) for chances in zip(*side, strict=True)) for side in sides
        )
        continuum = len(left) * len(right) > 1
        found.append(Mixed(centre, continuum, isolated=not continuum, vertices=sides if continuum else ()))
    return found


def _partners(
    first: Collection[int], second: list[int], rows: int, columns: int, budget: Budget
) -> Iterator[tuple[int, frozenset[int]]]:
    """No action may be both played, at one vertex, and short of a best response, at the other."""
    # A set of the second polytope's vertices is one integer, so that a few ANDs test them all.
    bits = [*range(columns, columns + rows), *range(columns)]
    clear = [int("".join("0" if key >> bit & 1 else "1" for key in second), 2) for bit in bits]
    for key in first:
        budget.check()
        matches = -1
        for bit, allowed in enumerate(clear):
            if key >> bit & 1 and not (matches := matches & allowed):
                break
        else:
            digits = f"{matches:0{len(second)}b}"
            yield key, frozenset(second[one.start()] for one in re.finditer("1", digits))


def _intersections(sets: Collection[frozenset[int]], budget: Budget) -> set[frozenset[int]]:
    """The nonempty intersections of any number of the sets: one side of each maximal complete bipartite graph."""
    holding: dict[int, set[frozenset[int]]] = defaultdict(set)
    for new in set(sets):
        budget.check()
        overlapping = {old for member in new for old in holding[member]}
        for common in {new, *(new & old for old in overlapping)}:
            for member in common:
                holding[member].add(common)
    return {common for own in holding.values() for common in own}


def _mixture(weights: list[int]) -> tuple[Fraction, ...]:
    return tuple(Fraction(weight, sum(weights)) for weight in weights)

"""Every equilibrium of a two-player game, degenerate or not.

The extreme equilibria are the complementary pairs of vertices of the two best-response polytopes. Each maximal
set of vertices that all pair with one another spans a convex set of equilibria, and together these hold them
all (Avis, Rosenberg, Savani and von Stengel, 2010).
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from operator import gt, mul
from typing import NamedTuple

from enumerator import limits
from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import make_ring, variable
from enumerator.budget import Budget
from enumerator.errors import InputError, Undecided
from enumerator.stage.mixed import Mixed, Support
from enumerator.stage.payoffs import Payoffs
from enumerator.stage.polytope import Dictionary, mask, origin, vertices

_Side = tuple[tuple[Fraction, ...], ...]
"""Mixed strategies of one player."""


class _Replies(NamedTuple):
    """What a player's actions earn against each action in the other's support."""

    best: list[tuple[int, ...]]
    """Of those that it uses."""
    rivals: list[tuple[int, ...]]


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
        found.append(_hull(sides))
    return found


def convex_set(payoffs: Payoffs, support: Support, most_bases: int, budget: Budget) -> Mixed:
    """The equilibria within a support against which all of it is a best response. One must use all of it.

    Past `most_bases`, the set is given by its inequalities in place of its vertices.
    """
    matrices = [payoffs.arrays[1].T[:, support[0]].tolist(), payoffs.arrays[0][:, support[1]].tolist()]
    replies = list(map(_replies, matrices, support[::-1]))
    faces = []
    for own, (best, rivals) in zip(support, replies, strict=True):
        face = origin([*best, *rivals]).face(range(len(own), len(own) + len(best)))
        assert face
        faces.append(face.spanned())

    def mixtures(player: int, bases: Iterable[Dictionary]) -> _Side:
        columns = {action: column for column, action in enumerate(support[player])}
        distinct = {mask(point): point for point in (basis.values for basis in bases)}.values()
        actions = range(payoffs.shape[player])
        return tuple(sorted(_mixture([point.get(columns.get(a, -1), 0) for a in actions]) for point in distinct))

    try:
        return _hull(tuple(mixtures(player, face.bases(budget, most_bases)) for player, face in enumerate(faces)))
    except Undecided:
        budget.check()
        witness = tuple(_centre(mixtures(player, face.spanning_bases())) for player, face in enumerate(faces))
        return Mixed(witness, continuum=True, isolated=False, conditions=_inequalities(payoffs, support, replies))


def _hull(sides: tuple[_Side, ...]) -> Mixed:
    continuum = any(len(side) > 1 for side in sides)
    return Mixed(tuple(map(_centre, sides)), continuum, isolated=not continuum, vertices=sides if continuum else ())


def _centre(side: _Side) -> tuple[Fraction, ...]:
    return tuple(sum(filter(None, chances), Fraction()) / len(side) for chances in zip(*side, strict=True))


def _replies(matrix: list[list[int]], used: tuple[int, ...]) -> _Replies:
    """Rows that repeat, or that never beat a used one, would only multiply the bases."""
    best = list(dict.fromkeys(tuple(matrix[reply]) for reply in used))
    rows = dict.fromkeys(map(tuple, matrix))
    return _Replies(best, [row for row in rows if all(any(map(gt, row, other)) for other in best)])


def _inequalities(payoffs: Payoffs, support: Support, replies: list[_Replies]) -> tuple[Condition, ...]:
    """The replies that are used do as well as the first of them, and no other does better."""
    names = [[payoffs.variable_name(player, action) for action in own] for player, own in enumerate(support)]
    ring = make_ring([*names[0], *names[1]])
    conditions = []
    for own, (best, rivals) in zip(names, replies, strict=True):
        chances = [variable(ring, name) for name in own]
        first, *worth = (sum(map(mul, row, chances), start=ring.constant(0)) for row in [*best, *rivals])
        conditions += [Condition(first - tied, "=") for tied in worth[: len(best) - 1]]
        conditions += [Condition(first - rival, ">=") for rival in worth[len(best) - 1 :]]
    return tuple(dict.fromkeys(conditions))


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
    total = sum(weights)
    return tuple(Fraction(weight, total) for weight in weights)

"""Sets of equilibria in mixed strategies, as the solvers for two and for more players both return them."""

from dataclasses import dataclass
from typing import NamedTuple

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Number

Support = tuple[tuple[int, ...], ...]
"""The actions that each player uses."""


@dataclass(frozen=True)
class Mixed:
    """One equilibrium, or a continuum of them."""

    witness: tuple[tuple[Number, ...], ...]
    """Each player's probability for each action."""
    continuum: bool
    isolated: bool | None
    """Whether no other equilibrium is arbitrarily near; None if that was left undecided."""
    vertices: tuple[tuple[tuple[Number, ...], ...], ...] = ()
    """With two players, a continuum is every pair of mixtures of each player's vertices."""
    conditions: tuple[Condition, ...] = ()
    """With more players, or too many vertices to list, these pick a continuum out of its support."""

    @property
    def support(self) -> Support:
        return tuple(tuple(action for action, chance in enumerate(own) if chance != 0) for own in self.witness)

    @property
    def pure(self) -> bool:
        return all(len(actions) == 1 for actions in self.support)


class UndecidedSupport(NamedTuple):
    """Something left undecided about the profiles with this support."""

    question: str
    support: Support
    reason: str

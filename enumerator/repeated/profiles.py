"""Profiles with their classes and the conditions under which they are absorbing."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Point
from enumerator.game.game import Game
from enumerator.repeated.game import Integers, RepeatedGame
from enumerator.repeated.notation.strategies import write_strategies
from enumerator.repeated.play.classes import behaviour
from enumerator.repeated.play.cycles import Cycle
from enumerator.smt.space import Region, Space
from enumerator.smt.threshold import Solved, solved


@dataclass(frozen=True, eq=False)
class Domain:
    """Where in parameter space something holds. Results share one object for each distinct region."""

    conditions: tuple[Condition, ...]
    witness: Point
    solved: Solved

    def to_sympy(self) -> Any:
        import sympy

        return sympy.And(*(condition.to_sympy() for condition in self.conditions))


EVERYWHERE = Domain((), {}, Solved())
"""The domain of whatever holds at a point, where no parameter is free."""


def make_domain(region: Region, game: Game, space: Space) -> Domain:
    return Domain(region.conditions, game.complete(region.witness), solved(region.conditions, space))


@dataclass(frozen=True, slots=True)
class Profile:
    strategies: tuple[str, ...]
    symmetry: str | None
    cooperation: Fraction | None
    memory: int
    """The memory that the strategies really use."""
    cycles: tuple[Cycle, ...]
    domain: Domain

    @property
    def behaviour(self) -> str | None:
        return behaviour(self.cooperation)

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return self.domain.conditions

    @property
    def witness(self) -> Point:
        return self.domain.witness


class UndecidedProfile(NamedTuple):
    """Something that the solver left undecided."""

    strategies: tuple[str, ...]
    reason: str


def write_profiles(repeated: RepeatedGame, plays: Integers) -> list[tuple[str, ...]]:
    counts = repeated.most_actions
    columns = (write_strategies(repeated.strategies(plays, player), count) for player, count in enumerate(counts))
    return list(zip(*columns, strict=True))

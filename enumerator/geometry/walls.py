"""The boundaries of a family of domains. They cut the space into *faces*, on which no condition changes."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from enumerator.algebra.conditions import Condition

FIX_MORE = "Fix more parameters with --at, or narrow them with --assume."

Face = int
"""One bit for each wall, set where that wall's condition holds and clear where its opposite does."""


class Walls:
    def __init__(self, domains: Sequence[Iterable[Condition]]) -> None:
        strict = [{Condition(condition.polynomial) for condition in domain} for domain in domains]
        self.conditions = sorted({min(side, side.opposite) for domain in strict for side in domain})
        bits = {wall: 1 << index for index, wall in enumerate(self.conditions)}
        self._needs = [
            (sum(bits.get(side, 0) for side in domain), sum(bits.get(side.opposite, 0) for side in domain))
            for domain in strict
        ]

    @property
    def straight(self) -> bool:
        return all(wall.linear for wall in self.conditions)

    def face_at(self, point: Mapping[str, Fraction]) -> Face:
        return sum(wall.holds(point) << index for index, wall in enumerate(self.conditions))

    def sides(self, face: Face) -> list[Condition]:
        """The conditions that hold on the face, one for each wall, simplest first."""
        return [wall if face >> index & 1 else wall.opposite for index, wall in enumerate(self.conditions)]

    def domains(self, face: Face) -> tuple[int, ...]:
        """The indices of the domains that contain the face."""
        return tuple(i for i, (on, off) in enumerate(self._needs) if face & on == on and not face & off)

"""What a profile must do besides being absorbing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enumerator.census.cycles import FamilyCycles
from enumerator.census.search.board import Board
from enumerator.census.search.families import Families
from enumerator.errors import InputError
from enumerator.game.states import StochasticGame
from enumerator.repeated.environments.environment import Flags
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.notation.states import parse_outcomes
from enumerator.repeated.play.cycles import Cycle


@dataclass(frozen=True)
class Filter:
    cycle: tuple[int, ...] = ()
    """Outcomes to repeat for ever. Empty if any play will do."""
    symmetric: bool = False
    recovers: bool = False
    """Whether play must reach one and the same cycle from every state."""

    @property
    def about_play(self) -> bool:
        return bool(self.cycle) or self.recovers

    def moves(self, repeated: RepeatedGame) -> list[tuple[int, int]]:
        """Each state on the cycle with the outcome to play there, where the outcomes alone decide the states.

        One state may be asked for two.
        """
        if repeated.turns or isinstance(repeated.game, StochasticGame) or repeated.game.tree:
            return []
        state, moves = 0, []
        for outcome in self.cycle * (repeated.memory + 1):
            moves.append((state, outcome))
            state = repeated.successor(state, outcome)
        return moves[-len(self.cycle) :]

    def is_play(self, cycle: Cycle) -> bool:
        """Where transitions are random, the rounds come in no fixed order."""
        if not self.cycle:
            return True
        if cycle.shares is not None:
            return set(cycle.outcomes) == set(self.cycle)
        return _repeating(cycle.outcomes) == _repeating(self.cycle)

    def met_by(self, families: Families, board: Board, table: FamilyCycles) -> Flags:
        if not self.about_play:
            return np.ones(len(families), bool)
        rows, numbers = table.of(families.examples(board) % board.width)
        wanted = np.array(list(map(self.is_play, table.cycles)))[numbers]
        has_it = np.bincount(rows[wanted], minlength=len(families)) > 0
        return np.asarray(has_it & (np.bincount(rows) == 1) if self.recovers else has_it)


@dataclass(frozen=True)
class Goal(Filter):
    """For a search that stops at the first profiles, which is aimless without a cycle to return to."""

    def __post_init__(self) -> None:
        if self.recovers and not self.cycle:
            raise InputError("--recovers needs a cycle to return to. Add --play, as in --play CC.")


def play_filter(repeated: RepeatedGame, play: Sequence[str] | None, symmetric: bool, recovers: bool) -> Filter:
    """`play` is typed outcomes, such as `CD,DC`."""
    return Filter(() if play is None else tuple(parse_outcomes(",".join(play), repeated)), symmetric, recovers)


def _repeating(outcomes: Sequence[int]) -> tuple[int, ...]:
    """The same for all the ways to write one cycle."""
    rotations = {(*outcomes[shift:], *outcomes[:shift]) for shift in range(len(outcomes))}
    return min(rotations)[: len(rotations)]

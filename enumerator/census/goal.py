"""What a profile must do besides being absorbing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enumerator.census.cycles import FamilyCycles
from enumerator.census.search.board import Board
from enumerator.census.search.families import Families
from enumerator.errors import InputError
from enumerator.game.states import StochasticGame
from enumerator.repeated.cycles import Cycle
from enumerator.repeated.environment import Flags
from enumerator.repeated.game import RepeatedGame


@dataclass(frozen=True)
class Goal:
    cycle: tuple[int, ...] = ()
    """Outcomes to repeat for ever. Empty if any play will do."""
    symmetric: bool = False
    recovers: bool = False
    """Whether play must reach the cycle from every state."""

    def __post_init__(self) -> None:
        if self.recovers and not self.cycle:
            raise InputError("--recovers needs a cycle to return to. Add --play, as in --play CC.")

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
        if cycle.shares is not None:
            return set(cycle.outcomes) == set(self.cycle)
        return _repeating(cycle.outcomes) == _repeating(self.cycle)

    def met_by(self, families: Families, board: Board, table: FamilyCycles) -> Flags:
        if not self.cycle:
            return np.ones(len(families), bool)
        rows, numbers = table.of(families.examples(board) % board.width)
        wanted = np.array(list(map(self.is_play, table.cycles)))[numbers]
        has_it, has_others = (np.bincount(rows[flags], minlength=len(families)) > 0 for flags in (wanted, ~wanted))
        return np.asarray(has_it & ~has_others if self.recovers else has_it)


def _repeating(outcomes: Sequence[int]) -> tuple[int, ...]:
    """The same for all the ways to write one cycle."""
    rotations = {(*outcomes[shift:], *outcomes[:shift]) for shift in range(len(outcomes))}
    return min(rotations)[: len(rotations)]

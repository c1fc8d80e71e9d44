"""The cycles of play in families. All the profiles of a family have the same ones, since cycles lie in the core."""

from collections.abc import Sequence

import numpy as np

from enumerator.census.search.board import Board
from enumerator.census.search.groups import different_rows
from enumerator.repeated.environments.environment import Integers
from enumerator.repeated.play.cycles import Cycle, CycleTable, state_cycles

Code = tuple[int, ...]
"""A cycle as it is stored: its moves in order, or with chance, `state * width + outcome` for each state."""


class FamilyCycles:
    """Numbers the cycles as it meets them."""

    def __init__(self, board: Board) -> None:
        self._board, self._table = board, CycleTable(board.repeated)
        self._by_code: dict[Code, int] = {}
        self._by_play: dict[Cycle | Code, int] = {}
        self._built: list[Cycle] = []
        self.codes: list[Code] = []

    @property
    def cycles(self) -> list[Cycle]:
        """By number. A count of a part never asks for them, which saves most of its time."""
        self._built += map(self._cycle, self.codes[len(self._built) :])
        return self._built

    def __getitem__(self, number: int) -> Cycle:
        return self.cycles[number]

    def of(self, plays: Integers) -> tuple[Integers, Integers]:
        """Pairs of a row of `plays` and the number of one of its cycles, in the order of the rows."""
        find = self._cycles if self._board.environment.deterministic else self._classes
        rows, numbers = find(plays)
        # Different cycles of states can be one cycle of play.
        pairs = np.unique(rows * len(self.codes) + numbers)
        return pairs // len(self.codes), pairs % len(self.codes)

    def lists(self, plays: Integers) -> tuple[list[tuple[Cycle, ...]], Integers]:
        """The different lists of cycles, each with the shortest first, and the place of each row's among them."""
        if not len(plays):
            return [], np.zeros(0, dtype=np.intp)
        rows, numbers = self.of(plays)
        positions = np.arange(len(rows)) - np.searchsorted(rows, rows)
        table = np.full((len(plays), positions.max() + 1), -1, dtype=np.int32)
        table[rows, positions] = numbers
        different, places = different_rows(table)
        lists = ([self[number] for number in row if number >= 0] for row in different.tolist())
        return [tuple(sorted(cycles, key=shortest_first)) for cycles in lists], places

    def number(self, code: Sequence[int]) -> int:
        if (key := tuple(code)) not in self._by_code:
            # Where a state is just the last rounds, different cycles of moves are different plays.
            plain = self._board.repeated.sees_rounds and self._board.environment.deterministic
            start = key.index(min(key))
            play = key[start:] + key[:start] if plain else self._cycle(key)
            self._by_code[key] = self._by_play.setdefault(play, len(self.codes))
            if self._by_code[key] == len(self.codes):
                self.codes.append(key)
        return self._by_code[key]

    def _cycle(self, code: Code) -> Cycle:
        board = self._board
        states, outcomes = [number // board.width for number in code], [number % board.width for number in code]
        if board.environment.deterministic:
            states = board.successors[[code[-1], *code[:-1]]].tolist()
        return self._table.through(states, dict(zip(states, outcomes, strict=True)))

    def _cycles(self, plays: Integers) -> tuple[Integers, Integers]:
        board = self._board
        moves = (board.faced * board.width + plays).ravel()
        following = board.successors[moves] + np.arange(len(plays)).repeat(board.states) * board.states
        core = np.flatnonzero(np.bincount(following))
        moves, following = moves[core], np.searchsorted(core, following[core])
        # By doubling: a leap long enough to land on a cycle, and the least state that it passes.
        least, leap = np.arange(len(core)), following
        for _ in range(board.states.bit_length()):
            least, leap = np.minimum(least, least[leap]), leap[leap]
        leaders = np.flatnonzero(np.bincount(least[leap]))
        steps, current, unfinished = [], leaders, np.ones(len(leaders), bool)
        while unfinished.any():
            steps.append(np.where(unfinished, moves[current], -1).astype(np.int32))
            current = following[current]
            unfinished &= current != leaders
        walks, places = different_rows(np.transpose(steps))
        numbers = [self.number([move for move in walk if move >= 0]) for walk in walks.tolist()]
        return core[leaders] // board.states, np.array(numbers)[places]

    def _classes(self, plays: Integers) -> tuple[Integers, Integers]:
        board = self._board
        pairs = [
            (row, self.number([state * board.width + play[state] for state in sorted(states)]))
            for row, play in enumerate(plays.tolist())
            for states in state_cycles(board.repeated, play, range(board.states))
        ]
        rows, numbers = np.transpose(pairs)
        return rows, numbers


def shortest_first(cycle: Cycle) -> tuple[object, ...]:
    return len(cycle.outcomes), cycle.outcomes, cycle.labels

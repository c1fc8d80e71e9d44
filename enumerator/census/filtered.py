"""The search for only those families whose play passes a filter."""

from functools import cached_property

import numpy as np

from enumerator.census.cycles import FamilyCycles
from enumerator.census.goal import Filter
from enumerator.census.search.families import Families
from enumerator.census.search.nodes import Nodes
from enumerator.census.search.search import Search
from enumerator.census.search.tree import Tree
from enumerator.repeated.environments.environment import Flags
from enumerator.repeated.game import RepeatedGame
from enumerator.smt.space import Space


class FilteredSearch(Search):
    """Where the cycle decides its own states, the tree starts from them."""

    def __init__(self, repeated: RepeatedGame, space: Space, wanted: Filter) -> None:
        super().__init__(repeated, space, wanted.symmetric)
        self.wanted, self.cycles = wanted, FamilyCycles(self.board)

    @cached_property
    def tree(self) -> Tree:
        moves = self.wanted.moves(self.board.repeated)
        return _TreeOnCycle(self, moves) if moves else Tree(self.board, self.game)

    def judged(self, candidates: Families) -> Families:
        families = super().judged(candidates)
        return families.take(self.wanted.met_by(families, self.board, self.cycles)) if families else families


class _TreeOnCycle(Tree):
    def __init__(self, search: FilteredSearch, moves: list[tuple[int, int]]) -> None:
        board = search.board
        super().__init__(board, search.game, list(dict(moves)) if search.wanted.recovers else None)
        self._allowed = np.ones((board.states, board.width), bool)
        for state, outcome in moves:
            self._allowed[state] &= np.arange(board.width) == outcome

    def root(self, allowed: Flags | None = None) -> Nodes:
        return super().root(self._allowed if allowed is None else self._allowed & allowed)

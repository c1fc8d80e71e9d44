"""The search as a whole: its families, and its division into parts."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np

from enumerator import limits
from enumerator.census.search import matchings
from enumerator.census.search.board import Board
from enumerator.census.search.families import Families
from enumerator.census.search.floats import FloatGame, is_numeric
from enumerator.census.search.judge import Judge
from enumerator.census.search.nodes import Nodes
from enumerator.census.search.tree import Tree
from enumerator.errors import InputError, magnitude
from enumerator.parallel.arrays import from_text, to_text
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.values.state_values import check_chain_size
from enumerator.smt.space import Space

Part = dict[str, Any]
"""JSON data that describes a share of the search in full. The empty one is all of it."""

PART_SECONDS = 3
_MOST_PARTS = 2_000
_NODES_IN_PART = 32  # subtrees differ greatly in size, and this many even out
_FRONTIER_CHOICES = 50_000_000


class Search:
    def __init__(self, repeated: RepeatedGame, space: Space, symmetric: bool = False) -> None:
        check_searchable(repeated)
        self.board, self.budget = Board(repeated, symmetric), space.budget
        self.game = FloatGame(self.board) if is_numeric(self.board) else None
        self.judge = Judge(self.board, self.game, space)
        self.by_matchings = self.game is not None and matchings.has_matchings(self.board)

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.board, self.game)

    def families(self, part: Part) -> Iterator[Families]:
        for candidates in self._candidates(part):
            if families := self.judged(candidates):
                yield families
            self.budget.check()

    def judged(self, candidates: Families) -> Families:
        return self.judge(candidates).unfolded(self.board)

    def parts(self, seconds: float) -> list[Part]:
        """Shares of a few seconds each, of a search that takes this long."""
        count = min(ceil(seconds / PART_SECONDS), _MOST_PARTS)
        if count <= 1 or self.game is None:
            return [{}]
        if self.by_matchings:
            listed = matchings.all_matchings(self.board)
            return [{"matchings": listed[start::count]} for start in range(count)]
        nodes = self.tree.frontier(min(count * _NODES_IN_PART, _FRONTIER_CHOICES // self.tree.root().open.size))
        if not len(nodes):
            return [{}]
        shuffled = np.random.default_rng(0).permutation(len(nodes))
        shares = map(nodes.take, np.array_split(shuffled, min(count, len(nodes))))
        return [{"nodes": to_text(share.open, share.played, share.balanced, share.doubled)} for share in shares]

    def _candidates(self, part: Part) -> Iterable[Families]:
        if self.board.states == 1:
            return [single_moves(self.board)]
        if self.game and "nodes" not in part and self.by_matchings:
            menus = part["matchings"] if part else matchings.all_matchings(self.board)
            return matchings.cores(self.board, self.game, menus)
        start = self.tree.nodes(*from_text(part["nodes"])) if part else self.tree.root()
        return map(self.tree.families, self._gathered(self.tree.explore(start, self.tree.batch)))

    def _gathered(self, steps: Iterable[Nodes]) -> Iterator[Nodes]:
        """Leaves come a few at a time, and are judged far more quickly together."""
        waiting: list[Nodes] = []
        for leaves in steps:
            self.budget.check()
            waiting += [leaves] if len(leaves) else []
            if sum(map(len, waiting)) > 2 * self.tree.batch:
                yield Nodes.join(waiting)
                waiting = []
        if waiting:
            yield Nodes.join(waiting)


def single_moves(board: Board) -> Families:
    """The candidates where there is one state: each outcome on its own."""
    moves = np.flatnonzero((board.actions == board.actions[0]).all(axis=0) | (not board.symmetric))
    return Families(moves.reshape(-1, 1, 1), np.ones((len(moves), 1, 1), bool), np.zeros(len(moves), bool))


def check_searchable(repeated: RepeatedGame) -> None:
    states, width = repeated.states, repeated.environment.width
    if states * width > limits.SEARCHED_MOVES:
        raise InputError(
            f"{states:,} states with {width:,} outcomes each give {magnitude(states * width)} moves to search, and "
            f"the limit is {limits.SEARCHED_MOVES:,}. Lower --memory or --actions, or use `check` for one profile."
        )
    if not all(process.deterministic for process in repeated.valued):
        numeric = repeated.numeric_noise and all(player.discount.is_constant() for player in repeated.players)
        check_chain_size(states, numeric)

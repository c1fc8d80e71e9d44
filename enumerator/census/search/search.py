"""The search as a whole: its families, the time that it will take, and its division into parts."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from math import ceil
from time import process_time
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
from enumerator.repeated.values import check_chain_size
from enumerator.smt.space import Space

Part = dict[str, Any]
"""JSON data that describes a share of the search in full. The empty one is all of it."""

# Seconds on one core. Parts must not depend on the machine, so these are fixed and not measured.
_NODE_SECONDS = 1.5e-8, 1.5e-7  # for each outcome of each state, and for each state
_SOLVE_SECONDS = 1e-7  # with chance, for each pair of states
_CORE_SECONDS = 6e-8
_SYMBOLIC_LEAF_SECONDS = 5e-5
_PART_SECONDS = 3
_SAMPLING_SECONDS = 1.5  # spent on refining an estimate that is already too long
_TRIAL_SECONDS = 0.03
_DOUBT = 2  # an estimate can be this many times too high

_MOST_PARTS = 2_000
_NODES_IN_PART = 32  # subtrees differ greatly in size, and this many even out
_FRONTIER_CHOICES = 50_000_000
_SURELY_SMALL = 2**32, 2**8  # profiles, where matchings and families thin them out and where they do not
_LONGEST_SECONDS = 1e7  # even on a cluster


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
            if len(judged := self.judge(candidates)):
                yield judged.unfolded(self.board)
            self.budget.check()

    def require_affordable(self, advice: str, workers: float = 1) -> float:
        """The estimated seconds on one core, unless these workers cannot finish in time."""
        affordable = max(min(self.budget.remaining * workers * _DOUBT, _LONGEST_SECONDS), _PART_SECONDS)
        seconds, sampling = 0.0, process_time()
        for seconds in self._estimates():
            if seconds > _LONGEST_SECONDS or (seconds > affordable and process_time() > sampling + _SAMPLING_SECONDS):
                time = (
                    "months or more"
                    if seconds > _LONGEST_SECONDS
                    else f"{magnitude(ceil(seconds))} s at the very least"
                )
                break
        else:
            time = f"about {magnitude(ceil(seconds))} s"
        if seconds > affordable:
            raise InputError(
                f"A search among {magnitude(self.board.repeated.profile_count)} profiles would take {time} on one "
                f"core, and --max-time is {self.budget.max_time:g}. {advice}"
            )
        return seconds

    def parts(self, seconds: float) -> list[Part]:
        """Shares of a few seconds each, of a search that takes this long."""
        count = min(ceil(seconds / _PART_SECONDS), _MOST_PARTS)
        if count <= 1 or self.game is None:
            return [{}]
        if self.by_matchings:
            listed = matchings.all_matchings(self.board)
            return [{"matchings": listed[start::count]} for start in range(count)]
        nodes = self.tree.frontier(min(count * _NODES_IN_PART, _FRONTIER_CHOICES // self.tree.root().open.size))
        shuffled = np.random.default_rng(0).permutation(len(nodes))
        shares = map(nodes.take, np.array_split(shuffled, max(min(count, len(nodes)), 1)))
        return [{"nodes": to_text(share.open, share.played, share.balanced, share.doubled)} for share in shares]

    def _candidates(self, part: Part) -> Iterable[Families]:
        if self.board.states == 1:
            return [single_moves(self.board)]
        if self.game and "nodes" not in part and self.by_matchings:
            return matchings.cores(self.board, self.game, part.get("matchings") or matchings.all_matchings(self.board))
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

    def _estimates(self) -> Iterator[float]:
        """Of the seconds on one core. Each takes in more of the search, and the last all of it."""
        board = self.board
        if self.by_matchings:
            yield matchings.count_cores(board) * _CORE_SECONDS
            return
        if board.states == 1 or board.width**board.states <= _SURELY_SMALL[board.entangled or board.repeated.weak]:
            return
        for_choice, for_state = _NODE_SECONDS
        solves = self.game is not None and not board.deterministic
        for_node = board.states * (board.width * for_choice + for_state + solves * board.states * _SOLVE_SECONDS)
        for_node *= 1 if board.shared else self.tree.sweeps
        seconds, for_leaf = 0.0, None
        for weight, visited, leaves in self.tree.sample():
            if len(leaves) and for_leaf is None:
                for_leaf = self._leaf_seconds(leaves, for_node)
            seconds += weight * (visited * for_node * board.players / 2 + len(leaves) * (for_leaf or 0))
            yield seconds

    def _leaf_seconds(self, leaves: Nodes, for_node: float) -> float:
        if self.game is not None:
            return for_node
        if self.board.deterministic:
            return _SYMBOLIC_LEAF_SECONDS
        # What the screen leaves needs a linear system over polynomials, whose cost only a trial shows.
        size = 1
        _timed(self.judge, self.tree.families(leaves.take(np.arange(size))))  # which fills the caches
        while True:
            seconds = _timed(self.judge, self.tree.families(leaves.take(np.arange(size))))
            if seconds > _TRIAL_SECONDS or size == len(leaves):
                return seconds / size
            size = min(8 * size, len(leaves))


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


def _timed(function: Callable[[Families], object], argument: Families) -> float:
    started = process_time()
    function(argument)
    return process_time() - started

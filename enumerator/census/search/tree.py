"""Branch and prune, until the core of play is decided.

The *core* is the states that played moves lead to. Play never leaves it, so its choices fix every value. A leaf has
decided which moves are played at all, and what each state of the core plays.
"""

from collections.abc import Collection, Iterator

import numpy as np

from enumerator.census.search.board import Board
from enumerator.census.search.bounds import Bounds
from enumerator.census.search.branching import branch, pending
from enumerator.census.search.families import Families
from enumerator.census.search.floats import FloatGame
from enumerator.census.search.nodes import Nodes
from enumerator.census.search.rules import consistent, may_recover, restrict, restrict_fully
from enumerator.repeated.environments.environment import Flags

_SAMPLE = 16, 200  # the fewest and most nodes on a level; with the most, estimates are mostly within a factor of two
_SWEEPS = 2  # of the bounds, for each node; more prune a little and cost as much as they save
_SWEEPS_UNAIDED = 16  # where bounds alone prune
_SHORTEST_ROW = 64  # nodes; numpy is slow on shorter rows
_BATCH_CHOICES = 400_000  # states times outcomes times nodes: enough to hide numpy's overhead


class Tree:
    def __init__(self, board: Board, game: FloatGame | None, only_cycle: Collection[int] | None = None) -> None:
        """Without a `game` in floats there are no bounds. Play may have no cycle but the states of `only_cycle`."""
        self.board, self._only_cycle = board, only_cycle
        self._bounds = game and Bounds(board, game)
        self.sweeps = 1 if game is None else _SWEEPS if board.shared else _SWEEPS_UNAIDED
        choices = board.states * board.width
        self.batch = max(_BATCH_CHOICES // choices, min(_SHORTEST_ROW, 10 * _BATCH_CHOICES // choices))

    def root(self, allowed: Flags | None = None) -> Nodes:
        """`allowed[state, outcome]` restricts the search."""
        board = self.board
        legal = board.legal[board.faced]
        balanced = board.exchangeable and allowed is None and not board.symmetric
        still_open = legal if allowed is None else legal & allowed
        if board.mirrored:
            own_image = board.mirror_choices == np.arange(legal.size)
            still_open &= own_image.reshape(legal.shape) | (board.mirror_states != np.arange(board.states))[:, None]
        nothing_played = np.zeros((board.moves, 1), bool)
        return self.nodes(still_open[..., None], nothing_played, np.array([balanced]), np.array([False]))

    def nodes(self, still_open: Flags, played: Flags, balanced: Flags, doubled: Flags) -> Nodes:
        unbounded = np.zeros((2, 0, len(doubled)))
        low, high = self._bounds.widest(len(doubled)) if self._bounds else unbounded
        return Nodes(still_open, played, balanced, doubled, low, high)

    def explore(self, nodes: Nodes, batch: int) -> Iterator[Nodes]:
        """Depth first, `batch` nodes at a time. It yields the leaves of every step, even if there are none."""
        stack = nodes.split(batch)
        while stack:
            taken = [stack.pop()]
            while stack and sum(map(len, taken)) + len(stack[-1]) <= batch:
                taken.append(stack.pop())
            leaves, children = self.step(Nodes.join(taken))
            stack += reversed(children.split(batch))
            yield leaves

    def frontier(self, size: int) -> Nodes:
        """About this many nodes, whose subtrees make up the whole tree."""
        leaves, nodes = [], self.root()
        while 0 < len(nodes) < size:
            found, nodes = self.step(nodes)
            leaves.append(found)
        return Nodes.join([*leaves, nodes])

    def sample(self) -> Iterator[tuple[float, int, Nodes]]:
        """For each level, a random sample's weight, size and leaves. Weighted sums estimate the tree's without bias."""
        size = int(np.clip(self.batch * _SWEEPS // self.sweeps, *_SAMPLE))
        random = np.random.default_rng(0)
        nodes, weight = self.root(), 1.0
        while visited := len(nodes):
            leaves, nodes = self.step(nodes)
            yield weight, visited, leaves
            if len(nodes) > size:
                weight *= len(nodes) / size
                nodes = nodes.take(random.choice(len(nodes), size, replace=False))

    def step(self, nodes: Nodes) -> tuple[Nodes, Nodes]:
        """Prune the nodes. Return those that are leaves, and the children of the others."""
        for sweep in range(self.sweeps):
            restrict(nodes, self.board)
            if self._bounds:
                if not sweep:
                    self._bounds.follow(nodes)
                self._bounds.tighten(nodes, settle_ties=not sweep)
            if not len(nodes := self._viable(nodes)):
                return nodes, nodes
        restrict(nodes, self.board)
        left = pending(nodes, self.board)
        urgency = self._bounds.urgency(nodes) if self._bounds else np.zeros(left.moves.shape)
        children = branch(nodes, self.board, left, urgency)
        if len(leaves := nodes.where(~left.anything)):
            restrict_fully(leaves, self.board)
            leaves = self._viable(leaves)
        return leaves, children

    def families(self, leaves: Nodes) -> Families:
        """Leaves as candidates: each subgame's played moves, and each state's options among them."""
        board = self.board
        played = leaves.played.T.reshape(-1, board.subgames, board.width)
        outcomes = np.argsort(~played, axis=2, kind="stable")[..., : played.sum(axis=2).max()]
        moves = outcomes + np.arange(board.subgames)[:, None] * board.width
        menus = np.where(np.take_along_axis(played, outcomes, axis=2), moves, -1)
        options = np.take_along_axis(leaves.open.transpose(2, 0, 1), outcomes[:, board.faced], axis=2)
        return Families(menus, options, leaves.doubled)

    def _viable(self, nodes: Nodes) -> Nodes:
        viable = consistent(nodes, self.board)
        if self._only_cycle is not None:
            viable &= may_recover(nodes, self.board, self._only_cycle)
        return nodes.where(viable)

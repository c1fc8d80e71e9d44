"""Branch and prune, until the core of play is decided.

The *core* is the states that played moves lead to. Play never leaves it, so its choices fix every value. A leaf has
decided which moves are played at all, and what each state of the core plays.
"""

from collections.abc import Collection, Iterator

import numpy as np

from enumerator.census.search.board import Board
from enumerator.census.search.bounds import Bounds
from enumerator.census.search.families import Families
from enumerator.census.search.floats import FloatGame, Floats
from enumerator.census.search.nodes import Nodes
from enumerator.repeated.environment import Flags, Integers

_SAMPLE = 200  # nodes on each level; the estimate is then mostly within a factor of two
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
        return self.nodes(
            still_open[..., None], np.zeros((board.moves, 1), bool), np.array([balanced]), np.array([False])
        )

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
        random, size = (
            np.random.default_rng(0),
            min(_SAMPLE, max(self.batch * _SWEEPS // max(self.sweeps, _SWEEPS), _SWEEPS_UNAIDED)),
        )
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
            self._restrict(nodes)
            if self._bounds:
                if not sweep:
                    self._bounds.follow(nodes)
                self._bounds.tighten(nodes, settle_ties=not sweep)
            if not len(nodes := nodes.where(self._viable(nodes))):
                return nodes, nodes
        self._restrict(nodes)
        waiting, optional = self._undecided(nodes)
        inner = np.logical_or.reduce(waiting) | np.logical_or.reduce(optional)
        return self._settled(nodes.where(~inner)), self._branch(nodes, inner, waiting, optional)

    def families(self, leaves: Nodes) -> Families:
        """Leaves as candidates: each subgame's played moves, and each state's options among them."""
        board = self.board
        played = leaves.played.T.reshape(-1, board.subgames, board.width)
        outcomes = np.argsort(~played, axis=2, kind="stable")[..., : played.sum(axis=2).max()]
        moves = outcomes + np.arange(board.subgames)[:, None] * board.width
        menus = np.where(np.take_along_axis(played, outcomes, axis=2), moves, -1)
        options = np.take_along_axis(leaves.open.transpose(2, 0, 1), outcomes[:, board.faced], axis=2)
        return Families(menus, options, leaves.doubled)

    def _restrict(self, nodes: Nodes) -> None:
        """What follows without looking at payoffs."""
        board, size = self.board, len(nodes)
        if board.mirrored:
            nodes.open &= nodes.open.reshape(-1, size)[board.mirror_choices].reshape(nodes.open.shape)
            nodes.played |= nodes.played[board.mirror_moves]
        if board.tied:
            possible = board.by_action.reduce(np.logical_or, np.tile(nodes.open.reshape(-1, size), (board.players, 1)))
            agreed = board.ties.spread(np.logical_and, possible)[board.by_action.labels]
            nodes.open &= agreed.reshape(board.players, *nodes.open.shape).all(axis=0)
        decided = nodes.counts() == 1
        nodes.played |= self._by_move(nodes.open & decided[:, None])
        if not board.repeated.weak:
            # Two moves of one line cannot each be strictly better than the other.
            played = np.tile(nodes.played.astype(np.min_scalar_type(board.width)), (board.players, 1))
            rivalled = (board.lines.spread(np.add, played) > played).reshape(board.players, -1, board.width, size)
            nodes.open &= ~np.logical_or.reduce(rivalled)[board.faced]

    def _by_move(self, choices: Flags) -> Flags:
        return self.board.by_subgame.reduce(np.logical_or, choices).reshape(self.board.moves, -1)

    def _viable(self, nodes: Nodes) -> Flags:
        viable = nodes.open.any(axis=1).all(axis=0) & (self._by_move(nodes.open) >= nodes.played).all(axis=0)
        return np.asarray(viable if self._only_cycle is None else viable & self._recovers(nodes, self._only_cycle))

    def _recovers(self, nodes: Nodes, cycle: Collection[int]) -> Flags:
        """Whether decided play leads from every state to the cycle, or to an undecided state."""
        board, (counts, outcomes) = self.board, nodes.choices()
        ends = counts != 1
        ends[list(cycle)] = True
        successors = board.successors[board.faced[:, None] * board.width + outcomes]
        reached = np.where(ends, np.arange(board.states)[:, None], successors)
        for _ in range(board.states.bit_length()):
            reached = np.take_along_axis(reached, reached, axis=0)
        return np.asarray(np.take_along_axis(ends, reached, axis=0).all(axis=0))

    def _undecided(self, nodes: Nodes) -> tuple[Flags, Flags]:
        """The states to decide next, and the moves that may or may not be played."""
        undecided = nodes.counts() > 1
        waiting = undecided & self.board.by_successor.reduce(np.logical_or, nodes.played)
        if self.board.entangled:
            waiting |= undecided & ~waiting.any(axis=0)
        return waiting, self._by_move(nodes.open) & ~nodes.played

    def _settled(self, leaves: Nodes) -> Nodes:
        """Those that are consistent once every restriction has had its effect."""
        before = None
        while len(leaves) and before != (before := np.count_nonzero(leaves.open) - np.count_nonzero(leaves.played)):
            self._restrict(leaves)
        return leaves.where(self._viable(leaves)) if len(leaves) else leaves

    def _branch(self, nodes: Nodes, inner: Flags, waiting: Flags, optional: Flags) -> Nodes:
        """Answer one question with yes and no: what a waiting state plays, or else whether a move is played.

        A balanced node asks the mirror image of the question too. Of its four children, (yes, no) stands for (no, yes).
        The answers no come first, so that short menus are met early.
        """
        board = self.board
        urgency = self._bounds.urgency(nodes) if self._bounds else np.zeros(optional.shape)
        parents, balanced = np.flatnonzero(inner), np.flatnonzero(inner & nodes.balanced)
        order = np.concatenate([parents, balanced, parents])
        kinds = np.repeat([0, 1, 2], [len(parents), len(balanced), len(parents)])
        children = nodes.take(order)
        states, moves = waiting.argmax(axis=0)[order], np.where(optional, urgency, -np.inf).argmax(axis=0)[order]
        about_state = np.logical_or.reduce(waiting)[order]
        rows = states * board.width + np.arange(board.width)[:, None]
        outcomes = self._first_outcomes(children, states, urgency[:, order])

        def answer(asked: Flags, yes: Flags, rows: Integers, moves: Integers) -> None:
            places = np.flatnonzero(asked & about_state)
            choices = children.open.reshape(-1, len(children))
            choices[rows[:, places], places] &= outcomes[:, places] == yes[places]
            places = np.flatnonzero(asked & ~about_state & yes)
            children.played[moves[places], places] = True
            places = np.flatnonzero(asked & ~about_state & ~yes)
            subgames, closed = np.divmod(moves[places], board.width)
            children.open[:, closed, places] &= board.faced[:, None] != subgames

        if len(children):
            answer(np.ones(len(order), bool), kinds > 0, rows, moves)
        if len(balanced):
            answer(children.balanced, kinds > 1, board.mirror_choices[rows], board.mirror_moves[moves])
            children.balanced &= kinds != 1
            children.doubled |= kinds == 1
        return children

    def _first_outcomes(self, nodes: Nodes, states: Integers, urgency: Floats) -> Flags:
        """For each node's state, some but not all of its open outcomes, as `[outcome, node]`."""
        board, places = self.board, np.arange(len(nodes))
        still_open = nodes.open[states, :, places].T
        moves = board.faced[states] * board.width + np.arange(board.width)[:, None]
        first = np.where(still_open, urgency[moves, places], -np.inf).argmax(axis=0)
        if not board.tied:
            return np.asarray(np.arange(board.width)[:, None] == first)
        # Ties pass on actions, not outcomes, so the question is about one player's action.
        alike = board.actions[:, moves] == board.actions[:, moves[first, places]][:, None]
        players = (still_open & ~alike).any(axis=1).argmax(axis=0)
        return np.asarray(alike[players, :, places].T)
